"""Turning a hand record into the steps that a spectator sees.

The kernel plays the hand through, and says what each action costs and who wins which pot.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena.config.levels import LevelStakes
from arena.config.structure import Structure
from arena.config.variants import Variant
from arena.engine.showdown import award_pot
from arena.engine.state import BETTING, OVER, SHOWDOWN
from arena.history.hand_names import hand_name
from arena.history.record import CARD_NAMES, NOBODY, HandAction, HandRecord, SiteFacts
from arena.history.referee import Illegal, Referee

FORCED = ("ante", "dues", "small blind", "big blind", "straddle")
WAGERS = (*FORCED[2:], "bring-in", "call", "bet", "complete", "raise")  # in front of a player


class HandStep(NamedTuple):
    """One thing that a spectator sees happen.

    `kind` is one of `FORCED` or `WAGERS`; or street, deal, board, fold, check, discard, show,
    muck, return (of a bet that was not called), collect (bets into pots), has, win or carry. A
    hand from a poker site may also have runout (a whole further board), rake and cash-out.
    """

    kind: str
    player: int = NOBODY  # counted from the left of the button
    chips: int = 0  # that leave its stack; or for a return or a win, that join it
    total: int = 0  # its bet on this street
    stack: int | None = None  # after the step, if that changes it
    cards: tuple[str, ...] = ()  # face down, in a deal or a discard
    up: tuple[str, ...] = ()  # for all to see
    note: str = ""  # the name of a street, a hand or a pot
    pots: tuple[int, ...] | None = None  # if they change: the main pot, and then the side pots


@dataclass(frozen=True)
class HandSteps:
    """A hand as it is shown: who sat where, and each step of it."""

    number: int
    table: int
    level: int
    _variant: Variant
    stakes: LevelStakes
    players: list[int]  # ids, from the left of the button
    seats: list[int]  # from 1
    button: int | None  # its seat, which may be empty; None in stud
    stacks: list[int]
    carried: int
    steps: list[HandStep]
    finishing_stacks: list[int]
    # For each player who went broke, those who won the pot with its last chips.
    _knocked_out_by: dict[int, list[int]] = field(default_factory=dict)
    scale: int = 1  # chips in one unit of money: 100 where a site's cash game is counted in cents

    @property
    def pot(self) -> int:
        return sum(step.chips for step in self.steps if step.kind in ("win", "carry", "rake"))

    @property
    def winnings(self) -> list[int]:
        """What each player takes from the pots."""
        won = [0] * len(self.players)
        for step in self.steps:
            won[step.player] += step.chips * (step.kind == "win")
        return won

    def to_dict(self) -> dict[str, Any]:
        fields = {key: value for key, value in vars(self).items() if not key.startswith("_")}
        steps = [step._asdict() for step in self.steps]
        game = self._variant.plan.name
        return fields | {"game": game, "stakes": self.stakes._asdict(), "steps": steps}


def street_name(variant: Variant, street: int) -> str:
    plan = variant.plan
    draws = sum(each.draw for each in plan.streets)
    if plan.name == "custom":
        return f"Street {street + 1}"
    if plan.has_bring_in:
        return f"{('3rd', '4th', '5th', '6th', '7th')[street]} street"
    if not draws:
        return ("Pre-flop", "Flop", "Turn", "River")[street]
    return "The deal" if not street else f"Draw {street}" if draws > 1 else "The draw"


class _StepBuilder:
    def __init__(self, record: HandRecord, variant: Variant, straddled: bool) -> None:
        self.referee, self.variant = Referee(record), variant
        self.hand: Any = self.referee.hand  # NumPy's record, whose arrays are read whole
        self.steps: list[HandStep] = []
        self.stacks = list(record.starting_stacks)
        self.count, self.street = len(self.stacks), 0
        self.bets, self.mucked = [0] * self.count, set[int]()
        self.opened = False  # by a full bet or a blind, on this street
        self.pots: list[tuple[int, int]] = []
        self.knocked_out_by: dict[int, list[int]] = {}
        self.middle = record.carried  # before the first bets are collected
        self.round = self._round()
        self._post(straddled and self.count > 2)
        self.steps.append(HandStep("street", note=street_name(variant, 0)))

    def _pay(self, kind: str, player: int, chips: int) -> None:
        self.stacks[player] -= chips
        pots = None
        if kind in WAGERS:
            self.bets[player] += chips
            self.opened |= kind not in ("bring-in", "call")
        else:
            self.middle += chips
            pots = (self.middle,)
        stack = self.stacks[player]
        self.steps.append(HandStep(kind, player, chips, self.bets[player], stack, pots=pots))

    def _post(self, straddled: bool) -> None:
        hand = self.hand
        antes, bets, left = hand.antes.tolist(), hand.bets.tolist(), self.referee.stacks()
        record = self.referee.record
        blinds = sorted((due, seat) for seat, due in enumerate(record.blinds) if due)
        if self.count == 2 and len(blinds) == 2:  # the button's is the small one, even if equal
            blinds.sort(key=lambda blind: (blind[0], -blind[1]))
        kinds = FORCED[2 : 4 + straddled][::-1][: len(blinds)][::-1]
        if record.site:  # which may have any number of straddles, in place of a blind too
            size = record.site.big_blind
            kinds = tuple(FORCED[3 + (due > size) - (due < size)] for due, _ in blinds)
        for player in range(self.count):
            if dues := self.stacks[player] - left[player] - antes[player] - bets[player]:
                self._pay("dues", player, dues)
        for player in range(self.count):
            if antes[player]:
                self._pay("ante", player, antes[player])
        for kind, (_, player) in zip(kinds, blinds, strict=True):
            if bets[player]:
                self._pay(kind, player, bets[player])
        for player, post in enumerate(record.posts):
            if post and bets[player]:
                self._pay("big blind", player, bets[player])

    def add(self, action: HandAction) -> None:
        """Play the record's next action, and add the steps that show it."""
        kind, player, cards = action.kind, action.player, action.card_names
        if kind in ("deal", "board", "discard"):
            self._open_street()
        if kind == "deal":
            down = len(cards) - self.variant.plan.streets[self.street].up
            self.steps.append(HandStep(kind, player, cards=cards[:down], up=cards[down:]))
        elif kind in ("board", "show"):
            self.steps.append(HandStep(kind, player, up=cards))
        elif kind == "discard":
            self.steps.append(HandStep(kind, player, cards=cards))
        elif kind == "muck":  # the player is left in the hand, so that the winner's is still ranked
            self.steps.append(HandStep(kind, player))
            self.mucked.add(player)
            self.referee.skip()
            return
        elif kind == "fold":
            self.steps.append(HandStep(kind, player))
        elif self.hand.phase == BETTING and self.hand.seat == player:  # or it was unopposed
            self._bet(action)
        self.referee.step()
        before, self.round = self.round, self._round()
        if self.round != before:
            self._collect()

    def _round(self) -> tuple[int, bool]:
        return int(self.hand.street), self.hand.phase in (SHOWDOWN, OVER)

    def _open_street(self) -> None:
        if self.round[0] != self.street:
            self.street = self.round[0]
            self.steps.append(HandStep("street", note=street_name(self.variant, self.street)))

    def _bet(self, action: HandAction) -> None:
        player = action.player
        if action.kind == "raise":
            kind = "raise" if self.opened else "complete" if any(self.bets) else "bet"
            self._pay(kind, player, action.total - self.bets[player])
        elif chips := int(self.hand.to_call):
            self._pay(action.kind, player, chips)
        else:
            self.steps.append(HandStep("check", player))

    def _collect(self) -> None:
        for player, chips in enumerate(self.referee.stacks()):
            if back := chips - self.stacks[player]:
                self.steps.append(HandStep("return", player, back, self.bets[player] - back, chips))
                self.stacks[player] = chips
        before, self.pots = self.pots, self._pots()
        if any(self.bets) or [pot[0] for pot in before] != [pot[0] for pot in self.pots]:
            self.steps.append(HandStep("collect", pots=tuple(chips for chips, _ in self.pots)))
        self.bets, self.opened = [0] * self.count, False

    def _pots(self) -> list[tuple[int, int]]:
        """Return each pot's chips, and the seats that can win it."""
        hand, pots, below = self.hand, [], 0
        staked, live = hand.committed.tolist(), int(hand.live)
        seats = [seat for seat in range(self.count) if live >> seat & 1]
        caps = sorted({staked[seat] for seat in seats})
        for cap in caps:
            total = int(hand.dead) + sum(min(chips, cap) for chips in staked)
            total = int(hand.pot + hand.carried) if cap == caps[-1] else total
            if total > below:
                pots.append((total - below, sum(1 << s for s in seats if staked[s] >= cap)))
            below = total
        return pots

    def finish(self) -> list[int]:
        hand, carried = self.hand, self.hand.phase == OVER
        stacks = self.referee.finish()
        if stacks is None:
            raise ValueError("it stops before its end")
        if carried:
            self.steps.append(HandStep("carry", chips=int(hand.carried)))
            return stacks
        for broke in (player for player, chips in enumerate(stacks) if not chips):
            winners = int(hand.pot_winners[broke])  # awarding each pot alone will overwrite this
            self.knocked_out_by[broke] = [p for p in range(self.count) if winners >> p & 1]
        if (live := int(hand.live)).bit_count() > 1:
            self._name_hands([seat for seat in range(self.count) if live >> seat & 1])
        if site := self.referee.record.site:
            return self._pay_as_the_site_did(site)
        left = [chips for chips, _ in self.pots]
        for index, (chips, contenders) in reversed(list(enumerate(self.pots))):
            name = "pot"
            if len(self.pots) > 1:
                side = "side pot" if len(self.pots) == 2 else f"side pot {index}"
                name = side if index else "main pot"
                hand.won[:] = 0
                award_pot(hand, chips, contenders)
            for player, won in enumerate(hand.won.tolist()):
                if won:
                    left[index] -= won
                    self.stacks[player] += won
                    stack = self.stacks[player]
                    self.steps.append(
                        HandStep("win", player, won, 0, stack, note=name, pots=(*left,))
                    )
        if self.stacks != stacks:
            raise ValueError("its pots do not add up")
        return stacks

    def _pay_as_the_site_did(self, site: SiteFacts) -> list[int]:
        for board in site.boards:
            self.steps.append(HandStep("runout", up=tuple(CARD_NAMES[card] for card in board)))
        left = sum(site.awards)
        if rake := self.referee.record.rake:
            self.steps.append(HandStep("rake", chips=rake, pots=(left,)))
        for kind, amounts in (("win", site.awards), ("cash-out", site.cash_outs)):
            for player, chips in enumerate(amounts):
                if chips:
                    left -= chips * (kind == "win")
                    stack = self.stacks[player] = self.stacks[player] + chips
                    step = HandStep(kind, player, chips, 0, stack, note="pot", pots=(left,))
                    self.steps.append(step)
        return self.stacks

    def _name_hands(self, seats: list[int]) -> None:
        hand, rules = self.hand, self.variant.rules
        for seat in seats:
            if seat not in self.mucked:
                names = [hand_name(rules.ranking, int(hand.high[seat]))]
                if rules.low_ranking:
                    names.append(hand_name(rules.low_ranking, int(hand.low[seat])))
                self.steps.append(HandStep("has", seat, note="; ".join(filter(None, names))))


