"""Writing `decisions.parquet`. docs/datasets.md gives its format."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from arena.bot import action
from arena.encoding.layout import Layout, changed_layout, check_fit, encode, layout_for
from arena.encoding.nearest import nearest_numbers
from arena.errors import InputError, brief
from arena.jobs.lifecycle import progress_bar
from arena.jobs.results.reader import ResultFolder
from arena.review.decisions import Decisions, decisions_of
from arena.review.hand_source import HandSource
from arena.review.rerun import seatings

FORMAT_VERSION = 1
VERSION_KEY, LAYOUT_KEY = "poker_arena_decisions", "poker_arena_layout"
ENTRIES_AT_ONCE = 400
GROUP_BYTES = 2**24  # of observations, in one of the file's row groups

LayoutLike = Layout | Mapping[str, Any] | int | str | None


def read_layout(given: LayoutLike, folder: ResultFolder) -> Layout:
    """Return the layout for a `Layout`, a version, or changes to the default as a dict or JSON."""
    needed, value = layout_for(folder.structure), given
    if isinstance(given, str):
        try:
            value = json.loads(given)
        except (ValueError, RecursionError):
            pass
    if value is None or isinstance(value, int):
        value = {} if value is None else {"version": value}
    layout = changed_layout(needed, value) if isinstance(value, Mapping) else value
    if not isinstance(layout, Layout):
        raise InputError(
            f"layout = {brief(given)}: must be a version, such as 2, or the fields of a layout, "
            'such as {"version": 2, "bet_sizes": [0.5, 1]}'
        )
    check_fit(layout, needed)
    return layout


def write_decisions(
    folder: ResultFolder,
    numbers: Sequence[int],
    player: str | None,
    layout: Layout,
    file: IO[bytes],
    progress: bool,
) -> None:
    """Write the decisions of some tournaments, or of all, a few tournaments at a time."""
    agents = [i for i, name in enumerate(folder.names) if player in (None, name)]
    schema, hands = _schema(layout), HandSource(folder, _advice(folder))
    total = len(folder.entries(numbers)) or folder.count  # which also refuses a wrong number
    # Each number is stored as it is: looking for repeats takes twice as long, to save little.
    options = {"compression": "zstd", "use_dictionary": ["agent"]}
    with (
        pq.ParquetWriter(file, schema, **options) as writer,
        progress_bar(progress, total=total) as bar,
    ):
        for seating in seatings(folder, numbers, ENTRIES_AT_ONCE):
            wanted = seating.only(np.isin(seating.entries["agent"], agents).sum(axis=1) > 0)
            if len(wanted.deals):
                with tempfile.TemporaryFile() as scratch:
                    spool, played = Spool(layout, scratch), hands.of(wanted)
                    decisions = decisions_of(folder, played, wanted.deals, agents, spool.add)
                    for columns in _row_groups(decisions, spool, folder.names):
                        writer.write_table(pa.table(columns, schema))
            bar.update(len(seating.deals))


def _advice(folder: ResultFolder) -> str:
    kept = list(folder.kept())
    return f"; --tournament {kept[0]}-{kept[-1]} exports those that were kept" if kept else ""


class Spool:
    """Holds encoded views on disk until their rewards are known. A large field has millions."""

    def __init__(self, layout: Layout, file: IO[bytes]) -> None:
        self.layout, self.file = layout, file
        self.dtype = np.dtype(
            [
                ("observation", np.float32, (layout.size,)),
                ("action_mask", np.int8, (layout.actions,)),
                ("action", np.int32),
            ],
            align=True,
        )

    def add(self, outbox: bytes, starts: list[int], exact: list[int]) -> None:
        offsets, rows = np.array(starts, np.int64), np.zeros(len(starts), self.dtype)
        observations, codes, _ = encode(self.layout, outbox, offsets)
        rows["observation"], rows["action_mask"] = observations, codes != 0
        rows["action"] = nearest_numbers(outbox, offsets, codes, exact)
        self.file.write(rows.tobytes())

    def take(self, places: NDArray[np.intp]) -> NDArray[np.void]:
        self.file.flush()
        return np.asarray(np.memmap(self.file, self.dtype, "r")).take(places)


def _schema(layout: Layout) -> Any:
    columns = {
        "tournament": pa.int64(),
        "player": pa.int32(),
        "agent": pa.string(),
        "hand": pa.int32(),
        "street": pa.int8(),
        "seat": pa.int8(),
        "observation": pa.list_(pa.float32(), layout.size),
        "action_mask": pa.list_(pa.int8(), layout.actions),
        "action": pa.int64(),
        "raise_to": pa.int64(),
        "reward": pa.float64(),
        "done": pa.bool_(),
        "hand_chips": pa.int64(),
    }
    metadata = {VERSION_KEY: str(FORMAT_VERSION), LAYOUT_KEY: json.dumps(layout.to_dict())}
    return pa.schema(columns, metadata)


def _row_groups(decisions: Decisions, spool: Spool, names: list[str]) -> Iterator[dict[str, Any]]:
    step = max(GROUP_BYTES // spool.dtype.itemsize, 1)
    for start in range(0, len(decisions.rows), step):
        group = slice(start, start + step)
        rows, entries = decisions.rows[group], decisions.entries[group]
        encoded = spool.take(decisions.shown_at[group])
        is_raise = rows["code"] & ~action.PAYLOAD == action.RAISE_TO
        yield {
            "tournament": entries["tournament"],
            "player": entries["seat"],
            "agent": pa.array(names).take(entries["agent"]),
            "hand": rows["hand"],
            "street": rows["street"],
            "seat": rows["seat"],
            "observation": _lists(encoded["observation"]),
            "action_mask": _lists(encoded["action_mask"]),
            "action": encoded["action"],
            "raise_to": is_raise * (rows["code"] & action.PAYLOAD),
            "reward": decisions.rewards[group],
            "done": decisions.is_last[group],
            "hand_chips": rows["chips"],
        }


def _lists(matrix: NDArray[Any]) -> Any:
    return pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
