"""The amounts and cards in a site's text, and the error for a hand that cannot be read."""

import re
from functools import lru_cache

from arena.config.values import MAX_CHIPS
from arena.errors import brief
from arena.history.phh.site_fields import CENTS
from arena.history.record import CARD_NAMES, UNKNOWN_CARD

SIGNS = "$€£¥₹"
AMOUNT = rf"[{SIGNS}]?[0-9](?:[0-9,.]*[0-9])?"
_NUMBER = re.compile(
    rf"[{SIGNS}]?([1-9][0-9]{{0,2}}(?:,[0-9]{{3}}){{1,5}}|[0-9]{{1,18}})(?:\.([0-9]{{1,2}}))?"
)
_CARDS = {name: card for card, name in CARD_NAMES.items() if card != UNKNOWN_CARD}


class BadHand(Exception):
    """A hand that is cut off, cancelled, inconsistent or not understood."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line  # the one to blame, counted from 0 at the hand's header


@lru_cache(maxsize=2**13)
def chips_of(text: str, scale: int) -> int:
    """Read an amount such as `1,500` or `$0.25`, in which one unit is `scale` chips."""
    if not (found := _NUMBER.fullmatch(text)):
        raise BadHand(f"{brief(text)} is not an amount")
    cents = int(found[1].replace(",", "")) * CENTS + int((found[2] or "").ljust(2, "0"))
    chips, fraction = divmod(cents * scale, CENTS)
    if fraction or chips > MAX_CHIPS:
        raise BadHand(f"{brief(text)} is not a whole number of chips up to {MAX_CHIPS:,}")
    return chips


def cents_of(text: str) -> int:
    """Read an amount of money."""
    return chips_of(text, CENTS)


@lru_cache(maxsize=2**13)
def cards_of(text: str) -> tuple[int, ...]:
    """Read the cards that stand between a pair of brackets."""
    try:
        return tuple([_CARDS[name] for name in text.split()])
    except KeyError as error:
        raise BadHand(f"{brief(error.args[0])} is not a card") from None
