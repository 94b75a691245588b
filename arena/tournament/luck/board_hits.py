"""The luck of hitting the board: a hand is paid off when a rival makes one that is second best."""

import math

from arena.bot.records import Array, Record, size_of
from arena.bot.view_record import MAX_SEATS
from arena.cards.high import ACE, category_of, main_ranks, ranks_held, suit_ranks, top
from arena.cards.rankings import is_high, rank_cards, rank_hand
from arena.cards.streams import random_cards
from arena.engine.state import NOBODY, OVER, Hand, has
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, scratch, zero_bytes
from arena.tournament.batch import Batch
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
    one_rng,
    seat_floats,
    seat_ints,
    seed_rng,
    value_pot,
)
from arena.tournament.state import Setup, Table, Tournament

# How hard a hand is to let go of. Two pair or better is 1.
TOP_PAIR, SECOND_PAIR, LOW_PAIR, FLUSH_DRAW, ACE_HIGH = 0.8, 0.55, 0.4, 0.3, 0.15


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
all_duels = scratch(Duel, DUELS)


@kernel
def stickiness(hand: Hand, hole: int, board: int, value: int, board_value: int) -> float:
    """Rate how hard a hand is to fold, from 0 to 1, by what its hole cards add to the board."""
    gain, own = category_of(value) - category_of(board_value), ranks_held(hole)[0]
    if gain > 1:
        return 1.0
    if gain == 1:
        pair = top(main_ranks(value) & own & ~main_ranks(board_value))
        overcards = count_bits(ranks_held(board)[0] & -(pair << 1))
        return TOP_PAIR if overcards == 0 else SECOND_PAIR if overcards == 1 else LOW_PAIR
    if count_bits(board) < hand.rules.board_cards:
        for suit in range(4):
            if suit_ranks(hole, suit) and count_bits(suit_ranks(hole | board, suit)) == 4:
                return FLUSH_DRAW
    return ACE_HIGH if own & ACE else 0.0


@kernel(separate=True)
def add_board(hand: Hand, board: int, weight: float, duels: Array[Duel]) -> None:
    rules, stickinesses, values = hand.rules, seat_floats(), seat_ints()
    board_value = rank_cards(rules.ranking, rules.wild, board)
    for seat in range(hand.seats):
        if has(hand.active, seat):
            values[seat] = rank_hand(rules, rules.ranking, hand.hole[seat], board)
            stickinesses[seat] = stickiness(hand, hand.hole[seat], board, values[seat], board_value)
    for seat in range(hand.seats):
        for rival in range(hand.seats if has(hand.active, seat) else 0):
            if rival != seat and has(hand.active, rival):
                duel, own = duels[seat * MAX_SEATS + rival], stickinesses[seat]
                ahead, both = weight * (values[seat] > values[rival]), own * stickinesses[rival]
                duel.stickiness += weight * own
                duel.ahead += ahead * own
                duel.well_ahead += ahead * own * own
                duel.paid_off += ahead * both
                duel.cooler += ahead * both * both


@kernel
def credit_duel(
    setup: Setup,
    batch: Batch,
    tournament: Tournament,
    table: Table,
    player: int,
    rival: int,
    duel: Duel,
) -> None:
    """Add the luck of one player's hand against one rival's to everybody's terms.

    At stake are the pot, some more bets, and the whole of the shorter stack.
    """
    hand = table.hand
    wins, loses, wins_bets, wins_stack = seat_floats(), seat_floats(), seat_floats(), seat_floats()
    behind = min(hand.stacks[player], hand.stacks[rival])
    more = min(behind, math.sqrt(float(behind) * hand.pot))
    value_pot(setup, tournament, table, player, rival, 0.0, wins)
    value_pot(setup, tournament, table, rival, player, 0.0, loses)
    value_pot(setup, tournament, table, player, rival, more, wins_bets)
    value_pot(setup, tournament, table, player, rival, behind, wins_stack)
    last_street = hand.street == hand.rules.street_count - 1
    for seat in range(hand.seats):
        if has(table.occupied, seat):
            role = PLAYER if seat == player else RIVAL if seat == rival else ONLOOKER
            terms = luck_at(setup, batch, tournament, hand, seat).terms[HITS + role * HIT_KINDS :]
            bets, stack = wins_bets[seat] - wins[seat], wins_stack[seat] - wins[seat]
            terms[0] += duel.stickiness * (wins[seat] - loses[seat]) / (count_bits(hand.active) - 1)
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
    add_board(hand, hand.board, 1.0, duels)
    for _ in range(samples):
        cards = random_cards(rng, stub, count_bits(hand.board ^ old_board))
        add_board(hand, old_board | cards, -1 / samples, duels)
    for player in range(hand.seats):
        for rival in range(hand.seats):
            if player != rival and has(hand.active, player) and has(hand.active, rival):
                duel = duels[player * MAX_SEATS + rival]
                credit_duel(setup, batch, tournament, table, player, rival, duel)
