"""Checking the learners' actions, before they reach the kernel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot import action
from arena.config.arguments import whole_number
from arena.encoding.layout import masked_out
from arena.engine.state import NOBODY
from arena.envs.episodes import Episodes
from arena.envs.kernel.step import first_outside
from arena.errors import InputError


def read_actions(episodes: Episodes, given: Any, ignored: Any = False) -> NDArray[np.int64]:
    """Check and return an action's number for each episode. Those `ignored` may be masked out."""
    episodes.require_reset()
    try:
        actions = np.asarray(given)
    except (ValueError, TypeError, RuntimeError):  # such as a ragged list
        actions = np.array(None)
    if actions.shape != (episodes.count,) or actions.dtype.kind not in "iu":
        raise InputError(
            f"actions must be integers of shape ({episodes.count},), "
            f"not {actions.dtype} of shape {actions.shape}"
        )
    checked = actions.astype(np.int64)  # a copy, so that it stays as it was checked
    if (env := first_outside(checked, episodes.layout.actions)) != NOBODY:
        raise InputError(
            f"actions[{env}] = {actions[env]}: must be from 0 to {episodes.layout.actions - 1}"
        )
    if episodes.options.strict:
        allowed = (episodes.masks[np.arange(episodes.count), actions] > 0) | ignored
        if not allowed.all():
            env = int(allowed.argmin())
            reason = masked_out(episodes.layout, int(actions[env]), episodes.masks[env])
            raise InputError(f"in environment {env}, {reason}")
    return checked


def read_action(episodes: Episodes, given: Any) -> int:
    """Check and return the number of an action for the only episode."""
    if type(given) is not int or not 0 <= given < episodes.layout.actions:
        one = given.item() if getattr(given, "shape", None) == () else given
        given = whole_number("action", one, 0, episodes.layout.actions - 1)
    if episodes.options.strict and not episodes.masks[0, given]:
        raise InputError(masked_out(episodes.layout, given, episodes.masks[0]))
    return int(given)


def exact_code(given: action.Action) -> int:
    code = given._code
    if type(code) is not int or not action.PLAIN <= code <= action.DISCARD | action.PAYLOAD:
        raise InputError("make an Action with fold, call, raise_to, all_in or discard")
    return code
