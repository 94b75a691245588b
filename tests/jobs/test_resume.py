import json
import os
import resource
import shutil
import signal
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from entrants import PLAYS_BY_CHANCE, SHORT, SHORT_WORDS, bot, started, wait_for, write

import arena
from arena.jobs.results.reader import ResultFolder

pytestmark = pytest.mark.slow


def stalling_bot():
    """It plays a thousand moves, and then waits for as long as the file `.stall` is there."""
    act = f"""
        while next(MOVES) > 1000 and os.path.exists(STALL):
            open(STALL + "ed", "w").close()
            try:
                time.sleep(0.05)
            except BaseException:
                pass
        {PLAYS_BY_CHANCE}
    """
    top = "import itertools\nMOVES = itertools.count()\nSTALL = '.stall'"
    return bot("a.py", act, top)


@pytest.mark.parametrize(
    ("kind", "ending"),
    [("run", signal.SIGKILL), ("league", signal.SIGKILL), ("run", signal.SIGINT)],
)
def test_a_stopped_run_resumes_to_the_same_result(command, kind, ending):
    bots, trust = [stalling_bot(), "tag", "rock"], {"trusted": True} if kind == "league" else {}
    words = (kind, *bots, *SHORT_WORDS, "--tournaments", 900, "--out", "out", "--workers", 1)
    words += tuple(f"--{key}" for key in trust)
    write(".stall", "")
    with started(*words) as process:
        wait_for(Path(".stalled").exists)
        for resume, complaint in ((True, "another run is writing"), (False, "is not empty")):
            with pytest.raises(arena.InputError, match=complaint):
                getattr(arena, kind)(bots, out="out", resume=resume, **trust, **SHORT)
        process.send_signal(ending)
        assert process.wait(60) == (130 if ending == signal.SIGINT else -ending)
    os.remove(".stall")
    first_hands = Path("out/hands/0000000.phhs").stat().st_ino
    resumed = json.loads(command(*words, "--resume", "--json").stdout)
    assert Path("out/hands/0000000.phhs").stat().st_ino == first_hands  # not played again
    options = {"tournaments": 900, "seed": resumed["seed"], "workers": 1, **trust, **SHORT}
    unbroken = getattr(arena, kind)(bots, out="whole", **options).to_dict()
    for key in ("fingerprint", "agents", "hands", "tournaments", "status", "reproducible"):
        assert resumed[key] == unbroken[key]
    assert pq.read_table("out/entries") == pq.read_table("whole/entries")
    assert not list(Path("out").glob(".*"))


def test_a_run_that_cannot_write_is_resumed(command):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    bots = ["tag", "call"]
    unbroken = arena.run(bots, tournaments=3000, seed=1, out=False, **SHORT)
    words = ("run", *bots, *SHORT_WORDS, "--tournaments", 3000, "--seed", 1, "--out", "out")
    complaint = command(*words, "--keep", 0, status=1, preexec_fn=small_files).stderr
    assert "add --resume" in complaint and "Traceback" not in complaint
    resumed = arena.run(bots, tournaments=3000, keep=0, out="out", resume=True, **SHORT)
    assert (resumed.fingerprint, resumed.agents) == (unbroken.fingerprint, unbroken.agents)


def test_resuming_names_what_changed_and_keeps_the_faults():
    write("odds_of_a.py", "ODDS = 0.1")
    bots = [bot("a.py", "if view.rng.random() < ODDS: 1 / 0", "from odds_of_a import ODDS"), "tag"]
    options = SHORT | {"tournaments": 4, "out": "out", "workers": 1, "max_faults": 100}
    first = arena.league(bots, seed=1, **options)

    def refusal(bots=bots, **changes):
        with pytest.raises(arena.InputError, match="cannot resume out") as caught:
            arena.league(bots, resume=True, **options | changes)
        return str(caught.value).partition(": ")[2]

    assert refusal(settings={"hand_limit": 7}) == "hand_limit was 6 and is now 7"
    assert refusal(seed=2) == "seed is not the one that it began with"
    assert refusal(max_faults=5) == "max_faults was 100 and is now 5"
    assert "tournaments was 4 and is now 6" in refusal(tournaments=6)
    assert refusal(["a.py", "rock"]) == "the bots changed ('tag' is gone, 'rock' is new)"
    write("odds_of_a.py", "ODDS = 0.2")
    assert refusal() == "odds_of_a.py of the bot 'a' changed"
    write("odds_of_a.py", "ODDS = 0.1")
    assert first["a"].faults > 0
    assert arena.league(bots, resume=True, **options).agents == first.agents
    Path("out/entries/0000000000.parquet").write_bytes(b"torn")
    assert arena.league(bots, resume=True, **options).agents == first.agents


TUNABLE = """
    import itertools, os, time
    from arena import Action, Agent

    MOVES = itertools.count()

    class Bot(Agent):
        def __init__(self, shove: float = 0.2):
            self.shove = shove

        def act(self, view):
            while os.path.exists(".stall") and next(MOVES) > int(open(".stall").read()):
                open(".stalled", "w").close()
                time.sleep(0.05)
            return Action.all_in() if view.rng.random() < self.shove else Action.call()
"""
PAIRED = {
    "compare": ("compare", "a.py", "a.py", "a.py,shove=0.25", "--margin", 0),
    "sweep": ("sweep", "a.py", "shove=0,0.3,1", "--adjust"),
}


