"""The errors that users meet, and the wording that they share."""

import difflib
from collections.abc import Iterable
from itertools import zip_longest


class InputError(ValueError):
    """A wrong setting, bot spec or file. The message is one line that says how to put it right."""


class BotError(RuntimeError):
    """A bot raised an exception or acted illegally, and play stopped."""

    tournament: int | None = None  # where it happened


def did_you_mean(word: object, choices: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing if no choice is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    typed = (word if isinstance(word, str) else brief(word)).lower()
    close = difflib.get_close_matches(typed, by_lower, n=3)
    # One wrong letter is the likeliest slip, though difflib may rate a longer word higher.
    close.sort(key=lambda choice: sum(a != b for a, b in zip_longest(choice, typed)) > 1)
    return f" (did you mean {by_lower[close[0]]!r}?)" if close else ""


def unknown(what: str, word: object, choices: Iterable[str]) -> InputError:
    choices = list(choices)
    allowed = f"choose from {', '.join(choices)}" if choices else "there are none"
    return InputError(f"unknown {what} {brief(word)}{did_you_mean(word, choices)}; {allowed}")


def brief(value: object, most: int = 60) -> str:
    """A value as it can be quoted in a one-line message."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        text = "..."
    return text if len(text) <= most else text[: most - 3] + "..."