def steps_of(record: HandRecord, structure: Structure, finished: bool = True) -> HandSteps:
    """Return the steps of a hand played under `structure`, or raise ValueError if it cannot be."""
    names = [variant.plan.name for variant in structure.variants]
    game = names.index(record.game.variant.plan.name)
    variant = structure.variants[game]
    straddled = structure.settings.straddle and variant.blinds == "standard"
    stakes = structure.schedule.stakes[record.level - 1][game]
    return _steps(record, variant, stakes, straddled, finished)


def site_steps(record: HandRecord) -> HandSteps:
    """Return the steps of a hand from a poker site, or raise ValueError if it cannot be played."""
    assert record.site
    ante = max(record.antes) if all(record.antes) and not record.dead_antes else 0
    blinds, bets = (record.site.small_blind, record.site.big_blind), record.small_bet
    stakes = LevelStakes(ante, *blinds, record.bring_in, bets, record.big_bet, 0)
    return _steps(record, record.game.variant, stakes)


def _steps(
    record: HandRecord,
    variant: Variant,
    stakes: LevelStakes,
    straddled: bool = False,
    finished: bool = True,
) -> HandSteps:
    builder = _StepBuilder(record, variant, straddled)
    try:
        for action in record.actions:
            builder.add(action)
        if finished and builder.finish() != record.finishing_stacks:
            raise ValueError("its finishing stacks are wrong")
    except (Illegal, ValueError) as error:
        raise ValueError(f"hand {record.number}: {error}") from None
    return HandSteps(
        number=record.number,
        table=record.table,
        level=record.level,
        _variant=variant,
        stakes=stakes,
        players=record.players,
        seats=record.seats,
        button=None if variant.plan.has_bring_in else record.button,
        stacks=record.starting_stacks,
        carried=record.carried,
        steps=builder.steps,
        finishing_stacks=record.finishing_stacks,
        _knocked_out_by=builder.knocked_out_by,
        scale=record.scale,
    )
