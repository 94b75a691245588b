"""Starting a bot's process; and doing so once before play, to learn what the bot needs."""

import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from arena.config.structure import Structure
from arena.errors import InputError
from arena.history.acpc import game_file
from arena.seats.fault_log import START_UP, TIMEOUT
from arena.seats.isolation.build import built
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.open_files import check_open_files
from arena.seats.isolation.process import BotProcess
from arena.seats.isolation.protocols.acpc import AcpcProtocol
from arena.seats.isolation.protocols.base import BotProtocol
from arena.seats.isolation.protocols.json_lines import JsonProtocol
from arena.seats.isolation.protocols.python import PythonProtocol
from arena.seats.lineup.player import (
    LineUp,
    Player,
    path_handed_in,
    player_that_sits_out,
    sets_params,
)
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


def _failed(player: Player, reason: str, stderr: str = "") -> Player:
    program = player.bot
    if program.requirements and not program.installs_requirements:
        if "No module named" in reason + stderr:
            reason += " Its requirements are installed only with --install-requirements."
    return replace(player, bot=replace(program, failure=(reason, stderr)))


def _probe(player: Player, structure: Structure, limits: Limits, forgive: bool) -> Player:
    """Build a bot and start it once, and record in its Program what it needs or why it failed."""
    if not player.is_process:
        return player
    player = replace(player, bot=built(player.bot, limits))
    if player.bot.failure:
        return player
    process, protocol = launch(player, structure, limits, lambda: False)
    try:
        return replace(player, bot=handshake(process, protocol, probe=True))
    except BotFailure as failure:
        return _failed(player, failure.detail, process.stderr())
    except InputError as error:  # its file has no bot, or the bot has no such parameter
        if not (forgive and _answers_for_itself(player)):
            raise
        return _failed(player, f"{str(error).removeprefix(f'{player.name}: ')}.")
    finally:
        process.close()


def _answers_for_itself(player: Player) -> bool:
    """Return whether a bot is a file or a folder that its spec adds no parameter to."""
    is_file = player.spec is not None and path_handed_in(player.spec) is not None
    return is_file and not sets_params(str(player.spec))


def _with_helpers(player: Player) -> Player:
    """Compile the helpers that a bot names here, since a sandbox's cache does not last."""
    if not player.is_process or player.bot.protocol != PYTHON or player.bot.failure:
        return player
    from arena.seats.isolation.preload import preload

    sources = [*player.bot_files.python_sources(), repr(player.params)]  # which may name a bot
    return replace(player, bot=replace(player.bot, kernels=preload(sources)))


def _check_fit(player: Player, structure: Structure) -> None:
    """Check that a bot suits the structure. An isolated policy's file is safe to read here."""
    program = player.bot if player.is_process else None
    if program and program.protocol == ACPC:
        game_file(structure)  # which refuses a game that ACPC cannot express
    if program and program.protocol == PYTHON and policy_file(program.source_under("")):
        with tempfile.TemporaryDirectory() as root:
            if program.submission:
                program.bot_files.unpack(root)
            policy = find(program.source_under(root if program.submission else ""))[0]
        player = replace(player, bot=policy)
    player.check_fit(structure)


def _if_it_fits(player: Player, structure: Structure, forgive: bool) -> Player:
    """Return the player; or, if it cannot play this structure, one that sits out in its place."""
    may_sit_out = forgive and _answers_for_itself(player)
    try:
        _check_fit(player, structure)
        if may_sit_out and player.is_compiled:
            player.kernel_bot()  # which compiles it, and would otherwise fail in the league's loop
    except InputError as error:
        if not may_sit_out:
            raise
        out = player_that_sits_out(str(player.spec), player.name, f"{error}.")
        return replace(out, name=player.name, bot_files=player.bot_files)
    return player


def probe_bots(
    line_up: LineUp,
    structure: Structure,
    limits: Limits,
    workers: int,
    strict: bool,
    forgive: bool = False,
) -> LineUp:
    """Start each bot that needs a process once before play, and return the updated line-up.

    A bot that cannot start is an error if `strict`. Otherwise it will sit out. With `forgive`, so
    will a file or folder that has no bot, does not compile, or does not suit the structure.
    """
    players = [_if_it_fits(player, structure, forgive) for player in line_up.players]
    line_up = replace(line_up, players=players)
    programs = [player.bot for player in line_up.players if player.is_process]
    if not programs:
        return line_up
    seats = structure.entrants * len(programs) // len(line_up.players)
    if seats > MAX_SEATS:
        raise InputError(
            f"entrants = {structure.entrants}: about {seats} would each need a process, and the "
            f"limit is {MAX_SEATS}; add house bots, or do not isolate"
        )
    check_open_files(line_up, structure)
    players = [_with_helpers(player) for player in line_up.players]
    with ThreadPoolExecutor(workers) as pool:
        players = list(pool.map(lambda player: _probe(player, structure, limits, forgive), players))
    for player in players:
        if reason := player.why_it_cannot_play:
            if strict:
                raise InputError(f"the bot {player.name!r} cannot start: {reason}")
            text = f"Warning: the bot {player.name!r} cannot start, and sits out: {reason}"
            print(printable(text), file=sys.stderr)
    return LineUp(players, line_up.order)
