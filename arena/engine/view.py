"""What one seat may know of a hand."""

import numpy as np

from arena.bot.records import dtype_of, offset_of
from arena.bot.view_record import MoveRecord, ViewRecord
from arena.cards.streams import mix
from arena.engine.state import STREET_BYTES, Hand, view_in
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes

HISTORY_OFFSET = offset_of(ViewRecord, "history")
MOVE_BYTES = dtype_of(MoveRecord).itemsize


@kernel(inline=True)
def view_for(hand: Hand, seat: int, stream: np.uint64) -> ViewRecord:
    """Return a seat's view: all that is public, with its own cards and random stream.

    The view is a part of the hand itself, so a bot that might write to it must be given a copy.
    """
    view = view_in(hand)
    view.hole, view.stack = hand.hole[seat], hand.stacks[seat]
    view.discarded = hand.discarded[seat]
    if hand.later_cards:
        copy_bytes(view.hole_before, hand.pasts[seat].hole_before, STREET_BYTES)
    # Each decision gets a new stream, so what a bot drew before does not shift what it draws now.
    view.seat_rng.state = mix(stream + np.uint64(hand.hand_number << 32 | hand.moves))
    return view


@kernel
def view_size(view: ViewRecord) -> int:
    return HISTORY_OFFSET + view.history_length * MOVE_BYTES


@kernel(inline=True)
def copy_view(copy: ViewRecord, view: ViewRecord) -> None:
    copy_bytes(copy, view, view_size(view))
