"""Loading the compiled helpers that a bot uses before its clock starts."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

from arena import helpers
from arena.calculators.equity import equity
from arena.calculators.icm import icm
from arena.encoding.layout import encode
from arena.jit import cache, decorator
from arena.jit.decorator import Kernel

CALLED_BY_BOTS = ("arena.helpers", "arena.encoding")


def _kernels_of(function: Any) -> Iterator[Kernel]:
    """A helper's own, or those of the helpers that a plain function calls."""
    if inspect.isfunction(function) and function.__module__.startswith(CALLED_BY_BOTS):
        found = inspect.getclosurevars(function)
        own = [value for value in found.nonlocals.values() if isinstance(value, Kernel)]
        yield from own
        for value in () if own else found.globals.values():
            yield from _kernels_of(value)


def _calculators_kernels(source: str) -> list[Kernel]:
    """Those of `arena.icm` and `arena.equity`, which are found by calling them."""
    named = " ".join(re.findall(r"\barena(?:\.\w+| import (?:\([^)]*\)|.*))", source))
    layers: tuple[str, ...] = ()
    if re.search(r"\bicm\b", named):
        icm([1, 1], [1])
        layers += ("arena.tournament.icm",)
    if re.search(r"\bequity\b", named):
        for exact in (True, False):
            equity(["AsAd", "KsKd"], board="2c3c4c", exact=exact)
        layers += ("arena.cards",)
    loaded = [kernel for kernel in decorator._by_function.values() if "whole" in vars(kernel)]
    return [kernel for kernel in loaded if kernel.function.__module__.startswith(layers)]


def preload(source: str, other_code: bytes = b"") -> dict[str, bytes]:
    """Load the helpers that `source` names, and all that they or `other_code` call by address.
    Gives their files in the cache."""
    named = set(re.findall(r"\w+", source)) & set(helpers.__all__) if "helpers" in source else ()
    waiting = [kernel for name in sorted(named) for kernel in _kernels_of(getattr(helpers, name))]
    waiting += _calculators_kernels(source)
    waiting += _kernels_of(encode) if "BatchedAgent" in source else ()
    separate = list(decorator._by_slot.values())
    waiting += [kernel for kernel in separate if kernel.symbol.encode() in other_code]
    files: dict[str, bytes] = {}
    while waiting:
        kernel = waiting.pop()
        _ = kernel.dispatcher
        function = kernel.function
        path = cache._path(f"{function.__module__}.{function.__qualname__}", kernel.key)
        if path and path.exists() and path.name not in files:
            code = files[path.name] = path.read_bytes()
            waiting += [other for other in separate if other.symbol.encode() in code]
    return files
