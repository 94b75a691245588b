"""The house bots. They are written on the public API alone, and so serve as examples."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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
    "champion",
    "champion_draw",
    "equity",
    "maniac",
    "nash",
    "odds",
    "ppo",
    "ppo_draw",
    "pushfold",
    "random",
    "rock",
    "station",
    "tag",
]

if TYPE_CHECKING:
    from .trained import champion, champion_draw, ppo, ppo_draw
else:

    def __getattr__(name: str) -> Any:
        """Load a trained policy when it is first used, since that reads its file."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".trained", __name__), name)
