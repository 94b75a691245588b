"""All that is public, a line for each name, argument, flag and field.

After adding to the interface: python tests/support/interface.py > tests/releases/interface.txt
"""

import dataclasses
import importlib
import inspect
import typing

import typer

import arena
from arena.cli.main import app
from arena.config.settings import Settings

MODULES = ("arena", "arena.envs", "arena.helpers", "arena_agents")
# Their other members are for seating them.
ONLY_PUBLIC = {arena.CompiledBot: ["buy"], arena.Equilibrium: ["save"]}


def _arguments(name, function):
    """A place is given for an argument that can be passed by it."""
    for place, (key, found) in enumerate(inspect.signature(function).parameters.items()):
        by_place = found.kind in (found.POSITIONAL_ONLY, found.POSITIONAL_OR_KEYWORD)
        stars = {found.VAR_POSITIONAL: "*", found.VAR_KEYWORD: "**"}.get(found.kind, "")
        if key != "self":
            yield f"{name}({f'{place}: ' * by_place}{stars}{key})"


def _results_in(hint):
    if dataclasses.is_dataclass(hint) or hasattr(hint, "_fields"):
        yield hint
    for part in typing.get_args(hint):
        yield from _results_in(part)


def _members(name, kind, within=()):
    """With the fields of its fields, which for a result are those of the JSON too."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("arena")]
    hints = typing.get_type_hints(kind) if any(_results_in(kind)) else {}
    for key in sorted({key for base in ours for key in vars(base)} | set(hints)):
        if not key.startswith("_") and key in ONLY_PUBLIC.get(kind, [key]):
            yield f"{name}.{key}"
            if inspect.isfunction(method := getattr(kind, key, None)):
                yield from _function(f"{name}.{key}", method, (*within, kind))
            for inner in set(_results_in(hints.get(key))) - {kind, *within}:
                yield from _members(f"{name}.{key}", inner, (*within, kind))


def _function(name, function, within=()):
    yield from _arguments(name, function)
    for result in _results_in(inspect.signature(function).return_annotation):
        if result not in within:
            yield from _members(f"{name}()", result, within)


def returned_types():
    """The results of the public functions, and the results within those."""
    values = [getattr(arena, name) for name in arena.__all__]
    hints = [inspect.signature(v).return_annotation for v in values if inspect.isfunction(v)]
    found = set()
    for hint in hints:
        for kind in set(_results_in(hint)) - found:
            found.add(kind)
            fields = typing.get_type_hints(kind)
            hints += [fields[key] for key in fields if not key.startswith("_")]
    return found


def _library():
    for module in map(importlib.import_module, MODULES):
        for key in module.__all__:
            name, value = f"{module.__name__}.{key}", getattr(module, key)
            yield name
            if inspect.isfunction(value):
                yield from _function(name, value)
            elif inspect.isclass(value):
                yield from _members(name, value)


def _commands():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"arena {name}"
        for option in command.params:
            flags = [*option.opts, *option.secondary_opts]
            yield from (f"arena {name} {flag}" for flag in flags if flag.startswith("-"))


def lines():
    bots = [(row["name"], row["params"]) for row in arena.list_agents()]
    return sorted(
        {
            *_library(),
            *_commands(),
            *(f"setting {key}" for key in Settings.model_fields),
            *(f"preset {row['name']}" for row in arena.list_configs()),
            *(f"bot {name}" for name, _ in bots),
            *(f"bot {name},{key}" for name, params in bots for key in params),
        }
    )


if __name__ == "__main__":
    print(*lines(), sep="\n")
