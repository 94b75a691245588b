"""Reading the text files that users bring, however their editor saved them."""

import codecs
import csv
import io
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arena.errors import InputError, brief

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF", b"\x1f\x8b")
# Slips that TOML does not forgive: how each looks in a line, and what to do.
_SLIPS = (
    (r"[\u2018\u201c\u201d\u201e]", "use straight quotes"),
    (r"[\u00a0\u200b\ufeff]", "it has an invisible character; type the line again"),
    (r'"[^"]*\\', "put a Windows path in single quotes"),
    (r"=\s*(True|TRUE|False|FALSE)\b", "write true and false in lower case"),
    (r"=\s*\d+,\d|\d,0\d\d", "write numbers as 1500 or 2.5, or put them in quotes"),
    (r"=[^\"'#]*([^\W\d_]{2}|\d\s*[%/]|[$€£])", 'put text in quotes, as in "10/20" or "65%"'),
)
DELIMITERS = "\t;|,"  # a comma may be part of a number, so it comes last


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data[:2]:  # UTF-16 without its mark
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")


def read_text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            data = file.read(most_bytes + 1) if size <= most_bytes else b""
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{brief(str(path))} is not a file's name") from None
    if max(size, len(data)) > most_bytes:
        raise InputError(f"{path} is too large; the limit is {most_bytes // 2**20} MB")
    try:
        text = _decode(data).lstrip("\ufeff")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or data.startswith(_NOT_TEXT):
        raise InputError(f"{path} is not plain text; save it as UTF-8, or a spreadsheet as CSV")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_toml(
    path: Path, most_bytes: int, loads: Callable[[str], dict[str, Any]]
) -> dict[str, Any]:
    text = read_text(path, most_bytes)
    try:
        return loads(text)
    except (ValueError, RecursionError) as error:
        message = f"{path} is not valid TOML: {error}"
        if found := re.search(r"at line (\d+),? column \d+\)?$", message):
            line = text.split("\n")[int(found[1]) - 1]
            advice = (f"; {fix}" for slip, fix in _SLIPS if re.search(slip, line[:200]))
            message += f": {brief(line)}{next(advice, '')}"
        raise InputError(message) from None


def read_rows(path: Path, most_bytes: int) -> dict[int, list[str]]:
    """A CSV file's rows that are not empty, by their line numbers."""
    text = re.sub(r'^"?sep=."?\n', "\n", read_text(path, most_bytes))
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
    usual = (rows for rows, count in zip(readings, split, strict=True) if 2 * count > max(split))
    return {line: row for line, row in next(usual, readings[0]).items() if any(row)}
