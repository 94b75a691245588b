"""Builds a report's section on leaks, in which every hand that is named links to the replayer."""

from collections.abc import Sequence
from dataclasses import replace

from arena.reporting.html.page import Block, Finding, Findings, Section, counted
from arena.reporting.html.replayer import hand_link
from arena.reporting.leak_tables import (
    leak_evidence,
    leak_sentence,
    leaks_verdict,
    mistakes_table,
    winnings_table,
    worst_hands_table,
)
from arena.reporting.table import Table
from arena.review.highlights import step_of_move
from arena.review.leaks.result import LeakReport, Mistake
from arena.review.leaks.saved import Cited
from arena.review.replay import TournamentReplay
from arena.statistics.units import UNITS

HOW_TO = (
    "To see where a player loses its money, and what its habits cost, run "
    "arena leaks FOLDER --player NAME, and then make this page again."
)


class _Links:
    """Finds the link to a player's hand, among those in the replayer."""

    def __init__(self, replays: Sequence[TournamentReplay]) -> None:
        self.hands = {
            (told.tournament, hand.number, player): hand
            for told in replays
            for hand in told.hands
            for player in hand.players
        }

    def to(self, cited: Cited) -> str:
        """Return the link to a mistake's decision, or else to a hand's start; or else nothing."""
        if not (hand := self.hands.get((cited.tournament, cited.hand, cited.player))):
            return ""
        step = step_of_move(hand, cited.move) if isinstance(cited, Mistake) else 0
        return hand_link(cited.tournament, hand, cited.player, step)

    def added_to(self, table: Table, rows: Sequence[Cited]) -> Table:
        """Return a table with a link on the number of each row's hand."""
        columns = list(table.columns)
        at = [column.title for column in columns].index("Hand")
        cells = zip(columns[at].cells, map(self.to, rows), strict=True)
        linked = [replace(cell, text=f"Hand {cell.text}", link=link) for cell, link in cells]
        columns[at] = replace(columns[at], cells=linked)
        return replace(table, columns=columns)


def _findings(report: LeakReport, links: _Links) -> Findings:
    items = [
        Finding(
            leak_sentence(leak, report),
            leak_evidence(replace(leak, examples=[]), report),
            [(each.cards, link) for each in leak.examples if (link := links.to(each))],
            is_sure=leak.clear,
        )
        for leak in report.leaks
    ]
    counts = f"{counted(report.hands, 'hand')} and {counted(report.decisions, 'decision')}"
    return Findings(f"{report.player}: {counts}", leaks_verdict(report), items)


def _tables(report: LeakReport, links: _Links, alone: bool) -> list[Table]:
    """Return a player's tables. Beside other players', all are folded and have its name."""
    unit = UNITS[report.unit]
    first = [
        links.added_to(mistakes_table(report.mistakes, unit), report.mistakes),
        links.added_to(worst_hands_table(report.worst_hands, unit), report.worst_hands),
        winnings_table("By position", "Position", report.by_position, unit),
        winnings_table("By effective stack", "Depth", report.by_depth, unit),
        winnings_table("By the street of its last decision", "Street", report.by_street, unit),
    ]
    by_hand = winnings_table("By starting hand, worst first", "Hand", report.by_hand, unit)
    tables = [table for table in (*first, replace(by_hand, folded=True)) if table.columns[0].cells]
    if alone:
        return tables
    return [replace(x, name=f"{report.player}: {x.name}", folded=True) for x in tables]


def leaks_section(reports: Sequence[LeakReport], replays: Sequence[TournamentReplay]) -> Section:
    """Return each player's leaks, costliest decisions, worst hands and winnings."""
    links, blocks = _Links(replays), list[Block]()
    for report in reports:
        blocks += [_findings(report, links), *_tables(report, links, alone=len(reports) == 1)]
        blocks += [" ".join(text) for text in (report.assumptions, report.notes) if text]
    return Section("Leaks", blocks or [HOW_TO])
