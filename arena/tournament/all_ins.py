"""The luck of each all-in: what its cards brought a player, less what it could expect from them.

Taking that luck off a result pays the all-in at its expectation. The mean stays the same, because
the runouts are a fair sample and nothing else in an ending's value depends on the cards.
"""

from arena.bot.records import Array
from arena.bot.view_record import Rng
from arena.engine.betting import return_uncalled
from arena.engine.hand import STUB_RESERVE, proceed
from arena.engine.state import DEALING, OVER, SEAT_BYTES, Hand, has, several
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, count_bits, part, scratch
from arena.tournament.batch import IN_CHIPS
from arena.tournament.luck.streets import (
    ENDING,
    HAND_BYTES,
    WEIGHT,
    add_ending,
    cards_to_come,
    one_hand,
    run_out,
    unseen_cards,
)
from arena.tournament.luck.terms import STREET_RNG, one_rng, seat_floats, seed_rng, value_seats
from arena.tournament.prizes import prize_for
from arena.tournament.state import Setup, Table, Tournament, entries_of

RUNOUTS = 32  # they leave a thirty-second of the variance
MAX_ENDINGS = 64  # one for each card of a deck, and the real one

new_endings = scratch(float, MAX_ENDINGS * ENDING)


@kernel
def list_endings(hand: Hand, rng: Rng, endings: Array[float]) -> int:
    """List the ways in which an all-in may end, each with its chance, and return their number.

    A last board card is worked out exactly. Anything longer is sampled.
    """
    board, stub, count = hand.board, unseen_cards(hand), 0
    if cards_to_come(hand) > 1 or count_bits(board) == hand.rules.board_cards:
        return run_out(hand, rng, RUNOUTS, 1.0, endings, 0)
    chance = 1 / count_bits(stub)
    while stub:
        hand.board = board | stub & -stub
        stub &= stub - 1
        count = run_out(hand, rng, 1, chance, endings, count)
    hand.board = board
    return count


@kernel
def rank_the_broke(
    setup: Setup, tournament: Tournament, hand: Hand, broke: int, values: Array[float]
) -> None:
    """Give players who bust together their prizes: the bigger starting stack places higher."""
    best_place = tournament.players_left - count_bits(broke) + 1
    for seat in range(hand.seats):
        if has(broke, seat):
            place, tied, money = best_place, 0, 0
            for other in range(hand.seats):
                if has(broke, other):
                    place += hand.starting_stacks[other] > hand.starting_stacks[seat]
                    tied += hand.starting_stacks[other] == hand.starting_stacks[seat]
            for shared in range(place, place + tied):
                money += prize_for(setup, tournament, shared)
            values[seat] = money / tied


@kernel
def knocked_out_by(hand: Hand, stacks: Array[float], victim: int) -> int:
    """Return the seats that took a player's last chips: the shortest winners that cover it."""
    winners, least = 0, 1 << 62
    for seat in range(hand.seats):
        chips = hand.committed[seat]
        if stacks[seat] > hand.stacks[seat] and hand.committed[victim] <= chips <= least:
            winners, least = (winners if chips == least else 0) | 1 << seat, chips
    return winners


@kernel(separate=True)
def add_bounties(
    setup: Setup,
    tournament: Tournament,
    hand: Hand,
    stacks: Array[float],
    broke: int,
    values: Array[float],
) -> None:
    """Add the bounties won in an ending, and take them off those that go with the chips."""
    still_to_win = 0.0  # beyond the starting bounty on each head, which `value_seats` has counted
    for victim in range(hand.seats):
        if hand.players[victim] < 0:
            continue
        bounty = entries_of(tournament)[hand.players[victim]].bounty
        still_to_win += bounty - setup.bounty
        if has(broke, victim):
            paid = bounty - bounty // 2 * setup.progressive
            winners = knocked_out_by(hand, stacks, victim)
            still_to_win -= paid
            for seat in range(hand.seats):
                if has(winners, seat):
                    values[seat] += paid / count_bits(winners)
    for seat in range(hand.seats):
        values[seat] += still_to_win * stacks[seat] / tournament.field.chips


@kernel
def value_ending(
    setup: Setup,
    tournament: Tournament,
    table: Table,
    hand: Hand,
    stacks: Array[float],
    values: Array[float],
) -> None:
    """Work out each seat's worth in cents, if the all-in `hand` leaves these stacks."""
    value_seats(setup, tournament, table, stacks, values)
    if setup.cash:
        return
    broke = 0
    for seat in range(hand.seats):
        broke |= (has(hand.live, seat) and stacks[seat] == 0) << seat
    if several(broke) and tournament.tables_left == 1:
        rank_the_broke(setup, tournament, hand, broke, values)
    if setup.bounty:
        add_bounties(setup, tournament, hand, stacks, broke, values)


@kernel
def is_all_in(hand: Hand) -> bool:
    """Say whether a contested pot has no betting or drawing left after the current round."""
    return several(hand.live) and not several(hand.active) and hand.street >= hand.rules.last_draw


@kernel(separate=True)
def deal_all_in(setup: Setup, tournament: Tournament, table: Table, unit: int) -> None:
    """Do the dealer's work in an all-in, and add to the `all_in_luck` of everybody at the table."""
    hand, before = table.hand, one_hand()[0]
    copy_bytes(before, hand, HAND_BYTES)
    proceed(hand)
    if hand.phase != OVER:  # the blinds put somebody all in, and another has yet to call
        return
    if before.bet:
        return_uncalled(before)
    if before.phase == DEALING and before.street:  # after a draw, whose discards cannot come again
        for seat in range(hand.seats):
            before.muck |= before.discards[seat]
    # A stub that may run short brings in rules of its own, and then the runouts would not be fair.
    if not 0 < cards_to_come(before) <= count_bits(unseen_cards(before)) - STUB_RESERVE:
        return
    rng, endings, values = one_rng()[0], new_endings(), seat_floats()
    seed_rng(rng, hand, STREET_RNG)
    count = list_endings(before, rng, endings)
    copy_bytes(before.won, hand.won, SEAT_BYTES)
    count = add_ending(endings, count, before, -1.0)
    for number in range(count):
        ending = part(endings, number * ENDING, ENDING)
        if unit == IN_CHIPS:
            copy_bytes(values, ending, SEAT_BYTES)
        else:
            value_ending(setup, tournament, table, before, ending, values)
        for seat in range(hand.seats):
            if has(table.occupied, seat):
                entry = entries_of(tournament)[hand.players[seat]]
                entry.all_in_luck -= ending[WEIGHT] * values[seat]