def without_paths(result):
    return {key: value for key, value in result.items() if key not in ("out", "plot")}


@pytest.mark.parametrize("kind", PAIRED)
def test_a_killed_comparison_or_sweep_resumes_to_the_same_result(command, kind):
    write("a.py", TUNABLE)
    words = (*PAIRED[kind], *SHORT_WORDS, "--field", "tag", "--tournaments", 900, "--workers", 1)
    write(".stall", "3000")
    with started(*words, "--out", "out") as process:
        wait_for(lambda: Path(".stalled").exists() or process.poll() is not None)
        process.kill()
        assert process.wait(60) == -signal.SIGKILL
    os.remove(".stall")
    assert 0 < ResultFolder("out").figures["tournaments"] < 900
    resumed = json.loads(command(*words, "--out", "out", "--resume", "--json").stdout)
    whole = command(*words, "--out", "whole", "--seed", resumed["seed"], "--json")
    assert without_paths(resumed) == without_paths(json.loads(whole.stdout))
    assert pq.read_table("out/entries") == pq.read_table("whole/entries")
    assert not list(Path("out").glob(".*"))


@pytest.mark.parametrize("kind", PAIRED)
def test_every_block_is_a_point_to_resume_from(kind, monkeypatch):
    """Bots drop out along the way, and the sweep moves on to measuring its winner."""
    monkeypatch.setattr("arena.jobs.results.store.PART_ROWS", 1)
    bots = ("tag", "tag", "random", "rock") if kind == "compare" else ("tag", {"open": [0, 0.3, 1]})
    options = {"config": "hyper6", "tournaments": 2500, "workers": 1, "progress": False}
    options |= {"adjust": kind == "compare", "out": "out"}
    whole = getattr(arena, kind)(*bots, seed=1, **options)
    parts = sorted(Path("out/entries").iterdir())
    assert len(parts) > 8
    for part in (*parts[:3], parts[len(parts) // 2], *parts[-2:], None):
        if part:
            part.write_bytes(b"torn")
        assert getattr(arena, kind)(*bots, resume=True, **options) == whole


def test_resuming_a_comparison_names_what_changed():
    options = SHORT | {"tournaments": 100, "out": "out", "workers": 1, "adjust": False}
    arena.compare("tag", "rock", field=["call", "maniac"], **options)

    def refusal(*bots, field=("call", "maniac"), **changes):
        with pytest.raises(arena.InputError, match="cannot resume out") as caught:
            arena.compare("tag", "rock", *bots, field=field, resume=True, **options | changes)
        return str(caught.value).partition(": ")[2]

    assert refusal(margin=0.2) == "margin was 0.01 and is now 0.2"
    assert refusal(move_time=2, time_bank=2) == "move_time was 1.0 and is now 2.0"
    assert "bots compared was 2 and is now 3" in refusal("call", field=["maniac"])
    with pytest.raises(arena.InputError, match=r"command was 'compare' and is now 'sweep'$"):
        arena.sweep("tag", {"open": [0, 1]}, resume=True, **options | {"tournaments": 200})


def test_a_comparison_of_the_first_release_is_refused_and_left_alone():
    shutil.copytree(Path(__file__).parents[1] / "releases/0.1.0/compare", "out")
    before = {path: path.read_bytes() for path in Path("out").rglob("*.*")}
    with pytest.raises(arena.InputError, match=r"0\.1\.0 kept too little.*--seed 1$"):
        arena.compare("tag", "call", out="out", resume=True, adjust=False, **SHORT)
    assert {path: path.read_bytes() for path in Path("out").rglob("*.*")} == before


def test_a_run_of_the_first_release_is_resumed(capsys):
    shutil.copytree(Path(__file__).parents[1] / "releases/0.1.0/run", "out")
    stored = json.loads(Path("out/run.json").read_text())
    bots = [entrant["spec"] for entrant in stored["line_up"]]
    options = {key: stored[key] for key in ("keep", "adjust", "stats")}
    options |= {"tournaments": stored["planned"], "out": "out", "resume": True, "progress": False}
    for _ in ("with all its entries", "with none"):
        assert arena.run(bots, stored["settings"], **options).fingerprint == stored["fingerprint"]
        shutil.rmtree("out/entries")
    assert capsys.readouterr().err.count("poker-arena 0.1.0 began this") == 1


def test_a_run_of_a_later_release_is_not_resumed(monkeypatch):
    options = SHORT | {"tournaments": 2, "out": "out"}
    with monkeypatch.context() as later:
        later.setattr(arena, "__version__", "99.0")
        arena.run(["tag", "call"], **options)
    with pytest.raises(arena.InputError, match=r"poker-arena 99\.0 began it, so upgrade"):
        arena.run(["tag", "call"], resume=True, **options)


def test_a_leftover_lock_file_does_not_fill_a_folder():
    write("out/.lock", "")
    assert arena.run(["tag", "call"], tournaments=2, out="out", **SHORT).status == "finished"
