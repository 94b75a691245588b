"""Which of the shipped champions can play a config."""

from contextlib import suppress

from arena.config.structure import Structure
from arena.errors import InputError
from arena.seats.lineup.player import load_player

CHAMPIONS = ("champion", "champion-draw")


def fitting_champion(structure: Structure) -> str | None:
    """Return the name of the champion that can play a structure, if there is one."""
    for name in CHAMPIONS:
        with suppress(InputError):
            load_player(name).check_fit(structure)
            return name
    return None
