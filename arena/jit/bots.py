"""Compiling a bot's function, and the plain functions that it calls, with bounds checks."""

import dis
import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from arena.errors import InputError
from arena.jit.bot_call import bot_signature
from arena.jit.bot_compiler import BotCompiler
from arena.jit.compiled_view import bot_code
from arena.jit.decorator import Contents, Kernel, compile_whole
from arena.jit.dependencies import dependencies, describe, names_in, with_inner
from arena.jit.snapshot import Snapshot, extension_code, is_users

HELPER_OPTIONS = {"boundscheck": True, "pipeline_class": BotCompiler}
STORE_GLOBAL = dis.opmap["STORE_GLOBAL"]

# By key. The snapshot is kept because machine code may point into its arrays.
_compiled: dict[str, tuple[Any, Snapshot]] = {}
# By id: each Numba extension that a bot has used, and its key at the time.
_extensions: dict[int, tuple[Any, str]] = {}


def _own_functions(values: list[Any]) -> list[FunctionType]:
    return [value for value in values if isinstance(value, FunctionType) and is_users(value)]


def _all_dependencies(function: Any) -> tuple[list[Any], list[Any]]:
    """Return all that a function uses, inside Numba extensions too, and those extensions."""
    values, extensions = dependencies(function), {}
    for value in values:  # which grows
        if id(value) not in extensions and (code := extension_code(value)):
            extensions[id(value)] = value
            values += dependencies(tuple(code))
    return values, list(extensions.values())


def _refuse_if_changed(extension: Any) -> None:
    key = Contents.of(_all_dependencies(extension)[0]).key()
    if _extensions.setdefault(id(extension), (extension, key))[1] != key:
        raise InputError(
            f"a value that {extension.__name__} uses has changed since Numba compiled it; "
            "define it again, or make it a plain function"
        )


def _refuse_outer_assignments(function: FunctionType) -> None:
    """Refuse `global` and `nonlocal`: Numba forgets some such assignments when a call ends."""
    outer = function.__code__.co_freevars
    for code in with_inner(function.__code__):
        if outer or STORE_GLOBAL in code.co_code[::2]:
            for step in dis.get_instructions(code):
                shared = step.argval in outer and step.argval in code.co_freevars
                if step.opcode == STORE_GLOBAL or (step.opname == "STORE_DEREF" and shared):
                    raise InputError(
                        f"{function.__name__} assigns to {step.argval}, which is outside it and "
                        "so is a constant; keep what changes in `memory`"
                    )


def uses_random(function: Callable[..., Any]) -> bool:
    """Return whether a function can reach Python's or NumPy's global random generator."""
    values, _ = _all_dependencies(function)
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
    """Return the machine code of a function of (view, params, memory), as it reads now."""
    values, extensions = _all_dependencies(function)
    own = _own_functions(values)
    for extension in extensions:
        _refuse_if_changed(extension)
    lines = [(each.__code__.co_firstlineno, each.__code__.co_linetable) for each in own]
    # A fault is reported with its line.
    key = Contents.of([*values, repr((params, lines, [*map(id, extensions)]))]).key()
    if key not in _compiled:
        for each in own:
            bot_code.update(with_inner(each.__code__))
        snapshot = Snapshot(**HELPER_OPTIONS)
        copy = snapshot.of(function)
        for each in snapshot.plain_functions:
            _refuse_outer_assignments(each)
            register_jitable(**HELPER_OPTIONS)(each)
        # Numba may have compiled an extension earlier, with values that the key does not show.
        _compiled[key] = _compile(copy, params, values, key, save=not extensions), snapshot
    return _compiled[key][0]


def _compile(
    function: Callable[..., Any], params: np.dtype[Any], values: list[Any], key: str, save: bool
) -> Any:
    signature = bot_signature(numba.from_dtype(params))
    flags = {"boundscheck": True, "error_model": "python", "pipeline": BotCompiler}
    attempt = partial(compile_whole, function, signature, key, save=save, **flags)
    # Counting references slows a bot by a fifth, and is needed only if it makes arrays or lists.
    # NumPy or Numba code might do so unseen; anything else fails to compile without it.
    described = b"".join(describe(value) for value in values if not isinstance(value, Kernel))
    if save and b"numpy" not in described and b"numba" not in described:
        with suppress(Exception):
            return attempt(nrt=False)
    return attempt(nrt=True)
