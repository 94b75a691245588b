"""This checkout beside release 0.1.0, which is taken from the git history.

Each side runs in its own process, and they take short turns. Both play the same tournaments, and
must give the same results.
"""

import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from harness import REPEATS, Figure, arena_command, ratio

RELEASE = "0519547"
TURNS = 5
# A bot, a config, and the tournaments in one turn. None is the default line-up.
WORK = [
    (None, "sng6", 3000),
    ("random", "cash6", 2000),
    (None, "omaha", 150),
    (None, "horse", 40),
    (None, "draw", 400),
    (None, "stud", 150),
    (None, "triple-draw", 60),
    ("ppo", "sng6", 400),
]
SERVER = """
import json, sys, time, arena
for line in sys.stdin:
    start = time.process_time()
    result = arena.run(**json.loads(line), workers=1, out=False, progress=False)
    print(json.dumps([time.process_time() - start, result.decisions, result.fingerprint]))
"""


@contextmanager
def old_release() -> Iterator[dict[str, str]]:
    """Unpack the release, and yield the environment in which Python imports it."""
    words = ["git", "archive", RELEASE, "arena", "agents", "configs"]
    archive = subprocess.check_output(words, cwd=Path(__file__).parents[1])
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder)
        for name in ("agents", "configs"):
            Path(folder, name).rename(Path(folder, f"arena_{name}"))
        yield {"PYTHONPATH": folder}


def start_server(env: dict[str, str]) -> "subprocess.Popen[str]":
    line, pipe = [sys.executable, "-P", "-u", "-c", SERVER], subprocess.PIPE
    return subprocess.Popen(line, stdin=pipe, stdout=pipe, text=True, env=os.environ | env)


def play(server: Any, bot: str | None, config: str, count: int, seed: int) -> Any:
    """Return the CPU seconds, the decisions and the fingerprint of one run."""
    request = {"bots": bot, "config": config, "tournaments": count, "seed": seed}
    print(json.dumps(request), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())


def rates(*sides: tuple[Any, str | None, str, int]) -> tuple[list[float], bool]:
    """Return each side's median of decisions a second, and whether their results were the same."""
    for server, bot, config, count in sides:  # to compile
        play(server, bot, config, count // 4, 0)
    turns = [[play(*side, seed) for side in sides] for seed in range(1, TURNS + 1)]
    by_side = zip(*turns, strict=True)
    medians = [statistics.median(done / spent for spent, done, _ in runs) for runs in by_side]
    return medians, all(len({fingerprint for *_, fingerprint in turn}) == 1 for turn in turns)


def plain_run(then: dict[str, str]) -> Figure:
    """Time the whole of `arena run`, with its start-up and its files."""
    words = ("run", "--seed", 1, "--workers", 1)
    turns = [
        [arena_command(*words, env=env).cpu_seconds for env in ({}, then)] for _ in range(TURNS)
    ]
    ours, theirs = map(statistics.median, zip(*turns, strict=True))
    slower = statistics.median(new / old for new, old in turns)
    detail = f"{ours:.2f} s; 0.1.0 {theirs:.2f} s"
    return Figure("The time of a plain `arena run`", slower, "x", detail, at_most=1.05)


def start_up(then: dict[str, str]) -> Iterator[Figure]:
    words = ("run", "--tournaments", 10, "--workers", 1)
    with tempfile.TemporaryDirectory() as cache:
        sides = [env | {"ARENA_CACHE": cache} for env in ({}, then)]
        first, *later = [
            [arena_command(*words, env=env).cpu_seconds for env in sides]
            for _ in range(1 + REPEATS)
        ]
    yield Figure("A first run on one core", first[0], "s", f"0.1.0 {first[1]:.1f} s")
    ours, theirs = map(statistics.median, zip(*later, strict=True))
    yield Figure("A later run of ten tournaments", ours, "s", f"0.1.0 {theirs:.2f} s")


def decisions(then: dict[str, str]) -> Iterator[Figure]:
    with start_server({}) as new, start_server(then) as old:
        for bot, config, count in WORK:
            (ours, theirs), same = rates((new, bot, config, count), (old, bot, config, count))
            if not same:
                raise RuntimeError(f"the results of {config} are not those of 0.1.0")
            yield ratio(f"Decisions in {config}, {bot or 'default line-up'}", ours, "0.1.0", theirs)
        (ours, theirs), _ = rates((new, "champion", "sng6", 400), (old, "ppo", "sng6", 200))
        yield ratio("Decisions in sng6, champion", ours, "0.1.0's ppo", theirs)


def figures() -> Iterator[Figure]:
    with old_release() as then:
        yield from decisions(then)
        yield plain_run(then)
        yield from start_up(then)
