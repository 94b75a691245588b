"""The house bots. Each is an example of a compiled bot, written on the public API alone."""

from .allin import allin
from .call import call
from .equity import equity
from .maniac import maniac
from .nash import nash
from .odds import odds
from .pushfold import pushfold
from .random import random
from .rock import rock
from .station import station
from .tag import tag

__all__ = [
    "allin",
    "call",
    "equity",
    "maniac",
    "nash",
    "odds",
    "pushfold",
    "random",
    "rock",
    "station",
    "tag",
]
