"""The main loop: it plays a batch of tournaments until it needs Python, and can then be resumed."""

from typing import Annotated

from arena.bot.records import Array, dtype_of, size_of
from arena.bot.view_record import ViewRecord
from arena.engine.state import TOURNAMENT_END, TOURNAMENT_START
from arena.engine.view import view_size
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, part
from arena.tournament.batch import (
    DONE,
    EQUITY_UNITS,
    FAULT,
    PAUSED,
    WAITING,
    Batch,
    answers_of,
    deals_of,
    events_of,
    final_equity_of,
    level_equity_of,
    levels_reached_of,
    outbox_of,
    results_of,
    waiting_of,
)
from arena.tournament.field_equity import value_entries
from arena.tournament.play_round import log, play_round, show_turn
from arena.tournament.rounds import finish_round, open_tournament, start_round
from arena.tournament.seating import rotate_line_up
from arena.tournament.state import (
    FINISHED,
    IDLE,
    READY,
    Result,
    Setup,
    Tournament,
    bots_of,
    entries_of,
    equities_of,
    open_tables_of,
    tables_of,
)

Slots = Annotated[Array[Tournament], "strided"]

RESULT_BYTES = size_of(Result)
LONGEST_VIEW = dtype_of(ViewRecord).itemsize


@kernel(separate=True, disjoint=True)
def step_tournament(setup: Setup, batch: Batch, tournament: Tournament) -> int:
    """Play on to the end of the round. Returns DONE, or the reason for stopping short."""
    if tournament.state == READY:
        start_round(setup, tournament)
    status = play_round(setup, batch, tournament)
    if status == DONE:
        finish_round(setup, tournament)
    return status


@kernel
def begin(setup: Setup, batch: Batch, tournament: Tournament) -> None:
    """Open the batch's next tournament in this slot."""
    index = batch.next - batch.first
    tournament.number = tournament.deal = batch.next
    tournament.card_key, tournament.bot_key = batch.card_key, batch.bot_key
    tournament.levels_counted = 0
    batch.next += 1
    if batch.scheduled:
        tournament.deal = deals_of(batch)[index]
        for player in range(setup.entrants):
            agent = results_of(batch)[index * setup.entrants + player].agent
            entries_of(tournament)[player].agent = agent
    else:
        rotate_line_up(setup, tournament)
    open_tournament(setup, tournament)


@kernel
def count_equity(setup: Setup, tournament: Tournament, totals: Array[int], level: int) -> None:
    """Add each entry's equity to its bot's total for a level."""
    value_entries(setup, tournament)
    for player in range(setup.entrants):
        units = equities_of(tournament)[player] / setup.cost * EQUITY_UNITS
        totals[level * len(bots_of(setup)) + entries_of(tournament)[player].agent] += int(
            units + 0.5
        )


@kernel
def collect_results(setup: Setup, batch: Batch, tournament: Tournament) -> None:
    """Copy out a finished tournament's results, and free its slot."""
    row = (tournament.number - batch.first) * setup.entrants
    for player in range(setup.entrants):
        copy_bytes(results_of(batch)[row + player], entries_of(tournament)[player], RESULT_BYTES)
    batch.hands += tournament.hands
    if not setup.cash:
        count_equity(setup, tournament, final_equity_of(batch), tournament.levels_counted)
    tournament.state = IDLE


@kernel
def play_slot(setup: Setup, batch: Batch, tournament: Tournament) -> int:
    """Play one tournament after another in a slot, while the batch has any left."""
    while True:
        if batch.steps_left <= 0 or batch.event_count == len(events_of(batch)):
            return PAUSED
        if tournament.state == IDLE:
            if batch.next == batch.stop:
                return DONE
            begin(setup, batch, tournament)
            if batch.announcing:  # Python must see the line-up before anything else happens
                log(batch, tournament.number, 0, TOURNAMENT_START, 0, 0, batch.slot)
                return WAITING
        elif tournament.state == FINISHED:
            collect_results(setup, batch, tournament)
            if batch.announcing:
                log(batch, tournament.number, 0, TOURNAMENT_END, 0, 0, batch.slot)
        else:
            while tournament.levels_counted <= tournament.level and not setup.cash:
                level = tournament.levels_counted
                count_equity(setup, tournament, level_equity_of(batch), level)
                levels_reached_of(batch)[level] += 1
                tournament.levels_counted += 1
            status = step_tournament(setup, batch, tournament)
            if status != DONE:
                return status
            batch.steps_left -= 1  # a hand may need no decision at all


@kernel
def list_waiting(setup: Setup, batch: Batch, tournament: Tournament) -> None:
    """Post the views of the seats that a tournament waits for. Any without room go next time."""
    outbox = outbox_of(batch)
    for i in range(tournament.open_count):
        if batch.outbox_used + LONGEST_VIEW > len(outbox):
            return
        number = open_tables_of(tournament)[i]
        view = show_turn(batch.seen, setup, tournament, tables_of(tournament)[number])
        size = view_size(view)
        copy_bytes(part(outbox, batch.outbox_used, size), view, size)
        waiting = waiting_of(batch)[batch.waiting_count]
        waiting.start, waiting.end = batch.outbox_used, batch.outbox_used + size
        waiting.entry = (tournament.number - batch.first) * setup.entrants + view.players[view.seat]
        waiting.offer, waiting.slot, waiting.table = view.offer, batch.slot, number
        batch.outbox_used += size
        batch.waiting_count += 1


@kernel
def advance(setups: Array[Setup], batches: Array[Batch], slots: Slots, steps: int) -> int:
    """Take the answers to the last call's waiting seats, and play on.

    Returns DONE when the batch is finished; FAULT if a bot has stopped it; and otherwise
    WAITING, when every slot waits for Python, the event buffer is full or the steps are spent.

    The records come in arrays of one: to pass a bare record from Python takes several microseconds.
    """
    setup, batch = setups[0], batches[0]
    for i in range(batch.waiting_count):
        waiting = waiting_of(batch)[i]
        table = tables_of(slots[waiting.slot])[waiting.table]
        table.answer, table.answered = answers_of(batch)[i], True
    batch.steps_left = steps
    batch.event_count = batch.decision_count = batch.waiting_count = batch.outbox_used = 0
    result = DONE
    for slot in range(len(slots)):
        batch.slot = slot
        status = play_slot(setup, batch, slots[slot])
        if status == FAULT:
            return FAULT
        if status == WAITING:
            list_waiting(setup, batch, slots[slot])
        if status != DONE:
            result = WAITING
    return result
