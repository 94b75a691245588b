"""A first run shows its progress, and compiles in a second process where it can."""

import io
import subprocess
import sys

import pytest

from arena.jit import cache
from arena.jit.decorator import kernel

MEANWHILE = """
import sys
from unittest import mock
from arena.cards.high import top
from arena.jit import decorator

sys.executable = sys.argv[1]
with decorator.compiling_meanwhile(top):
    pass
with mock.patch.object(decorator, "compile_function", wraps=decorator.compile_function) as here:
    print(top(6), here.called)
"""


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_in_a_terminal(terminal, monkeypatch, tmp_path):
    @kernel
    def triple(number: int) -> int:
        return 3 * number

    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(cache, "folders", lambda: ([tmp_path], tmp_path))
    monkeypatch.setattr(sys, "stderr", screen)
    assert triple(2) == 6
    assert ("Compiling triple: " in screen.getvalue()) == terminal
    assert ("\r" in screen.getvalue()) == terminal


@pytest.mark.slow
@pytest.mark.parametrize(
    ("python", "compiled_here"), [(sys.executable, False), ("false", True), ("./missing", True)]
)
def test_another_process_compiles_or_else_this_one_does(python, compiled_here, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", "cache")
    printed = subprocess.check_output([sys.executable, "-c", MEANWHILE, python], text=True)
    assert printed.split() == ["4", str(compiled_here)]
