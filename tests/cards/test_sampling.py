"""The fast ways to sample cards take the very cards that the plain way would."""

import numpy as np
import pytest

from arena.bot.card import FULL_DECK, mask_of
from arena.bot.records import new
from arena.bot.view_record import Rng
from arena.cards.lookahead import random_deals
from arena.cards.streams import random_cards, random_word

STUBS = [FULL_DECK, FULL_DECK & 0x0F0F_1FFF_0F0F_1F3F, mask_of("AsKsQs2c3c4d5d9h")]


def plain_cards(rng, stub, count):
    """Each six bits of a word name a place in the stub. What is left of the last is not used."""
    cards = 0
    while cards.bit_count() < count:
        word = int(random_word(rng))
        for shift in range(58, 0, -6):
            if cards.bit_count() < count:
                cards |= stub & 1 << (word >> shift & 63)
    return cards


@pytest.mark.parametrize("stub", STUBS)
@pytest.mark.parametrize(("first", "second"), [(0, 3), (1, 1), (2, 4), (3, 5)])
def test_one_at_a_time_and_many_together(stub, first, second):
    plain, single, together = new(Rng), new(Rng), new(Rng)
    firsts, seconds = np.zeros((2, 100), np.int64)
    random_deals(together, stub, first, second, firsts, seconds)
    for some, more in zip(firsts.tolist(), seconds.tolist(), strict=True):
        assert some == plain_cards(plain, stub, first) == random_cards(single, stub, first)
        left = stub & ~some
        assert more == plain_cards(plain, left, second) == random_cards(single, left, second)
    assert plain.state == single.state == together.state
