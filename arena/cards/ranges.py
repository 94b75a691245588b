"""Ranges of hands, written as players and solvers write them: `AKs,TT+,QQ:0.5,AAxx,15%`.

A range is a list of weighted terms. A hand has the weight of the last term that holds it.
"""

import csv
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from arena.bot.card import RANKS, SUITS
from arena.cards.range_terms import (
    CLASS,
    Best,
    Hands,
    Pattern,
    combos,
    hand_class,
    read_hands,
    tidy,
)
from arena.errors import InputError, brief

COMBOS = 1326
EXAMPLES = (
    "write hands like AA, AKs, AKo, TT+, 55-, ATs+, Ax, 22-66, A5s-A2s, AsKd, AAxx, QQ:0.5, 15% "
    "or random"
)

_CARD = f"[{RANKS}X][{SUITS.upper()}]"
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE]-\d+)?"
_WEIGHTED_GROUP = re.compile(rf"\[({_NUMBER})%?\]([^\[\]]*)\[/({_NUMBER})%?\]")


class Term(NamedTuple):
    """One term of a range."""

    text: str  # as it was typed, without its weight
    hands: Hands
    weight: float

    @property
    def size(self) -> int:
        """The number of cards that the term speaks of; 0 for `random` and for a percentage."""
        if isinstance(self.hands, frozenset):
            return next(iter(self.hands)).bit_count()
        return self.hands.size if isinstance(self.hands, Pattern) else 0


@cache
def preflop_table() -> list[list[str]]:
    """Read the table of the 169 starting hands: a header, and then the best hand first.

    `scripts/preflop_table.py` makes it.
    """
    with Path(__file__).with_name("preflop.csv").open(newline="", encoding="ascii") as file:
        return list(csv.reader(file))


def _two_readings(text: str, advice: str) -> InputError:
    return InputError(f"{brief(text)} could be read in two ways; write {advice}")


def _words(text: str) -> Iterator[str]:
    """Split a list of terms.

    Spaces part terms as commas do, but not the cards of `As Kd`, nor the ends of `22 - 66`.
    """
    for piece in re.split("[,;\n]", text):
        joined = re.sub(r" (?=[-+%:@])|(?<=[-:@]) |(?i:\btop )", "", " ".join(piece.split()))
        words = joined.split()
        hands = [tidy(re.split("[:@]", word)[0]) for word in words]
        if len(words) > 1 and any(hand.endswith("%") for hand in hands):
            raise _two_readings(
                piece.strip(), "a weight as in AKs:0.5, or else put a comma between"
            )
        if len(words) > 1 and any(len(hand) == 1 for hand in hands):
            raise _two_readings(piece.strip(), "a hand without spaces, and commas between hands")
        if words and all(re.fullmatch(_CARD, hand) for hand in hands):
            words = ["".join(words)]
        yield from words


def _term(word: str, group_weight: float) -> Term:
    """Read a term and its weight: a fraction after `:`, or a percentage after `@`."""
    found = re.fullmatch(rf"([^:@]+)(?:([:@])({_NUMBER})(%?))?", word)
    try:
        hands = read_hands(found[1] if found else word)
    except InputError as error:
        raise InputError(f"{brief(word)} is not a hand: {error}") from None
    except ValueError:
        raise InputError(f"{brief(word)} is not a hand or a range; {EXAMPLES}") from None
    assert found
    weight = float(found[3] or 1) / (100 if found[4] or found[2] == "@" else 1)
    if weight > 1:
        raise InputError(f"{brief(word)} has a weight above 1; write half as QQ:0.5 or QQ@50")
    return Term(found[1], hands, weight * group_weight)


def _groups(text: str) -> Iterator[tuple[str, float]]:
    """Split a range into lists of terms, each with the weight that brackets give it."""
    if not _WEIGHTED_GROUP.search(text) and "[/" not in text:
        text = text.strip().strip("[]")
    start = 0
    for group in _WEIGHTED_GROUP.finditer(text):
        if not float(group[1]) == float(group[3]) <= 100:
            raise InputError(f"{brief(group[0])} needs one weight up to 100, as in [50]QQ[/50]")
        yield text[start : group.start()], 1.0
        yield group[2], float(group[1]) / 100
        start = group.end()
    yield text[start:], 1.0


def _check_connectors(term: Term, terms: list[Term]) -> None:
    """Refuse a term such as `76s+` where its two usual meanings differ.

    To some `76s+` is one hand, and to others all the suited connectors from there up.
    """
    found = re.fullmatch(rf"({CLASS})\+", tidy(term.text))
    if found and abs(RANKS.index(found[2]) - RANKS.index(found[3])) == 1:
        hand, suited = found[2] + found[3], found[4].lower()
        named, connectors = _holdem_weights(terms), read_hands(f"{found[1]}-AK{suited}")
        if 0 not in named and not named.keys() >= set(connectors):
            raise _two_readings(term.text, f"{hand}{suited}, or {hand}{suited}-AK{suited}")


def read_range(text: str) -> tuple[Term, ...]:
    """Return the terms of a range, in the order written."""
    if not isinstance(text, str):
        raise InputError(f"{brief(text)} is not a range; {EXAMPLES}")
    return _read_range(text)


@lru_cache(maxsize=256)
def _read_range(text: str) -> tuple[Term, ...]:
    if re.search(r"(?<![\w+%.:@-])(?!(\d)\1,)\d\d?,\d\d?%", text):
        raise _two_readings(text, "a percentage as 12.5%")
    if decimal_comma := re.search(r"[^\s,;]+:0,\d+(?![\w+%:@-])", text):
        raise _two_readings(decimal_comma[0], "a weight with a point, as in QQ:0.55")
    groups = _groups(text.replace("\u2013", "-"))
    terms = [_term(word, weight) for group, weight in groups for word in _words(group)]
    if not any(term.weight for term in terms):
        raise InputError(f"the range {brief(text)} is empty; {EXAMPLES}")
    for term in terms:
        _check_connectors(term, terms)
    return tuple(terms)


def _best_in_holdem(share: float) -> set[int]:
    """Return the fewest classes of hands, from the top, that make up this share of all hands."""
    hands: set[int] = set()
    for name, *_ in preflop_table()[1:]:
        if len(hands) >= share * COMBOS:
            break
        hands |= combos(*hand_class(name.upper()))
    return hands


def holdem_masks(hands: Hands) -> frozenset[int]:
    """Return the masks that a term lists, taking a percentage as hold'em's. A pattern has none."""
    if isinstance(hands, Best):
        return frozenset(_best_in_holdem(hands.most) - _best_in_holdem(hands.least))
    return hands if isinstance(hands, frozenset) else frozenset()


def _holdem_weights(terms: list[Term] | tuple[Term, ...]) -> dict[int, float]:
    return {mask: term.weight for term in terms for mask in holdem_masks(term.hands)}


def parse_range(text: str) -> list[int]:
    """Return the masks that a hold'em range lists with a weight above 0. `random` is [0]."""
    weights = _holdem_weights(terms := read_range(text))
    if any(isinstance(term.hands, Pattern) for term in terms):
        raise InputError(f"{brief(text)} has a pattern, which is not a list of hold'em hands")
    return sorted(mask for mask, weight in weights.items() if weight)
