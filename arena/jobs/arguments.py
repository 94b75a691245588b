"""Reading the arguments that every playing command takes."""

from typing import Any

from arena.config.structure import Structure
from arena.config.values import read_whole
from arena.errors import InputError, brief

MAX_TOURNAMENTS = 10**12
MAX_WORKERS = 1024


def read_int(key: str, value: Any, least: int, most: int, default: int) -> int:
    try:
        return default if value is None else read_whole(value, least, most)
    except ValueError as error:
        raise InputError(f"{key} = {brief(value)}: {error}") from None


def read_count(tournaments: Any, structure: Structure) -> int:
    usual = 10_000 if structure.tables == 1 else max(20, 100_000 // structure.entrants)
    return read_int("tournaments", tournaments, 1, MAX_TOURNAMENTS, usual)


def read_keep(keep: Any, structure: Structure, count: int) -> int:
    """By default, about as many hands as a hundred sit-and-gos have."""
    settings = structure.settings
    usual = 1000 // structure.entrants
    if settings.is_cash:
        usual = 10_000 // (settings.hands * structure.tables)
    usual = max(1, min(100, usual))
    return count if keep == "all" else read_int("keep", keep, 0, MAX_TOURNAMENTS, usual)
