"""Plain tables for a terminal. Users' text is never read as markup or as control codes."""

import shlex
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from arena.wording import printable


def say(text: str = "", *, style: str = "", stderr: bool = False) -> None:
    Console(stderr=stderr, soft_wrap=True).print(Text(printable(text, keep="\n\t"), style=style))


def offer_report(folder: str) -> None:
    say(f"For charts and replays: arena report {shlex.quote(folder)}")


def percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def estimate(value: float | None, low: float | None, high: float | None, form: str) -> list[Text]:
    """A figure and its interval. It has a colour only when the interval leaves no doubt."""
    if value is None or low is None or high is None:
        return [Text("-" if value is None else format(value, form)), Text("too few to say")]
    style = "green" if low > 0 else "red" if high < 0 else ""
    return [Text(format(value, form), style), Text(f"{low:{form}} to {high:{form}}", "dim")]


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Text]], title: str = "", left: int = 1
) -> None:
    """The first `left` columns are text, and the others numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for i, heading in enumerate(headings):
        table.add_column(Text(heading), justify="left" if i < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(printable(cell)) for cell in row))
    console = Console()
    if left < len(headings) or not console.is_terminal:  # a figure must never be cut or wrapped
        needed = Measurement.get(console, console.options.update_width(10_000), table).maximum
        console.width = max(console.width, needed)
    if title:
        say(title, style="bold")
    console.print(table, crop=False)
