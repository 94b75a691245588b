"""A level's length in minutes, as people type it and spreadsheets save it."""

import re
from fractions import Fraction
from typing import Any

from arena.config.values import clear_real

MAX_MINUTES = 600
UNITS = {"h": r"h|hrs?|hours?", "m": r"m|mins?|minutes?|'", "s": r"s|secs?|seconds?"}
MINUTES_IN = {"h": Fraction(60), "m": Fraction(1), "s": Fraction(1, 60)}
SHORTEST_ON_A_CLOCK = 3  # 3:00 is three minutes, but 1:00 and 2:00 could well be hours

_PART = re.compile(r"(\d[\d.,]*)\s*([a-z']*)\.?\s*", re.IGNORECASE)


def unit_named(word: str) -> str:
    """Return `h`, `m` or `s` if the word is that unit of time, and otherwise ""."""
    return next((unit for unit, names in UNITS.items() if re.fullmatch(names, word, re.I)), "")


def _from_clock(text: str) -> Fraction | None:
    """Read `0:20:00`, `0:20` or `20:00`, all of which are twenty minutes."""
    found = re.fullmatch(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?", text)
    if not found:
        return None
    first, second = int(found[1]), int(found[2])
    if found[3] or first == 0:
        return 60 * first + second + Fraction(int(found[3] or 0), 60)
    if first < SHORTEST_ON_A_CLOCK:
        raise ValueError(
            f"could be read in two ways; write {60 * first + second} min or {first} min"
        )
    return first + Fraction(second, 60)


def _from_parts(text: str, usual_unit: str) -> Fraction | None:
    """Read `20`, `20 min` or `1h 30m`."""
    if re.fullmatch(r"[\d.,]+(e[-+]?\d+)?", text, re.IGNORECASE):
        number = clear_real(text)
        return None if number is None else number * MINUTES_IN[usual_unit]
    if not text or _PART.sub("", text):
        return None
    total = Fraction(0)
    for digits, word in _PART.findall(text):
        number, unit = clear_real(digits), unit_named(word)
        if number is None or not unit:
            return None
        total += number * MINUTES_IN[unit]
    return total


def read_minutes(value: Any, usual_unit: str = "m") -> float:
    """Read a length of time as minutes. A bare number is in `usual_unit`."""
    text = str(value).strip()
    minutes = _from_clock(text) if ":" in text else _from_parts(text, usual_unit)
    if minutes is None or not 0 < minutes <= MAX_MINUTES:
        raise ValueError(f"must be above 0 and up to {MAX_MINUTES} minutes, as in 20 or 1h 30m")
    return float(minutes)
