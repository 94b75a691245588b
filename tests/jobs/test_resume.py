import json
import os
import resource
import signal
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from entrants import PLAYS_BY_CHANCE, SHORT, SHORT_WORDS, bot, started, wait_for, write

import arena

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
