"""The few parts of PyPokerEngine that most players import, for when it is not installed.

It is not a dependency, because it has no wheel and also installs a package called `examples`.
"""

import importlib.abc
import importlib.machinery
import random
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

import arena

RANKS, SUITS = "23456789TJQKA", {"C": 2, "D": 4, "H": 8, "S": 16}
LETTERS = {number: letter for letter, number in SUITS.items()}


class BasePokerPlayer:
    """The base class of players. The adapter calls only the methods that a player defines."""

    def set_uuid(self, uuid: str) -> None:
        self.uuid = uuid


class Card(NamedTuple):
    """A card as PyPokerEngine numbers it. Its text has the suit first, as in `SA`."""

    suit: int
    rank: int

    @staticmethod
    def from_str(text: str) -> "Card":
        return Card(SUITS[text[0].upper()], RANKS.index(text[1]) + 2)

    def __str__(self) -> str:
        return LETTERS[self.suit] + RANKS[self.rank - 2]


def gen_cards(cards_str: Sequence[str]) -> list[Card]:
    return [Card.from_str(text) for text in cards_str]


def estimate_hole_card_win_rate(
    nb_simulation: int,
    nb_player: int,
    hole_card: Sequence[Card],
    community_card: Sequence[Card] | None = None,
) -> float:
    """Return how often a hand wins or ties against random hands, in so many random deals."""
    if nb_player < 2:
        return 1.0
    hole, board = (
        "".join(text[1] + text[0].lower() for text in map(str, cards or ()))
        for cards in (hole_card, community_card)
    )
    hands, seed = [hole, *["random"] * (nb_player - 1)], random.getrandbits(62)
    own = arena.equity(hands, board, exact=False, samples=max(nb_simulation, 2), seed=seed).hands[0]
    return float(own.win + own.tie)


def _needs_the_engine(*args: Any, **keywords: Any) -> NoReturn:
    raise RuntimeError("starting a game of its own needs `pip install PyPokerEngine`")


def _missing_helper(name: str) -> NoReturn:
    """Say how to get a function of `card_utils` that is not among those here."""
    if name.startswith("__"):
        raise AttributeError(name)
    raise ImportError(f"card_utils.{name} needs `pip install PyPokerEngine`")


MODULES: dict[str, dict[str, Any]] = {
    "pypokerengine": {},
    "pypokerengine.players": {"BasePokerPlayer": BasePokerPlayer},
    "pypokerengine.engine": {},
    "pypokerengine.engine.card": {"Card": Card},
    "pypokerengine.utils": {},
    "pypokerengine.utils.card_utils": {
        "__getattr__": _missing_helper,
        "gen_cards": gen_cards,
        "estimate_hole_card_win_rate": estimate_hole_card_win_rate,
    },
    "pypokerengine.api": {},
    # Players import these for a trial under `if __name__ == "__main__"`.
    "pypokerengine.api.game": dict.fromkeys(("setup_config", "start_poker"), _needs_the_engine),
}


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Makes the modules above. It is asked last, so the real package comes first."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] != "pypokerengine" or path:  # a real package has a path
            return None
        if name not in MODULES:
            raise ModuleNotFoundError(f"{name} needs `pip install PyPokerEngine`", name=name)
        return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(MODULES[module.__name__])


_importer = _Importer()


def substitute_if_missing() -> None:
    """Let `import pypokerengine` succeed in this process, even if it is not installed."""
    if _importer not in sys.meta_path:
        sys.meta_path.append(_importer)
