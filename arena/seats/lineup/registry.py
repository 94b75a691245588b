"""Finding a bot by name: among the installed entry points, in a file, or in a module.

An isolated bot's process uses this too, so importing it must not load Numba. That is why the
loaders of policies are imported only when a policy is named.
"""

import hashlib
import importlib
import inspect
import os
import re
import sys
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from arena.bot.agent import Agent
from arena.errors import InputError, brief, did_you_mean, unknown
from arena.seats.lineup import pypokerengine
from arena.seats.lineup.bot_files import from_utf_16, read_bot_file
from arena.seats.lineup.kinds import is_compiled
from arena.seats.lineup.spec import COMMAND_PREFIXES, convert, kind_of

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP, HOUSE = "arena.agents", "arena_agents"
FILE = re.compile(r"(.*\.(?i:py))(?::(\w+))?", re.DOTALL)
MODULE = re.compile(r"(\w+(?:\.\w+)*):(\w+)|(\w+(?:\.\w+)+)")
NPZ, ONNX = ".npz", ".onnx"
FORMS = (
    "a folder, a file (.py, .js, .c, .cpp, .java, .zip, .csv, .npz or .onnx), MODULE:NAME, "
    "cmd:COMMAND or acpc:COMMAND"
)
DEFAULT_CLASS = "Bot"  # the one that plays, in a file with several


class LoadError(InputError):
    """A bot's own code failed while it was being loaded."""


class NotABot(InputError):
    """A spec names a file of a kind that is not a bot."""


def policy_file(source: object) -> str:
    """Return `.npz` or `.onnx` if `source` names a policy's file, and otherwise ""."""
    suffix = os.path.splitext(str(source))[1].lower()
    return suffix if suffix in (NPZ, ONNX) and not str(source).startswith(COMMAND_PREFIXES) else ""


def is_chart_file(source: str) -> bool:
    """Return whether a spec's source names a chart. A workbook does too, to be told how to save."""
    suffixes = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
    return source.lower().endswith(suffixes) and not source.startswith(COMMAND_PREFIXES)


@cache
def installed() -> dict[str, "EntryPoint"]:
    """Return the entry points of the installed bots, by name."""
    from importlib.metadata import entry_points

    return {point.name: point for point in sorted(entry_points(group=GROUP))}


def is_house(source: str) -> bool:
    """Return whether a spec's source is the name of a bot that comes with poker-arena."""
    point = installed().get(source.lower())
    return point is not None and point.module.partition(".")[0] == HOUSE


def list_agents() -> list[dict[str, Any]]:
    """Return each installed bot's name, description and parameters."""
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
    """Return the parameters of an Agent class's constructor."""
    parameters = inspect.signature(bot).parameters
    return {name: p for name, p in parameters.items() if p.kind is not p.VAR_POSITIONAL}


def defaults_of(bot: Any) -> dict[str, Any]:
    """Return the default value of each of a bot's parameters that has one."""
    if is_compiled(bot):
        return dict(bot.defaults)
    parameters = parameters_of(bot) if isinstance(bot, type) else {}
    return {name: p.default for name, p in parameters.items() if p.default is not p.empty}


def is_bot(value: Any) -> bool:
    """Return whether a value is an Agent, an Agent class that can play, or a compiled bot."""
    if isinstance(value, type):
        return issubclass(value, Agent) and (
            value.act is not Agent.act or value.strategy is not Agent.strategy
        )
    return isinstance(value, Agent) or is_compiled(value)


def checked_params(bot: Any, params: dict[str, Any]) -> dict[str, Any]:
    """Check a spec's parameters against the bot's, and convert them to the bot's types."""
    kinds: dict[str, type | None] = {}
    if is_compiled(bot):
        plain = (bool, int, float, str)
        kinds = {k: next(t for t in plain if isinstance(v, t)) for k, v in bot.defaults.items()}
    elif isinstance(bot, type):
        for key, parameter in parameters_of(bot).items():
            if parameter.kind is parameter.VAR_KEYWORD:
                kinds = dict.fromkeys(params) | kinds
            elif key not in params and parameter.default is parameter.empty:
                raise InputError(f"{key} has no default; set it in the spec, as in ,{key}=VALUE")
            else:
                kinds[key] = kind_of(parameter)
    for key in params:
        if key not in kinds:
            raise unknown("parameter", key, [*kinds, "name", "stream"])
    checked = {key: convert(key, value, kinds[key]) for key, value in params.items()}
    if is_compiled(bot):
        bot.pack(checked)  # which reads its ranges
    return checked


