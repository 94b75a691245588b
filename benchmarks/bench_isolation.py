"""What isolating a class of starter bots costs, in processor time, beside `--trusted`.

Every process that the league starts is counted, even one that outlives its parent. The whole
machine's time is given too: it adds the kernel's own threads, which take sandboxes apart, but means
something only if nothing else is running.
"""

import os
import resource
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from harness import REPEATS, Figure, arena_command

from arena.seats.isolation.namespaces import PR_SET_CHILD_SUBREAPER, prctl
from arena.seats.lineup.scaffold import new_bot

BOTS, TOURNAMENTS = 30, 1200


class Cost(NamedTuple):
    league_seconds: float
    machine_seconds: float
    fingerprint: str


def _children_seconds() -> float:
    """Wait for every child, and return the processor time that all have used."""
    with suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _machine_seconds() -> float:
    user, nice, system, _, _, irq, softirq = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + irq + softirq) / os.sysconf("SC_CLK_TCK")


def league_cost(bots: list[Path], *words: object) -> Cost:
    children, machine = _children_seconds(), _machine_seconds()
    result = arena_command("league", *bots, "--seed", 1, *words).result
    if any(agent["faults"] for agent in result["agents"]):
        raise RuntimeError("a bot had faults, so it did not do the work that is being timed")
    return Cost(_children_seconds() - children, _machine_seconds() - machine, result["fingerprint"])


def _figure(bots: list[Path], workers: int) -> Figure:
    words = ("--tournaments", TOURNAMENTS, "--workers", workers)
    pairs = [
        [league_cost(bots, *words, flag) for flag in ("--require-sandbox", "--trusted")]
        for _ in range(REPEATS)
    ]
    if len({cost.fingerprint for pair in pairs for cost in pair}) > 1:
        raise RuntimeError("isolation changed the result")
    ours, trusted = (statistics.median(pair[i].league_seconds for pair in pairs) for i in (0, 1))
    machine = statistics.median(a.machine_seconds / b.machine_seconds for a, b in pairs)
    detail = f"{ours:.1f} s; --trusted {trusted:.1f} s; the whole machine {machine:.1f}x"
    what = f"{BOTS} isolated bots' CPU time, --workers {workers}"
    return Figure(what, ours / trusted, "x", detail, at_most=8)


def figures() -> Iterator[Figure]:
    prctl(PR_SET_CHILD_SUBREAPER, 1)  # orphans become our children, so their time is counted
    try:
        with tempfile.TemporaryDirectory() as folder:
            bots = [Path(folder, f"team{number}.py") for number in range(BOTS)]
            for bot in bots:
                new_bot(bot)
            league_cost(bots, "--tournaments", 6, "--workers", 1, "--trusted")  # compiles
            for workers in (1, 2):
                yield _figure(bots, workers)
    finally:
        prctl(PR_SET_CHILD_SUBREAPER, 0)
