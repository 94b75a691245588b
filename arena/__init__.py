"""poker-arena: a poker tournament simulator for bots."""

import inspect
from typing import Any

import lazy_loader

from arena.argument_types import type_checked

__version__ = "0.2.0"

# The public names are listed in __init__.pyi. Each is imported when it is first used, so that
# `arena --help` and a plain bot stay light.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    """Import a public name. A function gets a check of the types of its arguments."""
    value = _load(name)
    if inspect.isfunction(value):
        value = type_checked(value)
        value.__module__ = __name__  # pickle finds a function by its module and name
    globals()[name] = value
    return value
