"""A result folder. docs/results.md gives its format."""

import itertools
import json
import os
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from arena.errors import InputError
from arena.experiments.job import Outcome

FORMAT_VERSION = 1
MONEY = ("prize", "paid", "bounties")
PART_ROWS, PART_SECONDS = 250_000, 5.0  # a file of entries is written at whichever comes first


def write_atomically(path: Path, data: bytes | Any) -> None:
    """Readers of a folder skip names that start with a dot."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)


def _claim(folder: Path) -> bool:
    """Making `entries` is atomic, so of two runs that want one folder, only one gets it."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        if any(folder.iterdir()):
            return False
        (folder / "entries").mkdir()
    except FileExistsError:
        return False
    return True


def claim_folder(out: str | os.PathLike[str] | None) -> Path:
    """An empty folder that is now ours: `out`, or else a new one under `results`."""
    folder = Path("results" if out is None else out)
    try:
        if out is not None:
            if not _claim(folder):
                raise InputError(f"out = {str(out)!r}: is not empty; give a new or an empty folder")
            return folder
        stamp = time.strftime("%Y-%m-%d-%H%M%S")
        names = itertools.chain([stamp], (f"{stamp}-{n}" for n in itertools.count(2)))
        return next(folder / name for name in names if _claim(folder / name))
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"out = {str(folder)!r}: cannot make a folder there: {reason}") from None


def _column(values: Any, kind: Any) -> Any:
    """`pyarrow.array` would import pandas, if it is installed, which is slow."""
    return pa.Array.from_buffers(
        kind, len(values), [None, pa.py_buffer(np.ascontiguousarray(values))]
    )


def entries_table(rows: Any, names: list[str]) -> Any:
    columns = {}
    for key in rows.dtype.names:
        money = key in MONEY
        columns[key] = _column(
            rows[key] / 100 if money else rows[key], pa.float64() if money else pa.int64()
        )
    encoded = [name.encode() for name in names]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    strings = pa.StringArray.from_buffers(
        len(names), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    )
    columns["agent"] = pa.DictionaryArray.from_arrays(
        _column(rows["agent"].astype(np.int32), pa.int32()), strings
    )
    return pa.Table.from_arrays(list(columns.values()), list(columns))


class Store:
    def __init__(self, folder: Path, names: list[str], description: dict[str, Any]) -> None:
        self.folder, self.names, self.description = folder, names, description
        self.pending: list[Outcome] = []
        self.last_part = time.monotonic()
        self.write_summary({"status": "running"})

    def write_summary(self, summary: dict[str, Any]) -> None:
        document = {"format_version": FORMAT_VERSION, **self.description, **summary}
        write_atomically(self.folder / "run.json", json.dumps(document, indent=1).encode() + b"\n")

    def add(self, outcome: Outcome) -> None:
        for number, text in outcome.histories.items():
            (self.folder / "hands").mkdir(exist_ok=True)
            write_atomically(self.folder / "hands" / f"{number:07d}.phhs", text.encode())
        outcome.histories = {}
        self.pending.append(outcome)
        rows = sum(len(outcome.rows) for outcome in self.pending)
        if rows >= PART_ROWS or time.monotonic() - self.last_part >= PART_SECONDS:
            self.flush()

    def flush(self) -> None:
        """Write the entries that are waiting, with the totals that their rows do not hold."""
        if not self.pending:
            return
        totals = {
            "hands": sum(outcome.hands for outcome in self.pending),
            "equity": np.sum([o.equity.astype(object) for o in self.pending], axis=0).tolist(),
            "levels_reached": np.sum([o.levels_reached for o in self.pending], axis=0).tolist(),
        }
        table = entries_table(
            np.concatenate([outcome.rows for outcome in self.pending]), self.names
        )
        sink = pa.BufferOutputStream()
        # Without Arrow's own schema in the file, `agent` reads back as plain text.
        with pq.ParquetWriter(sink, table.schema, compression="zstd", store_schema=False) as writer:
            writer.write_table(table)
            writer.add_key_value_metadata({"arena": json.dumps(totals)})
        name = f"{self.pending[0].first:010d}.parquet"
        write_atomically(self.folder / "entries" / name, sink.getvalue())
        self.pending, self.last_part = [], time.monotonic()
