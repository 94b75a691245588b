"""`arena.spot`: what each action is worth in one spot, and which to take."""

import csv
import io
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from arena.bot.action import PAYLOAD, Action
from arena.bot.card import cards_in, mask_of, spell
from arena.bot.view import View
from arena.calculators.icm import icm
from arena.cards.range_sampler import hands_in_range
from arena.cards.ranges import read_range
from arena.charts.chart_file import ChartFile
from arena.config.arguments import choice, read_int, refused
from arena.config.load import Config
from arena.config.structure import Structure
from arena.engine.rebuild import unknown_cards
from arena.errors import InputError, brief
from arena.helpers import effective_stack
from arena.helpers.helper import view_words
from arena.jit.decorator import unchecked
from arena.search.action_values import (
    MAX_SAMPLES,
    ActionValue,
    ActionValues,
    action_values,
    offered_actions,
)
from arena.search.spot_cards import Cards, read_cards
from arena.search.spot_setup import (
    Amounts,
    may_fold,
    read_table,
    seat_names,
    seats_called,
    split_actions,
    view_of_spot,
)
from arena.seats.lineup.champions import advising_champion
from arena.seats.lineup.player import BotLike, load_player

FIRST_STREET_SIZES, LATER_SIZES = ("min", "2.5x", "3x"), ("33%", "66%", "pot")
# The time for a deal grows with the actions to try and with the players who are still in.
USUAL_WORK, FEWEST_USUAL_SAMPLES, MOST_USUAL_SAMPLES = 100_000, 300, 20_000
ROUNDING = 1e-9  # of the equity: a lead that only floating-point arithmetic has made


@dataclass(frozen=True)
class SpotAction:
    """An action's mean result from the start of the hand, with a 95% interval."""

    action: str  # such as fold, call, raise 400 or all-in
    value: float
    low: float
    high: float
    # What it gives up against the best action. Both meet the same cards, so this is the sharper.
    cost: float
    cost_low: float
    cost_high: float


@dataclass(frozen=True)
class SpotResult:
    """The actions of one spot, best first."""

    actions: list[SpotAction]
    advice: str
    unit: str  # icm, for prize money, or chips
    equity: float  # what the player had before the hand, in that unit
    position: str
    hole: str
    board: str
    up_cards: list[str]  # each player's, in a stud game
    stack: int  # behind
    pot: int
    to_call: int
    small_blind: int
    big_blind: int
    ante: int
    payouts: list[float]
    assumptions: list[str]  # how each player who is still in the hand was taken to play
    samples: int

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __getitem__(self, action: str) -> SpotAction:
        """Return an action's figures, by its text."""
        return {row.action: row for row in self.actions}[action]

    def __str__(self) -> str:
        return self.advice


def action_text(action: Action, view: View) -> str:
    """Write a legal action as a player says it, in words that `Action.parse` reads."""
    if action == Action.fold():
        return "fold"
    if action == Action.call() or (action == Action.all_in() and not view.can_raise):
        return "check" if not view.to_call else "call" if any(view.bets) else "bring in"
    total = view.max_raise_to if action == Action.all_in() else action._code & PAYLOAD
    if view.drawing:
        return f"discard {' '.join(map(str, cards_in(total)))}" if total else "stand pat"
    if total == view.stack + view.bets[view.seat]:
        return "all-in"
    return f"{'raise' if any(view.bets) else 'bet'} {total}"


def _actions_to_try(view: View, sizes: str | Iterable[str] | None) -> list[Action]:
    """List a fold, a call, the given sizes or else the usual ones, and the largest raise.

    In a draw, list every discard.
    """
    if view.drawing:
        if sizes is not None:
            raise refused("sizes", sizes, "it is your turn to draw, and not to bet")
        return offered_actions(view)
    raises = []
    if sizes is None:
        for size in LATER_SIZES if view.street else FIRST_STREET_SIZES:
            with suppress(InputError):
                raises.append(Action.parse(size, view))
        # A raise that puts everybody else all in is the same as the largest.
        raises = [move for move in raises if move._code & PAYLOAD < effective_stack(view)]
    else:
        for size in split_actions(sizes):
            try:
                raises.append(Action.parse(size, view))
            except InputError as error:
                raise InputError(f"sizes: {error}") from None
    moves = [*[Action.fold()] * may_fold(view), Action.call(), *raises, Action.all_in()]
    return list({action_text(move, view): move for move in reversed(moves)}.values())[::-1]


