"""A bot with its parameters set, ready to be seated; and the line-up that specs make."""

import copy
import hashlib
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import arena
from arena.bot.agent import Agent
from arena.charts.chart_file import ChartFile
from arena.config.structure import Structure
from arena.config.values import read_whole
from arena.errors import InputError, brief
from arena.seats.kernel_setup import KernelBot
from arena.seats.lineup.bot_files import BotFiles, relative_path
from arena.seats.lineup.chart_bot import Chart, ChartBot, ChartSpec, is_chart
from arena.seats.lineup.compiled import CompiledBot
from arena.seats.lineup.kinds import is_data
from arena.seats.lineup.program import ACPC, PYTHON, Program
from arena.seats.lineup.registry import (
    FILE,
    checked_params,
    find,
    installed,
    is_bot,
    is_house,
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
from arena.wording import printable

BotLike = str | os.PathLike[str] | Mapping[str, Any] | type[Agent] | Agent | CompiledBot

DEFAULT_LINE_UP = ("tag", "rock", "station", "maniac", "pushfold", "random")
MAX_BOTS = 10_000
MAX_NAME = 200


@dataclass(frozen=True)
class Player:
    """A named bot with its parameters set."""

    name: str
    bot: Any  # a CompiledBot, a subclass of Agent, an Agent to copy, or a Program
    params: dict[str, Any]
    stream: int
    spec: str | None  # None if it was given as an object
    bot_files: BotFiles = field(default=BotFiles(), compare=False)
    # Rules that decide before the bot is asked. `bot` and `params` are then the base's, except that
    # a compiled base is wrapped in a ChartBot.
    chart: Chart | None = None
    # The source of a submission's bot in the copy of its files, if it is loaded in this process.
    source_inside: str = field(default="", compare=False)

    @property
    def base(self) -> "Player":
        """The player without its chart."""
        if not self.chart:
            return self
        if isinstance(self.bot, ChartBot):
            base: Player = self.bot.base
            return replace(base, name=self.name)
        return replace(self, chart=None, spec=self.chart.base_spec)

    def with_chart(self, chart: Chart, name: str, spec: str | None) -> "Player":
        """Return a player that follows a chart, and otherwise plays as this one does."""
        base = self.base
        if base.is_process and base.bot.protocol == ACPC:
            raise InputError(f"{name}: an ACPC bot follows every move, so it cannot be a base")
        if self.chart:
            rules, files = chart.rules + self.chart.rules, chart.files + self.chart.files
            chart = Chart(rules, files, {**self.chart.params, **chart.params})
        chart = replace(chart, base_spec=base.spec)
        bot = ChartBot(chart, base) if base.is_compiled else base.bot
        return replace(base, name=name, bot=bot, spec=spec, chart=chart)

    @property
    def is_compiled(self) -> bool:
        return isinstance(self.bot, CompiledBot)

    @property
    def is_python(self) -> bool:
        """Whether it is a Python bot that runs in this process."""
        return not self.is_compiled and not self.is_process

    @property
    def is_process(self) -> bool:
        return isinstance(self.bot, Program)

    @property
    def is_batched(self) -> bool:
        return hasattr(self.bot, "_codes_for")

    @property
    def why_it_cannot_play(self) -> str | None:
        """One line that says why it could not be unpacked, built or started; None if it could."""
        if not self.is_process or not self.bot.failure:
            return None
        detail, stderr = self.bot.failure
        lines = stderr.strip().splitlines()
        said = [line for line in lines if re.match(r"[\w. ]*(Error|Exception)\b", line)] or lines
        return printable(" ".join((f"{detail} It said: {said[-1]}" if said else detail).split()))

    @property
    def build_log(self) -> str:
        """What installing its requirements and building it printed."""
        return str(self.bot.build_log) if self.is_process else ""

    def digest(self) -> str | None:
        """Return a hash of all that decides how it plays, or None if that cannot be told.

        It covers the bot's files and parameters, and whether it could start. It does not depend on
        the bot's name, or on which folder its files were in.
        """
        if self.chart:
            rules = [rule._replace(file="", line=0, text="") for rule in self.chart.rules]
            base = self.base.digest()
            return base and hashlib.sha256(ascii((base, rules)).encode()).hexdigest()
        source, files = parse_spec(self.spec or "object").source, self.bot_files.digests()
        if self.spec is None or not (files or is_house(source) or self.why_it_cannot_play):
            return None
        if self.bot_files.is_submission:
            source = ""
        elif files and not source.startswith(COMMAND_PREFIXES):
            home = str(Path(next(iter(files))).parent)
            files = {relative_path(path, home): digest for path, digest in files.items()}
            source = os.path.basename(source)
        params = sorted((key, repr(value)) for key, value in self.params.items())
        can_play = self.why_it_cannot_play is None
        installs = self.is_process and self.bot.installs_requirements
        facts = (
            arena.__version__,
            source,
            sorted(files.items()),
            params,
            self.stream,
            can_play,
            installs,
        )
        return hashlib.sha256(ascii(facts).encode()).hexdigest()

    def defines(self, method: str) -> bool:
        """Return whether the bot has its own version of an optional method of Agent."""
        if self.is_process:
            return method in self.bot.hooks
        kind = self.bot if isinstance(self.bot, type) else type(self.bot)
        return not self.is_compiled and getattr(kind, method) is not getattr(Agent, method)

    def new_agent(self) -> Agent:
        """Return a fresh instance of a Python bot."""
        agent: Agent = (
            self.bot(**self.params) if isinstance(self.bot, type) else copy.deepcopy(self.bot)
        )
        return agent

    @cached_property
    def _addresses(self) -> tuple[int, int]:
        """Where a compiled bot's code is. It is looked up once, so that a run plays one version."""
        addresses: tuple[int, int] = self.bot.addresses
        return addresses

    def kernel_bot(self) -> KernelBot:
        """Return the kernel's record of this bot, compiling the bot if need be."""
        if not self.is_compiled:
            return KernelBot(decides_buys=self.defines("buy"), stream=self.stream)
        bot, (act, buy) = self.bot, self._addresses
        params = bot.pack(self.params)
        return KernelBot(act, buy, False, self.stream, bot.trusted, params, bot.memory)

    def check_fit(self, structure: Structure) -> None:
        """Raise an InputError if the bot is a policy that cannot play this structure."""
        if self.chart:
            self.chart.check_fit(structure)
        if check := getattr(self.base.bot, "_check_fit", None):
            try:
                check(structure, self.params)
            except InputError as error:
                raise InputError(f"the bot {self.name!r} cannot play: {error}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle by spec where there is one, so that another process loads the code itself."""
        if self.chart:
            return Player.with_chart, (self.base, self.chart, self.name, self.spec)
        if self.spec is not None and not self.is_process and not is_data(self.bot):
            # A user's compiled bot goes too, with the values that its globals have here.
            state = {"bot": self.bot} if self.is_compiled and not self.bot.trusted else None
            source = self.source_inside or parse_spec(self.spec).source
            return _reload_player, (self.name, self.spec, self.params, self.stream, source), state
        return Player, (self.name, self.bot, self.params, self.stream, self.spec)


def _reload_player(
    name: str, spec: str, params: dict[str, Any], stream: int, source: str
) -> Player:
    return Player(name, find(source)[0], params, stream, spec)


def split_given(given: BotLike) -> tuple[Any, dict[str, Any]]:
    """Return a spec's source, or the bot itself if it is an object, and its parameters."""
    params: dict[str, Any] = {}
    bot: Any = given
    if isinstance(given, Mapping):
        params = dict(given)
        if "bot" not in params:
            raise InputError(f'the agent {brief(given)} needs a bot, as in {{bot = "tag"}}')
        bot = params.pop("bot")
    if isinstance(bot, str | os.PathLike):
        parsed = parse_spec(os.fspath(bot))
        return parsed.source, parsed.params | params
    if not is_bot(bot) and not isinstance(bot, ChartFile):
        raise InputError(f"{brief(bot)} is not a bot; give a spec, an Agent or a compiled bot")
    return bot, params


def path_handed_in(given: BotLike) -> Path | None:
    """Return the absolute path of the file or folder that a spec names, if there is one."""
    source = split_given(given)[0]
    if not isinstance(source, str) or source.lower() in installed():
        return None
    path = file[1] if (file := FILE.fullmatch(source)) else source
    return Path(os.path.abspath(path)) if os.path.lexists(path) else None


def sets_params(given: BotLike) -> bool:
    """Return whether a spec sets any of the bot's own parameters."""
    return bool(split_given(given)[1].keys() - {"name", "stream"})


def _default_name(short_name: str, params: Mapping[str, Any]) -> str:
    """Name a bot after its spec. One that is too long, as with a solver's range, ends in a hash."""
    name = spec_text(short_name, params)
    if len(name) <= MAX_NAME and name.isprintable():
        return name
    start = printable(" ".join(name.split()))[:40]
    return f"{start}...{zlib.crc32(name.encode(errors='replace')):08x}"


def _checked_name(short_name: str, params: Mapping[str, Any]) -> str:
    name = str(params.get("name", _default_name(short_name, params)))
    if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
        raise InputError(
            f"{short_name}: name = {brief(name)}: must be 1 to {MAX_NAME} printable characters"
        )
    return name


def named_player(bot: Any, short_name: str, params: dict[str, Any], spec: str | None) -> Player:
    """Build a Player, checking its name and parameters. A Program checks its own parameters."""
    name = _checked_name(short_name, params)
    params = {key: value for key, value in params.items() if key != "name"}
    try:
        stream = read_stream(params.pop("stream", 0))
        checked = params if isinstance(bot, Program) else checked_params(bot, params)
        return Player(name, bot, checked, stream, spec)
    except InputError as error:
        raise InputError(f"{short_name}: {error}") from None


def split_charts(given: BotLike) -> tuple[BotLike, Callable[[Player], Player]]:
    """Return a chart's base bot, and a function that puts the chart over it once it is loaded.

    Any other bot is returned as it is, with a function that changes nothing.
    """
    source, params = split_given(given)
    if not is_chart(source):
        return given, lambda player: player
    read = ChartSpec.read(source, params)
    shown = {key: _short_base(value) if key == "base" else value for key, value in params.items()}
    name = _checked_name(read.short_name, shown)
    base, add_lower_charts = split_charts(read.base)
    return base, lambda player: add_lower_charts(player).with_chart(read.chart, name, read.spec)


def _short_base(base: Any) -> str:
    """Return a base's name in a chart's own: a file's without its folder and suffix."""
    source = split_given(base)[0]
    if isinstance(source, ChartFile):
        return Path(source.path).stem
    if isinstance(source, str):
        return Path(source).stem if os.path.exists(source) else str(base)
    return str(getattr(source, "__name__", type(source).__name__))


def submitted_player(
    bot: Any, submission: Submission, team: str, given: BotLike, source_inside: str = ""
) -> Player:
    """Build a submission's Player. The spec's parameters win over those of its `bot.toml`."""
    source, params = split_given(given)
    name, spec = _checked_name(team, params), spec_text(source, params)
    player = named_player(bot, team, submission.recipe.params | params | {"name": name}, spec)
    player = replace(player, bot_files=submission.bot_files, source_inside=source_inside)
    return player.with_chart(submission.chart, name, spec) if submission.chart else player


def player_that_sits_out(given: BotLike, short_name: str, reason: str) -> Player:
    """Return a Player that only checks and folds, in place of one that cannot be loaded."""
    source, params = split_given(given)
    program = Program(PYTHON, submission=os.path.abspath(source), failure=(reason, ""))
    return named_player(program, short_name, params, spec_text(source, params))


def load_player(given: BotLike) -> Player:
    """Load a Player from a spec, a bot, or a table such as `{"bot": "tag", "open": 0.3}`."""
    source, params = split_given(given)
    if is_chart(source):
        base, add_charts = split_charts(given)
        return add_charts(load_player(base))
    if is_submission(source):
        path = submission_path(source)
        try:
            submission = open_submission(path, set())
            bot, inside = find_in(submission)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        team = submission.chosen_name or team_name(path)
        return submitted_player(bot, submission, team, given, inside)
    if isinstance(source, str):
        return named_player(*find(source), params, spec_text(source, params))
    return named_player(source, getattr(source, "__name__", type(source).__name__), params, None)


def read_stream(value: Any) -> int:
    try:
        return read_whole(value, 0, 2**62)
    except ValueError as error:
        raise InputError(f"stream = {brief(value)}: {error}") from None


@dataclass(frozen=True)
class LineUp:
    """The distinct bots of a run, and the order in which they take seats."""

    players: list[Player]  # each different bot, once
    order: list[int]  # as they were given, with any repeats

    @property
    def has_acpc(self) -> bool:
        """Whether it has an ACPC bot, so that all bots outside the kernel follow ACPC's dealer."""
        return any(bot.is_process and bot.bot.protocol == ACPC for bot in self.players)

    def cannot_play(self) -> list[dict[str, str]]:
        """Return the `name` and `reason` of each bot that sits out from the start."""
        reasons = ((player.name, player.why_it_cannot_play) for player in self.players)
        return [{"name": name, "reason": reason} for name, reason in reasons if reason]


def listed(bots: BotLike | Iterable[BotLike]) -> list[Any]:
    """Return one bot or several as a list, checking how many there are."""
    given: list[Any] = (
        list(bots) if isinstance(bots, Iterable) and not isinstance(bots, str | Mapping) else [bots]
    )
    if not 1 <= len(given) <= MAX_BOTS:
        raise InputError(f"there are {len(given):,} bots; give from 1 to {MAX_BOTS:,}")
    return given


def bots_or_default(
    bots: BotLike | Iterable[BotLike] | None, structure: Structure, default: Sequence[BotLike]
) -> list[Any]:
    """Return the bots that were given, or for None the config's `agents`, or else the default.

    An empty list is refused, for it is usually a search for files that found none.
    """
    return listed((structure.settings.agents or default) if bots is None else bots)


def _main_file(player: Player, source: str) -> str | None:
    if source.startswith(COMMAND_PREFIXES):
        return next(iter(player.bot_files.paths), None)
    if is_submission(source):
        return str(submission_path(source))
    is_file = FILE.fullmatch(source) or policy_file(source) or is_chart(source)
    return os.path.abspath(source) if is_file else None


def _longer_names(namesakes: list[Player]) -> list[str]:
    """Return names with folders, as `a/bot` and `b/bot`, or whole specs if those still clash."""
    specs = [parse_spec(str(player.spec)) for player in namesakes]
    files = [_main_file(p, spec.source) for p, spec in zip(namesakes, specs, strict=True)]
    paths = [Path(file) for file in files if file]
    if len(paths) == len(files) and len({path.drive.lower() for path in paths}) == 1:
        shared = os.path.commonpath([path.parent for path in paths])
        names = [
            f"{path.parent.relative_to(shared).as_posix()}/{p.name}"
            for path, p in zip(paths, namesakes, strict=True)
        ]
        first = dict(zip(names, namesakes, strict=True))
        if all(_is_same(first[name], p) for name, p in zip(names, namesakes, strict=True)):
            return names
    return [str(player.spec) for player in namesakes]


def _is_same(a: Player, b: Player) -> bool:
    return (a.bot, a.params, a.stream, a.chart) == (b.bot, b.params, b.stream, b.chart)


def _with_distinct_names(players: Sequence[Player]) -> list[Player]:
    """Rename different bots that have the same default name."""
    renamed, by_name = list(players), defaultdict(list)
    for i, player in enumerate(players):
        if player.spec is not None and "name" not in parse_spec(player.spec).params:
            by_name[player.name].append(i)
    for places in by_name.values():
        namesakes = [players[i] for i in places]
        if not all(_is_same(namesakes[0], other) for other in namesakes):
            for i, name in zip(places, _longer_names(namesakes), strict=True):
                shown = "".join(c if c.isprintable() else "?" for c in name[-MAX_NAME:])
                renamed[i] = replace(players[i], name=shown)
    return renamed


def line_up_of(players: Sequence[Player]) -> LineUp:
    """Build a LineUp. The same bot given twice holds two seats, and is reported once."""
    by_name: dict[str, tuple[int, Player]] = {}
    order = []
    for player in _with_distinct_names(players):
        index, first = by_name.setdefault(player.name, (len(by_name), player))
        if not _is_same(first, player):
            raise InputError(f"two different bots are called {player.name!r}; give one a ,name=")
        order.append(index)
    return LineUp([player for _, player in by_name.values()], order)


def load_line_up(bots: BotLike | Iterable[BotLike]) -> LineUp:
    """Load a line-up whose bots all run in this process."""
    return line_up_of([load_player(given) for given in listed(bots)])
