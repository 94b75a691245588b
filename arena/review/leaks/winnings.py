"""Adding up a player's results by group of hands, with intervals."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import nsmallest

import numpy as np

from arena.review.leaks.own_play import OwnHand
from arena.review.leaks.result import LostHand, Winnings
from arena.statistics.intervals import CONFIDENCE, Estimate, student_quantile

TAIL = (1 - CONFIDENCE) / 2
FEW_TOURNAMENTS = 20
WORST_HANDS = 20


class Totals:
    """Turns amounts in some of a player's hands into a part of its ROI or bb/100.

    The interval comes from how the tournaments differ. Too few of those would say little, so then
    it comes from how the hands differ.
    """

    def __init__(self, hands: Sequence[OwnHand]) -> None:
        numbers, samples = np.unique([hand.tournament for hand in hands], return_inverse=True)
        if len(numbers) < FEW_TOURNAMENTS:
            samples = np.arange(len(hands))
        self.sample_of = dict(zip(hands, samples.tolist(), strict=True))
        self.stakes = np.bincount(samples, [hand.stake for hand in hands])

    def of(self, amounts: Iterable[tuple[OwnHand, float]], tail: float = TAIL) -> Estimate:
        """Add up some amounts. `tail` is the chance that the truth lies beyond either one end."""
        sums, count = np.zeros(len(self.stakes)), len(self.stakes)
        for hand, amount in amounts:
            sums[self.sample_of[hand]] += amount
        stake = float(self.stakes.sum())
        value = float(sums.sum()) / stake
        if count < 2:
            return Estimate(value, None, None)
        error = float((sums - value * self.stakes).std(ddof=1)) * count**0.5 / stake
        margin = error * student_quantile(count - 1, 1 - tail)
        return Estimate(value, value - margin, value + margin)


def winnings_by(
    hands: Iterable[OwnHand], name_of: Callable[[OwnHand], str], totals: Totals
) -> list[Winnings]:
    """Return what was won in each group of hands, in the order in which the groups first come."""
    groups: dict[str, list[OwnHand]] = defaultdict(list)
    for hand in hands:
        groups[name_of(hand)].append(hand)
    rows = []
    for name, group in groups.items():
        chips = sum(hand.chips for hand in group)
        big_blinds = sum(hand.chips / hand.big_blind for hand in group)
        equity = None if group[0].equity is None else sum(hand.equity or 0 for hand in group)
        result = totals.of((hand, hand.won) for hand in group)
        rows.append(Winnings(name, len(group), chips, big_blinds, equity, *result))
    return rows


def worst_hands(hands: Iterable[OwnHand]) -> list[LostHand]:
    """Return the hands that lost most prize money, or else most big blinds."""
    lost = (hand for hand in hands if hand.chips < 0 and hand.won < 0)
    return [
        LostHand(x.tournament, x.number, x.player, x.position, x.cards, x.chips, x.equity)
        for x in nsmallest(WORST_HANDS, lost, key=lambda hand: hand.won)
    ]
