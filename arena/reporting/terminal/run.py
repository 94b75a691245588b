"""Prints a run's results in the terminal."""

from collections.abc import Iterator

from arena.jobs.results.result import RunResult
from arena.reporting.result_tables import (
    Bots,
    bot_column,
    field_column,
    luck_tables,
    place_groups,
    ranked,
    rule_tables,
    standings_table,
    tracker_tables,
    unless_zero,
)
from arena.reporting.table import Table, number_column
from arena.reporting.terminal.output import offer_report, render_table, render_tables, say
from arena.statistics.units import unit_of

MAX_LEVELS = 10  # in one table


def print_totals(result: RunResult) -> None:
    """Print how much was played, and how long it took."""
    games = f"{result.tournaments:,} {unit_of(result.settings['format']).games}"
    say(f"{games}, {result.hands:,} hands, in {result.play_seconds:.1f} s\n")


def print_run(result: RunResult) -> None:
    """Print a run's tables, its seed and where it was saved."""
    unit = unit_of(result.settings["format"])
    print_totals(result)
    if bots := ranked(result.agents, unit):
        render_table(standings_table(bots, unit), title="")
        render_tables([*luck_tables(bots, unit), _style_table(bots), *_equity_tables(bots)])
        render_tables([*tracker_tables(bots), *rule_tables(bots)])
        say()
    say(f"Seed {result.seed}, fingerprint {result.fingerprint}")
    if result.out:
        say(f"Saved in {result.out}")
        offer_report(result.out)


def _style_table(bots: Bots) -> Table:
    places = [
        number_column(label, [sum(bot.places[group]) for bot in bots], ".1%")
        for label, group in place_groups(len(bots[0].places)).items()
    ]
    columns = [
        bot_column(bots),
        *places,
        field_column(bots, "VPIP", "vpip", ".1%"),
        field_column(bots, "PFR", "pfr", ".1%"),
        field_column(bots, "Aggr.", "aggression", ".1%"),
        *unless_zero(field_column(bots, "Faults", "faults", ",")),
    ]
    return Table("Finishing places and style" if places else "Style", columns)


def _equity_tables(bots: Bots) -> Iterator[Table]:
    levels = [
        number_column(str(level + 1), [bot.icm_by_level[level] for bot in bots], ",.2f")
        for level in range(len(bots[0].icm_by_level))
    ]
    for start in range(0, len(levels), MAX_LEVELS):
        title = "" if start else "Mean ICM equity at the start of each level"
        yield Table(title, [bot_column(bots), *levels[start : start + MAX_LEVELS]])
