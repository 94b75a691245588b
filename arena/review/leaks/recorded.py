"""A player's views of a hand, from its record alone. Other players' cards need not be known."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from arena.bot.action import Action
from arena.bot.records import dtype_of
from arena.bot.view import View
from arena.bot.view_record import VIEW_PAYOUTS, Rules, ViewRecord
from arena.cards.starting import calibrate
from arena.engine.state import BETTING, DEALING, DRAWING, NOBODY, Hand
from arena.engine.view import HISTORY_OFFSET, MOVE_BYTES, copy_view, view_for
from arena.helpers.helper import VIEW
from arena.history.record import UNKNOWN_CARD, HandRecord
from arena.history.referee import Illegal, Referee
from arena.jit.decorator import kernel, unchecked
from arena.review.decisions import DECIDED, NO_CONTEXT, code_of

USUAL_HANDS_TO_NEXT_LEVEL = 5  # a record does not say


class Prizes(NamedTuple):
    """The money of a tournament whose whole field is at one table."""

    payouts: Sequence[float]
    buy_in: float


@kernel
def show_view(hand: Hand, seat: int, view: ViewRecord) -> None:
    copy_view(view, view_for(hand, seat, np.uint64(0)))
    view.seat = seat


@lru_cache(maxsize=64)
def _start_scores(rules_bytes: bytes) -> Any:
    """Return the scale on which a game's starting hands are judged, which a record's rules lack."""
    rules = np.frombuffer(bytearray(rules_bytes), dtype_of(Rules)).view(np.recarray)[0]
    calibrate(rules)
    return rules.start_scores


def _describe_table(hand: Any, record: HandRecord, prizes: Prizes | None) -> None:
    """Fill in what a view shows, but the referee has no use for."""
    count, blinds = len(record.starting_stacks), sorted(filter(None, record.blinds))
    hand["game"], hand["ante"] = record.game.variant.number, max(record.antes)
    hand["rules"]["start_scores"] = _start_scores(hand["rules"].tobytes())
    if record.site:
        hand["small_blind"] = record.site.small_blind
    elif blinds:
        has_small = len(blinds) > 1 and blinds[0] <= hand["big_blind"]
        hand["small_blind"] = blinds[0] if has_small else hand["big_blind"] // 2
    hand["hand_number"], hand["level"] = record.number % 2**31, record.level - 1
    hand["hands_to_next_level"] = USUAL_HANDS_TO_NEXT_LEVEL
    hand["players"][:count], hand["players"][count:] = range(count), NOBODY
    hand["players_left"], hand["tables_left"] = count, 1
    hand["average_stack"] = sum(record.starting_stacks) / count
    if prizes:
        payouts = list(prizes.payouts[:VIEW_PAYOUTS])
        hand["paid_places"], hand["payouts"][: len(payouts)] = len(payouts), payouts
        hand["buy_in"] = prizes.buy_in
        assured = hand["payouts"][count - 1]
        if better := [place for place, prize in enumerate(payouts[:count], 1) if prize > assured]:
            hand["places_to_pay_jump"] = count - better[-1]
            hand["next_pay_jump"] = payouts[better[-1] - 1] - assured


class RecordViewer:
    """Plays a record through, and shows it to the player at `index`.

    Without `prizes`, the views are those of a cash game.
    """

    def __init__(self, record: HandRecord, index: int, prizes: Prizes | None = None) -> None:
        self.record, self.index, self.referee = record, index, Referee(record)
        hand: Any = self.referee.hand  # NumPy's record, whose fields are read by name
        self.hand = hand
        _describe_table(hand, record, prizes)
        while hand["phase"] == DEALING and self.referee.position < len(record.actions):
            self._step()
        #: The player's view once the first cards have been dealt, whoever is to act.
        self.first_view = self._view()

    def _step(self) -> None:
        move = self.record.actions[self.referee.position]
        if move.kind == "board" and UNKNOWN_CARD not in move.cards:
            for place, mask in enumerate(move.cards, int(self.hand["board"]).bit_count()):
                self.hand["board_order"][place] = mask.bit_length() - 1
        try:
            self.referee.step()
        except Illegal as error:
            raise ValueError(f"hand {self.record.number}: {error}") from None

    def _view(self) -> View:
        data: Any = np.zeros(VIEW.itemsize, np.uint8)
        unchecked(show_view)(self.hand, self.index, data)
        size = HISTORY_OFFSET + int(self.hand["history_length"]) * MOVE_BYTES
        return View(data[:size].tobytes(), NO_CONTEXT)

    def decisions(self) -> list[tuple[View, Action]]:
        """Play the rest of the hand, and return the view and action of each of its decisions."""
        hand, found = self.hand, []
        for move in self.record.actions[self.referee.position :]:
            phase = DRAWING if move.kind == "discard" else BETTING
            is_turn = move.player == self.index == hand["seat"] and hand["phase"] == phase
            if is_turn and move.kind in DECIDED:
                found.append((self._view(), Action(code_of(move))))
            self._step()
        return found
