"""Taking a result folder for one run alone."""

import itertools
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.errors import InputError


def _claim(folder: Path, inner: str) -> bool:
    """Making `inner` is atomic, so of two runs that want one folder, only one gets it."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        if any(folder.iterdir()):
            return False
        (folder / inner).mkdir()
    except FileExistsError:
        return False
    return True


def claim_folder(out: str | os.PathLike[str] | None, inner: str = "entries") -> Path:
    """An empty folder that is now ours: `out`, or else a new one under `results`."""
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
    """The system lets go of the lock however we end, so a killed run leaves none behind."""
    if os.name != "posix":
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # a file system without locks
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(
                    f"out = {str(folder)!r}: another run is writing there; let it end, or stop it"
                ) from None
        yield
    finally:
        os.close(handle)
