"""Checking hand histories beside pokerkit, from a file on disk to each hand's final stacks."""

import itertools
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Figure, rates_in_turns, ratio
from pokerkit import HandHistory

import arena
from arena.history.phh.fields import read_action
from arena.history.referee import _packed_action

HANDS, POKERKIT_HANDS, COPIES = 10_000, 50, 4
PEAK_MEMORY = (
    "import arena, sys; arena.verify(sys.argv[1]);"
    "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
)


def _ours(path: Path) -> int:
    for cached in (read_action, _packed_action):  # a user does not check the same file twice
        cached.cache_clear()
    result = arena.verify(path)
    if result.failures:
        raise RuntimeError(f"a hand failed: {result.failures[0]}")
    return result.passed


def _pokerkit(path: Path) -> int:
    with path.open("rb") as file:
        for history in HandHistory.load_all(file):
            *_, state = history
            if state.status:
                raise RuntimeError("pokerkit did not finish a hand")
    return POKERKIT_HANDS


def _peak_memory(path: Path) -> int:
    return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path]))


def figures() -> Iterator[Figure]:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        bots, out = ["tag", "rock", "station"], Path(folder, "run")
        arena.run(bots, "cash6", settings={"hands": HANDS}, tournaments=1, seed=1, out=out)
        path, first, longer = arena.export(out, "phh"), out / "first.phhs", out / "longer.phhs"
        text = path.read_text()
        first.write_text(text.partition(f"[{POKERKIT_HANDS + 1}]\n")[0])
        longer.write_text("".join(itertools.repeat(text, COPIES)))
        ours, theirs = rates_in_turns(partial(_ours, path), partial(_pokerkit, first))
        yield ratio("Six-handed hold'em hands verified", ours, "pokerkit", theirs, 10)
        small, large = _peak_memory(path), _peak_memory(longer)
        detail = f"{large // 1024} MB against {small // 1024} MB"
        what = f"Peak memory, for a file {COPIES} times as long"
        yield Figure(what, large / small, "x", detail, at_most=1.1)
