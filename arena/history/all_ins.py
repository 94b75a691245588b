"""The ways in which a recorded all-in could have ended, from the cards that were known by then."""

from typing import Any, NamedTuple

import numpy as np

from arena.bot.records import Array, dtype_of
from arena.bot.view_record import Rng
from arena.engine.state import DEALING, Hand, several
from arena.history.record import UNKNOWN_CARD, HandRecord
from arena.history.referee import Referee
from arena.jit.decorator import kernel, unchecked
from arena.jit.intrinsics import count_bits
from arena.tournament.luck.streets import ENDING, WEIGHT, cards_to_come, run_out, unseen_cards

TURNS_AND_RIVERS = 52 * 51 // 2  # no more can be counted one by one
DECISIONS = ("fold", "call", "raise", "bring-in", "discard")


class Ending(NamedTuple):
    chance: float
    won: list[float]  # by player, from the pots before any rake


@kernel
def count_endings(hand: Hand, rng: Rng, runouts: int, endings: Array[float]) -> int:
    """List an all-in's endings, and return their number. A turn and a river are exact."""
    board, stub, missing, count = hand.board, unseen_cards(hand), cards_to_come(hand), 0
    cards = count_bits(stub)
    if several(hand.active) or not several(hand.live) or not 0 < missing <= cards:
        return 0
    if missing > 2 or missing != hand.rules.board_cards - count_bits(board):
        return run_out(hand, rng, runouts, 1.0, endings, 0)
    chance = 1 / cards if missing == 1 else 2 / (cards * (cards - 1))
    while stub:
        first = stub & -stub
        stub ^= first
        seconds = stub if missing == 2 else first
        while seconds:
            hand.board = board | first | seconds & -seconds
            seconds &= seconds - 1
            count = run_out(hand, rng, 1, chance, endings, count)
    hand.board = board
    return count


def _after_decisions(record: HandRecord) -> int:
    position = len(record.actions)
    while position and record.actions[position - 1].kind not in DECISIONS:
        position -= 1
    return position


def ends_in_cards(record: HandRecord) -> bool:
    """Say whether cards were dealt after a hand's last decision. A draw does not count."""
    later = record.actions[_after_decisions(record) :]
    has_cards = later and any(action.kind in ("board", "deal") for action in later)
    return bool(has_cards) and not record.game.variant.plan.has_draws


def all_in_endings(record: HandRecord, seed: int, runouts: int) -> list[Ending]:
    """Return an all-in's endings, or none if it is no all-in, or a hand in it was never seen."""
    if not ends_in_cards(record):
        return []
    referee, end = Referee(record), _after_decisions(record)
    hand: Any = referee.hand
    while referee.position < end or (hand.phase == DEALING and not hand.street):
        referee.step()
    for kind, player, _, cards in record.actions[: referee.position]:
        if kind == "deal" and UNKNOWN_CARD in cards and int(hand.live) >> player & 1:
            return []
    rng: Any = np.array([(seed,)], dtype_of(Rng))[0]
    endings: Any = np.empty((max(runouts, TURNS_AND_RIVERS), ENDING))
    count = unchecked(count_endings)(hand, rng, runouts, endings.reshape(-1))
    behind = hand.stacks[: referee.players]
    return [Ending(row[WEIGHT], (row[: len(behind)] - behind).tolist()) for row in endings[:count]]
