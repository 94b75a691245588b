"""No-limit hold'em: the kernel, `arena run`, Python bots, workers, memory and start-up."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import peers
from harness import REPEATS, Command, Figure, arena_command, one_core, rate, ratio

import arena

SIT_AND_GO = ("--set", f"levels={peers.LEVELS}", "--seed", 1)
CALLER = """from arena import Action, Agent
class Caller(Agent):
    def act(self, view):
        return Action.call()
"""


def random_hands(config: Any = "cash6", **settings: Any) -> float:
    """Hands a second between `random` bots, with stacks reset every hand."""
    settings = {"format": "cash", "hands": 1000, **settings}
    options: Any = {"tournaments": 200, "workers": 1, "out": False, "progress": False}
    return rate(lambda: arena.run("random", config, settings=settings, **options).hands)


def median_run(*words: object) -> Command:
    arena_command("run", *words[:1], "--tournaments", 20)  # so that nothing is left to compile
    runs = [arena_command("run", *words) for _ in range(REPEATS)]
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def help_seconds(_: int) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "arena", "--help"], check=True, capture_output=True)
    return time.perf_counter() - start


def figures() -> Iterator[Figure]:
    loop = peers.open_spiel_random_hands()
    yield ratio("Random 6-max hands", random_hands(), "OpenSpiel's C++ loop", loop, 40)

    # These time the whole command: start-up, statistics and files are all in.
    with one_core():
        calls = median_run("call", *SIT_AND_GO, "--tournaments", 150_000, "--workers", 1)
    theirs = peers.open_spiel_calldown_tournaments()
    yield ratio("Sit-and-gos of `call`", 150_000 / calls.seconds, "OpenSpiel", theirs, 60)

    with tempfile.TemporaryDirectory() as folder, one_core():
        Path(folder, "caller.py").write_text(CALLER)
        python = median_run(f"{folder}/caller.py", "--tournaments", 5000, "--workers", 1)
    ours, theirs = python.result["decisions"] / python.seconds, peers.pokerkit_calldown_decisions()
    yield ratio("Decisions of a Python bot that calls", ours, "pokerkit", theirs, 200)

    one, two = (arena_command("run", "--tournaments", 10**6, "--workers", n) for n in (1, 2))
    hands = loop * one.seconds / 10**6
    detail = f"{10**6 / one.seconds:,.0f}/s on one worker"
    yield Figure("A default sit-and-go, in hands of that loop", hands, "hands", detail, at_most=12)
    detail = f"a million of the default line-up: {one.seconds:.1f} s, then {two.seconds:.1f} s"
    yield Figure("Two workers against one", one.seconds / two.seconds, "x", detail, at_least=1.7)
    tenth = arena_command("run", "--tournaments", 10**5, "--workers", 2)
    detail = f"{tenth.peak_bytes / 1e6:.0f} MB and {tenth.seconds:.1f} s for a tenth as many"
    yield Figure(
        "Memory for a million tournaments", two.peak_bytes / 1e6, "MB", detail, at_most=1000
    )

    with tempfile.TemporaryDirectory() as cache:
        starts = [
            arena_command("run", "--tournaments", 10, env={"ARENA_CACHE": cache}).seconds
            for _ in range(6)
        ]
    yield Figure("First run of ten tournaments", starts[0], "s", at_most=45)
    yield Figure("Later runs of ten tournaments", statistics.median(starts[1:]), "s", at_most=1.5)
    yield Figure("arena --help", statistics.median(map(help_seconds, range(5))), "s", at_most=0.3)

    stacks, prizes = [100 + i * i for i in range(1000)], [1 / place for place in range(1, 151)]
    seconds = 1 / rate(lambda: bool(arena.icm(stacks, prizes)))
    yield Figure("Exact ICM, 1,000 players and 150 paid", seconds, "s", at_most=0.2)
