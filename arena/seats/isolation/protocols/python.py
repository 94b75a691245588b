"""The arena's side of `arena.seats.isolation.python_host`."""

import os
import pickle
import re
import sys
from dataclasses import replace

from arena.bot.action import CODES_END
from arena.bot.agent import HandEnd, TournamentEnd, TournamentStart
from arena.bot.view import View
from arena.errors import InputError
from arena.history.events import PlayedHand
from arena.seats.fault_log import EXCEPTION, ILLEGAL, MEMORY
from arena.seats.isolation import python_host
from arena.seats.isolation.process import BotProcess
from arena.seats.isolation.protocols.base import BotProtocol, garbled, json_object
from arena.seats.lineup.program import BotFailure, Program

MAX_HANDSHAKE_BYTES = 64 * 2**20  # it may hold compiled code
MAX_CODE_DIGITS = 19
MAX_TEXT = 2000
KERNEL_NAME = re.compile(r"[\w.-]{1,200}\.kernel")


def _frame(kind: int, entry: int, data: bytes) -> bytes:
    return python_host.FRAME.pack(kind, entry, len(data)) + data


def _text(process: BotProcess, said: object) -> str:
    return process.with_original_paths(str(said)[:MAX_TEXT])


def _failure(process: BotProcess, line: bytes) -> BotFailure:
    reply = json_object(line)
    if reply.get("fault") not in (EXCEPTION, ILLEGAL, MEMORY):
        return garbled(line, "that is no answer")
    detail = _text(process, reply.get("detail"))
    return BotFailure(reply["fault"], detail, fatal=reply["fault"] == MEMORY)


class PythonProtocol(BotProtocol):
    """Sends binary frames to an isolated Python bot, and reads a line back for each."""

    answers_everything = True

    def command(self, root: str) -> list[str]:
        return [sys.executable, "-P", "-c", f"import {python_host.__name__} as host; host.main()"]

    def handshake(self, process: BotProcess, deadline: float, probe: bool) -> Program:
        program, root = self.program, process.root
        source = program.source_under(root)
        folder = program.import_folder and root + program.import_folder
        text = program.bot_files.python_sources()
        load = python_host.Load(
            source, program.pickled, self.player.params, folder, text, program.kernels, probe
        )
        process.send(_frame(python_host.LOAD, 0, pickle.dumps(load)))
        process.allowance = MAX_HANDSHAKE_BYTES
        line = process.read_line(deadline)
        reply = json_object(line)
        if "refused" in reply and probe:
            raise InputError(f"{self.player.name}: {_text(process, reply['refused'])}")
        if "hooks" not in reply:
            raise _failure(process, line)
        try:
            new = {name: bytes.fromhex(code) for name, code in reply["kernels"].items()}
            hooks = frozenset(python_host.HOOKS).intersection(reply["hooks"])
            libraries = tuple(name for name in python_host.LIBRARIES if name in reply["libraries"])
        except (KeyError, AttributeError, TypeError, ValueError):
            raise garbled(line, "that is no greeting") from None
        if program.packages:  # a fork server cannot import what is installed for this bot alone
            own = os.listdir(program.packages)
            libraries = tuple(name for name in libraries if name not in own)
        new = {name: code for name, code in new.items() if KERNEL_NAME.fullmatch(name)}
        return replace(program, hooks=hooks, libraries=libraries, kernels=program.kernels | new)

    def start(self, entry: int, stream: int, start: TournamentStart) -> bytes:
        return _frame(python_host.START, entry, pickle.dumps((stream, start)))

    def ask(self, entry: int, view: View) -> bytes:
        frame = _frame(python_host.ACT, entry, view._data)
        if self.structure.sells_chips:
            return _frame(python_host.PAYOUTS, entry, pickle.dumps(view.payouts)) + frame
        return frame

    def hand(self, entry: int, end: HandEnd, hand: PlayedHand) -> bytes:
        return _frame(python_host.HAND, entry, pickle.dumps(end))

    def end(self, entry: int, end: TournamentEnd) -> bytes:
        return _frame(python_host.END, entry, pickle.dumps(end))

    def read_action(self, process: BotProcess, deadline: float, view: View | None) -> int:
        line = process.read_line(deadline)
        if line.isdigit() and len(line) <= MAX_CODE_DIGITS and (code := int(line)) < CODES_END:
            return code
        raise _failure(process, line)
