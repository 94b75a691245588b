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
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import InputError, brief, did_you_mean, unknown
from arena.seats.isolation import sandbox as sandboxes
from arena.seats.lineup.bot_files import (
    BotFiles,
    beside_main_file,
    find_bot_files,
    path_under,
    read_bot_file,
    relative_path,
)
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
    path_handed_in,
    player_that_sits_out,
    sets_params,
    split_charts,
    split_given,
    submitted_player,
)
from arena.seats.lineup.program import ACPC, PYTHON, Program
from arena.seats.lineup.registry import (
    FILE,
    NPZ,
    LoadError,
    NotABot,
    find,
    locate,
    policy_file,
)
from arena.seats.lineup.spec import COMMAND_PREFIXES, parse_spec, spec_text
from arena.seats.lineup.submissions.in_process import find_in
from arena.seats.lineup.submissions.submission import (
    Submission,
    is_submission,
    open_submission,
    submission_path,
    team_name,
)
from arena.seats.lineup.submissions.unpack import is_clutter
from arena.wording import printable

HOUSE = "arena_agents"
JOB_FOLDER = "arena-job-"  # starts the name of the folder that a worker unpacks bots in


class Origin(NamedTuple):
    """What is known of a bot without running it."""

    program: Program | None  # None for a house bot, a submission, or a policy that is only numbers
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
    if is_submission(source):
        path = submission_path(source)
        return Origin(None, team_name(path), [path])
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


class CannotIsolate(InputError):
    """This system cannot give a bot a process, which is no entrant's fault."""


def _check_can_fork(protocol: str) -> None:
    if not hasattr(os, "fork"):
        advice = "use --trusted" if protocol == PYTHON else "on Windows, use WSL"
        raise CannotIsolate(f"bots in processes of their own need Linux or macOS; {advice}")


def _check_program_params(protocol: str, short_name: str, params: dict[str, Any]) -> None:
    for key in params if protocol != PYTHON else ():
        if key not in ("name", "stream"):
            raise unknown(f"parameter of {short_name}:", key, ["name", "stream"])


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
    _check_can_fork(program.protocol)
    _check_program_params(program.protocol, origin.short_name, params)
    if program.protocol == PYTHON and bot_files.paths and FILE.fullmatch(str(source)):
        bot_files = bot_files if sets_params(given) else beside_main_file(bot_files)
    bot_files = bot_files.loaded() if isolate else bot_files
    program = replace(program, bot_files=bot_files, in_place=not isolate, **sandbox_options)
    if spec is None:
        program = replace(program, pickled=_pickled(source))
    return replace(named_player(program, origin.short_name, params, spec), bot_files=bot_files)


def _load_submission(
    given: BotLike, submission: Submission, team: str, install: bool, **sandbox_options: Any
) -> Player:
    """Load a submission. Trusted or not, its code gets a process, which starts among its files."""
    source, params = split_given(given)
    recipe = submission.recipe
    if not submission.has_own_code or not (hasattr(os, "fork") or sandbox_options["sandbox"]):
        bot, inside = find_in(submission)
        return submitted_player(bot, submission, team, given, inside)
    _check_can_fork(recipe.protocol)
    _check_program_params(recipe.protocol, team, params)
    program = Program(
        recipe.protocol,
        (submission.python_source(),) if recipe.protocol == PYTHON else recipe.words,
        bot_files=submission.bot_files,
        import_folder=submission.import_folder,
        submission=str(submission_path(source)),
        build=recipe.build,
        requirements=submission.requirements,
        installs_requirements=install and bool(submission.requirements),
        **sandbox_options,
    )
    return submitted_player(program, submission, team, given)


