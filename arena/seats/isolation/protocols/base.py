"""The interface that every protocol for a bot's process implements."""

import json
from abc import ABC, abstractmethod
from typing import Any

from arena.bot.agent import HandEnd, TournamentEnd, TournamentStart
from arena.bot.view import View
from arena.config.structure import Structure
from arena.errors import brief
from arena.history.events import PlayedHand
from arena.seats.fault_log import GARBLED
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.process import BotProcess
from arena.seats.lineup.player import Player
from arena.seats.lineup.program import BotFailure, Program


def garbled(line: bytes, why: str) -> BotFailure:
    """Return the fault for a line that breaks the protocol."""
    return BotFailure(GARBLED, f"it sent {brief(line.decode(errors='replace'), 120)}: {why}.")


def json_object(line: bytes) -> dict[str, Any]:
    """Parse a line as a JSON object, or raise a `garbled` fault."""
    try:
        document = json.loads(line)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise garbled(line, "that is not a JSON object (print anything else to standard error)")
    return document


class BotProtocol(ABC):
    """Encodes messages for one process, and reads its answers.

    Each message is about an entry, which is one seat in one tournament.
    """

    answers_everything = False  # or else only a request for a decision
    grace = 0.0  # seconds that it gets, when it is closed, to read its last messages

    def __init__(self, player: Player, structure: Structure, limits: Limits) -> None:
        self.player, self.structure, self.limits = player, structure, limits
        self.program: Program = player.bot

    def command(self, root: str) -> list[str]:
        """Return the command line, with absolute paths to the bot's files moved under `root`."""
        paths = self.program.bot_files.paths

        def moved(word: str) -> str:
            option, equals, path = word.rpartition("=")
            ours = path.startswith("/") and any(f"{p}/".startswith(f"{path}/") for p in paths)
            return option + equals + root + path if ours else word

        return [moved(word) for word in self.program.words]

    @abstractmethod
    def handshake(self, process: BotProcess, deadline: float, probe: bool) -> Program:
        """Wait until the bot is ready, and return its Program with what it reported."""

    @abstractmethod
    def start(self, entry: int, stream: int, start: TournamentStart) -> bytes:
        """Encode the start of a tournament, with the seed of the bot's random stream."""

    @abstractmethod
    def ask(self, entry: int, view: View) -> bytes:
        """Encode a request for a decision."""

    @abstractmethod
    def hand(self, entry: int, end: HandEnd, hand: PlayedHand) -> bytes:
        """Encode the end of a hand."""

    @abstractmethod
    def end(self, entry: int, end: TournamentEnd) -> bytes:
        """Encode the end of a tournament."""

    @abstractmethod
    def read_action(self, process: BotProcess, deadline: float, view: View | None) -> int:
        """Read the next answer, and return it as an action's code."""
