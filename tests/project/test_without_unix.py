"""Everything but isolation works without the modules and functions that only Unix has."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

# These libraries choose their own Unix code by the system's name, so they are imported first.
HIDE = """
import asyncio, multiprocessing.connection, os, select, signal, socket, subprocess, sys, psutil
sys.modules.update(dict.fromkeys("resource fcntl termios tty pty pwd grp readline".split()))
for module, names in {
    os: "fork killpg getuid geteuid getpgid setsid sched_getaffinity sysconf getloadavg WNOHANG",
    signal: "SIGKILL SIGPIPE SIGCHLD SIGHUP SIGALRM SIGXFSZ SIGSTOP SIGCONT alarm setitimer",
    select: "poll epoll POLLIN POLLOUT",
    socket: "AF_UNIX",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
"""
BOT = "import arena\nclass Mine(arena.Agent):\n    act = lambda self, view: arena.Action.call()\n"
SHORT = "--config heads-up --tournaments 4 --seed 1 --workers 1 --json"


def python(code, *words):
    line = [sys.executable, "-c", HIDE + code, *words]
    return subprocess.run(line, capture_output=True, text=True, timeout=600)


def arena(line):
    Path("mine.py").write_text(BOT)
    return python("import arena.__main__", *line.split())


def test_every_module_imports():
    done = python("""
import importlib, pkgutil, arena, arena.envs
for module in pkgutil.walk_packages(arena.__path__, "arena."):
    if not module.name.startswith(("arena.__main__", "arena.training")):  # which needs PyTorch
        try:
            importlib.import_module(module.name)
        except ModuleNotFoundError as error:  # an extra may be missing, but no hidden module
            assert error.name not in sys.modules, module.name
""")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("words", ["run mine.py call", "league mine.py call --trusted"])
def test_it_plays_as_on_unix(words, command):
    done = arena(f"{words} {SHORT} --out here")
    assert done.returncode == 0, done.stderr
    usual = command(*f"{words} {SHORT} --out there".split())
    assert json.loads(done.stdout)["fingerprint"] == json.loads(usual.stdout)["fingerprint"]
    done = arena("report here")
    assert done.returncode == 0, done.stderr


def test_isolation_is_refused_with_advice():
    done = arena(f"league mine.py call {SHORT}")
    assert done.returncode == 2 and "need Linux or macOS; use --trusted" in done.stderr
