"""Reading the text files that users bring, however their editor saved them."""

import codecs
import csv
import io
import logging
import math
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from arena.errors import InputError, brief

# Only UTF-16 and UTF-32 text holds zero bytes. In the rest, the byte-order mark and validity must
# decide: judged by how much it looks like prose, a table of amounts in euros is misread.
_WIDE: dict[str, Any] = {"cp_isolation": ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]}
_NARROW: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "cp1252"],
    "steps": 1,
    "chunk_size": 1,
}
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF", b"\x1f\x8b")
_NOT_UTF_8 = re.compile("[\udc80-\udcff]+")  # bytes, as "surrogateescape" leaves them
# Common mistakes in TOML: a pattern that finds each in a line, and how to correct it.
_MISTAKES = (
    (r"[\u2018\u201c\u201d\u201e]", "use straight quotes"),
    (r"[\u00a0\u200b\ufeff]", "it has an invisible character; type the line again"),
    (r'"[^"]*\\', "put a Windows path in single quotes"),
    (r"=\s*(True|TRUE|False|FALSE)\b", "write true and false in lower case"),
    (r"=\s*\d+,\d|\d,0\d\d", "write numbers as 1500 or 2.5, or put them in quotes"),
    (r"=[^\"'#]*([^\W\d_]{2}|\d\s*[%/]|[$€£])", 'put text in quotes, as in "10/20" or "65%"'),
)
DELIMITERS = "\t;|,"  # a comma may be part of a number, so it comes last
BLOCK_BYTES = 2**18


def read_text(path: Path, max_bytes: int) -> str:
    """Return a file's text with plain line ends, or raise an InputError that names the cause."""
    return "".join(_decoded(path, _byte_blocks(path, max_bytes + 1, max_bytes)))


def decode_text(path: Path, data: bytes) -> str:
    """Return what `read_text` would, for a file that is already in memory."""
    return "".join(_decoded(path, iter([data])))


def read_blocks(path: Path) -> Iterator[str]:
    """Yield the text that `read_text` would return, a block at a time, from a file of any size."""
    return _decoded(path, _byte_blocks(path, BLOCK_BYTES, math.inf))


def read_joined_blocks(path: Path) -> Iterator[str]:
    """Do as `read_blocks` does, for a file that may have been joined from several, or damaged.

    Unless it is all UTF-16 or UTF-32, each byte that is not UTF-8 is taken to be Windows-1252.
    """
    blocks = _byte_blocks(path, BLOCK_BYTES, math.inf)
    first = next(blocks, b"")
    if b"\0" in first[:64] or first.startswith((*_NOT_TEXT, codecs.BOM_UTF16_LE)):
        yield from _decoded(path, chain([first], blocks))
        return
    utf_8 = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    decoder, noted = io.IncrementalNewlineDecoder(utf_8, translate=True), False
    for data in chain([first], blocks, [b""]):
        text = decoder.decode(data.removesuffix(b"\x1a"), final=not data)
        if not text.isascii() and _NOT_UTF_8.search(text):
            text = _NOT_UTF_8.sub(_as_windows_1252, text)
            if not noted:
                _note_windows_1252(path)
            noted = True
        yield text


def _as_windows_1252(found: re.Match[str]) -> str:
    return found[0].encode(errors="surrogateescape").decode("cp1252", "replace")


def _note_windows_1252(path: Path) -> None:
    """Say which code page was assumed, for others cannot be told from it."""
    logging.getLogger("arena").warning(f"note: {path}: not UTF-8, so read as Windows-1252")


def _read_block(file: BinaryIO, size: int) -> bytes:
    """Read `size` bytes, and a few more if the block might end in the middle of a character."""
    data, extra = file.read(size), b""
    while len(extra) < 4096 and not (extra or data)[-4:].isascii() and (more := file.read(4)):
        extra += more
    return data + extra


