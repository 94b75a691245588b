"""The state of one hand, and the events that it reports. Sets of seats are bit masks."""

from typing import Annotated

import numpy as np

from arena.bot.records import Array, Int8, Record
from arena.bot.view_record import (
    MAX_BOARD,
    MAX_HISTORY,
    MAX_SEATS,
    MAX_STREETS,
    Chips,
    Masks,
    MasksByStreet,
    MoveRecord,
    Public,
    Shown,
    ViewRecord,
)
from arena.cards.streams import Key
from arena.jit.decorator import kernel
from arena.jit.intrinsics import lowest_bit, part_reader

NOBODY = -1
SEAT_BYTES = 8 * MAX_SEATS  # of `Chips` or `Masks`
STREET_BYTES = 8 * MAX_STREETS  # of `MasksByStreet`

# Phases. The hand waits for a player in BETTING and DRAWING.
OVER, BETTING, DRAWING, DEALING, ROUND_OVER, SHOWDOWN = range(6)

# Events: 1 to 7 are the history's kinds of move, with the same amounts, except that a draw's
# is the mask of the discards.
(
    NEW_HAND,  # seat: the button; amount: the hand's number
    SEATED,  # amount: the player's id
    STACK,  # amount: chips before the hand
    ANTE,  # these three give what was due, which a short stack does not pay in full
    BLIND,
    DUES,
    DEALT_DOWN,  # amount: a mask
    DEALT_UP,
    DEALT_BOARD,  # amount: one card's mask
    UNOPPOSED,  # the seat had a turn left, but nobody to bet against
    SHOWED,  # amount: a mask
    SHOWED_OPENERS,
    MUCKED,
    WON,
    END_STACK,
    NOTE,  # seat: one of the notes below
    END_OF_HAND,
    TOURNAMENT_START,
    TOURNAMENT_END,
) = range(8, 27)
(
    NOTE_GAME,  # which of the config's games
    NOTE_LEVEL,
    NOTE_CARRIED,  # the pot left over from the hand before
    NOTE_OPENERS,
    NOTE_RAISE_CAP,
    NOTE_DEAD_BLIND,
    NOTE_MAY_CARRY,
) = range(7)

# The most that one step can report: a new hand in which the antes put everybody all in has nine
# events a seat, one for each card dealt at most, and a few notes.
MAX_EVENTS = 192


class Event(Record):
    amount: int
    street: Int8
    seat: Int8
    kind: Int8


class Deck(Record):
    """The cards not yet dealt. Which comes next depends on the key and the four counters alone."""

    key: Key
    deal: int
    table: int
    hand: int
    block: int
    words: Annotated[Array[np.uint64], 4]
    words_left: int
    word: np.uint64
    cards_in_word: int
    left: int
    cards: Annotated[Array[Int8], 64]
    full: Annotated[Array[Int8], 64]  # a fresh deck, kept to copy from
    full_mask: int
    board: Annotated[Array[Int8], MAX_BOARD]  # set aside before the first bet


class Past(Record):
    """What one seat remembers of its own cards."""

    hole_before: MasksByStreet


class Hidden(Record):
    """The part of a hand that only the dealer sees."""

    deck: Deck
    # Set before the hand starts.
    antes: Chips
    blinds: Chips
    dues: Chips  # owed by those who folded out of a pot that was then carried
    carried: int
    dead_blind: int
    blind_step: int  # the least that a raise over the blinds adds, if more than the minimum bet
    # Kept for the showdown and after.
    high: Chips
    low: Chips
    won: Chips
    pot_winners: Annotated[Array[int], MAX_SEATS]  # who took the last pot that each seat was in
    shown: Masks
    discards: Masks  # in this draw
    discarded: Masks  # in the whole hand
    pasts: Annotated[Array[Past], MAX_SEATS]
    owed: Annotated[Array[Int8], MAX_SEATS]  # cards due to each seat
    opening_cards: int
    dead_antes: bool  # antes are dead money, so that a short ante still wins them all
    # From here on, what a decision needs.
    recording: bool
    event_count: int
    muck: int
    hole: Masks


class Hand(Public, Hidden):
    """A hand in play. After the hidden part it is laid out as a `ViewRecord`: see `view_in`."""

    to_seat: Shown
    history: Annotated[Array[MoveRecord], MAX_HISTORY]
    events: Annotated[Array[Event], MAX_EVENTS]


view_in = part_reader(Hand, "ante", ViewRecord)


@kernel
def next_seat(seats: int, after: int) -> int:
    """The first of `seats` to the left of seat `after`, going round the table."""
    later = seats & (-2 << after)
    return lowest_bit(later if later else seats)


@kernel
def has(seats: int, seat: int) -> bool:
    """Say whether a set of seats holds this one."""
    return seats >> seat & 1 != 0


@kernel
def only_if(seats: int, seat: int, value: int) -> int:
    """`value` if the seat is one of `seats`, or else 0. Who is in a hand cannot be predicted, so
    in a loop over the table this is faster than an `if`."""
    return value & -(seats >> seat & 1)


@kernel
def several(seats: int) -> bool:
    """Say whether a set of seats holds more than one."""
    return seats & (seats - 1) != 0


@kernel
def cards_of(hand: Hand, seat: int) -> int:
    return hand.hole[seat] | hand.up_cards[seat]


@kernel
def report(hand: Hand, kind: int, seat: int, amount: int) -> None:
    """Add an event to the hand's buffer, if the hand is being recorded."""
    if hand.recording:
        event = hand.events[hand.event_count]
        event.kind, event.street, event.seat, event.amount = kind, hand.street, seat, amount
        hand.event_count += 1


@kernel
def record_move(hand: Hand, kind: int, seat: int, amount: int) -> None:
    """Add a move to the public history."""
    if hand.history_length == MAX_HISTORY:
        hand.history_length = MAX_HISTORY // 2
        for i in range(MAX_HISTORY // 2):
            hand.history[i] = hand.history[i + MAX_HISTORY // 2]
    move = hand.history[hand.history_length]
    move.kind, move.street, move.seat, move.amount = kind, hand.street, seat, amount
    hand.history_length += 1
    hand.moves += 1


@kernel
def take_chips(hand: Hand, seat: int, wanted: int) -> int:
    """Move chips from a stack to the pot, as many as it has. Returns the number moved."""
    chips = min(wanted, hand.stacks[seat])
    hand.stacks[seat] -= chips
    hand.pot += chips
    hand.active &= ~((hand.stacks[seat] == 0) << seat)
    return chips


@kernel
def wager(hand: Hand, seat: int, wanted: int) -> int:
    """Put a seat's chips into the pot as a bet, as far as its stack goes. Returns the amount."""
    chips = take_chips(hand, seat, wanted)
    hand.bets[seat] += chips
    hand.committed[seat] += chips
    return chips
