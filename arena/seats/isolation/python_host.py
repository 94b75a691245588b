"""The process of an isolated Python bot. It loads Numba only if the bot does.

It is sent frames, and answers each but PAYOUTS with one line: a number, or JSON. The arena never
unpickles anything that comes from here.
"""

import io
import json
import os
import pickle
import sys
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from struct import Struct
from typing import Any, NamedTuple

from arena.bot.agent import Agent
from arena.bot.view import Context, Stream, View
from arena.errors import InputError
from arena.seats.lineup.answers import BOT_FAILURES, NotAnAnswer, code_of, exception_text
from arena.seats.lineup.entry_state import seat_actor
from arena.seats.lineup.kinds import is_compiled
from arena.seats.lineup.registry import LoadError, checked_params, find

FRAME = Struct("=BqI")  # what it is, the entry that it is for, and the length of the rest
LOAD, START, PAYOUTS, ACT, HAND, END = range(6)
HOOKS = ("buy", "on_hand_end")
# Slow imports that a fork server does once, for the bots that use them. It is outside the sandbox,
# so a bot can only choose among these. Importing ONNX Runtime starts a thread, so it is not one.
LIBRARIES = ("arena.seats.isolation.preload", "torch", "pandas")
MAX_DETAIL = 900  # characters, so that an answer fits the least cap on output


class Load(NamedTuple):
    """The first message to the process: which bot to load, and its precompiled code."""

    source: str  # empty if the bot is pickled
    pickled: bytes
    params: dict[str, Any]
    import_folder: str
    text: list[str | bytes]  # of each of its Python files
    kernels: dict[str, bytes]
    probe: bool


def _hooks_of(bot: Any) -> list[str]:
    if is_compiled(bot):
        return ["buy"] if bot.buy_function else []
    kind = bot if isinstance(bot, type) else type(bot)
    return [hook for hook in HOOKS if getattr(kind, hook) is not getattr(Agent, hook)]


def _maker(bot: Any, params: dict[str, Any]) -> Callable[[], Agent]:
    if is_compiled(bot):
        from arena.seats.lineup.compiled_agent import CompiledAgent
        from arena.seats.lineup.player import Player

        compiled = CompiledAgent(Player(bot.__name__, bot, params, 0, None))
        return lambda: compiled  # it keeps a memory for each seat

    def make() -> Any:
        return bot(**params) if isinstance(bot, type) else deepcopy(bot)

    if hasattr(bot, "_codes_for"):  # one instance of a batched bot plays all its seats
        shared = make()
        return lambda: shared
    return make


class Host:
    """Holds one bot's instances, one for each entry, and answers the arena's frames."""

    def __init__(self) -> None:
        self.make: Callable[[], Agent] = Agent
        self.agents: dict[int, Agent] = {}
        self.contexts: dict[int, Context] = {}
        self.actors: dict[int, Callable[[View], Any]] = {}
        self.numbers: dict[int, int] = {}  # that a batched bot knows the entries by
        self.free_numbers: list[int] = []

    def load(self, load: Load) -> dict[str, Any]:
        """Load the bot, and return its hooks and new compiled code, or why it was refused."""
        cache = Path(os.environ["ARENA_CACHE"])
        cache.mkdir(exist_ok=True)
        for name, code in load.kernels.items():
            (cache / name).write_bytes(code)
        if load.import_folder:
            sys.path.append(load.import_folder)
        try:
            bot = find(load.source)[0] if load.source else pickle.loads(load.pickled)
            params = checked_params(bot, load.params)
        except LoadError:
            raise
        except InputError as error:
            return {"refused": str(error)}
        self.make = _maker(bot, params)
        if load.kernels or is_compiled(bot):
            from arena.seats.isolation.preload import preload

            preload(load.text, b"".join(path.read_bytes() for path in cache.glob("*.kernel")))
        # What it had to compile is kept by the arena, for its later processes.
        new = [path for path in cache.glob("*.kernel") if path.name not in load.kernels]
        kernels = {path.name: path.read_bytes().hex() for path in new} if load.probe else {}
        libraries = [name for name in LIBRARIES if name in sys.modules]
        return {"hooks": _hooks_of(bot), "kernels": kernels, "libraries": libraries}

    def act(self, entry: int, data: bytes) -> int:
        agent, view = self.agents[entry], View(data, self.contexts[entry])
        return code_of(view, agent.buy(view) if view.offer else self.actors[entry](view))

    def notify(self, kind: int, entry: int, payload: Any) -> None:
        """Handle a frame that needs no decision."""
        if kind == START:
            stream, start = payload
            self.contexts[entry] = Context(Stream(stream), start.payouts)
            self.agents[entry] = Agent()  # whose act() fails, if the real one cannot be made
            self.actors[entry] = self.agents[entry].act
            if entry not in self.numbers:
                free = self.free_numbers
                self.numbers[entry] = free.pop() if free else len(self.numbers)
            self.agents[entry] = self.make()
            self.actors[entry], _ = seat_actor(self.agents[entry], self.numbers[entry])
            self.agents[entry].on_tournament_start(start)
        elif kind == PAYOUTS:
            self.contexts[entry] = Context(self.contexts[entry].stream, payload)
        elif kind == HAND:
            self.agents[entry].on_hand_end(payload)
        else:
            del self.contexts[entry], self.actors[entry]
            self.free_numbers.append(self.numbers.pop(entry))
            self.agents.pop(entry).on_tournament_end(payload)

    def answer(self, kind: int, entry: int, data: bytes) -> bytes:
        """Handle one frame, and return the line to send back."""
        try:
            if kind == ACT:
                return b"%d\n" % self.act(entry, data)
            if kind != LOAD:
                self.notify(kind, entry, pickle.loads(data))
                return b"" if kind == PAYOUTS else b"0\n"
            reply = self.load(pickle.loads(data))
        except NotAnAnswer as error:
            reply = {"fault": "illegal", "detail": str(error)}
        except BOT_FAILURES as error:
            plain = kind == LOAD and isinstance(error, InputError)
            detail = str(error) if plain else exception_text(error)
            if len(detail) > MAX_DETAIL:
                detail = f"{detail[: MAX_DETAIL // 2]}\n...\n{detail[-MAX_DETAIL // 2 :]}"
            fault = "memory" if isinstance(error, MemoryError) else "exception"
            reply = {"fault": fault, "detail": detail}
        return json.dumps(reply).encode() + b"\n"


def prepare_for_forks() -> None:
    """Import, in a fork server, what most bots would otherwise import on their first move."""
    import numpy.random  # noqa: F401


def _reseed() -> None:
    """Give the libraries' global generators new seeds, as a process that was not forked has."""
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    if "torch" in sys.modules:
        sys.modules["torch"].default_generator.seed()


def main() -> None:
    """Answer frames from standard input until it closes."""
    # The bot gets neither pipe: what it prints goes to standard error.
    frames, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # A fork's streams still describe its server's files. This one has no buffer, since what a bot
    # has printed must be kept however its process ends.
    pipe = io.FileIO(2, "w", closefd=False)
    sys.stdout = sys.stderr = io.TextIOWrapper(
        pipe, "utf-8", "backslashreplace", write_through=True
    )
    _reseed()
    host = Host()
    while head := frames.read(FRAME.size):
        kind, entry, length = FRAME.unpack(head)
        answers.write(host.answer(kind, entry, frames.read(length)))
        answers.flush()
