"""What every benchmark shares: how rates are taken, and how a figure is reported."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

SECONDS = float(os.environ.get("BENCH_SECONDS", 0.5))
REPEATS = 3
TURN_SECONDS = 0.25


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    detail: str = ""
    at_least: float | None = None  # the target, if there is one
    at_most: float | None = None

    @property
    def met(self) -> bool:
        high_enough = self.at_least is None or self.value >= self.at_least
        return high_enough and (self.at_most is None or self.value <= self.at_most)


def ratio(
    what: str, ours: float, peer: str, theirs: float, at_least: float | None = None
) -> Figure:
    return Figure(what, ours / theirs, "x", f"{ours:,.0f}/s; {peer} {theirs:,.0f}/s", at_least)


def rate(work: Callable[[], float]) -> float:
    """Units of work for each second of this process's CPU time: the median of three runs."""
    work()
    rates = []
    for _ in range(REPEATS):
        done, start = 0.0, time.process_time()
        while (elapsed := time.process_time() - start) < SECONDS:
            done += work()
        rates.append(done / elapsed)
    return statistics.median(rates)


def rates_in_turns(*works: Callable[[], float]) -> list[float]:
    """Each one's work for each second of CPU time. They take short turns, so that a drift in the
    machine's speed falls on all of them alike."""
    for work in works:
        work()
    done, spent = [0.0] * len(works), [0.0] * len(works)
    while min(spent) < REPEATS * SECONDS:
        behind, start = spent.index(min(spent)), time.process_time()
        while (elapsed := time.process_time() - start) < TURN_SECONDS:
            done[behind] += works[behind]()
        spent[behind] += elapsed
    return [units / seconds for units, seconds in zip(done, spent, strict=True)]


@contextmanager
def one_core() -> Iterator[None]:
    """Child processes started inside share one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@dataclass(frozen=True)
class Command:
    result: dict[str, Any]
    seconds: float  # on the clock, from the start of the process to its end
    cpu_seconds: float  # with those of its workers
    peak_bytes: int


def arena_command(*words: object, env: dict[str, str] | None = None) -> Command:
    """Run `arena WORDS --json` as a user would, with a result folder that is then thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-P", "-m", "arena", *map(str, words), "--json", "--out", folder]
        start = time.perf_counter()
        process = subprocess.Popen(
            line,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **(env or {})},
        )
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"{line} failed")
        seconds, cpu_seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        return Command(json.loads(output), seconds, cpu_seconds, usage.ru_maxrss * 1024)
