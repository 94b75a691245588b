import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
import tomllib
from itertools import takewhile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from scipy.stats import binom

import arena
from arena.config.structure import load_structure
from arena.jobs.results.finishes import Finishes
from arena.jobs.results.tally import BotTally, Tally
from arena.statistics.intervals import Ratio

REFERENCE = Path(__file__).parents[2] / "results" / "reference.json"


def quiet(*arguments, **options):
    return arena.run(*arguments, **{"seed": 1, "progress": False, "out": False, **options})


class Dicer(arena.Agent):
    """Random, and with a memory, so any leak between tournaments would show."""

    def __init__(self):
        self.decisions = 0

    def act(self, view):
        self.decisions += 1
        if view.rng.random() < 0.2 and self.decisions % 2:
            return arena.Action.all_in()
        return arena.Action.call()


def test_the_fingerprint_pins_behaviour():
    """If a change is meant to alter play, results/README.md says how to renew the reference."""
    reference = json.loads(REFERENCE.read_text())
    result = quiet(tournaments=reference["tournaments"], seed=reference["seed"])
    assert result.fingerprint == reference["fingerprint"]
    assert [a.prize for a in result.agents] == [a["prize"] for a in reference["agents"]]


@pytest.mark.parametrize(
    ("bots", "config", "count"),
    [(None, "sng6", 3000), ([Dicer, "tag"], "hyper6", 150), ([Dicer, "tag"], "pko", 4)],
)
@pytest.mark.slow
def test_the_same_for_any_number_of_workers(bots, config, count):
    one, three = (quiet(bots, config, tournaments=count, workers=n) for n in (1, 3))
    assert (one.fingerprint, one.agents) == (three.fingerprint, three.agents)
    assert quiet(bots, config, tournaments=count, workers=1, seed=2).fingerprint != one.fingerprint


def test_a_tournament_depends_on_its_number_alone():
    quiet([Dicer, "tag"], tournaments=30, workers=1, out="all")
    quiet([Dicer, "tag"], tournaments=1, first=17, out="one")
    rows = pq.read_table("all/entries").to_pylist()
    assert rows[17 * 6 : 18 * 6] == pq.read_table("one/entries").to_pylist()
    assert Path("all/hands/0000017.phhs").read_text() == Path("one/hands/0000017.phhs").read_text()


def test_the_report_matches_the_rows():
    result = quiet(["tag", "rock", "tag", "call"], tournaments=2000, out="r", settings={"fee": 1})
    rows = {key: np.array(column) for key, column in pq.read_table("r/entries").to_pydict().items()}
    assert [agent.name for agent in result.agents] == ["tag", "rock", "call"]
    assert result.prize_pool == 2000 * 60 == pytest.approx(rows["prize"].sum())
    tag, own = result["tag"], rows["agent"] == "tag"
    assert tag.entries == own.sum() == 3 * 2000
    samples = rows["prize"][own].reshape(2000, 3).sum(axis=1) / 33 - 1
    assert tag.roi == pytest.approx(samples.mean())
    assert tag.roi_high - tag.roi == pytest.approx(
        1.961 * samples.std(ddof=1) / 2000**0.5, rel=1e-3
    )
    assert tag.itm == (rows["prize"][own] > 0).mean()
    assert (tag.wins, tag.bubble) == pytest.approx(
        [(rows["place"][own] == p).mean() for p in (1, 3)], abs=1e-3
    )
    for level in range(len(tag.icm_by_level)):
        equity = sum(agent.icm_by_level[level] * agent.entries for agent in result.agents)
        assert equity == pytest.approx(result.prize_pool)
    assert tag.icm_by_level[0] == pytest.approx(10, abs=1e-4)
    assert tag.icm_by_level[-1] == pytest.approx(tag.prize / tag.entries, abs=0.02)
    assert (result["call"].pfr, result["call"].aggression) == (0, 0)
    saved = json.loads(Path("r/run.json").read_text())
    assert saved | result.to_dict() == saved
    assert (saved["format_version"], saved["status"]) == (1, "finished")


def test_style_statistics_match_the_hands():
    result = quiet(["maniac", "call"], "heads-up", tournaments=20, out="r")
    spoke = paid = raised = 0
    for path in Path("r/hands").iterdir():
        for hand in tomllib.loads(path.read_text()).values():
            player = next(f"p{i}" for i, name in enumerate(hand["players"], 1) if "maniac" in name)
            first = list(takewhile(lambda action: not action.startswith("d db"), hand["actions"]))
            moves = [a.split()[1] for a in first if a.startswith(player) and " sm" not in a]
            spoke += bool(moves)
            raised += "cbr" in moves
            paid += "cbr" in moves or (player == "p2" and "cc" in moves)
    assert (result["maniac"].vpip, result["maniac"].pfr) == (paid / spoke, raised / spoke)


@pytest.mark.parametrize("count", [10, 200])
def test_intervals_cover_the_truth(count):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        ratio = Ratio()
        ratio.add(rng.choice([3900, 2100, 0], count, p=[0.05, 0.05, 0.9]), np.full(count, 1000))
        _, low, high = ratio.estimate((0, 3.9))
        covered += low <= 0.3 <= high
    assert covered >= 925


