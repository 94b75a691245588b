"""Reading a chart from a spreadsheet's CSV. docs/charts.md gives the format."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from arena.charts import cells
from arena.charts.rules import Rule
from arena.config.values import plain
from arena.errors import InputError, brief, did_you_mean
from arena.text_files import csv_rows, read_text

MAX_BYTES = 2**22
NOTE = "note"

# What each column's heading may be, without case, spaces or punctuation.
HEADINGS = {
    "position": r"positions?|pos|seat",
    "facing": r"facing",
    "min_bb": r"min(imum)?(stack|depth)?(bbs?|bigblinds)|min(stack|depth)",
    "max_bb": r"max(imum)?(stack|depth)?(bbs?|bigblinds)|max(stack|depth)",
    "hands": r"hands?|range",
    "action": r"actions?",
    "street": r"streets?",
    "players": r"players",
    "against": r"against|versus|vs",
    NOTE: r"notes?|comments?|remarks?|name|rule|id|no|index|unnamed\d+",
}
READERS: dict[str, Callable[[str], Any]] = {
    "position": cells.read_position,
    "facing": cells.read_facing,
    "street": cells.read_street,
    "players": cells.read_players,
    "against": cells.read_against,
    "min_bb": cells.read_min_bb,
    "max_bb": cells.read_max_bb,
    "action": cells.read_action,
    "hands": cells.read_hands,
}
PARAMETER = re.compile(r"\{\s*([A-Za-z_]\w*)\s*(?:=([^{}]*))?\}")
# A row's number such as #3 is no comment, and nor is a spreadsheet's error such as #N/A or #REF!
COMMENT = re.compile(r"#(?![A-Z/0]+[!?]$|N/[AV]$)\s*[^\d\s]")
RESERVED = ("name", "stream", "base", "bot")


def _column(heading: str) -> str | None:
    matches = (name for name, known in HEADINGS.items() if re.fullmatch(known, plain(heading)))
    return next(matches, None)


@dataclass(frozen=True)
class ChartFile:
    """A chart's text, and the name of the file that it came from."""

    path: str
    text: str

    @staticmethod
    def read(path: str | os.PathLike[str]) -> "ChartFile":
        return ChartFile(os.fspath(path), read_text(Path(path), MAX_BYTES))

    def _refuse(self, line: int, reason: str, column: str = "") -> InputError:
        place = f", column {column}" if column else ""
        return InputError(f"{self.path}, line {line}{place}: {reason}")

    def _columns(self, line: int, headings: list[str]) -> list[str]:
        """Name the columns. An unknown one is refused, since without it rules would fit more."""
        columns = [_column(heading) if plain(heading) else "" for heading in headings]
        for number, (heading, column) in enumerate(zip(headings, columns, strict=True), 1):
            if column is None:
                raise self._refuse(
                    line,
                    f"{brief(heading)} is not a chart's heading{did_you_mean(heading, HEADINGS)}; "
                    f"choose from {', '.join(HEADINGS)}",
                    str(number),
                )
            if column in READERS and columns.count(column) > 1:
                raise self._refuse(line, f"has two columns for {column}")
        if "action" not in columns:
            raise self._refuse(line, "needs a column with the heading action")
        return [column or "" for column in columns]

    @cached_property
    def rows(self) -> dict[int, dict[str, str]]:
        """The cells of each rule by column, by the number of its line."""
        lines = csv_rows(self.text, Path(self.path))
        lines = {line: row for line, row in lines.items() if not COMMENT.match(row[0])}
        if not lines:
            return {}
        known = {line: len(READERS.keys() & set(map(_column, row))) for line, row in lines.items()}
        start = max(known, key=lambda line: known[line])
        if not known[start]:
            raise self._refuse(start, f"needs a row of headings, from: {', '.join(HEADINGS)}")
        columns = self._columns(start, lines[start])
        rows = {
            line: self._named_cells(line, columns, row)
            for line, row in lines.items()
            if line > start and row != lines[start]
        }
        return {line: row for line, row in rows.items() if any(row.values())}

    def _named_cells(self, line: int, columns: list[str], row: list[str]) -> dict[str, str]:
        last = max(i for i, column in enumerate(columns) if column)
        if any(row[last + 1 :]):
            raise self._refuse(
                line, 'has more cells than headings; put quotes round a list, as in "22+,A2s+"'
            )
        named = zip(columns, row, strict=False)
        return {column: cell for column, cell in named if column in READERS}

    @cached_property
    def defaults(self) -> dict[str, str | None]:
        """The chart's parameters, written as `{size=2.5}` in its cells, and their values there."""
        defaults: dict[str, str | None] = {}
        for line, row in self.rows.items():
            for column, cell in row.items():
                for name, value in PARAMETER.findall(cell):
                    if name in RESERVED:
                        raise self._refuse(line, f"a parameter cannot be called {name}", column)
                    given, before = value.strip() or None, defaults.get(name)
                    if given and before and given != before:
                        raise self._refuse(
                            line, f"{name} is {before} above, and {given} here; set it once", column
                        )
                    defaults[name] = given or before
        return defaults

    def _filled(self, cell: str, values: Mapping[str, Any]) -> str:
        def value_of(found: re.Match[str]) -> str:
            name = found[1]
            if values[name] is None:
                raise InputError(f"{name} has no value; write it once as {{{name}=2}}")
            return str(values[name])

        return PARAMETER.sub(value_of, cell)

    def _rule(self, line: int, row: dict[str, str], values: Mapping[str, Any]) -> Rule:
        read, filled = {}, {}
        for column, reader in READERS.items():
            cell = row.get(column, "")
            try:
                cell = filled[column] = self._filled(cell, values)
                read[column] = reader(cell)
            except InputError as error:
                named = str(error).startswith(brief(cell))
                reason = str(error) if named else f"{brief(cell)}: {error}"
                raise self._refuse(line, reason, column) from None
        if read["min_bb"] > read["max_bb"]:
            raise self._refuse(line, f"must be at most max_bb, {read['max_bb']:g}", "min_bb")
        return Rule(
            *(read[column] for column in ("position", "facing", "street", "players")),
            *read["against"],
            *(read["min_bb"], read["max_bb"], *read["action"]),
            *(line == next(iter(self.rows)), read["hands"], self.path, line, _summary(filled)),
        )  # type: ignore[call-arg]

    def rules(self, params: Mapping[str, Any]) -> tuple[Rule, ...]:
        """Return the rules, with some of the parameters set."""
        values = {**self.defaults, **params}
        return tuple(self._rule(line, row, values) for line, row in self.rows.items())


def _summary(row: Mapping[str, str]) -> str:
    """Write a rule in a few words, as in `BTN, facing nothing, 15-25 bb, 22+: raise 2bb`."""
    cell = {key: " ".join(text.split()) for key, text in row.items()}
    least, most = (cells.read_depth(cell[key], if_empty=-1) for key in ("min_bb", "max_bb"))
    depth = f"{least:g}-{most:g} bb" if least >= 0 else f"up to {most:g} bb"
    parts = [
        cell["street"],
        cell["players"] and f"{cell['players']} players",
        cell["position"],
        cell["facing"] and f"facing {cell['facing']}",
        cell["against"] and f"against {cell['against']}",
        depth if most >= 0 else f"{least:g}+ bb" if least >= 0 else "",
        cell["hands"] if len(cell["hands"]) <= 24 else f"{cell['hands'][:21]}...",
    ]
    return f"{', '.join(filter(None, parts)) or 'always'}: {cell['action']}"
