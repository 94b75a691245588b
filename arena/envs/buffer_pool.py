"""Arrays for observations, used again once nobody holds them.

A new array of megabytes often comes from the system a page at a time, which takes as long as
filling it.
"""

import sys
from typing import Any

import numpy as np

MAX_SPARES = 3
LARGE_BYTES = 2**16


class BufferPool:
    def __init__(self, rows: int, columns: int) -> None:
        self.shape = (rows, columns)
        self.blocks: list[Any] = []
        self.unused = 0  # the count of references to a block that only this list holds

    def take(self) -> Any:
        """A view of a block, so that every view or tensor made from it also holds the block."""
        for i in range(len(self.blocks)):
            if sys.getrefcount(self.blocks[i]) == self.unused:
                return self.blocks[i].view()
        fresh = np.empty(self.shape, np.float32)
        if len(self.blocks) == MAX_SPARES or fresh.nbytes < LARGE_BYTES:
            return fresh
        self.blocks.append(fresh)
        del fresh
        self.unused = sys.getrefcount(self.blocks[-1])
        return self.blocks[-1].view()
