"""A user's own kernels, and which edits change their key in the cache."""

import importlib
import sys
from pathlib import Path

import pytest

from arena.jit.decorator import kernel
from arena.jit.dependencies import compiled_forms

FILES = {
    "table.txt": "3 4",
    "my_parts.py": """
import collections
import enum
import numba
import numpy as np
from arena.bot.records import Record
from arena.jit.decorator import kernel
from arena.jit.intrinsics import scratch

TABLE = np.loadtxt("table.txt", int)
BONUS = 100
UNUSED = 1
Span = collections.namedtuple("Span", "low high")
class Size(enum.IntEnum):
    SMALL = 1000
class Pair(Record):
    left: int
    right: int
pairs = scratch(Pair, 1)

@numba.njit
def twice(x):
    return 2 * x

@kernel
def inner(x: int) -> int:
    pair = pairs()[0]
    pair.right = TABLE[Span(x, 0).low]
    return pair.right

@kernel(separate=True)
def far(x: int, step: int = 10) -> int:
    return x + step
""",
    "my_kernels.py": """
import my_parts
from my_parts import Size, far, inner, twice
from arena.jit.decorator import kernel

@kernel
def outer(x: int) -> int:
    return far(twice(inner(x))) + my_parts.BONUS + Size.SMALL.value
""",
}


@pytest.fixture
def load(monkeypatch, tmp_path):
    """Import the files afresh, with one piece of text replaced, and return the outer kernel."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("arena.jit.decorator._by_slot", slots := {})

    def load(old="", new=""):
        assert any(old in text for text in FILES.values())
        slots.clear()  # as in a new process
        for name, text in FILES.items():
            Path(name).write_text(text.replace(old, new))
        importlib.invalidate_caches()
        outer = importlib.import_module("my_kernels").outer
        del sys.modules["my_kernels"], sys.modules["my_parts"]
        return outer

    return load


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("3 4", "3 5", True),
        ("BONUS = 100", "BONUS = 200", True),
        ("SMALL = 1000", "SMALL = 2000", True),
        ("low high", "high low", True),
        ("2 * x", "3 * x", True),
        ("return pair.right", "return -pair.right", True),
        ("left: int", "left: np.int8", True),
        ("step: int = 10", "step: int = 20", True),
        ("@kernel\ndef inner", "@kernel(inline=True)\ndef inner", True),
        ("UNUSED = 1", "UNUSED = 2\n# and a new line", False),
        ("x + step", "x - step", False),  # it is called by address
    ],
)
def test_a_key_changes_with_just_what_is_built_in(load, old, new, changes):
    before = compiled_forms[load()].key
    assert (compiled_forms[load(old, new)].key != before) == changes


def test_a_kernel_works_in_a_users_module():
    def adder(step):
        @kernel(separate=True)
        def add(x: int) -> int:
            return x + step

        return add

    one, ten = adder(1), adder(10)

    @kernel
    def both(x: int) -> int:
        return one(x) * ten(x)

    assert both(2) == 3 * 12


def test_a_kernel_names_the_annotations_that_it_lacks():
    with pytest.raises(TypeError, match="needs annotations for: x, return"):
        kernel(lambda x: x)(1)