def locate(source: str) -> tuple[Path | str, str, str]:
    """Return a bot's file or module, its name there if given, and a short name. Runs no code."""
    if source.startswith(COMMAND_PREFIXES):
        raise InputError(f"the bot {brief(source)} is a program: it can play in a run or a league")
    file, dotted = FILE.fullmatch(source), MODULE.fullmatch(source)
    if not file and source in installed():
        return installed()[source].module, installed()[source].attr or "", source
    if not file and source.lower() in installed():
        return locate(source.lower())
    if policy_file(source):
        return Path(source), "", Path(source).stem
    prefix = re.match(r"(\w{2,}):", source)
    if file and (not prefix or os.path.exists(file[1])):
        return Path(file[1]), file[2] or "", file[2] or Path(file[1]).stem
    if os.path.exists(source):
        raise NotABot(f"the file {brief(source)} is not a kind of bot; give {FORMS}")
    if dotted:
        return dotted[1] or dotted[3], dotted[2] or "", dotted[2] or dotted[3]
    if prefix:
        hint = did_you_mean(prefix[0], COMMAND_PREFIXES)
        raise InputError(
            f"the bot {brief(source)} has the unknown prefix {prefix[0]!r}{hint}; give {FORMS}"
        )
    raise InputError(
        f"unknown bot {brief(source)}{did_you_mean(source, installed())}; choose from "
        f"{', '.join(installed())}, or give {FORMS}"
    )


def find(source: str) -> tuple[Any, str]:
    """Load the bot that a spec's source names, and return it with a short name."""
    home, name, short_name = locate(source)
    if policy_file(source) == NPZ:
        from arena.seats.lineup.policies.npz import load_policy

        return load_policy(home), short_name
    if policy_file(source) == ONNX:
        from arena.seats.lineup.policies.onnx import load_onnx

        return load_onnx(Path(home)), short_name
    module = _load_file(home) if isinstance(home, Path) else _import(home)
    return _pick(module, name, source), short_name


def _pick(module: ModuleType, name: str, source: str) -> Any:
    bots = {key: value for key, value in vars(module).items() if is_bot(value)}
    bots = pypokerengine.players_in(module) | bots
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
    for default in (pypokerengine.FACTORY, DEFAULT_CLASS):
        if default in bots:
            return bots[default]
    if len(mains := [key for key in own if not pypokerengine.is_helper(key, module)]) == 1:
        return own[mains[0]]
    if own:
        raise InputError(
            f"{source} has several bots ({', '.join(own)}); call one {DEFAULT_CLASS}, or write "
            f"{source}:NAME"
        )
    raise InputError(f"{source} has no bot: define an Agent with act(), or an @arena.compiled bot")


def _failure(what: str, error: BaseException) -> InputError:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    reason = " ".join(f"{type(error).__name__}: {error}".split())
    return LoadError(f"cannot load {what}: {reason}{place}")


def _import(module: str) -> ModuleType:
    if os.getcwd() not in sys.path:  # last, so that a user's files never shadow a library
        sys.path.append(os.getcwd())
    if not module.startswith(HOUSE):
        pypokerengine.substitute_if_missing()
    try:
        return importlib.import_module(module)
    except (Exception, SystemExit) as error:
        raise _failure(module, error) from None


_bot_folders: list[str] = []  # that we have put on the import path


def _import_from(folder: str) -> None:
    """Put a bot's folder on the import path, after libraries and before other bots' folders.

    Two bots may each have a `util.py`, so other bots' modules of the same names are forgotten.
    """
    if folder in sys.path and folder not in _bot_folders:
        return
    others = [other for other in _bot_folders if other != folder]
    _bot_folders[:] = [folder, *others]
    sys.path[:] = [*(place for place in sys.path if place not in _bot_folders), *_bot_folders]
    for top in {name.removesuffix(".py") for name in os.listdir(folder)} & sys.modules.keys():
        file = Path(getattr(sys.modules[top], "__file__", None) or "")
        if str((file.parent if file.stem == "__init__" else file).parent) in others:
            for name in [name for name in sys.modules if name.partition(".")[0] == top]:
                del sys.modules[name]


def _load_file(path: Path) -> ModuleType:
    source = read_bot_file(path)
    # The name is unique to the file and its text: `agents.py` or `random.py` clashes with nothing,
    # and a file edited between two runs in one process is read again.
    path = path.resolve()
    name = f"_bot_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
    if name not in sys.modules:
        _import_from(str(path.parent))
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        module.__package__, module.__path__ = name, [str(path.parent)]  # for relative imports
        pypokerengine.substitute_if_missing()
        try:
            exec(compile(from_utf_16(source), path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise _failure(path.name, error) from None
    return sys.modules[name]
