"""The luck of hitting the board: a hand is paid off when a rival makes one that is second best."""

import math

from arena.bot.records import Array, Record, size_of
from arena.bot.view_record import MAX_SEATS
from arena.cards.high import ACE, category_of, main_ranks, ranks_held, suit_ranks, top
from arena.cards.rankings import is_high, rank_sevens
from arena.engine.state import NOBODY, OVER, Hand, has
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, part, scratch, zero_bytes
from arena.tournament.batch import Batch
from arena.tournament.icm import CASES, fill_cases, seat_cases
from arena.tournament.luck.deals import MAX_DEALS, deal_ints, list_deals, rank_on_boards
from arena.tournament.luck.terms import (
    HIT_KINDS,
    HIT_RNG,
    HITS,
    ONLOOKER,
    PLAYER,
    RIVAL,
    aggression,
    looseness,
    luck_at,
    new_cases,
    one_rng,
    row_of,
    seed_rng,
    value_pots,
)
from arena.tournament.state import Setup, Table, Tournament

# How hard a hand is to let go of, in whole numbers so that sums do not depend on their order.
TWO_PAIR_OR_BETTER, TOP_PAIR, SECOND_PAIR, LOW_PAIR, FLUSH_DRAW, ACE_HIGH = 20, 16, 11, 8, 6, 3
UNIT = 1 / TWO_PAIR_OR_BETTER
STAKES = 3  # the pot, some more bets with it, and the whole of the shorter stack


class Duel(Record):
    """One player against one rival: each measure on the real board, less its mean over others."""

    stickiness: float
    # The rest count only boards on which the player is ahead.
    ahead: float  # its stickiness
    well_ahead: float  # that, squared
    paid_off: float  # the product of both players' stickiness
    cooler: float  # that, squared


DUELS = MAX_SEATS * MAX_SEATS
DUELS_BYTES = DUELS * size_of(Duel)
all_duels, seat_deal_ints = scratch(Duel, DUELS), scratch(int, MAX_SEATS * MAX_DEALS)


@kernel(inline=True)
def stickiness(hole: int, board: int, value: int, board_value: int, more_to_come: bool) -> int:
    """Rate how hard a hand is to fold, by what its hole cards add to the board."""
    gain, own = category_of(value) - category_of(board_value), ranks_held(hole)[0]
    if gain > 1:
        return TWO_PAIR_OR_BETTER
    if gain == 1:
        pair = top(main_ranks(value) & own & ~main_ranks(board_value))
        overcards = count_bits(ranks_held(board)[0] & -(pair << 1))
        return TOP_PAIR if overcards == 0 else SECOND_PAIR if overcards == 1 else LOW_PAIR
    drawing = False
    for suit in range(4):
        drawing |= (suit_ranks(hole, suit) != 0) & (count_bits(suit_ranks(hole | board, suit)) == 4)
    return FLUSH_DRAW if drawing & more_to_come else ACE_HIGH if own & ACE else 0


@kernel(inline=True)
def add_to_duel(
    duel: Duel,
    weight: float,
    own: Array[int],
    theirs: Array[int],
    own_values: Array[int],
    their_values: Array[int],
) -> None:
    """Add some boards to a duel, given both players' stickiness and hands on each."""
    sticky = ahead = well_ahead = paid_off = cooler = 0
    for i in range(len(own)):
        leading = own[i] * (own_values[i] > their_values[i])
        both = leading * theirs[i]
        sticky, ahead, well_ahead = sticky + own[i], ahead + leading, well_ahead + leading * leading
        paid_off, cooler = paid_off + both, cooler + both * both
    duel.stickiness += weight * UNIT * sticky
    duel.ahead += weight * UNIT * ahead
    duel.well_ahead += weight * UNIT**2 * well_ahead
    duel.paid_off += weight * UNIT**2 * paid_off
    duel.cooler += weight * UNIT**4 * cooler


