"""A number for all that a seat has seen in a hand, by which a table of strategies is looked up."""

import numpy as np

from arena.bot.view_record import ViewRecord
from arena.cards.streams import RNG_STEP, mix
from arena.engine.state import next_seat
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits


@kernel
def hashed(so_far: np.uint64, value: int) -> np.uint64:
    return mix(so_far + RNG_STEP + np.uint64(value))


@kernel
def information_hash(view: ViewRecord) -> int:
    """Hash a seat's cards, the open cards and the moves, in their order.

    Seats count from the button, so the result is the same wherever that is. Saved strategies hold
    these numbers, so the way in which they are made is a part of that file format.
    """
    result, seat = hashed(np.uint64(0), view.hole), view.button
    for _ in range(count_bits(view.dealt)):
        seat = next_seat(view.dealt, seat)
        result = hashed(hashed(result, seat == view.seat), view.up_cards[seat])
    for street in range(1, view.street + 1):
        result = hashed(hashed(result, view.hole_before[street]), view.up_before[street])
    for i in range(count_bits(view.board)):
        result = hashed(result, view.board_order[i])
    for i in range(view.history_length):
        result = hashed(hashed(result, view.history[i].kind), view.history[i].amount)
    return np.int64(result)  # type: ignore[return-value]
