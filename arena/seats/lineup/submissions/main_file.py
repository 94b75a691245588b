"""Telling which of a submission's files is the bot, from their names and text. No code is run."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from arena.errors import InputError
from arena.seats.lineup.bot_files import MAX_SCANNED
from arena.seats.lineup.submissions.unpack import Files

JAVASCRIPT, C, CPP, JAVA = (".js", ".mjs", ".cjs"), (".c",), (".cpp", ".cc", ".cxx"), (".java",)
PROGRAMS = (*JAVASCRIPT, *C, *CPP, *JAVA)
POLICIES = (".npz", ".onnx")
USUAL_NAMES = ("main", "mybot", "agent", "player", "myagent", "myplayer", "index", "policy")
MAX_NAMED = 5  # files in one message

_PYTHON_BOT = re.compile(
    rb"def (?:act|act_batch|strategy)\(\s*self|def (?:declare_action|setup_ai)\("
    rb"|@(?:\w+\.)?compiled\b|^class \w+\([\w., ]{0,80}Agent\b|^class Bot\(\w|^Bot *=",
    re.MULTILINE,
)
_FRAMEWORK = re.compile(rb"\barena\b|pypokerengine|declare_action|^class Bot\(\w", re.MULTILINE)
_NAMED_BOT = re.compile(rb"^(?:class Bot\b|Bot *=|def setup_ai\()", re.MULTILINE)
_READS_INPUT = re.compile(rb"\bstdin\b|\binput\(|\breadline\b|\bfileinput\b|(?:open|Sync)\(0\b")
_C_MAIN = re.compile(rb"\b(?:int|void|auto)\s{1,80}main\s{0,80}\(")
_ASIDE = re.compile(
    r"(?:^|[/_. (-])(?:tests?|examples?|old|backups?|copy|node_modules|cmakefiles)(?:$|[/_. )-])",
    re.IGNORECASE,
)


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_aside(name: str) -> bool:
    """Return whether a path looks like that of a test, an example, an old copy or a library."""
    return bool(_ASIDE.search(name))


def _is_python_bot(data: bytes) -> bool:
    return bool(_PYTHON_BOT.search(data, 0, MAX_SCANNED) and _FRAMEWORK.search(data))


def is_python_program(data: bytes) -> bool:
    """Return whether Python source speaks the JSON-lines protocol, and defines no bot to import."""
    return b"protocol" in data and bool(_READS_INPUT.search(data)) and not _is_python_bot(data)


def has_main(name: str, data: bytes) -> bool:
    """Return whether a file is where a program in C, C++, Java or JavaScript starts."""
    if suffix_of(name) in JAVASCRIPT:
        return bool(_READS_INPUT.search(data))
    return suffix_of(name) in PROGRAMS and bool(_C_MAIN.search(data))


def _plain_stem(name: str) -> str:
    return re.sub(r"[\W_]", "", PurePosixPath(name).stem.lower())


def narrowed(names: list[str], *preferences: Callable[[str], object]) -> list[str]:
    """Apply each preference in turn, passing over any that no remaining name meets."""
    for prefers in preferences:
        names = list(filter(prefers, names)) or names
    return names


def by_usual_name(names: list[str], team: str) -> list[str]:
    """Narrow some paths down to those that are named as a bot usually is."""
    return narrowed(
        names,
        lambda name: _plain_stem(name) == "bot",
        lambda name: _plain_stem(name) in (*USUAL_NAMES, _plain_stem(f"{team}.zip")),
    )


def _candidates(files: Files) -> list[str]:
    """Return the files that look like a bot; failing that, those that could be one."""
    python = [name for name in files if suffix_of(name) == ".py"]
    likely = [n for n in python if _is_python_bot(files[n]) or is_python_program(files[n])]
    likely += [name for name, data in files.items() if has_main(name, data)]
    # A bot.js or bot.py may only pass on what a file beside it does.
    code = [name for name in files if suffix_of(name) in (".py", *PROGRAMS)]
    likely += [
        name
        for name in code
        if suffix_of(name) in JAVASCRIPT and _plain_stem(name) == "bot" and name not in likely
    ]
    groups = [
        likely,
        code,
        [name for name in files if suffix_of(name) in POLICIES],
        [name for name in files if suffix_of(name) in (".csv", ".jar")],
    ]
    own = [[name for name in group if not is_aside(name)] for group in groups]
    order = [own[0], likely, own[1], *groups[1:]]
    return next(filter(None, order), [])


def _is_imported(name: str, by: list[str], files: Files) -> bool:
    stem = re.escape(PurePosixPath(name).stem.encode(errors="replace"))
    pattern = re.compile(rb"\b(?:import|from|require)\b[^\n]{0,100}\b%s\b" % stem)
    return any(other != name and pattern.search(files[other], 0, MAX_SCANNED) for other in by)


def main_file(files: Files, team: str) -> str:
    """Return the path of the bot's main file, or raise an InputError that says what to add."""
    names = _candidates(files)
    if not names:
        held = ", ".join(list(files)[:MAX_NAMED]) + ", ..." * (len(files) > MAX_NAMED)
        raise InputError(
            f"it holds {held or 'no files'}, and no bot; hand in a bot.py, bot.js, bot.c, bot.cpp "
            "or Bot.java, or a bot.toml that says what to run"
        )
    names = by_usual_name(names, team)
    names = narrowed(names, lambda name: _NAMED_BOT.search(files[name]))
    if len(few := names) <= MAX_NAMED:
        names = narrowed(few, lambda name: not _is_imported(name, few, files))
    least = min(name.count("/") for name in names)
    names = narrowed(
        names,
        lambda name: name.count("/") == least,
        lambda name: b"protocol" in files[name] or _is_python_bot(files[name]),
    )
    if len(names) > 1:
        raise InputError(
            f"any of {', '.join(names[:MAX_NAMED])} could be the bot; say which in a bot.toml, as "
            f'in run = "{names[0]}"'
        )
    return names[0]
