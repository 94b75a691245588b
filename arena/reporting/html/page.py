"""The parts of a web page, and turning them into one file that needs nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

import arena
from arena.jobs.results.output_files import writing
from arena.wording import printable

Spec = dict[str, Any]  # a drawing, as templates/charts.js reads it
Interval = tuple[float | None, float | None, float | None]  # a figure, and its two ends


class Unit(NamedTuple):
    name: str
    form: str  # for `format`
    style: str  # for charts

    def show(self, value: float | None) -> str:
        return "\N{EN DASH}" if value is None else minus(format(value, self.form))

    def between(self, low: float | None, high: float | None) -> str:
        return "too few to say" if low is None else f"{self.show(low)} to {self.show(high)}"

    def claim(self, value: float | None, low: float | None, high: float | None) -> str:
        """As a sentence gives it."""
        interval = "" if low is None else f" (95% interval {self.between(low, high)})"
        return f"{self.show(value)} {self.name}{interval}"


ROI, WIN_RATE = Unit("ROI", "+.1%", "+%"), Unit("bb/100", "+,.1f", "+")


@dataclass(frozen=True)
class Cell:
    text: str = ""
    key: float | str | None = None  # what it is sorted by
    tone: str = ""  # good, bad or quiet
    bot: int | None = None  # which of the page's bots it names
    bar: tuple[float, ...] = ()  # zero, a figure and its two ends, in percent of the cell's width


class Column(NamedTuple):
    title: str
    cells: Sequence[Cell]
    hint: str = ""


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[Column]
    note: str = ""
    drawing: Spec | None = None  # what is saved as SVG
    folded: bool = False


@dataclass(frozen=True)
class Chart:
    name: str
    views: dict[str, Spec]  # the reader switches between them
    note: str = ""
    half: bool = False  # it may share a row


@dataclass(frozen=True)
class Code:
    name: str
    text: str
    file: str = ""  # that it can be saved as
    folded: bool = False
    hand: tuple[int, int] | None = None  # a tournament, and one of its hands in the replayer


@dataclass(frozen=True)
class Replayer:
    data: dict[str, Any]


Block = Table | Chart | Code | Replayer | str


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]  # with none, it is left out


@dataclass(frozen=True)
class Page:
    title: str
    answer: str
    detail: str = ""
    notices: Sequence[str] = ()
    facts: dict[str, str] = field(default_factory=dict)
    sections: Sequence[Section] = ()
    bots: Sequence[str] = ()  # those that charts colour, best first


def minus(number: str) -> str:
    return number.replace("-", "\N{MINUS SIGN}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def text_column(title: str, texts: Sequence[object], hint: str = "") -> Column:
    return Column(title, [Cell(str(text), str(text)) for text in texts], hint)


def number_column(title: str, values: Sequence[float | None], form: str, hint: str = "") -> Column:
    show = Unit(title, form, "").show
    return Column(title, [Cell(show(value), value) for value in values], hint)


def interval_columns(
    title: str, unit: Unit, intervals: Sequence[Interval], bars: bool = True
) -> list[Column]:
    """A figure has a colour only when its interval leaves no doubt of its sign."""
    ends = [0, *(end for interval in intervals for end in interval if end is not None)]
    least, width = min(ends), max(ends) - min(ends) or 1
    figures, ranges, drawn = [], [], []
    for value, low, high in intervals:
        tone = "good" if (low or 0) > 0 else "bad" if (high or 0) < 0 else ""
        points = [0, value, *(value if end is None else end for end in (low, high))]
        bar = tuple(round(100 * (x - least) / width, 2) for x in points if x is not None)
        figures.append(Cell(unit.show(value), value, tone))
        ranges.append(Cell(unit.between(low, high), low, "quiet"))
        drawn.append(Cell(tone=tone, bar=() if value is None else bar))
    return [Column(title, figures), Column("95% interval", ranges), *[Column("", drawn)] * bars]


def intervals_drawing(
    label: str, unit: Unit, names: Sequence[str], intervals: Sequence[Interval]
) -> Spec:
    return {
        "type": "intervals",
        "label": label,
        "style": unit.style,
        "names": names,
        "rows": intervals,
    }


@cache
def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("arena.reporting.html"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.filters["printable"] = lambda text: printable(text, keep="\n\t")
    templates.filters["kind"] = lambda block: type(block).__name__
    return templates.get_template("page.html")


def write_page(page: Page, path: Path) -> Path:
    sections = [section for section in page.sections if section.blocks]
    html = _template().render(page=page, sections=sections, version=arena.__version__)
    with writing(path) as file:
        file.write(html.encode(errors="replace"))
    return path