@pytest.mark.parametrize("count", [10, 30, 100, 300])
def test_intervals_cover_the_truth_when_the_winner_takes_all(count):
    """The wins are binomial, so the coverage is exact. Student's interval alone falls to 91%."""
    tally, ends = Tally(load_structure("freezeout", {"entrants": 18, "payouts": [100]}), ["a"]), []
    cost = tally.structure.cost
    prize = tally.structure.pools[0].cents
    for wins in range(count + 1):
        bot = BotTally()
        bot.returns.add(prize * (np.arange(count) < wins), np.full(count, cost))
        bot.sums["entries"], bot.fewest_seats, bot.most_seats = count, 1, 1
        ends.append(tally._roi(bot, bot.returns)[1:])
    low, high = np.array(ends).T
    for chance in np.linspace(0.005, 0.5, 100):
        truth = chance * prize / cost - 1
        covering = np.flatnonzero((low <= truth) & (truth <= high))
        assert binom.pmf(covering, count, chance).sum() >= 0.94


def test_one_tournament_has_no_interval_and_one_bot_no_doubt():
    assert quiet(tournaments=1).agents[0].roi_low is None
    (alone,) = quiet("tag", tournaments=5).agents
    assert (alone.roi_low, alone.roi, alone.roi_high) == (0, 0, 0)


def test_nobody_bubbles_when_a_deal_pays_everybody():
    (caller,) = quiet("call", settings={"hand_limit": 3}, tournaments=5).agents
    assert (caller.itm, caller.bubble) == (1, 0)


def test_kept_hands():
    result = quiet(config="hyper6", tournaments=105, out="some")
    assert len(os.listdir("some/hands")) == 100
    quiet(config="hyper6", tournaments=105, out="all", keep="all")
    assert arena.verify("all").passed == result.hands


def test_a_result_is_never_overwritten():
    quiet(tournaments=1, out="r")
    before = Path("r/run.json").read_bytes()
    with pytest.raises(arena.InputError, match="not empty"):
        quiet(tournaments=2, out="r")
    assert Path("r/run.json").read_bytes() == before
    assert quiet(tournaments=1, out=None).out != quiet(tournaments=1, out=None).out


def test_command_prints_a_seed_that_repeats_the_run(command):
    Path("noisy.py").write_text(
        "import arena\nprint('loading')\n"
        "class Noisy(arena.Agent):\n    def act(self, view):\n"
        "        print('thinking')\n        return arena.Action.fold()\n"
    )
    words = ["run", "noisy.py,name=[red]x[/]", "tag", "--tournaments", 4]
    text = command(*words).stdout
    assert "[red]x[/]" in text and "95% interval" in text and "Mean ICM equity" in text
    seed, fingerprint = re.search(r"Seed (\d+), fingerprint (\w+)", text).groups()
    again = json.loads(command(*words, "--seed", seed, "--json").stdout)
    assert (again["seed"], again["fingerprint"], again["reproducible"]) == (seed, fingerprint, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tagg"], "did you mean 'tag'"),
        (["--config", "sng7"], "did you mean 'sng"),
        (["--set", "seats=11"], "seats = 11: must be a whole number from 2 to 10"),
        (["--tournaments", "0"], "tournaments = '0'"),
        (["--tournament", "5"], "--tournaments"),
    ],
)
def test_bad_input_is_one_line(command, words, message):
    done = command("run", *words, status=2)
    assert message in done.stderr
    assert (done.stdout, len(done.stderr.splitlines()), os.listdir()) == ("", 1, [])


@pytest.mark.slow
def test_a_fault_gives_a_command_that_repeats_it(command):
    Path("my bot.py").write_text(
        "import arena\nclass Bot(arena.Agent):\n    def act(self, view):\n"
        "        return arena.Action.call() if view.rng.random() > 0.002 else 1 / 0\n"
    )
    first = command(
        "run", "my bot.py", "tag", "--set", "payouts=70,30", "--seed", 5, status=1
    ).stderr
    assert "ZeroDivisionError" in first and "line 4, in act" in first
    again = command(*shlex.split(first.split("again: ")[1])[1:], status=1).stderr
    assert again[again.index("error:") :] == first[first.index("error:") :]


@pytest.mark.parametrize("bot", ["tag", "caller.py"])
@pytest.mark.slow
def test_ctrl_c_keeps_what_was_finished(bot):
    Path("caller.py").write_text(
        "import arena\nclass Bot(arena.Agent):\n    def act(self, view):\n"
        "        return arena.Action.call()\n"
    )
    words = [
        "run",
        bot,
        "rock",
        "--tournaments",
        "100000000",
        "--seed",
        "1",
        "--out",
        "r",
        "--json",
    ]
    process = subprocess.Popen(
        [sys.executable, "-m", "arena", *words], stdout=subprocess.PIPE, start_new_session=True
    )
    try:
        while not Path("r/hands/0000020.phhs").exists():
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        printed = json.loads(process.communicate(timeout=60)[0])
    finally:
        process.kill()
    assert (process.returncode, printed["status"]) == (130, "interrupted")
    assert pq.read_table("r/entries").num_rows == 6 * printed["tournaments"]
    whole = quiet([bot, "rock"], tournaments=printed["tournaments"], workers=1)
    assert printed["fingerprint"] == whole.fingerprint


@pytest.mark.parametrize("batches", [1, 7])
def test_those_who_tie_share_their_places(batches):
    rng, entrants = np.random.default_rng(2), 60
    places = rng.integers(1, entrants + 1, 900)
    tied, unpaid = rng.integers(1, entrants + 2 - places), rng.random(900) < 0.7
    finishes, expected = Finishes(), np.zeros((2, entrants))
    for rows in np.array_split(np.arange(900), batches):
        finishes.add(places[rows], tied[rows], unpaid[rows])
    for place, sharing, won_nothing in zip(places, tied, unpaid, strict=True):
        expected[: 1 + won_nothing, place - 1 : place - 1 + sharing] += 1 / sharing / 900
    assert finishes.shares(entrants) == pytest.approx(expected[0])
    assert finishes.shares(entrants, only_unpaid=True) == pytest.approx(expected[1])
