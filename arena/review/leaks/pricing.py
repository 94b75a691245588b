"""Pricing decisions by rollouts, with the samples spent where the player differs most.

A decision costs what the yardstick's strategy is worth there, less what the player's action is.
That is a sum over the yardstick's other plays: each one's chance, times its gain over the action.
There is seldom time for every term, so terms are drawn at random, by how large they may be. Each
that is drawn counts for those that were not, which leaves every total unbiased.
"""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import helpers
from arena.helpers.helper import record_of
from arena.jobs.lifecycle import progress_bar
from arena.review.leaks.own_play import Decision
from arena.review.leaks.yardstick import Play, Yardstick
from arena.search.action_values import ActionValues

USUAL_DEALS, FEWEST_DEALS, MOST_DEALS = 100, 30, 2000  # for one decision
PLAYS_TRIED = 2.5  # about this many of the yardstick's other plays, in one decision


class Alternative(NamedTuple):
    """A play that the yardstick might have made instead."""

    play: Play
    chance: float
    importance: float  # the chance, times a guess at how much the result may differ


@dataclass(frozen=True, slots=True)
class Deviation:
    """A decision in which the yardstick might have played otherwise."""

    decision: Decision
    yardstick: Yardstick
    taken: Play
    alternatives: list[Alternative]
    weight: float = 1.0  # how many decisions it stands for

    @property
    def importance(self) -> float:
        return self.weight * sum(other.importance for other in self.alternatives)


class Price(NamedTuple):
    """What one alternative gains over the action that was taken."""

    deviation: Deviation
    alternative: Alternative
    gain: float  # in prize money, or in chips
    cost: float  # what it adds to a total, in the unit of `OwnHand.score`


def deviation_of(
    decision: Decision, yardstick: Yardstick, taken: Play, strategy: dict[Play, float]
) -> Deviation:
    """List the yardstick's other plays in a decision."""
    view, hand = decision.view, decision.hand
    pot, depth = view.pot, helpers.effective_stack(view)
    chip = hand.score(1.0)
    if hand.equity is not None:
        record: Any = record_of(view)
        left = view.players_left
        each = record["payouts"][:left].sum() / left + record["bounties"][view.seat]
        chip = float(each) / view.average_stack
    alternatives, drawing = [], view.drawing
    for play, chance in strategy.items():
        if play != taken and chance > 0:
            # Results differ by at least what goes in now, and at most by the stacks.
            now = pot + (0 if drawing else max(play.size, taken.size))
            spread = chip * math.sqrt(now * (pot + depth))
            alternatives.append(Alternative(play, chance, chance * spread))
    return Deviation(decision, yardstick, taken, alternatives)


def _chances_of_drawing(sizes: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    """Return chances that are proportional to `sizes`, but at most 1, and add up to `count`."""
    if len(sizes) <= count:
        return np.ones(len(sizes))
    largest_first = np.sort(sizes)[::-1]
    rest = np.cumsum(largest_first[::-1])[::-1]
    # If the k largest are certain, the others share what is left. The right k gives the least.
    threshold = float((rest[:count] / (count - np.arange(count))).min())
    return np.minimum(sizes / threshold, 1.0)


def thinned(
    deviations: Sequence[Deviation], count: int, random: np.random.Generator
) -> list[Deviation]:
    """Draw about `count` deviations by importance, and weight them to stand for all."""
    possible = [each for each in deviations if each.importance > 0]
    chances = _chances_of_drawing(np.array([each.importance for each in possible]), count)
    drawn = np.flatnonzero(random.random(len(possible)) < chances).tolist()
    return [replace(possible[i], weight=possible[i].weight / float(chances[i])) for i in drawn]


class Trial(NamedTuple):
    """Some plays to roll out beside a deviation's own action, on the same deals."""

    deviation: Deviation
    plays: list[Play]
    deals: int


class Pricer:
    """Prices deviations. No two calls share a deal, and the workers do not change a result."""

    def __init__(self, seed: int, workers: int, progress: bool) -> None:
        self.random, self.workers, self.progress = np.random.default_rng(seed), workers, progress

    def roll_out(self, trials: Sequence[Trial]) -> Iterator[ActionValues]:
        """Yield the values of each trial's plays."""
        seeds = self.random.integers(2**63, size=len(trials)).tolist()
        pool = ThreadPoolExecutor(self.workers)
        try:
            with progress_bar(self.progress, "decisions", total=len(trials)) as bar:
                for values in pool.map(_values, trials, seeds):
                    bar.update()
                    yield values
        finally:
            pool.shutdown(cancel_futures=True)

    def prices(self, deviations: Sequence[Deviation], most: int) -> list[Price]:
        """Price about `most` of the deviations, with more deals for the more important."""
        drawn = thinned(deviations, most, self.random)
        deals_per_importance = most * USUAL_DEALS / (sum(x.importance for x in drawn) or 1)
        trials, tried = [], []
        for each in drawn:
            sizes = np.array([other.importance for other in each.alternatives])
            chances = np.minimum(PLAYS_TRIED * sizes / sizes.sum(), 1.0)
            chances[sizes.argmax()] = 1.0
            places = np.flatnonzero(self.random.random(len(sizes)) < chances).tolist()
            tried.append({each.alternatives[i]: float(chances[i]) for i in places})
            deals = min(max(int(each.importance * deals_per_importance), FEWEST_DEALS), MOST_DEALS)
            trials.append(Trial(each, [other.play for other in tried[-1]], deals))
        prices = []
        for values, each, others in zip(self.roll_out(trials), drawn, tried, strict=True):
            for other, chance_tried in others.items():
                gain = values[other.play.action].value - values[each.taken.action].value
                cost = each.decision.hand.score(gain) * other.chance * each.weight / chance_tried
                prices.append(Price(each, other, gain, cost))
        return prices


def _values(trial: Trial, seed: int) -> ActionValues:
    deviation = trial.deviation
    view, in_chips = deviation.decision.view, deviation.decision.hand.equity is None
    actions = [play.action for play in (deviation.taken, *trial.plays)]
    rollouts = deviation.yardstick.rollouts
    return rollouts.values(view, actions, None, trial.deals, seed, in_chips=in_chips)
