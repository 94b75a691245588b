"""The moments of a tournament that are worth a look: eliminations, big pots and faults."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.history.steps import HandSteps
from arena.review.chip_history import ChipHistory
from arena.seats.fault_log import Fault

BIGGEST_POTS = 5
DECISIONS = ("fold", "check", "call", "bet", "complete", "raise", "bring-in", "discard")
# Release 0.1.0 logged neither a fault's player nor its move, but the text of the view has these.
_SEAT_AND_STREET = re.compile(r"View\(seat=(\d+), street=(\d+)")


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


def _first_house_action(hand: HandSteps, player: int, street: int) -> int:
    """Return a player's first step on a street that may be the house's, or else the last step."""
    for index, step in enumerate(hand.steps):
        street -= step.kind == "street"
        passive = step.kind in ("fold", "check", "discard", "bring-in") and not step.cards
        if street < 0 and passive and hand.players[step.player] == player:
            return index
    return len(hand.steps) - 1


def fault_highlight(
    fault: Fault, hands: Sequence[HandSteps], bots: Sequence[str]
) -> Highlight | None:
    """Find a fault's hand, seat and decision, if it is among `hands`. `bots` are by player's id."""
    seen = _SEAT_AND_STREET.match(fault.view or "")
    for index, hand in enumerate(hands):
        for player, seat in zip(hand.players, hand.seats, strict=True):
            if hand.number != fault.hand or bots[player] != fault.bot:
                continue
            if player == fault.player:
                return Highlight("fault", index, player, fault.kind, step_of_move(hand, fault.move))
            if fault.player is None and seen and seat == int(seen[1]) + 1:
                step = _first_house_action(hand, player, int(seen[2]))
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
