"""Fixed-shape records, declared as annotated classes.

The annotations serve twice: mypy checks field names against them, and `dtype_of` turns them
into the NumPy layout that the kernel is compiled for. A subclass starts with its parent's
fields at the same offsets, so one block copy moves all that they share.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate
from typing import (
    Annotated,
    Any,
    Protocol,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np

T = TypeVar("T")
R = TypeVar("R", bound="Record")

CACHE_LINE = 64

Flag = Annotated[bool, np.uint8]  # for arrays: Numba has none of bools inside a record
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Float32 = Annotated[float, np.float32]


class Array(Protocol[T]):
    """A one-dimensional array. As a field it has a length: `Annotated[Array[int], 10]`."""

    @overload
    def __getitem__(self, index: int, /) -> T: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Array[T]": ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __iter__(self) -> Iterator[T]: ...
    def __len__(self) -> int: ...


class Record:
    """Base of the record classes. They are never instantiated: see `new` and `new_block`."""


class Span(Record):
    """Where an array lies behind a record, when its length is known only at run time."""

    offset: int
    length: int


def _dtype_of(kind: Any) -> np.dtype[Any]:
    if get_origin(kind) is Annotated:
        inner, detail = get_args(kind)
        if get_origin(inner) is Array:
            return np.dtype((dtype_of(get_args(inner)[0]), (detail,)))
        return np.dtype(cast(type, detail))
    if isinstance(kind, type) and issubclass(kind, Record):
        fields = get_type_hints(kind, include_extras=True)
        return np.dtype([(name, dtype_of(field)) for name, field in fields.items()], align=True)
    return np.dtype(np.int64 if kind is int else cast(type, kind))


dtype_of: Callable[[Any], np.dtype[Any]] = cache(_dtype_of)


def offset_of(kind: type[Record], field: str) -> int:
    """Return the position of a field, in bytes from the start of its record."""
    fields = dtype_of(kind).fields
    assert fields is not None
    return int(fields[field][1])


def size_of(kind: type[Record]) -> int:
    """Bytes up to the end of the last field: what a subclass shares with `kind`."""
    dtype = dtype_of(kind)
    assert dtype.names is not None
    return offset_of(kind, dtype.names[-1]) + dtype[-1].itemsize


@cache
def _with_attributes(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Return a dtype whose fields can be read as attributes.

    The result is cached because Numba recognises a dtype by its identity, and is slow to learn a
    new one.
    """
    return np.dtype((np.record, dtype))


def new(kind: type[R]) -> R:
    """One zeroed record, whose fields Python reads as attributes."""
    return cast(R, np.zeros(1, _with_attributes(dtype_of(kind)))[0])


def new_block(head: type[Record], copies: int, **spans: tuple[Any, int]) -> Any:
    """Zeroed copies of a `head` record, each followed by the arrays that its spans name.

    A block holds no pointers, so copying its bytes clones it. Each part starts a cache line.
    """
    parts = {"head": dtype_of(head)}
    parts |= {name: np.dtype((dtype_of(kind), (length,))) for name, (kind, length) in spans.items()}
    sizes = [-(-part.itemsize // CACHE_LINE) * CACHE_LINE for part in parts.values()]
    *offsets, size = accumulate(sizes, initial=0)
    layout = {"names": [*parts], "formats": [*parts.values()], "offsets": offsets, "itemsize": size}
    memory = np.zeros(copies * size + CACHE_LINE, np.uint8)
    dtype = np.dtype(cast(Any, layout), align=True)
    block: Any = np.ndarray(copies, dtype, memory, -memory.ctypes.data % CACHE_LINE)
    for name, (_, length) in spans.items():
        block["head"][name] = (block.dtype.fields[name][1], length)
    return block
