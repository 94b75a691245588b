"""Refusing arguments of the wrong type, by the annotations of the function that takes them.

Only the type is judged here, and a quoted annotation is passed over.
Each function goes on to check the values itself.
"""

import functools
import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from numbers import Real
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

from arena.errors import InputError, brief

P = ParamSpec("P")
T = TypeVar("T")

WORDS: dict[Any, str] = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "text",
    os.PathLike: "a path",
    Mapping: "a dict",
    Callable: "a function",
    NoneType: "None",
}


def _is_flag(value: Any) -> bool:
    """Return whether a value is a Python or NumPy boolean."""
    return type(value).__name__ == "bool"


def _number(value: Any) -> Any:
    """Return the number in a NumPy or PyTorch array of one item, or else the value itself."""
    shape = getattr(value, "shape", None)
    is_single = isinstance(shape, tuple) and set(shape) <= {1} and hasattr(value, "item")
    return value.item() if is_single else value


def _members(protocol: type) -> list[str]:
    return [name for name in vars(protocol) if not name.startswith("_")]


def _fits(value: Any, hint: Any) -> bool:
    """Return whether a value has the type of an annotation, or may stand for it."""
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if hint is Any:
        return True
    if kind in (Union, UnionType):
        return any(_fits(value, choice) for choice in inner)
    if kind is Literal:
        return any(type(value) is type(choice) and value == choice for choice in inner)
    if kind is bool:  # programs also say 0, 1 and None, but the text "no" would count as true
        return value is None or _is_flag(value) or (_fits(value, int) and value in (0, 1))
    if kind in (int, float):
        value = _number(value)
        if not isinstance(value, Real | Decimal) or isinstance(value, bool):
            return False
        return kind is float or hasattr(value, "__index__") or float(value).is_integer()
    if kind is type:
        return isinstance(value, type) and issubclass(value, inner or object)
    if kind is Mapping:
        return isinstance(value, Mapping) and all(
            _fits(key, inner[0]) and (inner[1] is Any or _fits(value[key], inner[1]))
            for key in value
        )
    if inner and isinstance(kind, type) and issubclass(kind, Iterable):
        several = Iterable if kind is Iterable else Collection
        if isinstance(value, str | bytes | Mapping) or not isinstance(value, several):
            return False
        # Looking into any other iterable might use it up.
        items = value if isinstance(value, list | tuple | set) else ()
        return all(_fits(item, inner[0]) for item in items)
    if getattr(kind, "_is_protocol", False):
        return all(hasattr(value, name) for name in _members(kind))
    return isinstance(value, kind)


def _described(hint: Any) -> str:
    """Return an annotation in words, such as "a whole number, text or None"."""
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        lists = [each for each in inner if get_origin(each) is Iterable]
        if lists and set(get_args(get_args(lists[0])[0]) or get_args(lists[0])) <= set(inner):
            inner = tuple("a list of those" if each is lists[0] else each for each in inner)
        *first, last = (each if isinstance(each, str) else _described(each) for each in inner)
        return f"{', '.join(first)} or {last}"
    if kind in WORDS:
        return WORDS[kind]
    if kind is Literal:
        return " or ".join(map(repr, inner))
    if kind is type:
        return f"{_described(inner[0])} class"
    if inner == (float,):
        return "a list of numbers"
    if inner:
        return f"a list in which each item is {_described(inner[0])}"
    if getattr(kind, "_is_protocol", False):
        return f"an object with `{'` and `'.join(_members(kind))}`"
    return f"{'an' if kind.__name__[0] in 'AEIOU' else 'a'} {kind.__name__}"


def check_type(name: str, value: Any, hint: Any) -> None:
    """Raise an InputError unless an argument has the annotated type."""
    if not _fits(value, hint):
        raise InputError(f"{name} = {brief(value)}: must be {_described(hint)}")


def _check_call(function: Callable[..., Any], arguments: Any, keywords: Any) -> None:
    signature = inspect.signature(function)
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError:  # a missing or unknown argument, which the call itself reports
        return
    for name, value in given.items():
        parameter, named = signature.parameters[name], [(name, value)]
        if parameter.annotation is parameter.empty or isinstance(parameter.annotation, str):
            continue
        if parameter.kind is parameter.VAR_POSITIONAL:
            named = [(name, each) for each in value]
        elif parameter.kind is parameter.VAR_KEYWORD:
            named = list(value.items())
        for key, each in named:
            check_type(key, each, parameter.annotation)


def type_checked(function: Callable[P, T]) -> Callable[P, T]:
    """Wrap a public function so that an argument of the wrong type raises an InputError."""

    @functools.wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> T:
        _check_call(function, arguments, keywords)
        return function(*arguments, **keywords)

    return checked
