"""Finding the hands in files, folders and zips, one at a time, so that size does not matter."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

from arena.errors import InputError, brief
from arena.history.record import HandRecord
from arena.history.sites.hand import read_hand
from arena.history.sites.header import HAND_START
from arena.history.sites.other_formats import other_language, what_it_is
from arena.history.sites.tokens import BadHand
from arena.text_files import read_blocks

SUFFIXES = (".txt", ".zip")  # of the files that are read from a folder
OTHER_SITES_SUFFIXES = (".xml", ".log")  # read too, so that they are named and not passed over
MAX_LINES = 5000  # in one hand
MAX_LINE_LENGTH = 1000
# What may stand between hands: a rule, or the starred number lines of a history sent by e-mail.
_SEPARATOR = re.compile(
    r"[-=*_ ]*(?:# ?[0-9]+ ?\*+)?|Hand #[0-9]+|Transcript for .* requested by .*|ï»¿"
)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError)


@dataclass(frozen=True)
class SkippedHand:
    """A hand that was left out, or some text that is not a hand."""

    file: str
    line: int  # where it starts, from 1
    message: str


class FoundHand(NamedTuple):
    file: str
    line: int
    record: HandRecord


class _Text(NamedTuple):
    """The lines from one header to the next, without the blank ones."""

    lines: list[str]
    numbers: list[int]


def _blocks_of_lines(path: Path) -> Iterator[list[str]]:
    rest = ""
    for block in read_blocks(path):
        *lines, rest = (rest + block.replace("\ufeff", "").replace("\xa0", " ")).split("\n")
        rest = rest[: MAX_LINE_LENGTH + 1]
        yield lines
    yield [rest]


def _texts(path: Path) -> Iterator[_Text]:
    """Split a file at each header. In joined files, one may start in the middle of a line."""
    lines: list[str] = []
    numbers: list[int] = []
    number = 0
    for block in _blocks_of_lines(path):
        for number, line in enumerate(map(str.strip, block), number + 1):  # noqa: B020
            if len(line) > MAX_LINE_LENGTH:
                line = line[:MAX_LINE_LENGTH] + "..."
            if "#" in line and (found := HAND_START.search(line)):
                before = line[: found.start()].strip()
                if ' said, "' not in before:
                    if before:
                        lines.append(before)
                        numbers.append(number)
                    if lines:
                        yield _Text(lines, numbers)
                    lines, numbers, line = [], [], line[found.start() :]
            if line and len(lines) < MAX_LINES:
                lines.append(line)
                numbers.append(number)
    if lines:
        yield _Text(lines, numbers)


def _reason(error: BadHand, text: _Text) -> str:
    if language := other_language("\n".join(text.lines)):
        return language
    if not error.line:
        return str(error)
    return f"line {text.numbers[error.line]}, {brief(text.lines[error.line])}: {error}"


def _hands_in_text(file: str, text: _Text) -> Iterator[FoundHand | SkippedHand]:
    lines, numbers, end = text.lines, text.numbers, 0
    if start := HAND_START.match(lines[0]):
        try:
            record, end = read_hand(lines)
        except BadHand as error:
            yield SkippedHand(file, numbers[0], f"hand #{start[2]}: {_reason(error, text)}")
            return
        yield FoundHand(file, numbers[0], record)
    for index in range(end, len(lines)):
        if not _SEPARATOR.fullmatch(lines[index]):
            yield SkippedHand(file, numbers[index], what_it_is("\n".join(lines[index:])))
            return


def _hands_in_file(path: Path) -> Iterator[FoundHand | SkippedHand]:
    file, line = str(path), 0
    try:
        for text in _texts(path):
            yield from _hands_in_text(file, text)
            line = text.numbers[-1]
        if not line:
            yield SkippedHand(file, 1, "it is empty")
    except (InputError, *_ZIP_ERRORS) as error:
        rest = "the rest is not read: " if line else ""
        yield SkippedHand(file, line + 1, f"{rest}{error}")


def _is_wanted(name: str) -> bool:
    """Say whether a file in a folder or a zip may hold hands. A Mac adds hidden ones to both."""
    last = name.replace("\\", "/").rpartition("/")[2].lower()
    return last.endswith(SUFFIXES + OTHER_SITES_SUFFIXES) and not last.startswith(".")


def _hands_in_zip(path: Path) -> Iterator[FoundHand | SkippedHand]:
    """Read a zip in place. Nothing is unpacked, so no name in it can point at a real file."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = sorted(filter(_is_wanted, set(archive.namelist())))
            if not names:
                yield SkippedHand(str(path), 1, "it holds no .txt file")
            for name in names:
                member = zipfile.Path(archive, name)
                if name.lower().endswith(".zip"):
                    yield SkippedHand(str(member), 1, "it is a zip inside a zip; unpack it first")
                else:
                    yield from _hands_in_file(cast(Path, member))
    except (*_ZIP_ERRORS, ValueError) as error:
        yield SkippedHand(str(path), 1, f"it cannot be read as a zip: {error}")


def files_in(folder: Path) -> list[Path]:
    """Return the files under a folder that may hold a site's hands."""
    return [path for path in sorted(folder.rglob("*")) if _is_wanted(path.name) and path.is_file()]


def hands_in(files: Iterable[Path]) -> Iterator[FoundHand | SkippedHand]:
    """Yield each hand of some text files and zips, checked by the engine, or why it is skipped."""
    for path in files:
        is_zip = path.suffix.lower() == ".zip"
        yield from _hands_in_zip(path) if is_zip else _hands_in_file(path)


def is_site_file(path: Path) -> bool:
    """Say whether a file is a zip, or starts as some site's text does and not as PHH does."""
    if path.suffix.lower() == ".zip":
        return True
    if not os.path.isfile(path):  # a pipe can be read only once
        return False
    try:
        start = next(read_blocks(path))
    except InputError:
        return False
    if re.search(r"(?im)^\W*(?:variant|actions|starting.stacks)\W* *=", start):
        return False
    return bool(HAND_START.search(start)) or "not a hand history" not in what_it_is(start)
