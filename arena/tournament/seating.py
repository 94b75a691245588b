"""Who sits where: the line-up, the seat draw, balancing and breaking."""

from arena.bot.records import Array
from arena.cards.streams import philox, scale
from arena.engine.state import NOBODY, has, next_seat
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit
from arena.tournament.state import (
    Setup,
    Table,
    Tournament,
    entries_of,
    line_up_of,
    moving_of,
    tables_of,
)

# In the place of a table's number, these mark the random streams that do not deal cards.
LINE_UP_STREAM, SEATING_STREAM, SPIN_STREAM = -1, -2, -3


@kernel
def draw_number(tournament: Tournament, limit: int) -> int:
    tournament.draws += 1
    words = philox(tournament.card_key, tournament.deal, SEATING_STREAM, tournament.draws, 0)
    return scale(words[0], limit)


@kernel(separate=True)
def rotate_line_up(setup: Setup, tournament: Tournament) -> None:
    """Give each entry its bot. Bots repeat in turn to fill the field; if there are more bots than
    entrants, they take turns to sit out.

    Over each cycle of tournaments every bot has every seat once. Each cycle has a new random
    order, for it matters who sits on your left.
    """
    line_up, order = line_up_of(setup), moving_of(tournament)
    size = max(len(line_up), setup.entrants)
    cycle, turn = divmod(tournament.deal, size)
    for i in range(size):
        j = scale(philox(tournament.card_key, cycle, LINE_UP_STREAM, i, 0)[0], i + 1)
        order[i] = order[j]
        order[j] = line_up[i % len(line_up)]
    for player in range(setup.entrants):
        entries_of(tournament)[player].agent = order[(player + turn) % size]


@kernel
def sit(tournament: Tournament, player: int, number: int, seat: int) -> None:
    table, entry = tables_of(tournament)[number], entries_of(tournament)[player]
    table.occupied |= 1 << seat
    table.hand.players[seat], table.hand.stacks[seat] = player, entry.stack
    entry.table = number


@kernel
def stand(table: Table, seat: int) -> int:
    """Empty a seat. Returns the player who had it."""
    player = table.hand.players[seat]
    table.occupied &= ~(1 << seat)
    table.reentered &= ~(1 << seat)
    table.hand.players[seat], table.hand.stacks[seat], table.hand.dues[seat] = NOBODY, 0, 0
    return player


@kernel
def leave_table(tournament: Tournament, table: Table, seat: int) -> None:
    moving_of(tournament)[tournament.moving_count] = stand(table, seat)
    tournament.moving_count += 1


@kernel
def share_carried_pot(tournament: Tournament, table: Table) -> None:
    """Share a carried pot equally among a table's players, as it cannot move with them."""
    hand = table.hand
    for seat in range(hand.seats):
        if hand.carried and has(table.occupied, seat):
            chips = hand.carried // count_bits(table.occupied >> seat)
            hand.carried -= chips
            hand.stacks[seat] += chips
            entries_of(tournament)[hand.players[seat]].stack += chips


@kernel
def break_table(tournament: Tournament, table: Table) -> None:
    share_carried_pot(tournament, table)
    while table.occupied:
        leave_table(tournament, table, lowest_bit(table.occupied))


@kernel
def vacant(table: Table) -> int:
    return ~table.occupied & ((1 << table.hand.seats) - 1)


@kernel
def seat_at_random(tournament: Tournament, number: int) -> None:
    """Put one of the players on the move in one of a table's empty seats, at random (TDA 11)."""
    moving, seats = moving_of(tournament), vacant(tables_of(tournament)[number])
    choices = count_bits(seats)
    chosen, skipped = divmod(draw_number(tournament, tournament.moving_count * choices), choices)
    for _ in range(skipped):
        seats &= seats - 1
    sit(tournament, moving[chosen], number, lowest_bit(seats))
    tournament.moving_count -= 1
    moving[chosen] = moving[tournament.moving_count]


@kernel(separate=True)
def seat_reentries(tournament: Tournament) -> None:
    """Draw seats for the players who have re-entered.

    Once the tables are balanced, a re-entry draws a table. If that is shorter than the one it
    busted at, it takes any empty seat there. Otherwise it keeps its seat.
    """
    tables = tables_of(tournament)
    for number in range(tournament.tables_left):
        table = tables[number]
        while table.reentered:
            seat, drawn = (
                lowest_bit(table.reentered),
                draw_number(tournament, tournament.tables_left),
            )
            table.reentered &= table.reentered - 1
            if count_bits(tables[drawn].occupied) < count_bits(table.occupied):
                leave_table(tournament, table, seat)
                seat_at_random(tournament, drawn)


@kernel
def move_player(tournament: Tournament, source: Table, number: int) -> None:
    """Move one player from a full table to a short one.

    Whoever is due the big blind takes the seat that will have it soonest (TDA 12). Stud has no
    blinds, but the same seats go round, so there the move is by seat.
    """
    table = tables_of(tournament)[number]
    player = stand(source, next_seat(source.occupied, source.big_blind))
    sit(tournament, player, number, next_seat(vacant(table), table.big_blind))


@kernel
def fill_tables(tournament: Tournament, tables: Array[Table], size: int, keep: int) -> None:
    """Bring tables up to `size`: with those on the move, then from tables that exceed `keep`."""
    source = 0
    for number in range(len(tables)):
        while count_bits(tables[number].occupied) < size:
            if tournament.moving_count:
                seat_at_random(tournament, number)
                continue
            while source < len(tables) and count_bits(tables[source].occupied) <= keep:
                source += 1
            if source == len(tables):
                return
            move_player(tournament, tables[source], number)


@kernel(separate=True)
def balance_tables(setup: Setup, tournament: Tournament) -> None:
    """Break and balance tables, to use as few as will do.

    They end within one player of each other. The last table breaks first.
    """
    players, tables = tournament.players_left, tables_of(tournament)
    while (tournament.tables_left - 1) * setup.seats >= players:
        tournament.tables_left -= 1
        break_table(tournament, tables[tournament.tables_left])
    tables = tables[: tournament.tables_left]
    fewest = players // len(tables)
    # The fullest tables give up players first, so that as few as possible have to move.
    fill_tables(tournament, tables, fewest, fewest + 1)
    fill_tables(tournament, tables, fewest, fewest)
    if fewest < setup.seats:
        fill_tables(tournament, tables, fewest + 1, fewest + 1)


@kernel(separate=True)
def draw_seats(setup: Setup, tournament: Tournament) -> None:
    """Seat everybody afresh and at random, with each table's button at random too."""
    for table in tables_of(tournament):
        break_table(tournament, table)
        table.fresh = True
        table.hand.button = draw_number(tournament, setup.seats)
    balance_tables(setup, tournament)
