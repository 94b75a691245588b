import csv
import json
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.statistics.nash_averaging import nash_averaging

CYCLE = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]], float)


def random_edges(seed, coarse):
    """Return a game without clones. Coarse edges have many ties, and so often many equilibria."""
    rng = np.random.default_rng(seed)
    shape = (rng.integers(2, 12),) * 2
    upper = np.triu(rng.choice([-1, 0, 0, 0, 1], shape) if coarse else rng.normal(size=shape), 1)
    edges = (upper - upper.T).astype(float)
    distinct = np.unique(edges, axis=0, return_index=True)[1]
    return edges[np.ix_(distinct, distinct)]


def test_rock_paper_scissors_stays_level_when_scissors_is_copied():
    picks = [0, 1, 2, 2]
    edges = CYCLE[np.ix_(picks, picks)]
    assert np.ptp(edges.mean(axis=1)) == 0.5  # the plain mean is fooled
    nash = nash_averaging(edges)
    assert nash.weights == pytest.approx([1 / 3, 1 / 3, 1 / 6, 1 / 6])
    assert (nash.averages.tolist(), nash.ranks.tolist()) == ([0] * 4, [1] * 4)


def test_bots_that_are_all_level_share_the_mixture():
    assert nash_averaging(np.zeros((4, 4))).weights.tolist() == [0.25] * 4


@pytest.mark.parametrize("coarse", [False, True])
def test_no_bot_beats_the_mixture_and_no_clones_shift_it(coarse):
    for seed in range(60):
        edges = random_edges(seed, coarse)
        before, bots = nash_averaging(edges), len(edges)
        assert before.weights.sum() == pytest.approx(1) and before.weights.min() >= 0
        assert (edges @ before.weights).max() < 1e-6
        assert set(before.ranks[before.weights > 0]) == {1}
        picks = np.r_[:bots, np.random.default_rng(seed).integers(bots, size=20)]
        after = nash_averaging(edges[np.ix_(picks, picks)])
        assert after.averages == pytest.approx(before.averages[picks], abs=2e-6)
        assert after.ranks.tolist() == before.ranks[picks].tolist()
        assert np.bincount(picks, after.weights) == pytest.approx(before.weights, abs=1e-6)


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize("coarse", [False, True])
def test_it_agrees_with_open_spiel(coarse):
    pyspiel = pytest.importorskip("pyspiel")
    theirs = pytest.importorskip("open_spiel.python.algorithms.nash_averaging")  # needs cvxpy
    for seed in range(30):
        edges = random_edges(seed, coarse)
        weights, averages = theirs.nash_averaging(pyspiel.create_matrix_game(edges, -edges))
        ours = nash_averaging(edges)
        # Its solver is good to about 1e-4, going by the averages that should be exactly zero.
        assert ours.weights == pytest.approx(weights.ravel(), abs=5e-4)
        assert ours.averages == pytest.approx(averages.ravel(), abs=5e-4)


def test_a_crowd_of_weak_clones_decides_the_winner_by_roi_but_not_by_nash_averaging():
    def league(*more):
        options = {"seed": 1, "workers": 1, "out": False, "progress": False}
        bots = ["maniac", "odds", "call", *more]
        return arena.league(bots, "heads-up", tournaments=18_000, **options)

    few, many = league(), league(*(f"call,name=clone{i}" for i in range(3)))
    assert many.agents[0].name == "odds" and many.agents[0].clear_of_next
    for result in few, many:  # `odds` wins more from `call`, but loses to `maniac`
        assert (result["maniac"].nash_weight, result["odds"].nash_rank) == (1, 2)


def test_a_league_publishes_it_and_the_edges_that_it_comes_from(command):
    done = command("league", "tag", "call", "rock", "allin", "--tournaments", 120, "--out", "o")
    assert "Nash averaging" in done.stdout and "Share of the mixture" in done.stdout
    published = json.loads(Path("o/standings.json").read_text())
    edges = np.nan_to_num(np.array(published["head_to_head"]["edge"], float))
    weights = [bot["nash_weight"] for bot in published["agents"]]
    averages = [bot["nash_average"] for bot in published["agents"]]
    assert averages == pytest.approx(edges @ weights, abs=1e-5) and max(averages) == 0
    rows = csv.DictReader(Path("o/standings.csv").read_text().splitlines())
    assert [float(row["nash_weight"]) for row in rows] == weights


def test_bots_that_never_met_are_still_ranked():
    bots = [f"random,name=r{i}" for i in range(12)]
    result = arena.league(bots, tournaments=12, seed=1, workers=1, out=False, progress=False)
    assert result.head_to_head["edge"][0].count(None) > 1
    assert sum(bot.nash_weight for bot in result.standings) == pytest.approx(1, abs=1e-5)
