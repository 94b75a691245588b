"""Running a compiled bot as a Python agent, as an isolated process has to."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.bot import action
from arena.bot.action import Action
from arena.bot.agent import Agent
from arena.bot.view import View
from arena.helpers.helper import record_of
from arena.jit.decorator import dispatcher_for
from arena.seats.lineup.compiled import CompiledBot


def agent_maker(bot: CompiledBot, params: dict[str, Any]) -> Callable[[], Agent]:
    """Return an agent class that gives the bot the same view, parameters and memory as the loop."""
    act, buy = (code and dispatcher_for(bot.function, code) for code in bot.code)
    packed = bot.pack(params)

    class CompiledAgent(Agent):
        def __init__(self) -> None:
            self.params = np.frombuffer(bytearray(packed), bot.params_dtype, count=1)[0]
            self.memory = np.zeros(bot.memory)

        def act(self, view: View) -> Action:
            return Action(act(record_of(view), self.params, self.memory))

        def buy(self, view: View) -> bool:
            return bool(buy(record_of(view), self.params, self.memory) == action.CALL)

    return CompiledAgent
