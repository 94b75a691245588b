"""Taking a result folder for one run alone."""

import itertools
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from arena.errors import InputError

LOCK = ".lock"


def _claim(folder: Path, inner: str) -> bool:
    """Take a folder if it is empty. Making `inner` is atomic, so only one of two jobs gets it."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        if any(path.name != LOCK for path in folder.iterdir()):
            return False
        (folder / inner).mkdir()
    except FileExistsError:
        return False
    return True


def claim_folder(out: str | os.PathLike[str] | None, inner: str = "entries") -> Path:
    """Take an empty folder, and return it: `out`, or else a new one under `results`."""
    folder = Path("results" if out is None else out)
    try:
        if out is not None:
            if not _claim(folder, inner):
                also = ", or add --resume" if (folder / inner).exists() else ""
                raise InputError(
                    f"out = {str(out)!r}: is not empty; give a new or an empty folder{also}"
                )
            return folder
        stamp = time.strftime("%Y-%m-%d-%H%M%S")
        names = itertools.chain([stamp], (f"{stamp}-{n}" for n in itertools.count(2)))
        return next(folder / name for name in names if _claim(folder / name, inner))
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"out = {str(folder)!r}: cannot make a folder there: {reason}") from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other jobs out of a folder. The system frees the lock even if this job is killed."""
    lock = FileLock(folder / LOCK, blocking=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"out = {str(folder)!r}: another run is writing there; let it end, or stop it"
        ) from None
    except OSError:  # a file system without locks
        pass
    try:
        yield
    finally:
        with suppress(OSError):  # filelock never counts a lock on a file that has been removed
            (folder / LOCK).unlink()
        lock.release()
