"""What a step will need of the next episodes. See `arena.tournament.prefetch`."""

from arena.bot.records import offset_of
from arena.bot.view_record import Shown
from arena.engine.view import MOVE_BYTES
from arena.envs.kernel.state import Episode
from arena.jit.decorator import kernel
from arena.jit.intrinsics import lines, prefetcher
from arena.tournament.batch import Batch
from arena.tournament.prefetch import (
    STRETCH,
    TABLE_IN_USE,
    TABLE_SIZE,
    in_table,
    prefetch_stretch,
    want,
)
from arena.tournament.rounds import TABLE_BYTES
from arena.tournament.state import Entry, Setup, Tournament

TYPICAL_SEATS, TYPICAL_PRIZES, TYPICAL_MOVES = 6, 2, 5
TYPICAL_MEMORY = 2 * STRETCH  # of a bot
CLOCK_BYTES = offset_of(Tournament, "field") + 8
SHOWN_END = in_table("to_seat") + offset_of(Shown, "offer")
LONGEST = 6144  # bytes: of a larger field's entries, only the start is fetched


def table_lines(first: str, last: str, size: int = 8 * TYPICAL_SEATS) -> list[int]:
    """From one field of a table's hand, to `size` bytes into another."""
    return lines(in_table(first), in_table(last) + size)


# Every decision needs the first two of these. The end of a hand needs the rest.
prefetch_betting = prefetcher(*table_lines("recording", "committed"))
prefetch_notices = prefetcher(
    *table_lines("up_cards", "payouts", 8 * TYPICAL_PRIZES),
    *lines(in_table("to_seat"), SHOWN_END),
    *table_lines("history", "history", TYPICAL_MOVES * MOVE_BYTES),
)
prefetch_clock = prefetcher(*lines(0, CLOCK_BYTES))
prefetch_showdown = prefetcher(
    *lines(0, in_table("deck")),
    *table_lines("carried", "pot_winners"),
    *table_lines("starting_stacks", "starting_stacks"),
)
prefetch_deal = prefetcher(*table_lines("deck", "blinds"), *table_lines("shown", "shown"))
prefetch_counts = prefetcher(offset_of(Entry, "decisions"), offset_of(Entry, "later_folds"))
prefetch_line = prefetcher(0)
read_stretch = prefetcher(*lines(0, STRETCH), load=True)


@kernel(inline=True)
def want_episode(
    setup: Setup, batch: Batch, episode: Episode, like: Tournament, distance: int
) -> None:
    """Bots play whole hands between a learner's turns, and so use most of a tournament. This is for
    the one that lies `distance` bytes after the one in play, and is laid out `like` any other."""
    table = distance + like.tables.offset + episode.table * TABLE_SIZE
    batch.wanted_count = 0
    if setup.entrants <= setup.seats:
        size = 8 * setup.scratch_size
        for player in range(setup.entrants):
            start = distance + like.scratch.offset + player * size
            want(
                batch, start, start + min(size, TYPICAL_MEMORY) * (player != episode.first_learner)
            )
        want(batch, distance + like.prizes.offset, distance + like.out.offset)
    want(batch, distance, distance + CLOCK_BYTES)
    want(batch, table, table + SHOWN_END)
    want(batch, table + TABLE_BYTES, table + TABLE_IN_USE)


@kernel(inline=True)
def read_wanted(batch: Batch, tournament: Tournament) -> None:
    """What there were too few decisions to ask for. A table's long history follows all that
    `want_episode` lists, so no stretch goes past the end of the tournament."""
    for i in range(batch.wanted_count):
        read_stretch(tournament, batch.wanted[i])
    batch.wanted_count = 0


@kernel(inline=True)
def prefetch_entries(tournament: Tournament) -> None:
    for offset in range(tournament.prizes.offset, min(tournament.tables.offset, LONGEST), STRETCH):
        prefetch_stretch(tournament, offset)
