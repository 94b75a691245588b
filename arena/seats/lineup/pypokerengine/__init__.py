"""Players that were written for PyPokerEngine 1.0, which play here unchanged."""

from arena.seats.lineup.pypokerengine.adapter import FACTORY, is_helper, players_in
from arena.seats.lineup.pypokerengine.substitute import substitute_if_missing

__all__ = ["FACTORY", "is_helper", "players_in", "substitute_if_missing"]
