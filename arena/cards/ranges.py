"""Ranges of starting hands, written as players write them: `AKs,TT+,A5s-A2s`."""

import csv
import re
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from arena.bot.card import RANKS, SUIT_SYMBOLS, SUITS, Card, mask_of
from arena.errors import InputError, brief

COMBOS = 1326
ANY_HAND = ("random", "any", "*")
EXAMPLES = "write hands like AA, AKs, AKo, TT+, ATs+, 22-66, A5s-A2s, AsKd, 15% or random"

_CLASS = f"([{RANKS}])([{RANKS}])([SO]?)"
_CARD = f"(?i)(10|[{RANKS}X])[{SUITS}]"


@cache
def preflop_table() -> list[list[str]]:
    """Read the table of the 169 starting hands: a header, and then the best hand first.

    `scripts/preflop_table.py` makes it.
    """
    with Path(__file__).with_name("preflop.csv").open(newline="", encoding="ascii") as file:
        return list(csv.reader(file))


def combos(high: int, low: int, suited: str) -> set[int]:
    """The masks of a class of hands. Ranks count from 0; `suited` is S, O or empty for both."""
    pairs = product(SUITS, SUITS)
    return {
        Card(high + 2, a).bit | Card(low + 2, b).bit
        for a, b in pairs
        if (a != b and suited != "S") or (a == b and suited != "O" and high != low)
    }


def _hand_class(text: str) -> tuple[int, int, str]:
    found = re.fullmatch(_CLASS, text)
    if not found or (found[1] == found[2] and found[3]):
        raise ValueError(text)
    low, high = sorted((RANKS.index(found[1]), RANKS.index(found[2])))
    return high, low, found[3]


def _classes(term: str) -> list[tuple[int, int, str]]:
    if "-" in term:
        bottom, upper = sorted(map(_hand_class, term.split("-", 1)))
        (high, low, suited), steps = bottom, range(upper[1] - bottom[1] + 1)
        if suited == upper[2] and high - low == upper[0] - upper[1]:
            return [(high + i, low + i, suited) for i in steps]
        if suited == upper[2] and high == upper[0] > upper[1]:
            return [(high, low + i, suited) for i in steps]
        raise ValueError(term)
    high, low, suited = _hand_class(term.removesuffix("+"))
    if not term.endswith("+"):
        return [(high, low, suited)]
    if high == low:
        return [(rank, rank, "") for rank in range(low, len(RANKS))]
    return [(high, kicker, suited) for kicker in range(low, high)]


def _best(percent: float) -> set[int]:
    if not 0 < percent <= 100:
        raise ValueError(percent)
    hands: set[int] = set()
    for name, *_ in preflop_table()[1:]:
        if len(hands) >= percent / 100 * COMBOS:
            break
        hands |= combos(*_hand_class(name.upper()))
    return hands


def _tidy(text: str) -> str:
    return text.translate(SUIT_SYMBOLS).upper().replace("10", "T").replace("\u2013", "-")


def _check_connectors(text: str, hands: set[int]) -> None:
    """Refuse a term such as `76s+` where its two usual meanings differ.

    To some `76s+` is one hand, and to others all the suited connectors from there up.
    """
    found = re.fullmatch(rf"({_CLASS})\+", _tidy(text))
    if found and abs(RANKS.index(found[2]) - RANKS.index(found[3])) == 1:
        hand, suited = found[2] + found[3], found[4].lower()
        if 0 not in hands and not _term(f"{found[1]}-AK{suited}") <= hands:
            raise InputError(
                f"{text} could be read in two ways; "
                f"write {hand}{suited}, or {hand}{suited}-AK{suited}"
            )


def _term(text: str) -> set[int]:
    term = _tidy(text)
    if text.lower() in ANY_HAND:
        return {0}
    if re.fullmatch(f"([{RANKS}X][CDHS])+", term):
        return {mask_of(term)}
    try:
        if text.endswith("%"):
            return _best(float(text[:-1]))
        return set().union(*(combos(*hand) for hand in _classes(term)))
    except ValueError:
        raise InputError(f"{brief(text)} is not a hand or a range; {EXAMPLES}") from None


def _terms(text: str) -> list[str]:
    """Split a range into its terms.

    Spaces part terms as commas do, but not the cards of `As Kd`, nor the ends of `22 - 66`.
    """
    terms: list[str] = []
    for piece in re.split("[,;]", text.strip().strip("[]")):
        words = re.sub(r" (?=[-\u2013+%])|(?<=[-\u2013]) ", "", " ".join(piece.split())).split()
        single_cards = all(re.fullmatch(_CARD, word.translate(SUIT_SYMBOLS)) for word in words)
        terms += ["".join(words)] if words and single_cards else words
    return terms


def parse_range(text: str) -> list[int]:
    """The masks of the hands in a range. Cards that a mask lacks are any: `random` is [0]."""
    if re.search(r"(?<![\w+%-])(?!(\d)\1,)\d\d?,\d\d?%", text):
        raise InputError(f"{brief(text)} could be read in two ways; write a percentage as 12.5%")
    terms = _terms(text)
    if not terms:
        raise InputError(f"the range {brief(text)} is empty; {EXAMPLES}")
    hands: set[int] = set().union(*map(_term, terms))
    for term in terms:
        _check_connectors(term, hands)
    return sorted(hands)


@cache
def range_rows(text: str) -> Any:
    """A two-card range for quick look-up: row i is the mask of the cards that go with card i."""
    rows = np.zeros(64, np.int64)
    for hand in parse_range(text):
        cards = [i for i in range(64) if hand >> i & 1]
        if len(cards) > 2:
            raise InputError(f"the range {brief(text)} has a hand of more than two cards")
        if not cards:
            rows[:] = -1
        for card in cards:
            rows[card] |= hand ^ 1 << card if len(cards) == 2 else -1
    rows.flags.writeable = False
    return rows
