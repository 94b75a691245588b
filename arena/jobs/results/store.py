"""A result folder. docs/results.md gives its format."""

import io
import itertools
import json
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from arena.bot.records import dtype_of
from arena.charts.counts import RuleCount
from arena.errors import InputError
from arena.jobs.job import Outcome, joined
from arena.jobs.results.output_files import write_atomically
from arena.seats.fault_log import FaultLog
from arena.seats.isolation.process_seats import add_prints
from arena.statistics.luck_sums import LuckSums
from arena.tournament.state import Result
from arena.wording import printable

FORMAT_VERSION = 1
COLUMNS: tuple[str, ...] = dtype_of(Result).names or ()
MONEY = ("prize", "paid", "bounties")
PART_ROWS, PART_SECONDS = 250_000, 5.0  # a file of entries is written at whichever comes first
ADJUSTED_PART_SECONDS = 60.0  # each part then holds large sums, however few its entries
PRINTS = "prints.json"
SET_ASIDE = "set-aside"  # the folder for entries that a resumed job could not use
FAULT_HANDS = "faults.phhs"  # the hands with a fault, of tournaments that were not kept
DAMAGE = (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile, pa.ArrowException)


def entries_table(
    rows: NDArray[np.void], names: list[str], luck: NDArray[np.float64] | None = None
) -> Any:
    """Return the entries as an Arrow table, with bots by name and money in the buy-in's units."""
    columns = {
        key: pa.array(rows[key] / 100) if key in MONEY else pa.array(rows[key], pa.int64())
        for key in rows.dtype.names or ()
    }
    columns["agent"] = pa.DictionaryArray.from_arrays(rows["agent"].astype(np.int32), names)
    return pa.table(columns if luck is None else columns | {"luck": luck / 100})


def _read_part(data: bytes, names: list[str], columns: Sequence[str]) -> tuple[Any, Any, bytes]:
    """Read a Parquet file of entries, and return its rows, their luck and its totals."""
    numbers, luck = {name: number for number, name in enumerate(names)}, None
    file = pa.BufferReader(data)
    with pq.ParquetFile(file, read_dictionary=["agent"], page_checksum_verification=True) as part:
        has_luck = "luck" in part.schema_arrow.names
        table = part.read([*columns, *["luck"] * has_luck], use_threads=False)
        totals = part.metadata.metadata[b"arena"]
    rows = np.zeros(table.num_rows, [(key, np.int64) for key in columns])
    for key in columns:
        if key == "agent":
            agents = table[key].unify_dictionaries().combine_chunks()
            known = np.array([numbers[name] for name in agents.dictionary.to_pylist()])
            rows[key] = known[agents.indices.to_numpy()]
        else:
            values = table[key].combine_chunks().to_numpy()  # which refuses missing values
            rows[key] = np.rint(values * 100) if key in MONEY else values
    if has_luck:
        luck = np.rint(table["luck"].combine_chunks().to_numpy() * 100)
    return rows, luck, totals


def read_outcome(
    path: Path, first: int, names: list[str], columns: Sequence[str] = COLUMNS
) -> Outcome:
    """Read a part or a batch. Its `seconds` are those of the whole run so far."""
    # Arrow cannot open a path that is not UTF-8, so Python reads the file.
    return _parse_outcome(path.read_bytes(), path.suffix, first, names, columns)


def _parse_outcome(
    data: bytes, suffix: str, first: int, names: list[str], columns: Sequence[str]
) -> Outcome:
    if suffix == ".npz":
        with np.load(io.BytesIO(data)) as file:
            rows, luck, stored = file["rows"], file.get("luck"), file["totals"].tobytes()
    else:
        rows, luck, stored = _read_part(data, names, columns)
    if not len(rows) or rows["tournament"][0] != first:
        raise ValueError(f"it does not start at tournament {first}")
    totals = json.loads(stored)
    return Outcome(
        first=first,
        count=int(rows["tournament"][-1]) + 1 - first,
        rows=rows,
        hands=totals["hands"],
        equity=np.array(totals["equity"], object),
        levels_reached=np.array(totals["levels_reached"]),
        seconds=totals["play_seconds"],
        faults=FaultLog.from_dict(totals["faults"]),
        luck_sums=LuckSums.from_dict(totals["luck_sums"]),
        tracker=np.array(totals["tracker"]),
        rule_counts={
            name: [RuleCount(**count) for count in counts]
            for name, counts in totals.get("rule_counts", {}).items()
        },
        net_luck=luck,
        checkpoint=totals.get("checkpoint", ""),
    )


