"""Deciding what a bot's process is given: its environment, its files and its sandbox."""

import os
import shutil
import site
import tempfile
from collections.abc import Callable

from arena.seats.isolation import sandbox
from arena.seats.isolation.supervisor import Request
from arena.seats.lineup.program import Program

PASSED_ON = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "JAVA_HOME", "NUMBA_BOUNDSCHECK")
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
INTERPRETERS = ("node", "python3", "java")  # that a script may call, wherever they are installed
JAVA_HEAP_PERCENT = 70  # of the bot's memory; the rest is for Java itself


def is_sandboxed(program: Program) -> bool:
    return program.sandbox and not program.in_place and not sandbox.why_missing()


def environment_of(
    program: Program, scratch: str = sandbox.SCRATCH, packages: str = ""
) -> dict[str, str]:
    """Build a minimal environment for the bot. The arena's own may hold secrets."""
    passed = {key: os.environ[key] for key in PASSED_ON if key in os.environ}
    if pyenv := shutil.which("pyenv"):  # its shims look under HOME, which we change
        passed["PYENV_ROOT"] = os.path.dirname(os.path.dirname(os.path.realpath(pyenv)))
    import_path = sandbox.import_path(program.private if is_sandboxed(program) else ())
    return {
        **passed,
        **dict.fromkeys(ONE_THREAD, "1"),
        **dict.fromkeys(("USER", "LOGNAME"), sandbox.USER),
        "HOME": scratch,
        "TMPDIR": scratch,
        "ARENA_CACHE": os.path.join(scratch, "arena-cache"),
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONPATH": os.pathsep.join(filter(None, [packages, *import_path])),
    }


def java_options(memory: int) -> str:
    """Return the options that size Java's heap from the bot's limit, in bytes.

    Java would size it from the machine's memory, and collect no garbage until far past the limit.
    """
    return f"-XX:MaxRAM={memory} -XX:MaxRAMPercentage={JAVA_HEAP_PERCENT}"


def launch_request(
    program: Program, command: Callable[[str], list[str]], memory: int, work_folder: str = ""
) -> Request:
    """Describe a new process for a bot that may use `memory` bytes.

    `command` returns the command line, given the folder that the bot's files are copied to. With a
    `work_folder`, the process runs in that folder itself instead of among copies.
    """
    if program.in_place:
        return Request(command(""), dict(os.environ), os.getcwd(), memory)
    files, packages = program.bot_files, program.packages
    if is_sandboxed(program):
        root, scratch, packages = sandbox.ROOT, sandbox.SCRATCH, packages and sandbox.PACKAGES
        temporary = ""
    else:
        temporary = tempfile.mkdtemp(prefix="arena-bot-")
        root, scratch = work_folder or f"{temporary}/files", f"{temporary}/scratch"
        os.mkdir(scratch)
    environment = environment_of(program, scratch, packages)
    environment["JAVA_TOOL_OPTIONS"] = java_options(memory)
    request = Request(
        command(root),
        environment,
        root + files.working_folder,
        memory,
        files=files,
        root=root,
        temporary=temporary,
        packages=packages,
    )
    if temporary:
        return request
    programs = (*(word for word in program.words[:1] if not files.holds(word)), *INTERPRETERS)
    own_files = ["--bind", work_folder, root]
    if not work_folder:
        size = memory + sum(len(data) + sandbox.PAGE for data in files.contents.values())
        own_files = [*sandbox.tmpfs(root, size), "--dir", request.working_folder]
    mounts = [*own_files, *(("--ro-bind", program.packages, packages) if packages else ())]
    return request._replace(
        sandbox=sandbox.command_prefix(
            programs, program.private, memory, mounts, request.working_folder
        ),
        settings=sandbox.account_files(),
        in_memory=(*sandbox.IN_MEMORY, *[root] * (not work_folder)),
    )
