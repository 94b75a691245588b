"""Specs, which name a bot and set its parameters: `tag,open=0.3,name=loose`."""

import inspect
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from arena.config.numerals import percentage, two_readings, unclear_mark
from arena.config.values import clear_real, read_flag, read_whole
from arena.errors import InputError, brief

_PARAMETER = re.compile(r",\s*([A-Za-z_]\w*)\s*=")
COMMAND_PREFIXES = ("cmd:", "acpc:")
# All that follows a prefix is the command, so a program's parameters come first.
_PROGRAM = re.compile(r"\s*(?:([A-Za-z_]\w*\s*=.*?),\s*)?((?:cmd|acpc):.*)", re.DOTALL)
MAX_WHOLE = 2**63 - 1


@dataclass(frozen=True)
class Spec:
    """A parsed spec: where the bot comes from, and its parameters as text."""

    source: str
    params: dict[str, Any]


def parse_spec(text: str) -> Spec:
    """Split a spec into its source and parameters.

    A comma starts a parameter only where `key=` follows it, so `hands=AKs,TT+` is one value.
    """
    if program := _PROGRAM.fullmatch(text):
        return Spec(program[2], parse_spec(f"program,{program[1] or ''}").params)
    source, *pieces = _PARAMETER.split(text)
    if os.path.dirname(source) and os.path.lexists(text):
        return Spec(text, {})  # a team may hand in `rats,v=2.zip`, or end a name with a space
    keys, values = pieces[::2], [value.strip() for value in pieces[1::2]]
    if not source.strip():
        raise InputError(f"the bot {brief(text)} has no name; write a spec such as tag,open=0.3")
    for key in keys:
        if keys.count(key) > 1:
            raise InputError(f"the bot {brief(text)} sets {key} twice")
    return Spec(source.strip(), dict(zip(keys, values, strict=True)))


def spec_text(source: str, params: Mapping[str, Any]) -> str:
    """Write a source and parameters as a spec that `parse_spec` reads back."""
    pieces = [f"{key}={value}" for key, value in params.items()]
    return ",".join([*pieces, source] if source.startswith(COMMAND_PREFIXES) else [source, *pieces])


def _number(value: Any) -> int | float:
    """Read a finite number written as in Python."""
    if isinstance(value, str):
        value = int(value) if re.fullmatch(r"[-+]?\d+", value) else float(value)
    if isinstance(value, bool) or not math.isfinite(value):
        raise ValueError(value)
    number: int | float = value
    return number


def _real(value: Any) -> float:
    """Read a real number, also in the forms `0,3` and `30%`."""
    if isinstance(value, str) and value.endswith("%") and (part := percentage(value)) is not None:
        return float(part / 100)
    number = clear_real(value)
    return float(_number(value) if number is None else number)


def kind_of(parameter: inspect.Parameter) -> type | None:
    """Return the type of a Python bot's parameter, from its annotation or else its default."""
    annotation = parameter.annotation
    if isinstance(annotation, str):
        names = re.findall(r"\w+", annotation)
    else:
        names = [getattr(kind, "__name__", "") for kind in get_args(annotation) or [annotation]]
    for kind in (str, float, int, bool):
        if kind.__name__ in names:
            return kind
    # `def __init__(self, size=3)` is no reason to refuse size=2.5.
    return next((kind for kind in (bool, str, float) if isinstance(parameter.default, kind)), None)


def convert(key: str, value: Any, kind: type | None) -> Any:
    """Convert a parameter's value to the bot's type. With no type, numbers become numbers."""
    try:
        if kind is str:
            return str(value)
        if kind is bool:
            return read_flag(value)
        if kind is int:
            return read_whole(value, -MAX_WHOLE, MAX_WHOLE)
        if kind is float:
            return _real(value)
        return _number(value) if isinstance(value, str) else value
    except (ValueError, TypeError, OverflowError):
        if kind is None:
            return {"true": True, "false": False}.get(value.lower(), value)
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        unclear = kind is not bool and unclear_mark(value)
        reason = two_readings(value) if unclear else f"must be {wanted}"
        raise InputError(f"{key} = {brief(value)}: {reason}") from None