@kernel(separate=True, vectors=True)
def add_boards(hand: Hand, boards: Array[int], weight: float, duels: Array[Duel]) -> None:
    """Add some boards, each with this weight, to the duels of all who can still bet."""
    count, more_to_come = len(boards), count_bits(hand.board) < hand.rules.board_cards
    alone, all_values, all_stickiness = deal_ints(), seat_deal_ints(), seat_deal_ints()
    rank_sevens(boards, boards, alone)
    for seat in range(hand.seats):
        if has(hand.active, seat):
            values, hole = part(all_values, seat * count, count), hand.hole[seat]
            sticky = part(all_stickiness, seat * count, count)
            rank_on_boards(hand, seat, hand.rules.ranking, boards, values)
            for i in range(count):
                sticky[i] = stickiness(hole, boards[i], values[i], alone[i], more_to_come)
    for seat in range(hand.seats):
        for rival in range(hand.seats if has(hand.active, seat) else 0):
            if rival != seat and has(hand.active, rival):
                add_to_duel(
                    duels[seat * MAX_SEATS + rival],
                    weight,
                    part(all_stickiness, seat * count, count),
                    part(all_stickiness, rival * count, count),
                    part(all_values, seat * count, count),
                    part(all_values, rival * count, count),
                )


@kernel
def value_duel(
    setup: Setup, tournament: Tournament, table: Table, seat: int, rival: int, values: Array[float]
) -> None:
    """Value the table if a seat wins each of the STAKES, and then if its rival does."""
    hand, gains = table.hand, new_cases()
    behind = min(hand.stacks[seat], hand.stacks[rival])
    more = min(behind, math.sqrt(float(behind) * hand.pot))
    fill_cases(gains, 0, 0.0)
    gains[0], gains[1], gains[2] = hand.pot, hand.pot + more, hand.pot + behind
    gains[STAKES + 1], gains[STAKES + 2] = -more, -behind
    value_pots(setup, tournament, table, seat, rival, gains, values)


@kernel
def credit_duel(
    setup: Setup,
    batch: Batch,
    tournament: Tournament,
    table: Table,
    player: int,
    rival: int,
    duel: Duel,
    values: Array[float],
    first: int,
) -> None:
    """Add the luck of one player's hand against one rival's to everybody's terms.

    `values` is from `value_duel`, and the cases in which this player wins start at `first`.
    """
    hand = table.hand
    last_street = hand.street == hand.rules.street_count - 1
    for seat in range(hand.seats):
        if has(table.occupied, seat):
            role = PLAYER if seat == player else RIVAL if seat == rival else ONLOOKER
            terms = luck_at(setup, batch, tournament, hand, seat).terms[HITS + role * HIT_KINDS :]
            worth = part(values, row_of(table, seat), CASES)
            wins, loses = worth[first], worth[STAKES - first]
            bets, stack = worth[first + 1] - wins, worth[first + 2] - wins
            terms[0] += duel.stickiness * (wins - loses) / (count_bits(hand.active) - 1)
            terms[1] += duel.ahead * bets
            terms[2] += duel.ahead * bets * looseness(tournament, hand, rival)
            terms[3] += duel.ahead * bets * aggression(tournament, hand, rival)
            terms[4] += duel.well_ahead * stack
            terms[5] += duel.paid_off * bets
            terms[6] += duel.paid_off * bets * last_street
            terms[7] += duel.paid_off * bets * (hand.aggressor != NOBODY)
            terms[8] += duel.paid_off * stack
            terms[9] += duel.cooler * stack


@kernel(separate=True)
def credit_hits(
    setup: Setup,
    batch: Batch,
    tournament: Tournament,
    table: Table,
    old_board: int,
    stub: int,
    samples: int,
) -> None:
    """Add the luck of hitting the cards that have just been added to `old_board` from `stub`."""
    hand, rng, duels = table.hand, one_rng()[0], all_duels()
    if hand.phase == OVER or not is_high(hand.rules.ranking):
        return
    if hand.rules.last_draw or hand.rules.hole_cards != hand.rules.streets[0].down:
        return  # the players' own cards may have changed too
    seed_rng(rng, hand, HIT_RNG)
    zero_bytes(duels, DUELS_BYTES)
    boards, values = deal_ints(), seat_cases()
    boards[0] = hand.board
    add_boards(hand, part(boards, 0, 1), 1.0, duels)
    count = list_deals(rng, old_board, stub, count_bits(hand.board ^ old_board), samples, boards)
    add_boards(hand, part(boards, 0, count), -1 / count, duels)
    for seat in range(hand.seats):
        for other in range(seat if has(hand.active, seat) else 0):
            if has(hand.active, other):
                value_duel(setup, tournament, table, seat, other, values)
                for first in range(0, 2 * STAKES, STAKES):
                    player, rival = (other, seat) if first else (seat, other)
                    duel = duels[player * MAX_SEATS + rival]
                    credit_duel(setup, batch, tournament, table, player, rival, duel, values, first)
