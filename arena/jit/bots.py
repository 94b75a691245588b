"""Compiling a bot's function, and the plain functions that it calls, with bounds checks."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from arena.jit.bot_call import bot_signature
from arena.jit.compiled_view import bot_code
from arena.jit.decorator import Contents, Kernel, compile_whole
from arena.jit.dependencies import LIBRARIES, dependencies, describe, names_in, package_of

_jitable: set[FunctionType] = set()


def _own_functions(values: list[Any]) -> list[FunctionType]:
    functions = [value for value in values if isinstance(value, FunctionType)]
    return [each for each in functions if package_of(each) not in {"arena", *LIBRARIES}]


def uses_random(function: Callable[..., Any]) -> bool:
    """Return whether a function can reach Python's or NumPy's global random generator."""
    values = dependencies(function)
    modules = {value.__name__ for value in values if isinstance(value, ModuleType)}
    owners = [getattr(value, "__self__", None) for value in values]
    return (
        not modules.isdisjoint(("random", "numpy.random"))
        or any(isinstance(owner, random.Random | np.random.RandomState) for owner in owners)
        or any(
            "random" in names and any(each.__globals__.get(name) is np for name in names)
            for each in _own_functions(values)
            for names in [names_in(each.__code__)]
        )
    )


def compile_bot(function: Callable[..., Any], params: np.dtype[Any]) -> Any:
    """Return the machine code of a function of (view, params, memory)."""
    values = dependencies(function)
    own = _own_functions(values)
    for each in own:
        if each not in _jitable:
            _jitable.add(each)
            bot_code.add(each.__code__)
            register_jitable(boundscheck=True)(each)
    lines = [(each.__code__.co_firstlineno, each.__code__.co_linetable) for each in own]
    key = Contents.of([*values, repr((params, lines))]).key()  # a fault is reported with its line
    signature = bot_signature(numba.from_dtype(params))
    flags = {"boundscheck": True, "error_model": "python", "pipeline": Compiler}
    attempt = partial(compile_whole, function, signature, key, **flags)
    # Counting references slows a bot by a fifth, and is needed only if it makes arrays or lists.
    # NumPy or Numba code might do so unseen; anything else fails to compile without it.
    described = b"".join(describe(value) for value in values if not isinstance(value, Kernel))
    if b"numpy" not in described and b"numba" not in described:
        with suppress(Exception):
            return attempt(nrt=False)
    return attempt(nrt=True)
