"""The decorator that makes one function serve both kinds of bot."""

import functools
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from arena.argument_types import check_type
from arena.bot.action import Action
from arena.bot.records import dtype_of
from arena.bot.view import View
from arena.bot.view_record import ViewRecord
from arena.errors import InputError, brief
from arena.jit import compiled_action  # noqa: F401 (importing it teaches Numba about Action)
from arena.jit.decorator import Kernel

P = ParamSpec("P")
T = TypeVar("T")

VIEW = dtype_of(ViewRecord)


def _padded(view: View, dtype: Any) -> Any:
    data = bytearray(VIEW.itemsize)
    data[: len(view._data)] = view._data
    return np.frombuffer(data, dtype)


def view_words(view: View) -> NDArray[np.int64]:
    """Return a copy of a view as an array, which an unchecked call takes for its record."""
    return cast(NDArray[np.int64], _padded(view, np.int64))


def record_of(view: View) -> ViewRecord:
    """Return a Python view as the record that compiled code reads."""
    return cast(ViewRecord, _padded(view, VIEW)[0])


def check_view(view: Any) -> None:
    """Raise an InputError unless this is a view, as a Python bot or compiled code has it."""
    if not isinstance(view, View | np.void):
        raise InputError(f"view = {brief(view)}: must be the view that the bot was given")


def helper(
    function: Callable[Concatenate[ViewRecord, P], T],
) -> Callable[Concatenate[View | ViewRecord, P], T]:
    """Compile a function of a view, with bounds checks, since its other arguments are a user's."""
    compiled = Kernel(function, separate=False, nrt=False, boundscheck=True)
    returns_action = function.__annotations__["return"] is Action
    _, *parameters = (item for item in function.__annotations__.items() if item[0] != "return")

    @functools.wraps(function)
    def call(view: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if keywords or function.__defaults__:
            bound = compiled.signature.pysig.bind(view, *arguments, **keywords)
            bound.apply_defaults()
            arguments = bound.args[1:]
        for (name, kind), value in zip(parameters, arguments, strict=False):
            # Any number will do, and is converted as it is in a compiled bot.
            if type(value) not in (int, float, bool) and kind in (int, float):
                check_type(name, value, float)
        if isinstance(view, View):
            # Bare bytes, past the dispatcher: NumPy takes microseconds to describe a record.
            result = compiled.unchecked(_padded(view, np.uint8), *arguments)
        else:
            check_view(view)
            result = compiled(view, *arguments)
        return Action(result) if returns_action else result

    compiled.stand_for(call)
    return call
