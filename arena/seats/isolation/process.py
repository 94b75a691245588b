"""One bot's process: starting it, and reading its lines within limits of time and size."""

import os
import re
import select
import shutil
import signal
import site
import socket
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from arena.seats.fault_log import CRASH, MEMORY, OUTPUT, TIMEOUT
from arena.seats.isolation import sandbox, supervisor
from arena.seats.isolation.limits import Limits
from arena.seats.lineup.program import ACPC, BotFailure, Program, Stopped

CHUNK = 2**16
STDERR_KEPT = 2000  # bytes: the last that it wrote
PRINTS_KEPT = 64_000  # and the first
POLL_SECONDS = 0.1  # between checks of whether the run is being stopped
SUPERVISOR_SECONDS = 1.0  # for the supervisor to report
PASSED_ON = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "JAVA_HOME", "NUMBA_BOUNDSCHECK")
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
INTERPRETERS = ("node", "python3", "java")  # that a script may call, wherever they are installed
OUT_OF_MEMORY = ("MemoryError", "out of memory", "bad_alloc", "Cannot allocate memory")


def _environment(scratch: str, private: tuple[str, ...], packages: str) -> dict[str, str]:
    """Build a minimal environment for the bot. The arena's own may hold secrets."""
    passed = {key: os.environ[key] for key in PASSED_ON if key in os.environ}
    if pyenv := shutil.which("pyenv"):  # its shims look under HOME, which we change
        passed["PYENV_ROOT"] = os.path.dirname(os.path.dirname(os.path.realpath(pyenv)))
    return {
        **passed,
        **dict.fromkeys(ONE_THREAD, "1"),
        "HOME": scratch,
        "TMPDIR": scratch,
        "ARENA_CACHE": os.path.join(scratch, "arena-cache"),
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONPATH": os.pathsep.join(filter(None, [packages, *sandbox.import_path(private)])),
    }


