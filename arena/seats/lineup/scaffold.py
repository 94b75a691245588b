"""`arena new-bot`: a working bot to start from."""

import os
import shlex
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError, brief, unknown


class Kind(NamedTuple):
    """A kind of starter bot: its template, and the patterns of its spec and build command."""

    template: str
    spec: str
    build: str = ""


KINDS = {
    "python": Kind("agent.py", "{file}"),
    "python-cmd": Kind("bot.py", "cmd:python3 {quoted}"),
    "javascript": Kind("bot.js", "cmd:node {quoted}"),
    "c": Kind("bot.c", "cmd:{program}", "cc -O2 -o {program} {quoted}"),
    "cpp": Kind("bot.cpp", "{file}"),
    "java": Kind("Bot.java", "{file}"),
}
BY_SUFFIX = {
    "": "python",
    ".py": "python",
    ".js": "javascript",
    ".c": "c",
    ".cpp": "cpp",
    ".java": "java",
}
ALIASES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp"}


class StarterBot(NamedTuple):
    """The file that `new_bot` wrote, and how to play it."""

    file: str
    spec: str
    build: str  # the command that compiles it, if it needs one


def new_bot(file: str | os.PathLike[str], language: str | None = None) -> StarterBot:
    """Write a starter bot to a new file. By default the file's suffix chooses the language."""
    path = Path(file)
    if not path.name or path.suffix not in BY_SUFFIX:
        raise InputError(f"file = {brief(str(file))}: must end in .py, .js, .c, .cpp or .java")
    language = BY_SUFFIX[path.suffix] if language is None else language.lower()
    kind = KINDS.get(ALIASES.get(language, language))
    if kind is None:
        raise unknown("language", language, KINDS)
    suffix = Path(kind.template).suffix
    if path.suffix not in ("", suffix):
        raise InputError(f"file = {brief(str(file))}: must end in {suffix} for {language}")
    path = path.with_name(path.stem + suffix)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as new:
            new.write((Path(__file__).parent / "templates" / kind.template).read_bytes())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; give a new name") from None
    here = os.path.join(".", path)  # so that it is never taken for an option, or sought on PATH
    words = {"file": here if str(path).startswith("-") else path, "quoted": shlex.quote(here)}
    words["program"] = shlex.quote(here.removesuffix(suffix))
    return StarterBot(str(path), kind.spec.format(**words), kind.build.format(**words))
