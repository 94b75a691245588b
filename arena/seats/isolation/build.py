"""Building a submission once, in the sandbox, and keeping what the build made.

Builds are kept beside the compiled code, by a hash of the files and the command. So a dry run, the
league, its next stage and a replay all play the very same program.
"""

import hashlib
import os
import platform
import posixpath
import re
import shlex
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from filelock import FileLock

from arena.errors import InputError
from arena.jit.cache import KEEP_SECONDS, folders
from arena.seats.isolation import sandbox
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.run_command import run_command
from arena.seats.lineup.bot_files import BotFiles
from arena.seats.lineup.program import PYTHON, BuildError, Program
from arena.seats.lineup.submissions.main_file import by_usual_name, is_aside, narrowed, suffix_of
from arena.seats.lineup.submissions.submission import ELF, MACH_O, runnable_files, team_name
from arena.seats.lineup.submissions.unpack import read_folder

MAX_LOG, MAX_QUOTED = 16_000, 200  # characters
COMPILERS = ("cc", "c++", "javac")  # a new version of one makes every build new
NOT_PROGRAMS = (".o", ".so", ".dylib")
LOG, MADE = "log.txt", "made"
# The times given to the files before a build. Binaries are older, so that `make` replaces them.
BINARY_TIME, SOURCE_TIME = 10**9, 10**9 + 60
IN_FOLDER = ("sh", "-c", 'cd "./$0" && exec "$@"')
_ERROR_LINE = re.compile(r"error\b|undefined reference|\*\*\*|not found", re.IGNORECASE)


@cache
def builds_folder() -> Path:
    """Return the folder that builds and installed requirements are kept in."""
    folder = Path(folders()[1] or tempfile.mkdtemp(), "builds").absolute()
    folder.mkdir(mode=0o700, exist_ok=True)
    for old in folder.iterdir():
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > KEEP_SECONDS:
                shutil.rmtree(old) if old.is_dir() else old.unlink()
    return folder


def _made_once(key: object, make: Callable[[Path], str]) -> tuple[Path, str]:
    """Return the folder that `make` filled for this key, and its log. It is called if need be."""
    kept = builds_folder() / hashlib.sha256(ascii(key).encode()).hexdigest()[:32]
    with FileLock(f"{kept}.lock"):
        if not (kept / LOG).exists():  # which is written last
            shutil.rmtree(kept, ignore_errors=True)
            (kept / MADE).mkdir(parents=True)
            try:
                (kept / LOG).write_text(make(kept / MADE), "utf-8", "replace")
            except BaseException:
                shutil.rmtree(kept, ignore_errors=True)
                raise
        with suppress(OSError):
            os.utime(kept)
        return kept / MADE, (kept / LOG).read_text("utf-8")


def _check_program(word: str, files: BotFiles, made_by: str = "") -> None:
    """Check the first word of a team's command, since the sandbox shows whatever that names."""
    if "/" not in word:
        if not shutil.which(word):
            raise InputError(f"it needs {word}, which is not installed here")
    elif not files.holds(word) and not sandbox.is_system(Path(os.path.normpath(word))):
        raise InputError(f"it runs {word}, which is not among its files{made_by}")


def _top_of(files: BotFiles) -> str:
    return posixpath.commonpath([files.working_folder, *map(posixpath.dirname, files.paths)])


def _write(files: dict[str, bytes], folder: Path) -> None:
    contents = {f"/{name}": data for name, data in files.items()}
    BotFiles(contents=contents, runnable=runnable_files(contents)).unpack(str(folder))


