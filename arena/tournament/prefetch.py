"""Asking for memory ahead of its use. A wrong guess costs time, and changes no result.

Neither a large field nor a thousand tournaments fit the processor's own cache. It stalls on a long
burst of requests, or drops them. So what will be needed next is put on a list, in stretches of a
few cache lines, and each decision of the hand in play asks for a little of it.
"""

from arena.bot.records import CACHE_LINE, dtype_of, offset_of
from arena.engine.state import Hand
from arena.engine.view import MOVE_BYTES
from arena.jit.decorator import kernel
from arena.jit.intrinsics import lines, prefetcher
from arena.tournament.batch import MAX_WANTED, Batch
from arena.tournament.rounds import TABLE_BYTES
from arena.tournament.state import (
    Entry,
    Setup,
    Table,
    Tournament,
    bots_of,
    entries_of,
    open_tables_of,
    tables_of,
)

STRETCH = 4 * CACHE_LINE
STRETCHES_A_DECISION = 3
TYPICAL_MOVES = 10
MAX_MEMORY = 10 * CACHE_LINE  # of a bot


def in_table(field: str) -> int:
    """The offset of a field of its hand."""
    return offset_of(Table, "hand") + offset_of(Hand, field)


TABLE_SIZE, ENTRY_SIZE = dtype_of(Table).itemsize, dtype_of(Entry).itemsize
TABLE_IN_USE = TABLE_BYTES + TYPICAL_MOVES * MOVE_BYTES

prefetch_stretch = prefetcher(*lines(0, STRETCH))


@kernel(inline=True)
def want(batch: Batch, start: int, stop: int) -> None:
    """List some bytes, counted from the start of the tournament in play, if there is room."""
    count = batch.wanted_count
    while start < stop and count < MAX_WANTED:
        batch.wanted[count] = start
        count, start = count + 1, start + STRETCH
    batch.wanted_count = count


@kernel(inline=True)
def prefetch_wanted(batch: Batch, tournament: Tournament) -> None:
    """The latest to be listed come first."""
    for _ in range(STRETCHES_A_DECISION):
        if batch.wanted_count:
            batch.wanted_count -= 1
            prefetch_stretch(tournament, batch.wanted[batch.wanted_count])


@kernel(separate=True)
def look_ahead(setup: Setup, batch: Batch, tournament: Tournament) -> None:
    """Before a field's table plays. The last open table follows it, and then the one before that.
    A table says which entries are needed, and an entry says which memory."""
    tables, open_tables = tables_of(tournament), open_tables_of(tournament)
    last = tournament.open_count - 1
    playing, following = tables[batch.table].hand, tables[open_tables[last]].hand
    start = tournament.tables.offset + open_tables[max(last - 1, 0)] * TABLE_SIZE
    batch.wanted_count = 0
    want(batch, start, start + TABLE_IN_USE)
    for seat in range(setup.seats):
        start = tournament.entries.offset + max(following.players[seat], 0) * ENTRY_SIZE
        want(batch, start, start + 1)
    for seat in range(setup.seats):
        player = max(playing.players[seat], 0)
        size = 8 * bots_of(setup)[entries_of(tournament)[player].agent].memory_size
        if size > CACHE_LINE:
            start = tournament.scratch.offset + 8 * player * setup.scratch_size
            want(batch, start, start + min(size, MAX_MEMORY))