def part_file(folder: Path, first: int) -> Path:
    return folder / "entries" / f"{first:010d}.parquet"


def batch_file(folder: Path, first: int) -> Path:
    return folder / f".batch-{first}.npz"


def answers_file(folder: Path, first: int) -> Path:
    return folder / "answers" / f"{first:010d}.parquet"


def read_answers(path: Path) -> NDArray[np.object_]:
    """Read the answers of each entry of a part, as `Outcome.answers` holds them."""
    table = pq.read_table(pa.BufferReader(path.read_bytes()), page_checksum_verification=True)
    return np.array(table["answers"].to_pylist(), object)


def hands_file(folder: Path, number: int) -> Path:
    return folder / "hands" / f"{number:07d}.phhs"


def read_prints(folder: Path) -> dict[str, str]:
    """Return the start of what each isolated bot printed, by name. Silent bots are left out."""
    file = folder / PRINTS
    try:
        return {name: str(text) for name, text in json.loads(file.read_bytes())["prints"].items()}
    except FileNotFoundError:
        return {}
    except (*DAMAGE, AttributeError) as error:
        raise InputError(f"cannot read {file}: {error}; remove it to go on without it") from None


def _totals(outcome: Outcome, clock: float) -> str:
    """Return, as JSON, the figures that an outcome's rows do not hold."""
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
        | ({"checkpoint": outcome.checkpoint} if outcome.checkpoint else {})
        | ({"rule_counts": outcome.rule_counts} if outcome.rule_counts else {}),
        default=asdict,
    )


