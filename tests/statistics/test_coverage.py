"""How often a 95% interval holds the truth, in every format.

One long run stands for all possible tournaments, so its own figures are the truth for samples that
are drawn from it.
"""

from dataclasses import replace

import numpy as np
import pytest

import arena
from arena.config.structure import load_structure
from arena.experiments.paired import largest_difference
from arena.jobs.job import Job, play_batch
from arena.jobs.results.tally import Tally
from arena.seats.lineup.player import DEFAULT_LINE_UP, load_line_up

pytestmark = pytest.mark.slow

POPULATION, TRIALS = 1500, 200
AT_LEAST = 0.89  # an interval that is right 95% of the time shows less about once in 5,000
FAST = {"hands_per_level": 3}
WINNER_TAKES_ALL = FAST | {"entrants": 18, "payouts": [100]}
FORMATS = {
    "sit-and-go": ("hyper6", {}),
    "freezeout": ("freezeout", WINNER_TAKES_ALL),
    "rebuys, one prize": ("rebuy", WINNER_TAKES_ALL),
    "rebuys": ("rebuy", FAST | {"entrants": 12}),
    "re-entries": ("rebuy", WINNER_TAKES_ALL | {"rebuys": 0, "reentries": 2, "add_on_chips": 1000}),
    "rebuys with bounties": ("rebuy", WINNER_TAKES_ALL | {"bounty": 5}),
    "bounties": ("bounty", FAST | {"entrants": 18}),
    "progressive bounties": ("pko", FAST | {"entrants": 18}),
    "satellite": ("satellite", FAST | {"entrants": 30}),
    "spin": ("spin", {}),
    "cash": ("cash6", {"hands": 50}),
}
QUIET = {"seed": 1, "workers": 1, "progress": False, "out": False}


@pytest.mark.parametrize("name", FORMATS)
def test_intervals_cover_the_truth_in(name):
    structure = load_structure(*FORMATS[name])
    job = Job(structure, load_line_up(DEFAULT_LINE_UP), 1, True, 0)
    whole, rng = play_batch(job, 0, POPULATION), np.random.default_rng(0)
    fields = [("roi", "roi_low", "roi_high")]
    if structure.settings.is_cash:
        fields.append(("bb_per_100", "bb_per_100_low", "bb_per_100_high"))
    if structure.settings.multipliers:
        fields.append(("mean_multiplier_roi", "mean_multiplier_low", "mean_multiplier_high"))

    def figures(numbers):
        """Return the value, low and high, each by bot and by figure."""
        rows = whole.rows.reshape(POPULATION, -1)[numbers]
        rows["tournament"] = np.arange(len(numbers))[:, None]
        tally = Tally(structure, job.names)
        tally.add(replace(whole, rows=rows.ravel(), count=len(numbers)))
        bots = [[[getattr(bot, key) for key in keys] for keys in fields] for bot in tally.agents()]
        return np.moveaxis(np.array(bots, float), -1, 0)

    truth = figures(np.arange(POPULATION))[0]
    for count in (10, 30, 100):
        samples = [figures(rng.integers(POPULATION, size=count)) for _ in range(TRIALS)]
        _, low, high = np.stack(samples, axis=1)
        given = ~np.isnan(low)  # a bot may have played too few spins for an interval
        covered = ((low <= truth) & (truth <= high)).sum(axis=0) / given.sum(axis=0)
        print(name, count, covered.T.round(2).tolist())
        assert covered.min() >= AT_LEAST
        assert (low[..., 0][given[..., 0]] >= -1).all() and (low < high)[given].all()


@pytest.mark.parametrize("adjust", [False, True])
def test_a_short_run_with_rebuys_claims_nothing_impossible(adjust):
    result = arena.run(
        config="rebuy", settings={"entrants": 12}, tournaments=10, adjust=adjust, **QUIET
    )
    assert min(bot.roi for bot in result.agents) == -1
    for bot in result.agents:
        assert -1 <= bot.roi_low <= bot.roi < bot.roi_high - 0.3
        assert not adjust or -1 <= bot.adjusted_low <= bot.adjusted_roi < bot.adjusted_high


def test_a_sweep_with_rebuys_reports_a_true_roi():
    options = {"config": "rebuy", "settings": WINNER_TAKES_ALL, "tournaments": 160, "field": "tag"}
    retest = arena.sweep("allin", {"stream": [1, 2]}, **options, **QUIET).retest
    assert -1 <= retest.low <= retest.result < retest.high


def test_a_comparison_allows_for_the_prizes_that_rebuys_and_bounties_add():
    def reach(**settings):
        return largest_difference(load_structure("sng6", {"payouts": [100], **settings}))

    assert (reach(), reach(rebuys=2)) == (6, 18)
    assert reach(bounty=5) == 4.5
