"""Results as Arrow tables, which pandas and polars load."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import pyarrow as pa


def arrow_table(rows: Iterable[Any]) -> Any:
    """A row for each dataclass or dict."""
    return pa.Table.from_pylist([row if isinstance(row, dict) else asdict(row) for row in rows])
