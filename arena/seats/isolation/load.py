"""Loading a line-up whose bots may have processes of their own.

An isolated bot's code is never run here, not even to find its name.
"""

import glob
import importlib.machinery
import inspect
import os
import pickle
import re
import shlex
import shutil
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import InputError, brief, did_you_mean, unknown
from arena.seats.isolation import sandbox as sandboxes
from arena.seats.lineup.bot_files import BotFiles, find_bot_files, path_under, read_bot_file
from arena.seats.lineup.chart_bot import Chart
from arena.seats.lineup.kinds import is_compiled, is_data
from arena.seats.lineup.player import (
    BotLike,
    LineUp,
    Player,
    line_up_of,
    listed,
    load_player,
    named_player,
    split_charts,
    split_given,
)
from arena.seats.lineup.program import ACPC, PYTHON, Program
from arena.seats.lineup.registry import NPZ, find, is_chart_file, locate, policy_file
from arena.seats.lineup.spec import COMMAND_PREFIXES, parse_spec, spec_text

HOUSE = "arena_agents"
JOB_FOLDER = "arena-job-"  # starts the name of the folder that a worker unpacks bots in


class Origin(NamedTuple):
    """What is known of a bot without running it."""

    program: Program | None  # None for a house bot, or for a policy that is only numbers
    short_name: str
    mains: list[Path]  # its main files or folders


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))


def _is_interpreter(program: Path) -> bool:
    """Return whether a program is installed with its libraries, so that a copy would not run."""
    above = program.parent.parent
    installed = (above / "lib").is_dir() and not above.is_relative_to(Path.cwd())
    return program.parent.name == "bin" and (installed or (above / "pyvenv.cfg").exists())


def _paths_in(word: str) -> list[Path]:
    """Return the files and folders that one word of a command names.

    The word may be a path, `--model=FILE`, a class path, a line for `sh -c`, a module or a class.
    """
    names = [word] if os.path.exists(word) else re.split(r"[\s=:;]", word)
    for name in filter(re.compile(r"[\w.]+").fullmatch, list(names)):
        if not os.path.exists(name):
            names += [name.partition(".")[0], f"{name}.py", *sorted(glob.glob(f"{name}*.class"))]
    return [_absolute(name) for name in names if os.path.isfile(name) or os.path.isdir(name)]


def _of_command(source: str) -> Origin:
    protocol, _, command = source.partition(":")
    try:
        words = [os.path.expanduser(word) for word in shlex.split(command)]
    except ValueError as error:
        raise InputError(f"the bot {brief(source)} is not a command: {error}") from None
    if not words or "\0" in command:
        raise InputError(f"the bot {brief(source)} needs a command, as in {protocol}:./bot")
    if not shutil.which(words[0]):
        why = "is not a program here"
        if os.path.isfile(words[0]):
            why = "is not executable" if "/" in words[0] else f"must be written ./{words[0]}"
        raise InputError(f"the bot {brief(source)} cannot start: {words[0]} {why}")
    if protocol == ACPC and "{port}" not in command:
        raise InputError(f"the bot {brief(source)} needs {{host}} and {{port}} in its command")
    own_program = "/" in words[0] and not _is_interpreter(_absolute(words[0]))
    if "/" in words[0] and not own_program:
        words[0] = os.path.abspath(words[0])
    mains = [
        path
        for word in words[0 if own_program else 1 :]
        for path in _paths_in(word)
        if not sandboxes.is_system(path) and not Path.cwd().is_relative_to(path)
    ]
    return Origin(Program(protocol, tuple(words)), (mains or [Path(words[0])])[0].stem, mains)


def _of_module(source: str, module: str, name: str, short_name: str) -> Origin:
    top = module.partition(".")[0]
    if top == HOUSE:
        return Origin(None, short_name, [])
    program = Program(PYTHON, (f"{module}:{name}" if name else module,))
    finders: list[Any] = sys.meta_path
    specs = [finder.find_spec(top, None) for finder in finders if hasattr(finder, "find_spec")]
    specs.append(importlib.machinery.PathFinder.find_spec(top, [os.getcwd()]))
    spec = next(filter(None, specs), None)
    if spec is None:
        hint = did_you_mean(f"{top}:", COMMAND_PREFIXES)
        raise InputError(f"cannot load {brief(source)}: there is no module {top!r}{hint}")
    home = _absolute(next(iter(spec.submodule_search_locations or ()), spec.origin or ""))
    if sandboxes.is_system(home) or not home.exists():
        return Origin(program, short_name, [])
    return Origin(replace(program, import_folder=str(home.parent)), short_name, [home])


def _origin(source: Any) -> Origin:
    if not isinstance(source, str):
        house = source.__module__.partition(".")[0] == HOUSE or is_data(source)
        name = getattr(source, "__name__", type(source).__name__)
        return Origin(None if house else Program(PYTHON), name, [])
    if source.startswith(COMMAND_PREFIXES):
        return _of_command(source)
    home, name, short_name = locate(source)
    if isinstance(home, str):
        return _of_module(source, home, name, short_name)
    read_bot_file(home)
    path = _absolute(home)
    if policy_file(source) == NPZ:
        return Origin(None, short_name, [path])
    weights = path.with_name(f"{path.name}.data")  # where PyTorch puts those of an ONNX file
    mains = [path, weights] if policy_file(source) and weights.is_file() else [path]
    return Origin(Program(PYTHON, (f"{path}:{name}" if name else str(path),)), short_name, mains)


