"""No-limit hold'em: the kernel, `arena run` and Python bots, beside their peers."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import peers
from harness import Command, Figure, arena_command, rate, rates_in_turns, ratio

import arena

SIT_AND_GO = ("--set", f"levels={peers.LEVELS}", "--seed", 1)
CALLDOWNS = 60_000
CALLER = """from arena import Action, Agent
class Caller(Agent):
    def act(self, view):
        return Action.call()
"""


def random_hands(config: Any = "cash6", **settings: Any) -> Callable[[], int]:
    """Return a function that plays hands between `random` bots, with stacks reset every hand."""
    settings = {"format": "cash", "hands": 1000, **settings}
    options: Any = {"tournaments": 200, "workers": 1, "out": False, "progress": False}
    return lambda: arena.run("random", config, settings=settings, **options).hands


def warm_run(*words: object) -> Command:
    arena_command("run", *words[:1], "--tournaments", 20)  # so that nothing is left to compile
    return arena_command("run", *words, "--workers", 1)


def help_seconds(_: int) -> float:
    start = sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "arena", "--help"], check=True, capture_output=True)
    return sum(os.times()[2:4]) - start


def figures() -> Iterator[Figure]:
    ours, loop = rates_in_turns(random_hands(), peers.open_spiel_random_hand())
    yield ratio("Random 6-max hands", ours, "OpenSpiel's C++ loop", loop)

    # These time the whole command: start-up, statistics and files are all in.
    calls = warm_run("call", *SIT_AND_GO, "--tournaments", CALLDOWNS)
    theirs = peers.open_spiel_calldown_tournaments()
    yield ratio("Sit-and-gos of `call`", CALLDOWNS / calls.cpu_seconds, "OpenSpiel", theirs)

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "caller.py").write_text(CALLER)
        python = warm_run(f"{folder}/caller.py", "--tournaments", 3000)
    ours = python.result["decisions"] / python.cpu_seconds
    theirs = peers.pokerkit_calldown_decisions()
    yield ratio("Decisions of a Python bot that calls", ours, "pokerkit", theirs)
    yield Figure("arena --help", statistics.median(map(help_seconds, range(3))), "s")

    stacks, prizes = [100 + i * i for i in range(1000)], [1 / place for place in range(1, 151)]
    seconds = 1 / rate(lambda: bool(arena.icm(stacks, prizes)))
    yield Figure("Exact ICM, 1,000 players and 150 paid", seconds, "s")
