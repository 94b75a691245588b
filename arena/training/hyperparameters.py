"""How a policy is to be trained: the options of `arena train`, checked."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from arena.config.arguments import read_int, read_real, refuse_unknown
from arena.config.structure import Structure
from arena.encoding.layout import Layout
from arena.encoding.network import MAX_LAYERS
from arena.errors import InputError, brief

HORIZON = 32  # steps that each table takes between two updates
MIN_ENVS, DEFAULT_ENVS, MAX_ENVS = 16, 1024, 16_384
MAX_TABLES = 16_384  # over all of them
UPDATES = 300  # a short run has fewer tables, so as to get about this many
MAX_STEPS, MAX_UNITS, MAX_EPOCHS = 10**12, 1024, 100


@dataclass(frozen=True)
class Hyperparameters:
    steps: int = 5_000_000  # the learner's decisions
    hidden: tuple[int, ...] = (128, 128)
    bet_sizes: tuple[float, ...] = (0.5, 1.0, 2.0)
    learning_rate: float = 0.001  # at the start; it falls to nothing
    entropy: float = 0.02  # likewise, to a tenth
    epochs: int = 2
    envs: int = 0  # tournaments at once; 0 is settled by `read_hyperparameters`
    start: str | None = None  # a policy to go on from, which brings its own layers and bet sizes

    @property
    def batch(self) -> int:
        return self.envs * HORIZON


def read_hyperparameters(given: Mapping[str, Any], structure: Structure) -> Hyperparameters:
    """Check the options that were given, none of which is None, and fill in the others."""
    refuse_unknown("option", given, (field.name for field in fields(Hyperparameters)))
    usual, get = Hyperparameters(), given.get
    for key in ("hidden", "bet_sizes"):
        if get("start") is not None and get(key) is not None:
            raise InputError(f"{key} cannot go with start, whose policy has its own")
    steps = read_int("steps", get("steps"), 1, MAX_STEPS, usual.steps)
    most_envs = min(MAX_ENVS, MAX_TABLES // structure.tables)
    envs = min(max(steps // (HORIZON * UPDATES), MIN_ENVS), DEFAULT_ENVS, most_envs)
    widths = _listed(get("hidden"), usual.hidden)
    if not 1 <= len(widths) < MAX_LAYERS:
        raise InputError(f"hidden = {brief(widths)}: must be 1 to {MAX_LAYERS - 1} widths")
    sizes = [
        read_real("bet_sizes", size, 0, 1000) for size in _listed(get("bet_sizes"), usual.bet_sizes)
    ]
    return Hyperparameters(
        steps=steps,
        hidden=tuple(read_int("hidden", width, 1, MAX_UNITS, 0) for width in widths),
        bet_sizes=tuple(Layout(bet_sizes=sizes).bet_sizes),
        learning_rate=read_real("learning_rate", get("learning_rate", usual.learning_rate), 0, 1),
        entropy=read_real("entropy", get("entropy", usual.entropy), 0, 10),
        epochs=read_int("epochs", get("epochs"), 1, MAX_EPOCHS, usual.epochs),
        envs=read_int("envs", get("envs"), 1, most_envs, envs),
        start=None if get("start") is None else os.fspath(given["start"]),
    )


def _listed(value: Any, usual: tuple[Any, ...]) -> list[Any]:
    if isinstance(value, str):
        return value.split(",")
    return list(usual if value is None else value if isinstance(value, Iterable) else [value])
