"""Files made from a result folder: reports, replays and exports."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from arena.errors import InputError

File = str | os.PathLike[str] | None


def place_for(folder: Path, name: str, out: File) -> Path:
    """`name` in the folder, unless `out` names a file or another folder. An earlier file of the
    same kind is replaced, but never one of the run's own, nor, say, a bot."""
    if out is None:
        return folder / name
    path = Path(out, name) if os.path.isdir(out) or os.fspath(out).endswith("/") else Path(out)
    if os.path.lexists(path) and path.name != name:
        is_result = path.resolve().is_relative_to(folder.resolve()) and path.suffix != ".html"
        if is_result or path.suffix != Path(name).suffix:
            raise InputError(f"out = {str(path)!r}: would replace another file; give a new name")
    return path


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """The file appears whole, or not at all."""
    partial = path.parent / f".{os.getpid()}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = partial.open("wb")
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot write {path}: {reason}; give another place with --out") from None
    try:
        with file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
