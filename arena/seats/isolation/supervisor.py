"""Supervises one bot's process, from outside its sandbox.

A supervisor is forked from a `fork_server`, and told on its control socket what to start. It
watches the bot's memory. When the bot ends, or the socket closes (as it does even if the arena is
killed), it says why on the socket, kills all that the bot started, and removes its files.
"""

import os
import pickle
import select
import shutil
import signal
import sys
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from struct import Struct
from typing import NamedTuple, NoReturn

from arena.seats.isolation import namespaces
from arena.seats.isolation.usage import MemoryMeter, descendants
from arena.seats.lineup.bot_files import MAX_BYTES, BotFiles

CONTROL = namespaces.GATE  # so that no file which bubblewrap inherits can have that number
PID = Struct("=q")  # the first thing that a supervisor sends
# Memory is checked again before a bot could use up what it has left, within these bounds.
FASTEST_GROWTH = 2 * 2**30  # bytes a second
MIN_CHECK_SECONDS, MAX_CHECK_SECONDS = 0.05, 0.5
CANNOT_RUN = 127
OVER_MEMORY = "memory"


class Request(NamedTuple):
    """What a supervisor is to start. Paths are those that the bot sees."""

    command: list[str]
    environment: dict[str, str]
    working_folder: str
    memory: int  # bytes
    files: BotFiles = BotFiles()  # to be unpacked under `root`
    root: str = ""
    temporary: str = ""  # a folder to remove at the end
    sandbox: Sequence[str] = ()  # the words that start bubblewrap
    settings: Sequence[tuple[str, str]] = ()  # the path and text of each file to make in it
    in_memory: Sequence[str] = ()  # its folders whose contents count as the bot's memory
    # A loaded module whose `main()` does what the command would. A fork calls it, where it can.
    module: str = ""
    packages: str = ""  # a folder for that fork to put first on its import path


def _limit_resources() -> None:
    """Set the limits that the bot inherits. Address space has none: Java reserves far more of it
    than it ever uses."""
    import resource  # only Unix has it, and the arena imports this module on every system

    for kind, cap in ((resource.RLIMIT_FSIZE, MAX_BYTES), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # it is lower already
            resource.setrlimit(kind, (cap, cap))
    # If a bot fills the machine between two checks, the kernel should kill it and not the arena.
    with suppress(OSError), open("/proc/self/oom_score_adj", "wb", buffering=0) as file:
        file.write(b"1000")


def _become_bot(request: Request, module: str) -> NoReturn:
    """Turn this fork into the bot's process, by calling a module's `main` or else the command."""
    status = CANNOT_RUN
    try:
        namespaces.prctl(namespaces.PR_SET_PDEATHSIG, signal.SIGKILL)
        os.closerange(CONTROL, os.sysconf("SC_OPEN_MAX"))
        os.chdir(request.working_folder)
        if module:
            status = 1
            if request.packages:
                sys.path.insert(0, request.packages)
            sys.modules[module].main()
            status = 0
        else:
            for number in (signal.SIGPIPE, signal.SIGXFSZ):  # ignoring them would be inherited
                signal.signal(number, signal.SIG_DFL)
            try:
                os.execvp(request.command[0], request.command)
            except OSError as error:
                print(f"cannot run {request.command[0]}: {error.strerror}", file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def _usable_module(request: Request, packages: str) -> str:
    """Return the module to call, or "" if the bot has its own version of anything loaded here."""
    own = {name.partition(".")[0] for name in os.listdir(packages)} if request.packages else set()
    return request.module if request.module in sys.modules and own.isdisjoint(sys.modules) else ""


def _start_plain(request: Request) -> int:
    if request.root:
        request.files.unpack(request.root)
    module = _usable_module(request, request.packages)
    return os.fork() or _become_bot(request, module)


def _make_sandbox(request: Request) -> namespaces.WaitingSandbox:
    bubblewrap, *options = request.sandbox
    for path, text in request.settings:
        source, sink = os.pipe()
        os.write(sink, text.encode())
        os.close(sink)
        os.set_inheritable(source, True)
        options = ["--file", str(source), path, *options]
    sandbox = namespaces.make_sandbox([bubblewrap, *options], request.command)
    if request.root:
        request.files.unpack(sandbox.path(request.root))
    return sandbox


def _start_in(sandbox: namespaces.WaitingSandbox, request: Request) -> int:
    if module := _usable_module(request, sandbox.path(request.packages)):
        with suppress(OSError):  # the command does the same, only more slowly
            return namespaces.fork_into(sandbox) or _become_bot(request, module)
    sandbox.run_command()
    return sandbox.bubblewrap


def _watch(bot: int, meter: MemoryMeter, memory: int) -> str:
    """Wait until the bot ends, exceeds its memory or is dismissed, and return the reason."""
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    left, measured_at = memory, time.monotonic()
    while True:
        ended, status = os.waitpid(bot, os.WNOHANG)
        if ended:
            return str(os.waitstatus_to_exitcode(status))
        due = measured_at + min(max(left / FASTEST_GROWTH, MIN_CHECK_SECONDS), MAX_CHECK_SECONDS)
        ready = select.select([CONTROL, woken], [], [], max(due - time.monotonic(), 0))[0]
        if CONTROL in ready:
            return ""
        if ready:
            os.read(woken, 4096)
        if time.monotonic() >= due:
            was_over, left = left < 0, meter.bytes_left(descendants(os.getpid()), memory)
            measured_at = time.monotonic()
            # One reading can be too high, if it was taken while a process started or ended.
            if was_over and left < 0:
                return OVER_MEMORY


def _kill_all() -> None:
    """Kill every descendant. Orphans become our children, so none escapes by leaving the group."""
    while pids := descendants(os.getpid()):
        for pid in pids:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        os.wait()


def _run(request: Request) -> str:
    """Start the bot, and return the reason why it ended."""
    os.environ.clear()
    os.environ.update(request.environment)
    _limit_resources()
    namespaces.prctl(namespaces.PR_SET_CHILD_SUBREAPER, 1)
    if request.sandbox:
        sandbox = _make_sandbox(request)
        meter = MemoryMeter(map(sandbox.path, request.in_memory))
        request.files.contents.clear()  # or a forked bot would hold them, and be charged for them
        bot = _start_in(sandbox, request)
    else:
        meter, bot = MemoryMeter(), _start_plain(request)
    # Let go of the bot's input and output, so that the arena sees the bot close them.
    for pipe in (0, 1):
        os.dup2(2, pipe)
    return _watch(bot, meter, request.memory)


def supervise(handles: Sequence[int]) -> NoReturn:
    """Run one bot and clean up after it, given its three standard streams and a control socket."""
    try:
        os.setsid()
        for number, handle in enumerate(handles):
            os.dup2(handle, number, inheritable=number != CONTROL)
        os.closerange(CONTROL + 1, os.sysconf("SC_OPEN_MAX"))
        os.write(CONTROL, PID.pack(os.getpid()))
        with open(CONTROL, "rb", closefd=False) as control:
            request: Request = pickle.load(control)
        try:
            reason = _run(request)
        except OSError as error:
            print(f"cannot start the bot: {error}", file=sys.stderr)
            reason = str(CANNOT_RUN)
        with suppress(OSError):  # the arena may be gone
            os.write(CONTROL, reason.encode() + b"\n")
        _kill_all()
        if request.temporary:
            shutil.rmtree(request.temporary, ignore_errors=True)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)
