"""`arena.action_values`: what each action is worth, by playing the rest of the hand many times."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot import action
from arena.bot.action import Action
from arena.bot.records import new
from arena.bot.view import View, checked_view
from arena.bot.view_record import Rng, ViewRecord
from arena.cards.range_sampler import (
    CLASH,
    SeatRanges,
    WeightedHands,
    hands_by_seat,
    join_ranges,
    list_hands,
    weigh_hands,
)
from arena.cards.starting import score_fixed_sample
from arena.cards.streams import key_for
from arena.config.arguments import choice, flag, whole_number
from arena.encoding.actions import list_actions
from arena.encoding.layout import Layout
from arena.engine.rebuild import hole_size, unknown_cards
from arena.engine.state import BETTING, DRAWING
from arena.errors import BotError, InputError, brief
from arena.helpers.helper import view_words
from arena.jit.decorator import unchecked
from arena.search.narrowing import (
    chances_of_bot,
    chances_of_policy,
    chances_of_table,
    narrowed_ranges,
    sample_hands,
)
from arena.search.rewind import leads_to_view
from arena.search.rollout_bots import (
    Opponents,
    RolloutBot,
    bots_by_seat,
    load_opponents,
    load_rollout_bot,
    seat_bots,
)
from arena.search.rollouts import FINISHED, ILLEGAL_ACTION, RANGES_CLASH, Valuation, roll_out
from arena.seats.lineup.player import BotLike
from arena.statistics.intervals import CONFIDENCE, student_quantile

MAX_SAMPLES = 10**7
MOST_GROUPS, LEAST_HANDS_IN_GROUP = 20, 10  # see `_group_starts`
DEALS_AT_A_TIME = 5000  # Ctrl-C is noticed between two calls of the kernel
BOUNTY_SHARES = {"regular": 1.0, "progressive": 0.5}  # the part that is paid at once
RECORD = new(ViewRecord).dtype  # type: ignore[attr-defined]


@dataclass(frozen=True)
class ActionValue:
    """An action's mean result from the start of the hand, with a 95% interval."""

    value: float
    low: float
    high: float


def summarise(results: NDArray[np.float64], starts: Sequence[int] = (0,)) -> ActionValue:
    """Summarise two or more rollouts of an action, or their differences from another's.

    If several groups of them begin at `starts`, only the groups are taken to be independent.
    """
    count, mean = len(results), float(results.mean())
    if results.min() == results.max():
        return ActionValue(*[float(results[0])] * 3)
    errors = np.add.reduceat(results - mean, starts) if len(starts) > 1 else results - mean
    quantile = student_quantile(len(errors) - 1, (1 + CONFIDENCE) / 2)
    margin = quantile * float(errors.std(ddof=1)) * len(errors) ** 0.5 / count
    return ActionValue(mean, mean - margin, mean + margin)


class ActionValues(dict[Action, ActionValue]):
    """Each action's value. `Action.all_in()` finds the raise or the call that it comes to."""

    def __init__(
        self,
        view: View,
        actions: Sequence[Action],
        results: NDArray[np.float64],
        starts: Sequence[int] = (0,),
    ) -> None:
        self._view, self._starts = view, starts
        self._results = dict(zip(actions, results.T, strict=True))
        super().__init__({move: summarise(row, starts) for move, row in self._results.items()})

    def _key(self, wanted: Action) -> Action:
        same = (
            key for key in self if _in_effect(key, self._view) == _in_effect(wanted, self._view)
        )
        if (key := next(same, None)) is None:
            raise KeyError(wanted)
        return key

    def __missing__(self, wanted: Action) -> ActionValue:
        return self[self._key(wanted)]

    @property
    def best(self) -> Action:
        """The action with the highest value."""
        return max(self, key=lambda key: self[key].value)

    def gain(self, action: Action, over: Action) -> ActionValue:
        """Return what one action wins over another. Common cards make its interval narrow."""
        gains = self._results[self._key(action)] - self._results[self._key(over)]
        return summarise(gains, self._starts)


def _in_effect(move: Action, view: View) -> Action:
    if move != Action.all_in() or view.drawing:
        return move
    return Action.raise_to(view.max_raise_to) if view.can_raise else Action.call()


