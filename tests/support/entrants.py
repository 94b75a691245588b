"""Bots and processes for the tests of competitions."""

import os
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from arena.seats.isolation.sandbox import why_missing

needs_sandbox = pytest.mark.skipif(bool(why_missing()), reason=why_missing())

# Two seats and a few hands, so that a league has few processes to start.
SHORT = {"config": "heads-up", "settings": {"hand_limit": 6}, "progress": False}
SHORT_WORDS = ("--config", "heads-up", "--set", "hand_limit=6")
PLAYS_BY_CHANCE = "if view.rng.random() < 0.2: return Action.all_in()"


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text))
    return str(path)


def bot(name, act="pass", top=""):
    """A bot that does `act`, and then calls."""
    return write(
        name,
        "import os, sys, time\nfrom arena import Action, Agent\n"
        f"{textwrap.dedent(top)}\nclass Bot(Agent):\n    def act(self, view):\n"
        f"{textwrap.indent(textwrap.dedent(act), ' ' * 8)}\n        return Action.call()\n",
    )


def program(name, text, protocol="cmd", arguments=""):
    return f"{protocol}:{sys.executable} {write(name, text)} {arguments}".strip()


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


@contextmanager
def started(*words, module="arena", **options):
    line = [sys.executable, "-m", module, *map(str, words)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(line, **quiet | options) as process:
        try:
            yield process
        finally:
            process.kill()


def descendants(pid):
    """Each one's command line, by its id."""
    found = {}
    for file in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, file.read_text().split()):
                found[child] = Path(f"/proc/{child}/cmdline").read_text()
                found |= descendants(child)
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


needs_proc = pytest.mark.skipif(
    not os.path.exists(f"/proc/self/task/{os.getpid()}/children"), reason="needs Linux's /proc"
)
