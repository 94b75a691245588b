"""`@arena.compiled`: a bot that runs inside the loop."""

import hashlib
import inspect
import pickle
import random
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from types import CodeType, FunctionType, ModuleType
from typing import Any, overload

import numba
import numpy as np
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from arena.bot.action import Action
from arena.bot.records import dtype_of
from arena.bot.view_record import ViewRecord
from arena.cards.ranges import range_rows
from arena.errors import InputError, brief, did_you_mean
from arena.jit.bot_call import bot_signature
from arena.jit.cache import source_key
from arena.jit.compiled_view import bot_code
from arena.jit.decorator import address_of, compile_whole
from arena.seats.lineup.kinds import CompiledKind

BotFunction = Callable[[Any, Any, Any], Action]

MAX_MEMORY = 2**16
USE_ROLL = "take random numbers from helpers.roll(view), so that the seed decides them"
LIBRARIES = {"arena", "numba", "numpy", "scipy", *sys.stdlib_module_names}
_made_jitable: set[FunctionType] = set()


class CompiledBot(CompiledKind):
    def __init__(self, function: BotFunction, memory: int, defaults: Mapping[str, Any]) -> None:
        self.function, self.memory, self.defaults = function, memory, dict(defaults)
        self.buy_function: Callable[..., bool] | None = None
        self.__name__, self.__doc__ = function.__name__, function.__doc__
        self.__module__ = function.__module__
        # Our own bots change neither their view nor their params. Anybody else's gets copies.
        self.trusted = function.__module__.partition(".")[0] in ("arena", "arena_agents")
        if len(inspect.signature(function).parameters) != 3:
            raise InputError(f"the compiled bot {self.__name__} must take (view, params, memory)")
        if type(memory) is not int or not 0 <= memory <= MAX_MEMORY:
            raise InputError(f"memory = {brief(memory)}: must be from 0 to {MAX_MEMORY:,} numbers")
        for key, value in defaults.items():
            if key in ("name", "stream") or not isinstance(value, bool | int | float | str):
                raise InputError(
                    f"{key} = {brief(value)}: a compiled bot's parameter must be a number or a "
                    "range, and cannot be called name or stream"
                )

    def buy(self, function: Callable[..., bool]) -> Callable[..., bool]:
        """Decorates a second function of (view, params, memory) that answers offers of chips."""
        self.buy_function = function
        return function

    @cached_property
    def params_dtype(self) -> np.dtype[Any]:
        kinds: dict[type, Any] = {bool: "i8", int: "i8", float: "f8", str: ("i8", (64,))}
        fields = [
            (key, next(code for kind, code in kinds.items() if isinstance(value, kind)))
            for key, value in self.defaults.items()
        ]
        return np.dtype(fields or [("_", "i8")])

    def pack(self, params: Mapping[str, Any]) -> bytes:
        record = np.zeros(1, self.params_dtype)
        for key, value in {**self.defaults, **params}.items():
            record[key] = range_rows(value) if isinstance(value, str) else value
        return record.tobytes()

    @cached_property
    def code(self) -> tuple[Any, Any]:
        """The machine code of the bot, and of its answer to offers if it has one."""
        buy = self.buy_function and self._compile(_as_action(self.buy_function), self.buy_function)
        return self._compile(self.function, self.function), buy

    @property
    def addresses(self) -> tuple[int, int]:
        act, buy = self.code
        return address_of(act), address_of(buy) if buy else 0

    def _compile(self, function: BotFunction, source: Callable[..., Any]) -> Any:
        digest = hashlib.sha256(f"{source_key('arena.seats')}{self.params_dtype}".encode())
        pieces = b"".join(_ingredients(source, set()))
        digest.update(pieces)
        signature = bot_signature(numba.from_dtype(self.params_dtype))
        flags = {"boundscheck": True, "error_model": "python", "pipeline": Compiler}
        attempt = partial(compile_whole, function, signature, digest.hexdigest(), **flags)
        try:
            # Counting references slows a bot by a fifth, and is needed only if it makes arrays or
            # lists. NumPy or Numba code might do so unseen; anything else fails to compile.
            if b"numpy" not in pieces and b"numba" not in pieces:
                with suppress(Exception):
                    return attempt(nrt=False)
            return attempt(nrt=True)
        except KeyError as error:  # how Numba says that a record has no such field
            fields = [*(dtype_of(ViewRecord).names or ()), *self.defaults]
            hint = (
                f": {USE_ROLL}" if error.args == ("rng",) else did_you_mean(error.args[0], fields)
            )
            reason = f"view and params have no field {error}{hint}"
            raise InputError(f"cannot compile {self.__name__}: {reason}") from None
        except Exception as error:
            raise InputError(f"cannot compile {self.__name__}: {_gist(error)}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        made = (self.function, self.memory, self.defaults)
        return CompiledBot, made, {"buy_function": self.buy_function}

    def __repr__(self) -> str:
        return f"<compiled bot {self.__name__}>"


def _as_action(buy: Callable[..., bool]) -> BotFunction:
    def answer(view: Any, params: Any, memory: Any) -> Action:
        return Action.call() if buy(view, params, memory) else Action.fold()

    return answer


def _gist(error: Exception) -> str:
    """Numba's report in one line: what is wrong, and where."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    text = re.sub(r"Record\(.*;\d+;(True|False)\)", "view or params", text)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith("Failed in nopython")]
    place = re.search(r'File "(.+?)", line (\d+)', text)
    return " ".join(lines[:1] if place else lines[:3])[:300] + (
        f" ({place[1]}, line {place[2]})" if place else ""
    )


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_random(value: Any, names: tuple[str, ...]) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ in ("random", "numpy.random") or (value is np and "random" in names)
    return isinstance(getattr(value, "__self__", None), random.Random | np.random.RandomState)


def _ingredients(value: Any, seen: set[int], names: tuple[str, ...] = ()) -> Iterator[bytes]:
    """All that Numba would build into a function: its code, and the values that it refers to.

    The cache is keyed on these, so it notices a change in any file. On the way, the user's own
    plain functions are marked for compiling, with bounds checks.
    """
    if numba.extending.is_jitted(value):
        yield b"numba"
        value = value.py_func
    if _is_random(value, names):
        raise InputError(f"a compiled bot cannot use Python's or NumPy's random: {USE_ROLL}")
    if isinstance(value, CodeType):
        yield repr(
            (value.co_code, value.co_names, value.co_varnames, value.co_firstlineno)
        ).encode()
        for constant in value.co_consts:
            yield from _ingredients(constant, seen)
    elif isinstance(value, ModuleType):
        yield value.__name__.encode()
        if value.__name__.partition(".")[0] not in LIBRARIES and hash((value, names)) not in seen:
            seen.add(hash((value, names)))
            for name in names:
                yield from _ingredients(vars(value).get(name), seen, names)
    elif isinstance(value, FunctionType):
        yield f"{value.__module__}.{value.__qualname__}".encode()
        if value.__module__.partition(".")[0] not in LIBRARIES and id(value) not in seen:
            seen.add(id(value))
            if value not in _made_jitable:
                _made_jitable.add(value)
                bot_code.add(value.__code__)
                register_jitable(boundscheck=True)(value)
            names = tuple(_names(value.__code__))
            used = [value.__globals__.get(name) for name in names]
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            for item in (value.__code__, value.__defaults__, *used, *cells):
                yield from _ingredients(item, seen, names)
    elif isinstance(value, frozenset):
        yield repr(sorted(map(repr, value))).encode()
    else:
        try:
            yield pickle.dumps(value)
        except Exception:  # Numba cannot build such a thing into code either
            yield repr(type(value)).encode()


@overload
def compiled(function: BotFunction, /) -> CompiledBot: ...
@overload
def compiled(
    *, memory: int = 64, **defaults: float | str
) -> Callable[[BotFunction], CompiledBot]: ...
def compiled(function: Any = None, /, *, memory: int = 64, **defaults: float | str) -> Any:
    """Turn `def bot(view, params, memory)` into a bot that runs inside the compiled loop.

    Keywords declare the bot's parameters and their defaults: numbers, or ranges such as "TT+".
    `memory` is how many floats of scratch space it gets, zeroed for each tournament.
    """
    if function is not None:
        return CompiledBot(function, memory, defaults)
    return lambda function: CompiledBot(function, memory, defaults)
