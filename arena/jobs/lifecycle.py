"""The lifecycle that every job shares: take a folder, work, and save however the work ends."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from tqdm import tqdm

from arena.errors import BotError
from arena.jobs.interrupts import uninterrupted
from arena.jobs.results.locking import claim_folder, locked
from arena.jobs.results.manifest import Out
from arena.jobs.results.result import Interrupted
from arena.jobs.standard_streams import dropping_unread_output

ResultT = TypeVar("ResultT", covariant=True)


class Work(Generic[ResultT]):
    """The steps in which runs, leagues, comparisons, sweeps and training differ."""

    subfolder = "entries"  # where most of its files go

    def open(self, folder: Path | None, resume: bool) -> None:
        """Read what the folder holds if resuming, and mark it as running."""
        raise NotImplementedError

    def perform(self) -> None:
        """Do the rest of the work, writing enough along the way to resume after being killed."""
        raise NotImplementedError

    def save(self, status: str) -> ResultT:
        """Write the result of the work done so far, and return it."""
        raise NotImplementedError

    def kept(self) -> str:
        """Say how much has been done, as in "1,200 tournaments"."""
        raise NotImplementedError


def run_work(work: Work[ResultT], out: Out, resume: bool) -> ResultT:
    """Do the work in its folder, and return its result. Ctrl-C raises `Interrupted`."""

    def save(status: str) -> ResultT:
        with uninterrupted():
            return work.save(status)

    with dropping_unread_output(), job_folder(out, resume, work.subfolder) as folder:
        work.open(folder, resume)
        try:
            work.perform()
        except KeyboardInterrupt:
            raise Interrupted(save("interrupted"), work.kept()) from None
        except BotError:
            save("stopped")
            raise
        return save("finished")


@contextmanager
def job_folder(
    out: Out, resume: bool = False, subfolder: str = Work.subfolder
) -> Iterator[Path | None]:
    """Hold a job's folder against other jobs. If nothing gets written, it is left as it was."""
    if out is False:
        yield None
        return
    folder = Path(out or "") if resume else claim_folder(out, subfolder)
    try:
        with locked(folder):
            yield folder
    except BaseException as error:
        if not any(folder.glob("*.json")):  # there is no summary, so nothing can be resumed
            with suppress(OSError):
                (folder / subfolder).rmdir()
                if out is None:
                    folder.rmdir()
        elif isinstance(error, OSError):  # a full disk, say
            raise OSError(f"{error}; to go on later, add --resume --out {folder}") from error
        raise


def progress_bar(shown: bool, unit: str = "tournaments", **options: Any) -> "tqdm[Any]":
    """Return a progress bar on standard error. Outside a terminal it is redrawn only seldom."""
    interval = 0.1 if sys.stderr.isatty() else 10
    return tqdm(unit=f" {unit}", disable=not shown, leave=False, mininterval=interval, **options)
