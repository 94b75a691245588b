"""A trained policy as a bot. It is only numbers, so it is safe inside the loop."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from arena.bot.records import dtype_of, new_block
from arena.config.structure import Structure
from arena.encoding.network import NARROW, Network, play_network
from arena.errors import InputError
from arena.jit.decorator import prepare
from arena.seats.lineup.compiled import CompiledBot
from arena.seats.lineup.kinds import PolicyKind
from arena.seats.lineup.policies.file_format import Layer, Training, open_policy, read_network
from arena.seats.lineup.policies.table import StrategyTable, read_table

DEFAULTS = {"temperature": 1.0, "any_game": False}


class Policy(CompiledBot, PolicyKind):
    """A trained network that plays as a compiled bot."""

    def __init__(self, training: Training, layers: list[Layer], name: str, about: str = "") -> None:
        super().__init__(cast(Any, play_network), 0, DEFAULTS)
        self.training, self.layers = training, layers
        self.params_dtype = dtype_of(Network)
        self.__name__, self.__doc__ = name, about

    def _check_fit(self, structure: Structure, params: Mapping[str, Any]) -> None:
        self.training.check_fit(structure, params.get("any_game", False))

    def pack(self, params: Mapping[str, Any]) -> bytes:
        temperature = (DEFAULTS | dict(params))["temperature"]
        if temperature < 0:
            raise InputError(f"temperature = {temperature:g}: must be 0 or more")
        rows = [np.vstack([biases, weights]) for weights, biases in self.layers]
        padded = [np.pad(each, ((0, 0), (0, -each.shape[1] % NARROW))) for each in rows]
        numbers = np.concatenate([each.ravel() for each in padded])
        widths = [self.training.layout.size, *(len(biases) for _, biases in self.layers)]
        block = new_block(Network, 1, numbers=(np.float32, len(numbers)))
        head, block["numbers"] = block["head"], numbers
        head["plan"], head["temperature"] = self.training.layout._plan, temperature
        head["layers"], head["widths"][0, : len(widths)] = len(self.layers), widths
        return bytes(block.tobytes())

    @cached_property
    def code(self) -> tuple[Any, Any]:
        return prepare(play_network), None

    @cached_property
    def _identity(self) -> tuple[Training, bytes]:
        return self.training, self.pack({})

    def __eq__(self, other: object) -> bool:
        """Compare by contents, so that a file that is named twice is one bot."""
        return isinstance(other, Policy) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (self.training, self.layers, self.__name__, self.__doc__)

    def __repr__(self) -> str:
        return f"<policy {self.__name__}>"


def load_policy(path: str | os.PathLike[str], description: str = "") -> CompiledBot:
    """Load the bot in a `.npz` file of a policy or an equilibrium, for an entry point to offer.

    Anywhere else, the file's name will do as a spec.
    """
    with open_policy(Path(path)) as file:
        if "hashes" in file:
            return StrategyTable(*read_table(file), Path(path).stem, description)
        return Policy(*read_network(file), Path(path).stem, description)
