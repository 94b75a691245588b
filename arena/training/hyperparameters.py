"""How a policy is to be trained: the options of `arena train`, with their defaults and checks."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from arena.config.arguments import choice, read_argument, read_int, read_real, refuse_unknown
from arena.encoding.layout import VERSIONS, Layout
from arena.encoding.network import MAX_LAYERS
from arena.envs.kernel.state import REWARDS
from arena.envs.options import ALL_INS
from arena.errors import InputError, brief

MIN_ENVS, MAX_ENVS = 16, 16_384
MAX_TABLES = 16_384  # over all of them
UPDATES = 300  # a short run has fewer tables, so as to get about this many
MAX_STEPS, MAX_UNITS = 10**12, 1024
CREDITS = ("hand", "tournament")
OPTIMISERS = ("adam", "muon")


@dataclass(frozen=True)
class Hyperparameters:
    """These are the defaults against opponents. docs/training.md explains each one."""

    steps: int = 5_000_000
    # The policy.
    start: str | None = None
    hidden: tuple[int, ...] = (128, 128)
    layout: int | dict[str, Any] = 1  # a version, or all of a layout's fields
    bet_sizes: tuple[float, ...] = (0.5, 1.0, 2.0)
    # What it is paid for.
    reward: str = "icm"
    all_ins: str = "dealt"
    win_bonus: float = 0.0
    credit: str = "tournament"
    trace: float = 0.9
    trace_across_hands: float = 0.3
    # The batches.
    envs: int = 1024
    horizon: int = 32
    epochs: int = 2
    minibatch: int = 4096
    # The optimiser and the loss.
    optimiser: str = "adam"
    weight_decay: float = 0.0
    learning_rate: float = 0.001
    warm_up: float = 0.0
    clip: float = 0.2
    street_weight: float = 0.0
    value_weight: float = 1.0
    max_gradient: float = 1.0
    entropy: float = 0.02
    entropy_decay: float = 0.1
    average: float = 0.0
    magnet: float = 0.0
    magnet_average: float = 0.0  # with 0, the magnet is the average that is saved
    # Play that the policy would not choose.
    odd_bets: float = 0.0
    scripted_hands: float = 0.0
    bluffed_hands: float = 0.0

    @property
    def batch(self) -> int:
        """The steps between two updates."""
        return self.envs * self.horizon


AGAINST_OPPONENTS = Hyperparameters()
SELF_PLAY = Hyperparameters(
    steps=20_000_000,
    layout=2,
    bet_sizes=(0.33, 0.75, 1.25),
    all_ins="expected",
    credit="hand",
    trace=0.8,
    envs=2048,
    epochs=1,
    learning_rate=0.0015,
    clip=0.3,
    value_weight=0.5,
    entropy=0.06,
    entropy_decay=0.2,
    average=0.02,
    magnet=0.1,
)
RESPONSE = replace(
    SELF_PLAY,
    steps=5_000_000,
    envs=1024,
    learning_rate=0.0007,
    warm_up=0.05,
    entropy=0.01,
    entropy_decay=0.1,
    average=0.03,
    magnet=0.0,
)

_WHOLE = {"steps": MAX_STEPS, "horizon": 1024, "epochs": 100, "minibatch": 2**20}  # the most
_SHARES = ("trace", "trace_across_hands", "learning_rate", "warm_up", "entropy_decay", "average")
_REAL = {
    **dict.fromkeys((*_SHARES, "magnet_average", "odd_bets", "scripted_hands"), 1),
    **dict.fromkeys(("bluffed_hands", "win_bonus", "street_weight", "weight_decay"), 1),
    **dict.fromkeys(("clip", "entropy", "magnet"), 10),
    **dict.fromkeys(("value_weight", "max_gradient"), 1000),
}
_CHOICES = {"reward": REWARDS, "all_ins": ALL_INS, "credit": CREDITS, "optimiser": OPTIMISERS}


def read_hyperparameters(
    given: Mapping[str, Any], defaults: Hyperparameters, tables: float
) -> Hyperparameters:
    """Check the options that were given, none of which is None, and fill in the others.

    `tables` is the mean number of tables in a tournament.
    """
    refuse_unknown("option", given, (field.name for field in fields(Hyperparameters)))
    values: dict[str, Any] = {}
    for key, value in given.items():
        if key in _WHOLE:
            values[key] = read_int(key, value, 1, _WHOLE[key], 0)
        elif key in _REAL:
            values[key] = read_real(key, value, 0, _REAL[key])
        elif key in _CHOICES:
            values[key] = choice(key, value, _CHOICES[key])
        elif key != "envs":
            values[key] = _READERS[key](value)
    read = replace(defaults, **values)
    if read.magnet and not (read.average or read.magnet_average):
        raise InputError("magnet pulls towards an average, so average must be above 0")
    if read.magnet_average and not read.magnet:
        raise InputError("magnet_average sets the magnet's pace, so magnet must be above 0")
    if read.reward == "prize" and read.credit == "hand":
        raise InputError('reward = "prize" comes at the finish, so it needs credit = "tournament"')
    max_envs = min(MAX_ENVS, int(MAX_TABLES / tables))
    envs = min(max(read.steps // (read.horizon * UPDATES), MIN_ENVS), defaults.envs, max_envs)
    return replace(read, envs=read_int("envs", given.get("envs"), 1, max_envs, envs))


def _listed(value: Any) -> list[Any]:
    if isinstance(value, str):
        return value.split(",")
    return list(value) if isinstance(value, Iterable) else [value]


def _read_hidden(value: Any) -> tuple[int, ...]:
    if not 1 <= len(widths := _listed(value)) < MAX_LAYERS:
        raise InputError(f"hidden = {brief(widths)}: must be 1 to {MAX_LAYERS - 1} widths")
    return tuple(read_int("hidden", width, 1, MAX_UNITS, 0) for width in widths)


def _read_bet_sizes(value: Any) -> tuple[float, ...]:
    sizes = [read_real("bet_sizes", size, 0, 1000) for size in _listed(value)]
    return tuple(Layout(bet_sizes=sizes).bet_sizes)


def _read_layout(value: Any) -> int | dict[str, Any]:
    if isinstance(value, str) and value.startswith("{"):
        value = read_argument("layout", value, json.loads)
    if isinstance(value, Layout | Mapping):
        return (value if isinstance(value, Layout) else Layout.from_dict(value)).to_dict()
    return read_int("layout", value, VERSIONS[0], VERSIONS[-1], 0)


def _read_start(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"start = {brief(value)}: must be a policy's name or file")
    return str(value)


_READERS = {
    "hidden": _read_hidden,
    "bet_sizes": _read_bet_sizes,
    "layout": _read_layout,
    "start": _read_start,
}
