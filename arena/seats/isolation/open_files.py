"""Making sure that the arena may open enough files for its bots' processes."""

from collections import Counter
from contextlib import suppress

from arena.config.structure import Structure
from arena.errors import InputError
from arena.seats.lineup.player import LineUp

FILES_PER_PROCESS = 4  # its three standard streams, and its supervisor's socket
OTHER_FILES = 64  # for results, libraries, workers and fork servers
# The first is enough for many workers in one process, and the second is the most that macOS gives.
WANTED = (65_536, 10_240)


def _raise_limit() -> int:
    """Raise this process's limit on open files as far as is useful and allowed, and return it."""
    import resource  # only Unix has it, and the arena imports this module on every system

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return WANTED[0]
    for wanted in WANTED:
        limit = max(soft, wanted if hard == resource.RLIM_INFINITY else min(wanted, hard))
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return limit
    return soft


def processes_allowed() -> int:
    """Raise the limit on open files, and return how many bots' processes it has room for."""
    return (_raise_limit() - OTHER_FILES) // FILES_PER_PROCESS


def processes_needed(line_up: LineUp, structure: Structure) -> int:
    """Return the number of processes if each bot keeps one for each seat that it may hold."""
    turns, places = -(-structure.entrants // len(line_up.order)), Counter(line_up.order)
    return sum(turns * places[i] for i, bot in enumerate(line_up.players) if bot.is_process)


def seats_with_processes(line_up: LineUp, structure: Structure) -> int:
    """Return the most processes that one tournament needs."""
    return min(processes_needed(line_up, structure), structure.entrants)


def check_open_files(line_up: LineUp, structure: Structure) -> None:
    """Raise the limit on open files, or else an InputError if not even one tournament fits."""
    seats = seats_with_processes(line_up, structure)
    if seats > processes_allowed():
        needed = OTHER_FILES + FILES_PER_PROCESS * seats
        raise InputError(
            f"the processes of {seats} bots need {needed:,} open files, and this system allows "
            f"{_raise_limit():,}; raise the hard limit (`ulimit -Hn`), as with `nofile` in "
            "/etc/security/limits.conf or `--ulimit nofile=65536` for Docker"
        )
