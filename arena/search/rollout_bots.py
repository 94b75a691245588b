"""The compiled bots that play the seats of a rollout, and how compiled code calls them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np

from arena.bot.records import Array, Record, dtype_of
from arena.bot.view import View
from arena.bot.view_record import ViewRecord
from arena.engine.state import Hand
from arena.engine.view import copy_view, view_for
from arena.errors import InputError, brief
from arena.jit.bot_call import call_bot
from arena.jit.decorator import kernel
from arena.jit.intrinsics import part, zero_bytes
from arena.seats.lineup.chart_agent import ChartAgent
from arena.seats.lineup.compiled_agent import CompiledAgent, check_policy_fits
from arena.seats.lineup.kinds import is_policy
from arena.seats.lineup.player import BotLike, Player, load_player
from arena.seats.lineup.registry import installed

Opponents = BotLike | Mapping[int, BotLike] | Sequence[BotLike | None]


class SeatBot(Record):
    """One seat's bot. Its parameters and its memory are parts of an array that all seats share."""

    address: int
    trusted: bool  # it never writes to its view, and so needs no copy
    params_start: int
    memory_start: int
    memory_size: int


class RolloutBot(NamedTuple):
    """A loaded bot, ready for any seat."""

    player: Player
    address: int
    params: Any  # as 64-bit words
    base: "RolloutBot | None" = None  # of a chart


def load_rollout_bot(given: BotLike) -> RolloutBot:
    """Load a compiled bot or a policy, and refuse any other kind."""
    if isinstance(given, str) and given.partition(",")[0] in installed():
        return _installed_bot(given)
    loaded = isinstance(given, CompiledAgent | ChartAgent)
    return _rollout_bot(cast(CompiledAgent, given).player if loaded else load_player(given))


@lru_cache(maxsize=64)
def _installed_bot(spec: str) -> RolloutBot:
    """Load an installed bot once. A file is read each time, since it may have been edited."""
    return _rollout_bot(load_player(spec))


def _rollout_bot(player: Player) -> RolloutBot:
    if not player.is_compiled:
        raise InputError(
            f"the bot {player.name!r} cannot play rollouts, which never leave compiled code and so "
            "cannot call Python, ONNX Runtime or a program; give a house bot, an @arena.compiled "
            "bot or a .npz policy, or search with arena.HandState"
        )
    params = np.frombuffer(player.bot.pack(player.params))
    base = _rollout_bot(player.base) if player.chart else None
    return RolloutBot(player, player.bot.addresses[0], params, base)


def load_opponents(opponents: Opponents) -> RolloutBot | dict[int, RolloutBot]:
    """Load one bot for all the other seats, or a bot for each seat."""
    given: Any = opponents
    if isinstance(given, list | tuple):
        return {seat: load_rollout_bot(bot) for seat, bot in enumerate(given) if bot is not None}
    if not isinstance(given, Mapping) or "bot" in given:
        return load_rollout_bot(given)
    return {seat: load_rollout_bot(bot) for seat, bot in given.items()}


def bots_by_seat(
    view: View, hero: RolloutBot, opponents: RolloutBot | dict[int, RolloutBot]
) -> dict[int, RolloutBot]:
    """Return the bot of each seat that is still in the hand."""
    live = [seat for seat, folded in enumerate(view.folded) if not folded]
    given = opponents if isinstance(opponents, dict) else dict.fromkeys(live, opponents)
    for seat in given:
        if seat not in range(view.seats):
            raise InputError(f"opponents: {brief(seat)} is not a seat from 0 to {view.seats - 1}")
    given = given | {view.seat: hero}
    if missing := [seat for seat in live if seat not in given]:
        raise InputError(f"opponents: seat {missing[0]} is in the hand, and has no bot")
    for seat in live:
        player = (given[seat].base or given[seat]).player
        if is_policy(player.bot):
            check_policy_fits(player, view)
    return {seat: given[seat] for seat in live}


def seat_bots(bots: Mapping[int, RolloutBot], seats: int) -> tuple[Any, Any]:
    """Return a `SeatBot` for each seat, and the array of their parameters and memories."""
    records, parts, size = np.zeros(seats, dtype_of(SeatBot)), [], 0
    params_starts: dict[int, int] = {}
    for seat, (player, address, params, _) in bots.items():
        if id(params) not in params_starts or not player.bot.trusted:
            params_starts[id(params)] = size
            parts.append(params)
            size += len(params)
        memory = player.bot.memory
        records[seat] = (address, player.bot.trusted, params_starts[id(params)], size, memory)
        parts.append(np.zeros(memory))
        size += memory
    return records, np.concatenate(parts)


@kernel
def clear_memory(bot: SeatBot, words: Array[float]) -> None:
    zero_bytes(part(words, bot.memory_start, bot.memory_size), 8 * bot.memory_size)


@kernel(inline=True)
def shown_to(bot: SeatBot, hand: Hand, stream: np.uint64, spare: ViewRecord) -> ViewRecord:
    """Return the view of the seat to act: in place for a trusted bot, or else copied to `spare`."""
    view = view_for(hand, hand.seat, stream)
    if bot.trusted:
        return view
    copy_view(spare, view)
    return spare


@kernel(inline=True)
def ask_bot(bot: SeatBot, words: Array[float], view: ViewRecord) -> int:
    """Return the code of a bot's action. An exception in the bot is passed on."""
    memory = part(words, bot.memory_start, bot.memory_size)
    return call_bot(bot.address, view, part(words, bot.params_start, 0), memory, True)
