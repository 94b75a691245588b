"""What the terminal and the report both say of a league, besides its standings."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from arena.jobs.results.league_result import Standing
from arena.reporting.result_tables import MAX_IN_DETAIL, Bots, bot_column, field_column
from arena.reporting.table import Cell, Column, Table, number_column, text_column
from arena.statistics.units import Unit


def close_calls(bots: Sequence[Standing]) -> list[str]:
    """Return a sentence for each two neighbours whose order is not sure, or one that all are."""
    return [
        f"{above.name} ({above.rank}) and {below.name} ({below.rank}) cannot be told apart."
        for above, below in pairwise(bots)
        if above.clear_of_next is False
    ] or ["Every bot is clear of the next, with 95% confidence."]


def reuse_text(tournaments: int) -> str:
    """Return the warning that goes with a league that reused so many tournaments."""
    return (
        f"Reused {tournaments:,} tournaments of an earlier league, which is fair only if "
        "its seed had stayed secret."
    )


def nash_tables(bots: Bots, unit: Unit) -> list[Table]:
    """Return a league's ranking by Nash averaging, with the mixture that it is measured against."""
    if not (league := [bot for bot in bots if isinstance(bot, Standing) and bot.nash_rank]):
        return []
    league.sort(key=lambda bot: (bot.nash_rank, -(bot.nash_weight or 0)))
    columns = [
        text_column("#", (bot.nash_rank for bot in league)),
        bot_column(league),
        number_column("Share of the mixture", (bot.nash_weight or None for bot in league), ".1%"),
        field_column(league, f"{unit.label} edge over it", "nash_average", unit.form()),
    ]
    note = (
        "No bot beats this mixture of bots head to head, and each is ranked by its edge over it. "
        "Copies of a bot only divide its share. The edges are estimates, so where bots are close, "
        "more play can change the mixture."
    )
    name = "Nash averaging: a ranking that clones cannot shift"
    return [Table(name, columns, note, folded=len(league) > MAX_IN_DETAIL)]


def _matrix(
    name: str, bots: Sequence[Standing], rows: Sequence[Sequence[float | None]], form: str
) -> Table:
    columns = [text_column("#", (bot.rank for bot in bots)), bot_column(bots)]
    for bot, values in zip(bots, zip(*rows, strict=True), strict=True):
        cells = [Cell() if value is None else Cell(format(value, form), value) for value in values]
        columns.append(Column(str(bot.rank), cells))
    return Table(name, columns, folded=True)


def matrix_tables(
    bots: Sequence[Standing], head_to_head: dict[str, Any], unit: Unit
) -> list[Table]:
    """Return a small league's edges head to head, and each bot's chance of each rank."""
    if len(bots) > MAX_IN_DETAIL:
        return []
    name = f"Head to head: the row's {unit.label} less the column's, where both played"
    tables = [_matrix(name, bots, head_to_head["edge"], unit.form(decimals=0))]
    if bots[0].rank_chances:
        chances = [[chance or None for chance in bot.rank_chances] for bot in bots]
        tables.append(_matrix("The chance of each rank", bots, chances, ".0%"))
    return tables
