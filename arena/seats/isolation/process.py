"""One bot's process: starting it, and reading its lines within limits of time and size."""

import os
import pickle
import re
import select
import shutil
import signal
import socket
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from arena.seats.fault_log import CRASH, MEMORY, OUTPUT, TIMEOUT
from arena.seats.isolation import sandbox, supervisor
from arena.seats.isolation.clock import SAMPLE_SECONDS, BotClock
from arena.seats.isolation.fork_server import fork_supervisor
from arena.seats.isolation.launch_request import environment_of, java_options, launch_request
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.usage import descendants, resident_bytes
from arena.seats.lineup.program import ACPC, PYTHON, BotFailure, Program, Stopped

CHUNK = 2**16
STDERR_KEPT = 2000  # bytes: the last that it wrote
PRINTS_KEPT = 64_000  # and the first
REPORT_SECONDS = 2.0  # for the supervisor to say why the bot ended
CLEAN_UP_SECONDS = 10.0  # and to kill what is left of it
GROWTH_SECONDS, GROWTH_BYTES = 0.1, 4 * 2**20  # a bot that grows faster is filling its memory
OUT_OF_MEMORY = ("MemoryError", "out of memory", "bad_alloc", "Cannot allocate memory")
PYTHON_HOST = "arena.seats.isolation.python_host"