@dataclass
class _Entrant:
    """One bot of a line-up, on its way from a spec to a Player."""

    given: BotLike
    path: Path | None  # of the file or folder that was handed in, if there is one
    base: BotLike = ""  # without its charts
    add_charts: Callable[[Player], Player] = lambda player: player
    origin: Origin = field(default_factory=lambda: Origin(None, "", []))
    submission: Submission | None = None
    error: InputError | None = None  # why it sits out

    @property
    def short_name(self) -> str:
        return self.origin.short_name or (team_name(self.path) if self.path else "")

    @contextmanager
    def step(self, forgive: bool) -> Iterator[None]:
        """Do one step of loading. With `forgive`, keep an error that is its team's to put right."""
        try:
            yield
        except InputError as error:
            source = split_given(self.given)[0]
            was_opened = self.submission is not None or not is_submission(source)
            theirs = isinstance(error, LoadError) or not was_opened or not sets_params(self.given)
            if not (forgive and self.path and theirs) or isinstance(error, CannotIsolate):
                names_it = was_opened or str(source) in str(error)
                raise (error if names_it else InputError(f"{source}: {error}")) from None
            self.error = error
        except Exception as error:  # no file that a team hands in may stop a league
            if not (forgive and self.path):
                raise
            self.error = InputError(f"it cannot be read ({type(error).__name__}: {error})")

    def locate(self) -> None:
        self.base, self.add_charts = split_charts(self.given)
        self.origin = _origin(split_given(self.base)[0])

    def open(self, all_mains: set[Path]) -> None:
        if is_submission(split_given(self.base)[0]):
            self.submission = open_submission(self.origin.mains[0], all_mains)


def _team_names(entrants: list[_Entrant]) -> list[str]:
    """Return each entrant's short name. One from a `bot.toml` holds only if no rival has it."""
    chosen = [each.submission.chosen_name if each.submission else "" for each in entrants]
    claims: dict[str, set[Path | None]] = defaultdict(set)
    for each, name in zip(entrants, chosen, strict=True):
        source, params = split_given(each.given)
        for claim in (name, each.short_name, source, params.get("name")):
            claims[str(claim).casefold()].add(each.path)
    return [
        name if name and len(claims[name.casefold()]) == 1 else each.short_name
        for each, name in zip(entrants, chosen, strict=True)
    ]


def _without_bystanders(entrants: list[_Entrant], taken: set[str]) -> list[_Entrant]:
    """Leave out what a pattern such as `submissions/*` finds besides entrants.

    That is clutter, a README, and data that a bot names, which is among the `taken` paths.
    """
    kept = []
    for each in entrants:
        name = each.path.name if each.path else ""
        is_readme = name.lower().partition(".")[0] == "readme"
        if each.error and (is_clutter(name) or is_readme or str(each.path) in taken):
            note = f"note: {relative_path(str(each.path))} is not an entrant, and is left out"
            print(printable(note), file=sys.stderr)
        else:
            kept.append(each)
    # Without two bots, a file that is no kind of bot is a slip in the command.
    strays = [each.error for each in kept if isinstance(each.error, NotABot)]
    if strays and len(kept) - len(strays) < 2:
        raise strays[0]
    return kept


def load_entrants(
    bots: BotLike | Iterable[BotLike],
    isolate: bool,
    sandbox: bool,
    results: Path,
    *,
    forgive: bool = False,
    install_requirements: bool = False,
) -> LineUp:
    """Load a line-up, deciding which bots get processes of their own.

    Submissions, `cmd:` and `acpc:` bots always do. With `isolate`, so do all but house bots and
    `.npz` policies. With `forgive`, a file or folder that cannot be loaded sits out.
    """
    entrants = [_Entrant(bot, path_handed_in(bot)) for bot in listed(bots)]
    for each in entrants:
        with each.step(forgive):
            each.locate()
    mains = {path for each in entrants for path in each.origin.mains}
    mains |= {each.path for each in entrants if each.path and not each.error}
    private = {results, Path.cwd(), *mains, *(path.parent for path in mains)}
    options = {
        "sandbox": isolate and sandbox,
        "private": tuple(sorted({os.path.realpath(path) for path in private})),
    }
    files_of = cache(lambda own_mains: find_bot_files(own_mains, mains))
    players: dict[int, Player] = {}
    for each in (each for each in entrants if not each.error):
        with each.step(forgive):
            each.open(mains)
    for each, team in zip(entrants, _team_names(entrants), strict=True):
        with each.step(forgive):
            if each.submission:
                player = _load_submission(
                    each.base, each.submission, team, install_requirements, **options
                )
            elif not each.error:
                files = files_of(tuple(each.origin.mains))
                player = _load(each.base, each.origin, files, isolate, **options)
            if not each.error:
                players[id(each)] = each.add_charts(player)
    taken = {path for player in players.values() for path in player.bot_files.paths}
    return line_up_of(
        [
            players.get(id(each))
            or player_that_sits_out(each.given, each.short_name, f"{each.error}.")
            for each in _without_bystanders(entrants, taken)
        ]
    )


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
