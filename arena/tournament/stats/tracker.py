"""Counting what each bot does, by position and stack depth. docs/tracker.md has the terms."""

from typing import Annotated

from arena.bot.records import Array, Record
from arena.bot.view_record import BET, CALLED, CHECKED, DREW, FOLDED, ILLEGAL, RAISED
from arena.engine.state import NOBODY, Hand, has, several
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, span_reader
from arena.tournament.batch import Batch
from arena.tournament.buckets import DEPTH_COUNT, POSITION_COUNT, depth_of, position_of
from arena.tournament.state import Table, Tournament, entries_of

STATS = (
    *("dealt", "vpip", "pfr", "three_bet", "cbet", "fold_to_cbet", "check_raise", "aggression"),
    *("went_to_showdown", "won_at_showdown"),
)
(
    DEALT,
    VPIP,
    PFR,
    THREE_BET,
    CBET,
    FOLD_TO_CBET,
    CHECK_RAISE,
    AGGRESSION,
    WENT_TO_SHOWDOWN,
    WON_AT_SHOWDOWN,
) = range(len(STATS))
SPOTS = POSITION_COUNT * DEPTH_COUNT
TRACKER_SHAPE = (POSITION_COUNT, DEPTH_COUNT, 2, len(STATS))  # of one bot's `Counts`


class Counts(Record):
    """For each statistic, the chances that a bot had, and the times that it took one."""

    chances: Annotated[Array[int], len(STATS)]
    times: Annotated[Array[int], len(STATS)]


tracker_of = span_reader(Batch, "tracker", Counts)


@kernel
def counts_for(batch: Batch, tournament: Tournament, table: Table, seat: int) -> Counts:
    agent = entries_of(tournament)[table.hand.players[seat]].agent
    row = agent * POSITION_COUNT + position_of(table, seat)
    return tracker_of(batch)[row * DEPTH_COUNT + depth_of(table.hand, seat)]


@kernel
def count(counts: Counts, stat: int, had_chance: bool, took_it: bool) -> None:
    counts.chances[stat] += had_chance
    counts.times[stat] += had_chance and took_it


@kernel
def raises_before(hand: Hand, street: int) -> tuple[int, int]:
    """The bets and raises on a street before the latest move, and who made the last of them."""
    raises, raiser = 0, NOBODY
    for i in range(hand.history_length - 1):
        move = hand.history[i]
        if move.street == street and (move.kind == BET or move.kind == RAISED):
            raises, raiser = raises + 1, move.seat
    return raises, raiser


@kernel
def last_move(hand: Hand, seat: int, street: int, end: int) -> int:
    """The kind of a seat's last move on a street, among the first `end` of the history."""
    kind = ILLEGAL
    for i in range(end):
        move = hand.history[i]
        if move.street == street and move.seat == seat:
            kind = move.kind
    return kind


@kernel
def count_move(counts: Counts, hand: Hand, could_raise: bool) -> None:
    """Add the move that has just been made to its player's counts."""
    move = hand.history[hand.history_length - 1]
    if move.kind == DREW:
        return
    raised, folded = move.kind == BET or move.kind == RAISED, move.kind == FOLDED
    raises, raiser = raises_before(hand, move.street)
    if move.street == 0:
        count(counts, THREE_BET, raises == 1 and could_raise, raised)
        return
    count(counts, AGGRESSION, raised or folded or move.kind == CALLED, raised)
    checked = last_move(hand, move.seat, move.street, hand.history_length - 1) == CHECKED
    count(counts, CHECK_RAISE, checked and could_raise, raised)
    if move.street == 1:
        first_raiser = raises_before(hand, 0)[1]
        count(counts, CBET, raises == 0 and move.seat == first_raiser and could_raise, raised)
        count(counts, FOLD_TO_CBET, raises == 1 and raiser == first_raiser, folded)


@kernel
def count_hand(counts: Counts, hand: Hand, seat: int, spoke: int, paid: int, raised: int) -> None:
    """Add a finished hand to a seat's counts. The sets of seats are of the first street."""
    counts.chances[DEALT] += 1
    counts.times[DEALT] += count_bits(hand.dealt)  # for the mean size of its table
    count(counts, VPIP, has(spoke, seat), has(paid, seat))
    count(counts, PFR, has(spoke, seat), has(raised, seat))
    saw_flop = hand.street > 0 and last_move(hand, seat, 0, hand.history_length) != FOLDED
    showed = several(hand.live) and hand.carried == 0 and has(hand.live, seat)
    count(counts, WENT_TO_SHOWDOWN, saw_flop, showed)
    count(counts, WON_AT_SHOWDOWN, showed, hand.won[seat] > 0)


@kernel(separate=True)
def track_move(batch: Batch, tournament: Tournament, table: Table, could_raise: bool) -> None:
    """Count the move that has just been made."""
    hand = table.hand
    seat = hand.history[hand.history_length - 1].seat
    count_move(counts_for(batch, tournament, table, seat), hand, could_raise)


@kernel(separate=True)
def track_hand(batch: Batch, tournament: Tournament, table: Table) -> None:
    """Count a finished hand."""
    hand = table.hand
    for seat in range(hand.seats):
        if has(hand.dealt, seat):
            counts = counts_for(batch, tournament, table, seat)
            count_hand(counts, hand, seat, table.spoke, table.volunteered, table.raised)
