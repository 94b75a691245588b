"""Reading the arguments that every playing command takes."""

from typing import Any

from arena.config.arguments import read_int
from arena.config.structure import Structure

MAX_TOURNAMENTS = 10**12
MAX_WORKERS = 1024


def read_count(tournaments: Any, structure: Structure) -> int:
    """Read how many tournaments to play. By default a larger field plays fewer."""
    usual = 10_000 if structure.tables == 1 else max(20, 100_000 // structure.entrants)
    return read_int("tournaments", tournaments, 1, MAX_TOURNAMENTS, usual)


def read_keep(keep: Any, structure: Structure, count: int) -> int:
    """Read how many tournaments' hands to keep: by default, about a hundred sit-and-gos' worth."""
    settings = structure.settings
    usual = 1000 // structure.entrants
    if settings.is_cash:
        usual = 10_000 // (settings.hands * structure.tables)
    usual = max(1, min(100, usual))
    return count if keep == "all" else read_int("keep", keep, 0, MAX_TOURNAMENTS, usual)
