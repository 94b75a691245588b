"""What the result of a hand is worth in prize money, from the hand alone."""

from arena.bot.records import Array
from arena.bot.view_record import MAX_SEATS, VIEW_PAYOUTS, Chips
from arena.engine.state import Hand
from arena.jit.decorator import kernel
from arena.jit.intrinsics import scratch
from arena.search.node import Node
from arena.tournament.field_equity import EXACT_TABLES, curve_equity
from arena.tournament.icm import icm

player_floats = scratch(float, 2 * MAX_SEATS)


@kernel
def prize_of_broke(hand: Hand, stacks: Chips, seat: int, survivors: int) -> float:
    """Return the prize of a seat that has lost its chips. The bigger starting stack places higher
    (TDA 22), and equal ones share their prizes."""
    above, tied = survivors, 0
    for other in range(hand.seats):
        if hand.players[other] >= 0 and stacks[other] == 0:
            above += hand.starting_stacks[other] > hand.starting_stacks[seat]
            tied += hand.starting_stacks[other] == hand.starting_stacks[seat]
    prizes = 0.0
    for place in range(above, min(above + tied, hand.paid_places, VIEW_PAYOUTS)):
        prizes += hand.payouts[place]
    return prizes / tied


@kernel(separate=True)
def add_equities(hand: Hand, stacks: Chips, weight: float, totals: Array[float]) -> None:
    """Add to each seat's total what its stack is worth in prizes, times `weight`."""
    field = hand.to_seat.field
    if hand.tables_left > EXACT_TABLES:
        for seat in range(hand.seats):
            if hand.players[seat] >= 0:
                totals[seat] += weight * curve_equity(field, stacks[seat])
        return
    chips, equities, survivors = player_floats(), player_floats(), 0
    for seat in range(hand.seats):
        chips[survivors] = stacks[seat]
        survivors += stacks[seat] > 0
    for seat in range(MAX_SEATS if hand.tables_left == EXACT_TABLES else 0):
        chips[survivors] = field.other_table[seat]
        survivors += field.other_table[seat] > 0
    prizes = hand.payouts[: min(hand.paid_places, VIEW_PAYOUTS)]
    icm(chips[:survivors], prizes, equities[:survivors])
    place = 0
    for seat in range(hand.seats):
        if stacks[seat] > 0:
            totals[seat] += weight * equities[place]
            place += 1
        elif hand.players[seat] >= 0:
            totals[seat] += weight * prize_of_broke(hand, stacks, seat, survivors)


@kernel
def prize_changes(node: Node, changes: Array[float]) -> None:
    """Add each seat's change in ICM equity over a finished hand, or in a cash game its chips."""
    hand = node.hand
    if hand.paid_places == 0:
        for seat in range(hand.seats):
            changes[seat] += hand.stacks[seat] - hand.starting_stacks[seat]
    else:
        add_equities(hand, hand.stacks, 1.0, changes)
        add_equities(hand, hand.starting_stacks, -1.0, changes)
