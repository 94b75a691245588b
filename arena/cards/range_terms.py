"""One term of a range, such as `ATs+`, `AsKd`, `AAxx` or `15%`, and the hands that it holds."""

import re
from itertools import product
from typing import NamedTuple

from arena.bot.card import RANKS, SUIT_SYMBOLS, SUITS, Card, mask_of

ANY_HAND = ("RANDOM", "ANY", "*")
# How the suits of a pattern's hand may fall, by the number of suits with two cards or more.
SUITEDNESS = {"R": 0, "SS": 1, "DS": 2}
ANY_SUITS = -1

CLASS = f"([{RANKS}])([{RANKS}])([SO]?)"
_SLOT = f"[{RANKS}][CDHS]?|X[CD]|[X*]"
_PERCENT = r"(\d+\.?\d*|\.\d+)"


class Pattern(NamedTuple):
    """The hands of `size` cards or more that hold these cards, and these ranks besides."""

    size: int
    cards: int = 0
    ranks: tuple[int, ...] = ()  # from 0 for a deuce
    suitedness: int = ANY_SUITS


class Best(NamedTuple):
    """The best `most` of a game's starting hands without the best `least`, both from 0 to 1."""

    least: float
    most: float


# Hands are listed as masks. The cards that a mask lacks are any, so `random` is the mask 0.
Hands = frozenset[int] | Pattern | Best


def combos(high: int, low: int, suited: str) -> set[int]:
    """Return the masks of a class of hands. Ranks count from 0; `suited` is S, O or empty."""
    pairs = product(SUITS, SUITS)
    return {
        Card(high + 2, a).bit | Card(low + 2, b).bit
        for a, b in pairs
        if (a != b and suited != "S") or (a == b and suited != "O" and high != low)
    }


def hand_class(text: str) -> tuple[int, int, str]:
    """Return the high rank, the low rank and the suit letter of a class such as `AKS`."""
    found = re.fullmatch(CLASS, text)
    if not found or (found[1] == found[2] and found[3]):
        raise ValueError(text)
    low, high = sorted((RANKS.index(found[1]), RANKS.index(found[2])))
    return high, low, found[3]


def _classes_between(first: str, last: str) -> list[tuple[int, int, str]]:
    """List a run of classes. In `AK-87s`, the suit letter at the end serves for both ends."""
    start, end = hand_class(first), hand_class(last)
    bottom, upper = sorted([(*start[:2], start[2] or end[2]), end])
    (high, low, suited), steps = bottom, range(upper[1] - bottom[1] + 1)
    if suited == upper[2] and high - low == upper[0] - upper[1]:
        return [(high + i, low + i, suited) for i in steps]
    if suited == upper[2] and high == upper[0] > upper[1]:
        return [(high, low + i, suited) for i in steps]
    raise ValueError(first)


def _classes(term: str) -> list[tuple[int, int, str]]:
    if any_kicker := re.fullmatch(f"([{RANKS[1:]}])X([SO]?)", term):
        term = f"{any_kicker[1]}2{any_kicker[2]}+"
    if "-" in term[:-1]:
        return _classes_between(*term.split("-", 1))
    if not term.endswith(("+", "-")):
        return [hand_class(term)]
    high, low, suited = hand_class(term[:-1])
    ranks = range(low + 1) if term[-1] == "-" else range(low, len(RANKS) if high == low else high)
    return [(rank if high == low else high, rank, suited) for rank in ranks]


def _pattern(term: str) -> Pattern | None:
    """Read a term such as `AAXX`, `ASKSXX`, `AKQJDS` or `A`, if it is one."""
    found = re.fullmatch(f"((?:{_SLOT}){{4,}}?)(DS|SS|R)|((?:{_SLOT})+)", term)
    slots = re.findall(_SLOT, found[1] or found[3]) if found else []
    # A lone digit is more likely a part of a number, and two ranks are a class of hands.
    if not found or re.fullmatch(rf"\d|[{RANKS}][{RANKS}X][SO]?", term):
        return None
    cards = mask_of([slot for slot in slots if len(slot) == 2])
    ranks = tuple(RANKS.index(slot) for slot in slots if slot in RANKS)
    if any(sum(slot[0] == rank for slot in slots) > len(SUITS) for rank in RANKS):
        raise ValueError(term)
    return Pattern(len(slots), cards, ranks, SUITEDNESS.get(found[2], ANY_SUITS))


def tidy(text: str) -> str:
    """Return a term in capitals, with letters for its suits and its tens."""
    return text.translate(SUIT_SYMBOLS).upper().replace("10", "T")


def read_hands(text: str) -> Hands:
    """Return the hands of one term without its weight, or raise a ValueError."""
    if percent := re.fullmatch(f"(?:{_PERCENT}%?-)?{_PERCENT}%", text):
        least, most = float(percent[1] or 0), float(percent[2])
        if not least < most <= 100:
            raise ValueError(text)
        return Best(least / 100, most / 100)
    term = tidy(text)
    if term in ANY_HAND:
        return frozenset({0})
    if re.fullmatch(f"([{RANKS}][CDHS]|X[CD])+", term):
        return frozenset({mask_of(term)})
    return _pattern(term) or frozenset().union(*(combos(*hand) for hand in _classes(term)))
