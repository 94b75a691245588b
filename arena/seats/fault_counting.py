"""Seats for Python bots that count and log the bots' faults."""

import sys
from collections.abc import Sequence
from struct import unpack_from

from arena.bot.agent import HandEnd
from arena.bot.records import offset_of
from arena.bot.view import View
from arena.bot.view_record import ViewRecord
from arena.config.structure import Structure
from arena.seats.fault_log import EXCEPTION, ILLEGAL, MAX_LOGGED, Fault, FaultLog
from arena.seats.fault_messages import exception_text
from arena.seats.in_process import PythonSeat, PythonSeats
from arena.seats.lineup.player import Player


def _where(at: View | HandEnd | None) -> tuple[int | None, int | None, int | None]:
    """Return a fault's hand, player and move, as `Fault` holds them."""
    if at is None:
        return None, None, None
    move = None
    if isinstance(at, View) and not at.offer:  # the view's history forgets a long hand's start
        (move,) = unpack_from("=q", at._data, offset_of(ViewRecord, "moves"))
    return at.hand_number, at.players[at.seat], move


class FaultCountingSeats(PythonSeats):
    """Python bots' seats that keep a FaultLog. `numbers` are the batch's tournaments."""

    def __init__(
        self, structure: Structure, players: Sequence[Player], stop: bool, numbers: range
    ) -> None:
        super().__init__(structure, players, stop)
        self.numbers, self.fault_log = numbers, FaultLog()
        self.ended: HandEnd | None = None  # while a bot is being told of a hand

    def number_of(self, kernel_number: int) -> int:
        """Return a tournament's real number. The kernel counts in ones from the batch's first."""
        return self.numbers[kernel_number - self.numbers.start]

    def note(
        self, seat: PythonSeat, view: View | None, kind: str, detail: str, stderr: str = ""
    ) -> None:
        """Count a fault, and log it in full if it is among the bot's first."""
        name = seat.player.name
        self.fault_log.count(name, kind)
        if self.fault_log.total(name) <= MAX_LOGGED:
            (hand, player, move), seen = _where(view or self.ended), repr(view) if view else None
            number = self.number_of(seat.tournament)
            fault = Fault(name, kind, number, hand, detail, seen, stderr, player, move)
            self.fault_log.log.append(fault)

    def _call_hook(self, key: int, hook: str, payload: object) -> None:
        self.ended = payload if isinstance(payload, HandEnd) else None
        super()._call_hook(key, hook, payload)
        self.ended = None

    def _fault(self, seat: PythonSeat, view: View | None, what: str) -> int:
        code, error = super()._fault(seat, view, what), sys.exception()
        if not what and error and self.fault_log.total(seat.player.name) < MAX_LOGGED:
            what = exception_text(error)  # slow, so only for those that are logged
        self.note(seat, view, EXCEPTION if error else ILLEGAL, what)
        return code
