"""Writing files so that they appear whole, and choosing where reports and exports go."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from arena.errors import InputError

File = str | os.PathLike[str] | None


def place_for(folder: Path, name: str, out: File) -> Path:
    """Return where to write: `name` in the folder, unless `out` names a file or another folder.

    An earlier file of the same kind is replaced, but never one of the run's own, nor, say, a bot.
    """
    if out is None:
        return folder / name
    path = Path(out, name) if os.path.isdir(out) or os.fspath(out).endswith("/") else Path(out)
    if os.path.lexists(path) and path.name != name:
        is_result = path.resolve().is_relative_to(folder.resolve()) and path.suffix != ".html"
        if is_result or path.suffix != Path(name).suffix:
            raise InputError(f"out = {str(path)!r}: would replace another file; give a new name")
    return path


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a hidden file that takes the place of `path` once it is whole."""
    partial = path.parent / f".{os.getpid()}-{threading.get_ident()}.partial"
    file = partial.open("wb")
    try:
        with file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes | Any) -> None:
    """Write one of a job's own files, whole or not at all."""
    try:
        with _replacing(path) as file:
            file.write(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Open a file at a place that the user chose. It appears whole or not at all."""
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            file = stack.enter_context(_replacing(path))
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or error
            raise InputError(f"cannot write {path}: {why}; give another place with --out") from None
        yield file
