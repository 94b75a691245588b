"""Finding all that Numba would build into a function, so that the cache can be keyed on it.

That is the function's bytecode and the values that it refers to, wherever they came from: another
module, a data file or a notebook's cell. Comments and unrelated code therefore change no key.
A user's `jitclass` or `overload` is not looked into here: see `snapshot.extension_code`.
"""

import dis
import enum
import pickle
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from numba import types
from numba.core.extending import _Intrinsic
from numba.extending import is_jitted

from arena.bot.records import Record
from arena.jit.intrinsics import numba_type

# The key holds their versions, so their code is not looked into.
LIBRARIES = {"llvmlite", "numba", "numpy", "scipy", *sys.stdlib_module_names}
RAISE, LOAD_GLOBAL = dis.opmap["RAISE_VARARGS"], dis.opmap["LOAD_GLOBAL"]

# What compiled code runs in place of a Python function: usually a `Kernel`.
compiled_forms: dict[Callable[..., Any], Any] = {}


def package_of(value: FunctionType | ModuleType) -> str:
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return str(module).partition(".")[0]


def with_inner(code: CodeType) -> Iterator[CodeType]:
    """Yield a function's code, and that of the functions inside it."""
    yield code
    for item in code.co_consts:
        if isinstance(item, CodeType):
            yield from with_inner(item)


def names_in(code: CodeType) -> tuple[str, ...]:
    """Return the globals and attributes that code names, with those of its inner functions."""
    return tuple(name for each in with_inner(code) for name in each.co_names)


@lru_cache(maxsize=1024)
def _global_names(code: CodeType) -> tuple[str, ...]:
    steps = (step for each in with_inner(code) for step in dis.get_instructions(each))
    return tuple(step.argval for step in steps if step.opcode == LOAD_GLOBAL)


def globals_of(function: FunctionType) -> dict[str, Any]:
    """Return the globals that a function reads."""
    names = _global_names(function.__code__)
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def dependencies(function: Any) -> list[Any]:
    """List a function and all that it refers to, in a fixed order. Kernels are not looked into."""
    found: list[Any] = []
    seen: dict[Any, int] = {}

    def visit(value: Any, names: tuple[str, ...]) -> None:
        if isinstance(value, FunctionType):
            value = compiled_forms.get(value, value)
        if isinstance(value, FunctionType):
            if value in seen:
                found.append(f"function {seen[value]}")
                return
            seen[value], names = len(seen), names_in(value.__code__)
        if isinstance(value, ModuleType) and package_of(value) not in LIBRARIES:
            if (value, names) not in seen:
                seen[value, names] = 0
                for item in _attributes(value, names):
                    visit(item, names)
            return
        found.append(value)
        for item in _parts(value, names):
            visit(item, names)

    visit(function, ())
    return found


def _attributes(module: ModuleType, names: tuple[str, ...]) -> Iterator[Any]:
    """Yield what code with these names might read from a module."""
    if module.__name__ == "arena":
        # Its names appear on first use. Of those, compiled code can use only `helpers`, and
        # `Action`, whose source is in every key.
        yield from [module.helpers] if "helpers" in names else []
        names = tuple(name for name in names if name not in module.__all__)
    for name in names:
        if name in vars(module) or (module.__name__ != "arena" and hasattr(module, name)):
            value = getattr(module, name)
            yield value if isinstance(value, ModuleType) else (name, value)


def _parts(value: Any, names: tuple[str, ...]) -> Iterator[Any]:
    if isinstance(value, tuple):
        yield from value
    elif isinstance(value, enum.Enum):
        yield type(value)
    elif isinstance(value, CodeType):
        yield from value.co_consts
    elif isinstance(value, _Intrinsic):
        yield value._defn
    elif is_jitted(value):
        yield from (value.py_func, repr(value.targetoptions), repr(value.locals))
    elif isinstance(value, FunctionType) and package_of(value) not in LIBRARIES:
        yield from (value.__code__, value.__defaults__, *(value.__kwdefaults__ or {}).items())
        yield from (cell.cell_contents for cell in value.__closure__ or ())
        if package_of(value) != "arena":
            yield from globals_of(value).items()
        elif not value.__module__.startswith("arena.jit."):  # whose source is in every key
            # There are hundreds of kernels, so an attribute's name may pass for a global's.
            used = [name for name in names if name in value.__globals__]
            yield from (" ".join(used), *(value.__globals__[name] for name in used))


def describe(value: Any) -> bytes:
    """Return bytes that identify one of `dependencies`, apart from its parts, in any process."""
    text: Any
    if isinstance(value, enum.Enum):
        text = value.name
    elif value is None or isinstance(value, int | float | str):
        text = value
    elif isinstance(value, types.Type):
        text = value.name
    elif isinstance(value, tuple):
        text = type(value).__name__, len(value), getattr(value, "_fields", None)
    elif isinstance(value, CodeType):
        # An exception carries its line number. Other code may move freely.
        place = RAISE in value.co_code[::2] and (value.co_firstlineno, value.co_linetable)
        variables = value.co_names, value.co_varnames, value.co_freevars
        text = value.co_code, value.co_exceptiontable, variables, place
    elif isinstance(value, FunctionType):
        text = value.__module__, value.__qualname__
    elif isinstance(value, ModuleType):
        text = value.__name__
    elif isinstance(value, _Intrinsic) or is_jitted(value):
        text = "numba"
    elif isinstance(value, enum.EnumType):
        members: dict[str, enum.Enum] = dict(value.__members__)
        text = value.__name__, [(name, member.value) for name, member in members.items()]
    elif isinstance(value, type) and issubclass(value, Record):
        text = numba_type(value).name
    elif isinstance(value, type) and hasattr(value, "_field_defaults"):  # a named tuple's class
        text = value.__name__, getattr(value, "_fields", None), value._field_defaults
    elif isinstance(value, frozenset):
        text = sorted(map(repr, value))
    else:
        try:
            return pickle.dumps(value)
        except Exception:  # Numba cannot build such a thing into code either
            text = type(value)
    return repr(text).encode()
