"""The luck of each street's cards, in any game: how they change the worth of a checked-down pot."""

import math

from arena.bot.records import Array, offset_of
from arena.bot.view_record import MAX_SEATS, Rng
from arena.cards.streams import random_cards
from arena.engine.betting import deepest_opponent, return_uncalled
from arena.engine.hand import STUB_RESERVE, proceed
from arena.engine.showdown import award_pots, rank_hands
from arena.engine.state import DEALING, OVER, SEAT_BYTES, Hand, cards_of, has, several
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, count_bits, lowest_bit, part, scratch, zero_bytes
from arena.tournament.batch import Batch
from arena.tournament.luck import terms as term
from arena.tournament.luck.board_hits import credit_hits
from arena.tournament.luck.deals import deal_ints, list_deals, number_showdowns, strike_out
from arena.tournament.luck.terms import (
    MAX_RIVALS,
    STREET_RNG,
    aggression,
    chips_dealt_in,
    looseness,
    luck_at,
    one_rng,
    rival_term,
    seat_floats,
    seat_ints,
    seed_rng,
    value_seats,
)
from arena.tournament.state import Setup, Table, Tournament, bots_of

# Sampling adds noise in proportion to the pot, so a third of the table's chips gets the most.
MIN_RUNOUTS, MAX_RUNOUTS = 32, 500
SHALLOW = 20  # big blinds in play, at which the blinds are as high as they count
HAND_BYTES = offset_of(Hand, "to_seat")
WEIGHT, ENDING = MAX_SEATS, MAX_SEATS + 1  # an ending is each seat's stack, and then a weight

one_hand = scratch(Hand, 1)
all_endings = scratch(float, 2 * MAX_RUNOUTS * ENDING)


@kernel
def cards_to_come(hand: Hand) -> int:
    missing = hand.rules.board_cards - count_bits(hand.board)
    for seat in range(hand.seats):
        if has(hand.live, seat):
            missing += hand.rules.hole_cards - count_bits(cards_of(hand, seat))
    return missing


@kernel
def unseen_cards(hand: Hand) -> int:
    seen = hand.muck | hand.board
    for seat in range(hand.seats):
        if has(hand.live, seat):
            seen |= cards_of(hand, seat)
    return hand.rules.deck & ~seen


@kernel
def add_ending(endings: Array[float], count: int, hand: Hand, weight: float) -> int:
    """Add one runout's stacks to the list of endings. Returns the list's new length.

    Runouts that share out the pot alike are one ending, so that it is valued only once.
    """
    for number in range(count):
        ending, same = part(endings, number * ENDING, ENDING), True
        for seat in range(hand.seats):
            same &= ending[seat] == hand.stacks[seat] + hand.won[seat]
        if same:
            ending[WEIGHT] += weight
            return count
    ending = part(endings, count * ENDING, ENDING)
    for seat in range(hand.seats):
        ending[seat] = hand.stacks[seat] + hand.won[seat]
    ending[WEIGHT] = weight
    return count + 1


@kernel(separate=True)
def run_out(
    hand: Hand, rng: Rng, runouts: int, sign: float, endings: Array[float], count: int
) -> int:
    """Check a hand down at random, many times. Returns the new number of endings."""
    rules, board, stub, holes = hand.rules, hand.board, unseen_cards(hand), seat_ints()
    copy_bytes(holes, hand.hole, SEAT_BYTES)
    runouts = runouts if cards_to_come(hand) else 1
    for _ in range(runouts):
        hand.board = board | random_cards(rng, stub, rules.board_cards - count_bits(board))
        left, seats = stub & ~hand.board, hand.live
        while seats:
            seat = lowest_bit(seats)
            seats &= seats - 1
            owed = rules.hole_cards - count_bits(holes[seat] | hand.up_cards[seat])
            hand.hole[seat] = holes[seat] | random_cards(rng, left, owed)
            left &= ~hand.hole[seat]
        zero_bytes(hand.won, SEAT_BYTES)
        rank_hands(hand)
        award_pots(hand)
        count = add_ending(endings, count, hand, sign / runouts)
    copy_bytes(hand.hole, holes, SEAT_BYTES)
    hand.board = board
    return count


@kernel(separate=True)
def run_out_evenly(
    hand: Hand, rng: Rng, runouts: int, sign: float, endings: Array[float], count: int
) -> int:
    """Do as `run_out` does. If only board cards are to come, it is faster and has less noise.

    The engine then settles just one of the boards that have the same winners.
    """
    board, missing = hand.board, hand.rules.board_cards - count_bits(hand.board)
    if missing <= 0 or cards_to_come(hand) > missing or hand.rules.odd_chip_by_card:
        return run_out(hand, rng, runouts, sign, endings, count)
    boards, numbers = deal_ints(), deal_ints()
    left = total = list_deals(rng, board, unseen_cards(hand), missing, runouts, boards)
    number_showdowns(hand, part(boards, 0, total), numbers)
    first = 0
    while left:
        while numbers[first] < 0:
            first += 1
        alike = strike_out(part(numbers, 0, total), numbers[first])
        hand.board, left = boards[first], left - alike
        count = run_out(hand, rng, 1, sign * alike / total, endings, count)
    hand.board = board
    return count


