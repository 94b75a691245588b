"""Counting a tracker's statistics from hand records, as a run counts them during play."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot.records import Array, dtype_of
from arena.bot.view_record import BET, CALLED, RAISED
from arena.engine.state import Hand
from arena.history.record import HandRecord
from arena.history.referee import Referee
from arena.history.referee_kernel import ALLOWED, MUCK, PackedAction, Replay, play_actions
from arena.jit.decorator import kernel, unchecked
from arena.tournament.buckets import DEPTH_COUNT, depth_of, position_in
from arena.tournament.stats.tracker import SPOTS, Counts, count_hand, count_move


@kernel
def counts_of(hand: Hand, counts: Array[Counts], rows: Array[int], big: int, seat: int) -> Counts:
    position = position_in(hand, seat, big - 1, big)
    return counts[rows[seat] * SPOTS + position * DEPTH_COUNT + depth_of(hand, seat)]


@kernel
def track_actions(
    replay: Replay,
    moves: Array[PackedAction],
    counts: Array[Counts],
    rows: Array[int],
    awards: Array[int],
    big: int,
) -> int:
    """Play a whole hand, and add each seat's play to the row of `counts` that `rows` gives it.

    `big` is the seat of the big blind.
    """
    hand, spoke, paid, raised = replay.hand, 0, 0, 0
    for index in range(len(moves)):
        before, could_raise, replay.position = hand.moves, hand.can_raise, index
        if moves[index].kind == MUCK:  # a player who mucks has still been to the showdown
            continue
        refusal = play_actions(replay, moves, index + 1)
        if refusal:
            return refusal
        if hand.moves > before:
            move = hand.history[hand.history_length - 1]
            count_move(counts_of(hand, counts, rows, big, move.seat), hand, could_raise)
            if move.street == 0:
                spoke |= 1 << move.seat
                raised |= (move.kind == BET or move.kind == RAISED) << move.seat
                paid |= raised | (move.kind == CALLED) << move.seat
    for seat in range(hand.seats):
        hand.won[seat] = awards[seat]
        count_hand(counts_of(hand, counts, rows, big, seat), hand, seat, spoke, paid, raised)
    return ALLOWED


_track: Any = unchecked(track_actions)


def _big_blind(record: HandRecord) -> int:
    """Return who is in the big blind: the first player, heads-up or if the small blind is dead."""
    assert record.site
    first, second = record.blinds[:2]
    is_small = first != record.site.big_blind or first == second
    return int(len(record.blinds) > 2 and bool(second) and is_small)


def track(record: HandRecord, counts: NDArray[np.int64], rows: list[int]) -> None:
    """Add a site's hand to `counts`, whose rows are in `TRACKER_SHAPE`. `rows` are by player."""
    assert record.site
    records = counts.reshape(-1).view(dtype_of(Counts))
    awards = np.array(record.site.awards)
    Referee(record).play_with(_track, records, np.array(rows), awards, _big_blind(record))
