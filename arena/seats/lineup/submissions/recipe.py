"""Working out how to build and run a submission, from its `bot.toml` or its main file."""

import os
import posixpath
import re
import shlex
import sys
from dataclasses import dataclass, field, replace
from typing import Any

from arena.errors import InputError, brief, did_you_mean
from arena.seats.lineup.program import JSON_LINES, PYTHON
from arena.seats.lineup.registry import FILE, MODULE, is_house
from arena.seats.lineup.spec import COMMAND_PREFIXES, parse_spec
from arena.seats.lineup.submissions.main_file import (
    CPP,
    JAVA,
    JAVASCRIPT,
    POLICIES,
    PROGRAMS,
    C,
    has_main,
    is_aside,
    is_python_program,
    suffix_of,
)
from arena.seats.lineup.submissions.unpack import Files

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
# Everything is made again, since what was built on the team's machine may not run on this one.
MAKE = ("make", "--always-make")
PROGRAM, CLASSES = "./bot.out", "bot.classes"
HEADERS = (".h", ".hh", ".hpp", ".hxx")
# By default, Java sizes its heap and its threads by the machine, and not by the bot's limits.
JAVA_WORDS = ("java", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms16m")
PYTHON_NAMES = ("python", "python3", "py")
RUNNABLE = (".py", ".csv", ".jar", *POLICIES, *PROGRAMS)

_NEEDS_SHELL = re.compile(r"[|&;<>*?$`\n]|^\w+=")
_INCLUDE = re.compile(rb'#\s*include\s*"([^"\n]+)"')
_JAVA_PACKAGE = re.compile(rb"^[ \t]*package\s+([\w.]+)\s*;", re.MULTILINE)
_JAVA_CLASS = re.compile(rb"^(?:\w+ ){0,3}class (\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Recipe:
    """How to build and run a submission. Paths are relative to the folder that it starts in."""

    protocol: str
    # A command, or the source of a Python bot's spec. With none, the build makes the program.
    words: tuple[str, ...]
    build: tuple[str, ...] = ()
    params: dict[str, Any] = field(default_factory=dict)


def command_words(key: str, command: str) -> tuple[str, ...]:
    """Split a command from `bot.toml` into words. One that needs a shell is given to `sh`."""
    if _NEEDS_SHELL.search(command):
        return ("sh", "-ec", command)
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"bot.toml: {key} = {brief(command)} is not a command: {error}") from None
    return (sys.executable, *words[1:]) if words and words[0] in PYTHON_NAMES else tuple(words)


def _as_argument(name: str) -> str:
    return f"./{name}" if name.startswith(("-", "@")) else name


def _sources_with(main: str, files: Files, suffixes: tuple[str, ...]) -> list[str]:
    """Return the main file, and the other sources that are not programs, tests or included."""
    sources = [name for name in files if suffix_of(name) in suffixes]
    included = {os.fsdecode(path) for name in sources for path in _INCLUDE.findall(files[name])}
    others = [
        name
        for name in sources
        if name != main
        and not has_main(name, files[name])
        and (not is_aside(name) or is_aside(main))
        and posixpath.basename(name) not in map(posixpath.basename, included)
    ]
    return [_as_argument(name) for name in (main, *others)]


def _compile_c(main: str, files: Files) -> tuple[str, ...]:
    sources = _sources_with(main, files, C + CPP)
    folders = {posixpath.dirname(name) for name in files if suffix_of(name) in HEADERS}
    folders |= {posixpath.dirname(folder) for folder in folders}  # as in "nlohmann/json.hpp"
    is_cpp = any(suffix_of(name) in CPP for name in sources)
    words = ["c++", "-std=gnu++20"] if is_cpp else ["cc"]
    # After the system's folders, so that a team's own time.h or random.h hides nothing.
    words += [word for folder in sorted(folders) for word in ("-idirafter", folder or ".")]
    for name in sources:
        words += ["-x", "c++" if suffix_of(name) in CPP else "c", name] if is_cpp else [name]
    return (*words, "-O2", "-o", PROGRAM, "-lm", "-pthread")


def _java(main: str, files: Files) -> Recipe:
    jars = [name for name in files if suffix_of(name) == ".jar"]
    class_path = ("-cp", ":".join([CLASSES, *jars, "."]))
    before_main = files[main].partition(b" main(")[0]
    classes = _JAVA_CLASS.findall(before_main) or [os.fsencode(posixpath.basename(main)[:-5])]
    name = os.fsdecode(b".".join([*_JAVA_PACKAGE.findall(before_main)[:1], classes[-1]]))
    build = ("javac", "-encoding", "UTF-8", *(f"-J{word}" for word in JAVA_WORDS[1:]), *class_path)
    sources = _sources_with(main, files, JAVA)
    return Recipe(JSON_LINES, (*JAVA_WORDS, *class_path, name), (*build, "-d", CLASSES, *sources))


def recipe_for_file(main: str, files: Files) -> Recipe:
    """Return the usual way to build and run a main file of this language."""
    suffix = suffix_of(main)
    has_c = any(suffix_of(name) in C + CPP for name in files)
    make = MAKE if has_c and any(name in files for name in MAKEFILES) else ()
    if suffix in C + CPP:
        if make:
            return Recipe(JSON_LINES, (), make)
        return Recipe(JSON_LINES, (PROGRAM,), _compile_c(main, files))
    if suffix in JAVA:
        return _java(main, files)
    if suffix == ".jar":
        return Recipe(JSON_LINES, (*JAVA_WORDS, "-jar", _as_argument(main)))
    if suffix in JAVASCRIPT:
        return Recipe(JSON_LINES, ("node", _as_argument(main)), make)
    if suffix == ".py" and is_python_program(files[main]):
        return Recipe(JSON_LINES, (sys.executable, "-u", _as_argument(main)), make)
    return Recipe(PYTHON, (main,), make)


def _recipe_for_command(protocol: str, command: str, files: Files) -> Recipe:
    if not (words := command_words("run", command)):
        raise InputError(f'bot.toml: run needs a command, as in run = "{protocol}:./bot"')
    if words[0] in files:
        words = (f"./{words[0]}", *words[1:])
    return Recipe(protocol, words)


def recipe_for_spec(run: str, files: Files) -> Recipe:
    """Return the recipe for the `run` of a `bot.toml`. A command may leave out its `cmd:`."""
    spec = parse_spec(run)
    params = {key: value for key, value in spec.params.items() if key != "name"}
    if spec.source.startswith(COMMAND_PREFIXES):
        protocol, _, command = spec.source.partition(":")
        return replace(_recipe_for_command(protocol, command, files), params=params)
    path = re.sub(r"^(?:python3?|py) +", "", spec.source).replace("\\", "/")
    python = FILE.fullmatch(path)
    name = posixpath.normpath(python[1] if python else path)
    if name in files and python and python[2]:
        return replace(recipe_for_file(name, files), words=(f"{name}:{python[2]}",), params=params)
    if name in files and suffix_of(name) in RUNNABLE:
        return replace(recipe_for_file(name, files), params=params)
    if suffix_of(name) in RUNNABLE and " " not in spec.source:
        hint = did_you_mean(name, files)
        raise InputError(f"bot.toml runs {brief(name)}, which is not among its files{hint}")
    module = MODULE.fullmatch(spec.source)
    top = spec.source.replace(":", ".").partition(".")[0]
    is_own = any(name == f"{top}.py" or name.startswith(f"{top}/") for name in files)
    if name not in files and (is_house(spec.source) or (module and (module[2] or is_own))):
        return Recipe(PYTHON, (spec.source,), params=params)
    return _recipe_for_command(JSON_LINES, run, files)
