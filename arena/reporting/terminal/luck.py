"""Luck-adjusted results and tracker statistics, in the terminal."""

from collections.abc import Sequence

from rich.text import Text

from arena.jobs.results.result import AgentResult
from arena.reporting.terminal.output import estimate, percent, print_table, say
from arena.statistics.tracker import ALL, RATES, Line

MAX_IN_DETAIL = 12  # bots; the JSON has every one's
HEADINGS = ("VPIP", "PFR", "3-bet", "C-bet", "Fold to it", "Check-raise", "Aggr.", "WTSD", "W$SD")


def print_adjusted(agents: Sequence[AgentResult], cash: bool) -> None:
    rows: list[list[str | Text]] = []
    for a in agents:
        if a.adjusted_roi is not None:
            raw = f"{a.bb_per_100:+,.1f}" if cash else f"{a.roi:+.1%}"
            adjusted = (
                estimate(a.adjusted_bb_per_100, a.adjusted_bb_low, a.adjusted_bb_high, "+,.1f")
                if cash
                else estimate(a.adjusted_roi, a.adjusted_low, a.adjusted_high, "+.1%")
            )
            cut = "-" if a.variance_cut is None else f"{a.variance_cut:.1f}x"
            rows.append([a.name, raw, *adjusted, cut])
    if rows:
        say()
        headings = ["Bot", "BB/100" if cash else "ROI", "Adjusted", "95% interval", "Variance cut"]
        print_table(headings, rows, "Without the luck of the cards")


def _cells(line: Line) -> list[str]:
    return [f"{line.hands:,}", *(percent(line.rates[key]) for key in RATES)]


def print_stats(agents: Sequence[AgentResult]) -> None:
    tracked = {agent.name: agent.stats for agent in agents if agent.stats}
    if not tracked:
        return
    say()
    rows = [[name, stats.style or "-", *_cells(stats.lines[0])] for name, stats in tracked.items()]
    print_table(["Bot", "Style", "Hands", *HEADINGS], rows, "Tracker statistics", left=2)
    if len(tracked) > MAX_IN_DETAIL:
        return
    for by, across in (("position", "depth"), ("depth", "position")):
        say()
        rows = [
            [name, getattr(line, by), *_cells(line)]
            for name, stats in tracked.items()
            for line in stats.lines[1:]
            if getattr(line, across) == ALL
        ]
        print_table(["Bot", by.title(), "Hands", *HEADINGS], rows, f"By {by}", left=2)
