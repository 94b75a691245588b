"""The parts of a web page, and turning them into one file that needs nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

import arena
from arena.jobs.results.output_files import writing
from arena.reporting.table import MISSING, Spec, Table, figure, interval_text
from arena.statistics.units import Interval, Unit
from arena.wording import printable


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
    link: str = ""  # to a hand in the replayer


@dataclass(frozen=True)
class Finding:
    text: str
    evidence: str
    examples: Sequence[tuple[str, str]]  # each a label, and its link to a hand in the replayer
    is_sure: bool


@dataclass(frozen=True)
class Findings:
    name: str
    summary: str
    items: Sequence[Finding]


@dataclass(frozen=True)
class Replayer:
    data: dict[str, Any]


Block = Table | Chart | Code | Findings | Replayer | str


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


def typeset(figures: str) -> str:
    """Replace the hyphens in formatted numbers by minus signs, or a lone one by a dash."""
    return "\N{EN DASH}" if figures == MISSING else figures.replace("-", "\N{MINUS SIGN}")


def counted(number: int, noun: str) -> str:
    """Return a number and a noun, which is plural unless the number is one."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def score_text(score: Interval, unit: Unit, decimals: int = 1) -> str:
    """Return a score with its unit and its interval, to go in a sentence."""
    (value, low, high), form = score, unit.form(decimals)
    interval = "" if low is None else f" (95% interval {typeset(interval_text(low, high, form))})"
    return f"{typeset(figure(value, form))} {unit.label}{interval}"


@cache
def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("arena.reporting.html"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    compact = {"separators": (",", ":"), "allow_nan": False}
    templates.policies["json.dumps_kwargs"] = compact | {"default": float}  # for decimal money
    templates.filters["printable"] = lambda text: printable(text, keep="\n\t")
    templates.filters["typeset"] = typeset
    templates.filters["kind"] = lambda block: type(block).__name__
    return templates.get_template("page.html")


def page_html(page: Page) -> str:
    """Return the page as the text of one HTML file."""
    sections = [section for section in page.sections if section.blocks]
    dots = {name: index for index, name in enumerate(page.bots)}
    return _template().render(page=page, sections=sections, dots=dots, version=arena.__version__)


def write_page(page: Page, path: Path) -> Path:
    """Write the page as one HTML file, and return its path."""
    html = page_html(page)
    with writing(path) as file:
        file.write(html.encode(errors="replace"))
    return path
