"""The terminal and the page show the same tables, with the same figures."""

import html
import re

import pytest
from witness import SHORT

import arena
from arena.reporting.table import Table, interval_columns, text_column
from arena.reporting.terminal.compare import print_sweep
from arena.reporting.terminal.league import print_league
from arena.reporting.terminal.output import render_table
from arena.reporting.terminal.run import print_run

QUICK = {"seed": 5, "workers": 1}
BOTS = ["tag", "rock", "call"]


def page_columns(result, name):
    """Return the text of a table in a result's report, by heading."""
    page = arena.report(result, hands=0).read_text()
    table = page.partition(f'<figure class="table" data-name="{name}">')[2].partition("</table>")[0]
    headings = re.findall(r'<th .*?<button>(.*?)</button>|<td class="drawn">', table)
    cells = [html.unescape(cell) for cell in re.findall("<bdi>(.*?)</bdi>", table)]
    cells = [re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", cell) for cell in cells]
    return {heading: cells[i :: len(headings)] for i, heading in enumerate(headings)}


@pytest.mark.parametrize(
    ("play", "show", "name", "headings"),
    [
        (
            lambda: arena.run(BOTS, settings=SHORT, tournaments=30, **QUICK),
            print_run,
            "Standings",
            ["Bot", "ROI", "95% interval", "Prize money", "In the money", "Wins", "Bubble"],
        ),
        (
            lambda: arena.run(BOTS, "cash6", tournaments=3, **QUICK),
            print_run,
            "Standings",
            ["Bot", "bb/100", "95% interval", "Chips won", "Hands"],
        ),
        (
            lambda: arena.league(BOTS, settings=SHORT, tournaments=12, **QUICK),
            print_league,
            "Standings",
            ["#", "Bot", "ROI", "95% interval", "This rank", "Rating", "Run-off", "Entries"],
        ),
        (
            lambda: arena.sweep(
                "tag", {"open": [0.1, 0.3]}, settings=SHORT, tournaments=1300, adjust=False, **QUICK
            ),
            print_sweep,
            "Every point",
            ["open", "ROI behind", "95% interval", "Deals", "Dropped early"],
        ),
    ],
)
def test_the_terminal_prints_the_pages_figures(play, show, name, headings, capsys):
    result = play()
    show(result)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    columns, first = page_columns(result, name), lines.index(" ".join(headings)) + 2
    rows = [" ".join(row).strip() for row in zip(*map(columns.get, headings), strict=True)]
    assert len(rows) > 1 and lines[first : first + len(rows)] == rows


def test_only_a_sure_sign_has_a_colour():
    scores = [(2, 1, 3), (-2, -3, -1), (1, -1, 3), (1, None, None), (None, None, None)]
    figures, ranges, _ = interval_columns("ROI", scores, "+d")
    assert [cell.tone for cell in figures.cells] == ["good", "bad", "", "", ""]
    assert [cell.text for cell in figures.cells] == ["+2", "-2", "+1", "+1", "-"]
    assert [cell.text for cell in ranges.cells[2:4]] == ["-1 to +3", "too few to say"]


def test_headings_and_cells_stay_text_in_a_terminal(capsys):
    render_table(Table("", [text_column("[red]\x1b[2J", ["[bold]\x07"])]))
    heading, _, cell = capsys.readouterr().out.split()
    assert (heading, cell) == (r"[red]\x1b[2J", r"[bold]\x07")
