"""Naming a view's position, depth and the action that it faces."""

from arena import helpers
from arena.bot.view import View
from arena.tournament.buckets import DEPTH_STEPS, DEPTHS

POSITIONS = ("UTG", "MP", "LJ", "HJ", "CO", "BTN", "SB", "BB")


def position_name(view: View) -> str:
    players, behind = sum(stack > 0 for stack in view.starting_stacks), helpers.position(view)
    if behind == 0:
        return "BTN"
    if behind >= players - 2:
        return "BB" if players == 2 or behind == players - 2 else "SB"
    return "UTG" if behind == players - 3 and behind > 1 else POSITIONS[max(5 - behind, 1)]


def facing_name(view: View) -> str:
    moves = [move for move in view.history if move.street == view.street]
    raises = [move for move in moves if move.kind in ("bet", "raise")]
    if not raises:
        return "limp" if any(move.kind == "call" for move in moves) else "nothing"
    if view.stacks[raises[-1].seat] == 0 or view.to_call == view.stack:
        return "all-in"
    return "raise" if len(raises) == 1 else "3-bet"


def depth_name(view: View) -> str:
    stacks = list(view.starting_stacks)
    own = stacks.pop(view.seat)
    return DEPTHS[sum(min(own, max(stacks)) >= step * view.big_blind for step in DEPTH_STEPS)]
