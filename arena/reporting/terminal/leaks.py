"""Prints a player's leaks, costliest decisions and winnings in the terminal."""

import shlex

from arena.reporting.leak_tables import (
    leak_evidence,
    leak_sentence,
    leaks_verdict,
    mistakes_table,
    winnings_table,
    worst_hands_table,
)
from arena.reporting.terminal.output import render_tables, say
from arena.review.leaks.result import LeakReport
from arena.statistics.units import UNITS

ROWS = 5  # of each list; --json has more


def _print_leak_list(report: LeakReport) -> None:
    for number, leak in enumerate(report.leaks[:ROWS], 1):
        say(f"{number}. {leak_sentence(leak, report)}", style="bold" if leak.clear else "")
        say(f"   {leak_evidence(leak, report)}", style="dim")


def print_leaks(report: LeakReport, folder: str) -> None:
    """Print the winnings first and the leaks last, so that those stay on the screen."""
    unit, by_hand = UNITS[report.unit], report.by_hand
    counts = f"{report.hands:,} hands and {report.decisions:,} decisions"
    say(f"{report.player}: {counts}", style="bold")
    ends = by_hand if len(by_hand) <= 2 * ROWS else [*by_hand[:ROWS], *by_hand[-ROWS:]]
    tables = [
        winnings_table("By position", "Position", report.by_position, unit),
        winnings_table("By effective stack", "Depth", report.by_depth, unit),
        winnings_table("By the street of its last decision", "Street", report.by_street, unit),
        winnings_table("Worst and best starting hands", "Hand", ends, unit),
        worst_hands_table(report.worst_hands[:ROWS], unit),
        mistakes_table(report.mistakes[:ROWS], unit),
    ]
    render_tables(table for table in tables if table.columns[0].cells)
    say()
    say(leaks_verdict(report), style="bold")
    _print_leak_list(report)
    say()
    for sentence in (*report.assumptions, *report.notes):
        say(sentence)
    if shown := (report.mistakes or report.worst_hands):
        where = f"--tournament {shown[0].tournament} --hand {shown[0].hand}"
        say(f"To see a hand: arena replay {shlex.quote(folder)} {where} --player {shown[0].player}")
    say(f"For a page with a link to each hand: arena report {shlex.quote(folder)}")
