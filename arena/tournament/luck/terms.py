"""The terms in which an entry's luck is measured, and what they all need. See docs/luck.md.

Each term is a sum over cards dealt: some value with the cards that came, less its mean over those
that might have come. That has a mean of zero however crude the value, on one condition: nothing
else that goes into the value may depend on those cards.
"""

from typing import Annotated

from arena.bot.records import Array, Record
from arena.bot.view_record import MAX_SEATS, Rng
from arena.cards.streams import philox
from arena.engine.state import Hand, has
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, part, scratch, span_reader
from arena.jit.vectors import store_vector
from arena.tournament.batch import Batch
from arena.tournament.field_equity import curve_equity
from arena.tournament.icm import (
    CASES,
    fill_cases,
    icm_at_one_table,
    icm_of_cases,
    load_cases,
    seat_cases,
)
from arena.tournament.state import Setup, Table, Tournament, entries_of, prizes_of

# All-ins. The first is their luck in equity, and the others bend it to what a bot makes of chips.
ALL_IN, CHIPS, MIDDLING_STACK, SHORT_STACK, SURVIVAL, HIGH_BLINDS, LOOSE_LEFT, AGGRESSIVE_LEFT = (
    range(8)
)
# The pot as it stands when cards come, with betting still to follow.
FLOP, TURN, LATER_STREET, FLOP_BEHIND, TURN_BEHIND, LOOSE_POT, OTHERS_POT = range(8, 15)
# Hitting the board: by role, then by kind. Hole cards: by role, spot and kind.
ROLES, HIT_KINDS, HOLE_SPOTS, HOLE_KINDS = 3, 10, 4, 8
PLAYER, RIVAL, ONLOOKER = range(ROLES)
HITS = OTHERS_POT + 1
HOLES = HITS + ROLES * HIT_KINDS
# All of the above for a whole hand, weighed by how things stood before it.
BY_STACK = HOLES + ROLES * HOLE_SPOTS * HOLE_KINDS
BY_BLINDS, OF_THE_LOOSE, OF_THE_AGGRESSIVE, JACKPOT, DETAILS = range(BY_STACK + 1, BY_STACK + 6)

# It matters who has the chips, so each bot of a small line-up has terms in the others' luck: a set
# for before the bubble, and one for from then on.
ITS_CHIPS, ITS_SURVIVAL, ITS_LUCK, ITS_LUCK_BY_STACK, LUCK_AGAINST_IT, RIVAL_KINDS = range(6)
RIVAL_TERMS, MAX_RIVALS = 2 * RIVAL_KINDS, 8

TYPICAL_VPIP, TYPICAL_PFR, TYPICAL_HANDS = 0.4, 0.25, 2  # what a player counts as before it is seen
STREET_RNG, HOLE_RNG, HIT_RNG, RNG_USES = range(4)


class Range(Record):
    """A read on how widely a player does something, as the logarithm of a multiple of the usual."""

    overall: float
    by_spot: Annotated[Array[float], HOLE_SPOTS]


class Luck(Record):
    """An entry's luck, in cents, and the reads on it."""

    terms: Annotated[Array[float], DETAILS]
    rivals: Annotated[Array[float], MAX_RIVALS * RIVAL_TERMS]
    total: float  # of the terms, weighted, before this hand
    plays: Range
    raises: Range


luck_of = span_reader(Batch, "luck", Luck)
seat_floats = scratch(float, MAX_SEATS)
seat_ints = scratch(int, MAX_SEATS)
one_rng = scratch(Rng, 1)
new_cases = scratch(float, CASES)


@kernel
def luck_at(setup: Setup, batch: Batch, tournament: Tournament, hand: Hand, seat: int) -> Luck:
    return luck_of(batch)[(tournament.number - batch.first) * setup.entrants + hand.players[seat]]


@kernel
def rival_term(setup: Setup, tournament: Tournament, hand: Hand, seat: int) -> int:
    """Where the terms for the bot in a seat start."""
    late = tournament.players_left <= setup.paid_places + 1
    return RIVAL_TERMS * entries_of(tournament)[hand.players[seat]].agent + RIVAL_KINDS * late


@kernel
def seed_rng(rng: Rng, hand: Hand, use: int) -> None:
    """Seed the stream that samples other deals.

    Key the sampling by deal, table, hand and move. The deck counts its blocks up from zero, so the
    negative ones are free.
    """
    deck, block = hand.deck, -1 - use - RNG_USES * hand.moves
    rng.state = philox(deck.key, deck.deal, deck.table, deck.hand, block)[0]


