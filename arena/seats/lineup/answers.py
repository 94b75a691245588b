"""Reading what a Python bot gives back, in our process or in its own."""

import traceback
from pathlib import Path
from typing import Any

import arena
from arena.bot import action
from arena.bot.view import View
from arena.errors import brief

BOT_FAILURES = (Exception, SystemExit)
ANSWERS_TO_OFFERS = {True: action.CALL, False: action.FOLD, None: action.ALL_IN}
OUR_FOLDER = str(Path(arena.__file__).parent)


class NotAnAnswer(Exception):
    """A bot returned a value of the wrong type."""

    pass


def code_of(view: View, result: Any) -> int:
    """Return the action code for what `act` or `buy` returned, or raise NotAnAnswer."""
    if not view.offer:
        if type(result) is not action.Action:
            raise NotAnAnswer(f"act() returned {brief(result)}, not an Action.")
        return int(result._code)
    if type(result).__name__ not in ("bool", "NoneType"):  # NumPy's bool too
        raise NotAnAnswer(f"buy() returned {brief(result)}, not True, False or None.")
    return ANSWERS_TO_OFFERS[result]


def exception_text(error: BaseException) -> str:
    """Describe a bot's exception, with a traceback that starts in the bot's own code."""
    report = traceback.TracebackException.from_exception(error)
    while report.stack and report.stack[0].filename.startswith(OUR_FOLDER):
        del report.stack[0]
    return "it raised an exception.\n" + "".join(report.format()).rstrip()
