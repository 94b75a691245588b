"""Running an ONNX network so that a row's result does not depend on the rows beside it.

The last bits of a product depend on its number of rows, so every call has the same number: one, or
a block that is filled up with zeros.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

BLOCK = 16  # rows. Any array is then a whole number of the processor's vectors.


class Port(NamedTuple):
    """An input of the network."""

    name: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]  # of one row, with the batch's axis if it has one
    batch_axis: int | None  # None unless it takes any number of rows


class Network(NamedTuple):
    """A session with its inputs, and the name and batch axis of each output that is wanted."""

    session: Any
    inputs: Sequence[Port]
    outputs: dict[str, int | None]

    def run_rows(self, values: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
        """Return a matrix for each output, given one for each input, with a call for each row."""
        names = list(self.outputs)
        feed = {
            port.name: rows.astype(port.dtype).reshape(-1, *port.shape)
            for port, rows in zip(self.inputs, values, strict=True)
        }
        results = [
            self.session.run(names, {name: rows[i] for name, rows in feed.items()})
            for i in range(len(values[0]))
        ]
        return [np.array(rows).reshape(len(rows), -1) for rows in zip(*results, strict=True)]

    def run_blocks(self, values: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
        """Do as `run_rows` does, with a call for each block of rows."""
        count = len(values[0])
        blocks = [
            self._run_block([rows[i : i + BLOCK] for rows in values])
            for i in range(0, count, BLOCK)
        ]
        return [np.concatenate(rows)[:count] for rows in zip(*blocks, strict=True)]

    def _run_block(self, values: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
        feed = {}
        for port, rows in zip(self.inputs, values, strict=True):
            block = np.zeros((BLOCK, rows.shape[1]), port.dtype)
            block[: len(rows)] = rows
            before, after = port.shape[: port.batch_axis], port.shape[(port.batch_axis or 0) + 1 :]
            block = block.reshape(BLOCK, *before, *after)
            feed[port.name] = np.moveaxis(block, 0, len(before)) if before else block
        results = zip(
            self.session.run(list(self.outputs), feed), self.outputs.values(), strict=True
        )
        return [
            (np.moveaxis(rows, axis, 0) if axis else rows).reshape(BLOCK, -1)
            for rows, axis in results
        ]

    def takes_blocks(self) -> bool:
        """Try whether rows come out the same, to the bit, in any place and in any company."""
        if any(port.batch_axis is None for port in self.inputs):
            return False
        rng = np.random.default_rng(0)
        values = [  # a mask of whole numbers is all ones
            np.maximum(rng.random((BLOCK, np.prod(port.shape))), port.dtype.kind != "f")
            for port in self.inputs
        ]
        try:
            together = self.run_blocks(values)
            alone = [self.run_blocks([rows[i : i + 1] for rows in values]) for i in range(BLOCK)]
            singly = self.run_rows(values)
        except Exception:  # ONNX Runtime's errors have no type in common
            return False
        return all(
            np.array_equal(rows, np.concatenate(apart))
            and rows.shape == plain.shape
            and np.allclose(rows, plain, rtol=0.01, atol=0.01)
            for rows, plain, *apart in zip(together, singly, *alone, strict=True)
        )
