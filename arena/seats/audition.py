"""Starting a bot's process; and doing so once before play, to learn what the bot needs."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from arena.config.structure import Structure
from arena.errors import InputError
from arena.history.acpc import game_file
from arena.seats.dialect import Dialect
from arena.seats.dialect_acpc import AcpcDialect
from arena.seats.dialect_json import JsonDialect
from arena.seats.dialect_python import PythonDialect
from arena.seats.fault_book import START_UP, TIMEOUT
from arena.seats.limits import Limits
from arena.seats.player import LineUp, Player
from arena.seats.process import BotProcess
from arena.seats.program import ACPC, JSON_LINES, PYTHON, Failure, Program
from arena.seats.registry import find, policy_file

DIALECTS: dict[str, Callable[[Player, Structure, Limits], Dialect]] = {
    PYTHON: PythonDialect,
    JSON_LINES: JsonDialect,
    ACPC: AcpcDialect,
}
MOST_SEATS = 200  # in one tournament, for bots that each need a process


def launch(
    player: Player, structure: Structure, limits: Limits, stopping: Callable[[], bool]
) -> tuple[BotProcess, Dialect]:
    dialect = DIALECTS[player.bot.dialect](player, structure, limits)
    return BotProcess(player.bot, dialect.command, limits, stopping), dialect


def greet(process: BotProcess, dialect: Dialect, audition: bool = False) -> Program:
    usual, seconds = process.allowance, dialect.limits.startup_time
    try:
        return dialect.greet(process, time.monotonic() + seconds, audition)
    except Failure as failure:
        late = f"it was not ready in {seconds:g} s. Does it flush its output?"
        raise Failure(START_UP, late if failure.kind == TIMEOUT else failure.detail) from None
    finally:
        process.reset_allowance(usual)


def _audition(player: Player, structure: Structure, limits: Limits) -> Player:
    if not player.is_process:
        return player
    process, dialect = launch(player, structure, limits, lambda: False)
    try:
        program = greet(process, dialect, audition=True)
    except Failure as failure:
        program = replace(player.bot, failure=(failure.detail, process.stderr()))
    finally:
        process.close()
    return replace(player, bot=program)


def _with_helpers(player: Player) -> Player:
    """We compile the helpers that it names, for our cache lasts and a sandbox's does not."""
    if not player.is_process or player.bot.dialect != PYTHON:
        return player
    from arena.seats.preload import preload

    return replace(player, bot=replace(player.bot, kernels=preload(player.kit.python_text())))


def _check_fit(player: Player, structure: Structure) -> None:
    """Even an isolated network's file can be read here."""
    if player.is_process and player.bot.dialect == PYTHON:
        source = player.bot.source_under("")
        player = replace(player, bot=find(source)[0]) if policy_file(source) else player
    player.check_fit(structure)


def audition_all(
    line_up: LineUp, structure: Structure, limits: Limits, workers: int, strict: bool
) -> LineUp:
    """A bot that cannot start is an error if `strict`. Otherwise it will sit out."""
    for player in line_up.players:
        _check_fit(player, structure)
    programs = [player.bot for player in line_up.players if player.is_process]
    if not programs:
        return line_up
    if any(program.dialect == ACPC for program in programs):
        game_file(structure)  # which refuses a game that ACPC cannot express
    seats = structure.entrants * len(programs) // len(line_up.players)
    if seats > MOST_SEATS:
        raise InputError(
            f"entrants = {structure.entrants}: about {seats} would each need a process, and the "
            f"limit is {MOST_SEATS}; add house bots, or do not isolate"
        )
    players = [_with_helpers(player) for player in line_up.players]
    with ThreadPoolExecutor(workers) as pool:
        players = list(pool.map(lambda player: _audition(player, structure, limits), players))
    for player in players:
        if player.is_process and player.bot.failure:
            detail, stderr = player.bot.failure
            last_words = f" It said: {stderr.strip().splitlines()[-1]}" if stderr.strip() else ""
            reason = " ".join(f"{detail}{last_words}".split())
            if strict:
                raise InputError(f"the bot {player.name!r} cannot start: {reason}")
            text = f"Warning: the bot {player.name!r} cannot start, and sits out: {reason}"
            print("".join(c if c.isprintable() else "?" for c in text), file=sys.stderr)
    return LineUp(players, line_up.order)
