"""`arena.open_spiel_game`: a hand of any config as a game that OpenSpiel's algorithms can play."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from arena.config.load import Config, load_settings
from arena.encoding.layout import Layout
from arena.errors import InputError


def open_spiel_game(
    config: Config = "leduc",
    *,
    settings: Mapping[str, Any] | None = None,
    bet_sizes: Sequence[float] | None = None,
) -> Any:
    """Return a config's first hand as a `pyspiel.Game`, which pays chips.

    Actions are numbered as in the environments, and a card is 4 * (rank - 2) + its suit, from 0 for
    clubs to 3 for spades. It needs `pip install "poker-arena[openspiel]"`.
    """
    try:
        from arena.search.open_spiel_classes import ArenaGame
    except ModuleNotFoundError as error:
        if error.name != "pyspiel":
            raise
        raise InputError('this needs OpenSpiel: pip install "poker-arena[openspiel]"') from None
    checked = load_settings(config, settings)
    layout = Layout.of(checked, None, **({} if bet_sizes is None else {"bet_sizes": bet_sizes}))
    described = [checked.model_dump(mode="json", exclude_unset=True), list(layout.bet_sizes)]
    # OpenSpiel writes a game as NAME(KEY=VALUE,...), so a value cannot hold those marks.
    return ArenaGame({"hand": json.dumps(described).encode().hex()})
