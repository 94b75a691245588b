"""Recognising compiled bots and policies without importing their modules, which load Numba."""

from typing import Any


class CompiledKind:
    """The base class of `CompiledBot`."""


class PolicyKind:
    """A base class of `Policy` and `StrategyTable`."""


def is_compiled(bot: Any) -> bool:
    """Return whether a bot can run inside the compiled loop, as policies also can."""
    return isinstance(bot, CompiledKind)


def is_policy(bot: Any) -> bool:
    """Return whether a bot is only numbers: a network or a table from a `.npz` file."""
    return isinstance(bot, PolicyKind)