@kernel
def credit_all_in(
    setup: Setup, batch: Batch, tournament: Tournament, table: Table, ending: Array[float]
) -> None:
    """Add one ending of an all-in to everybody's luck terms."""
    hand, values, chips = table.hand, seat_floats(), tournament.field.chips
    value_seats(setup, tournament, table, ending, values)
    money = 0.0 if setup.cash else ending[WEIGHT] * tournament.pool
    for seat in range(hand.seats):
        if not has(table.occupied, seat):
            continue
        luck = luck_at(setup, batch, tournament, hand, seat)
        terms, share, value = luck.terms, ending[seat] / chips, ending[WEIGHT] * values[seat]
        terms[term.ALL_IN] += value
        if setup.cash:
            continue
        terms[term.CHIPS] += money * share
        terms[term.MIDDLING_STACK] += money * share * (1 - share)
        terms[term.SHORT_STACK] += money * math.sqrt(share / setup.entrants) * (1 - share)
        terms[term.SURVIVAL] += money * (0 < share < 1) / setup.entrants
        terms[term.HIGH_BLINDS] += value * (1 - share) * min(SHALLOW * hand.big_blind / chips, 1.0)
        for other in range(hand.seats):
            if other != seat and has(table.occupied, other) and ending[other] > 0:
                terms[term.LOOSE_LEFT] += value * looseness(tournament, hand, other)
                terms[term.AGGRESSIVE_LEFT] += value * aggression(tournament, hand, other)
                if len(bots_of(setup)) <= MAX_RIVALS:
                    rival = luck.rivals[rival_term(setup, tournament, hand, other) :]
                    rival[term.ITS_CHIPS] += value * ending[other] / chips
                    rival[term.ITS_SURVIVAL] += value * math.sqrt(ending[other] / chips)


@kernel
def credit_pot(
    setup: Setup,
    batch: Batch,
    tournament: Tournament,
    table: Table,
    hand: Hand,
    ending: Array[float],
) -> None:
    """Add one ending of a pot with betting still to come to everybody's luck terms.

    With chips behind the pot may yet grow, and the more so against loose players. `hand` is from
    before the cards, for the table's own may have been settled by them.
    """
    values = seat_floats()
    value_seats(setup, tournament, table, ending, values)
    street = min(hand.street, term.LATER_STREET - term.FLOP)
    for seat in range(hand.seats):
        if not has(table.occupied, seat):
            continue
        terms = luck_at(setup, batch, tournament, hand, seat).terms
        value = ending[WEIGHT] * values[seat]
        terms[term.FLOP + street if has(hand.live, seat) else term.OTHERS_POT] += value
        if has(hand.live, seat) and term.FLOP + street < term.LATER_STREET:
            behind = min(hand.stacks[seat], deepest_opponent(hand, seat))
            growth = value * math.sqrt(behind / max(hand.pot, 1))
            terms[term.FLOP_BEHIND + street] += growth
            for other in range(hand.seats):
                if other != seat and has(hand.live, other):
                    rivals = count_bits(hand.live) - 1
                    terms[term.LOOSE_POT] += growth * looseness(tournament, hand, other) / rivals


@kernel
def hide_cards(table: Table, hand: Hand) -> None:
    """Mark which cards count as still to come.

    The cards of a player who is all in without a decision have affected nothing, so they do. This
    round's discards cannot come again.
    """
    for seat in range(hand.seats):
        if hand.street == 0 and not has(table.spoke, seat):
            hand.hole[seat] = 0
        elif hand.phase == DEALING and has(hand.live, seat):
            hand.muck |= hand.discards[seat]


@kernel(separate=True)
def deal_with_luck(setup: Setup, batch: Batch, tournament: Tournament, table: Table) -> None:
    """Do the dealer's work, and credit everybody at the table with the luck of the new cards."""
    hand, before = table.hand, one_hand()[0]
    copy_bytes(before, hand, HAND_BYTES)
    proceed(hand)
    decisions_follow = before.street == 0 and before.phase == DEALING and hand.phase != OVER
    if decisions_follow or not several(before.live):
        return
    if before.bet:
        return_uncalled(before)
    hide_cards(table, before)
    stub, old_board = unseen_cards(before), before.board
    # A stub that may run short brings in rules of its own, and then the runouts would not be fair.
    if not 0 < cards_to_come(before) <= count_bits(stub) - STUB_RESERVE:
        return
    rng, endings = one_rng()[0], all_endings()
    seed_rng(rng, hand, STREET_RNG)
    extra = int(3 * MAX_RUNOUTS * (before.pot / chips_dealt_in(hand)))
    runouts = min(MIN_RUNOUTS + extra, MAX_RUNOUTS)
    count = run_out_evenly(before, rng, runouts, -1.0, endings, 0)
    before.board = hand.board
    copy_bytes(before.hole, hand.hole, SEAT_BYTES)
    copy_bytes(before.up_cards, hand.up_cards, SEAT_BYTES)
    count = run_out_evenly(before, rng, runouts, 1.0, endings, count)
    all_in = not several(before.active) and before.street >= hand.rules.last_draw
    for number in range(count):
        if all_in:
            credit_all_in(setup, batch, tournament, table, part(endings, number * ENDING, ENDING))
        else:
            credit_pot(
                setup, batch, tournament, table, before, part(endings, number * ENDING, ENDING)
            )
    if several(before.active) and hand.board != old_board:
        credit_hits(setup, batch, tournament, table, old_board, stub, runouts)
