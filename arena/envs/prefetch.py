"""What a step will need of the next episodes. See `arena.tournament.prefetch`."""

from arena.bot.layout import Field, Shown
from arena.bot.records import Array, Float32, offset_of
from arena.encoding.plan import CALL
from arena.engine.state import next_seat, several
from arena.envs.state import Episode
from arena.intrinsics import CACHE_LINE, lines, prefetcher
from arena.jit import kernel
from arena.tournament.batch import Batch
from arena.tournament.prefetch import (
    STRETCH,
    TABLE_IN_USE,
    TABLE_SIZE,
    in_table,
    prefetch_stretch,
    want,
)
from arena.tournament.state import Entry, Tournament, entries_of, tables_of

USUAL_PRIZES = 3
LONGEST = 6144  # bytes: of anything longer, only the start is fetched

prefetch_clock = prefetcher(*lines(0, offset_of(Tournament, "field") + offset_of(Field, "weights")))
prefetch_betting = prefetcher(
    *lines(0, in_table("deck")),
    *lines(in_table("phase"), in_table("payouts") + 8 * USUAL_PRIZES),
    *lines(in_table("to_seat"), in_table("to_seat") + offset_of(Shown, "field")),
    *lines(in_table("history"), TABLE_IN_USE),
)
prefetch_dealing = prefetcher(*lines(in_table("deck"), in_table("phase")))
prefetch_entry = prefetcher(*lines(offset_of(Entry, "agent"), offset_of(Entry, "head")))
prefetch_line = prefetcher(0)
read_stretch = prefetcher(*range(0, STRETCH, CACHE_LINE), insisting=True)


@kernel(inline=True)
def want_episode(batch: Batch, episode: Episode, tables_offset: int, distance: int) -> None:
    """Bots play whole hands between a learner's turns, and so use all of a tournament. This is for
    the one that lies `distance` bytes after the one in play."""
    table = distance + tables_offset + episode.table * TABLE_SIZE
    batch.wanted_count = 0
    want(batch, distance, distance + min(tables_offset, LONGEST))
    want(batch, table, table + TABLE_IN_USE)


@kernel(inline=True)
def read_wanted(batch: Batch, tournament: Tournament) -> None:
    """What there were too few decisions to ask for. A table's long history follows all that
    `want_episode` lists, so no stretch goes past the end of the tournament."""
    for i in range(batch.wanted_count):
        read_stretch(tournament, batch.wanted[i])
    batch.wanted_count = 0


@kernel(inline=True)
def prefetch_turn(episode: Episode, tournament: Tournament, tables_offset: int) -> None:
    """The clock, and what any decision needs of the table. It reads neither."""
    prefetch_clock(tournament, 0)
    prefetch_betting(tournament, tables_offset + episode.table * TABLE_SIZE)


@kernel(inline=True)
def prefetch_sequel(episode: Episode, tournament: Tournament, chosen: int) -> None:
    """After `prefetch_turn`. Between learners, most actions only pass the turn to the next."""
    table = tables_of(tournament)[episode.table]
    hand = table.hand
    if (chosen <= CALL) & (not several(hand.to_act)):
        prefetch_dealing(table, 0)
        stop = min(tournament.tables.offset, LONGEST)
        for offset in range(tournament.prizes.offset, stop, STRETCH):
            prefetch_stretch(tournament, offset)
    else:
        following = hand.players[next_seat(hand.active | 1, hand.seat)]
        prefetch_entry(entries_of(tournament)[episode.player], 0)
        prefetch_entry(entries_of(tournament)[max(following, 0)], 0)
        prefetch_line(tournament, tournament.open_tables.offset)


@kernel(inline=True)
def prefetch_observation(out: Array[Float32]) -> None:
    for offset in range(0, min(4 * len(out), LONGEST), STRETCH):
        prefetch_stretch(out, offset)
