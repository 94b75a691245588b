"""What the result of a hand is worth in prize money, from the hand alone."""

from arena.bot.records import Array
from arena.bot.view_record import MAX_SEATS, VIEW_PAYOUTS, ViewRecord
from arena.engine.state import view_in
from arena.jit.decorator import kernel
from arena.jit.intrinsics import scratch
from arena.search.node import Node
from arena.tournament.field_equity import EXACT_TABLES, curve_equity
from arena.tournament.icm import icm

player_floats = scratch(float, 2 * MAX_SEATS)


@kernel
def prize_of_broke(view: ViewRecord, stacks: Array[float], seat: int, survivors: int) -> float:
    """Return the prize of a seat that has lost its chips. The bigger starting stack places higher
    (TDA 22), and equal ones share their prizes."""
    above, tied = survivors, 0
    for other in range(view.seats):
        if view.players[other] >= 0 and stacks[other] == 0:
            above += view.starting_stacks[other] > view.starting_stacks[seat]
            tied += view.starting_stacks[other] == view.starting_stacks[seat]
    prizes = 0.0
    for place in range(above, min(above + tied, view.paid_places, VIEW_PAYOUTS)):
        prizes += view.payouts[place]
    return prizes / tied


@kernel(separate=True)
def add_equities(
    view: ViewRecord, stacks: Array[float], weight: float, totals: Array[float]
) -> None:
    """Add to each seat's total what its stack is worth in prizes, times `weight`."""
    field = view.field
    if view.tables_left > EXACT_TABLES:
        for seat in range(view.seats):
            if view.players[seat] >= 0:
                totals[seat] += weight * curve_equity(field, stacks[seat])
        return
    chips, equities, survivors = player_floats(), player_floats(), 0
    for seat in range(view.seats):
        chips[survivors] = stacks[seat]
        survivors += stacks[seat] > 0
    for seat in range(MAX_SEATS if view.tables_left == EXACT_TABLES else 0):
        chips[survivors] = field.other_table[seat]
        survivors += field.other_table[seat] > 0
    prizes = view.payouts[: min(view.paid_places, VIEW_PAYOUTS)]
    icm(chips[:survivors], prizes, equities[:survivors])
    place = 0
    for seat in range(view.seats):
        if stacks[seat] > 0:
            totals[seat] += weight * equities[place]
            place += 1
        elif view.players[seat] >= 0:
            totals[seat] += weight * prize_of_broke(view, stacks, seat, survivors)


@kernel
def bounties_to_come(view: ViewRecord, stack: float, paid: float) -> float:
    """Return a stack's part of the bounties that are left, once `paid` of them have been won.

    They go with the chips. A view shows only its own table's, so the others are taken to be alike.
    """
    here, seated = 0.0, 0
    for seat in range(view.seats):
        here += view.bounties[seat]
        seated += view.players[seat] >= 0
    left = here * view.players_left / seated - paid
    return left * stack / (view.average_stack * view.players_left)


@kernel
def prize_changes(node: Node, changes: Array[float]) -> None:
    """Add each seat's change in ICM equity over a finished hand, or in a cash game its chips."""
    hand = node.hand
    if hand.paid_places == 0:
        for seat in range(hand.seats):
            changes[seat] += hand.stacks[seat] - hand.starting_stacks[seat]
    else:
        after, before = player_floats(), player_floats()
        for seat in range(hand.seats):
            after[seat], before[seat] = hand.stacks[seat], hand.starting_stacks[seat]
        add_equities(view_in(hand), after, 1.0, changes)
        add_equities(view_in(hand), before, -1.0, changes)
