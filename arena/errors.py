"""The errors that users meet, and helpers for writing their messages."""

import difflib
from collections.abc import Iterable
from itertools import zip_longest


class InputError(ValueError):
    """A wrong setting, bot spec or file. The message is one line that says how to put it right."""


class BotError(RuntimeError):
    """A bot raised an exception or acted illegally, and play stopped."""

    tournament: int | None = None  # where it happened


def did_you_mean(word: object, choices: Iterable[str]) -> str:
    """Return a suggestion to append to a message, or "" if no choice is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    typed = (word if isinstance(word, str) else brief(word)).lower()
    close = difflib.get_close_matches(typed, by_lower, n=3)
    # One wrong letter is the likeliest slip, though difflib may rate a longer word higher.
    close.sort(key=lambda choice: sum(a != b for a, b in zip_longest(choice, typed)) > 1)
    return f" (did you mean {by_lower[close[0]]!r}?)" if close else ""


def unknown(what: str, word: object, choices: Iterable[str]) -> InputError:
    """Return the error for a word that is not one of the choices, listing them."""
    choices = list(choices)
    allowed = f"choose from {', '.join(choices)}" if choices else "there are none"
    return InputError(f"unknown {what} {brief(word)}{did_you_mean(word, choices)}; {allowed}")


def brief(value: object, max_length: int = 60) -> str:
    """Return a value's repr, shortened to fit in a one-line message."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # thousands of digits, or of brackets
        text = "..."
    return text if len(text) <= max_length else text[: max_length - 3] + "..."
