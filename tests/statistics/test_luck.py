"""Luck adjustment is unbiased, removes luck, and does not depend on how a run is cut up."""

import json
from pathlib import Path

import numpy as np
import pytest

import arena
from arena import Action, Agent
from arena.config.structure import load_structure
from arena.jobs.job import Job, play_batch
from arena.jobs.results.store import Store
from arena.seats.isolation.load import load_entrants
from arena.seats.lineup.player import DEFAULT_LINE_UP
from arena.statistics.luck import FOLDS, PRIOR, adjusted, fit, sums_of
from arena.statistics.luck_sums import LuckSums

pytestmark = pytest.mark.slow

QUIET = {"out": False, "workers": 1, "progress": False}
MAX_ERRORS = 4.2  # standard errors from zero, for the worst of a few hundred terms


def play(bots, config, count, first=0, settings=None, seed=11):
    line_up = load_entrants(bots, False, False, Path("results"))
    job = Job(load_structure(config, settings), line_up, seed, True, 0, adjust=True)
    return play_batch(job, first, count)


def errors_from_zero(outcome, values):
    """Of the mean of each column, for each bot. A tournament is one sample."""
    for agent in np.unique(outcome.rows["agent"]):
        own = values * (outcome.rows["agent"] == agent)[:, None]
        samples = own.reshape(outcome.count, -1, values.shape[1]).sum(axis=1)
        yield from abs(samples.sum(axis=0)) / np.sqrt((samples**2).sum(axis=0) + 1e-6)


def adjusted_figures(result):
    return [(a.adjusted_roi, a.adjusted_low, a.variance_cut, a.stats) for a in result.agents]


@pytest.fixture(scope="module")
def house():
    return play(DEFAULT_LINE_UP, "sng6", 2000)


def test_every_term_has_a_mean_of_zero_for_tight_loose_and_random_bots(house):
    assert house.luck.shape == (len(house.rows), len(PRIOR))
    luck = np.column_stack([house.luck, house.rival_luck, house.luck @ PRIOR])
    assert max(errors_from_zero(house, luck)) < MAX_ERRORS


def test_adjusted_and_raw_roi_agree_and_most_variance_goes(house):
    for agent in range(len(DEFAULT_LINE_UP)):
        own = house.rows["agent"] == agent
        returns = house.rows["prize"][own] / house.rows["paid"][own]
        without_luck = adjusted(house.luck_sums.folds(agent), 1000)[0].estimate()
        raw_error = returns.std() / np.sqrt(len(returns))
        assert abs(without_luck.value - returns.mean()) < 3 * raw_error
        assert (1.96 * raw_error / (without_luck.high - without_luck.value)) ** 2 > 3
        with_no_fit = house.rows["prize"][own] - house.luck[own] @ PRIOR
        assert house.rows["prize"][own].var() > 2 * with_no_fit.var()


@pytest.mark.parametrize(
    ("config", "settings", "count"),
    [
        ("cash6", {"hands": 10}, 150),
        ("omaha8", {"stack": 200}, 60),
        ("stud", {"stack": 100}, 60),
        ("triple-draw", {"stack": 150}, 60),
        ("pko", {"entrants": 20, "stack": 300}, 40),
        ("rebuy", {"entrants": 12, "stack": 300}, 40),
        ("spin", {}, 300),
    ],
)
def test_other_games_and_formats(config, settings, count):
    outcome = play(["call", "random", "allin"], config, count, settings=settings)
    luck = (outcome.luck * PRIOR).sum(axis=1)
    assert max(errors_from_zero(outcome, luck[:, None])) < 3.5
    least = 0.1 if config == "triple-draw" else 0.4  # a hand's worth before a draw is crude
    assert np.corrcoef(luck, outcome.rows["prize"] - outcome.rows["paid"])[0, 1] > least


def test_nothing_but_luck_is_left_when_all_move_in_blind():
    """With equal stacks and one prize, the first all-in decides everything but a split pot."""
    outcome = play(["allin", "allin,name=too"], "heads-up", 300)
    prizes = outcome.rows["prize"]
    assert (prizes - outcome.luck[:, 0]).var() < 0.15 * prizes.var()


