"""Keeping Ctrl-C prompt, and out of the middle of bookkeeping."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back a Ctrl-C until the block is done."""
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed = []
    signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed:
        raise KeyboardInterrupt


def interruptibly(work: Callable[[], T]) -> T:
    """Do work that cannot be interrupted, such as compiling, on a thread we can abandon."""
    future: Future[T] = Future()

    def do() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=do, daemon=True).start()
    while not future.done():
        wait([future], timeout=0.2)
    return future.result()
