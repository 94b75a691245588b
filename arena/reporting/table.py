"""The table model that both the terminal and the web page render.

`result_tables` builds each table. `terminal.output.render_table` prints one, and
`html/templates/blocks.html` puts one in a page.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from arena.statistics.units import Interval, Unit

Spec = dict[str, Any]  # a drawing, as html/templates/charts.js reads it
Tone = Literal["", "good", "bad", "quiet"]

MISSING = "-"


@dataclass(frozen=True)
class Cell:
    text: str = ""
    key: float | str | None = None  # what the page sorts it by
    tone: Tone = ""
    bar: tuple[float, ...] = ()  # zero, a figure and its two ends, in percent of the cell's width
    link: str = ""  # to a hand in the page's replayer
    mark: str = ""  # a word or two that the page puts beside the text


@dataclass(frozen=True)
class Column:
    title: str
    cells: Sequence[Cell]
    hint: str = ""
    # The page gives a bot its colour's dot, and prose a wider column than other text.
    kind: Literal["figure", "text", "bot", "prose"] = "figure"
    page_only: bool = False  # a terminal has no room for it


@dataclass(frozen=True)
class Table:
    """Columns of equal length. The note, the drawing and folding apply only to the page."""

    name: str
    columns: Sequence[Column]
    note: str = ""
    drawing: Spec | None = None  # what is saved as SVG
    folded: bool = False


def figure(value: float | None, form: str) -> str:
    """Format a number, or return a dash if there is none."""
    return MISSING if value is None else format(value, form)


def interval_text(low: float | None, high: float | None, form: str) -> str:
    """Format an interval as `low to high`."""
    return "too few to say" if low is None or high is None else f"{low:{form}} to {high:{form}}"


def text_column(title: str, values: Iterable[Any], hint: str = "") -> Column:
    """Return a column of values that are shown as they are. Numbers still sort as numbers."""
    return Column(title, [Cell(str(value), value) for value in values], hint, "text")


def prose_column(title: str, sentences: Iterable[str]) -> Column:
    """Return a column of phrases or sentences."""
    return Column(title, [Cell(sentence, sentence) for sentence in sentences], kind="prose")


def number_column(
    title: str, values: Iterable[float | None], form: str, hint: str = "", suffix: str = ""
) -> Column:
    """Return a column of numbers in one format."""
    cells = [Cell(figure(value, form) + suffix * (value is not None), value) for value in values]
    return Column(title, cells, hint)


def interval_columns(title: str, intervals: Sequence[Interval], form: str) -> list[Column]:
    """Return columns for some figures, for their intervals, and for bars that draw both.

    A figure has a colour only when its interval leaves no doubt of its sign.
    """
    ends = [0, *(end for interval in intervals for end in interval if end is not None)]
    least, width = min(ends), max(ends) - min(ends) or 1
    figures, ranges, bars = [], [], []
    for value, low, high in intervals:
        tone: Tone = "good" if (low or 0) > 0 else "bad" if (high or 0) < 0 else ""
        points = [0, value, *(value if end is None else end for end in (low, high))]
        bar = tuple(round(100 * (x - least) / width, 2) for x in points if x is not None)
        figures.append(Cell(figure(value, form), value, tone))
        ranges.append(Cell(interval_text(low, high, form), low, "quiet"))
        bars.append(Cell(tone=tone, bar=() if value is None else bar))
    return [
        Column(title, figures),
        Column("95% interval", ranges),
        Column("", bars, page_only=True),
    ]


def axis_style(unit: Unit) -> str:
    """Return how a chart's axis writes scores in this unit."""
    return "+%" if unit.is_percentage else "+"


def intervals_drawing(
    label: str, unit: Unit, names: Sequence[str], intervals: Sequence[Interval]
) -> Spec:
    """Return a drawing with a row for each name, which shows its figure and interval."""
    rows, style = intervals[: len(names)], axis_style(unit)
    return {"type": "intervals", "label": label, "style": style, "names": names, "rows": rows}
