"""Grouping priced decisions into leaks, and measuring the costliest groups again.

A group is a kind of spot and a question, such as whether to fold. It holds the deviations in both
directions, so a player who mixes its actions as the yardstick does has an expected cost of zero in
every group, however good or bad the yardstick's rarer actions are.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest
from typing import NamedTuple, TypeVar

from arena.review.leaks.own_play import HEADS_UP_BUTTON, OwnHand, Spot
from arena.review.leaks.pricing import Deviation, Price, Pricer
from arena.review.leaks.result import Leak, LeakExample
from arena.review.leaks.winnings import Totals
from arena.review.leaks.wording import ANY, leak_text
from arena.review.leaks.yardstick import Play

T = TypeVar("T")

LEAKS, EXAMPLES = 8, 3
# One or two big pots can make a group look bad, but they are no habit. So groups are chosen, and
# then listed, by a low estimate of their cost: one with this chance of being too high.
DOUBT_TO_CHOOSE, DOUBT_TO_LIST = 0.2, 0.05
FEW_HANDS = 1000  # if no habit shows in so few, the costliest groups are listed all the same
MOST_OF_IT = 0.75  # a position or a depth with this share of a leak's cost is named

# Each question, with the kind of leak for a play that does more than the yardstick's, and less.
WHETHER_TO_FOLD = ("too loose", "too tight")
WHETHER_TO_RAISE = ("too aggressive", "too passive")
HOW_MUCH = ("too big", "too small")
WHAT_TO_DRAW = ("wrong draw", "wrong draw")
RAISES = ("raise", "all-in")


class Group(NamedTuple):
    spot: Spot
    question: tuple[str, str]

    def at(self, position: str) -> "Group":
        return Group(self.spot._replace(position=position), self.question)


@dataclass
class Frequencies:
    """How often the player made each kind of play in a spot, and the yardstick would have."""

    decisions: int = 0
    player: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    yardstick: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, taken: Play, strategy: dict[Play, float]) -> None:
        self.decisions += 1
        self.player[taken.kind] += 1
        for play, chance in strategy.items():
            self.yardstick[play.kind] += chance


def question_between(taken: Play, other: Play) -> tuple[str, str]:
    """Return the question that two different plays answer differently."""
    if taken.kind == "draw":
        return WHAT_TO_DRAW
    if "fold" in (taken.kind, other.kind):
        return WHETHER_TO_FOLD
    return HOW_MUCH if taken.kind in RAISES and other.kind in RAISES else WHETHER_TO_RAISE


def _group_of(deviation: Deviation, other: Play) -> Group:
    return Group(deviation.decision.spot, question_between(deviation.taken, other))


def _kind_of(price: Price) -> str:
    taken, other = price.deviation.taken, price.alternative.play
    does_less = taken.kind == "fold" or taken.size < other.size
    return question_between(taken, other)[does_less]


def _costs_by(prices: Iterable[Price], key: Callable[[Price], T]) -> dict[T, float]:
    costs: dict[T, float] = defaultdict(float)
    for price in prices:
        costs[key(price)] += price.cost
    return costs


def _costliest(costs: dict[T, float], count: int = 1) -> list[T]:
    return nlargest(count, costs, key=costs.__getitem__)


def _accounting_for(costs: dict[T, float]) -> T | None:
    """Return the one key that has most of the cost, if there is one."""
    (top,) = _costliest(costs)
    return top if costs[top] >= MOST_OF_IT * sum(max(x, 0) for x in costs.values()) else None


def _merged(groups: Iterable[Group], costs: dict[Group, float]) -> dict[Group, Group]:
    """Map each group to the one that it is reported in.

    Heads-up, the small blind is the button too, and joins whichever of those costs more. A habit on
    a later street is seldom tied to a position, so its positions are added up, unless one of them
    accounts for it.
    """
    merged: dict[Group, Group] = {}
    by_position: dict[Group, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for group in groups:
        merged[group] = group
        if group.spot.position == HEADS_UP_BUTTON:
            merged[group] = max(map(group.at, ("SB", "BTN")), key=lambda x: costs.get(x, 0.0))
        by_position[group.at(ANY)][merged[group].spot.position] += costs.get(group, 0.0)
    for group in merged:
        if not group.spot.is_first_street and not _accounting_for(by_position[group.at(ANY)]):
            merged[group] = group.at(ANY)
    return merged


def _hand_of(price: Price) -> OwnHand:
    return price.deviation.decision.hand


def _amounts(prices: Iterable[Price]) -> list[tuple[OwnHand, float]]:
    return [(_hand_of(price), price.cost) for price in prices]


def _at_least(prices: Iterable[Price], totals: Totals, doubt: float) -> float:
    """Return a cost that the true one falls short of only with the chance `doubt`."""
    low = totals.of(_amounts(prices), doubt).low
    return 0.0 if low is None else low


def _total(prices: Iterable[Price]) -> float:
    return sum(price.cost for price in prices)


def find_leaks(
    deviations: Sequence[Deviation],
    first_prices: Sequence[Price],
    frequencies: dict[Spot, Frequencies],
    totals: Totals,
    pricer: Pricer,
    most: int,
) -> list[Leak]:
    """Return the groups that `first_prices` finds costliest, priced again on `most` decisions."""
    groups = (_group_of(each, other.play) for each in deviations for other in each.alternatives)
    first_costs = _costs_by(first_prices, lambda x: _group_of(x.deviation, x.alternative.play))
    merged = _merged(dict.fromkeys(groups), first_costs)

    def grouped(prices: Iterable[Price]) -> dict[Group, list[Price]]:
        """Return the prices of each group that has a cost above zero."""
        by_group: dict[Group, list[Price]] = defaultdict(list)
        for price in prices:
            by_group[merged[_group_of(price.deviation, price.alternative.play)]].append(price)
        return {group: its for group, its in by_group.items() if _total(its) > 0}

    first = grouped(first_prices)
    chosen = _costliest({x: _at_least(first[x], totals, DOUBT_TO_CHOOSE) for x in first}, LEAKS)
    again = []
    for each in deviations:
        others = [x for x in each.alternatives if merged[_group_of(each, x.play)] in chosen]
        again.append(replace(each, alternatives=others))
    fresh = grouped(pricer.prices(again, most))
    listed = [group for group in fresh if _at_least(fresh[group], totals, DOUBT_TO_LIST) > 0]
    if not listed and len(totals.sample_of) < FEW_HANDS:
        listed = list(fresh)
    searched, leaks = len(set(merged.values())), []
    for group in listed:
        counts = [frequencies[part.spot] for part in merged if merged[part] == group]
        leaks.append(_leak(group.spot, fresh[group], counts, totals, searched))
    return sorted(leaks, key=lambda leak: -leak.cost)


def _leak(
    spot: Spot,
    prices: Sequence[Price],
    counts: Sequence[Frequencies],
    totals: Totals,
    searched: int,
) -> Leak:
    """Describe a group by the direction and the play in which it loses most."""
    cost, low, high = totals.of(_amounts(prices))
    (kind,) = _costliest(_costs_by(prices, _kind_of))
    losing = [price for price in prices if _kind_of(price) == kind]
    (play,) = _costliest(_costs_by(losing, lambda price: price.deviation.taken.kind))
    depth = _accounting_for(_costs_by(losing, lambda price: _hand_of(price).depth))
    decisions = sum(each.decisions for each in counts)
    frequency = sum(each.player[play] for each in counts) / decisions
    usual = sum(each.yardstick[play] for each in counts) / decisions
    gains: dict[OwnHand, float] = defaultdict(float)
    for price in losing:
        gains[_hand_of(price)] += _hand_of(price).score(price.gain) * price.alternative.chance
    examples = [hand for hand in _costliest(gains, EXAMPLES) if gains[hand] > 0]
    return Leak(
        text=leak_text(spot, kind, play, frequency > usual),
        kind=kind,
        street=spot.street,
        position=spot.position,
        facing=spot.facing,
        depth=depth or ANY,
        players=_accounting_for(_costs_by(losing, lambda price: _hand_of(price).players)),
        cost=cost,
        low=low,
        high=high,
        clear=_at_least(prices, totals, DOUBT_TO_LIST / searched) > 0,
        decisions=decisions,
        action=play,
        frequency=frequency,
        yardstick_frequency=usual,
        examples=[LeakExample(x.tournament, x.number, x.player, x.cards) for x in examples],
    )