def _record_of_decision(view: View) -> ViewRecord:
    record: ViewRecord = view_words(checked_view(view)).view(RECORD)[0]
    if view.offer or record.phase not in (BETTING, DRAWING) or not record.to_act >> view.seat & 1:
        raise InputError("action_values needs the view of a seat whose turn it is in a hand")
    return record


@lru_cache(maxsize=64)
def _layout(draw_cards: int, bet_sizes: tuple[float, ...]) -> Layout:
    return Layout(draw_cards=draw_cards, bet_sizes=bet_sizes)


def offered_actions(view: View, bet_sizes: Sequence[float] = Layout.bet_sizes) -> list[Action]:
    """List the actions that an environment with these bet sizes would allow in a view."""
    sizes = bet_sizes if bet_sizes is Layout.bet_sizes else Layout(bet_sizes=bet_sizes).bet_sizes
    record, layout = _record_of_decision(view), _layout(len(view.hole) * view.drawing, tuple(sizes))
    codes: Any = np.zeros(layout.actions, np.int64)
    unchecked(list_actions)(layout._plan, record, codes)
    return [Action(code) for code in codes.tolist() if code != action.NO_ACTION]


def _read_actions(view: View, given: Iterable[Action | str]) -> list[Action]:
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
    if not listed:
        raise InputError(f'actions = {brief(given)}: must be a list, such as ["fold", "raise 3bb"]')
    return list(
        dict.fromkeys(a if isinstance(a, Action) else Action.parse(a, view) for a in listed)
    )


class Rollouts:
    """Values actions in any number of spots, with bots that are loaded once."""

    def __init__(
        self, opponents: Opponents = "tag", hero: BotLike = "tag", bounties: str | None = None
    ) -> None:
        self.bounty_share = 0.0
        if bounties is not None:
            self.bounty_share = BOUNTY_SHARES[choice("bounties", bounties, BOUNTY_SHARES)]
        self.opponents, self.hero = load_opponents(opponents), load_rollout_bot(hero)

    def values(
        self,
        view: View,
        actions: Sequence[Action],
        ranges: Mapping[int, str] | None,
        samples: int,
        seed: int,
        *,
        in_chips: bool = False,
        narrow: bool = True,
    ) -> ActionValues:
        """Roll each action out on the same `samples` deals. See `action_values`."""
        record, rng = _record_of_decision(view), new(Rng)
        rng.state = np.uint64(key_for(seed, "rollouts")[0])
        bots = bots_by_seat(view, self.hero, self.opponents)
        seated = seat_bots(bots, view.seats)
        hands, sampled = _hands(record, ranges, bots if narrow else {}, seated, samples, rng)
        starts = _group_starts(hands, sampled, samples)
        how = new(Valuation)
        how.in_chips = in_chips or record.paid_places == 0
        how.bounty_share = 0.0 if how.in_chips else self.bounty_share

        def play(moves: Sequence[Action], joined: SeatRanges, results: Any) -> int:
            codes: Any = np.array([move._code for move in moves], np.int64)
            return unchecked(roll_out)(record, codes, *seated, *joined, how, rng, results)

        results = np.empty((samples, len(actions)))
        for joined, rows in _batches(hands, sampled, starts, samples):
            status = play(actions, joined, results[rows].ravel())
            if status == RANGES_CLASH and narrow:  # the seats cannot all have played as their bots
                return self.values(
                    view, actions, ranges, samples, seed, in_chips=in_chips, narrow=False
                )
            if status == RANGES_CLASH:
                raise InputError(f"ranges = {brief(ranges)}: {CLASH}")
            if status == ILLEGAL_ACTION:
                wrong = next(a for a in actions if play([a], joined, np.empty(1)) == status)
                raise InputError(f"{wrong} is not legal here")
            if status != FINISHED:
                raise BotError(f"the bot {bots[status].player.name!r} acted illegally in a rollout")
        return ActionValues(view, actions, results, starts)


