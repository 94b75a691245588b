"""Asking for memory ahead of its use.

A thousand tournaments do not fit the processor's own cache, and a step does little work on each.
Waiting for them to be read would take longer than playing them.
"""

from arena.intrinsics import CACHE_LINE, prefetch_line
from arena.jit import kernel
from arena.tournament.rounds import FIELD_BYTES, TABLE_BYTES
from arena.tournament.state import Tournament

MOVES_BYTES, MOST_BYTES = 192, 8192


@kernel(inline=True)
def prefetch_table(tournament: Tournament, table_offset: int) -> None:
    """The first table, and the first few moves of its hand; but not the rest of the field."""
    for offset in range(0, TABLE_BYTES - FIELD_BYTES + CACHE_LINE, CACHE_LINE):
        prefetch_line(tournament, table_offset + offset)
    for offset in range(TABLE_BYTES, TABLE_BYTES + MOVES_BYTES, CACHE_LINE):
        prefetch_line(tournament, table_offset + offset)


@kernel(inline=True)
def prefetch_entries(tournament: Tournament, table_offset: int) -> None:
    """What comes before the tables: the clock, the entries and the bots' memory."""
    for offset in range(0, min(table_offset, MOST_BYTES), CACHE_LINE):
        prefetch_line(tournament, offset)
