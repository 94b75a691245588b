"""Prints what an import found."""

from arena.reporting.imported_tables import stats_tables, winnings_tables
from arena.reporting.terminal.output import offer_report, render_tables, say
from arena.review.imported.folder import ImportResult
from arena.wording import printable

MAX_SKIPPED = 20  # that are listed


def print_skipped(result: ImportResult) -> None:
    for each in result.skipped[:MAX_SKIPPED]:
        say(printable(f"Skipped {each.file}, line {each.line}: {each.message}"))
    if len(result.skipped) > MAX_SKIPPED:
        where = "import.json in the folder" if result.out else "--json"
        say(f"... and {len(result.skipped) - MAX_SKIPPED:,} more, which {where} lists")


def print_import(result: ImportResult) -> None:
    print_skipped(result)
    counts = f"{len(result.skipped):,} skipped, {result.repeats:,} repeated"
    say(f"Imported {result.imported:,} of {result.hands:,} hands ({counts})", style="bold")
    render_tables(winnings_tables(result.winnings))
    render_tables(stats_tables(result.stats or {}, result.hero))
    say()
    for note in result.notes:
        say(note)
    offer_report(str(result.out))
