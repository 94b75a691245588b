"""The tables that appear both in the terminal and in the report, each built once.

A function that returns a list returns an empty one when the result has nothing for its table.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from arena.jobs.results.league_result import Standing
from arena.jobs.results.result import AgentResult
from arena.reporting.table import (
    MISSING,
    Cell,
    Column,
    Table,
    interval_columns,
    intervals_drawing,
    number_column,
    text_column,
)
from arena.statistics.tracker import ALL, RATES, Stats, StatsLine
from arena.statistics.units import ROI, UNITS, Interval, Unit
from arena.wording import ordinal

if TYPE_CHECKING:  # a plain run need not import the other jobs
    from arena.experiments.compare import Comparison
    from arena.experiments.sweep import SweepResult
    from arena.training.result import TrainResult

Bots = Sequence[AgentResult]

MAX_CHARTED = 100  # bots
MAX_IN_DETAIL = 12  # bots; with more, the page folds the lesser tables and breakdowns are left out
MAX_PLACES = 10  # that are each given a column
PAIRED_DECIMALS = 2  # comparisons and sweeps measure small differences
RATE_NAMES = ("VPIP", "PFR", "3-bet", "C-bet", "Fold to it", "Check-raise", "Aggr.", "WTSD", "W$SD")


def ranked(bots: Bots, unit: Unit) -> list[AgentResult]:
    """Return the bots that played, best first."""
    return sorted((bot for bot in bots if bot.entries), key=lambda bot: -(unit.score(bot)[0] or 0))


def place_groups(entrants: int) -> dict[str, slice]:
    """Return the finishing places by label: one by one at a table, in growing groups in a field."""
    ends = list(range(entrants + 1))
    if entrants > MAX_PLACES:
        steps = (1, 3, 9, 27, 100, 300, 1000, 3000)
        ends = [0, *(end for end in steps if end < entrants), entrants]
    return {
        ordinal(end) if end == start + 1 else f"{start + 1}-{end}": slice(start, end)
        for start, end in pairwise(ends)
    }


def bot_column(bots: Iterable[AgentResult]) -> Column:
    """Return the column of the bots' names, in which the page marks any that sat out."""
    cells = [Cell(b.name, b.name, mark="sat out" * (b.sat_out_from is not None)) for b in bots]
    return Column("Bot", cells, kind="bot")


def field_column(bots: Bots, title: str, field: str, form: str, hint: str = "") -> Column:
    """Return a column of one field of each bot's result."""
    return number_column(title, (getattr(bot, field) for bot in bots), form, hint)


def unless_zero(column: Column) -> list[Column]:
    """Return a list of the column, which is empty if all its values are zero or missing."""
    return [column] if any(cell.key for cell in column.cells) else []


def _page_only(*columns: Column) -> list[Column]:
    return [replace(column, page_only=True) for column in columns]


def _ranking(
    name: str, bots: Bots, unit: Unit, scores: list[Interval], columns: list[Column], note: str
) -> Table:
    """Return a table of bots, best first, with their ranks, their names and then `columns`."""
    ranks = replace(text_column("#", range(1, len(bots) + 1)), page_only=True)
    names = [bot.name for bot in bots[:MAX_CHARTED]]
    drawing = intervals_drawing(f"{unit.label}, with 95% intervals", unit, names, scores)
    columns = [ranks, bot_column(bots), *columns]
    return Table(name, columns, note, drawing, folded=len(bots) > MAX_IN_DETAIL)


def _league_columns(bots: Sequence[Standing]) -> list[Column]:
    chances = [bot.rank_chances[bot.rank - 1] if bot.rank_chances else None for bot in bots]
    return [
        number_column("This rank", chances, ".0%", "The chance that this is its true rank"),
        field_column(bots, "Rating", "rating", ".0f", "From finishing order, as Elo"),
        field_column(bots, "Run-off", "run_off_rank", "d", "Its rank if the worst leave in turn"),
        field_column(bots, "Entries", "entries", ","),
    ]


def _tournament_columns(bots: Bots) -> list[Column]:
    columns = [
        field_column(bots, "In the money", "itm", ".1%"),
        field_column(bots, "Wins", "wins", ".1%"),
        field_column(bots, "Bubble", "bubble", ".1%", "One place short of the money"),
        *unless_zero(field_column(bots, "Bounties", "bounties", ",.2f")),
    ]
    if any(bot.buy_ins > bot.entries for bot in bots):
        each = [bot.buy_ins / bot.entries if bot.entries else None for bot in bots]
        columns.append(number_column("Buy-ins each", each, ".2f"))
    return columns


