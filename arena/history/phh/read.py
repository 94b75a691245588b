"""Reading back the files of hands that a run wrote."""

import re
from collections.abc import Iterator
from pathlib import Path

import rtoml

from arena.history.phh.fields import PhhFields
from arena.history.record import HandRecord

_HEADING = re.compile(r"^\[\d+\]\r?$", re.MULTILINE)


def read_hands(path: Path, max_bytes: int | None = None) -> Iterator[HandRecord]:
    """Yield the hands of a `.phhs` file, or only those within its last `max_bytes`."""
    with path.open("rb") as file:
        if max_bytes and path.stat().st_size > max_bytes:
            file.seek(-max_bytes, 2)
            file.readline()  # which may start in the middle of a character
        documents = _HEADING.split(file.read().decode("utf-8-sig"))[1:]
    if not documents:
        raise ValueError("it has no hands")
    return (PhhFields(rtoml.loads(document)).record() for document in documents)
