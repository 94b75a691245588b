"""Recognising compiled bots and policies without importing their modules, which load Numba."""

from typing import Any


class CompiledKind:
    """The base class of `CompiledBot`."""


class DataKind:
    """A base class of the bots that are only numbers: `Policy` and `StrategyTable`."""


class PolicyKind(DataKind):
    """A base class of `Policy`."""


def is_compiled(bot: Any) -> bool:
    """Return whether a bot can run inside the compiled loop, as policies also can."""
    return isinstance(bot, CompiledKind)


def is_policy(bot: Any) -> bool:
    """Return whether a bot is a trained network from a `.npz` file."""
    return isinstance(bot, PolicyKind)


def is_data(bot: Any) -> bool:
    """Return whether a bot is only numbers, with no code of its own to load or to distrust."""
    return isinstance(bot, DataKind)
