"""A submission's `bot.toml`, and its list of requirements."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

from arena.errors import InputError, brief, unknown
from arena.seats.lineup.submissions.unpack import Files
from arena.text_files import decode_text, toml_error

BOT_TOML, REQUIREMENTS = "bot.toml", "requirements.txt"
MAX_BYTES = 2**20
EXAMPLES = {
    "name": '"River Rats"',
    "run": '"bot.py" or "cmd:./bot"',
    "build": '"make"',
    "requirements": '["treys", "scikit-learn>=1.5"]',
}


@dataclass(frozen=True)
class BotToml:
    """What a team says of its own submission. What it leaves out is worked out from its files."""

    name: str = ""
    run: str = ""
    build: str | None = None  # "" if it needs no build
    requirements: str | list[str] | None = None  # a file's name, or the list itself


def text_of(name: str, data: bytes) -> str:
    """Return the text of one of a submission's small files, however it was saved."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is too large; the limit is {MAX_BYTES // 2**20} MB")
    return decode_text(Path(name), data)


def read_bot_toml(data: bytes) -> BotToml:
    """Read a `bot.toml`, or raise an InputError that says how to put it right."""
    text = text_of(BOT_TOML, data)
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise toml_error(Path(BOT_TOML), text, error) from None
    if len(table) == 1 and isinstance(section := next(iter(table.values())), dict):
        table = section  # under a heading such as [bot]
    values = {}
    for given, value in table.items():
        if (key := given.strip().lower()) not in EXAMPLES:
            raise unknown(f"key in {BOT_TOML}:", given, [field.name for field in fields(BotToml)])
        if key in values:
            raise InputError(f"{BOT_TOML} sets {key} twice")
        if key == "name" and type(value) is int:
            value = str(value)
        texts = value if key == "requirements" and isinstance(value, list) else [value]
        if not all(isinstance(each, str) and "\0" not in each for each in texts):
            raise InputError(f"{BOT_TOML}: {key} = {brief(value)}: write it as {EXAMPLES[key]}")
        values[key] = value.strip() if isinstance(value, str) else value
    return BotToml(**values)


def _without_comments(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, (re.sub(r"(^|\s)#.*", "", line).strip() for line in lines)))


def requirements_of(toml: BotToml, files: Files) -> tuple[str, ...]:
    """Return the requirements that `bot.toml` lists or names, or else those of requirements.txt."""
    given = toml.requirements
    if given is None:
        given = next((name for name in files if name.lower() == REQUIREMENTS), "")
    if isinstance(given, list):
        return _without_comments(given)
    if (name := given.removeprefix("./")) in files:
        return _without_comments(text_of(name, files[name]).replace("\\\n", " ").splitlines())
    if name.endswith(".txt"):
        raise InputError(f"{BOT_TOML} names {brief(name)}, which is not among its files")
    return _without_comments(given.splitlines())