class BotProcess:
    """A bot running under a supervisor, with pipes that never block the arena.

    `command` and `work_folder` are those of `launch_request`. Deadlines are times on `clock`.
    """

    def __init__(
        self,
        program: Program,
        command: Callable[[str], list[str]],
        limits: Limits,
        stopping: Callable[[], bool],
        work_folder: str = "",
    ) -> None:
        self.limits, self.stopping = limits, stopping
        self.when_slow: Callable[[], None] = lambda: None  # called while it keeps us waiting
        self.allowance = 1024 * limits.output  # bytes for each line that it sends
        self.lines: deque[bytes] = deque()
        self.succeeded = False  # it ended by itself, with exit status 0
        self._unsent, self._partial, self._prints = bytearray(), bytearray(), bytearray()
        self._stderr, self._written, self._ended = b"", 0, False
        self._paused: list[int] = []
        self._reason = ""  # the supervisor sends it only once
        request = launch_request(program, command, limits.memory * 2**20, work_folder)
        self.root, self._temporary = request.root, request.temporary
        try:
            self._spawn(program, request)
        except BaseException:
            shutil.rmtree(self._temporary, ignore_errors=True)
            raise

    def _spawn(self, program: Program, request: supervisor.Request) -> None:
        modules: tuple[str, ...] = ()
        if program.protocol == PYTHON and sys.platform == "linux":  # macOS cannot safely fork
            modules, request = (
                (PYTHON_HOST, *program.libraries),
                request._replace(module=PYTHON_HOST),
            )
        self._control, their_control = socket.socketpair()
        if program.protocol == ACPC:
            self._input, their_input = (end.detach() for end in socket.socketpair())
            self._output, their_output = os.dup(self._input), os.dup(their_input)
        else:
            (their_input, self._input), (self._output, their_output) = os.pipe(), os.pipe()
        self._errors, their_errors = os.pipe()
        theirs = (their_input, their_output, their_errors, their_control.detach())
        try:
            read_only = sandbox.READ_ONLY_SYSTEM if request.sandbox else ()
            fork_supervisor(theirs, modules, environment_of(program), read_only)
        finally:
            for handle in theirs:
                os.close(handle)
        if not (greeting := self._control.recv(supervisor.PID.size)):
            raise OSError("cannot start another process for a bot")
        (self._supervisor,) = supervisor.PID.unpack(greeting)
        self._control.sendall(pickle.dumps(request))
        self.clock = BotClock(self._supervisor)
        for handle in (self._input, self._output, self._errors):
            os.set_blocking(handle, False)
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._poll.register(self._errors, select.POLLIN)

    def pause(self) -> None:
        """Stop the bot's processes until it is next sent something."""
        if not self._paused:
            self._paused = descendants(self._supervisor)
            self._signal_paused(signal.SIGSTOP)

    def _resume(self) -> None:
        self._signal_paused(signal.SIGCONT)
        self._paused = []

    def _signal_paused(self, number: int) -> None:
        for pid in self._paused:
            with suppress(OSError):  # it has just ended
                os.kill(pid, number)

    def send(self, data: bytes) -> None:
        """Write to the bot. What does not fit in the pipe is sent while we wait for a line."""
        if self._paused:
            self._resume()
        was_full = bool(self._unsent)
        self._unsent += data
        try:
            del self._unsent[: os.write(self._input, self._unsent)]
        except BlockingIOError:
            pass
        except OSError:  # it has stopped listening, which waiting for its answer will show
            self._unsent.clear()
        if self._unsent:
            self._poll.register(self._input, select.POLLOUT)
        elif was_full:
            self._poll.unregister(self._input)

    def reset_allowance(self, allowance: int) -> None:
        """Set the output limit, and stop counting what the bot wrote while starting."""
        self._read_errors()
        self.allowance, self._written = allowance, 0

    def read_line(self, deadline: float) -> bytes:
        """Return the bot's next line, or raise BotFailure if it dies or breaks a limit."""
        if not self.lines:
            self._wait_for_line(deadline)
        if len(self.lines[0]) > self.allowance:  # however few reads it took to arrive
            raise self._output_failure()
        self._written = max(self._written - self.allowance, 0)
        return self.lines.popleft()

    def _wait_for_line(self, deadline: float) -> None:
        clock = self.clock
        clock.start_waiting()
        left = deadline - clock.now()
        while True:
            if self.stopping():
                raise Stopped
            self._pump(left)
            was_slow = clock.sample(answered=bool(self.lines))
            if self.lines:  # an answer that is there counts, even if we were slow to look
                return
            if self._written + len(self._partial) > self.allowance:
                raise self._output_failure()
            if self._ended:
                raise self._exit_failure()
            if left <= 0:
                raise self._late_failure()
            left = deadline - clock.now()
            if was_slow:
                self.when_slow()

    def _late_failure(self) -> BotFailure:
        """Return the fault of a bot that has run out of time.

        Filling memory takes time. So a bot that is doing that is watched for as long as it keeps
        growing, to report the limit that its author needs to hear about.
        """
        held = resident_bytes(descendants(self._supervisor))
        while not (self.lines or self._ended or self.stopping()):
            until = self.clock.now() + GROWTH_SECONDS
            while not (self.lines or self._ended) and self.clock.now() < until:
                self._pump(SAMPLE_SECONDS)
                self.clock.sample(answered=False)
            before, held = held, resident_bytes(descendants(self._supervisor))
            if held < before + GROWTH_BYTES:
                break
        if self._exit_reason(wait=0) == supervisor.OVER_MEMORY:
            return self._memory_failure()
        return BotFailure(TIMEOUT, "it did not answer in time.")

    def _memory_failure(self) -> BotFailure:
        return BotFailure(MEMORY, f"it needed more than {self.limits.memory:,} MB.")

    def _output_failure(self) -> BotFailure:
        return BotFailure(OUTPUT, f"it wrote more than {self.allowance // 1024:,} kB at once.")

    def _pump(self, seconds: float) -> None:
        ready = self._poll.poll(1000 * min(max(seconds, 0), SAMPLE_SECONDS))
        if self._unsent:
            self.send(b"")
        # In this order, so that we have the answers of all the moves whose output we have seen.
        if ready != [(self._output, select.POLLIN)]:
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
        return self._as_text(self._stderr)

    def prints(self) -> str:
        """Return the start of what the bot wrote to standard error, once it has been closed."""
        return self._as_text(self._prints)

    def _as_text(self, printed: bytes | bytearray) -> str:
        # Java announces the options that we gave it, and that is not the bot's own output.
        notice = f"Picked up JAVA_TOOL_OPTIONS: {java_options(self.limits.memory * 2**20)}\n"
        return self.with_original_paths(printed.decode(errors="replace").replace(notice, ""))

    def with_original_paths(self, text: str) -> str:
        """Replace the paths of the copied files in a text with the original paths."""
        return re.sub(rf"(?<![\w./]){re.escape(self.root)}(?=/)", "", text)

    def _exit_reason(self, wait: float = REPORT_SECONDS) -> str:
        """Return the supervisor's report of why the bot ended, or "" if there is none."""
        self._control.settimeout(wait)
        with suppress(OSError):
            self._reason = self._reason or self._control.recv(CHUNK).decode(errors="replace")
        return self._reason.strip()

    def _exit_failure(self) -> BotFailure:
        reason, stderr = self._exit_reason(), self.stderr()
        self.succeeded = reason == "0"
        if reason == supervisor.OVER_MEMORY or any(sign in stderr for sign in OUT_OF_MEMORY):
            return self._memory_failure()
        how = f"ended with exit status {reason}" if reason else "closed its output"
        return BotFailure(CRASH, f"its process {how}.")

    def close(self, grace: float = 0) -> None:
        """End the process, after up to `grace` seconds to read its input and exit by itself."""
        self._resume()
        deadline = time.monotonic() + grace
        while self._unsent and not self._ended and time.monotonic() < deadline:
            self._pump(grace)
        os.close(self._input)
        with suppress(KeyError):
            self._poll.unregister(self._input)
        self._unsent.clear()
        while not self._ended and time.monotonic() < deadline:
            self._pump(deadline - time.monotonic())
        self._dismiss()
        self._read_errors()
        self._control.close()
        os.close(self._output)
        os.close(self._errors)
        if self._temporary:
            shutil.rmtree(self._temporary, ignore_errors=True)

    def _dismiss(self) -> None:
        """Tell the supervisor to kill the bot, and wait until nothing of it is left."""
        self._control.settimeout(CLEAN_UP_SECONDS)
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
        try:
            while self._control.recv(CHUNK):
                pass
        except OSError:  # a bot without a sandbox can stop its supervisor
            with suppress(OSError):
                os.killpg(self._supervisor, signal.SIGKILL)
