import csv
import hashlib
import json
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from entrants import SHORT, bot, write
from scipy import stats

import arena
from arena.experiments.league import plan_league
from arena.seats.lineup.player import load_line_up
from arena.statistics import standings

HOUSE = ["call", "tag", "allin", "rock", "random", "maniac", "station"]


def by_set(folder, name, seats):
    """A bot's net winnings and money paid, in each set of duplicates."""
    rows = pq.read_table(Path(folder, "entries")).to_pydict()
    sets = np.array(rows["tournament"]) // seats
    own = np.array(rows["agent"]) == name
    prize, paid = (np.bincount(sets, np.array(rows[key]) * own) for key in ("prize", "paid"))
    return prize - paid, paid


def test_standings_agree_with_the_entries():
    result = arena.league(HOUSE, tournaments=1300, seed=1, keep=0, progress=False)
    rois = [agent.roi for agent in result.agents]
    assert result.tournaments == 1260 and rois == sorted(rois, reverse=True)
    assert round(sum(agent.prize for agent in result.agents), 2) == result.prize_pool == 1260 * 60
    net, paid = by_set(result.out, "tag", 6)
    samples = (net / np.maximum(paid, 1))[paid > 0]
    low, high = stats.t.interval(0.95, len(samples) - 1, samples.mean(), stats.sem(samples))
    assert (result["tag"].roi_low, result["tag"].roi_high) == pytest.approx((low, high))

    chances = np.array([agent.rank_chances for agent in result.agents])
    assert np.allclose(chances.sum(axis=0), 1) and np.allclose(chances.sum(axis=1), 1)
    names = result.head_to_head["names"]
    a, b = names.index("tag"), names.index("call")
    other_net, other_paid = by_set(result.out, "call", 6)
    both = (paid > 0) & (other_paid > 0)
    edge = (net[both].sum() - other_net[both].sum()) / paid[both].sum()
    assert result.head_to_head["edge"][a][b] == pytest.approx(edge, abs=1e-6)
    assert result.head_to_head["meetings"][a][b] == 6 * both.sum()
    assert result["tag"].rating > result["call"].rating
    assert result["tag"].run_off_rank < result["call"].run_off_rank
    again = arena.league(HOUSE, tournaments=1300, seed=1, workers=1, out=False, progress=False)
    assert (again.fingerprint, again.agents) == (result.fingerprint, result.agents)


def test_duplicates_cancel_the_luck_of_the_cards():
    twins = ["allin,name=a", "allin,name=b"]
    result = arena.league(twins, tournaments=200, seed=2, out=False, **SHORT)
    assert [agent.roi for agent in result.agents] == [0, 0]
    assert result.agents[0].clear_of_next is False
    assert result.agents[0].rank_chances == pytest.approx([0.5, 0.5], abs=0.02)


def test_equal_bots_are_seldom_told_apart_and_unequal_ones_are():
    def clear(bots, seed):
        options = {"tournaments": 200, "workers": 1, "out": False, "progress": False}
        return arena.league(bots, "heads-up", seed=seed, **options).agents[0].clear_of_next

    assert sum(clear(["random", "random,stream=1"], seed) for seed in range(100)) <= 10
    assert clear(["tag", "call"], 0)


def test_the_run_off_does_not_reward_beating_the_weak():
    shark, solid, fish = range(3)
    edges = np.array([[np.nan, -0.1, 0.9], [0.1, np.nan, 0.2], [-0.9, -0.2, np.nan]])
    assert standings.run_off(edges, [fish, solid, shark]) == [solid, shark, fish]


def test_ratings_are_on_elos_scale_and_stay_finite():
    first, second = standings.ratings(np.array([[0, 100_000.0], [10_000, 0]]))
    assert first - second == pytest.approx(400, abs=0.1)
    assert np.isfinite(standings.ratings(np.array([[0, 1e9, 0], [0, 0, 0], [0, 0, 0]]))).all()


