"""Telling the user that code is being compiled."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from tqdm import tqdm

STATUS = "Compiling {desc}: {n} functions in {elapsed}"

_status_lines: list["tqdm[Any]"] = []


@cache
def _announce() -> None:
    print("Compiling for this machine. Later runs skip this wait.", file=sys.stderr, flush=True)


@contextmanager
def showing_progress(name: str) -> Iterator[None]:
    """Announce the first compilation. In a terminal, also keep a line on how far this one is."""
    _announce()
    if not sys.stderr or not sys.stderr.isatty():
        yield
        return
    with tqdm(desc=name, bar_format=STATUS, leave=False, miniters=0) as line:
        _status_lines.append(line)
        try:
            yield
        finally:
            _status_lines.remove(line)


def count_functions(count: int) -> None:
    """Add to the number of functions that are shown as compiled, and move the clock on."""
    for line in _status_lines:
        line.update(count)
