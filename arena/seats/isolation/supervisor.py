"""Watches over one bot's process: `python keeper.py LIFELINE BYTES FOLDER COMMAND...`.

It caps the bot's memory. When the bot ends, or the socket LIFELINE closes (as it does even if the
arena is killed), it kills all that the bot started, removes FOLDER, and says why on the socket.
There is one for each bot's process, so it imports little.
"""

import ctypes
import os
import resource
import select
import signal
import sys

CHECK_SECONDS = 0.2
LARGEST_FILE = 256 * 2**20
CANNOT_RUN = 127
PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
OVER_MEMORY = "memory"


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def _become(command: list[str], memory: int) -> None:
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and that is inherited
        signal.signal(number, signal.SIG_DFL)
    # Not RLIMIT_AS: node and Java reserve far more addresses than they ever use.
    caps = {resource.RLIMIT_DATA: memory, resource.RLIMIT_FSIZE: LARGEST_FILE}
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
    family = [pid]
    for parent in family:
        try:
            for thread in os.listdir(f"/proc/{parent}/task"):
                with open(f"/proc/{parent}/task/{thread}/children") as file:
                    family += map(int, file.read().split())
        except OSError:
            continue  # it has just ended, or this is not Linux
    return family[1:]


def _bytes_held(pid: int) -> int:
    """What it has written to. Libraries' code is shared, and does not count."""
    try:
        with open(f"/proc/{pid}/status", "rb") as file:
            lines = [line for line in file if line.startswith((b"RssAnon:", b"RssShmem:"))]
    except OSError:
        return 0
    return 1024 * sum(int(line.split()[1]) for line in lines)


def _watch(bot: int, lifeline: int, woken: int, memory: int) -> str:
    while True:
        ended, status = os.waitpid(bot, os.WNOHANG)
        if ended:
            return str(os.waitstatus_to_exitcode(status))
        ready = select.select([lifeline, woken], [], [], CHECK_SECONDS)[0]
        if lifeline in ready:
            return ""
        if ready:
            os.read(woken, 4096)
        if sum(map(_bytes_held, _descendants(os.getpid()))) > memory:
            return OVER_MEMORY


def _kill_all() -> None:
    """Orphans become our children, so even one that has left the process group is found."""
    while family := _descendants(os.getpid()):
        for pid in family:
            try:
                os.kill(pid, signal.SIGKILL)
            except OSError:
                continue
        os.wait()


def main() -> None:
    inherited, memory, folder, *command = sys.argv[1:]
    lifeline = os.dup(int(inherited))  # not inheritable, and low enough for `select`
    os.close(int(inherited))
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    _prctl(PR_SET_CHILD_SUBREAPER, 1)
    if (bot := os.fork()) == 0:
        _become(command, int(memory))
        os._exit(CANNOT_RUN)
    os.closerange(0, 2)  # so that the arena sees the bot close them
    try:
        verdict = _watch(bot, lifeline, woken, int(memory))
        _kill_all()
        os.write(lifeline, verdict.encode() + b"\n")
    except OSError:  # the arena is gone, and cannot clear up
        import shutil

        shutil.rmtree(folder, ignore_errors=True)
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
