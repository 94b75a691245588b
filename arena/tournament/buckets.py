"""Where a player stands in a hand: the stage of the tournament, stack depth and position."""

from arena.bot.view_record import BRING_IN
from arena.engine.state import Hand, has
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits
from arena.tournament.button import between
from arena.tournament.state import Setup, Table

STAGES = ("early", "middle", "bubble", "in the money", "heads-up", "cash game")
EARLY_STAGE, MIDDLE_STAGE, BUBBLE, IN_THE_MONEY, HEADS_UP, CASH_GAME = range(len(STAGES))

DEPTHS = ("under 10 BB", "10-20 BB", "20-40 BB", "40+ BB")
DEPTH_STEPS = (10, 20, 40)

POSITIONS = ("early", "middle", "cutoff", "button", "small blind", "big blind", "stud")
EARLY, MIDDLE, CUTOFF, BUTTON, SMALL_BLIND, BIG_BLIND, STUD = range(len(POSITIONS))

DEPTH_COUNT, POSITION_COUNT = len(DEPTHS), len(POSITIONS)


@kernel
def stage_of(setup: Setup, hand: Hand) -> int:
    """Return the tournament's stage, as an index of STAGES."""
    left, paid = hand.players_left, setup.paid_places
    if setup.cash:
        return CASH_GAME
    if left == 2:
        return HEADS_UP
    if left <= paid:
        return IN_THE_MONEY
    if left <= paid + 1 + paid // 10:
        return BUBBLE
    return EARLY_STAGE if 3 * left > 2 * setup.entrants else MIDDLE_STAGE


@kernel
def depth_of(hand: Hand, seat: int) -> int:
    """Return the bucket of a seat's effective stack, as an index of DEPTHS."""
    deepest = 0
    for other in range(hand.seats):
        if other != seat and has(hand.dealt, other):
            deepest = max(deepest, hand.starting_stacks[other])
    stack, depth = min(hand.starting_stacks[seat], deepest), 0
    for step in DEPTH_STEPS:
        depth += stack >= step * hand.big_blind
    return depth


@kernel
def position_in(hand: Hand, seat: int, small_blind: int, big_blind: int) -> int:
    """Return a seat's position, as an index of POSITIONS, given the seats of the blinds.

    Heads-up the small blind is the button. In stud the cards decide who speaks first.
    """
    if hand.rules.streets[0].first == BRING_IN:
        return STUD
    if seat == hand.button:
        return BUTTON
    if hand.blinds[seat] and seat == small_blind:
        return SMALL_BLIND
    if hand.blinds[seat] and seat == big_blind:
        return BIG_BLIND
    behind = count_bits(hand.dealt & (between(seat, hand.button) | 1 << hand.button))
    return max(BUTTON - behind, EARLY)


@kernel
def position_of(table: Table, seat: int) -> int:
    return position_in(table.hand, seat, table.small_blind, table.big_blind)
