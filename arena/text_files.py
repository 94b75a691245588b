"""Reading the text files that users bring, however their editor saved them."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from arena.errors import InputError, brief

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data[:2]:  # UTF-16 without its mark
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252")


def read_text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise InputError(f"{path} is too large; the limit is {most_bytes // 2**20} MB")
        text = _decode(data)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not a text file; save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_toml(path: Path, most_bytes: int, parse_float: Any = float) -> dict[str, Any]:
    text = read_text(path, most_bytes)
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except (ValueError, RecursionError) as error:
        found, lines = re.search(r"at line (\d+)", str(error)), text.split("\n")
        line = f": {brief(lines[int(found[1]) - 1])}" if found else ""
        raise InputError(f"{path} is not valid TOML: {error}{line}") from None
