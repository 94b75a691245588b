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
from arena.text_files import read_joined_blocks

SUFFIXES = (".txt", ".zip")  # of the files that are read from a folder
OTHER_SITES_SUFFIXES = (".xml", ".log")  # read too, so that they are named and not passed over
MAX_HAND_LENGTH = 200_000  # characters
MAX_LINE_LENGTH = 1000
# What may stand between hands: a rule, or the starred number lines of a history sent by e-mail.
_SEPARATOR = re.compile(
    r"[-=*_ ]*(?:# ?[0-9]+ ?\*+)?|Hand #[0-9]+|Transcript for .* requested by .*"
)
_CANCELLED = {"Hand cancelled", "Hand canceled"}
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


class _Text:
    """A file's text from one header to the next. `lines` are those that are not blank."""

    def __init__(self, first: int, text: str) -> None:
        self.first, self.text = first, text
        self.lines = list(filter(None, map(str.strip, text.split("\n"))))
        if len(text) > MAX_LINE_LENGTH and max(map(len, self.lines), default=0) > MAX_LINE_LENGTH:
            self.lines = [
                line if len(line) <= MAX_LINE_LENGTH else f"{line[:MAX_LINE_LENGTH]}..."
                for line in self.lines
            ]

    def number_of(self, index: int) -> int:
        """Return the number in the file of one of `lines`."""
        if not index and not self.text[0].isspace():
            return self.first
        numbered = enumerate(self.text.split("\n"), self.first)
        return [number for number, line in numbered if line.strip()][index]


def _starts_a_hand(header: re.Match[str], before: str) -> bool:
    """Say whether a header is real, given what stands `before` it on its line.

    It may be in chat, or be the end of another site's, as in `CoinPoker Hand #1:`.
    """
    if not before.strip():
        return True
    return ' said, "' not in before and not re.match("Poker Hand #[0-9]", header[0])


def _texts(path: Path) -> Iterator[list[_Text]]:
    """Split a file at each header, a block at a time. In joined files, one may start mid-line."""
    line, rest, dropped_lines = 1, "", 0
    for block in read_joined_blocks(path):
        text, start = rest + block.replace("\ufeff", "").replace("\xa0", " ").replace("\0", ""), 0
        texts = []
        for found in HAND_START.finditer(text, 1):
            before = text[start : found.start()]
            if _starts_a_hand(found, before[before.rfind("\n") + 1 :]):
                texts.append(_Text(line, before[:MAX_HAND_LENGTH]))
                line += before.count("\n") + dropped_lines
                start, dropped_lines = found.start(), 0
        yield texts
        rest = text[start:]
        if len(rest) > 2 * MAX_HAND_LENGTH:  # its end is kept, as a header may be starting there
            dropped_lines += rest.count("\n", MAX_HAND_LENGTH, -MAX_LINE_LENGTH)
            rest = rest[:MAX_HAND_LENGTH] + rest[-MAX_LINE_LENGTH:]
    yield [_Text(line, rest[:MAX_HAND_LENGTH])]


def _reason(error: BadHand, text: _Text) -> str:
    if not _CANCELLED.isdisjoint(text.lines):
        return "it was cancelled"
    if language := other_language("\n".join(text.lines)):
        return language
    if not error.line:
        return str(error)
    return f"line {text.number_of(error.line)}, {brief(text.lines[error.line])}: {error}"


def _hands_in_text(file: str, text: _Text) -> Iterator[FoundHand | SkippedHand]:
    lines, end = text.lines, 0
    if start := HAND_START.match(lines[0]):
        try:
            record, end = read_hand(lines)
        except BadHand as error:
            yield SkippedHand(file, text.number_of(0), f"hand #{start[1]}: {_reason(error, text)}")
            return
        yield FoundHand(file, text.number_of(0), record)
    for index in range(end, len(lines)):
        if not _SEPARATOR.fullmatch(lines[index]):
            yield SkippedHand(file, text.number_of(index), what_it_is("\n".join(lines[index:])))
            return


def _hands_in_file(path: Path) -> Iterator[FoundHand | SkippedHand]:
    file, last = str(path), None
    try:
        for texts in _texts(path):
            # Reading a block's hands in one go keeps the reader's code in the processor's cache.
            texts = [text for text in texts if text.lines]
            yield from [found for text in texts for found in _hands_in_text(file, text)]
            last = texts[-1] if texts else last
        if not last:
            yield SkippedHand(file, 1, "it is empty")
    except (InputError, *_ZIP_ERRORS) as error:
        rest = "the rest is not read: " if last else ""
        yield SkippedHand(file, last.number_of(-1) + 1 if last else 1, f"{rest}{error}")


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
        start = next(read_joined_blocks(path))
    except InputError:
        return False
    if re.search(r"(?im)^\W*(?:variant|actions|starting.stacks)\W* *=", start):
        return False
    return bool(HAND_START.search(start)) or "not a hand history" not in what_it_is(start)
