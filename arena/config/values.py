"""The kinds of value that a setting can have, read as people type them.

Each reader raises a ValueError that says what is allowed.
"""

import logging
import re
import unicodedata
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

from arena.config.numerals import (
    exact_number,
    percentage,
    split_numbers,
    two_readings,
    unclear_mark,
)
from arena.errors import did_you_mean

MAX_CHIPS = 10**15  # in a whole tournament
MAX_BUY_IN = 10**6
MAX_HANDS = 10**6
MAX_ENTRANTS = 10_000
MAX_DECIMALS, MAX_ROUNDING = 12, 1  # of payouts that were rounded, in percent of the pool


def clear_number(value: Any) -> Fraction | None:
    """Read chips or money, refusing `1.500`, whose point could mark thousands."""
    if unclear_mark(value) == ".":
        raise ValueError(two_readings(value))
    return exact_number(value)


def clear_real(value: Any) -> Fraction | None:
    """Read a measure such as seconds, refusing `1,500`, whose comma could mark decimals."""
    if unclear_mark(value) == ",":
        raise ValueError(two_readings(value))
    return exact_number(value)


def read_whole(value: Any, minimum: int, maximum: int) -> int:
    """Read a whole number between two inclusive bounds."""
    number = clear_number(value)
    if number is None or number.denominator != 1 or not minimum <= number <= maximum:
        raise ValueError(f"must be a whole number from {minimum:,} to {maximum:,}")
    return int(number)


def read_money(value: Any, minimum: float = 0, maximum: int = MAX_BUY_IN) -> float:
    """Read an amount of money in whole cents, between two inclusive bounds."""
    number = clear_number(value)
    if number is None or (number * 100).denominator != 1 or not minimum <= float(number) <= maximum:
        raise ValueError(f"must be an amount from {minimum} to {maximum:,}, in whole cents")
    return float(number)


def cents(money: float) -> int:
    """Convert an amount of money to cents."""
    return round(money * 100)


def plain(word: str) -> str:
    """Return a word without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", word).lower())


def read_choice(
    value: Any, choices: Iterable[str], aliases: Mapping[str, str] | None = None
) -> str:
    """Return the choice that a value names, whatever its case, spaces and punctuation."""
    choices = tuple(choices)
    known = {plain(name): name for name in choices} | dict(aliases or {})
    if isinstance(value, str) and plain(value) in known:
        return known[plain(value)]
    raise ValueError(f"must be one of {', '.join(choices)}{did_you_mean(value, choices)}")


def read_flag(value: Any) -> bool:
    """Read true or false, also written as yes or no, on or off, and 1 or 0."""
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("must be true or false")
    return word in ("true", "yes", "on", "1")


def read_list(value: Any) -> list[Any]:
    """Read a list from an iterable, from text such as `2,J`, or from a single value."""
    if isinstance(value, str):
        value = [item.strip() for item in re.split(r"[,;/]", value.strip("[] ")) if item.strip()]
    if not isinstance(value, Iterable) or isinstance(value, Mapping):
        return [value]
    items = list(islice(value, MAX_ENTRANTS + 1))
    if len(items) > MAX_ENTRANTS:
        raise ValueError(f"has more than {MAX_ENTRANTS:,} items")
    return items


def read_numbers(value: Any) -> list[Any]:
    """Split a list or text such as `65,35` or `1,500; 900` into items, still to be read."""
    return read_list(split_numbers(value) if isinstance(value, str) else value)


def read_shares(value: Any) -> list[float]:
    """Read shares of a prize pool that add up to 100 or to 1, and return percentages."""
    items = read_numbers(value)
    marked = any(isinstance(item, str) and "%" in item for item in items)
    numbers = list(map(percentage, items))
    shares = [float(number) for number in numbers if number is not None and number >= 0]
    if not shares or len(shares) < len(items):
        raise ValueError("must be a list of percentages, such as [65, 35]; money goes in prizes")
    total = sum(shares)
    whole = 1 if total < 2 and not marked else 100
    shares = [round(100 * share, 12) for share in shares] if whole == 1 else shares
    if abs(total / whole - 1) <= 1e-9:
        return in_falling_order(shares)
    if not _misses_by_rounding([100 * number / whole for number in numbers if number]):
        raise ValueError(
            f"must add up to 100 or to 1, not {total:.10g} (fixed amounts go in prizes)"
        )
    scaled = in_falling_order([share * whole / total for share in shares])
    logging.getLogger("arena").warning(
        f"note: the payouts add up to {total:.10g} through rounding, so they are scaled to {whole}"
    )
    return scaled


def _misses_by_rounding(percentages: list[Fraction]) -> bool:
    """Say whether percentages could be those of a whole pool, rounded to their last decimal.

    Whole numbers that differ are taken to be exact, so that 50, 30, 19 is a mistake.
    """
    steps = (Fraction(1, 10**decimals) for decimals in range(MAX_DECIMALS + 1))
    step = next(
        (step for step in steps if not any(part % step for part in percentages)), Fraction()
    )
    if step == 1 and len(set(percentages)) > 1:
        return False
    miss = abs(sum(percentages, Fraction()) - 100)
    return miss <= len(percentages) * step / 2 and miss <= MAX_ROUNDING


def in_falling_order(prizes: list[float]) -> list[float]:
    """Check that the prizes never rise with the place, and drop those that are zero."""
    if prizes != sorted(prizes, reverse=True) or not prizes or prizes[0] <= 0:
        raise ValueError(
            "must start with first place, and no place may get less than a lower one "
            "(in a list, write 1,500 as 1500)"
        )
    return [prize for prize in prizes if prize > 0]
