"""Results as Arrow tables, which pandas and polars both load."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any, get_args, get_origin, get_type_hints

import pyarrow as pa

from arena.analysis.tracker import RATES
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.experiments.result import AgentResult

ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def _arrow_type(hint: Any) -> Any:
    """A column keeps its type even when it holds nothing but nulls. None: it has no column."""
    if get_origin(hint) is dict:
        return None
    kind = ARROW_TYPES.get((get_args(hint) or (hint,))[0])
    return pa.list_(kind) if get_origin(hint) is list else kind


def agents_table(agents: Sequence["AgentResult"]) -> Any:
    hints = get_type_hints(type(agents[0]))
    kinds = {field.name: _arrow_type(hints[field.name]) for field in fields(agents[0])}
    schema = pa.schema({name: kind for name, kind in kinds.items() if kind is not None})
    return pa.Table.from_pylist([vars(agent) for agent in agents], schema)


def stats_table(agents: Sequence["AgentResult"]) -> Any:
    rows = [
        {"name": agent.name, "style": agent.stats.style, **vars(line), **line.rates}
        | {f"{key}_chances": count for key, count in line.chances.items()}
        for agent in agents
        if agent.stats
        for line in agent.stats.lines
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
    """A row for each dataclass or dict."""
    return pa.Table.from_pylist([row if isinstance(row, dict) else asdict(row) for row in rows])
