"""What a player won in imported hands: as it was, and with all-ins at their expectation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from arena.history.all_ins import all_in_endings, ends_in_cards
from arena.history.record import HandRecord
from arena.jit.decorator import unchecked
from arena.review.imported.folder import ImportedWinnings
from arena.statistics.intervals import Ratio
from arena.tournament.icm import icm

# With this many, the standard error of a chance is at most 0.35%. An all-in between others moves a
# player's ICM equity far less than their own does, so it needs fewer.
OWN_RUNOUTS, OTHERS_RUNOUTS = 20_000, 2000
PARTS = 10**6  # of a big blind: `Ratio` adds up whole numbers


class Outline(NamedTuple):
    """The little that results need of a hand. Lists are by player, as in `SiteFacts`."""

    names: list[str]
    before: list[int]  # stacks
    after: list[int]
    big_blind: int
    scale: int
    all_in: list[int]  # the players left in the hand, if cards came after its last decision
    seen: list[int]
    places: list[int]
    prizes: list[int]
    bounties_won: list[int]
    spent: list[int]
    table: str
    seat_count: int
    title: str
    currency: str


class Gain(NamedTuple):
    """One player's result in one hand."""

    won: float  # in money or chips, or in prize money if there are payouts
    adjusted: float
    big_blinds: float
    adjusted_big_blinds: float
    all_in: bool


def outline_of(record: HandRecord) -> Outline:
    site, left = record.site, []
    assert site
    if ends_in_cards(record):
        folded = {action.player for action in record.actions if action.kind == "fold"}
        left = [player for player in range(len(record.names)) if player not in folded]
    return Outline(
        names=record.names,
        before=record.starting_stacks,
        after=record.finishing_stacks,
        big_blind=site.big_blind,
        scale=record.scale,
        all_in=left,
        seen=site.seen,
        places=site.places,
        prizes=site.prizes,
        bounties_won=site.bounties_won,
        spent=site.spent,
        table=site.table,
        seat_count=record.seat_count,
        title=site.title,
        currency=site.currency,
    )


@lru_cache(maxsize=2**6)  # the stacks that end one hand begin the next
def _equities(stacks: tuple[float, ...], payouts: tuple[float, ...]) -> list[float]:
    equities = np.zeros(len(stacks))
    unchecked(icm)(np.array(stacks, float), np.array(payouts, float), equities)
    return list(equities.tolist())


def equity_of(
    player: int, before: Sequence[int], after: Sequence[float], payouts: Sequence[float]
) -> float:
    """Return a player's ICM equity. Of those who bust together, the bigger stack places higher."""
    if after[player] > 0:
        stacks = tuple(sorted(after))
        return _equities(stacks, tuple(payouts))[stacks.index(after[player])]
    broke = [start for start, end in zip(before, after, strict=True) if end <= 0]
    first = len(after) - len(broke) + sum(start > before[player] for start in broke)
    tied = broke.count(before[player])
    return sum(payouts[first : first + tied]) / tied


def _possible_stacks(record: HandRecord, runouts: int) -> list[tuple[float, list[float]]]:
    """Return the chance of each of an all-in's endings, and the stacks that it leaves."""
    site = record.site
    assert site
    pot = sum(site.awards) + record.rake
    behind = np.array(record.finishing_stacks) - site.awards - np.array(site.cash_outs or 0)
    return [
        (chance, (behind + np.array(won) * (1 - record.rake / pot)).tolist())
        for chance, won in all_in_endings(record, site.number, runouts)
    ]


def gain_of(
    hand: Outline, player: int, payouts: Sequence[float] | None, record: Callable[[], HandRecord]
) -> Gain:
    """Return a player's result. The whole `record` is asked for only if there was an all-in."""
    start, end = hand.before[player], hand.after[player]
    # By ICM, an all-in between two others changes what this player's stack is worth.
    matters = player in hand.all_in or (payouts and hand.all_in)
    runouts = OWN_RUNOUTS if player in hand.all_in else OTHERS_RUNOUTS
    endings = _possible_stacks(record(), runouts) if matters else []
    expected = sum(chance * stacks[player] for chance, stacks in endings) if endings else end
    won, adjusted = (end - start) / hand.scale, (expected - start) / hand.scale
    if payouts:
        worth = equity_of(player, hand.before, hand.before, payouts)
        won = adjusted = equity_of(player, hand.before, hand.after, payouts) - worth
        if endings:
            ends = (p * equity_of(player, hand.before, stacks, payouts) for p, stacks in endings)
            adjusted = sum(ends) - worth
    in_blinds = (end - start) / hand.big_blind, (expected - start) / hand.big_blind
    return Gain(won, adjusted, *in_blinds, bool(endings))


def gains_in(
    hands: Iterable[HandRecord], name: str, payouts: Sequence[float] | None
) -> Iterator[Gain]:
    """Yield a player's result in each of some hands that it was dealt into."""
    for hand in hands:
        if name in hand.names:
            yield gain_of(outline_of(hand), hand.names.index(name), payouts, partial(copy, hand))


class WinningsTally:
    """Adds up one hero's results in one unit."""

    def __init__(self) -> None:
        self.won = self.adjusted = 0.0
        self.all_ins, self.rates = 0, (Ratio(), Ratio())

    def add(self, gains: Sequence[Gain]) -> None:
        """Take in the hands of one session."""
        won, adjusted, *big_blinds, all_ins = zip(*gains, strict=True)
        self.won, self.adjusted = self.won + sum(won), self.adjusted + sum(adjusted)
        self.all_ins += sum(all_ins)
        for rate, amounts in zip(self.rates, big_blinds, strict=True):
            parts = np.array([round(amount * PARTS) for amount in amounts], object)
            rate.add(parts, np.full(len(gains), PARTS // 100, object))

    def result(self, player: str, format: str, unit: str) -> ImportedWinnings:
        rates: list[Any] = [figure for rate in self.rates for figure in rate.estimate()]
        won, adjusted = round(float(self.won), 6), round(float(self.adjusted), 6)
        hands = self.rates[0].count
        return ImportedWinnings(player, format, unit, hands, self.all_ins, won, adjusted, *rates)
