"""Listing the hands of weighted ranges, and dealing each seat a hand from its own."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from arena.bot.card import cards_in, spell
from arena.bot.records import Array, dtype_of
from arena.bot.view_record import MAX_SEATS, Rng, Rules
from arena.cards.range_terms import Best
from arena.cards.range_weights import (
    RangeWords,
    check_hand_size,
    range_words,
    weight_in_range,
)
from arena.cards.ranges import read_range
from arena.cards.starting import counted_percentiles, starting_score
from arena.cards.streams import random_fraction
from arena.errors import InputError, brief
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits

MAX_LISTED = 3_200_000  # five cards from a deck with two jokers
MAX_TRIES = 1_000_000
CLASH = "these hands can hardly ever all be dealt: they need the same cards"


class WeightedHands(NamedTuple):
    """The hands that one seat may hold, as masks, each with a weight above 0."""

    masks: NDArray[np.int64]
    weights: NDArray[np.float64]


# Leaves all of a seat's cards to be dealt at random, after those of the seats with ranges.
ANY_HAND = WeightedHands(np.zeros(1, np.int64), np.ones(1))


class SeatRanges(NamedTuple):
    """All seats' hands in a row, as `draw_hands` reads them. Seat i's begin at `starts[i]`."""

    masks: Any
    sums: Any  # of the weights up to each hand, within its seat
    starts: Any


@kernel
def lowest_card(cards: int) -> int:
    return cards & -cards


@kernel
def next_hand(cards: int, stub: int) -> int:
    """Return the next larger mask of as many cards from the stub. There must be one."""
    # The carry runs through the cards that are not in the stub, and moves one card up.
    following = ((cards | ~stub) + lowest_card(cards)) & stub
    for _ in range(count_bits(cards) - count_bits(following)):
        following |= lowest_card(stub ^ following)
    return following


@kernel(separate=True)
def list_hands(stub: int, count: int, masks: Array[int]) -> None:
    """Fill `masks` with every `count` cards of the stub. It must have just that many places."""
    masks[0] = 0
    for _ in range(count):
        masks[0] |= lowest_card(stub ^ masks[0])
    for i in range(1, len(masks)):
        masks[i] = next_hand(masks[i - 1], stub)


@kernel(separate=True)
def weigh_hands(
    rules: Rules,
    words: RangeWords,
    showing: int,
    percentiles: Array[float],
    masks: Array[int],
    weights: Array[float],
) -> None:
    """Work out the weight of each mask of hidden cards, when it is held beside `showing`.

    `percentiles` is from `counted_percentiles`, or empty for a range without a percentage.
    """
    for i in range(len(masks)):
        cards, percentile = masks[i] | showing, 1.0
        if len(percentiles):
            percentile = percentiles[min(starting_score(rules, cards), len(percentiles) - 1)]
        weights[i] = weight_in_range(rules, words, cards, percentile)


@lru_cache(maxsize=MAX_SEATS)
def _all_hands(rules_bytes: bytes, text: str, stub: int, count: int, showing: int) -> WeightedHands:
    terms = read_range(text)
    if not showing and all(isinstance(t.hands, frozenset) and t.size == count for t in terms):
        listed = {
            mask: term.weight for term in terms for mask in term.hands if isinstance(mask, int)
        }
        masks = np.array(sorted(listed), np.int64)
        weights = np.array([listed[mask] for mask in masks.tolist()])
        return WeightedHands(masks[weights > 0], weights[weights > 0])
    total = math.comb(stub.bit_count(), count)
    if not 0 < total <= MAX_LISTED:
        raise InputError(f"the range {brief(text)} is of {count} unseen cards; the limit is five")
    rules = np.frombuffer(bytearray(rules_bytes), dtype_of(Rules)).view(np.recarray)[0]
    percentiles = np.zeros(0)
    if any(isinstance(term.hands, Best) for term in terms):
        percentiles = counted_percentiles(rules, count + showing.bit_count())
    masks, weights = np.empty(total, np.int64), np.empty(total)
    arrays: Any = (percentiles, masks, weights)
    list_hands(stub, count, cast(Any, masks))
    weigh_hands(rules, cast(Any, range_words(text)), showing, *arrays)
    return WeightedHands(masks[weights > 0], weights[weights > 0])


def hands_in_range(
    rules: Rules, text: str, stub: int, count: int, showing: int = 0
) -> WeightedHands:
    """List the `count` hidden cards from `stub` that, with a seat's up cards, are in a range."""
    check_hand_size(text, count + showing.bit_count())
    last = read_range(text)[-1]
    if last.hands == frozenset({0}) and last.weight:
        return ANY_HAND
    record: Any = rules
    deck = int(record["deck"])
    # A list for the whole deck serves every later spot. With up cards, each spot needs its own.
    masks, weights = _all_hands(record.tobytes(), text, stub if showing else deck, count, showing)
    possible = masks & ~stub == 0
    if possible.any():
        return WeightedHands(masks[possible], weights[possible])
    if len(masks) == 1 and masks[0] & ~deck:
        raise InputError(f"{spell(cards_in(int(masks[0]) & ~deck))} is not in this game's deck")
    if showing or (masks & ~deck == 0).any():
        raise InputError(
            f"the range {brief(text)} has no hand left, given the cards on the board or otherwise "
            "known"
        )
    raise InputError(f"the range {brief(text)} has no hand in this game")


