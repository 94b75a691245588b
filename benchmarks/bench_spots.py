"""How long `arena spot` takes as a whole command, once its code is compiled."""

import resource
import shlex
import statistics
import subprocess
import sys
from collections.abc import Iterator

from harness import REPEATS, Figure

BUBBLE = "--stacks 3000,1500,4500 --level 5 --hole AsJd"
FULL_TABLE = "--stacks 20bb,20bb,20bb,20bb,20bb,20bb --level 3 --hole AsJd"
SPOTS = {
    "an all-in to call, from a given range": f"{BUBBLE} --actions 'all-in, fold' --range BTN=40%",
    "an all-in to call, from champion": f"{BUBBLE} --actions 'all-in, fold'",
    "first to act of six": FULL_TABLE,
    "a bet on the flop": f"{BUBBLE} --board Kh7d2c --actions '2bb, fold, call, check, 33%'",
    "a bet on the flop, with six in the pot": f"{FULL_TABLE} --board Kh7d2c "
    "--actions 'call, call, call, call, call, check, check, check, 50%'",
    "a bet on the river": f"{BUBBLE} --board Kh7d2c9sJc "
    "--actions '2bb, fold, call, check, 33%, call, check, check, check, 66%'",
}
MOST_SECONDS = 2


def cpu_seconds(options: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    line = [sys.executable, "-m", "arena", "spot", *shlex.split(options)]
    subprocess.run(line, check=True, capture_output=True)
    return used() - before


def figures() -> Iterator[Figure]:
    for what, options in SPOTS.items():
        _, *warm = (cpu_seconds(options) for _ in range(1 + REPEATS))
        yield Figure(what, statistics.median(warm), "s", "CPU time", at_most=MOST_SECONDS)
