"""What one seat may know of a hand."""

import numpy as np

from arena.bot.layout import NO_OFFER, Move, Public, ViewRecord
from arena.bot.records import dtype_of, offset_of, size_of
from arena.cards.streams import mix
from arena.engine.state import Hand
from arena.intrinsics import copy_bytes
from arena.jit import kernel

PUBLIC_BYTES = size_of(Public)
HISTORY_OFFSET = offset_of(ViewRecord, "history")
MOVE_BYTES = dtype_of(Move).itemsize


@kernel(inline=True)
def fill_view(view: ViewRecord, hand: Hand, seat: int, stream: np.uint64) -> None:
    """Copy what is public, and add the seat's own cards and random stream."""
    copy_bytes(view, hand, PUBLIC_BYTES)
    copy_bytes(view.history, hand.history, hand.history_length * MOVE_BYTES)
    view.hole, view.stack, view.offer = hand.hole[seat], hand.stacks[seat], NO_OFFER
    # New dice for each decision: what a bot rolled before does not shift what it rolls now.
    view.dice.state = mix(stream + np.uint64(hand.hand_number << 32 | hand.moves))


@kernel
def view_size(view: ViewRecord) -> int:
    return HISTORY_OFFSET + view.history_length * MOVE_BYTES
