"""A bot with its parameters set, ready to be seated; and the line-up that specs make."""

import copy
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from arena.bot.agent import Agent
from arena.config.structure import Seated
from arena.config.values import read_whole
from arena.errors import InputError, brief, unknown
from arena.seats.compiled import CompiledBot
from arena.seats.registry import find, is_bot, parameters_of
from arena.seats.spec import convert, kind_of, parse_spec, spec_text

BotLike = str | os.PathLike[str] | Mapping[str, Any] | type[Agent] | Agent | CompiledBot

DEFAULT_LINE_UP = ("tag", "rock", "station", "maniac", "pushfold", "random")
MAX_BOTS = 10_000
MAX_NAME = 200


@dataclass(frozen=True)
class Player:
    name: str
    bot: Any  # a CompiledBot, a subclass of Agent, or an Agent to copy
    params: dict[str, Any]
    stream: int
    spec: str | None  # None if it was given as an object

    @property
    def is_compiled(self) -> bool:
        return isinstance(self.bot, CompiledBot)

    @property
    def is_python(self) -> bool:
        return not self.is_compiled

    @property
    def is_batched(self) -> bool:
        return hasattr(self.bot, "_codes_for")

    def defines(self, method: str) -> bool:
        kind = self.bot if isinstance(self.bot, type) else type(self.bot)
        return not self.is_compiled and getattr(kind, method) is not getattr(Agent, method)

    def new_agent(self) -> Agent:
        agent: Agent = (
            self.bot(**self.params) if isinstance(self.bot, type) else copy.deepcopy(self.bot)
        )
        return agent

    def seated(self) -> Seated:
        if not self.is_compiled:
            return Seated(decides_buys=self.defines("buy"), stream=self.stream)
        act, buy = self.bot.addresses
        return Seated(act, buy, False, self.stream, self.bot.pack(self.params), self.bot.memory)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process finds the bot again by its spec, if it has one."""
        if self.spec is not None:
            return _found_again, (self.name, self.spec, self.params, self.stream)
        return Player, (self.name, self.bot, self.params, self.stream, None)


def _found_again(name: str, spec: str, params: dict[str, Any], stream: int) -> Player:
    return Player(name, find(parse_spec(spec).source)[0], params, stream, spec)


def load_player(given: BotLike) -> Player:
    """From a spec, a bot itself, or a table such as `{"bot": "tag", "open": 0.3}`."""
    params: dict[str, Any] = {}
    bot: Any = given
    if isinstance(given, Mapping):
        params = dict(given)
        if "bot" not in params:
            raise InputError(f'the agent {brief(given)} needs a bot, as in {{bot = "tag"}}')
        bot = params.pop("bot")
    spec = None
    if isinstance(bot, str | os.PathLike):
        parsed = parse_spec(os.fspath(bot))
        params = parsed.params | params
        spec = spec_text(parsed.source, params)
        bot, short_name = find(parsed.source)
    elif is_bot(bot):
        short_name = getattr(bot, "__name__", type(bot).__name__)
    else:
        raise InputError(f"{brief(bot)} is not a bot; give a spec, an Agent or a compiled bot")
    name = str(params.pop("name", spec_text(short_name, params)))
    try:
        if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
            raise InputError(f"name = {brief(name)}: must be 1 to {MAX_NAME} printable characters")
        stream = _read_stream(params.pop("stream", 0))
        return Player(name, bot, _checked_params(bot, params), stream, spec)
    except InputError as error:
        raise InputError(f"{short_name}: {error}") from None


def _read_stream(value: Any) -> int:
    try:
        return read_whole(value, 0, 2**62)
    except ValueError as error:
        raise InputError(f"stream = {brief(value)}: {error}") from None


def _checked_params(bot: Any, params: dict[str, Any]) -> dict[str, Any]:
    kinds: dict[str, type | None] = {}
    if isinstance(bot, CompiledBot):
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
    if isinstance(bot, CompiledBot):
        bot.pack(checked)  # which reads its ranges
    return checked


@dataclass(frozen=True)
class LineUp:
    players: list[Player]  # each different bot, once
    order: list[int]  # as they were given, with any repeats


def load_line_up(bots: BotLike | Iterable[BotLike]) -> LineUp:
    """The same bot given twice holds two seats, and is reported once."""
    given: list[Any] = (
        list(bots) if isinstance(bots, Iterable) and not isinstance(bots, str | Mapping) else [bots]
    )
    if not 1 <= len(given) <= MAX_BOTS:
        raise InputError(f"there are {len(given):,} bots; give from 1 to {MAX_BOTS:,}")
    by_name: dict[str, tuple[int, Player]] = {}
    order = []
    for player in map(load_player, given):
        index, first = by_name.setdefault(player.name, (len(by_name), player))
        if (first.bot, first.params, first.stream) != (player.bot, player.params, player.stream):
            raise InputError(f"two different bots are called {player.name!r}; give one a ,name=")
        order.append(index)
    return LineUp([player for _, player in by_name.values()], order)
