"""Asking for memory ahead of its use.

A thousand tournaments do not fit the processor's own cache, and a step does little work on each.
Waiting for them to be read would take longer than playing them.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from arena.intrinsics import BYTE_POINTER
from arena.jit import kernel
from arena.tournament.rounds import TABLE_BYTES
from arena.tournament.state import Tournament

CACHE_LINE = 64
MOVES_BYTES, MOST_BYTES = 192, 8192
TO_WRITE, KEEP_CLOSE, DATA = 1, 2, 1  # the arguments of LLVM's prefetch


def _prefetch(typing: Any, record: Any, offset: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.gep(builder.bitcast(values[0], BYTE_POINTER), [values[1]])
        kind = ir.FunctionType(ir.VoidType(), [BYTE_POINTER, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (TO_WRITE, KEEP_CLOSE, DATA))])

    return types.none(record, types.intp), codegen


prefetch_line: Callable[[Tournament, int], None] = intrinsic(_prefetch)


@kernel(inline=True)
def prefetch_table(tournament: Tournament, table_offset: int) -> None:
    """The first table, as far as the first few moves of its hand."""
    for offset in range(0, TABLE_BYTES + MOVES_BYTES, CACHE_LINE):
        prefetch_line(tournament, table_offset + offset)


@kernel(inline=True)
def prefetch_entries(tournament: Tournament, table_offset: int) -> None:
    """What comes before the tables: the clock, the entries and the bots' memory."""
    for offset in range(0, min(table_offset, MOST_BYTES), CACHE_LINE):
        prefetch_line(tournament, offset)
