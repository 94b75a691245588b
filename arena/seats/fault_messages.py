"""The messages for a bot's illegal action or exception."""

import copy
from typing import Any

import numpy as np

from arena.bot.action import Action
from arena.bot.card import spell
from arena.bot.view import View
from arena.errors import BotError
from arena.seats.lineup.answers import exception_text as exception_text
from arena.seats.lineup.chart_bot import OWN_MEMORY
from arena.seats.lineup.kinds import is_data
from arena.seats.lineup.player import Player


def bot_error(player: Player, tournament: int, view: View | None, what: str) -> BotError:
    """Return the error that stops a run, naming the bot, the hand and what the bot saw."""
    hand = f", hand {view.hand_number}" if view else ""
    lines = [f"the bot {player.name!r} stopped the run in tournament {tournament}{hand}: {what}"]
    error = BotError("\n".join([*lines, f"It saw {view}"] if view else lines))
    error.tournament = tournament
    return error


def illegal_text(view: View, code: int) -> str:
    """Say that an action is illegal, and which actions were legal."""
    if view.drawing:
        legal = f"It must discard at most {view.max_discards} of {spell(view.hole)}."
    else:
        call = f"call {view.to_call}" if view.to_call else "check"
        legal = f"It may fold or {call}, but not raise."
        if view.can_raise:
            sizes = f"between {view.min_raise_to} and {view.max_raise_to}"
            legal = f"It may fold, {call}, or raise to {sizes}."
    return f"{Action(code)} is not legal. {legal}"


def with_traceback(error: Exception, player: Player, view: Any, scratch: Any) -> BaseException:
    """Give a compiled bot's exception a traceback, by running the bot again as plain Python."""
    if player.chart:
        player, scratch = player.base, scratch[OWN_MEMORY:]
    if is_data(player.bot):
        return error.with_traceback(None)
    bot, size = player.bot, player.kernel_bot().copied_words
    packed = bytearray(scratch[:size].tobytes() or bot.pack(player.params))
    params = np.frombuffer(packed, bot.params_dtype).view(np.recarray)[0]
    function = bot.buy_function if view.offer else bot.function
    try:
        with np.errstate(all="raise"):
            function(copy.copy(view), params, scratch[size : size + bot.memory].copy())
    except Exception as again:
        if isinstance(again, type(error) | FloatingPointError):
            return error.with_traceback(again.__traceback__)
    code = function.__code__
    error.add_note(f"in {code.co_name} ({code.co_filename}, line {code.co_firstlineno}), compiled")
    return error.with_traceback(None)