class BotProcess:
    """A bot running under a supervisor, with pipes that never block the arena.

    `command` returns the command line, given the folder that the bot's files were copied to.
    With a `work_folder`, it runs in that folder itself instead of among copies.
    """

    def __init__(
        self,
        program: Program,
        command: Callable[[str], list[str]],
        limits: Limits,
        stopping: Callable[[], bool],
        work_folder: str = "",
    ) -> None:
        self.limits, self.stopping, self.work_folder = limits, stopping, work_folder
        self.succeeded, self._prints = False, bytearray()
        self.allowance = 1024 * limits.output  # bytes for each line that it sends
        self.lines: deque[bytes] = deque()
        self._unsent, self._partial = bytearray(), bytearray()
        self._stderr, self._written, self._ended = b"", 0, False
        self.folder = tempfile.mkdtemp(prefix="arena-bot-")
        try:
            self._spawn(program, command)
        except BaseException:
            shutil.rmtree(self.folder, ignore_errors=True)
            raise

    def _prepare_files(
        self, program: Program
    ) -> tuple[list[str], str | None, dict[str, str] | None]:
        """Copy the bot's files, and return its sandbox arguments, folder and environment."""
        self.root = ""
        if program.in_place:
            return [], None, None
        files, scratch = self.work_folder or f"{self.folder}/files", f"{self.folder}/scratch"
        program.bot_files.unpack(files)
        if program.sandbox and not sandbox.why_missing():
            self.root = sandbox.ROOT
            programs = [word for word in program.words[:1] if not program.bot_files.holds(word)]
            sandbox_args = sandbox.command_prefix(
                files,
                program.bot_files.working_folder,
                (*programs, *INTERPRETERS),
                program.private,
                program.packages,
            )
            return (
                sandbox_args,
                None,
                _environment(
                    sandbox.SCRATCH, program.private, program.packages and sandbox.PACKAGES
                ),
            )
        self.root = files
        os.mkdir(scratch)
        return (
            [],
            files + program.bot_files.working_folder,
            _environment(scratch, (), program.packages),
        )

    def _spawn(self, program: Program, command: Callable[[str], list[str]]) -> None:
        sandbox_args, folder, environment = self._prepare_files(program)
        self._control, theirs = socket.socketpair()
        if program.protocol == ACPC:
            self._input, their_input = (end.detach() for end in socket.socketpair())
            self._output, their_output = os.dup(self._input), os.dup(their_input)
        else:
            (their_input, self._input), (self._output, their_output) = os.pipe(), os.pipe()
        self._errors, their_errors = os.pipe()
        watched = [str(theirs.fileno()), str(self.limits.memory * 2**20), self.folder]
        with theirs:
            self._supervisor = subprocess.Popen(
                [
                    sys.executable,
                    "-IS",
                    supervisor.__file__,
                    *watched,
                    *sandbox_args,
                    *command(self.root),
                ],
                stdin=their_input,
                stdout=their_output,
                stderr=their_errors,
                pass_fds=[theirs.fileno()],
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
        for handle in (their_input, their_output, their_errors):
            os.close(handle)
        for handle in (self._input, self._output, self._errors):
            os.set_blocking(handle, False)
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._poll.register(self._errors, select.POLLIN)

    def send(self, data: bytes) -> None:
        """Write to the bot. What does not fit in the pipe is sent while we wait for a line."""
        self._unsent += data
        try:
            del self._unsent[: os.write(self._input, self._unsent)]
        except BlockingIOError:
            pass
        except OSError:  # it has stopped listening, which waiting for its answer will show
            self._unsent.clear()
        if self._unsent:
            self._poll.register(self._input, select.POLLOUT)
        else:
            with suppress(KeyError):
                self._poll.unregister(self._input)

    def reset_allowance(self, allowance: int) -> None:
        """Set the output limit, and stop counting what the bot wrote while starting."""
        self._read_errors()
        self.allowance, self._written = allowance, 0

    def read_line(self, deadline: float) -> bytes:
        """Return the bot's next line, or raise BotFailure if it dies or breaks a limit."""
        while not self.lines:
            if self.stopping():
                raise Stopped
            left = deadline - time.monotonic()
            self._pump(left)
            if self.lines:  # an answer that is there counts, even if we were slow to look
                break
            if self._written + len(self._partial) > self.allowance:
                raise self._output_failure()
            if self._ended:
                raise self._exit_failure()
            if left <= 0:
                raise BotFailure(TIMEOUT, "it did not answer in time.")
        if len(self.lines[0]) > self.allowance:  # however few reads it took to arrive
            raise self._output_failure()
        self._written = max(self._written - self.allowance, 0)
        return self.lines.popleft()

    def _output_failure(self) -> BotFailure:
        return BotFailure(OUTPUT, f"it wrote more than {self.allowance // 1024:,} kB at once.")

    def _pump(self, seconds: float) -> None:
        self._poll.poll(1000 * min(max(seconds, 0), POLL_SECONDS))
        if self._unsent:
            self.send(b"")
        # In this order, so that we have the answers of all the moves whose output we have seen.
        self._read_errors()
        try:
            data = os.read(self._output, CHUNK)
        except BlockingIOError:
            return
        except ConnectionError:
            data = b""
        self._ended = not data
        self._partial += data
        if b"\n" in data:
            *lines, rest = bytes(self._partial).split(b"\n")
            self.lines.extend(lines)
            self._partial = bytearray(rest)

    def _read_errors(self) -> None:
        with suppress(BlockingIOError, KeyError):
            data = os.read(self._errors, CHUNK)
            self._written += len(data)
            self._stderr = (self._stderr + data)[-STDERR_KEPT:]
            self._prints += data[: PRINTS_KEPT - len(self._prints)]
            if not data:
                self._poll.unregister(self._errors)

    def stderr(self) -> str:
        """Return the end of what the bot has written to standard error."""
        self._read_errors()
        return self.with_original_paths(self._stderr.decode(errors="replace"))

    def prints(self) -> str:
        """Return the start of what the bot wrote to standard error, once it has been closed."""
        return self.with_original_paths(self._prints.decode(errors="replace"))

    def with_original_paths(self, text: str) -> str:
        """Replace the paths of the copied files in a text with the original paths."""
        return re.sub(rf"(?<![\w./]){re.escape(self.root)}(?=/)", "", text)

    def _exit_reason(self) -> str:
        """Return the supervisor's report of why the bot ended, or "" if there is none."""
        self._control.settimeout(SUPERVISOR_SECONDS)
        try:
            return self._control.recv(CHUNK).decode(errors="replace").strip()
        except OSError:
            return ""

    def _exit_failure(self) -> BotFailure:
        reason, stderr = self._exit_reason(), self.stderr()
        self.succeeded = reason == "0"
        if reason == supervisor.OVER_MEMORY or any(sign in stderr for sign in OUT_OF_MEMORY):
            return BotFailure(MEMORY, f"it needed more than {self.limits.memory:,} MB.")
        how = f"ended with exit status {reason}" if reason else "closed its output"
        return BotFailure(CRASH, f"its process {how}.")

    def close(self, grace: float = 0) -> None:
        """End the process, after up to `grace` seconds to read its input and exit by itself."""
        deadline = time.monotonic() + grace
        while self._unsent and not self._ended and time.monotonic() < deadline:
            self._pump(grace)
        os.close(self._input)
        with suppress(KeyError):
            self._poll.unregister(self._input)
        self._unsent.clear()
        while not self._ended and time.monotonic() < deadline:
            self._pump(deadline - time.monotonic())
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
        self._exit_reason()
        with suppress(OSError):  # in case the bot has stopped its supervisor
            os.killpg(self._supervisor.pid, signal.SIGKILL)
        self._supervisor.wait()
        self._read_errors()
        self._control.close()
        os.close(self._output)
        os.close(self._errors)
        shutil.rmtree(self.folder, ignore_errors=True)
