"""Checking the arguments of commands and functions. Each error names the argument and its value.

`read_int` and `read_real` also take numbers as people type them, such as "10k". `whole_number`,
`flag` and `choice` are for programs, and take only a value of the right type.
"""

from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from arena.config.values import clear_real, read_whole
from arena.errors import InputError, brief, unknown

T = TypeVar("T")


def refused(key: str, value: Any, reason: object) -> InputError:
    """Return the error for a bad argument."""
    return InputError(f"{key} = {brief(value)}: {reason}")


def read_argument(key: str, value: Any, reader: Callable[..., T], *bounds: Any) -> T:
    """Read an argument with one of the readers of settings, which are in `config.values`."""
    try:
        return reader(value, *bounds)
    except ValueError as error:
        raise refused(key, value, error) from None


def read_int(key: str, value: Any, least: int, most: int, default: int) -> int:
    """Read a whole number. None stands for the default."""
    return default if value is None else read_argument(key, value, read_whole, least, most)


def read_real(key: str, value: Any, least: float, most: float, what: str = "a number") -> float:
    """Read a number that may have a fraction, and is not negative."""
    number = read_argument(key, value, clear_real)
    if number is None or abs(number) > most or float(number) < least:
        raise refused(key, value, f"must be {what} from {least} to {most:,}")
    return float(number)


def whole_number(key: str, value: Any, least: int, most: int) -> int:
    """Check that a value is a Python or NumPy integer within bounds."""
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise refused(key, value, f"must be a whole number from {least} to {most:,}")


def flag(key: str, value: Any) -> bool:
    """Check that a value is True or False."""
    if not isinstance(value, bool | np.bool_):
        raise refused(key, value, "must be True or False")
    return bool(value)


def choice(key: str, value: Any, choices: Iterable[str]) -> str:
    """Check that a value is exactly one of some words."""
    if not isinstance(value, str) or value not in choices:
        raise unknown(key, value, choices)
    return value


def refuse_unknown(what: str, given: Iterable[str], known: Iterable[str]) -> None:
    """Raise an error for the first given name that is not known."""
    names = list(known)
    for key in given:
        choice(what, key, names)
