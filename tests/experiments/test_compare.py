import json
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import arena
from arena.experiments.sweep import grid_points
from arena.statistics.bankroll import Swings, risk_of_ruin
from arena.statistics.sequential import LuckFit, anytime_error, error_with_last_look

pytestmark = pytest.mark.slow

QUIET = {"seed": 1, "progress": False, "out": False}
QUICK = {**QUIET, "config": "hyper6", "workers": 1}


def ever_excludes_zero(samples):
    """For each row of samples: at any of many looks."""
    wrong = np.zeros(len(samples), bool)
    for count in range(32, samples.shape[1], 32):
        seen = samples[:, :count]
        wrong |= abs(seen.mean(axis=1)) > anytime_error(count, seen.std(axis=1, ddof=1), reach=3.9)
    return wrong


@pytest.mark.parametrize("parting", [1, 0.02])
def test_the_interval_survives_any_number_of_looks(parting):
    rng, shape = np.random.default_rng(0), (500, 3000)
    a, b = (rng.choice([3.9, 2.1, 0], shape, p=[1 / 6, 1 / 6, 2 / 3]) for _ in range(2))
    assert ever_excludes_zero((a - b) * (rng.random(shape) < parting)).mean() <= 0.05
    assert ever_excludes_zero(a - b + 0.2).mean() > 0.9


def test_a_planned_last_look_is_narrower_and_still_holds():
    rng, last = np.random.default_rng(0), 640
    a, b = (rng.choice([3.9, 2.1, 0], (4000, last), p=[1 / 6, 1 / 6, 2 / 3]) for _ in range(2))
    wrong = np.zeros(len(a), bool)
    for count in range(32, last + 1, 32):
        seen = (a - b)[:, :count]
        errors = error_with_last_look(count, last, seen.std(axis=1, ddof=1), 0.05, 3.9)
        wrong |= abs(seen.mean(axis=1)) > errors
    assert 0.015 < wrong.mean() <= 0.05
    assert error_with_last_look(10_000, 10_000, 100, 0.05, 0) == pytest.approx(2.242, abs=0.001)


def test_luck_is_fitted_on_earlier_samples_only():
    rng, fit = np.random.default_rng(0), LuckFit([0, 0, 1])
    luck = rng.normal(size=(20_000, 3)) * [1, 1, 0]
    samples = 5 + luck @ [2, -1, 0] + rng.normal(0, 0.1, 20_000)
    assert (fit.remove(samples, luck) == samples).all()
    fit.learn(samples[:10_000], luck[:10_000])
    assert fit.remove(samples[10_000:], luck[10_000:]).std() < 0.15


def test_equal_bots_seldom_get_a_verdict():
    twins = ("random,stream=1", "random,stream=2")
    options = {**QUICK, "tournaments": 300, "margin": 0}
    verdicts = [arena.compare(*twins, **{**options, "seed": seed}).verdict for seed in range(40)]
    assert verdicts.count("undecided") >= 37


def test_a_gap_of_twice_the_margin_is_found():
    bots = ("pushfold", "call")
    gap = arena.compare(*bots, **QUICK, adjust=False)
    assert gap.verdict == "a"
    options = {**QUICK, "margin": gap.low / 2}
    verdicts = [arena.compare(*bots, **{**options, "seed": seed}).verdict for seed in range(10)]
    assert verdicts.count("a") >= 9


@pytest.mark.parametrize("tournaments", [64, None])
def test_identical_bots_are_equal(tournaments):
    result = arena.compare("tag", "tag", tournaments=tournaments, **QUICK)
    assert (result.verdict, result.difference) == ("equal", 0)
    assert result.low < 0 < result.high
    assert result.tournaments < 4000


class Caller(arena.Agent):
    def act(self, view):
        return arena.Action.call()


@pytest.mark.parametrize(
    ("bot", "asked", "adjusted"),
    [("rock", None, False), ("rock", True, True), (Caller, None, True), (Caller, False, False)],
)
def test_luck_is_taken_out_by_default_only_for_slow_bots(bot, asked, adjusted):
    arena.compare(bot, "tag", tournaments=64, adjust=asked, **QUICK | {"out": "r"})
    assert json.loads(Path("r/run.json").read_text())["adjust"] == adjusted


def test_both_play_the_same_seats_and_the_difference_is_theirs():
    options = {**QUICK, "out": "r", "adjust": False, "tournaments": 240, "margin": 0}
    result = arena.compare("rock", "rock,play=0.2", field=["call", "maniac"], **options)
    rows = pq.read_table("r/entries").to_pydict()
    agents, prizes = (np.reshape(rows[key], (-1, 2, 6)) for key in ("agent", "prize"))
    seat = agents[:, 0] == "rock"
    assert (agents[:, 1][seat] == "rock,play=0.2").all()
    assert (agents[:, 0][~seat] == agents[:, 1][~seat]).all()
    assert seat.sum(axis=0).tolist() == [20] * 6
    assert result.difference == pytest.approx((prizes[:, 0] - prizes[:, 1])[seat].mean() / 10)
    parts = result.parts_table().group_by("by").aggregate([("difference", "sum")])
    assert parts["difference_sum"].to_pylist() == pytest.approx([result.difference] * 3)