def test_a_fold_is_never_adjusted_by_its_own_results(house):
    """Were it, coefficients fitted to pure noise would seem to remove some of it."""
    rows, rng = house.rows[:200].copy(), np.random.default_rng(1)
    noise, deals = rng.normal(0, 3000, (len(rows), 220)), np.arange(len(rows))
    noise[:, : len(PRIOR)] = 0
    folds = [sums_of(rows[f::FOLDS], noise[f::FOLDS], deals[f::FOLDS], 1000) for f in range(FOLDS)]
    assert (rows["prize"] - noise @ fit(sum(folds), 1000)).var() < rows["prize"].var() / 2
    value, low, _ = adjusted(folds, 1000)[0].estimate()
    assert value - low > 1.96 * (rows["prize"] / 1000).std() / np.sqrt(len(rows))


def test_a_duplicate_set_is_one_sample_in_one_fold(house):
    sets = LuckSums.of(house.rows[:360], house.luck[:360], 6, 1000)
    assert [sums[0, 0] for sums in sets.folds(0)] == [10 // FOLDS] * FOLDS


def test_luck_depends_on_the_deal_and_the_play_alone(house):
    class Caller(Agent):
        def act(self, view):
            return Action.call()

    assert (play(DEFAULT_LINE_UP, "sng6", 3, first=7).luck == house.luck[42:60]).all()
    field = {"entrants": 14, "seats": 6, "stack": 200}
    outside, inside = (play([bot, "tag"], "sng6", 4, settings=field) for bot in (Caller, "call"))
    assert outside.luck.any() and (outside.luck == inside.luck).all()


@pytest.mark.parametrize("command", [arena.run, arena.league])
def test_workers_and_resuming_change_nothing(command):
    options = {"tournaments": 60, "seed": 5, "keep": 0, "progress": False}
    options["bots"] = DEFAULT_LINE_UP
    plain = command(**options, workers=1, out=False)
    options |= {"adjust": True, "stats": True, "out": "here"}
    whole = command(**options, workers=2)
    assert whole.fingerprint == plain.fingerprint and plain["tag"].adjusted_roi is None
    assert whole["tag"].adjusted_low < whole["tag"].adjusted_roi < whole["tag"].adjusted_high
    assert adjusted_figures(command(**options, resume=True)) == adjusted_figures(whole)
    with pytest.raises(arena.InputError, match="adjust was"):
        command(**options | {"adjust": False}, resume=True)
    max(Path("here/entries").iterdir()).unlink()
    assert adjusted_figures(command(**options, workers=1, resume=True)) == adjusted_figures(whole)


def test_a_league_of_isolated_bots_gets_the_same_figures():
    """Its rotations are played in separate passes, and then put back in order."""
    bots = [Path(__file__).parents[2] / "examples" / "shover.py", "tag"]
    options = {"tournaments": 12, "seed": 5, "adjust": True, "stats": True, **QUIET}
    isolated, trusted = (
        arena.league(bots, "heads-up", trusted=trust, move_time=30, **options)
        for trust in (False, True)
    )
    assert adjusted_figures(isolated) == adjusted_figures(trusted)


def test_a_killed_run_keeps_the_luck_of_its_last_batches(tmp_path):
    batches = [play(DEFAULT_LINE_UP, "sng6", 3, first) for first in (0, 3)]
    store = Store(tmp_path, list(DEFAULT_LINE_UP), {})
    for batch in batches:
        store.add(batch)
    for _ in ("from the batches' files", "from the part that they are gathered into"):
        store, restored = Store(tmp_path, store.names, {}), LuckSums()
        for outcome in store.restore(0):
            restored.add(outcome.luck_sums)
        store.flush()
        assert restored.to_dict() == play(DEFAULT_LINE_UP, "sng6", 6).luck_sums.to_dict()


def test_a_bot_in_every_seat_and_a_single_tournament():
    alone = arena.run("tag", tournaments=50, seed=1, adjust=True, **QUIET)["tag"]
    assert alone.adjusted_roi == alone.roi == 0 and alone.variance_cut is None
    once = arena.run(tournaments=1, seed=1, adjust=True, **QUIET)["tag"]
    assert once.adjusted_roi != once.roi and once.adjusted_low is None


def test_cash_results_as_an_arrow_table():
    result = arena.run(None, "cash6", tournaments=10, seed=1, adjust=True, **QUIET)
    rows = result.to_arrow().to_pylist()
    assert [row["name"] for row in rows] == list(DEFAULT_LINE_UP)
    assert rows[0]["adjusted_bb_per_100"] == result["tag"].adjusted_bb_per_100 is not None


def test_the_command(command):
    words = ("run", "--adjust", "--tournaments", 30, "--seed", 1, "--workers", 1, "--json")
    for agent in json.loads(command(*words).stdout)["agents"]:
        assert agent["adjusted_low"] < agent["adjusted_roi"] < agent["adjusted_high"]
