"""Supervises one bot's process: `python supervisor.py CONTROL BYTES FOLDER COMMAND...`.

It caps the bot's memory. When the bot ends, or the socket CONTROL closes (as it does even if the
arena is killed), it kills all that the bot started, removes FOLDER, and says why on the socket.
There is one for each bot's process, so it imports little.
"""

import ctypes
import os
import select
import signal
import sys

CHECK_SECONDS = 0.2
MAX_FILE_BYTES = 256 * 2**20
CANNOT_RUN = 127
PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
OVER_MEMORY = "memory"


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def _exec_bot(command: list[str], memory: int) -> None:
    """Set the resource limits, and replace this process with the bot."""
    import resource  # only Unix has it, and the arena imports this module on every system

    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and that is inherited
        signal.signal(number, signal.SIG_DFL)
    # Not RLIMIT_AS: node and Java reserve far more addresses than they ever use.
    caps = {resource.RLIMIT_DATA: memory, resource.RLIMIT_FSIZE: MAX_FILE_BYTES}
    for kind, cap in (caps | {resource.RLIMIT_CORE: 0}).items():
        try:
            resource.setrlimit(kind, (cap, cap))
        except (ValueError, OSError):
            continue  # it is lower already
    try:
        os.execvp(command[0], command)
    except OSError as error:
        os.write(2, f"cannot run {command[0]}: {error.strerror}\n".encode(errors="replace"))


def _descendants(pid: int) -> list[int]:
    """Return the ids of a process's children, their children, and so on.

    psutil would scan every process on the machine for this. With one supervisor for each bot, that
    takes more than a core at 48 idle bots, and grows with the square of their number.
    """
    pids = [pid]
    for parent in pids:
        try:
            for thread in os.listdir(f"/proc/{parent}/task"):
                with open(f"/proc/{parent}/task/{thread}/children") as file:
                    pids += map(int, file.read().split())
        except OSError:
            continue  # it has just ended, or this is not Linux
    return pids[1:]


def _bytes_held(pid: int) -> int:
    """Return a process's private and shared memory, without mapped files such as libraries."""
    try:
        with open(f"/proc/{pid}/status", "rb") as file:
            lines = [line for line in file if line.startswith((b"RssAnon:", b"RssShmem:"))]
    except OSError:
        return 0
    return 1024 * sum(int(line.split()[1]) for line in lines)


def _watch(bot: int, control: int, woken: int, memory: int) -> str:
    """Wait until the bot ends, exceeds its memory or is dismissed, and return the reason."""
    while True:
        ended, status = os.waitpid(bot, os.WNOHANG)
        if ended:
            return str(os.waitstatus_to_exitcode(status))
        ready = select.select([control, woken], [], [], CHECK_SECONDS)[0]
        if control in ready:
            return ""
        if ready:
            os.read(woken, 4096)
        if sum(map(_bytes_held, _descendants(os.getpid()))) > memory:
            return OVER_MEMORY


def _kill_all() -> None:
    """Kill every descendant. Orphans become our children, so none escapes by leaving the group."""
    while pids := _descendants(os.getpid()):
        for pid in pids:
            try:
                os.kill(pid, signal.SIGKILL)
            except OSError:
                continue
        os.wait()


def main() -> None:
    """Run the bot, watch it, and clean up after it."""
    inherited, memory, folder, *command = sys.argv[1:]
    control = os.dup(int(inherited))  # not inheritable, and low enough for `select`
    os.close(int(inherited))
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    _prctl(PR_SET_CHILD_SUBREAPER, 1)
    if (bot := os.fork()) == 0:
        _exec_bot(command, int(memory))
        os._exit(CANNOT_RUN)
    os.closerange(0, 2)  # so that the arena sees the bot close them
    try:
        reason = _watch(bot, control, woken, int(memory))
        _kill_all()
        os.write(control, reason.encode() + b"\n")
    except OSError:  # the arena is gone, and cannot clear up
        import shutil

        shutil.rmtree(folder, ignore_errors=True)
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
