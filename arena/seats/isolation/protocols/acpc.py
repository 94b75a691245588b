"""The protocol of `acpc:` bots. Each sitting is one match, with a process of its own.

The bot is sent every state of a hand, but only when its turn comes or the hand ends.
"""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from arena.bot import action
from arena.bot.action import Action
from arena.bot.agent import HandEnd, TournamentEnd, TournamentStart
from arena.bot.card import cards_in, spell
from arena.bot.view import Move, View
from arena.bot.view_record import MAX_HISTORY
from arena.engine.state import DEALT_DOWN
from arena.history.acpc import AcpcHand, game_file
from arena.history.events import PlayedHand
from arena.seats.fault_log import ILLEGAL, TIMEOUT
from arena.seats.isolation.process import BotProcess
from arena.seats.isolation.protocols import acpc_relay
from arena.seats.isolation.protocols.base import BotProtocol, garbled
from arena.seats.lineup.program import BotFailure, Program

COMMENTS = (b"#", b";")
_ACTION = re.compile(rb"([fck])|[rb](\d{0,18})")


def _next_line(process: BotProcess, deadline: float) -> bytes:
    while (line := process.read_line(deadline).strip()).startswith(COMMENTS) or not line:
        _check_clock(process, deadline)
    return line


def _check_clock(process: BotProcess, deadline: float) -> None:
    """Raise a timeout after the deadline, so that ignored lines cannot keep a turn open."""
    if process.clock.now() > deadline:
        raise BotFailure(TIMEOUT, "it sent lines, but no answer to the state that it was in.")


class AcpcProtocol(BotProtocol):
    """Speaks version 2.0.0 of the Annual Computer Poker Competition's protocol."""

    grace = 0.05
    number, states_sent = 0, 0  # the hand, and how many of its states the bot has had
    awaited = b""  # the state that an answer must repeat
    moves: tuple[Move, ...] = ()  # of that hand, when the bot last heard of it

    def command(self, root: str) -> list[str]:
        relay = [sys.executable, "-IS", acpc_relay.__file__, game_file(self.structure)]
        return [*relay, *super().command(root)]

    def handshake(self, process: BotProcess, deadline: float, probe: bool) -> Program:
        line = _next_line(process, deadline)
        if not line.startswith(b"VERSION:2."):
            raise garbled(line, "the first line must be VERSION:2.0.0")
        return replace(self.program, hooks=frozenset({"on_hand_end"}))

    def _all_moves(self, seen: View | HandEnd) -> tuple[Move, ...]:
        """Return all the hand's moves, including any that a very long hand's view has dropped."""
        missing = len(self.moves) - len(seen.history)
        if seen.hand_number - 1 != self.number or missing < 0:
            return seen.history
        half = MAX_HISTORY // 2
        return self.moves[: (missing // half + 1) * half] + seen.history

    def _catch_up(self, seen: View | HandEnd, holes: Sequence[str]) -> bytes:
        """Encode the states of the hand that the bot has not yet been sent."""
        seats, self.moves = len(holes), self._all_moves(seen)
        order = [(seen.button + 1 + i) % seats for i in range(seats)]
        hand = AcpcHand(
            number=seen.hand_number - 1,
            holes=[holes[seat] for seat in order],
            board=list(map(repr, seen.board)),
            moves=[move._replace(seat=order.index(move.seat)) for move in self.moves],
            big_blind=self.structure.schedule.stakes[0][0].big_blind,
            fixed_limit=bool(self.structure.variants[0].raise_cap),
            over=isinstance(seen, HandEnd),
        )
        first = self.states_sent if hand.number == self.number else 0
        self.number, self.states_sent = hand.number, len(hand.moves) + 1
        states = [
            hand.state(order.index(seen.seat), n).encode() for n in range(first, self.states_sent)
        ]
        self.awaited = states[-1]
        return b"".join(state + b"\r\n" for state in states)

    def start(self, entry: int, stream: int, start: TournamentStart) -> bytes:
        return b""

    def ask(self, entry: int, view: View) -> bytes:
        holes = [spell(view.hole) if seat == view.seat else "" for seat in range(view.seats)]
        return self._catch_up(view, holes)

    def hand(self, entry: int, end: HandEnd, hand: PlayedHand) -> bytes:
        dealt = hand.by_seat(DEALT_DOWN)
        return self._catch_up(end, [spell(cards_in(dealt[seat])) for seat in sorted(dealt)])

    def end(self, entry: int, end: TournamentEnd) -> bytes:
        return b""

    def read_action(self, process: BotProcess, deadline: float, view: View | None) -> int:
        assert view is not None
        while not (line := _next_line(process, deadline)).startswith(self.awaited + b":"):
            if not line.startswith(b"MATCHSTATE:"):
                raise garbled(line, "an answer must repeat the state, then add : and an action")
            _check_clock(process, deadline)  # an answer to another state is ignored
        found = _ACTION.fullmatch(line[len(self.awaited) + 1 :].lower())
        if not found:
            raise garbled(line[-60:], "the action must be f, c, or r and an amount")
        if found[1]:
            return action.FOLD if found[1] == b"f" and view.to_call else action.CALL
        if view.betting == "fixed-limit":
            return Action.raise_to(view.min_raise_to)._code
        if not found[2]:
            raise BotFailure(
                ILLEGAL, "in no-limit a raise needs an amount, as in r300.", fatal=False
            )
        earlier_streets = view.committed[view.seat] - view.bets[view.seat]
        return Action.raise_to(int(found[2]) - earlier_streets)._code
