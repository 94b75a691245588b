"""Reading a PHH file one hand at a time, so that its size does not matter."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import rtoml

from arena.errors import InputError
from arena.text_files import read_blocks, toml_error

MAX_HAND_BYTES = 16 * 2**20
MAX_FALSE_HEADINGS = 8
# The heading of a top-level table. Files that were joined may have a byte-order mark before one.
_HEADING = re.compile(
    r"""\n\ufeff?(?=[ \t]*\[[ \t]*(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*\][ \t]*(?:#.*)?\n)"""
)


class Document(NamedTuple):
    """The fields of one hand, or why they cannot be read."""

    heading: str | None  # None in a file of one hand
    fields: dict[str, Any] | InputError


class _Section(NamedTuple):
    line: int  # its first, from 1
    text: str


def read_documents(path: Path) -> Iterator[Document]:
    """Yield a file's hands. Raises InputError if it is not text, or is not made of hands."""
    sections = _sections(path)
    first = next(sections)
    if re.search(r"^[ \t]*[^#\s]", first.text, re.MULTILINE):  # fields come before any heading
        yield from _whole_file(path, first.text, sections)
        return
    found = False
    for document in _headed_documents(path, sections):
        found = True
        yield document
    if not found:
        raise InputError(f"{path} holds no hand")


def _check_size(path: Path, text: str) -> None:
    if len(text) > MAX_HAND_BYTES:
        raise InputError(
            f"{path} has a hand that is too large; the limit is {MAX_HAND_BYTES // 2**20} MB, "
            "and each of many hands needs a heading, such as [1], above it"
        )


def _sections(path: Path) -> Iterator[_Section]:
    """Yield the text before the first heading, and then each heading with the text under it."""
    line, rest = 0, "\n"  # a line 0, so that a heading on line 1 follows a line end too
    for block in read_blocks(path):
        *whole, rest = _HEADING.split(rest + block)
        for text in whole:
            yield _Section(line, text)
            line += text.count("\n") + 1
        _check_size(path, rest)
    yield _Section(line, rest)


def _whole_file(path: Path, text: str, rest: Iterator[_Section]) -> Iterator[Document]:
    for section in rest:
        text += f"\n{section.text}"
        _check_size(path, text)
    text = text.removeprefix("\n")
    try:
        data = rtoml.loads(text)  # a float keeps 15 digits, as many as an amount may have
    except (ValueError, RecursionError) as error:
        raise toml_error(path, text, error) from None
    if all(isinstance(value, dict) for value in data.values()):
        yield from map(Document, data, data.values())
    elif any(isinstance(value, dict) and "actions" in value for value in data.values()):
        raise InputError(f"{path} has many hands, so each needs a heading, such as [1], above it")
    else:
        yield Document(None, data)


def _headed_documents(path: Path, sections: Iterator[_Section]) -> Iterator[Document]:
    """Parse each section alone, so that a mistake in one hand does not hide the others.

    A line inside a long string or list can look like a heading. The sections on both sides of it
    are then invalid apart, but valid together.
    """
    invalid: list[tuple[str, Document]] = []
    for line, text in sections:
        try:
            tables = rtoml.loads(text)
        except (ValueError, RecursionError) as error:
            heading = text[text.index("[") + 1 : text.index("]")].strip(" \t\"'")
            invalid.append((text, Document(heading, toml_error(path, text, error, line))))
            try:
                tables = rtoml.loads("\n".join(text for text, _ in invalid))
                invalid.clear()
            except (ValueError, RecursionError):
                if len(invalid) > MAX_FALSE_HEADINGS:
                    yield invalid.pop(0)[1]
                continue
        while invalid:
            yield invalid.pop(0)[1]
        for heading, fields in tables.items():
            is_table = isinstance(fields, dict)
            yield Document(heading, fields if is_table else InputError("this is not a hand"))
    yield from (document for _, document in invalid)
