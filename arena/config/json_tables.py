"""Blind schedules and payout tables from a JSON file."""

import json
import logging
from pathlib import Path
from typing import Any

from arena.config.numerals import unclear_mark
from arena.errors import InputError, brief
from arena.text_files import read_text


def read_items(path: Path, max_bytes: int, key: str) -> list[Any]:
    """Return the list that a file holds: alone, or in an object under `key` or as its only list."""
    text = read_text(path, max_bytes)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    if isinstance(data, dict):
        lists = [name for name, value in data.items() if isinstance(value, list)]
        chosen = [name for name in lists if name.lower() == key] or lists
        if len(chosen) == 1:
            if unused := ", ".join(brief(name) for name in data if name != chosen[0]):
                logging.getLogger("arena").warning(f"note: {path}: not using {unused}")
            data = data[chosen[0]]
    if not isinstance(data, list) or not data:
        raise InputError(f'{path} must hold a list of {key}, alone or under the name "{key}"')
    return data


def rows_of(items: list[dict[str, Any]]) -> dict[int, list[str]]:
    """Return objects as a table: their keys are row 0, and each is a row numbered from 1."""
    headings = list({name: None for item in items for name in item})
    rows = [headings, *([_cell(item.get(name)) for name in headings] for item in items)]
    return {number: row for number, row in enumerate(rows) if any(row)}


def _cell(value: Any) -> str:
    text = "" if value is None else str(value).strip()
    # In a JSON number, a point never marks thousands.
    return f"{text}0" if isinstance(value, float) and unclear_mark(text) else text
