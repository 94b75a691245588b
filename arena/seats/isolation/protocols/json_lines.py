"""The JSON-lines protocol of `cmd:` bots. docs/protocol.md describes it."""

import json
from dataclasses import asdict, fields, replace
from typing import Any

from arena.bot import action
from arena.bot.action import Action
from arena.bot.agent import HandEnd, TournamentEnd, TournamentStart
from arena.bot.card import Card
from arena.bot.view import Move, View
from arena.errors import brief
from arena.history.events import PlayedHand
from arena.seats.fault_log import ILLEGAL
from arena.seats.isolation.process import BotProcess
from arena.seats.isolation.protocols.base import BotProtocol, garbled, json_object
from arena.seats.lineup.program import BotFailure, Program

PROTOCOL = 1
VIEW_FIELDS = [
    name
    for name, value in vars(View).items()
    if isinstance(value, property) and not name.startswith("_") and name != "rng"
]
WANTS = {"hand_end": "on_hand_end", "offer": "buy"}  # the messages that a bot may ask for
PLAIN = {"fold": action.FOLD, "check": action.CALL, "call": action.CALL, "all_in": action.ALL_IN}
OFFERS = {"buy": action.CALL, "decline": action.FOLD}
ACTIONS = (*PLAIN, "raise", "discard")
RANDOM_BITS = 48  # few enough for any language's JSON numbers


def _plain(value: Any) -> Any:
    if isinstance(value, Card):
        return repr(value)
    if isinstance(value, Move):
        return value._asdict()
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def _line(kind: str, **message: Any) -> bytes:
    return json.dumps({"type": kind, **message}, separators=(",", ":")).encode() + b"\n"


def _code(reply: dict[str, Any], view: View) -> int:
    """Return the code of the action in a reply, or raise ValueError if it names none."""
    name, choices = reply.get("action"), tuple(OFFERS) if view.offer else ACTIONS
    if name not in choices:
        raise ValueError(f'"action" must be one of {", ".join(choices)}')
    if name == "raise":
        if type(reply.get("to")) not in (int, float):
            raise ValueError('a raise needs "to", a whole number of chips')
        return Action.raise_to(reply["to"])._code
    if name == "discard":
        cards = reply.get("cards")
        if not isinstance(cards, list) or not all(isinstance(card, str) for card in cards):
            raise ValueError('a discard needs "cards", a list such as ["7c"]')
        return Action.discard(cards)._code
    if name == "check" and view.to_call:
        raise ValueError(f"it cannot check, with {view.to_call} to call")
    return (PLAIN | OFFERS)[name]


class JsonProtocol(BotProtocol):
    """Exchanges one JSON object a line with a `cmd:` bot."""

    grace = 0.2
    asked = answered = 0  # requests are numbered from 1, and answered in order

    def handshake(self, process: BotProcess, deadline: float, probe: bool) -> Program:
        settings, limits = self.structure.settings, self.limits
        process.send(
            _line(
                "hello",
                protocol=PROTOCOL,
                format=settings.format,
                move_time=limits.move_time,
                time_bank=limits.time_bank,
            )
        )
        line = process.read_line(deadline)
        reply = json_object(line)
        if reply.get("protocol") != PROTOCOL:
            raise garbled(line, f'the answer to hello must be {{"protocol":{PROTOCOL}}}')
        wants = reply.get("wants", [])
        if not isinstance(wants, list) or not all(want in tuple(WANTS) for want in wants):
            raise garbled(line, f'"wants" must be a list of some of {", ".join(WANTS)}')
        return replace(self.program, hooks=frozenset(WANTS[want] for want in wants))

    def start(self, entry: int, stream: int, start: TournamentStart) -> bytes:
        return _line("start", entry=entry, **asdict(start), random=stream % 2**RANDOM_BITS)

    def ask(self, entry: int, view: View) -> bytes:
        self.asked += 1
        seen = {name: _plain(getattr(view, name)) for name in VIEW_FIELDS}
        return _line("offer" if view.offer else "act", id=self.asked, entry=entry, view=seen)

    def hand(self, entry: int, end: HandEnd, hand: PlayedHand) -> bytes:
        values = {field.name: _plain(getattr(end, field.name)) for field in fields(end)}
        return _line("hand_end", entry=entry, **values)

    def end(self, entry: int, end: TournamentEnd) -> bytes:
        return _line("end", entry=entry, **asdict(end))

    def read_action(self, process: BotProcess, deadline: float, view: View | None) -> int:
        assert view is not None
        line = process.read_line(deadline)
        reply = json_object(line)
        self.answered += 1
        if reply.get("id") != self.answered:
            raise garbled(line, f'"id" must be {self.answered}, as in the request')
        try:
            return _code(reply, view)
        except ValueError as error:
            sent = brief(line.decode(errors="replace"), 120)
            raise BotFailure(ILLEGAL, f"it sent {sent}: {error}.", fatal=False) from None
