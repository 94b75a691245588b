"""Helpers on prize money. They use the stacks from the start of the hand."""

from arena.bot.view_record import MAX_SEATS, VIEW_PAYOUTS, ViewRecord
from arena.helpers.helper import helper
from arena.jit.decorator import kernel
from arena.jit.intrinsics import scratch
from arena.tournament.field_equity import EXACT_TABLES, curve_equity
from arena.tournament.icm import icm

player_floats = scratch(float, 2 * MAX_SEATS)


@kernel
def check_seat(view: ViewRecord, seat: int) -> None:
    if not (0 <= seat < view.seats and view.players[seat] >= 0):
        raise ValueError("there is no player in that seat")


@kernel(separate=True)
def exact_equities(view: ViewRecord, rival: int, won: int) -> tuple[float, float]:
    stacks, equities = player_floats(), player_floats()
    stacks[0], count, theirs = view.starting_stacks[view.seat] + won, 1, 0
    for seat in range(view.seats):
        if seat != view.seat and view.players[seat] >= 0:
            theirs = count if seat == rival else theirs
            stacks[count] = view.starting_stacks[seat] - (won if seat == rival else 0)
            count += 1
    if view.tables_left == EXACT_TABLES:
        for stack in view.field.other_table:
            if stack:
                stacks[count] = stack
                count += 1
    icm(stacks[:count], view.payouts[: min(view.paid_places, VIEW_PAYOUTS)], equities[:count])
    return equities[0], equities[theirs]


@kernel
def equities_after(
    view: ViewRecord, rival: int, won: int, exact_tables: int
) -> tuple[float, float]:
    """Your equity in money and a rival's, had you started the hand with `won` of their chips."""
    mine, theirs = view.starting_stacks[view.seat] + won, view.starting_stacks[rival] - won
    if view.paid_places == 0:  # a cash game
        return float(mine), float(theirs)
    if view.tables_left <= exact_tables:
        return exact_equities(view, rival, won)
    return curve_equity(view.field, mine), curve_equity(view.field, theirs)


@kernel
def loss_over_gain(lost: float, now: float, won: float) -> float:
    return min(max(now - lost, 1e-9) / max(won - now, 1e-9), 100.0)


@helper
def icm_equity(view: ViewRecord) -> float:
    """What your stack is worth in prize money, bounties aside. Exact up to two tables."""
    return equities_after(view, view.seat, 0, EXACT_TABLES)[0]


@helper
def bubble_factors(view: ViewRecord, seat: int) -> tuple[float, float]:
    """Your bubble factor against this seat, and its own against you."""
    check_seat(view, seat)
    stake = min(view.starting_stacks[view.seat], view.starting_stacks[seat])
    if view.paid_places <= 1 or view.players_left == 2 or seat == view.seat:
        return 1.0, 1.0
    now = equities_after(view, seat, 0, 1)
    won, lost = equities_after(view, seat, stake, 1), equities_after(view, seat, -stake, 1)
    return loss_over_gain(lost[0], now[0], won[0]), loss_over_gain(won[1], now[1], lost[1])


@helper
def bubble_factor(view: ViewRecord, seat: int) -> float:
    """The equity that an all-in against this seat risks, over the equity that it can win.

    It is 1 when chips are money, and 2 or more on a bubble. It is exact at the final table.
    """
    return bubble_factors(view, seat)[0]