def _run_build(program: Program, sources: dict[str, bytes], limits: Limits, made: Path) -> str:
    """Run the build among copies of the sources, and copy the files that it wrote to `made`."""
    files, words = program.bot_files, program.build
    inside = posixpath.relpath(files.working_folder, _top_of(files))
    with tempfile.TemporaryDirectory(prefix="arena-build-", ignore_cleanup_errors=True) as name:
        _write(sources, folder := Path(name))
        for path, data in sources.items():
            os.utime(folder / path, (BINARY_TIME if b"\0" in data[:64] else SOURCE_TIME,) * 2)
        failure, output = run_command(
            words if inside == "." and not files.holds(words[0]) else (*IN_FOLDER, inside, *words),
            folder,
            seconds=limits.startup_time,
            memory=max(limits.memory, Limits.memory),  # a compiler needs more than a small bot
            sandbox=program.sandbox,
            private=program.private,
            packages=program.packages,
        )
        log = f"$ {shlex.join(words)}\n{output}"[:MAX_LOG]
        if failure:
            errors = filter(_ERROR_LINE.search, output.splitlines() * ("exit status" in failure))
            reason = next(errors, failure)[:MAX_QUOTED]
            raise BuildError(f"its build failed: {reason}", f"{log}\nIt failed: {failure}\n")
        try:
            after = read_folder(folder)
        except InputError as error:
            raise BuildError(f"its build failed: {error}", log) from None
        new = {path for path in after if os.path.exists(folder / path)}
        new = {path for path in new if (folder / path).stat().st_mtime > SOURCE_TIME}
        _write({p: d for p, d in after.items() if p in new or sources.get(p) != d}, made)
    return log


def _program_among(made: dict[str, bytes], team: str) -> str:
    """Return the path of the program that a build made."""
    names = [name for name, data in made.items() if data.startswith((ELF, MACH_O))]
    names = [name for name in names if suffix_of(name) not in NOT_PROGRAMS]
    names = narrowed(names, lambda n: not is_aside(n), lambda n: b"protocol" in made[n])
    if len(names := by_usual_name(names, team)) != 1:
        raise InputError(
            f"its build made {', '.join(names[:5]) or 'no program'}; say what to run in a "
            'bot.toml, as in run = "./bot"'
        )
    return names[0]


def _with_build(program: Program, limits: Limits) -> Program:
    files, top = program.bot_files, _top_of(program.bot_files)
    _check_program(program.build[0], files)
    sources = {posixpath.relpath(path, top): data for path, data in files.contents.items()}
    hashes = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in sources.items())
    tools = [os.stat(path).st_mtime for path in map(shutil.which, COMPILERS) if path]
    machine = (platform.platform(), platform.node(), tools, program.sandbox, program.packages)
    key = (hashes, program.build, posixpath.relpath(files.working_folder, top), machine)
    folder, log = _made_once(key, lambda made: _run_build(program, sources, limits, made))
    made = read_folder(folder)
    outputs = {posixpath.join(top, name): data for name, data in made.items()}
    # A build may put a file where a folder was, or the other way round.
    folders_made = {str(parent) for path in outputs for parent in Path(path).parents}
    contents = {
        path: data
        for path, data in files.contents.items()
        if path not in folders_made and outputs.keys().isdisjoint(map(str, Path(path).parents))
    } | outputs
    runnable = runnable_files(contents)
    files = replace(files, paths=tuple(contents), contents=contents, runnable=runnable)
    program = replace(program, bot_files=files, build_log=program.build_log + log)
    if program.words:
        return program
    try:
        path = posixpath.join(top, _program_among(made, team_name(Path(program.submission))))
    except InputError as error:
        return replace(program, failure=(f"{error}.", ""))
    return replace(program, words=(f"./{posixpath.relpath(path, files.working_folder)}",))


def _with_requirements(program: Program) -> Program:
    from arena.seats.isolation.requirements import install_requirements  # slow to import

    key = (sorted(program.requirements), sys.version, sys.prefix)
    try:
        folder, log = _made_once(key, lambda made: install_requirements(program.requirements, made))
    except BuildError as error:
        reason = f"its requirements cannot be installed as wheels: {error}"
        raise BuildError(reason, error.log) from None
    return replace(program, packages=str(folder) if any(folder.iterdir()) else "", build_log=log)


def built(program: Program, limits: Limits) -> Program:
    """Return a submission's Program ready to start, or with the `failure` that prevents it."""
    if not program.submission or program.failure:
        return program
    program = replace(program, private=(*program.private, os.path.realpath(builds_folder())))
    try:
        if program.installs_requirements:
            program = _with_requirements(program)
        if program.build:
            program = _with_build(program, limits)
        if program.protocol != PYTHON and not program.failure:
            made_by = " after its build" * bool(program.build)
            _check_program(program.words[0], program.bot_files, made_by)
    except InputError as error:
        log = program.build_log + (error.log if isinstance(error, BuildError) else "")
        return replace(program, build_log=log, failure=(f"{str(error).rstrip('.')}.", ""))
    return program
