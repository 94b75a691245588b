"""What isolation and a league's schedule cost. Starting the bots' processes is counted."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import REPEATS, Figure, arena_command, one_core, ratio
from peers import pokerkit_calldown_decisions

CALLER = """\
from arena import Action, Agent

class Caller(Agent):
    def act(self, view):
        return Action.call()
"""
STYLES = ("tag", "rock", "station", "maniac", "random")
TWENTY = [f"{STYLES[i % len(STYLES)]},stream={i}" for i in range(20)]


def _per_second(what: str, *words: object) -> float:
    with one_core():
        result = arena_command(*words, "--seed", 1, "--workers", 1).result
    if any(agent["faults"] for agent in result["agents"]):
        raise RuntimeError("a bot had faults, so it did not do the work that is being timed")
    return result[what] / result["play_seconds"]


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        bot = Path(folder, "caller.py")
        bot.write_text(CALLER)
        words = ("run", bot, "--isolate", "--tournaments", 600)
        isolated = statistics.median(_per_second("decisions", *words) for _ in range(REPEATS))
    pokerkit = pokerkit_calldown_decisions()
    yield ratio("An isolated Python bot's decisions", isolated, "pokerkit", pokerkit, 10)

    words = (*TWENTY, "--tournaments", 60_000)
    pairs = [
        [_per_second("tournaments", command, *words) for command in ("league", "run")]
        for _ in range(REPEATS)
    ]
    league, run = map(statistics.median, zip(*pairs, strict=True))
    yield ratio("A league of 20 compiled bots: tournaments", league, "arena run", run, 0.8)