@kernel
def chips_dealt_in(hand: Hand) -> int:
    chips = 0
    for seat in range(hand.seats):
        chips += hand.starting_stacks[seat]
    return chips


@kernel
def looseness(tournament: Tournament, hand: Hand, seat: int) -> float:
    """How much more often than is usual a player has paid to play, in its earlier hands."""
    entry = entries_of(tournament)[hand.players[seat]]
    hands = entry.first_street_hands
    return (entry.vpip_hands - TYPICAL_VPIP * hands) / (hands + TYPICAL_HANDS)


@kernel
def aggression(tournament: Tournament, hand: Hand, seat: int) -> float:
    """How much more often than is usual a player has raised, in its earlier hands."""
    entry = entries_of(tournament)[hand.players[seat]]
    hands = entry.first_street_hands
    return (entry.pfr_hands - TYPICAL_PFR * hands) / (hands + TYPICAL_HANDS)


@kernel
def value_alone(setup: Setup, tournament: Tournament, chips: float) -> float:
    """Return a stack's worth in cents where the others do not matter: for cash, or in a field."""
    return 100 * (chips if setup.cash else curve_equity(tournament.field, chips))


@kernel
def list_prizes(setup: Setup, tournament: Tournament, table: Table, prizes: Array[float]) -> int:
    """List the prizes that are left at a final table, and return their number."""
    paid = min(count_bits(table.occupied), setup.paid_places)
    for place in range(paid):
        prizes[place] = prizes_of(tournament)[place]
    return paid


@kernel
def bounties_with(setup: Setup, tournament: Tournament, chips: float) -> float:
    """Return a stack's share of the bounties still to be won, which go with the chips."""
    return setup.bounty * tournament.players_left * chips / tournament.field.chips


@kernel(separate=True)
def value_seats(
    setup: Setup, tournament: Tournament, table: Table, stacks: Array[float], values: Array[float]
) -> None:
    """What each seat would be worth, in cents, if the hand left it with these stacks.

    The other tables count as they stood before this round, for they may be at any point in it.
    """
    seats = table.hand.seats
    if setup.cash or tournament.tables_left > 1:
        for seat in range(seats):
            values[seat] = value_alone(setup, tournament, stacks[seat])
    else:
        packed, prizes, equities, players = seat_floats(), seat_floats(), seat_floats(), 0
        for seat in range(seats):
            if has(table.occupied, seat):
                packed[players] = stacks[seat]
                players += 1
        paid = list_prizes(setup, tournament, table, prizes)
        icm_at_one_table(part(packed, 0, players), part(prizes, 0, paid), equities)
        for seat in range(seats - 1, -1, -1):
            players -= has(table.occupied, seat)
            values[seat] = equities[players] if has(table.occupied, seat) else 0.0
    for seat in range(seats if setup.bounty else 0):
        values[seat] += bounties_with(setup, tournament, stacks[seat])


@kernel
def row_of(table: Table, seat: int) -> int:
    """Return where a seat's row starts, among those that `value_pots` fills."""
    return CASES * count_bits(table.occupied & (1 << seat) - 1)


@kernel(separate=True)
def value_pots(
    setup: Setup,
    tournament: Tournament,
    table: Table,
    player: int,
    rival: int,
    gains: Array[float],
    values: Array[float],
) -> None:
    """Do as `value_seats` does for CASES ways in which two seats may settle a pot.

    In each, the player's stack changes by one of `gains`, and the rival has the rest of the pot.
    """
    hand, players = table.hand, count_bits(table.occupied)
    stacks, gain = part(seat_cases(), 0, CASES * players), load_cases(gains, 0)
    for seat in range(hand.seats):
        if has(table.occupied, seat):
            fill_cases(stacks, row_of(table, seat), hand.stacks[seat])
    own, theirs = row_of(table, player), row_of(table, rival)
    store_vector(stacks, own, load_cases(stacks, own) + gain)
    store_vector(stacks, theirs, load_cases(stacks, theirs) + float(hand.pot) - gain)
    if setup.cash or tournament.tables_left > 1:
        for i in range(len(stacks)):
            same = i % CASES and stacks[i] == stacks[i - 1]
            values[i] = values[i - 1] if same else value_alone(setup, tournament, stacks[i])
    else:
        prizes = seat_floats()
        icm_of_cases(stacks, part(prizes, 0, list_prizes(setup, tournament, table, prizes)), values)
    for i in range(len(stacks) if setup.bounty else 0):
        values[i] += bounties_with(setup, tournament, stacks[i])
