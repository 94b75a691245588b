"""Prints lines and tables to a terminal. Users' text is never read as markup or control codes."""

import shlex
from collections.abc import Iterable, Sequence

import rich.table
from rich import box
from rich.console import Console
from rich.measure import Measurement
from rich.text import Text

from arena.reporting.table import Cell, Column, Table
from arena.wording import printable

STYLES = {"": "", "good": "green", "bad": "red", "quiet": "dim"}  # by a cell's tone


def say(text: str = "", *, style: str = "", stderr: bool = False) -> None:
    """Print a line, with its control characters escaped."""
    Console(stderr=stderr, soft_wrap=True).print(Text(printable(text, keep="\n\t"), style=style))


def offer_report(folder: str) -> None:
    """Print the command that makes a result folder's report."""
    say(f"For charts and replays: arena report {shlex.quote(folder)}")


def render_table(table: Table, title: str | None = None) -> None:
    """Print a table under its name, or under `title`. An empty title is left out."""
    columns = [column for column in table.columns if not column.page_only]
    grid = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for column in columns:
        heading = Text(printable(column.title))
        grid.add_column(
            heading, justify="right" if column.kind == "figure" else "left", overflow="fold"
        )
    for row in zip(*(column.cells for column in columns), strict=True):
        grid.add_row(*(Text(printable(cell.text), STYLES[cell.tone]) for cell in row))
    console = Console()
    # A figure must never be cut or wrapped.
    if any(column.kind == "figure" for column in columns) or not console.is_terminal:
        needed = Measurement.get(console, console.options.update_width(10_000), grid).maximum
        console.width = max(console.width, needed)
    if title := table.name if title is None else title:
        say(title, style="bold")
    console.print(grid, crop=False)


def render_tables(tables: Iterable[Table]) -> None:
    """Print each table after a blank line."""
    for table in tables:
        say()
        render_table(table)


def print_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], title: str = "", left: int = 1
) -> None:
    """Print rows that are already text. The first `left` columns are words, the rest figures."""
    columns = [
        Column(heading, [Cell(row[i]) for row in rows], kind="text" if i < left else "figure")
        for i, heading in enumerate(headings)
    ]
    render_table(Table(title, columns))
