"""The moments of a tournament that are worth a look: eliminations, big pots and faults."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.history.steps import HandSteps
from arena.review.chip_history import ChipHistory
from arena.seats.fault_log import Fault

BIGGEST_POTS = 5
DECISIONS = ("fold", "check", "call", "bet", "complete", "raise", "bring-in", "discard")
# Release 0.1.0 logged neither a fault's player nor its move, but the view's text shows them.
_VIEW = re.compile(r"View\(seat=(\d+), street=(\d+),.* stacks=\((\d+(?:, \d+)+)\)")


@dataclass(frozen=True)
class Highlight:
    kind: str  # elimination, pot or fault
    hand: int  # an index of `TournamentReplay.hands`
    player: int  # who went out, won most of the pot, or was at fault
    detail: str = ""  # the kind of fault
    step: int | None = None  # of a fault: the house's action, or else the hand's last step


def step_of_move(hand: HandSteps, move: int | None) -> int:
    """Return the index of the step that follows `move` decisions, or else of the last step."""
    decisions = [index for index, step in enumerate(hand.steps) if step.kind in DECISIONS]
    return len(hand.steps) - 1 if move is None or move >= len(decisions) else decisions[move]


def _step_showing(view: str, hand: HandSteps, player: int) -> int | None:
    """Return a player's decision whose seat, street and stacks are those in a view's text."""
    if not (seen := _VIEW.match(view)) or hand.seats[player] != int(seen[1]) + 1:
        return None
    by_seat, street, stacks = seen[3].split(", "), -1, list(hand.stacks)
    wanted = int(seen[2]), [int(by_seat[seat - 1]) for seat in hand.seats]
    for index, step in enumerate(hand.steps):
        if step.kind in DECISIONS and step.player == player and (street, stacks) == wanted:
            return index
        street += step.kind == "street"
        if step.stack is not None:
            stacks[step.player] = step.stack
    return None


def fault_highlight(
    fault: Fault, hands: Sequence[HandSteps], bots: Sequence[str]
) -> Highlight | None:
    """Find a fault's hand, seat and decision, if it is among `hands`. `bots` are by player's id."""
    for index, hand in enumerate(hands):
        for at, player in enumerate(hand.players if hand.number == fault.hand else ()):
            step = None
            if player == fault.player:
                step = step_of_move(hand, fault.move)
            elif fault.player is None and bots[player] == fault.bot:
                step = _step_showing(fault.view or "", hand, at)
            if step is not None:
                return Highlight("fault", index, player, fault.kind, step)
    return None


def eliminations(hands: Sequence[HandSteps], chip_history: ChipHistory) -> Iterator[Highlight]:
    """Yield each player who lost their last chip in these hands, and did not buy more."""
    for index, hand in enumerate(hands):
        later = chip_history.chips[chip_history.hands.index(hand.number) + 1 :]
        for player, stack in zip(hand.players, hand.finishing_stacks, strict=True):
            if not stack and not later[:, player].any():
                yield Highlight("elimination", index, player)


def biggest_pots(hands: Sequence[HandSteps]) -> Iterator[Highlight]:
    """Yield the largest pots of these hands, each with the player who won most of it."""
    for index in sorted(range(len(hands)), key=lambda index: -hands[index].pot)[:BIGGEST_POTS]:
        if any(won := hands[index].winnings):
            yield Highlight("pot", index, hands[index].players[won.index(max(won))])
