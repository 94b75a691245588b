"""Finding a bot by name: among the installed entry points, in a file, or in a module."""

import hashlib
import importlib
import inspect
import os
import re
import sys
import traceback
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.bot.agent import Agent
from arena.errors import InputError, brief, did_you_mean, unknown
from arena.seats.compiled import CompiledBot

GROUP = "arena.agents"


@cache
def installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in sorted(entry_points(group=GROUP))}


def list_agents() -> list[dict[str, Any]]:
    """The installed bots: each one's name, description and parameters."""
    rows = []
    for name in installed():
        try:
            bot = find(name)[0]
        except InputError as error:  # one broken package should not hide the rest
            rows.append({"name": name, "description": str(error), "params": {}})
            continue
        description = inspect.cleandoc(bot.__doc__ or "").partition("\n")[0]
        rows.append({"name": name, "description": description, "params": defaults_of(bot)})
    return rows


def parameters_of(bot: type) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(bot).parameters
    return {name: p for name, p in parameters.items() if p.kind is not p.VAR_POSITIONAL}


def defaults_of(bot: Any) -> dict[str, Any]:
    if isinstance(bot, CompiledBot):
        return bot.defaults
    parameters = parameters_of(bot) if isinstance(bot, type) else {}
    return {name: p.default for name, p in parameters.items() if p.default is not p.empty}


def is_bot(value: Any) -> bool:
    if isinstance(value, type):
        return issubclass(value, Agent) and value.act is not Agent.act
    return isinstance(value, CompiledBot | Agent)


def find(source: str) -> tuple[Any, str]:
    """The bot that a spec's first part names, and a short name for it."""
    if source in installed():
        point = installed()[source]
        return _pick(_import(point.module), point.attr or "", source), source
    file = re.fullmatch(r"(.*\.py)(?::(\w+))?", source, re.DOTALL)
    if file:
        path = Path(file[1])
        return _pick(_load_file(path), file[2] or "", source), file[2] or path.stem
    dotted = re.fullmatch(r"(\w+(?:\.\w+)*):(\w+)|(\w+(?:\.\w+)+)", source)
    if dotted and not os.path.exists(source):
        module = dotted[1] or dotted[3]
        return _pick(_import(module), dotted[2] or "", source), dotted[2] or module
    raise InputError(
        f"unknown bot {brief(source)}{did_you_mean(source, installed())}; choose from "
        f"{', '.join(installed())}, or give FILE.py or MODULE:NAME, and then any ,KEY=VALUE"
    )


def _pick(module: ModuleType, name: str, source: str) -> Any:
    bots = {key: value for key, value in vars(module).items() if is_bot(value)}
    if name:
        if name not in vars(module):
            raise unknown(f"bot in {source.rpartition(':')[0]}:", name, bots)
        if name not in bots:
            raise InputError(f"{source} must be an Agent with act(), or an @arena.compiled bot")
        return bots[name]
    own = {
        key: bot
        for key, bot in bots.items()
        if bot.__module__ == module.__name__ and not isinstance(bot, Agent) and key[0] != "_"
    }
    if len(set(map(id, own.values()))) == 1:
        return next(iter(own.values()))
    if own:
        raise InputError(f"{source} has several bots ({', '.join(own)}); write {source}:NAME")
    raise InputError(f"{source} has no bot: define an Agent with act(), or an @arena.compiled bot")


def _failure(what: str, error: BaseException) -> InputError:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    reason = " ".join(f"{type(error).__name__}: {error}".split())
    return InputError(f"cannot load {what}: {reason}{place}")


def _import(module: str) -> ModuleType:
    if os.getcwd() not in sys.path:  # last, so that a user's files never shadow a library
        sys.path.append(os.getcwd())
    try:
        return importlib.import_module(module)
    except (Exception, SystemExit) as error:
        raise _failure(module, error) from None


def _load_file(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        nearby = [str(path.with_name(file.name)) for file in path.parent.glob("*.py")]
        hint = did_you_mean(path, nearby) if isinstance(error, FileNotFoundError) else ""
        raise InputError(f"cannot read the bot {path}: {error.strerror}{hint}") from None
    # The name is unique to the file and its text: `agents.py` or `random.py` clashes with nothing,
    # and a file edited between two runs in one process is read again.
    path = path.resolve()
    name = f"_bot_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
    if name not in sys.modules:
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise _failure(path.name, error) from None
    return sys.modules[name]