def standings_table(bots: Bots, unit: Unit) -> Table:
    """Return the main table of a run or a league. `bots` are best first."""
    scores = [unit.score(bot) for bot in bots]
    columns = interval_columns(unit.label, scores, unit.form())
    has_places = any(bot.places for bot in bots)
    details = (
        _tournament_columns(bots) if has_places else [field_column(bots, "Hands", "hands", ",")]
    )
    if league := [bot for bot in bots if isinstance(bot, Standing)]:
        columns += _league_columns(league) + _page_only(*details)
    elif has_places:
        columns += [field_column(bots, "Prize money", "prize", ",.2f"), *details]
        columns += _page_only(field_column(bots, "Entries", "entries", ","))
    else:
        columns += [number_column("Chips won", (b.prize - b.paid for b in bots), "+,.0f"), *details]
    columns += _page_only(*unless_zero(field_column(bots, "Faults", "faults", ",")))
    note = f"{unit.meaning} Click a heading to sort, or a bot's dot to colour it in the charts."
    table = _ranking("Standings", bots, unit, scores, columns, note)
    ranks, *others = table.columns
    return replace(table, columns=[replace(ranks, page_only=not league), *others], folded=False)


def _best_first(score: float | None) -> float:
    return math.inf if score is None else -score


def luck_tables(bots: Bots, unit: Unit) -> list[Table]:
    """Return the scores without the luck of a spin's jackpots, and without that of the cards.

    Each table ranks the bots by its own figure.
    """
    tables = []
    if any(bot.mean_multiplier_roi is not None for bot in bots):
        bots = sorted(bots, key=lambda bot: _best_first(bot.mean_multiplier_roi))
        scores = [
            (b.mean_multiplier_roi, b.mean_multiplier_low, b.mean_multiplier_high) for b in bots
        ]
        columns = interval_columns(ROI.label, scores, ROI.form())
        name = "At the mean multiplier, without the jackpots' luck"
        note = "As if every prize pool had been the mean one. Rare jackpots swamp the raw ROI."
        tables.append(_ranking(name, bots, ROI, scores, columns, note))
    if any(bot.adjusted_roi is not None for bot in bots):
        bots = sorted(bots, key=lambda bot: _best_first(unit.score(bot, adjusted=True)[0]))
        scores = [unit.score(bot, adjusted=True) for bot in bots]
        cuts = [bot.variance_cut for bot in bots]
        columns = [
            field_column(bots, unit.label, unit.fields[0], unit.form()),
            *interval_columns("Adjusted", scores, unit.form()),
            number_column("Variance cut", cuts, ",.1f", "Raw variance over adjusted variance", "x"),
        ]
        note = "The same quantity, measured more sharply by taking out the luck of the cards."
        tables.append(_ranking("Without the luck of the cards", bots, unit, scores, columns, note))
    return tables


def _tracker_table(
    name: str, label: str, rows: list[tuple[str, str, StatsLine]], who: str
) -> Table:
    names, labels, lines = zip(*rows, strict=True)
    columns = [
        replace(text_column(who, names), kind="bot" if who == "Bot" else "text"),
        text_column(label, labels),
        number_column("Hands", (line.hands for line in lines), ","),
        *(
            number_column(title, (line.rates[key] for line in lines), ".1%")
            for title, key in zip(RATE_NAMES, RATES, strict=True)
        ),
    ]
    return Table(name, columns, folded=len(rows) > MAX_IN_DETAIL)


def tracker_tables_of(
    stats: Mapping[str, Stats], in_detail: Sequence[str], who: str
) -> list[Table]:
    """Return some players' statistics, and those of a few by position and depth."""
    if not stats:
        return []
    rows = [(name, each.style or MISSING, each.lines[0]) for name, each in stats.items()]
    tables = [_tracker_table("Tracker statistics", "Style", rows, who)]
    for by, across in (("position", "depth"), ("depth", "position")) if in_detail else ():
        rows = [
            (name, getattr(line, by), line)
            for name in in_detail
            for line in stats[name].lines[1:]
            if getattr(line, across) == ALL
        ]
        tables.append(replace(_tracker_table(f"By {by}", by.title(), rows, who), folded=True))
    return tables


def tracker_tables(bots: Bots) -> list[Table]:
    """Return the tracker statistics over all hands, and for a few bots by position and depth."""
    stats = {bot.name: bot.stats for bot in bots if bot.stats}
    return tracker_tables_of(stats, list(stats) if len(stats) <= MAX_IN_DETAIL else [], "Bot")


def fault_tables(bots: Bots) -> list[Table]:
    """Return the count of each kind of fault, for the bots that had any."""
    if not (faulty := [bot for bot in bots if bot.faults_by_kind or bot.sat_out_from is not None]):
        return []
    kinds = sorted({kind for bot in faulty for kind in bot.faults_by_kind})
    columns = [
        bot_column(faulty),
        *(
            number_column(kind.capitalize(), [b.faults_by_kind.get(kind, 0) for b in faulty], ",")
            for kind in kinds
        ),
        field_column(faulty, "Sat out from tournament", "sat_out_from", ","),
        *unless_zero(field_column(faulty, "Tournaments missed", "tournaments_missed", ",")),
    ]
    note = (
        "After a fault, and for a bot that sits out, the house checks or folds. Tournaments are "
        "not played in order, so a bot may have missed some before the last that it played."
    )
    return [Table("Faults by kind", columns, note)]


