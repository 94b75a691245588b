"""The ways of writing amounts, cards and moves as numbers that all layouts share."""

from typing import Any

import numpy as np

from arena.bot.card import ALL_RANKS, EVERY_SUIT, JOKERS, SUIT_BITS
from arena.bot.records import Array, Float32
from arena.bot.view_record import (
    BET,
    DREW,
    FOLDED,
    MAX_STREETS,
    RAISED,
    ViewRecord,
)
from arena.cards.high import ranks_held
from arena.cards.rankings import BOTH_JOKERS
from arena.encoding.plan import CARDS, MOVE_WIDTH, Plan
from arena.jit.decorator import kernel
from arena.jit.intrinsics import (
    highest_bit,
    lowest_bit,
    part,
)

RANKS = 13
# Makes 0 : 0 come to 0 without a branch, and is lost beside anything else.
TINY: Any = np.float32(1e-30)
UNKNOWN = -1.0
FIRST_JOKER = CARDS - len(JOKERS)
TYPICAL = 10.0  # a count, or a number of big blinds, of this size is shown as a half
FOLD_MOVE, CALL_MOVE, RAISE_MOVE, DRAW_MOVE, WHO, WHEN, SIZE, SIZE_TO_POT = range(MOVE_WIDTH)

STREETS = np.arange(MAX_STREETS, dtype=np.float32) / MAX_STREETS


@kernel
def against(amount: Float32, scale: Float32) -> Float32:
    """Map the ratio `amount : scale` into 0 to 1, without clipping large amounts."""
    share: Float32 = amount / (amount + (scale + TINY))
    return share


@kernel
def put_cards(out: Array[Float32], start: int, cards: int) -> None:
    while cards:
        bit = lowest_bit(cards)
        cards &= cards - 1
        suit, rank = bit // SUIT_BITS, bit % SUIT_BITS
        out[start + (suit * RANKS + rank if rank < RANKS else FIRST_JOKER + suit)] = 1


@kernel
def top_card(cards: int) -> int:
    """Return the mask of the card that is first in `View.hole`: highest by rank, then by suit."""
    if cards & BOTH_JOKERS:
        return 1 << highest_bit(cards & BOTH_JOKERS)
    rank = highest_bit(ranks_held(cards)[0] & ALL_RANKS)
    return 1 << highest_bit(cards & EVERY_SUIT << rank)


@kernel(inline=True)
def put_history(
    plan: Plan, view: ViewRecord, out: Array[Float32], start: int, order: Array[int]
) -> None:
    """Write the latest moves. `order` holds each seat's number, counted from the observer."""
    blinds, per_seat = TYPICAL * view.big_blind, 1 / plan.seats
    for age in range(min(view.history_length, plan.history)):
        move = view.history[view.history_length - 1 - age]
        row = part(out, start + age * MOVE_WIDTH, MOVE_WIDTH)
        row[WHO], row[WHEN] = order[move.seat] * per_seat, STREETS[move.street]
        if move.kind == DREW:
            row[DRAW_MOVE], row[SIZE] = 1, move.amount / plan.draw_cards
        else:
            raised = (move.kind == BET) | (move.kind == RAISED)
            row[CALL_MOVE + raised - (move.kind == FOLDED)] = 1  # a fold's place is before a call's
            row[SIZE] = against(move.amount, blinds)
            row[SIZE_TO_POT] = against(move.amount, view.pot)
