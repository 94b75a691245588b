"""A warm Python process, from which each bot's supervisor and each Python bot is forked.

Starting Python and importing NumPy takes far longer than a small bot's play. A server does it once.
It never runs a bot's code, and is never sent a bot's files, a card or the seed: it receives only
file descriptors, and its fork reads the rest from one of them. So every fork begins equally blank.
"""

import atexit
import gc
import importlib
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.seats.isolation import namespaces
from arena.seats.isolation.supervisor import supervise

HANDLES = 4  # a bot's three standard streams, and its supervisor's control socket
MAX_SERVERS = 8  # that one process keeps; the one that has gone unused for longest makes way
EXIT_SECONDS = 1.0
START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "  # the arena need not be installed
    f"import {__name__} as server; del sys.path[0]; server.serve()"
)


def _shares_state_with_forks() -> bool:
    """Return whether an import has left a thread, an open file or shared writable memory."""
    with open("/proc/self/maps") as maps:
        shared = any(line.split()[1] in ("rw-s", "rwxs") for line in maps)
    files = len(os.listdir("/proc/self/fd")) - 1  # listing them opens one more
    return shared or files > 3 or len(os.listdir("/proc/self/task")) > 1


def _reap(*_: object) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def serve() -> None:
    """Import the modules named on the command line, then fork a supervisor for each request."""
    sandboxed, *modules = sys.argv[1:]
    del sys.argv[1:]
    if sandboxed:
        namespaces.leave_keyring()
    for name in modules:
        getattr(importlib.import_module(name), "prepare_for_forks", lambda: None)()
    if modules and _shares_state_with_forks():
        return
    gc.freeze()  # a collection in a fork would otherwise copy every page that holds an object
    signal.signal(signal.SIGCHLD, _reap)
    arena = socket.socket(fileno=0)
    arena.sendall(b"\n")
    while handles := socket.recv_fds(arena, 1, HANDLES)[1]:
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            arena.detach()
            supervise(handles)
        for handle in handles:
            os.close(handle)
    with suppress(ChildProcessError):
        while True:
            os.wait()


@contextmanager
def _read_only_interpreter(sandbox: Sequence[str]) -> Iterator[str]:
    """Yield a path to Python on a read-only mount, which `namespaces.fork_into` insists on."""
    if not sandbox:
        yield sys.executable
        return
    waiting = namespaces.make_sandbox(sandbox, ())
    try:
        yield waiting.path(os.path.realpath(sys.executable))
    finally:
        waiting.gate.close()
        os.waitpid(waiting.bubblewrap, 0)


class ForkServer:
    """The arena's end of a server. The server ends when this is closed, or the arena ends."""

    def __init__(
        self, modules: Sequence[str], environment: Mapping[str, str], sandbox: Sequence[str]
    ) -> None:
        self.socket, theirs = socket.socketpair()
        home = str(Path(__file__).parents[__name__.count(".")])
        with _read_only_interpreter(sandbox) as interpreter:
            with theirs:
                self.process = subprocess.Popen(
                    [sys.executable, "-P", "-c", START, home, "yes" * bool(sandbox), *modules],
                    executable=interpreter,
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    cwd="/",
                    env=environment,
                    start_new_session=True,
                )
            self.ready = bool(self.socket.recv(1))

    def close(self) -> None:
        self.socket.close()
        with suppress(subprocess.TimeoutExpired):  # it waits for any bots that still play
            self.process.wait(EXIT_SECONDS)


_servers: dict[object, ForkServer] = {}
_servers_lock = threading.Lock()


def _start_server(
    modules: Sequence[str], environment: Mapping[str, str], sandbox: Sequence[str]
) -> ForkServer:
    """Start a server with as many of the modules as can safely be forked, the first ones first."""
    for count in range(len(modules), -1, -1):
        server = ForkServer(modules[:count], environment, sandbox)
        if server.ready:
            return server
        server.close()
    raise OSError(f"cannot start {sys.executable} to supervise bots")


def fork_supervisor(
    handles: Sequence[int],
    modules: Sequence[str],
    environment: Mapping[str, str],
    sandbox: Sequence[str],
) -> None:
    """Have a supervisor forked for these handles, by a server that has imported `modules`.

    For a sandboxed bot, `sandbox` is the start of a command that sees every file, read-only.
    """
    key = (os.getpid(), tuple(modules), tuple(environment.items()), tuple(sandbox))
    with _servers_lock:
        server = _servers.pop(key, None)
        if server and server.process.poll() is not None:  # somebody has killed it
            server.close()
            server = None
        _servers[key] = server = server or _start_server(modules, environment, sandbox)
        socket.send_fds(server.socket, [b"\n"], handles)
        if len(_servers) > MAX_SERVERS:
            _servers.pop(next(iter(_servers))).close()


@atexit.register
def _close_servers() -> None:
    while _servers:
        _servers.popitem()[1].close()
