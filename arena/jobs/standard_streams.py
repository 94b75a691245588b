"""Letting a job finish when nobody reads its output, as after `| head` or with a closed stream."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

STDERR_DESCRIPTOR = 2
# A pipe without a reader (EINVAL on Windows), a closed descriptor, and a terminal that hung up.
NO_READER = (errno.EPIPE, errno.EINVAL, errno.EBADF, errno.EIO)


class _Droppable:
    """A text stream that drops its output once the reader has gone. A full disk still raises."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, method: Callable[..., object], *arguments: str) -> None:
        try:
            method(*arguments)
        except OSError as error:
            if error.errno not in NO_READER:
                raise
            # Later writes must not fail either: those of new processes, and Python's last flush.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


def _droppable(stream: TextIO | None) -> TextIO:
    if stream is None or getattr(stream, "closed", False):
        stream = open(os.devnull, "w", errors="ignore")
    return stream if isinstance(stream, _Droppable) else cast(TextIO, _Droppable(stream))


def _fill_closed_descriptors() -> None:
    """Open any closed standard descriptor, or a result file would take it and be printed into."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= STDERR_DESCRIPTOR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def drop_unread_output() -> None:
    """Make printing safe for the rest of this process, which must be one of our own."""
    _fill_closed_descriptors()
    sys.stdout, sys.stderr = _droppable(sys.stdout), _droppable(sys.stderr)


@contextmanager
def dropping_unread_output() -> Iterator[None]:
    """Make printing safe within a block, and then give the user's program its streams back."""
    _fill_closed_descriptors()
    with redirect_stdout(_droppable(sys.stdout)), redirect_stderr(_droppable(sys.stderr)):
        yield
