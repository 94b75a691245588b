"""Writing hands as text in the style of PokerStars, which trackers and replayers read."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from arena.config.settings import Settings
from arena.history.finishes import Finish, HandFinishes, Knockout, Purchase
from arena.history.hiding import UNKNOWN_NAME, hide_in_steps
from arena.history.steps import WAGERS, HandStep, HandSteps

GAMES = {
    "holdem": "Hold'em",
    "short-deck": "6+ Hold'em",
    "omaha": "Omaha",
    "omaha8": "Omaha Hi/Lo",
    "stud": "7 Card Stud",
    "stud8": "7 Card Stud Hi/Lo",
    "razz": "Razz",
    "draw": "5 Card Draw",
    "single-draw": "Single Draw 2-7 Lowball",
    "triple-draw": "Triple Draw 2-7 Lowball",
    "badugi": "Badugi",
}
LIMITS = {"no-limit": "No Limit", "pot-limit": "Pot Limit", "fixed-limit": "Limit"}
EPOCH = datetime(2020, 1, 1)  # trackers need a time, and order hands by it
HANDS_IN_AN_ID = 10**6

_POSTS = {
    "ante": "posts the ante",
    "small blind": "posts small blind",
    "big blind": "posts big blind",
    "straddle": "posts straddle",
    "bring-in": "brings in for",
    "call": "calls",
    "bet": "bets",
}
_PLAIN = {"fold": "folds", "check": "checks", "muck": "mucks hand"}
_FLOP_STREETS = ("HOLE CARDS", "FLOP", "TURN", "RIVER")
_STUD_STREETS = ("3rd STREET", "4th STREET", "5th STREET", "6th STREET", "RIVER")
_DRAWS = ("FIRST", "SECOND", "THIRD", "FOURTH", "FIFTH", "SIXTH", "SEVENTH")
_NUMERALS = zip((100, 90, 50, 40, 10, 9, 5, 4, 1), "C XC L XL X IX V IV I".split(), strict=True)
_ROMAN = dict(_NUMERALS)


def why_not(settings: Settings, games: Iterable[tuple[str, str]]) -> str:
    """Name what the format cannot write, if anything. `games` have a name and a betting."""
    for name, betting in games:
        if name not in GAMES or betting not in LIMITS:
            return f"{betting} {name}"
    if settings.jokers or settings.wild:
        return "wild cards"
    carries = settings.all_check == "carry" or settings.nobody_opens == "redeal"
    return "a pot that is carried" if carries or settings.openers != "anyone" else ""


def screen_names(names: Iterable[str]) -> list[str]:
    """Make names distinct, and free of the spaces, colons and brackets that readers split at."""
    taken = dict.fromkeys(("PokerStars", "Seat", "Table", "Board", "Total", "Dealt"))
    reserved = len(taken)
    for name in names:
        plain = re.sub(r"[\s:\[\]()*#]", "_", name)
        while plain in taken:
            plain += "_"
        taken[plain] = None
    return list(taken)[reserved:]


def _roman(number: int) -> str:
    letters = ""
    for value, numeral in _ROMAN.items():
        times, number = divmod(number, value)
        letters += numeral * times
    return letters


def _cards(cards: Sequence[str]) -> str:
    return f"[{' '.join(cards)}]"


def _money(amount: float) -> str:
    return f"${amount:.2f}"


def _finish_line(finish: Finish, name: str) -> str:
    place, prize = finish.place, _money(finish.prize / 100)
    if place == 1 and not finish.tied:
        return f"{name} wins the tournament and receives {prize} - congratulations!"
    ending = "th" if 11 <= place % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    received = f" and received {prize}." if finish.prize else ""
    return f"{name} finished the tournament in {place}{ending} place{received}"


def _purchase_line(purchase: Purchase, name: str) -> str:
    deed = "takes the add-on" if purchase.is_add_on else "re-buys"
    return f"{name} {deed} and receives {purchase.chips} chips for {_money(purchase.price / 100)}"


def _knockout_lines(knockout: Knockout, names: Sequence[str], progressive: bool) -> list[str]:
    victim, shares = names[knockout.victim], knockout.shares
    if not progressive:
        winners = ", ".join(names[share.player] for share in shares)
        verb = "split" if len(shares) > 1 else "wins"
        bounty = _money(sum(share.paid for share in shares) / 100)
        return [f"{winners} {verb} the {bounty} bounty for eliminating {victim}"]
    deed = "splitting the elimination of" if len(shares) > 1 else "eliminating"
    return [
        f"{names[player]} wins {_money(paid / 100)} for {deed} {victim} and their own bounty "
        f"increases by {_money(added / 100)} to {_money(own_bounty / 100)}"
        for player, paid, added, own_bounty in shares
    ]


class _HandWriter:
    def __init__(
        self, hand_steps: HandSteps, names: Sequence[str], hero: int | None, sign: str
    ) -> None:
        self.hand_steps, self.plan, self.sign = hand_steps, hand_steps._variant.plan, sign
        self.names = [names[player] for player in hand_steps.players]
        self.seen = [hero in (None, player) for player in hand_steps.players]
        self.held: list[list[str]] = [[] for _ in self.names]  # as far as the reader knows them
        self.dealt: list[list[str]] = [[] for _ in self.names]  # every card, in the order dealt
        self.made = {step.player: step.note for step in hand_steps.steps if step.kind == "has"}
        self.board: list[str] = []
        self.lines: list[str] = []
        self.street, self.street_name, self.highest = -1, "", 0
        self.pots: tuple[int, ...] = ()
        self.fates = [""] * len(self.names)
        self.shown: dict[int, tuple[str, ...]] = {}

    def play(self) -> list[str]:
        """Write the play. As on the site, all-in hands are not shown until the showdown."""
        ending = ("show", "muck", "has", "win")
        for step in self.hand_steps.steps:
            if step.kind not in ending:
                self._write(step)
        self.lines += ["*** SHOW DOWN ***"] * bool(self.made)
        # In stud a hand that was turned over early is shown again, with its last card.
        last_shows = {step.player: step for step in self.hand_steps.steps if step.kind == "show"}
        for step in self.hand_steps.steps:
            if step.kind in ending and (step.kind != "show" or step is last_shows[step.player]):
                self._write(step)
        return self.lines

    def _write(self, step: HandStep) -> None:
        name, chips = self.names[step.player], f"{self.sign}{step.chips}"
        all_in = " and is all-in" * (step.stack == 0)
        match step.kind:
            case "street":
                self._open_street(step.note)
            case "deal":
                self._deal(step)
            case "board":
                self.lines[-1] += f" {_cards(self.board)}" * bool(self.board)
                self.lines[-1] += f" {_cards(step.up)}"
                self.board += step.up
            case "raise" | "complete":
                rise = f"{self.sign}{step.total - self.highest} to {self.sign}{step.total}"
                self.lines.append(f"{name}: raises {rise}{all_in}")
            case "discard":
                self._discard(step)
            case "return":
                self.lines.append(f"Uncalled bet ({chips}) returned to {name}")
            case "collect":
                self.pots, self.highest = step.pots or (), 0
            case "show":
                self._show(step.player, step.up)
            case "win":
                pot = re.sub(r" (\d+)$", r"-\1", step.note)
                self.lines.append(f"{name} collected {chips} from {pot}")
            case "big blind" if self.hand_steps._variant.blinds == "button":
                self.lines.append(f"{name}: posts button blind {chips}{all_in}")
            case kind if kind in _POSTS:
                self.lines.append(f"{name}: {_POSTS[kind]} {chips}{all_in}")
            case kind if kind in _PLAIN:
                self.lines.append(f"{name}: {_PLAIN[kind]}")
                fates = {"fold": f"folded {self._when()}", "muck": self._mucked(step.player)}
                self.fates[step.player] = fates.get(kind, "")
        if step.kind in WAGERS:
            self.highest = max(self.highest, step.total)

    def _show(self, player: int, shown: tuple[str, ...]) -> None:
        """Show a hand in the order dealt, as readers take stud's third card for the door card."""
        dealt = self.dealt[player]
        unseen = (card for card in shown if card not in dealt)
        cards = self.shown[player] = tuple(next(unseen) if c == UNKNOWN_NAME else c for c in dealt)
        self.lines.append(f"{self.names[player]}: shows {_cards(cards)} ({self.made[player]})")

    def _mucked(self, player: int) -> str:
        return "mucked" + f" {_cards(self.dealt[player])}" * self.seen[player]

    def _when(self) -> str:
        if self.plan.has_draws:
            return "after the Draw" if self.street else "before the Draw"
        if self.plan.has_bring_in or self.street:
            return f"on the {self.street_name.replace('street', 'Street')}"
        return "before Flop"

    def _open_street(self, name: str) -> None:
        self.street, self.street_name = self.street + 1, name
        if not self.street and self.hand_steps._variant.blinds in ("standard", "button"):
            self.highest = max(self.highest, self.hand_steps.stakes.big_blind)  # even if short
        if not self.plan.has_draws:
            titles = _STUD_STREETS if self.plan.has_bring_in else _FLOP_STREETS
            self.lines.append(f"*** {titles[self.street]} ***")
        elif not self.street:
            self.lines.append("*** DEALING HANDS ***")
        elif len(self.plan.streets) > 2:  # a single draw has no heading
            self.lines.append(f"*** {_DRAWS[self.street - 1]} DRAW ***")

    def _deal(self, step: HandStep) -> None:
        held, new = self.held[step.player], [*step.cards * self.seen[step.player], *step.up]
        self.dealt[step.player] += [*step.cards, *step.up]
        if new:
            before = f" {_cards(held)}" * bool(held)
            self.lines.append(f"Dealt to {self.names[step.player]}{before} {_cards(new)}")
            held += new

    def _discard(self, step: HandStep) -> None:
        held, count, seen = self.held[step.player], len(step.cards), self.seen[step.player]
        if count:
            what = f"discards {count} card{'s' * (count > 1)}" + f" {_cards(step.cards)}" * seen
        else:
            what = "stands pat" + f" on {_cards(held)}" * seen
        self.lines.append(f"{self.names[step.player]}: {what}")
        held[:] = [card for card in held if card not in step.cards]
        for card in step.cards:
            self.dealt[step.player].remove(card)

    def summary(self) -> list[str]:
        hand_steps, sign, pots = self.hand_steps, self.sign, ""
        if len(self.pots) > 1:
            sides = [f"Side pot-{number}" for number in range(1, len(self.pots))]
            titles = ["Main pot", *(sides if len(sides) > 1 else ["Side pot"])]
            pots = "".join(f" {t} {sign}{c}." for t, c in zip(titles, self.pots, strict=True))
        lines = ["*** SUMMARY ***", f"Total pot {sign}{hand_steps.pot}{pots} | Rake {sign}0"]
        lines += [f"Board {_cards(self.board)}"] * bool(self.board)
        blinds = {s.player: f" ({s.kind})" for s in hand_steps.steps if s.kind.endswith(" blind")}
        for seat, player in sorted((seat, player) for player, seat in enumerate(hand_steps.seats)):
            roles = " (button)" * (seat == hand_steps.button) + blinds.get(player, "")
            won = hand_steps.winnings[player]
            fate = self.fates[player] or f"collected ({sign}{won})"
            if player in self.shown:
                result = f"won ({sign}{won})" if won else "lost"
                fate = f"showed {_cards(self.shown[player])} and {result} with {self.made[player]}"
            lines.append(f"Seat {seat}: {self.names[player]}{roles} {fate}")
        return lines


