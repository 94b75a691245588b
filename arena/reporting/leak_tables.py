"""The tables and sentences of a `LeakReport`, for the terminal and for the page."""

from collections.abc import Sequence

from arena.reporting.table import (
    Cell,
    Column,
    Table,
    interval_columns,
    interval_text,
    number_column,
    text_column,
)
from arena.review.leaks.result import Leak, LeakReport, LostHand, Mistake, Winnings
from arena.review.leaks.wording import ANY
from arena.statistics.units import UNITS, Unit


def cost_form(unit: Unit) -> str:
    """Return the `format` specification of a leak's cost, which needs no plus sign."""
    return unit.form().removeprefix("+")


def cost_text(cost: float, low: float | None, high: float | None, unit: Unit) -> str:
    """Write a cost with its unit and interval, as in `3.1% of ROI (2.2% to 4.0%)`."""
    form = cost_form(unit)
    return (
        f"{cost:{form}} {'of ' * unit.is_percentage}{unit.label} ({interval_text(low, high, form)})"
    )


def leak_sentence(leak: Leak, report: LeakReport) -> str:
    """Say what a leak is and what it costs, and whether it may be luck."""
    cost = cost_text(leak.cost, leak.low, leak.high, UNITS[report.unit])
    doubt = "" if leak.clear else ", which may be luck"
    return f"{leak.text[0].upper()}{leak.text[1:]}: {cost}{doubt}"


def leak_evidence(leak: Leak, report: LeakReport) -> str:
    """Say how the player and the yardstick differ in a leak's spot, and where it costs most."""
    parts = [f"{leak.decisions:,} decision{'s' * (leak.decisions != 1)}"]
    if leak.kind not in ("too big", "too small", "wrong draw") or leak.action == "all-in":
        usual = f"{report.yardstick} {leak.yardstick_frequency:.0%}"
        parts.append(f"{leak.action} {leak.frequency:.0%} of the time, {usual}")
    if leak.depth != ANY:
        parts.append(f"mostly {'' if leak.depth.startswith('under') else 'at '}{leak.depth}")
    if leak.players:
        parts.append("mostly heads-up" if leak.players == 2 else f"mostly {leak.players}-handed")
    if leak.examples:
        parts.append(f"costliest with {', '.join(example.cards for example in leak.examples)}")
    return "; ".join(parts)


def leaks_verdict(report: LeakReport) -> str:
    """Say what all of the player's decisions cost, and whether any leak stands out."""
    if report.cost is None:
        return "No decision was priced."
    total = cost_text(report.cost, report.low, report.high, UNITS[report.unit])
    none_clear = " No leak stands out from luck." * (not any(leak.clear for leak in report.leaks))
    return f"Beside {report.yardstick}'s play, its decisions cost {total} in all.{none_clear}"


def _hand_columns(rows: Sequence[Mistake] | Sequence[LostHand]) -> list[Column]:
    return [
        number_column("Tournament", (row.tournament for row in rows), "d"),
        number_column("Hand", (row.hand for row in rows), "d"),
        text_column("Position", (row.position for row in rows)),
        text_column("Cards", (row.cards for row in rows)),
    ]


def mistakes_table(mistakes: Sequence[Mistake], unit: Unit) -> Table:
    """Return the costliest decisions, with their costs in prize money or in chips."""
    form, counted = (",.2f", "prize money") if unit.is_percentage else (",.0f", "chips")
    intervals = [Cell(interval_text(x.low, x.high, form), x.low, "quiet") for x in mistakes]
    columns = [
        *_hand_columns(mistakes),
        text_column("Board", (row.board for row in mistakes)),
        text_column("Played", (row.action for row in mistakes)),
        text_column("Better", (row.better for row in mistakes)),
        number_column("Cost", (row.cost for row in mistakes), form),
        Column("95% interval", intervals),
    ]
    return Table(f"Costliest decisions, in {counted}", columns)


def worst_hands_table(hands: Sequence[LostHand], unit: Unit) -> Table:
    """Return the hands that lost most."""
    columns = [*_hand_columns(hands), number_column("Chips", (x.chips for x in hands), "+,")]
    if unit.is_percentage:
        columns.append(number_column("Prize money", (x.equity for x in hands), "+,.2f"))
    return Table("Worst hands, luck included", columns)


def winnings_table(name: str, heading: str, rows: Sequence[Winnings], unit: Unit) -> Table:
    """Return what was won in each group of hands."""
    columns = [
        text_column(heading, (row.name for row in rows)),
        number_column("Hands", (row.hands for row in rows), ","),
        number_column("Big blinds", (row.big_blinds for row in rows), "+,.0f"),
    ]
    if unit.is_percentage:
        columns.append(number_column("Prize money", (row.equity for row in rows), "+,.2f"))
    results = [(row.result, row.low, row.high) for row in rows]
    return Table(name, [*columns, *interval_columns(f"Part of {unit.label}", results, unit.form())])
