"""`@arena.compiled`: a bot that runs inside the loop."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from types import ModuleType
from typing import Any, overload

import numpy as np

from arena.bot.action import Action
from arena.bot.records import dtype_of
from arena.bot.view_record import ViewRecord
from arena.cards.range_weights import PARAMETER_WORDS, range_parameter
from arena.errors import InputError, brief, did_you_mean
from arena.jit import compiled_action  # noqa: F401 (importing it teaches Numba about Action)
from arena.jit.bots import compile_bot, uses_random
from arena.jit.decorator import address_of
from arena.jit.snapshot import Snapshot
from arena.seats.lineup.kinds import CompiledKind

BotFunction = Callable[[Any, Any, Any], Action]

MAX_MEMORY = 2**16
USE_ROLL = "take random numbers from helpers.roll(view), so that the seed decides them"

# A bot that was sent to another process may have no module there. Numba then files its code under
# this name, which it imports when the code is read back from the cache.
sys.modules.setdefault("<dynamic>", ModuleType("<dynamic>"))


class CompiledBot(CompiledKind):
    """A bot's function, with its parameters' defaults. It is compiled when first seated."""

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
        """Decorate a second function of (view, params, memory) that answers offers of chips."""
        self.buy_function = function
        return function

    @cached_property
    def params_dtype(self) -> np.dtype[Any]:
        kinds: dict[type, Any] = {
            bool: "i8",
            int: "i8",
            float: "f8",
            str: ("i8", (PARAMETER_WORDS,)),
        }
        fields = [
            (key, next(code for kind, code in kinds.items() if isinstance(value, kind)))
            for key, value in self.defaults.items()
        ]
        return np.dtype(fields or [("_", "i8")])

    def pack(self, params: Mapping[str, Any]) -> bytes:
        record = np.zeros(1, self.params_dtype)
        for key, value in {**self.defaults, **params}.items():
            record[key] = range_parameter(value) if isinstance(value, str) else value
        return record.tobytes()

    @property
    def code(self) -> tuple[Any, Any]:
        """The machine code of the bot, and of its answer to offers if it has one.

        It is built from the values that the bot's globals have now.
        """
        return self._house_code if self.trusted else self._current_code()

    @cached_property
    def _house_code(self) -> tuple[Any, Any]:
        """Our own bots' globals never change, so they are read only once."""
        return self._current_code()

    def _current_code(self) -> tuple[Any, Any]:
        buy = self.buy_function and self._compile(_as_action(self.buy_function))
        return self._compile(self.function), buy

    @property
    def addresses(self) -> tuple[int, int]:
        act, buy = self.code
        return address_of(act), address_of(buy) if buy else 0

    def _compile(self, function: BotFunction) -> Any:
        if not self.trusted and uses_random(function):
            raise InputError(f"a compiled bot cannot use Python's or NumPy's random: {USE_ROLL}")
        try:
            return compile_bot(function, self.params_dtype)
        except KeyError as error:  # how Numba says that a record has no such field
            fields = [*(dtype_of(ViewRecord).names or ()), *self.defaults]
            hint = (
                f": {USE_ROLL}" if error.args == ("rng",) else did_you_mean(error.args[0], fields)
            )
            reason = f"view and params have no field {error}{hint}"
            raise InputError(f"cannot compile {self.__name__}: {reason}") from None
        except InputError as error:
            raise InputError(f"cannot compile {self.__name__}: {error}") from None
        except Exception as error:
            raise InputError(f"cannot compile {self.__name__}: {_summary(error)}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        snapshot = Snapshot()
        made = (snapshot.of(self.function), self.memory, self.defaults)
        buy = self.buy_function and snapshot.of(self.buy_function)
        return CompiledBot, made, {"buy_function": buy}

    def __repr__(self) -> str:
        return f"<compiled bot {self.__name__}>"


def _as_action(buy: Callable[..., bool]) -> BotFunction:
    def answer(view: Any, params: Any, memory: Any) -> Action:
        return Action.call() if buy(view, params, memory) else Action.fold()

    return answer


def _summary(error: Exception) -> str:
    """Shorten Numba's report to one line: what is wrong, and where."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    text = re.sub(r"Record\(.*;\d+;(True|False)\)", "view or params", text)
    places = re.findall(r'File "(.+?)", line (\d+)', text)
    place = next((each for each in places if not re.search(r"\bnumba[/\\]", each[0])), None)
    text = text.rpartition("raised a specific error:")[2]  # the cause, if it is in a helper
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lines = [line for line in lines if "Failed in nopython" not in line]
    return " ".join(lines[:1] if place else lines[:3])[:300] + (
        f" ({place[0]}, line {place[1]})" if place else ""
    )


@overload
def compiled(function: BotFunction, /) -> CompiledBot: ...
@overload
def compiled(
    *, memory: int = 64, **defaults: bool | float | str
) -> Callable[[BotFunction], CompiledBot]: ...
def compiled(
    function: BotFunction | None = None, /, *, memory: int = 64, **defaults: bool | float | str
) -> Any:
    """Turn `def bot(view, params, memory)` into a bot that runs inside the compiled loop.

    Keywords declare the bot's parameters and their defaults: numbers, or ranges such as "TT+".
    `memory` is how many floats of scratch space it gets, zeroed for each tournament.
    """
    if function is not None:
        return CompiledBot(function, memory, defaults)
    return lambda function: CompiledBot(function, memory, defaults)
