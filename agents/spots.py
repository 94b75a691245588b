"""A push-or-fold spot as a few numbers: what `nash` knows when it picks a range."""

from math import log
from typing import Any

from arena import helpers
from arena.helpers import CompiledView

FEATURES = 26
DEEPEST = 40.0  # big blinds: deeper stacks all look alike


def stake(view: CompiledView, seat: int) -> int:
    """A seat's chips once the antes are in."""
    return int(view.stacks[seat] + view.bets[seat])


def depth(view: CompiledView, chips: float) -> float:
    return log(min(max(chips / view.big_blind, 0.5), DEEPEST) / 8)


def who_is_in(view: CompiledView) -> tuple[int, int]:
    """The seats that pushed and called, or -1."""
    pusher = caller = -1
    for move in view.history[: view.history_length]:
        if move.kind != helpers.FOLDED:
            pusher, caller = (move.seat, -1) if pusher < 0 else (pusher, move.seat)
    return pusher, caller


def describe(view: CompiledView, out: Any) -> None:
    """Fill the first `FEATURES` places of `out` with numbers that are mostly from -2 to 2."""
    pusher, caller = who_is_in(view)
    mine, posted = stake(view, view.seat), view.bets[view.seat]
    biggest = shortest = last = -1
    antes, matched, behind, blinded_in, depths = view.pot, 0, 0, 0, 0.0
    for step in range(1, view.seats):
        seat = (view.seat + step) % view.seats
        antes -= view.bets[seat]
        matched += min(view.bets[seat], mine)
        if not view.folded[seat] and seat != pusher and seat != caller:
            chips = stake(view, seat)
            biggest = seat if biggest < 0 or chips > stake(view, biggest) else biggest
            shortest = seat if shortest < 0 or chips < stake(view, shortest) else shortest
            behind, blinded_in, last = behind + 1, blinded_in + (view.stacks[seat] == 0), seat
            depths += depth(view, min(chips, mine))
    antes -= posted

    # A push is narrower for each player who could call it, and for the chips that it risks.
    faced, risked = behind + 1 + (caller >= 0), mine if biggest < 0 else stake(view, biggest)
    for move in view.history[: view.history_length][::-1]:
        if pusher < 0 or move.seat == pusher:
            break
        faced += move.kind == helpers.FOLDED
        risked = max(risked, stake(view, move.seat))

    rival = pusher if pusher >= 0 else biggest
    other = caller if caller >= 0 else biggest if pusher >= 0 else shortest
    other = rival if other < 0 else other
    factors = helpers.bubble_factors(view, rival)
    other_factors = factors if other == rival else helpers.bubble_factors(view, other)
    effective = min(mine, stake(view, rival))
    risk = max(effective - posted, 0)
    reward = antes + matched + posted + max(effective - view.bets[rival], 0)

    out[0], out[1], out[2], out[3] = pusher >= 0, caller >= 0, behind == 0, blinded_in
    out[4], out[5] = log(1 + behind), log(faced) if pusher >= 0 else 0
    out[6], out[7] = depth(view, mine), depth(view, effective)
    out[8], out[9] = depth(view, stake(view, rival)), depth(view, stake(view, other))
    out[10] = depth(view, min(mine, stake(view, other)))
    out[11] = depths / behind if behind else 0
    out[12] = depth(view, min(mine, stake(view, last))) if behind else 0
    out[13] = depth(view, min(stake(view, pusher), max(risked, mine))) if pusher >= 0 else 0
    out[14] = depth(view, view.average_stack)
    out[15], out[16] = posted / view.big_blind, min(antes / view.big_blind, 3)
    out[17] = 10 * (risk / (risk + reward) - 0.4)
    out[18] = depth(view, 8 * view.big_blind * risk / (antes + matched + posted + 1))
    out[19], out[20] = icm_pressure(factors[0]), icm_pressure(factors[1])
    out[21], out[22] = icm_pressure(other_factors[0]), icm_pressure(other_factors[1])
    out[23] = 10 * (risk * factors[0] / (risk * factors[0] + reward) - 0.5)
    out[24] = min((antes + matched + posted) / view.big_blind, 4) - 2 if pusher < 0 else 0
    out[25] = 4 / min(view.players_left, 9)  # it was fitted to single tables


def icm_pressure(bubble_factor: float) -> float:
    """Rate the pressure of ICM, from 0 when chips are money to nearly 4 on the worst bubble."""
    return 4 - 4 / max(bubble_factor, 1)
