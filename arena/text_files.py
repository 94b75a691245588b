"""Reading the text files that users bring, however their editor saved them."""

import csv
import io
import logging
import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import charset_normalizer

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


def read_text(path: Path, max_bytes: int) -> str:
    """Return a file's text with plain line ends, or raise an InputError that names the cause."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            data = file.read(max_bytes + 1) if size <= max_bytes else b""
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{brief(str(path))} is not a file's name") from None
    if max(size, len(data)) > max_bytes:
        raise InputError(f"{path} is too large; the limit is {max_bytes // 2**20} MB")
    candidates = _WIDE if b"\0" in data else _NARROW
    match = charset_normalizer.from_bytes(
        data, threshold=math.inf, preemptive_behaviour=False, **candidates
    ).best()
    if match is None or "\0" in str(match) or data.startswith(_NOT_TEXT):
        raise InputError(
            f"{path} is not plain text in UTF-8, UTF-16 or Windows-1252; "
            "save it as UTF-8, or a spreadsheet as CSV"
        )
    if match.encoding == "cp1252":  # other code pages cannot be told from it
        logging.getLogger("arena").warning(f"note: {path}: not UTF-8, so read as Windows-1252")
    text = str(match).lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_toml(path: Path, max_bytes: int, loads: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """Parse a TOML file. An error quotes the line, with advice if the mistake is a common one."""
    text = read_text(path, max_bytes)
    try:
        return loads(text)
    except (ValueError, RecursionError) as error:
        message = f"{path} is not valid TOML: {error}"
        if found := re.search(r"at line (\d+),? column \d+\)?$", message):
            line = text.split("\n")[int(found[1]) - 1]
            advice = (f"; {fix}" for pattern, fix in _MISTAKES if re.search(pattern, line[:200]))
            message += f": {brief(line)}{next(advice, '')}"
        raise InputError(message) from None


def read_rows(path: Path, max_bytes: int) -> dict[int, list[str]]:
    """Return a CSV file's non-empty rows by line number, whichever delimiter it uses."""
    text = re.sub(r'^"?sep=."?\n', "\n", read_text(path, max_bytes))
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
