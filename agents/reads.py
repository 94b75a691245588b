"""What several house bots work out in the same way. Plain functions are compiled with the bot."""

from typing import Any

from arena import helpers
from arena.helpers import CompiledView

# How `memory` is laid out: two numbers for `strength`, two for `watch`, then a row for each seat.
WHEN, STRENGTH, HAND_SEEN, MOVES_SEEN, ROWS = range(5)
# A row has the player, and then four counts of its moves for the first round and four for later.
PLAYER, FIRST, LATER, ROW = 0, 1, 5, 9
FOLDS, CHECKS, CALLS, RAISES = range(4)
MEMORY = ROWS + 10 * ROW


def strength(view: CompiledView, memory: Any) -> float:
    """`helpers.hand_strength`, worked out once a street: in most games it means sampling."""
    now = 16 * view.hand_number + view.street
    if memory[WHEN] != now:
        memory[WHEN], memory[STRENGTH] = now, helpers.hand_strength(view)
    return float(memory[STRENGTH])


def draw_equity(view: CompiledView) -> float:
    """Estimate the chance of hitting a draw.

    An out is worth about 2% a card. Count on two cards only if there is no more to pay.
    """
    all_in = view.to_call >= view.stack and view.street == 1
    return helpers.outs(view) * (0.04 if all_in else 0.0215)


def column(kind: int) -> int:
    """Return the column in which a kind of move is counted. A bring-in counts as a check."""
    raised = (kind == helpers.BET) | (kind == helpers.RAISED)
    return CHECKS + (kind == helpers.CALLED) + 2 * raised - (kind == helpers.FOLDED)


def watch(view: CompiledView, memory: Any) -> None:
    """Tally the moves made since this bot last looked."""
    if memory[HAND_SEEN] != view.hand_number:
        memory[HAND_SEEN], memory[MOVES_SEEN] = view.hand_number, 0
    for move in view.history[int(memory[MOVES_SEEN]) :]:
        row, player = ROWS + ROW * move.seat, view.players[move.seat]
        if memory[row + PLAYER] != player:  # a new face
            memory[row : row + ROW] = 0
            memory[row + PLAYER] = player
        if move.kind != helpers.DREW:
            memory[row + (LATER if move.street else FIRST) + column(move.kind)] += 1
    memory[MOVES_SEEN] = view.history_length


def rate(times: float, chances: float, usual: float) -> float:
    """How often a seat does something, leaning to the usual rate while little has been seen."""
    return (times + 5 * usual) / (chances + 5)


def raise_rate(memory: Any, start: int, usual: float) -> float:
    raises = memory[start + RAISES]
    others = memory[start + FOLDS] + memory[start + CALLS] + memory[start + CHECKS]
    return rate(raises, raises + others, usual)


def raising_range(memory: Any, seat: int) -> float:
    """The share of starting hands that a seat raises."""
    return raise_rate(memory, ROWS + ROW * seat + FIRST, 0.2)


def betting_range(memory: Any, seat: int) -> float:
    """The share of its hands that a seat bets or raises after the first round."""
    return raise_rate(memory, ROWS + ROW * seat + LATER, 0.35)


def fold_rate(memory: Any, seat: int) -> float:
    """How often a seat folds to a bet that it does not raise."""
    first, later = ROWS + ROW * seat + FIRST, ROWS + ROW * seat + LATER
    folds = memory[first + FOLDS] + memory[later + FOLDS]
    return rate(folds, folds + memory[first + CALLS] + memory[later + CALLS], 0.65)


def can_be_bluffed(view: CompiledView, memory: Any) -> bool:
    for seat in range(view.seats):
        if seat != view.seat and not view.folded[seat]:
            if view.stacks[seat] == 0 or fold_rate(memory, seat) < 0.5:
                return False
    return True
