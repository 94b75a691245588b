"""Which of the shipped champions can play a config."""

from contextlib import suppress

from arena.bot.view_record import NO_LIMIT
from arena.config.structure import Structure
from arena.errors import InputError
from arena.seats.lineup.player import load_player

CHAMPIONS = {"holdem": "champion", "draw": "champion-draw"}  # by game


def champion_of(game: str, betting: int) -> str | None:
    """Return the name of the champion that was trained for a game. Both play no-limit."""
    return CHAMPIONS.get(game) if betting == NO_LIMIT else None


def fitting_champion(structure: Structure) -> str | None:
    """Return the name of a champion that can be seated in a structure, whatever its betting."""
    for name in CHAMPIONS.values():
        with suppress(InputError):
            load_player(name).check_fit(structure)
            return name
    return None


def advising_champion(structure: Structure) -> str | None:
    """Return the name of the champion whose play is good advice in a structure, if any."""
    name = fitting_champion(structure)
    trained = (champion_of(each.plan.name, each.rules.betting) for each in structure.variants)
    return name if all(each == name for each in trained) else None
