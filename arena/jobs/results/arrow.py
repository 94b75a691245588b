"""Results as Arrow tables, which pandas and polars both load."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any, get_args, get_origin, get_type_hints

import pyarrow as pa

from arena.errors import InputError
from arena.statistics.tracker import RATES, Stats

ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def _arrow_type(hint: Any) -> Any:
    """Return the Arrow type for an annotation, or None if the field gets no column."""
    if get_origin(hint) is dict:
        return None
    kind = ARROW_TYPES.get((get_args(hint) or (hint,))[0])
    return pa.list_(kind) if get_origin(hint) is list else kind


def typed_table(rows: Sequence[Any]) -> Any:
    """Return a row for each dataclass, with columns typed by its annotations."""
    hints = get_type_hints(type(rows[0]))
    kinds = {field.name: _arrow_type(hints[field.name]) for field in fields(rows[0])}
    schema = pa.schema({name: kind for name, kind in kinds.items() if kind is not None})
    return pa.Table.from_pylist([vars(row) for row in rows], schema)


def stats_table(by_name: Mapping[str, Stats]) -> Any:
    """Return a row for each line of each bot's tracker statistics."""
    rows = [
        {"name": name, "style": stats.style, **vars(line), **line.rates}
        | {f"{key}_chances": count for key, count in line.chances.items()}
        for name, stats in by_name.items()
        for line in stats.lines
    ]
    if not rows:
        raise InputError("this result has no tracker statistics: play with stats=True")
    schema = pa.schema(
        dict.fromkeys(("name", "style", "position", "depth"), pa.string())
        | {"hands": pa.int64()}
        | dict.fromkeys(RATES, pa.float64())
        | {f"{key}_chances": pa.int64() for key in RATES}
    )
    return pa.Table.from_pylist(rows, schema)


def arrow_table(rows: Iterable[Any]) -> Any:
    """Return an Arrow table with a row for each dataclass or dict."""
    return pa.Table.from_pylist([row if isinstance(row, dict) else asdict(row) for row in rows])
