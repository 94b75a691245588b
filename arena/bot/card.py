"""Cards, and the masks that hold sets of them.

A mask has 16 bits a suit, clubs lowest. Bits 0 to 12 of a suit are its deuce to its ace.
The two jokers are bit 13 of clubs and of diamonds.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from arena.errors import InputError, brief

RANKS = "23456789TJQKA"
SUITS = "cdhs"
SUIT_BITS = 16
JOKER_RANK = 15

ALL_RANKS = 0x1FFF
EVERY_SUIT = 0x0001_0001_0001_0001  # times a rank's bit, gives its four cards
FULL_DECK = ALL_RANKS * EVERY_SUIT
JOKERS = (1 << 13, 1 << 29)
# A phone adds U+FE0F to a suit's symbol.
SUIT_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", 2 * SUITS, "\ufe0f")


class Card(NamedTuple):
    """A card: `rank` is 2 to 14 (15 for a joker) and `suit` is one of "cdhs"."""

    rank: int
    suit: str

    def __repr__(self) -> str:
        rank = (RANKS + "X")[self.rank - 2] if 2 <= self.rank <= JOKER_RANK else "?"
        return rank + self.suit

    @property
    def bit(self) -> int:
        """The mask that holds this card alone."""
        return 1 << (SUITS.index(self.suit) * SUIT_BITS + self.rank - 2)

    @staticmethod
    def parse(text: str) -> "Card":
        """The card written as `As`, `Th`, `10h` or `T♥`. The jokers are `Xc` and `Xd`."""
        card = _BY_NAME.get(str(text).translate(SUIT_SYMBOLS).strip().lower().replace("10", "t"))
        if card is None:
            raise InputError(
                f"{brief(text)} is not a card; write a rank ({RANKS}) and a suit ({SUITS})"
            )
        return card


BY_INDEX = {
    index: Card(index % SUIT_BITS + 2, SUITS[index // SUIT_BITS])
    for index in range(64)
    if (FULL_DECK + sum(JOKERS)) >> index & 1
}
_BY_NAME = {repr(card).lower(): card for card in BY_INDEX.values()}


def split_cards(text: str) -> list[str]:
    """Split `AsKd` or `[As Kd]` into the names of its cards, without checking them."""
    return re.findall(r"10.|..?", re.sub(r"[\s,\[\]]", "", text.translate(SUIT_SYMBOLS)))


def mask_of(cards: str | Iterable[Card | str]) -> int:
    """The mask of some cards, none of which may be given twice."""
    if not isinstance(cards, Iterable):
        raise InputError(f"{brief(cards)} is not cards; write them like Ah7d2c")
    mask = 0
    for item in split_cards(cards) if isinstance(cards, str) else cards:
        card = Card.parse(str(item))
        if mask & card.bit:
            raise InputError(f"the card {card} is given twice")
        mask |= card.bit
    return mask


@lru_cache(maxsize=4096)
def cards_in(mask: int) -> tuple[Card, ...]:
    """The cards of a mask, highest first."""
    return tuple(sorted((card for i, card in BY_INDEX.items() if mask >> i & 1), reverse=True))


def spell(cards: Iterable[Card]) -> str:
    """Write cards without spaces, as in `AsKd`."""
    return "".join(map(repr, cards))
