"""Plain tables for a terminal. Users' text is never read as markup or as control codes."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text


def printable(text: object, keep: str = "") -> str:
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in str(text))


def say(text: str = "", *, style: str = "", stderr: bool = False) -> None:
    Console(stderr=stderr, soft_wrap=True).print(Text(printable(text, keep="\n\t"), style=style))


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
