"""The tables of an imported folder, for the terminal and for the page."""

from collections.abc import Mapping, Sequence

from arena.history.sites.files import SkippedHand
from arena.reporting.result_tables import tracker_tables_of
from arena.reporting.table import (
    MISSING,
    Cell,
    Column,
    Table,
    interval_text,
    number_column,
    text_column,
)
from arena.review.imported.folder import CHIPS, ImportedSession, ImportedWinnings
from arena.statistics.tracker import Stats
from arena.statistics.units import BB_PER_100
from arena.wording import ordinal

ADJUSTED = "With each all-in paid at its expectation"


def amount_text(amount: float, unit: str) -> str:
    """Write winnings with their sign. Only chips have no decimals."""
    return f"{amount:+,.{0 if unit == CHIPS else 2}f}"


def _won_columns(rows: Sequence[ImportedWinnings] | Sequence[ImportedSession]) -> list[Column]:
    return [
        text_column("Counted in", (row.unit for row in rows)),
        Column("Won", [Cell(amount_text(row.won, row.unit), row.won) for row in rows]),
        Column(
            "All-in adjusted",
            [Cell(amount_text(row.adjusted, row.unit), row.adjusted) for row in rows],
            ADJUSTED,
        ),
    ]


def winnings_tables(rows: Sequence[ImportedWinnings]) -> list[Table]:
    """Return the heroes' winnings, and their rates with intervals."""
    if not rows:
        return []
    form = BB_PER_100.form()
    who = [
        text_column("Player", (row.player for row in rows)),
        text_column("Format", (row.format for row in rows)),
        number_column("Hands", (row.hands for row in rows), ","),
    ]
    rates = []
    for title, adjusted in (("Raw", False), ("All-in adjusted", True)):
        scores = [BB_PER_100.score(row, adjusted) for row in rows]
        ranges = [Cell(interval_text(low, high, form), low, "quiet") for _, low, high in scores]
        rates += [
            number_column(title, (x[0] for x in scores), form),
            Column("95% interval", ranges),
        ]
    all_ins = number_column("All-ins", (row.all_ins for row in rows), ",")
    kinds = (f"{row.format} ({row.unit})" for row in rows)
    note = "Cash games are net of rake and cash-outs."
    return [
        Table("Winnings", [*who, all_ins, *_won_columns(rows)], note),
        Table(
            "Big blinds won in 100 hands", [who[0], text_column("Format", kinds), who[2], *rates]
        ),
    ]


def sessions_table(sessions: Sequence[ImportedSession]) -> Table:
    """Return a row for each tournament and each sitting."""
    titles = (f"#{x.tournament} {x.title}" if x.tournament else x.title for x in sessions)
    columns = [
        number_column("Number", (x.number for x in sessions), "d", "For --tournament"),
        text_column("Start", (x.start[:-3] for x in sessions)),
        text_column("Site", (x.site for x in sessions)),
        text_column("Event", titles),
        number_column("Hands", (x.hands for x in sessions), ","),
        *_won_columns(sessions),
    ]
    if any(x.place for x in sessions):
        places = [Cell(ordinal(x.place) if x.place else MISSING, x.place) for x in sessions]
        columns.append(Column("Place", places))
    for key in ("prize", "bounties", "rebuys"):
        if any(amounts := [getattr(x, key) for x in sessions]):
            pairs = zip(sessions, amounts, strict=True)
            cells = [Cell(f"{x.currency}{m:,.2f}" if m else MISSING, m) for x, m in pairs]
            columns.append(Column(key.capitalize(), cells))
    return Table("Tournaments and sittings", columns)


def stats_tables(stats: Mapping[str, Stats], hero: str | None) -> list[Table]:
    """Return everybody's tracker statistics, and the hero's by position and depth."""
    return tracker_tables_of(stats, [name for name in stats if name == hero], "Player")


def skipped_table(skipped: Sequence[SkippedHand]) -> Table:
    columns = [
        text_column("File", (each.file for each in skipped)),
        number_column("Line", (each.line for each in skipped), "d"),
        text_column("Reason", (each.message for each in skipped)),
    ]
    return Table("Skipped", columns)