def _heading(
    hand_steps: HandSteps, settings: Settings, tournament_id: int, index: int
) -> list[str]:
    plan, stakes = hand_steps._variant.plan, hand_steps.stakes
    sizes = (stakes.small_blind, stakes.big_blind)
    if plan.betting == "fixed-limit":
        sizes = (stakes.small_bet, stakes.big_bet)
    game = f"{GAMES[plan.name]} {LIMITS[plan.betting]}"
    if settings.is_cash:
        what = f" {game} (${sizes[0]}/${sizes[1]} USD)"
    else:
        cost = [settings.buy_in - settings.bounty, *filter(None, [settings.bounty]), settings.fee]
        what = (
            f"Tournament #{tournament_id}, {'+'.join(map(_money, cost))} USD {game} - "
            f"Level {_roman(hand_steps.level)} ({sizes[0]}/{sizes[1]})"
        )
    time = EPOCH + timedelta(minutes=hand_steps.number)
    number = tournament_id * HANDS_IN_AN_ID + index
    button = f" Seat #{hand_steps.button} is the button" if hand_steps.button else ""
    return [
        f"PokerStars Hand #{number}: {what} - {time:%Y/%m/%d %H:%M:%S} ET",
        f"Table '{tournament_id} {hand_steps.table}' {settings.seats}-max{button}",
    ]


