"""The kinds of value that a setting can have, read as people type them.

Each reader raises a ValueError that says what is allowed.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from numbers import Real
from typing import Any, cast

from pydantic import BeforeValidator

from arena.errors import did_you_mean

MAX_CHIPS = 10**15  # in a whole tournament
MAX_BUY_IN = 10**6
MAX_HANDS = 10**6


def exact_number(value: Any) -> Fraction | None:
    """A number, or text such as `1,500` or `2.5`, exactly as written. None for anything else."""
    if isinstance(value, str):
        text = value.strip()
        if re.fullmatch(r"[1-9]\d{0,2}([, _\u00a0\u202f]\d{3})+(\.\d+)?", text):
            text = re.sub(r"[^\d.]", "", text)
        return (
            Fraction(text) if re.fullmatch(r"[-+]?(\d{1,30}\.?\d{0,30}|\.\d{1,30})", text) else None
        )
    if (
        isinstance(value, bool)
        or not isinstance(value, Real)
        or not (value < 10**30 and cast(float, value) > -(10**30))
    ):
        return None
    return Fraction(str(value))


def read_whole(value: Any, least: int, most: int) -> int:
    number = exact_number(value)
    # In much of the world 1.000 is a thousand.
    ambiguous = isinstance(value, str) and re.search(r"\.\d{3}\s*$", value)
    if number is None or ambiguous or number.denominator != 1 or not least <= number <= most:
        raise ValueError(f"must be a whole number from {least:,} to {most:,}")
    return int(number)


def read_money(value: Any, least: float = 0, most: int = MAX_BUY_IN) -> float:
    number = exact_number(value.strip().lstrip("$€£") if isinstance(value, str) else value)
    if number is None or (number * 100).denominator != 1 or not least <= float(number) <= most:
        raise ValueError(f"must be an amount from {least} to {most:,}, in whole cents")
    return float(number)


def cents(money: float) -> int:
    return round(money * 100)


def plain(word: str) -> str:
    return re.sub(r"[^a-z0-9]", "", word.lower())


def read_choice(
    value: Any, choices: Iterable[str], aliases: Mapping[str, str] | None = None
) -> str:
    """One of some words, whatever its case, spaces and punctuation."""
    choices = tuple(choices)
    known = {plain(name): name for name in choices} | dict(aliases or {})
    if isinstance(value, str) and plain(value) in known:
        return known[plain(value)]
    raise ValueError(f"must be one of {', '.join(choices)}{did_you_mean(value, choices)}")


def read_flag(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("must be true or false")
    return word in ("true", "yes", "on", "1")


def read_list(value: Any) -> list[Any]:
    """A list, or text such as `65,35` or `65/35`, or a single value."""
    if isinstance(value, str):
        return [item.strip() for item in re.split(r"[,;/]", value.strip("[] ")) if item.strip()]
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return list(value)
    return [value]


def read_shares(value: Any) -> list[float]:
    """Parts of a prize pool that add up to 100 or to 1, as percentages."""
    items = read_list(value)
    marked = any(isinstance(item, str) and item.endswith("%") for item in items)
    numbers = [exact_number(item.rstrip("% ") if isinstance(item, str) else item) for item in items]
    shares = [float(number) for number in numbers if number is not None and number >= 0]
    if not shares or len(shares) < len(items):
        raise ValueError("must be a list of percentages, such as [65, 35]")
    total = sum(shares)
    if abs(total - 1) < 1e-9 and not marked:
        shares = [round(100 * share, 12) for share in shares]
    elif abs(total - 100) > 1e-7:
        raise ValueError(
            f"must add up to 100 or to 1, not {total:.10g} (fixed amounts go in prizes)"
        )
    return in_falling_order(shares)


def in_falling_order(prizes: list[float]) -> list[float]:
    if prizes != sorted(prizes, reverse=True) or not prizes or prizes[0] <= 0:
        raise ValueError("must start with first place, and no place may get less than a lower one")
    return [prize for prize in prizes if prize > 0]


def reads(reader: Callable[..., Any], *arguments: Any) -> BeforeValidator:
    return BeforeValidator(lambda value: reader(value, *arguments))
