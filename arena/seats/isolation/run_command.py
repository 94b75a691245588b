"""Running one command, such as a submission's build, in the sandbox and under limits."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.seats.fault_log import CRASH, TIMEOUT
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.process import BotProcess
from arena.seats.lineup.bot_files import MAX_BYTES
from arena.seats.lineup.program import JSON_LINES, BotFailure, Program

CHECK_SECONDS = 0.5  # between measurements of the folder
OUTPUT_KB = 16 * 1024  # after which the command is stopped. Much less than this is kept.
# The output goes to standard error, which is the stream that is kept of a bot.
REDIRECTED = ("/bin/sh", "-c", 'exec "$@" 9>&1 >&2 </dev/null', "sh")


class CommandResult(NamedTuple):
    """How a command ended."""

    failure: str  # a sentence such as "it took more than 60 s.", or "" if the command succeeded
    output: str  # the start of its standard output and standard error, together


def _bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # the command may just have removed it
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def _wait(process: BotProcess, folder: Path, seconds: float) -> str:
    """Wait until the command ends or breaks a limit, and return what went wrong, if anything."""
    deadline = process.clock.now() + seconds
    while (now := process.clock.now()) < deadline:
        try:
            process.read_line(min(deadline, now + CHECK_SECONDS))
        except BotFailure as failure:
            if failure.kind != TIMEOUT:
                return "" if failure.kind == CRASH and process.succeeded else failure.detail
        if _bytes_in(folder) > 2 * MAX_BYTES:
            return f"it wrote more than {2 * MAX_BYTES // 2**20:,} MB of files."
    return f"it took more than {seconds:g} s."


def run_command(
    words: Sequence[str],
    folder: Path,
    *,
    seconds: float,
    memory: int,
    sandbox: bool = True,
    private: tuple[str, ...] = (),
    packages: str = "",
) -> CommandResult:
    """Run a command in `folder`, which is the only lasting place that it can write to.

    `memory` is in MB. `sandbox`, `private` and `packages` mean what they do in a `Program`. Nothing
    that the command started is still running when this returns. It may have left links in the
    folder that point anywhere, so do not follow them.
    """
    program = Program(JSON_LINES, tuple(words), sandbox=sandbox, private=private, packages=packages)
    limits = Limits(memory=memory, output=OUTPUT_KB)
    process = BotProcess(
        program, lambda _: [*REDIRECTED, *words], limits, lambda: False, os.path.abspath(folder)
    )
    try:
        failure = _wait(process, folder, seconds)
    finally:
        process.close()
    return CommandResult(failure, process.prints())