def test_several_challengers_share_the_error_and_stop_one_by_one():
    options = {**QUICK, "tournaments": 3000, "margin": 0}
    result = arena.compare("tag", "tag,cbet=0.1", "random", **options)
    close, beaten = result.comparisons
    assert (close.verdict, beaten.verdict) == ("undecided", "a")
    assert beaten.deals < close.deals
    assert result.tournaments == 2 * close.deals + beaten.deals <= 3000
    alone = arena.compare("tag", "tag,cbet=0.1", **{**options, "tournaments": 2 * close.deals})
    assert alone.high - alone.low < close.high - close.low
    assert arena.compare("tag", "tag,cbet=0.1", "random", **{**options, "workers": 2}) == result


def test_a_cash_game_is_in_big_blinds():
    result = arena.compare("random", "tag", **{**QUICK, "config": "cash6"})
    assert (result.unit, result.verdict, result.margin) == ("bb/100", "b", 1)
    assert result.high < 0 and result.difference < -50


def test_grids():
    points = grid_points({"open": "0.1:0.5:9", "cbet": "0.4,0.7"})
    assert (len(points), points[3]) == (18, {"open": 0.15, "cbet": "0.7"})
    assert grid_points({"hands": "AA,KK;22+"}) == [{"hands": "AA,KK"}, {"hands": "22+"}]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: arena.compare("tag", "rock", tournaments=10), "too few for an interval"),
        (lambda: arena.compare("tag", "rock", margin=-1), "margin = -1"),
        (lambda: arena.compare("tag", "rock,pley=1"), "did you mean 'play'"),
        (lambda: arena.sweep("tag", {"opne": [1, 2]}), "did you mean 'open'"),
        (lambda: arena.sweep("tag", {}), "has 0 points"),
        (lambda: arena.sweep("tag", {"open": ""}), "values to try"),
        (lambda: arena.sweep("tag", {"open": "0:1"}), "FIRST:LAST:COUNT"),
        (lambda: arena.sweep("tag", {"open": "0:1:1000000000"}), "FIRST:LAST:COUNT"),
        (lambda: arena.sweep("tag", {"open": "0:1:99", "cbet": "0:1:99"}), "9,801 points"),
        (lambda: arena.sweep("tag", {"open": "0:1:9"}, tournaments=100), "too few"),
        (lambda: arena.bankroll("nowhere"), "run.json"),
    ],
)
def test_refused(call, message):
    with pytest.raises(arena.InputError, match=message):
        call()
    assert not Path("results").exists()


def test_a_sweep_drops_losers_and_measures_the_winner_again():
    result = arena.sweep(
        "pushfold,widest=0", {"widest": [0, 0.02, 1]}, tournaments=6000, adjust=True, **QUICK
    )
    assert result.best == {"widest": 1}
    assert [point.dropped for point in result.points] == [True, True, False]
    assert result.points[0].high < 0 == result.points[2].gap
    assert result.retest.gain_low > 0
    played = sum(point.deals for point in result.points) + 2 * result.retest.deals
    assert played == result.tournaments < 6000
    assert result.to_arrow()["widest"].to_pylist() == [0, 0.02, 1]


def test_a_sweep_claims_no_certainty_from_deals_that_all_agreed():
    result = arena.sweep("tag", {"open": [0.2, 0.2001]}, tournaments=200, **QUICK)
    assert result.retest.gain_low < result.retest.gain == 0 < result.retest.gain_high


def test_commands(command):
    words = ["--config", "hyper6", "--seed", 1, "--tournaments", 600]
    assert "tag is better than random" in command("compare", "random", "tag", *words).stdout
    swept = json.loads(command("sweep", "tag", "open=0.1:0.3:3", *words, "--json").stdout)
    assert Path(swept["plot"]).read_bytes().startswith(b"\x89PNG")
    assert "Risk of ruin" in command("bankroll", swept["out"], "--buy-ins", 20).stdout


def test_risk_of_ruin_is_the_gamblers():
    results, shares = np.array([-1.0, 1.0]), np.array([0.45, 0.55])
    assert risk_of_ruin(results, shares, 10) == pytest.approx((45 / 55) ** 10)
    assert risk_of_ruin(results, shares[::-1], 10) == 1


def test_downswings_carry_over_between_files():
    results = np.array([2, -1, -1, 1, -1, -1, 3, -1, 5, -1, -1], float)
    for cut in range(1, len(results)):
        swings = Swings()
        swings.add(results[:cut])
        swings.add(results[cut:])
        assert (swings.deepest, swings.longest) == (3000, 5)


def test_bankroll_of_a_run():
    run = arena.run(["tag", "random"], "heads-up", tournaments=4000, seed=1, keep=0)
    tag, random = arena.bankroll(run, buy_ins=3).agents
    wins = run["tag"].wins
    assert tag.mean == pytest.approx(run["tag"].roi)
    assert tag.risk_low < tag.risk_of_ruin == pytest.approx(((1 - wins) / wins) ** 3)
    assert tag.risk_of_ruin < tag.risk_high < random.risk_of_ruin == 1
    assert tag.usual_downswing < tag.bad_downswing < random.worst_downswing