def test_a_cash_league_is_ranked_by_big_blinds_won():
    result = arena.league(HOUSE[:3], "cash6", tournaments=60, seed=3, out=False, progress=False)
    rates = [agent.bb_per_100 for agent in result.agents]
    assert rates == sorted(rates, reverse=True)
    assert sum(agent.prize - agent.paid for agent in result.agents) == 0


def test_the_command_promises_its_seed_and_publishes_names_as_text(command):
    done = command("league", "tag,name==1+1", "call,name=[red]b", "--tournaments", 60, "--out", "o")
    published = json.loads(Path("o/standings.json").read_text())
    promise = hashlib.sha256(f"{published['salt']}:{published['seed']}".encode()).hexdigest()
    assert promise in done.stderr and published["seed"] not in done.stderr
    assert published["seed"] in done.stdout and "[red]b" in done.stdout
    for file in ("standings", "head_to_head", "rank_chances"):
        rows = list(csv.DictReader(Path(f"o/{file}.csv").read_text().splitlines()))
        assert [row["name"] for row in rows] == ["'=1+1", "[red]b"]


def test_a_dry_run_runs_no_bot_and_writes_nothing(command):
    bots = [bot(f"bots/{i}.py", top="open('ran', 'w')") for i in range(8)]
    plan = json.loads(command("league", *bots, "--dry-run", "--json").stdout)
    assert (plan["complete"], plan["tournaments"]) == (True, 59 * 28 * 6)
    assert [path.name for path in Path().iterdir()] == ["bots"]


def test_files_of_one_name_are_told_apart():
    files = [bot("a/bot.py"), bot("b/bot.py"), "./a/bot.py", bot("tag.py"), "tag"]
    assert [p.name for p in load_line_up(files).players] == ["a/bot", "b/bot", "tag.py", "tag"]
    programs = [f"cmd:sh {write(file, '')}" for file in ("c/bot.sh", "d/bot.sh")]
    assert list(plan_league([*programs, "a/bot.py"]).files) == ["c/bot", "d/bot", "a/bot"]


def test_bots_in_one_process_keep_their_own_modules():
    for name in "ab":
        write(f"{name}/motto.py", f"NAME = {name!r}")
    files = [
        bot(f"{name}/bot.py", top=f"import motto\nassert motto.NAME == {name!r}") for name in "ab"
    ]
    assert len(load_line_up(files).players) == 2


@pytest.mark.parametrize(
    ("bots", "options", "words"),
    [
        (["tag", "tag"], {}, "from 2 to 500 different bots, not 1"),
        (["bots"], {}, "all that the folder holds, write bots/"),
        (["tag", "docker://x/y"], {}, "unknown prefix 'docker:'"),
        (["tag", "cmdd:./x"], {}, "did you mean 'cmd:'"),
        (["tag", "bots/notes.txt"], {}, "is not a kind of bot"),
        (["tag", "bots/b.py"], {}, "did you mean 'bots/a.py'"),
        (["tag", "bots/a.py,size=2"], {}, "unknown parameter 'size'"),
        (["tag", "cmd:./absent"], {}, "is not a program here"),
        (["tag", "cmd:bots/a.py"], {}, "is not executable"),
        (["tag", "cmd:'"], {}, "is not a command"),
        (["tag", "acpc:true {host} {port}"], {}, 'needs format = "cash"'),
        (["tag", "call"], {"move_time": "0"}, "move_time = '0': must be a number of seconds"),
        (["tag", "call"], {"move_tme": 1}, "did you mean 'move_time'"),
        (["tag", "call"], {"resume": True}, "add --out"),
    ],
)
def test_bad_input_gets_one_line_and_no_folder(bots, options, words):
    bot("bots/a.py")
    write("bots/notes.txt", "")
    with pytest.raises(arena.InputError) as caught:
        arena.league(bots, **options)
    assert words in str(caught.value) and "\n" not in str(caught.value)
    assert not Path("results").exists()
