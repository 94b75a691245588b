"""Reading a `Node` from Python with `struct`, which reaches a field far sooner than NumPy."""

from collections.abc import Callable
from struct import Struct
from typing import Any

from arena.bot.records import Record, dtype_of, offset_of
from arena.bot.view_record import Rules, ViewRecord
from arena.engine.state import Hand
from arena.search.node import HAND_START, Node

Reader = Callable[[Any], tuple[int, ...]]


class Memory(bytearray):
    """Bytes that an unchecked kernel takes for a record. They are quick to copy and to extend."""

    __slots__ = ()
    data = property(memoryview)  # where Numba looks for a record's bytes


def _reader(kind: type[Record], start: int, names: tuple[str, ...]) -> Reader:
    layout, position = "=", -start
    for name in names:
        field = dtype_of(kind)[name]
        code = "q" if field.base.names else {1: "b", 2: "h", 4: "i", 8: "q"}[field.base.itemsize]
        count = field.itemsize // Struct(code).size
        layout += f"{offset_of(kind, name) - position}x{count}{code}"
        position = offset_of(kind, name) + field.itemsize
    return Struct(layout).unpack_from


def node_fields(*names: str) -> Reader:
    """Make a function that reads whole numbers from a node's memory, as one flat tuple.

    The fields must be named in the order of the record.
    """
    return _reader(Node, 0, names)


def hand_fields(*names: str) -> Reader:
    """Do as `node_fields` does, for fields of the node's hand."""
    return _reader(Hand, HAND_START, names)


def rule_fields(*names: str) -> Reader:
    """Do as `node_fields` does, for fields of the hand's rules."""
    return _reader(Rules, HAND_START + offset_of(Hand, "rules"), names)


def view_fields(*names: str) -> Reader:
    """Do as `node_fields` does, for the bytes of a view."""
    return _reader(ViewRecord, 0, names)