def _byte_blocks(path: Path, size: int, max_bytes: float) -> Iterator[bytes]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{brief(str(path))} is not a file's name") from None
    with file:
        try:
            while (data := _read_block(file, size)) and len(data) <= max_bytes:
                yield data
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
    if data:
        raise InputError(f"{path} is too large; the limit is {max_bytes // 2**20} MB")


def _not_text(path: Path) -> InputError:
    return InputError(
        f"{path} is not plain text in UTF-8, UTF-16 or Windows-1252; "
        "save it as UTF-8, or a spreadsheet as CSV"
    )


def _encoding_of(path: Path, data: bytes) -> str:
    import charset_normalizer  # slow to import, and a run of presets needs none

    candidates = _WIDE if b"\0" in data else _NARROW
    match = charset_normalizer.from_bytes(
        data, threshold=math.inf, preemptive_behaviour=False, **candidates
    ).best()
    if match is None:
        raise _not_text(path)
    if match.encoding == "cp1252":
        _note_windows_1252(path)
    return match.encoding


def _decoded(path: Path, blocks: Iterator[bytes]) -> Iterator[str]:
    """Decode a file's blocks. The first one that is more than ASCII decides the encoding."""
    decoder, line_ends = None, io.IncrementalNewlineDecoder(None, translate=True)
    try:
        for number, data in enumerate(blocks):
            if number == 0 and data.startswith(_NOT_TEXT):
                raise _not_text(path)
            if decoder is None and (not data.isascii() or b"\0" in data):
                decoder = codecs.getincrementaldecoder(_encoding_of(path, data))()
            text = decoder.decode(data) if decoder else data.decode("ascii")
            if "\0" in text:
                raise _not_text(path)
            text = text if number else text.lstrip("\ufeff")
            yield line_ends.decode(text.removesuffix("\x1a"))
        yield line_ends.decode(decoder.decode(b"", final=True) if decoder else "", final=True)
    except UnicodeError:
        raise _not_text(path) from None


def read_toml(path: Path, max_bytes: int, loads: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """Parse a TOML file, or raise an InputError that names the cause."""
    text = read_text(path, max_bytes)
    try:
        return loads(text)
    except (ValueError, RecursionError) as error:
        raise toml_error(path, text, error) from None


def toml_error(path: Path, text: str, error: Exception, first_line: int = 1) -> InputError:
    """Return an error that quotes the bad line, with advice if the mistake is a common one.

    `text` is the part of the file that was parsed, which starts at `first_line`.
    """
    message = f"{path} is not valid TOML: {error}"
    if found := re.search(r"at line (\d+),? column \d+\)?$", message):
        number = int(found[1])
        line = "".join(text.split("\n")[number - 1 : number])
        advice = (f"; {fix}" for pattern, fix in _MISTAKES if re.search(pattern, line[:200]))
        message = f"{message[: found.start(1)]}{first_line + number - 1}{message[found.end(1) :]}"
        message += f": {brief(line)}{next(advice, '')}"
    return InputError(message)


def read_rows(path: Path, max_bytes: int) -> dict[int, list[str]]:
    """Return a CSV file's non-empty rows by line number, whichever delimiter it uses."""
    return csv_rows(read_text(path, max_bytes), path)


def csv_rows(text: str, path: Path) -> dict[int, list[str]]:
    """Do as `read_rows` does, with the text of the file at `path`."""
    text = re.sub(r'^"?sep=."?\n', "\n", text)
    readings = []
    for delimiter in DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows: dict[int, list[str]] = {}
        readings.append(rows)
        try:
            for row in reader:
                rows[reader.line_num] = [cell.strip() for cell in row]
        except csv.Error as error:
            raise InputError(f"{path} is not valid CSV: {error}") from None
    split = [sum(len(row) > 1 for row in rows.values()) for rows in readings]
    likely = (rows for rows, count in zip(readings, split, strict=True) if 2 * count > max(split))
    return {line: row for line, row in next(likely, readings[0]).items() if any(row)}
