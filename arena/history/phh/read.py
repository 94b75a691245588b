"""Reading back the files of hands that a run wrote."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_HEADING = re.compile(r"^\[\d+\]$", re.MULTILINE)
_FIELD = re.compile(r"^(\w+) = (.*)$", re.MULTILINE)


def hand_texts(text: str) -> list[str]:
    """Each hand's lines. What comes before the first heading is left out."""
    return [hand.strip() + "\n" for hand in _HEADING.split(text)[1:]]


def _document(text: str) -> dict[str, Any]:
    """Nearly all that we write is also JSON, which is read ten times as fast as TOML."""
    try:
        fields = ", ".join([f'"{key}": {value}' for key, value in _FIELD.findall(text)])
        document: dict[str, Any] = json.loads(f"{{{fields}}}")
    except ValueError:
        document = tomllib.loads(text)
    return document


def documents(text: str) -> Iterator[dict[str, Any]]:
    return map(_document, hand_texts(text))


def read_end(path: Path, most_bytes: int | None = None) -> str:
    """A file of hands; or of a large one, its end."""
    with path.open("rb") as file:
        start = max(path.stat().st_size - most_bytes, 0) if most_bytes else 0
        file.seek(start)
        if start:
            file.readline()
        text = file.read().decode("utf-8-sig").replace("\r\n", "\n")
    if not _HEADING.search(text):
        raise ValueError("it has no hands")
    return text


def player_ids(document: dict[str, Any]) -> list[int]:
    return [int(name.rpartition(" #")[2]) for name in document["players"]]