def _usual_samples(view: View, tried: list[Action]) -> int:
    """Return a number of deals that takes about as long in every spot."""
    deals = round(USUAL_WORK // (len(tried) * view.folded.count(False)), -2)
    return min(max(deals, FEWEST_USUAL_SAMPLES), MOST_USUAL_SAMPLES)


def _kind_of_bounties(structure: Structure) -> str | None:
    if not structure.settings.bounty:
        return None
    return "progressive" if structure.settings.progressive else "regular"


def _by_seat(name: str, view: View, given: Mapping[str, str] | None) -> dict[int, str]:
    """Turn ranges by position into ranges by seat, or say which one cannot be."""
    positions = seat_names(view)
    ranges: dict[int, str] = {}
    for word, hands in (given or {}).items():
        try:
            seats = [seat for seat in seats_called(view, str(word)) if seat != view.seat]
            if not seats:
                others = (position for seat, position in positions.items() if seat != view.seat)
                raise InputError(
                    f"you are {positions[view.seat]}, and the others are {', '.join(others)}"
                )
            if twice := ranges.keys() & seats:
                raise InputError(f"{positions[min(twice)]} has one already")
            read_range(hands)
        except InputError as error:
            raise InputError(f"{name} for {brief(word)}: {error}") from None
        ranges |= dict.fromkeys(seats, hands)
    return ranges


def _check_ranges(structure: Structure, view: View, ranges: Mapping[int, str]) -> None:
    """Refuse a range that has no hand left once the cards that the player has seen are out."""
    words: Any = view_words(view)
    rules, stub = structure.variants[0].rules, unchecked(unknown_cards)(words)
    for seat, hands in ranges.items():
        try:
            hands_in_range(rules, hands, stub, len(view.hole), mask_of(view.up_cards[seat]))
        except InputError as error:
            raise InputError(f"range for {seat_names(view)[seat]}: {error}") from None


def _calling_only(hands: str, bot: BotLike) -> BotLike:
    """Return a bot that answers an all-in by calling with just these hands."""
    text = io.StringIO()
    rules = [("any", "all-in", hands, "call"), ("any", "all-in", "", "fold")]
    csv.writer(text).writerows([("street", "facing", "hands", "action"), *rules])
    return {"bot": ChartFile("calls", text.getvalue()), "base": bot}


def _assumptions(
    view: View, ranges: Mapping[int, str], calls: Mapping[int, str], opponents: str, hero: str
) -> list[str]:
    lines, spoken = [], {move.seat for move in view.history}
    for seat, position in seat_names(view).items():
        if seat == view.seat or (view.folded[seat] and seat not in ranges):
            continue
        read = f"the hands that {opponents} would play this way" if seat in spoken else "any hand"
        parts = [f"{position} holds {ranges.get(seat, read)}"]
        if view.stacks[seat] and not view.folded[seat]:
            parts += [f"calls an all-in with {calls[seat]}"] if seat in calls else []
            parts += [f"{'otherwise ' * (seat in calls)}plays on as {opponents}"]
        lines.append(", and ".join([", ".join(parts[:-1]), parts[-1]]) if parts[1:] else parts[0])
    if view.drawing or (view.stack > view.to_call and effective_stack(view) > max(view.bets)):
        lines.append(f"You play any later decisions as {hero}")
    return [f"{line}." for line in lines]


def _caveats(structure: Structure, view: View, unit: str) -> list[str]:
    lines = []
    if unit == "icm" and structure.settings.bounty:
        bounty = f"{structure.settings.bounty:,.2f}"
        lines.append(f"Each player carries a bounty of {bounty}, and the values include bounties.")
    if any(move.kind == "draw" and move.seat != view.seat for move in view.history):
        lines.append("A player who drew is read only by the bets since, unless you give a range.")
    return lines


def value_format(unit: str, equity: float) -> str:
    """Return the format in which a spot's figures show about a thousandth of the equity."""
    decimals = 0 if equity >= 10_000 else 1 if equity >= 200 else 2 if equity >= 2 else 4
    return f"z,.{min(decimals, 1) if unit == 'chips' else decimals}f"


def _advice(rows: list[SpotAction], unit: str, equity: float) -> str:
    """Name the best action and its lead, or else the actions that it does not clearly beat."""
    best, form = rows[0].action, value_format(unit, equity)
    opening = best[0].upper() + best[1:]
    if len(rows) == 1:
        return f"{opening}: there is no other choice."
    close = [row for row in rows[1:] if row.cost_low <= 0]
    rival = (close or rows[1:])[0]
    if rival.cost_high <= ROUNDING * equity:
        return f"{opening} or {rival.action}: they are worth the same."
    lead = f"{rival.cost:{form}} {'chips' if unit == 'chips' else 'in prize money'}"
    if rival.cost_low < rival.cost_high:
        lead += f" (95% interval {rival.cost_low:{form}} to {rival.cost_high:{form}})"
    if not close:
        return f"{opening}: it beats {rival.action} by {lead}."
    more = f" or {len(close) - 1} more" * (len(close) > 1)
    return (
        f"{opening}, but it is too close to tell from {rival.action}{more}: "
        f"it leads by only {lead}."
    )


def _rows(view: View, values: ActionValues) -> list[SpotAction]:
    def figures(estimate: ActionValue) -> tuple[float, float, float]:
        return estimate.value, estimate.low, estimate.high

    return [
        SpotAction(
            action_text(move, view),
            *figures(values[move]),
            *figures(values.gain(values.best, move)),
        )
        for move in sorted(values, key=lambda move: -values[move].value)
    ]


def spot(
    stacks: Amounts,
    hole: Cards,
    actions: str | Iterable[str] = "",
    *,
    board: Cards = "",
    up_cards: str | Iterable[Cards] = "",
    ranges: Mapping[str, str] | None = None,
    calls: Mapping[str, str] | None = None,
    opponents: BotLike | None = None,
    hero: BotLike | None = None,
    sizes: str | Iterable[str] | None = None,
    config: Config = "sng6",
    settings: Mapping[str, Any] | None = None,
    level: int | str | None = None,
    blinds: str | None = None,
    payouts: Amounts | None = None,
    unit: str = "icm",
    samples: int | str | None = None,
    seed: int | str | None = 0,
) -> SpotResult:
    """Estimate what each action is worth to the player whose turn it is after `actions`.

    stacks: of all who are left, as the hand began, in order of play with the big blind last.
    hole, board: the cards that the player holds now, such as "AsJd", and the shared ones.
    up_cards: in stud, what each player has been dealt face up, such as "Kh7d, 2c, 9sTs".
    actions: everybody's so far, such as "all-in, fold", in the words of `Action.parse`.
    ranges: what some positions hold, as in {"BTN": "40%"}. Any other holds the hands with which
        `opponents` would have played as it has.
    calls: the hands with which some positions call an all-in, as in {"BB": "22+,Ax"}.
    opponents, hero: the bots that play the rest of the hand, for the others and for the player.
        By default they are the game's champion, or else `tag`.
    sizes: the raises to try besides the largest, such as "2bb, 3x".
    level, blinds: a level of the config, counted from 1, or else stakes such as "100/200/25".
    payouts: the prizes in money, in place of the config's.
    unit: "icm" for prize money, or "chips". A cash game is always in chips.
    """
    structure, chips, level_index = read_table(config, settings, stacks, level, blinds, payouts)
    cards = read_cards(structure, hole, board, up_cards, len(chips))
    view = view_of_spot(structure, chips, level_index, cards, actions)
    unit = "chips" if structure.settings.is_cash else choice("unit", unit, ("icm", "chips"))
    held, calling = _by_seat("range", view, ranges), _by_seat("calls", view, calls)
    _check_ranges(structure, view, held)
    for seat in calling:
        if view.folded[seat] or not view.stacks[seat]:
            raise refused("calls", calls, f"{seat_names(view)[seat]} has no decision left")
    usual = advising_champion(structure) or "tag"
    bot, own = (usual if given is None else given for given in (opponents, hero))
    bots = {s: _calling_only(calling[s], bot) if s in calling else bot for s in range(view.seats)}
    tried = _actions_to_try(view, sizes)
    deals = read_int("samples", samples, 2, MAX_SAMPLES, _usual_samples(view, tried))
    values = action_values(
        view,
        bots if calling else bot,
        own,
        held,
        deals,
        actions=tried,
        unit=unit,
        bounties=_kind_of_bounties(structure),
        seed=read_int("seed", seed, 0, 2**128, 0),
    )
    prizes = list(view.payouts[: len(chips)]) if unit == "icm" else []
    equity = float(icm(chips, prizes)[view.seat] if prizes else chips[view.seat])
    rows, names = _rows(view, values), (load_player(each).name for each in (bot, own))
    return SpotResult(
        actions=rows,
        advice=_advice(rows, unit, equity),
        unit=unit,
        equity=equity,
        position=seat_names(view)[view.seat],
        hole=spell(view.hole),
        board=spell(view.board),
        up_cards=[spell(shown) for shown in cards.up],
        stack=view.stack,
        pot=view.pot,
        to_call=view.to_call,
        small_blind=view.small_blind,
        big_blind=view.big_blind,
        ante=view.ante,
        payouts=prizes,
        assumptions=_assumptions(view, held, calling, *names) + _caveats(structure, view, unit),
        samples=deals,
    )
