"""What several house bots work out in the same way. Plain functions are compiled with the bot."""

from typing import Any

from arena import helpers
from arena.helpers import CompiledView

# How `memory` is laid out: two numbers for `strength`, two for `watch`, then a row for each seat.
WHEN, STRENGTH, HAND_SEEN, MOVES_SEEN, ROWS = range(5)
PLAYER, CHANCES, OPENS, BETS_FACED, FOLDS, LATER_CHANCES, LATER_BETS, ROW = range(8)
MEMORY = ROWS + 10 * ROW


def strength(view: CompiledView, memory: Any) -> float:
    """`helpers.hand_strength`, worked out once a street: in most games it means sampling."""
    now = 16 * view.hand_number + view.street
    if memory[WHEN] != now:
        memory[WHEN], memory[STRENGTH] = now, helpers.hand_strength(view)
    return float(memory[STRENGTH])


def draw_equity(view: CompiledView) -> float:
    """An out is worth about 2% a card. Count on two cards only if there is no more to pay."""
    all_in = view.to_call >= view.stack and view.street == 1
    return helpers.outs(view) * (0.04 if all_in else 0.0215)


def watch(view: CompiledView, memory: Any) -> None:
    """Tally the moves made since this bot last looked."""
    if memory[HAND_SEEN] != view.hand_number:
        memory[HAND_SEEN], memory[MOVES_SEEN] = view.hand_number, 0
    for i in range(int(memory[MOVES_SEEN]), view.history_length):
        move = view.history[i]
        row = ROWS + ROW * move.seat
        if memory[row + PLAYER] != view.players[move.seat]:  # a new face
            for field in range(ROW):
                memory[row + field] = 0
            memory[row + PLAYER] = view.players[move.seat]
        raised = (move.kind == helpers.BET) | (move.kind == helpers.RAISED)
        folded, first_round = move.kind == helpers.FOLDED, move.street == 0
        # Adding a zero is cheaper than a branch on what somebody else did.
        memory[row + (CHANCES if first_round else LATER_CHANCES)] += first_round | (
            move.kind != helpers.DREW
        )
        memory[row + (OPENS if first_round else LATER_BETS)] += raised
        memory[row + BETS_FACED] += folded | (move.kind == helpers.CALLED)
        memory[row + FOLDS] += folded
    memory[MOVES_SEEN] = view.history_length


def rate(memory: Any, seat: int, times: int, chances: int, usual: float) -> float:
    """How often a seat does something, leaning to the usual rate while little has been seen."""
    row = ROWS + ROW * seat
    return float((memory[row + times] + 5 * usual) / (memory[row + chances] + 5))


def raising_range(memory: Any, seat: int) -> float:
    """The share of starting hands that a seat raises."""
    return rate(memory, seat, OPENS, CHANCES, 0.2)


def betting_range(memory: Any, seat: int) -> float:
    """The share of its hands that a seat bets or raises after the first round."""
    return rate(memory, seat, LATER_BETS, LATER_CHANCES, 0.35)


def can_be_bluffed(view: CompiledView, memory: Any) -> bool:
    for seat in range(view.seats):
        if seat != view.seat and not view.folded[seat]:
            if view.stacks[seat] == 0 or rate(memory, seat, FOLDS, BETS_FACED, 0.65) < 0.5:
                return False
    return True
