"""What the arena keeps for each entry of a batched bot that remembers."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot.view import View
from arena.errors import InputError, brief

EXTRA_ARGUMENTS = ("memory", "entries", "new")


@dataclass(slots=True)
class EntryState:
    """One entry's memory and its latest answer.

    A seat is asked a second time if another row spoils its batch, or if a caller wants both the
    strategy and an action. The answer is then repeated, so that no memory takes the step twice.
    """

    number: int = 0
    memory: NDArray[np.float32] | None = None  # None until `act_batch` has answered for it
    view: bytes = b""
    answer: Any = None  # to that view


def extra_arguments(agent: Any) -> list[str]:
    """Return the names of the arguments that a bot's `act_batch` takes besides the first two."""
    try:
        parameters = dict(list(inspect.signature(agent.act_batch).parameters.items())[2:])
    except ValueError:  # a function that is written in C may have no signature
        return []
    names = [name for name in EXTRA_ARGUMENTS if name in parameters]
    optional = "memory" in names and parameters["memory"].default is not inspect.Parameter.empty
    if optional and not agent.memory_size:
        names.remove("memory")
    return names


def _memory_size(agent: Any) -> int:
    size = agent.memory_size
    if not isinstance(size, int | np.integer) or size < 1:
        raise InputError(
            f"memory_size = {brief(size)}: act_batch() takes a memory, so this must say how many "
            "numbers each entry keeps"
        )
    return int(size)


def ask_with_states(
    agent: Any,
    observations: NDArray[np.float32],
    masks: NDArray[np.int8],
    states: Sequence[EntryState],
    views: Sequence[bytes],
) -> NDArray[Any]:
    """Call `act_batch` with the extra arguments that it takes. If it raises, no state changes."""
    if len(states) == 1 and states[0].view == views[0]:
        return np.array([states[0].answer])
    names = agent._extra_arguments
    blank = np.zeros(_memory_size(agent) if "memory" in names else 0, np.float32)
    given = {
        "memory": np.array([blank if each.memory is None else each.memory for each in states]),
        "entries": np.array([each.number for each in states], np.int64),
        "new": np.array([each.memory is None for each in states]),
    }
    answer = np.array(agent.act_batch(observations, masks, **{key: given[key] for key in names}))
    if answer.shape[:1] == (len(states),):
        for state, view, memory, row in zip(states, views, given["memory"], answer, strict=True):
            # A row that was not copied would keep its whole batch alive.
            state.view, state.memory, state.answer = view, memory.copy(), row
    return answer


def seat_actor(agent: Any, number: int = 0) -> tuple[Callable[[View], Any], EntryState | None]:
    """Return what decides for a new seat of any Python bot, and the seat's state if it has one."""
    if not (hasattr(type(agent), "_act_as") and agent._extra_arguments):
        return agent.act, None
    state = EntryState(number)
    return partial(agent._act_as, state), state
