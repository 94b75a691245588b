"""A result folder. docs/results.md gives its format."""

import io
import json
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from arena.bot.records import dtype_of
from arena.experiments.job import Outcome, combined
from arena.experiments.luck_sums import LuckSums
from arena.seats.fault_book import FaultBook
from arena.tournament.state import Result

FORMAT_VERSION = 1
MONEY = ("prize", "paid", "bounties")
PART_ROWS, PART_SECONDS = 250_000, 5.0  # a file of entries is written at whichever comes first
ADJUSTED_PART_SECONDS = 60.0  # each part then holds large sums, however few its entries
DAMAGE = (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile, pa.ArrowException)


def write_atomically(path: Path, data: bytes | Any) -> None:
    """Readers of a folder skip names that start with a dot."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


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


def _rows_of(table: Any, names: list[str]) -> Any:
    """The reverse of `entries_table`."""
    rows = np.zeros(table.num_rows, dtype_of(Result))
    numbers = {name: number for number, name in enumerate(names)}
    for key in table.column_names:
        if key == "agent":
            rows[key] = [numbers[name] for name in table[key].to_pylist()]
        else:
            values = table[key].to_numpy()
            rows[key] = np.rint(values * 100) if key in MONEY else values
    return rows


def _totals(outcome: Outcome, clock: float) -> str:
    """What an outcome's rows do not hold."""
    return json.dumps(
        {
            "hands": outcome.hands,
            "equity": outcome.equity.tolist(),
            "levels_reached": outcome.levels_reached.tolist(),
            "faults": outcome.faults.to_dict(),
            "luck_sums": outcome.luck_sums.to_dict(),
            "tracker": np.asarray(outcome.tracker).tolist(),
            "play_seconds": clock,
        }
    )


class Store:
    """Small files of entries would be slow to read, so batches are gathered into parts. Until then
    each is in a hidden file of its own, which a run that is killed leaves for `restore`."""

    def __init__(self, folder: Path, names: list[str], description: dict[str, Any]) -> None:
        self.folder, self.names, self.description = folder, names, description
        self.pending: list[Outcome] = []
        self.last_part = time.monotonic()
        self.clock = 0.0  # seconds of play up to the last batch

    def write_summary(self, summary: dict[str, Any]) -> None:
        document = {"format_version": FORMAT_VERSION, **self.description, **summary}
        write_atomically(self.folder / "run.json", json.dumps(document, indent=1).encode() + b"\n")

    def write_faults(self, book: FaultBook) -> None:
        lines = [json.dumps({"version": FORMAT_VERSION, **asdict(f)}) + "\n" for f in book.log]
        if lines:
            write_atomically(self.folder / "faults.jsonl", "".join(lines).encode())

    def add(self, outcome: Outcome, clock: float = 0.0) -> None:
        for number, text in outcome.histories.items():
            (self.folder / "hands").mkdir(exist_ok=True)
            write_atomically(self.folder / "hands" / f"{number:07d}.phhs", text.encode())
        outcome.histories, self.clock = {}, clock
        self._hold(outcome)
        rows = sum(len(outcome.rows) for outcome in self.pending)
        seconds = ADJUSTED_PART_SECONDS if outcome.luck_sums.sums else PART_SECONDS
        if rows >= PART_ROWS or time.monotonic() - self.last_part >= seconds:
            self.flush()
        else:
            file, totals = io.BytesIO(), _totals(outcome, clock).encode()
            np.savez(file, rows=outcome.rows, totals=np.frombuffer(totals, np.uint8))
            write_atomically(self._batch_file(outcome.first), file.getbuffer())

    def _hold(self, outcome: Outcome) -> None:
        """Keep it for the next part. Sums of luck are large, so the first one gathers them all."""
        self.pending.append(
            replace(outcome, luck=None, rival_luck=None, ledger={}, luck_sums=LuckSums())
        )
        self.pending[0].luck_sums.add(outcome.luck_sums)

    def _part_file(self, first: int) -> Path:
        return self.folder / "entries" / f"{first:010d}.parquet"

    def _batch_file(self, first: int) -> Path:
        return self.folder / f".batch-{first}.npz"

    def flush(self) -> None:
        """Write the entries that are waiting, with the totals that their rows do not hold."""
        if not self.pending:
            return
        part = combined(self.pending, np.concatenate([outcome.rows for outcome in self.pending]))
        table, sink = entries_table(part.rows, self.names), pa.BufferOutputStream()
        # Without Arrow's own schema in the file, `agent` reads back as plain text.
        with pq.ParquetWriter(sink, table.schema, compression="zstd", store_schema=False) as writer:
            writer.write_table(table)
            writer.add_key_value_metadata({"arena": _totals(part, self.clock)})
        write_atomically(self._part_file(part.first), sink.getvalue())
        for outcome in self.pending:
            self._batch_file(outcome.first).unlink(missing_ok=True)
        self.pending, self.last_part = [], time.monotonic()

    def restore(self, first: int) -> Iterator[Outcome]:
        """What the folder holds, in order. Anything past a gap or a damaged file is removed, to be
        played again."""
        sound = set()
        while True:
            path = self._part_file(first)
            path = path if path.exists() else self._batch_file(first)
            try:
                outcome = self._read(path, first)
            except DAMAGE:
                break
            sound.add(path)
            if path.suffix == ".npz":
                self._hold(outcome)
            first += outcome.count
            yield outcome
        (self.folder / "entries").mkdir(exist_ok=True)
        for pattern in ("entries/[0-9]*.parquet", ".batch-*.npz", "**/.*.partial"):
            for path in set(self.folder.glob(pattern)) - sound:
                path.unlink()

    def _read(self, path: Path, first: int) -> Outcome:
        if path.suffix == ".npz":
            with np.load(path) as file:
                rows, totals = file["rows"], json.loads(file["totals"].tobytes())
        else:
            with pq.ParquetFile(path) as part:
                rows = _rows_of(part.read(), self.names)
                totals = json.loads(part.metadata.metadata[b"arena"])
        if not len(rows) or rows["tournament"][0] != first:
            raise ValueError(f"{path} does not start at {first}")
        self.clock = totals["play_seconds"]
        return Outcome(
            first=first,
            count=int(rows["tournament"][-1]) + 1 - first,
            rows=rows,
            hands=totals["hands"],
            equity=np.array(totals["equity"], object),
            levels_reached=np.array(totals["levels_reached"]),
            faults=FaultBook.from_dict(totals["faults"]),
            luck_sums=LuckSums.from_dict(totals["luck_sums"]),
            tracker=np.array(totals["tracker"]),
        )