def join_ranges(hands: Sequence[WeightedHands]) -> SeatRanges:
    """Put each seat's hands in a row, for `draw_hands`."""
    return SeatRanges(
        np.concatenate([seat.masks for seat in hands]),
        np.concatenate([np.cumsum(seat.weights) for seat in hands]),
        np.cumsum([0, *(len(seat.masks) for seat in hands)], dtype=np.int64),
    )


def hands_by_seat(
    rules: Rules,
    ranges: Mapping[int, str] | None,
    stub: int,
    counts: Sequence[int],
    showing: Sequence[int],
) -> list[WeightedHands]:
    """Check a user's ranges by seat, and list their hands from the unseen cards in `stub`.

    `counts` has each seat's number of hidden cards: 0 for one that can have no range. `showing`
    has the masks of their up cards.
    """
    if ranges is not None and not isinstance(ranges, Mapping):
        raise InputError(f'ranges = {brief(ranges)}: give them by seat, as in {{3: "22+,A2s+"}}')
    hands = [ANY_HAND] * len(counts)
    seats = [seat for seat, count in enumerate(counts) if count]
    for seat, text in (ranges or {}).items():
        if not isinstance(seat, int | np.integer) or isinstance(seat, bool) or seat not in seats:
            raise InputError(
                f"ranges: seat {brief(seat)} has no hidden cards; choose from "
                f"{', '.join(map(str, seats))}"
            )
        hands[seat] = hands_in_range(rules, text, stub, int(counts[seat]), int(showing[seat]))
    return hands


def seat_ranges(
    rules: Rules,
    ranges: Mapping[int, str] | None,
    stub: int,
    counts: Sequence[int],
    showing: Sequence[int],
) -> SeatRanges:
    """Return the lists of `hands_by_seat`, joined for `draw_hands`."""
    return join_ranges(hands_by_seat(rules, ranges, stub, counts, showing))


@kernel
def pick_weighted(sums: Array[float], start: int, stop: int, rng: Rng) -> int:
    """Return a place from `start` up to `stop`, each as likely as its step in the running sums."""
    target = random_fraction(rng) * sums[stop - 1]
    if sums[stop - 1] == stop - start:  # no weight is above 1, so all are 1
        return start + int(target)
    last = stop - 1
    while start < last:
        middle = (start + last) >> 1
        start, last = (start, middle) if sums[middle] > target else (middle + 1, last)
    return start


@kernel
def try_hands(
    masks: Array[int], sums: Array[float], starts: Array[int], rng: Rng, hands: Array[int]
) -> bool:
    """Pick a hand for each seat, and say whether no two of them share a card."""
    taken, clash = 0, 0
    for seat in range(len(starts) - 1):
        hands[seat] = masks[pick_weighted(sums, starts[seat], starts[seat + 1], rng)]
        clash |= hands[seat] & taken
        taken |= hands[seat]
    return clash == 0


@kernel
def draw_hands(
    masks: Array[int], sums: Array[float], starts: Array[int], rng: Rng, hands: Array[int]
) -> bool:
    """Set `hands[seat]` to cards from each seat's range, or to 0 for a seat without one.

    A try in which two seats hold the same card is dropped whole, so a deal is as likely as the
    product of its hands' weights. Returns False if no try succeeds: see CLASH.
    """
    tries = 1
    while not try_hands(masks, sums, starts, rng, hands):
        tries += 1
        if tries > MAX_TRIES:
            return False
    return True


def draw_from_ranges(ranges: SeatRanges, rng: Rng) -> list[int]:
    """Return one draw of `draw_hands`, or raise an InputError if the ranges exclude each other."""
    hands: Any = np.zeros(len(ranges.starts) - 1, np.int64)
    if not draw_hands(*ranges, rng, hands):
        raise InputError(CLASH)
    return list(hands.tolist())
