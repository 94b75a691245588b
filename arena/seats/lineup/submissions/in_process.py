"""Loading a submission into this process, where no process of its own can be had."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import wraps
from typing import Any

from arena.bot.agent import Agent
from arena.errors import InputError
from arena.seats.lineup.bot_files import path_under
from arena.seats.lineup.program import PYTHON
from arena.seats.lineup.registry import find
from arena.seats.lineup.submissions.submission import Submission

METHODS: tuple[str, ...] = ("__init__", "act", "act_batch", "strategy", "buy")
METHODS += ("on_tournament_start", "on_hand_end", "on_tournament_end")


def _called_in(folder: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*args: Any, **keywords: Any) -> Any:
        with chdir(folder):
            return method(*args, **keywords)

    return call


def _working_in(folder: str, bot: Any) -> Any:
    """Return a subclass of an Agent whose own methods run with `folder` as the current one."""
    if not isinstance(bot, type):
        return bot
    own = [kind for kind in bot.__mro__ if kind not in Agent.__mro__]
    names = [name for name in METHODS if any(name in vars(kind) for kind in own)]
    if "act_batch" in names:  # its other methods are the arena's, and must stay recognisable
        names = [name for name in names if name not in ("act", "strategy")]
    methods = {name: _called_in(folder, getattr(bot, name)) for name in names}
    return type(bot.__name__, (bot,), {**methods, "__module__": bot.__module__})


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # and not a process that was forked from it
        shutil.rmtree(folder, ignore_errors=True)


def find_in(submission: Submission) -> tuple[Any, str]:
    """Load a submission's bot from a copy of its files. Returns it, and its source in the copy."""
    if submission.recipe.protocol != PYTHON or submission.recipe.build:
        raise InputError("it is a program, or must be built: it can play in a run or a league")
    root = tempfile.mkdtemp(prefix="arena-submission-")
    atexit.register(_remove, root, os.getpid())
    submission.bot_files.unpack(root)
    source = submission.python_source(root)
    folder = path_under(root, submission.bot_files.working_folder)
    with chdir(folder):
        return _working_in(folder, find(source)[0]), source