def _hands(
    view: ViewRecord,
    ranges: Mapping[int, str] | None,
    bots: Mapping[int, RolloutBot],
    seated: tuple[Any, Any],
    samples: int,
    rng: Rng,
) -> tuple[list[WeightedHands], list[int]]:
    """List each seat's hands: from its range if one is given, or else narrowed by its bot.

    Also lists the seats whose hands are only a sample.
    """
    stub, size_of = unchecked(unknown_cards)(view), unchecked(hole_size)
    counts = [size_of(view, seat) * (seat != view.seat) for seat in range(view.seats)]
    showing: Any = view.up_cards
    hands = hands_by_seat(view.rules, ranges, stub, counts, showing)
    unread = {seat: counts[seat] for seat in bots if counts[seat] and seat not in (ranges or {})}
    narrowed = narrowed_ranges(view, bots, seated, stub, unread, samples, rng)
    for seat in narrowed:
        hands[seat] = narrowed[seat].hands
    return hands, [seat for seat in narrowed if narrowed[seat].sampled]


def _group_starts(hands: list[WeightedHands], sampled: list[int], deals: int) -> list[int]:
    """Split the deals into groups, if any seat's hands are a sample. Returns each one's first deal.

    Deals from one sample share its error. So each group gets a part of the sample to itself, and
    the intervals come from how the groups differ.
    """
    if not sampled:
        return [0]
    fewest = min(len(hands[seat].masks) for seat in sampled)
    groups = min(max(fewest // LEAST_HANDS_IN_GROUP, 2), MOST_GROUPS, deals)
    return [group * deals // groups for group in range(groups)]


def _batches(
    hands: list[WeightedHands], sampled: list[int], starts: list[int], deals: int
) -> Iterator[tuple[SeatRanges, slice]]:
    """Yield the ranges and the deals for each call of the kernel."""
    for group, (start, stop) in enumerate(pairwise([*starts, deals])):
        own, part = list(hands), slice(group, None, len(starts))
        for seat in sampled:
            own[seat] = WeightedHands(hands[seat].masks[part], hands[seat].weights[part])
        joined = join_ranges(own)
        for first in range(start, stop, DEALS_AT_A_TIME):
            yield joined, slice(first, min(first + DEALS_AT_A_TIME, stop))


def action_values(
    view: View,
    opponents: Opponents = "tag",
    hero: BotLike = "tag",
    ranges: Mapping[int, str] | None = None,
    samples: int = 1000,
    *,
    actions: Iterable[Action | str] | None = None,
    bet_sizes: Sequence[float] = Layout.bet_sizes,
    unit: str = "icm",
    bounties: str | None = None,
    narrow: bool = True,
    seed: int | None = None,
) -> ActionValues:
    """Estimate what each action wins in this hand: prize money by ICM, or chips in a cash game.

    The hand is dealt `samples` times from what the view shows. On each deal every action is tried,
    and then `hero` plays your seat and `opponents` the others: one compiled bot or policy, or one
    for each seat. A seat's cards come from its entry in `ranges`. Without one, and unless `narrow`
    is off, they are those with which its bot would have played as the seat has so far.

    `actions` names the actions to try, in place of those that `bet_sizes` gives. `unit="chips"`
    counts chips in a tournament too. Bounties are valued only if `bounties` says which kind they
    are, "regular" or "progressive". Without a `seed`, the deals are drawn from `view.rng`.
    """
    samples = whole_number("samples", samples, 2, MAX_SAMPLES)
    in_chips, narrow = choice("unit", unit, ("icm", "chips")) == "chips", flag("narrow", narrow)
    tried = offered_actions(view, bet_sizes) if actions is None else _read_actions(view, actions)
    rollouts = Rollouts(opponents, hero, bounties)
    state = checked_view(view).rng.bit_generator.state
    try:
        seed = (
            int(view.rng.integers(2**63)) if seed is None else whole_number("seed", seed, 0, 2**128)
        )
        return rollouts.values(view, tried, ranges, samples, seed, in_chips=in_chips, narrow=narrow)
    except InputError:
        view.rng.bit_generator.state = state  # a refused call changes nothing
        raise


# An isolated bot that names `action_values` gets these ready-compiled.
vars(action_values)["_kernels"] = (
    *(roll_out, leads_to_view, chances_of_bot, chances_of_policy, chances_of_table),
    *(sample_hands, list_hands),
    *(weigh_hands, score_fixed_sample, list_actions, unknown_cards, hole_size),
)
