"""Random numbers: Philox for whatever decides a result, and a cheaper stream for sampling."""

import hashlib

import numpy as np

from arena.bot.records import Record
from arena.bot.view_record import Rng
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, high_product

U64 = np.uint64
Words = tuple[U64, U64, U64, U64]

# Philox4x64-10: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".
PHILOX_ROUNDS = 10
MULTIPLIERS = (U64(0xD2E7470EE14C6C93), U64(0xCA5A826395121157))
KEY_STEPS = (U64(0x9E3779B97F4A7C15), U64(0xBB67AE8584CAA73B))

# SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators".
RNG_STEP = U64(0x9E3779B97F4A7C15)
MIXERS = (U64(0xBF58476D1CE4E5B9), U64(0x94D049BB133111EB))
PLACES_IN_A_WORD = 10  # of six bits each, when sampling cards


class Key(Record):
    low: U64
    high: U64


def key_for(seed: int, purpose: str) -> tuple[int, int]:
    """Derive a 128-bit key for one purpose. It reveals neither the seed nor any other key."""
    digest = hashlib.sha256(f"{purpose}:{seed}".encode()).digest()
    return int.from_bytes(digest[:8], "little"), int.from_bytes(digest[8:16], "little")


@kernel
def philox(key: Key, first: int, second: int, third: int, fourth: int) -> Words:
    """256 random bits that depend only on the key and four counters."""
    a, b, c, d = U64(first), U64(second), U64(third), U64(fourth)
    low, high = key.low, key.high
    for _ in range(PHILOX_ROUNDS):
        a, b, c, d = (
            high_product(MULTIPLIERS[1], c) ^ b ^ low,
            MULTIPLIERS[1] * c,
            high_product(MULTIPLIERS[0], a) ^ d ^ high,
            MULTIPLIERS[0] * a,
        )
        low, high = low + KEY_STEPS[0], high + KEY_STEPS[1]
    return a, b, c, d


@kernel
def scale(word: U64, limit: int) -> int:
    """A random word as a number from 0 up to, but not including, `limit`."""
    return np.int64(high_product(word, U64(limit)))  # type: ignore[return-value]


@kernel
def mix(word: U64) -> U64:
    word = (word ^ (word >> U64(30))) * MIXERS[0]
    word = (word ^ (word >> U64(27))) * MIXERS[1]
    return word ^ (word >> U64(31))


@kernel
def random_word(rng: Rng) -> U64:
    """Return the next 64 random bits of a stream."""
    rng.state += RNG_STEP
    return mix(rng.state)


@kernel
def random_fraction(rng: Rng) -> float:
    """Return a random number from 0 up to, but not including, 1."""
    return scale(random_word(rng), 1 << 53) / (1 << 53)


@kernel(inline=True)
def unless_too_many(cards: int, count: int) -> int:
    return cards & (count_bits(cards) - count - 1) >> 63


@kernel(inline=True)
def try_five_places(word: U64, stub: int, count: int, cards: int) -> int:
    """Add the cards at five places in the stub, in turn, until there are `count` of them.

    Each six bits from the top of `word` name a place, which may be empty. All five are looked at,
    because a branch to stop early would be mispredicted.
    """
    first = cards | stub & 1 << scale(word, 64)
    second = first | stub & 1 << scale(word << U64(6), 64)
    third = second | stub & 1 << scale(word << U64(12), 64)
    fourth = third | stub & 1 << scale(word << U64(18), 64)
    fifth = fourth | stub & 1 << scale(word << U64(24), 64)
    cards = first | unless_too_many(second, count) | unless_too_many(third, count)
    return cards | unless_too_many(fourth, count) | unless_too_many(fifth, count)


@kernel
def random_cards(rng: Rng, stub: int, count: int) -> int:
    """A mask of `count` random cards from the mask `stub`, which must hold that many."""
    cards = 0
    while count_bits(cards) < count:
        word = random_word(rng)
        cards = try_five_places(word, stub, count, cards)
        if count_bits(cards) < count:
            cards = try_five_places(word << U64(30), stub, count, cards)
    return cards
