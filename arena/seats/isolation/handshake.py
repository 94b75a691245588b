"""Starting a bot's process; and doing so once before play, to learn what the bot needs."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from arena.config.structure import Structure
from arena.errors import InputError
from arena.history.acpc import game_file
from arena.seats.fault_log import START_UP, TIMEOUT
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.open_files import check_open_files
from arena.seats.isolation.process import BotProcess
from arena.seats.isolation.protocols.acpc import AcpcProtocol
from arena.seats.isolation.protocols.base import BotProtocol
from arena.seats.isolation.protocols.json_lines import JsonProtocol
from arena.seats.isolation.protocols.python import PythonProtocol
from arena.seats.lineup.player import LineUp, Player
from arena.seats.lineup.program import ACPC, JSON_LINES, PYTHON, BotFailure, Program
from arena.seats.lineup.registry import find, policy_file
from arena.wording import printable

PROTOCOLS: dict[str, Callable[[Player, Structure, Limits], BotProtocol]] = {
    PYTHON: PythonProtocol,
    JSON_LINES: JsonProtocol,
    ACPC: AcpcProtocol,
}
MAX_SEATS = 200  # in one tournament, for bots that each need a process


def launch(
    player: Player, structure: Structure, limits: Limits, stopping: Callable[[], bool]
) -> tuple[BotProcess, BotProtocol]:
    """Start a bot's process, and return it with the protocol that it speaks."""
    protocol = PROTOCOLS[player.bot.protocol](player, structure, limits)
    return BotProcess(player.bot, protocol.command, limits, stopping), protocol


def handshake(process: BotProcess, protocol: BotProtocol, probe: bool = False) -> Program:
    """Wait until a new process is ready, and return its Program with what it reported."""
    allowance, seconds = process.allowance, protocol.limits.startup_time
    try:
        return protocol.handshake(process, process.clock.now() + seconds, probe)
    except BotFailure as failure:
        late = f"it was not ready in {seconds:g} s. Does it flush its output?"
        raise BotFailure(START_UP, late if failure.kind == TIMEOUT else failure.detail) from None
    finally:
        process.reset_allowance(allowance)


def _probe(player: Player, structure: Structure, limits: Limits) -> Player:
    """Start a bot once, and record in its Program what it needs or why it failed."""
    if not player.is_process:
        return player
    process, protocol = launch(player, structure, limits, lambda: False)
    try:
        program = handshake(process, protocol, probe=True)
    except BotFailure as failure:
        program = replace(player.bot, failure=(failure.detail, process.stderr()))
    finally:
        process.close()
    return replace(player, bot=program)


def _with_helpers(player: Player) -> Player:
    """Compile the helpers that a bot names here, since a sandbox's cache does not last."""
    if not player.is_process or player.bot.protocol != PYTHON:
        return player
    from arena.seats.isolation.preload import preload

    sources = [*player.bot_files.python_sources(), repr(player.params)]  # which may name a bot
    return replace(player, bot=replace(player.bot, kernels=preload(sources)))


def _check_fit(player: Player, structure: Structure) -> None:
    """Check that a policy suits the structure. An isolated one's file is safe to read here."""
    if player.is_process and player.bot.protocol == PYTHON:
        source = player.bot.source_under("")
        player = replace(player, bot=find(source)[0]) if policy_file(source) else player
    player.check_fit(structure)


def probe_bots(
    line_up: LineUp, structure: Structure, limits: Limits, workers: int, strict: bool
) -> LineUp:
    """Start each bot that needs a process once before play, and return the updated line-up.

    A bot that cannot start is an error if `strict`. Otherwise it will sit out.
    """
    for player in line_up.players:
        _check_fit(player, structure)
    programs = [player.bot for player in line_up.players if player.is_process]
    if not programs:
        return line_up
    if any(program.protocol == ACPC for program in programs):
        game_file(structure)  # which refuses a game that ACPC cannot express
    seats = structure.entrants * len(programs) // len(line_up.players)
    if seats > MAX_SEATS:
        raise InputError(
            f"entrants = {structure.entrants}: about {seats} would each need a process, and the "
            f"limit is {MAX_SEATS}; add house bots, or do not isolate"
        )
    check_open_files(line_up, structure)
    players = [_with_helpers(player) for player in line_up.players]
    with ThreadPoolExecutor(workers) as pool:
        players = list(pool.map(lambda player: _probe(player, structure, limits), players))
    for player in players:
        if player.is_process and player.bot.failure:
            detail, stderr = player.bot.failure
            last_line = f" It said: {stderr.strip().splitlines()[-1]}" if stderr.strip() else ""
            reason = " ".join(f"{detail}{last_line}".split())
            if strict:
                raise InputError(f"the bot {player.name!r} cannot start: {reason}")
            text = f"Warning: the bot {player.name!r} cannot start, and sits out: {reason}"
            print(printable(text), file=sys.stderr)
    return LineUp(players, line_up.order)
