"""What a bot's processes are using, read from Linux's /proc. Other systems report nothing."""

import mmap
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


def _read(path: str) -> bytes:
    """Return a file of /proc, or nothing if its process has just ended or hides it."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def _threads(pid: int) -> list[str]:
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def descendants(pid: int) -> list[int]:
    """Return the ids of a process's children, their children, and so on.

    psutil would scan every process on the machine for this. With one supervisor for each bot, that
    takes more than a core at 48 idle bots, and grows with the square of their number.
    """
    pids = [pid]
    for parent in pids:
        for thread in _threads(parent):
            pids += map(int, _read(f"{thread}/children").split())
    return pids[1:]


class Activity(NamedTuple):
    """What some processes were doing at one moment."""

    pids: frozenset[int]
    cpu_seconds: float  # so far, with those of their children that have ended
    runnable: bool  # one of their threads was on a processor, or waiting for one


def _stat(folder: str) -> list[bytes]:
    """Return the fields of a `stat` file that follow the name. The first is the state."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def activity(pids: Sequence[int]) -> Activity:
    """Return how much processor time some processes have had, and whether they want more."""
    ticks = sum(int(field) for pid in pids for field in _stat(f"/proc/{pid}")[11:15])
    runnable = any(_stat(thread)[:1] == [b"R"] for pid in pids for thread in _threads(pid))
    return Activity(frozenset(pids), ticks / os.sysconf("SC_CLK_TCK"), runnable)


def _sum_of(lines: Iterable[bytes], *keys: bytes) -> int:
    """Add up the lines, such as `RssAnon: 12 kB`, that start with these keys. Returns bytes."""
    return 1024 * sum(int(line.split()[1]) for line in lines if line.startswith(keys))


def resident_bytes(pids: Iterable[int]) -> int:
    """Return the processes' memory, without mapped files such as libraries.

    This is quick, but counts a page once for each process that shares it.
    """
    lines = (line for pid in pids for line in _read(f"/proc/{pid}/status").splitlines())
    return _sum_of(lines, b"RssAnon:", b"RssShmem:")


def _mappings(pid: int) -> Iterator[tuple[bytes, list[bytes]]]:
    """Yield the device of each of a process's mappings, and the lines that give its sizes."""
    lines = _read(f"/proc/{pid}/smaps").splitlines()
    starts = [i for i, line in enumerate(lines) if not line.split()[0].endswith(b":")]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield lines[start].split()[3], lines[start + 1 : end]


class MemoryMeter:
    """Measures a bot's memory: each page once, and what it has written to its in-memory folders."""

    def __init__(self, folders: Iterable[str] = ()) -> None:
        self.folders = [os.open(folder, os.O_RDONLY) for folder in folders]
        devices = [os.fstat(folder).st_dev for folder in self.folders]
        self.devices = {b"%02x:%02x" % (os.major(each), os.minor(each)) for each in devices}
        self.given = self._bytes_in_folders()  # the copy of its own files is free

    def _bytes_in_folders(self) -> int:
        # An empty file takes no block, but the kernel keeps about a quarter of a page for it.
        return sum(
            (disk.f_blocks - disk.f_bfree) * disk.f_frsize
            + (disk.f_files - disk.f_ffree) * mmap.PAGESIZE // 4
            for disk in map(os.fstatvfs, self.folders)
        )

    def _share_of(self, pid: int) -> int:
        """Return a process's memory, with each shared page divided among those that share it."""
        totals = _read(f"/proc/{pid}/smaps_rollup").splitlines()
        if not any(line.startswith(b"Pss_Anon:") for line in totals):
            return resident_bytes([pid])
        share = _sum_of(totals, b"Pss_Anon:", b"Pss_Shmem:")
        for device, sizes in _mappings(pid) if _sum_of(totals, b"Pss_Shmem:") else ():
            if device in self.devices:  # a mapped file that is counted with its folder
                share -= max(_sum_of(sizes, b"Pss:") - _sum_of(sizes, b"Anonymous:"), 0)
        return share

    def bytes_left(self, pids: Sequence[int], limit: int) -> int:
        """Return how far the bot is below a limit, at least. It is negative only if it is over."""
        left = limit - max(self._bytes_in_folders() - self.given, 0)
        quick = left - resident_bytes(pids)
        return quick if quick >= 0 else left - sum(map(self._share_of, pids))