def verdict_text(pair: "Comparison", margin: str) -> str:
    """Return a comparison's verdict as a sentence."""
    if pair.identical:
        return f"{pair.a} and {pair.b} are equal: they played every deal the same."
    return {
        "a": f"{pair.a} is better than {pair.b}.",
        "b": f"{pair.b} is better than {pair.a}.",
        "equal": f"{pair.a} and {pair.b} are equal, to within {margin}.",
        "undecided": f"Undecided: it takes more tournaments to tell {pair.a} from {pair.b}.",
    }[pair.verdict]


def margin_text(margin: float, unit: Unit) -> str:
    """Return a comparison's margin with its unit, and without a sign."""
    return f"{margin:{unit.form(PAIRED_DECIMALS)}} {unit.label}".removeprefix("+")


def difference_table(pair: "Comparison", unit: Unit) -> Table:
    """Return the kinds of hand in which the difference between two bots arises."""
    scores = [(part.difference, part.low, part.high) for part in pair.parts]
    columns = [
        text_column("By", (part.by for part in pair.parts)),
        text_column("Spot", (part.bucket for part in pair.parts)),
        *interval_columns(unit.label, scores, unit.form(PAIRED_DECIMALS)),
    ]
    title, names = f"{pair.a} less {pair.b}", [f"{p.by}: {p.bucket}" for p in pair.parts]
    note = (
        "A deal counts towards the spot in which the two first acted differently. "
        "Each of the three ways of splitting the deals adds up to the whole difference."
    )
    return Table(title, columns, note, intervals_drawing(title, unit, names, scores))


def params_text(params: dict[str, Any], but: str = "") -> str:
    """Return a sweep's parameters as `key=value` pairs, leaving out the one named by `but`."""
    return ", ".join(f"{key}={value}" for key, value in params.items() if key != but)


def sweep_table(result: "SweepResult", max_points: int | None = None) -> Table:
    """Return how far each point of a sweep is behind the winner, best first."""
    unit = UNITS[result.unit]
    points = sorted(result.points, key=lambda point: (point.dropped, -point.gap))[:max_points]
    scores = [(point.gap, point.low, point.high) for point in points]
    columns = [
        *(text_column(key, [point.params[key] for point in points]) for key in result.best),
        *interval_columns(f"{unit.label} behind", scores, unit.form(PAIRED_DECIMALS)),
        number_column("Deals", (point.deals for point in points), ","),
        text_column("Dropped early", ("yes" * point.dropped for point in points)),
    ]
    names = [params_text(point.params) for point in points]
    drawing = intervals_drawing(f"{unit.label} behind the winner", unit, names, scores)
    return Table("Every point", columns, drawing=drawing)


def checkpoint_table(result: "TrainResult") -> Table:
    """Return how the policy did against each opponent at the last checkpoint of training."""
    unit, evaluations = UNITS[result.unit], result.curve[-1].evaluations
    names = [each.opponent for each in evaluations]
    scores = [(each.value, each.low, each.high) for each in evaluations]
    columns = [
        text_column("Against a table of", names),
        *interval_columns(unit.label, scores, unit.form()),
        number_column("Tournaments", (each.tournaments for each in evaluations), ","),
    ]
    drawing = intervals_drawing(unit.label, unit, names, scores)
    return Table("The last checkpoint", columns, drawing=drawing)


def attack_table(result: "TrainResult") -> Table:
    """Return what each simple attack won at a table of the bot that `exploit` was set on."""
    unit, attacks = UNITS[result.unit], result.attacks
    names, scores = [each.name for each in attacks], [(a.value, a.low, a.high) for a in attacks]
    columns = [
        text_column("Attack", names),
        *interval_columns(unit.label, scores, unit.form()),
        number_column("Tournaments", (each.tournaments for each in attacks), ","),
    ]
    drawing = intervals_drawing(unit.label, unit, names, scores)
    return Table(f"Simple attacks on {result.target}", columns, drawing=drawing)


def rule_tables(bots: Bots) -> list[Table]:
    """Return a table for each chart, of how often each of its rules decided."""
    tables = []
    for bot, rules in ((bot, bot.rules) for bot in bots if bot.rules):
        several = len({rule.file for rule in rules}) > 1
        lines = [f"{rule.file} {rule.line}" if several else rule.line for rule in rules]
        fired = [
            Cell(f"{rule.fired:,}", rule.fired) if rule.fired else Cell("never", 0, "bad")
            for rule in rules
        ]
        columns = [
            text_column("Line", lines),
            text_column("Rule", [rule.rule for rule in rules]),
            number_column(
                "Reached",
                [rule.reached for rule in rules],
                ",",
                "Decisions that fitted all but its hands, and that no earlier rule took",
            ),
            Column("Fired", fired, "Decisions that it made"),
        ]
        tables.append(Table(f"Rules of {bot.name}", columns))
    return tables
