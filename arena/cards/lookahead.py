"""Sampling many deals from one stub, several at a time.

A deal uses an unknown number of random words, so the next cannot start until it is done. But the
words depend only on their position in the stream. So the deal that would start at each of the next
positions is worked out with vector instructions, and then those that really follow are picked out.
"""

import numpy as np

from arena.bot.records import Array
from arena.bot.view_record import Rng
from arena.cards.streams import PLACES_IN_A_WORD, RNG_STEP, U64, mix, random_cards
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, scratch

STARTS = 32

start_ints = scratch(int, STARTS)


@kernel(inline=True)
def try_places(word: U64, stub: int, count: int, cards: int) -> int:
    """Add the cards at a word's places in the stub, as `random_cards` does, up to `count`."""
    for i in range(PLACES_IN_A_WORD):
        more: int = cards | stub & 1 << np.int64(word >> U64(58 - 6 * i) & U64(63))  # type: ignore[assignment]
        cards = more if count_bits(more) <= count else cards
    return cards


@kernel(separate=True, vectors=True, disjoint=True)
def deal_from_each_start(
    state: U64,
    stub: int,
    first_count: int,
    second_count: int,
    firsts: Array[int],
    seconds: Array[int],
    words_used: Array[int],
) -> None:
    """Deal two lots of cards from each position in a stream.

    The first lot gets one word and the second two. Where that is too few, `words_used` is 0.
    """
    for start in range(STARTS):
        position = state + U64(start + 1) * RNG_STEP
        first = try_places(mix(position), stub, first_count, 0)
        position += U64(first_count > 0) * RNG_STEP
        second = try_places(mix(position), stub & ~first, second_count, 0)
        used = int(first_count > 0) + 1 + (count_bits(second) < second_count)
        second = try_places(mix(position + RNG_STEP), stub & ~first, second_count, second)
        firsts[start], seconds[start] = first, second
        words_used[start] = used * (count_bits(first | second) == first_count + second_count)


@kernel(separate=True)
def random_deals(
    rng: Rng,
    stub: int,
    first_count: int,
    second_count: int,
    firsts: Array[int],
    seconds: Array[int],
) -> None:
    """Fill both arrays as `random_cards` would in turn, each second lot from what its first left.

    The stub must hold both lots, and `second_count` must be above zero.
    """
    first_at, second_at, words_used, start = start_ints(), start_ints(), start_ints(), STARTS
    for i in range(len(firsts)):
        if start >= STARTS:
            deal_from_each_start(
                rng.state, stub, first_count, second_count, first_at, second_at, words_used
            )
            start = 0
        if words_used[start]:
            firsts[i], seconds[i] = first_at[start], second_at[start]
            rng.state += U64(words_used[start]) * RNG_STEP
            start += words_used[start]
        else:
            firsts[i] = random_cards(rng, stub, first_count)
            seconds[i], start = random_cards(rng, stub & ~firsts[i], second_count), STARTS
