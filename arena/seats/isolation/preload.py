"""Loading the compiled helpers that a bot uses before its clock starts."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import arena
from arena import helpers
from arena.calculators.equity import equity
from arena.calculators.icm import icm
from arena.encoding.layout import encode
from arena.jit.decorator import Kernel, load_with_callees, loaded_kernels
from arena.jit.dependencies import compiled_forms
from arena.seats.isolation.preload_agents import preload_agents

CALLED_BY_BOTS = ("arena.helpers", "arena.encoding")
# Public names from a higher layer, which list their own `_kernels`.
SEARCHES = ("HandState", "action_values")


def _kernels_of(function: Any) -> Iterator[Kernel]:
    """Yield a helper's own kernel, or those of the helpers that a plain function calls."""
    if inspect.isfunction(function) and function.__module__.startswith(CALLED_BY_BOTS):
        found = inspect.getclosurevars(function)
        own = [value for value in found.nonlocals.values() if isinstance(value, Kernel)]
        yield from own
        for value in () if own else found.globals.values():
            yield from _kernels_of(value)


def _names_used(sources: Iterable[str | bytes]) -> tuple[set[str], set[str]]:
    """Return every name in some Python files, and those of them that are taken from `arena`."""
    names: set[str] = set()
    from_arena: set[str] = set()
    for source in sources:
        # Loading the bot reports these. The parser raises MemoryError for deeply nested code.
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            nodes = list(ast.walk(ast.parse(source)))
            aliases = [node for node in nodes if isinstance(node, ast.alias)]
            spellings = {"arena", *(alias.asname for alias in aliases if alias.name == "arena")}
            names.update(word for alias in aliases for word in alias.name.split("."))
            for node in nodes:
                match node:
                    case ast.ImportFrom(module="arena"):
                        from_arena.update(alias.name for alias in node.names)
                    case ast.ImportFrom(module=str(module)):
                        names.update(module.split("."))
                    case ast.Attribute(value=ast.Name(id=owner)) if owner in spellings:
                        from_arena.add(node.attr)
                    case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Constant(str(name)):
                        names.add(name)
    return names | from_arena, from_arena


def _calculators_kernels(from_arena: set[str]) -> list[Kernel]:
    """Return the kernels of `arena.icm` and `arena.equity`, which are found by calling them."""
    modules: tuple[str, ...] = ()
    if "icm" in from_arena:
        icm([1, 1], [1])
        modules += ("arena.tournament.icm",)
    if "equity" in from_arena:
        for exact in (True, False):
            equity(["AsAd", "KsKd"], board="2c3c4c", exact=exact)
        modules += ("arena.cards",)
    return [kernel for kernel in loaded_kernels if kernel.name.startswith(modules)]


def preload(sources: Iterable[str | bytes], other_code: bytes = b"") -> dict[str, bytes]:
    """Load the helpers that a bot's Python files name, and all that they or `other_code` call by
    address. Returns their files in the cache."""
    names, from_arena = _names_used(sources)
    used = sorted(names & set(helpers.__all__)) if "helpers" in names else []
    kernels = [kernel for name in used for kernel in _kernels_of(getattr(helpers, name))]
    kernels += _calculators_kernels(from_arena)
    for name in sorted(names.intersection(SEARCHES)):
        kernels += [compiled_forms[function] for function in getattr(arena, name)._kernels]
    kernels += _kernels_of(encode) if "BatchedAgent" in names else ()
    return load_with_callees(kernels, other_code) | preload_agents(names)
