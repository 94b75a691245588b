"""Making a sandbox that waits, and moving a forked Python process into it.

Bubblewrap can only start a program afresh. To spare a Python bot that cost, the sandbox's own
command is left waiting, and a process that has Python loaded already joins its namespaces, as
`nsenter` does. It then has the same files, network and privileges as that command.
"""

import ctypes
import os
import signal
import socket
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

GATE = 3  # the file descriptor on which a new sandbox says that it is ready, and then waits
WAITING = ("/bin/sh", "-c", f'echo >&{GATE} && read go <&{GATE} && exec "$@" {GATE}>&-', "sh")
CREDENTIALS = struct.Struct("iII")  # a process's id, user and group
JOINED_BY_CHILD = ("mnt", "net", "ipc", "uts", "cgroup", "user")  # "user" must come last
NS_GET_USERNS = 0xB701
PR_SET_PDEATHSIG, PR_CAPBSET_DROP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 24, 36, 38
CAPABILITY_VERSION_3 = 0x20080522
KEYCTL = {"x86_64": 250, "aarch64": 219}  # the system call's number, by processor
KEYCTL_JOIN_SESSION_KEYRING, KEYCTL_SETPERM = 1, 5

_libc = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


def _call(function: str, *arguments: object) -> int:
    """Call a function of Linux's C library, and raise an OSError if it fails."""
    result: int = getattr(_libc, function)(*arguments)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def prctl(option: int, value: int) -> None:
    """Set one of Linux's options for this process. On other systems, do nothing."""
    if _libc:
        _call("prctl", option, value, 0, 0, 0)


def leave_keyring() -> None:
    """Replace the login session's keyring with one that nobody can use.

    No namespace covers that keyring, so a bot could read the keys in it, or keep notes there.
    """
    if number := KEYCTL.get(os.uname().machine):
        with suppress(OSError):  # containers forbid keyrings altogether
            keyring = _call("syscall", number, KEYCTL_JOIN_SESSION_KEYRING, None)
            _call("syscall", number, KEYCTL_SETPERM, keyring, 0)


class WaitingSandbox(NamedTuple):
    """A sandbox that is complete, but in which nothing of a bot's has run."""

    bubblewrap: int  # the id of the process that made it, which is our child
    inside: int  # the id of the process that waits in it
    gate: socket.socket

    def path(self, inner: str) -> str:
        """Return the path by which we can reach one of its files."""
        return f"/proc/{self.inside}/root{inner}"

    def run_command(self) -> None:
        """Let its command start."""
        self.gate.sendall(b"\n")


def make_sandbox(prefix: Sequence[str], command: Sequence[str]) -> WaitingSandbox:
    """Start bubblewrap with the words of `prefix`, and hold the command back."""
    gate, theirs = socket.socketpair()
    gate.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)  # tells us who writes to it
    with theirs:
        bubblewrap = os.posix_spawnp(
            prefix[0],
            [*prefix, *WAITING, *command],
            os.environ,
            file_actions=[(os.POSIX_SPAWN_DUP2, theirs.fileno(), GATE)],
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # which Python ignores
        )
    ready, senders, _, _ = gate.recvmsg(1, socket.CMSG_SPACE(CREDENTIALS.size))
    if not ready:
        gate.close()
        os.waitpid(bubblewrap, 0)
        raise OSError("bubblewrap could not make the sandbox")
    return WaitingSandbox(bubblewrap, CREDENTIALS.unpack(senders[0][2])[0], gate)


def _enter(namespace: int, current: os.stat_result) -> None:
    if not os.path.samestat(os.fstat(namespace), current):
        _call("setns", namespace, 0)


def _drop_privileges() -> None:
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    with open("/proc/sys/kernel/cap_last_cap", "rb") as file:
        for capability in range(int(file.read()) + 1):
            prctl(PR_CAPBSET_DROP, capability)
    _call("capset", struct.pack("Ii", CAPABILITY_VERSION_3, 0), bytes(24))


def fork_into(sandbox: WaitingSandbox) -> int:
    """Fork as `os.fork` does, but with the child inside the sandbox and without privileges.

    Raises an OSError in the parent if the system does not allow that, and no child is then left.
    """
    import fcntl  # only Unix has it, and the arena imports this module on every system

    # A forked process keeps its parent's /proc/self/exe, through which it could change that file.
    if not os.statvfs("/proc/self/exe").f_flag & os.ST_RDONLY:
        raise OSError("the interpreter is not on a read-only mount")
    kinds = ("pid", *JOINED_BY_CHILD)
    theirs = {kind: os.open(f"/proc/{sandbox.inside}/ns/{kind}", os.O_RDONLY) for kind in kinds}
    # The right to join comes from the user namespace that owns the others. Bubblewrap may have
    # moved its command on into a second one.
    _enter(fcntl.ioctl(theirs["mnt"], NS_GET_USERNS), os.stat("/proc/self/ns/user"))
    ours = {kind: os.stat(f"/proc/self/ns/{kind}") for kind in kinds}
    _enter(theirs["pid"], ours["pid"])  # which takes effect only for children
    joined, report = os.pipe()
    if (child := os.fork()) == 0:
        try:
            for kind in JOINED_BY_CHILD:
                _enter(theirs[kind], ours[kind])
            os.setsid()
            _drop_privileges()
            os.write(report, b"\n")
        except BaseException:
            os._exit(1)
        return 0
    os.close(report)
    if not os.read(joined, 1):
        os.waitpid(child, 0)
        raise OSError("a forked process cannot join the sandbox")
    return child