def _source_text(bot: Any, whole_module: bool) -> str:
    code = bot.function if is_compiled(bot) else bot if isinstance(bot, type) else type(bot)
    try:
        return inspect.getsource((whole_module and inspect.getmodule(code)) or code)
    except (OSError, TypeError):
        return ""


def _pickled(bot: Any) -> bytes:
    """Pickle a bot with its code, since the receiving process cannot import its module."""
    import cloudpickle

    module = sys.modules.get(bot.__module__)
    file = getattr(module, "__file__", None)
    by_value = file and not sandboxes.is_system(_absolute(file))
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(bot))
    except Exception as error:
        raise InputError(
            f"{brief(bot)} cannot be sent to a process ({error}); give its file"
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)


def _load(
    given: BotLike, origin: Origin, bot_files: BotFiles, isolate: bool, **sandbox_options: Any
) -> Player:
    source, params = split_given(given)
    program = origin.program
    if program is None:
        return replace(load_player(given), bot_files=bot_files)
    spec = spec_text(source, params) if isinstance(source, str) else None
    if spec is None:
        bot_files = replace(bot_files, source=_source_text(source, whole_module=isolate))
    if program.protocol == PYTHON and not isolate:
        return replace(load_player(given), bot_files=bot_files)
    if not hasattr(os, "fork"):
        advice = "use --trusted" if program.protocol == PYTHON else "on Windows, use WSL"
        raise InputError(f"bots in processes of their own need Linux or macOS; {advice}")
    for key in params if program.protocol != PYTHON else ():
        if key not in ("name", "stream"):
            raise unknown(f"parameter of {origin.short_name}:", key, ["name", "stream"])
    bot_files = bot_files.loaded() if isolate else bot_files
    program = replace(program, bot_files=bot_files, in_place=not isolate, **sandbox_options)
    if spec is None:
        program = replace(program, pickled=_pickled(source))
    return replace(named_player(program, origin.short_name, params, spec), bot_files=bot_files)


def load_entrants(
    bots: BotLike | Iterable[BotLike], isolate: bool, sandbox: bool, results: Path
) -> LineUp:
    """Load a line-up, deciding which bots get processes of their own.

    `cmd:` and `acpc:` bots always do. With `isolate`, so do all but house bots and `.npz` policies.
    """
    entrants = listed(bots)
    given, add_charts = zip(*map(split_charts, entrants), strict=True)
    origins = [_origin(split_given(bot)[0]) for bot in given]
    mains = {path for origin in origins for path in origin.mains}
    sources = (split_given(bot)[0] for bot in entrants)
    mains |= {_absolute(s) for s in sources if isinstance(s, str) and is_chart_file(s)}
    private = {results, Path.cwd(), *mains, *(path.parent for path in mains)}
    sandbox_options = {
        "sandbox": isolate and sandbox,
        "private": tuple(sorted({os.path.realpath(path) for path in private})),
    }
    files_by_mains = {
        key: find_bot_files(key, mains) for key in {tuple(origin.mains) for origin in origins}
    }
    players = [
        _load(bot, origin, files_by_mains[tuple(origin.mains)], isolate, **sandbox_options)
        for bot, origin in zip(given, origins, strict=True)
    ]
    return line_up_of([add(player) for add, player in zip(add_charts, players, strict=True)])


class PackedBot(NamedTuple):
    """A trusted bot and its files, on the way to another machine."""

    name: str
    params: dict[str, Any]
    stream: int
    program: Program
    chart: Chart | None = None


def packed(player: Player) -> Player | PackedBot:
    """Return a player in a form that needs none of this machine's files."""
    if player.is_process:
        bot_files = player.bot.bot_files.loaded()
        return replace(player, bot=replace(player.bot, bot_files=bot_files, in_place=False))
    base = player.base
    program = _origin(parse_spec(base.spec).source if base.spec else base.bot).program
    if program is None:
        return player
    pickled = b"" if base.spec else _pickled(base.bot)
    program = replace(program, bot_files=player.bot_files.loaded(), pickled=pickled)
    return PackedBot(player.name, player.params, player.stream, program, player.chart)


def _forget_other_jobs(root: str) -> None:
    """Remove earlier jobs' bots from the import system, since a worker outlives its jobs."""

    def is_stale(path: str) -> bool:
        return f"{os.sep}{JOB_FOLDER}" in path and not path.startswith(root)

    sys.path[:] = [folder for folder in sys.path if not is_stale(folder)]
    for name, module in list(sys.modules.items()):
        if is_stale(str(getattr(module, "__dict__", {}).get("__file__"))):
            del sys.modules[name]


def unpacked(packed_bot: Player | PackedBot, root: str) -> Player:
    """Turn the result of `packed` back into a Player, writing its files under `root`."""
    if isinstance(packed_bot, Player):
        return packed_bot
    if packed_bot.chart:
        base = unpacked(packed_bot._replace(chart=None), root)
        return base.with_chart(packed_bot.chart, packed_bot.name, None)
    program = packed_bot.program
    program.bot_files.unpack(root)
    if program.pickled:
        return Player(
            packed_bot.name,
            pickle.loads(program.pickled),
            packed_bot.params,
            packed_bot.stream,
            None,
        )
    _forget_other_jobs(root)
    if program.import_folder:
        sys.path.append(path_under(root, program.import_folder))
    bot = find(program.source_under(root))[0]
    return Player(packed_bot.name, bot, packed_bot.params, packed_bot.stream, None)