class Store:
    """Writes a result folder as play goes on.

    Small files of entries would be slow to read, so batches are gathered into parts. Until then
    each is in a hidden file of its own, which a run that is killed leaves for `restore`.
    """

    def __init__(self, folder: Path, names: list[str], description: dict[str, Any]) -> None:
        self.folder, self.names, self.description = folder, names, description
        self.pending: list[Outcome] = []
        self.last_part = time.monotonic()
        self.clock = 0.0  # seconds of play up to the last batch
        self.checkpoint = ""  # that of the last batch restored
        self.prints = read_prints(folder)

    def write_summary(self, summary: dict[str, Any]) -> None:
        document = {"format_version": FORMAT_VERSION, **self.description, **summary}
        write_atomically(self.folder / "run.json", json.dumps(document, indent=1).encode() + b"\n")

    def write_faults(self, fault_log: FaultLog) -> None:
        """Write the faults, and apart from them their hands, which show everybody's cards."""
        faults = [{"version": FORMAT_VERSION, **fault.without_history()} for fault in fault_log.log]
        lines = [json.dumps(fault) + "\n" for fault in faults]
        if hands := dict.fromkeys(fault.history for fault in fault_log.log if fault.history):
            text = "\n".join(f"[{index}]\n{hand}" for index, hand in enumerate(hands, 1))
            write_atomically(self.folder / FAULT_HANDS, text.encode())
        if lines:
            write_atomically(self.folder / "faults.jsonl", "".join(lines).encode())

    def add_prints(self, prints: dict[str, str]) -> None:
        """Add to what each bot has printed, as far as there is room."""
        if add_prints(self.prints, prints):
            document = {"version": FORMAT_VERSION, "prints": self.prints}
            write_atomically(self.folder / PRINTS, json.dumps(document, indent=1).encode())

    def add(self, outcome: Outcome, clock: float = 0.0) -> None:
        for number, text in outcome.histories.items():
            (self.folder / "hands").mkdir(exist_ok=True)
            write_atomically(hands_file(self.folder, number), text.encode())
        self.add_prints(outcome.prints)
        outcome.histories, outcome.prints, self.clock = {}, {}, clock
        self._hold(outcome)
        rows = sum(len(outcome.rows) for outcome in self.pending)
        seconds = ADJUSTED_PART_SECONDS if outcome.luck_sums.sums else PART_SECONDS
        if rows >= PART_ROWS or time.monotonic() - self.last_part >= seconds:
            self.flush()
        else:
            file, totals = io.BytesIO(), _totals(outcome, clock).encode()
            luck: dict[str, Any] = {} if outcome.net_luck is None else {"luck": outcome.net_luck}
            np.savez(file, rows=outcome.rows, totals=np.frombuffer(totals, np.uint8), **luck)
            write_atomically(batch_file(self.folder, outcome.first), file.getbuffer())

    def _hold(self, outcome: Outcome) -> None:
        """Keep it for the next part. Sums of luck are large, so the first one gathers them all."""
        self.pending.append(
            replace(outcome, luck=None, rival_luck=None, divergences=None, luck_sums=LuckSums())
        )
        self.pending[0].luck_sums.add(outcome.luck_sums)

    def flush(self) -> None:
        """Write the entries that are waiting, with the totals that their rows do not hold."""
        if not self.pending:
            return
        part = joined(self.pending)
        self._write_answers(part)
        table, sink = entries_table(part.rows, self.names, part.net_luck), pa.BufferOutputStream()
        # Without Arrow's own schema in the file, `agent` reads back as plain text.
        with pq.ParquetWriter(
            sink, table.schema, compression="zstd", store_schema=False, write_page_checksum=True
        ) as writer:
            writer.write_table(table)
            writer.add_key_value_metadata({"arena": _totals(part, self.clock)})
        write_atomically(part_file(self.folder, part.first), sink.getvalue())
        for outcome in self.pending:
            batch_file(self.folder, outcome.first).unlink(missing_ok=True)
        self.pending, self.last_part = [], time.monotonic()

    def _write_answers(self, part: Outcome) -> None:
        """Write a part's answers. It has none if it holds batches from before a resume."""
        path, sink = answers_file(self.folder, part.first), pa.BufferOutputStream()
        if part.answers is None:
            path.unlink(missing_ok=True)  # left by a part that was set aside
            return
        table = pa.table({"answers": pa.array(part.answers, pa.large_binary())})
        options = {"compression": "zstd", "use_dictionary": False, "write_page_checksum": True}
        pq.write_table(table, sink, **options)
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, sink.getvalue())

    def restore(self, first: int) -> Iterator[Outcome]:
        """Yield what the folder holds, in order.

        A file that cannot be read stops the job with nothing changed. A damaged file, and all past
        it or past a gap, is set aside, and those tournaments are played again.
        """
        used = set()
        while (found := self._read_from(first)) is not None:
            path, data = found
            try:
                outcome = _parse_outcome(data, path.suffix, first, self.names, COLUMNS)
            except MemoryError:  # Arrow's would pass for damage
                raise
            except DAMAGE:
                break
            used.add(path)
            self.clock, self.checkpoint = outcome.seconds, outcome.checkpoint
            if path.suffix == ".npz":
                self._hold(outcome)
            first += outcome.count
            yield outcome
        self._clear_unused(used, first)

    def _read_from(self, first: int) -> tuple[Path, bytes] | None:
        """Return the part or batch that starts at a tournament, and its bytes, if there is one."""
        for path in part_file(self.folder, first), batch_file(self.folder, first):
            try:
                return path, path.read_bytes()
            except OSError as error:
                if not isinstance(error, FileNotFoundError) or path.is_symlink():
                    raise InputError(
                        f"cannot read {path}: {error.strerror}; nothing was changed, "
                        "so resume again once it can be read"
                    ) from None
        return None

    def _clear_unused(self, used: set[Path], stop: int) -> None:
        """Make way for the tournaments from `stop` on, without deleting any result."""
        (self.folder / "entries").mkdir(exist_ok=True)
        for path in list(self.folder.glob("**/.*.partial")):
            path.unlink()
        unused = set(self.folder.glob("entries/[0-9]*.parquet")) - used
        for path in set(self.folder.glob(".batch-*.npz")) - used:
            number = path.stem.removeprefix(".batch-")
            if number.isdecimal() and int(number) < stop:
                path.unlink()  # a part that was just read holds the same tournaments
            else:
                unused.add(path)
        if unused:
            folders = (self.folder / SET_ASIDE / str(number) for number in itertools.count(1))
            aside = next(folder for folder in folders if not folder.exists())
            aside.mkdir(parents=True)
            for path in unused:
                path.rename(aside / path.name.removeprefix("."))
            print(
                f"warning: the entries are damaged or missing at tournament {stop:,}, so play goes "
                f"on from there; the files from there on are now in {printable(str(aside))}",
                file=sys.stderr,
            )