def stars_text(
    hand_steps: HandSteps,
    decided: HandFinishes,
    settings: Settings,
    names: Sequence[str],
    tournament_id: int,
    index: int,
    hero: int | None = None,
) -> str:
    """Write one hand. `names` are by player's id. A `hero` sees no other face-down cards."""
    sign = "$" * settings.is_cash
    hand_steps = hand_steps if hero is None else hide_in_steps(hand_steps, [hero])
    writer = _HandWriter(hand_steps, names, hero, sign)
    lines = _heading(hand_steps, settings, tournament_id, index)
    for seat, player in sorted((seat, player) for player, seat in enumerate(hand_steps.seats)):
        bounty = f", {_money(decided.bounties[player] / 100)} bounty" if decided.bounties else ""
        chips = f"{sign}{hand_steps.stacks[player]} in chips"
        lines.append(f"Seat {seat}: {writer.names[player]} ({chips}{bounty})")
    lines += writer.play()
    for knockout in decided.knockouts:
        lines += _knockout_lines(knockout, writer.names, settings.progressive)
    lines += [_purchase_line(each, writer.names[each.player]) for each in decided.purchases]
    lines += [_finish_line(finish, writer.names[finish.player]) for finish in decided.finishes]
    return "\n".join([*lines, *writer.summary()]) + "\n\n\n\n"
