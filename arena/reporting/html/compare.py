"""Builds the reports of a comparison and of a sweep."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from arena.experiments.compare import CompareResult
from arena.experiments.sweep import SweepPoint, SweepResult
from arena.jobs.results.reader import ResultFolder
from arena.reporting.html.page import Block, Chart, Page, Section, counted, score_text
from arena.reporting.html.reproduce import bot_words, reproduce_section
from arena.reporting.html.run import review_sections, unfinished
from arena.reporting.narration import format_name
from arena.reporting.result_tables import (
    PAIRED_DECIMALS,
    difference_table,
    margin_text,
    params_text,
    sweep_table,
    verdict_text,
)
from arena.reporting.table import (
    Spec,
    Table,
    axis_style,
    interval_columns,
    intervals_drawing,
    number_column,
    prose_column,
)
from arena.review.leaks.saved import saved_leaks
from arena.statistics.units import UNITS, Unit

NAMES = {"compare": "comparison", "sweep": "sweep"}
VERDICTS = {
    "a": "better than",
    "b": "worse than",
    "equal": "equal to",
    "undecided": "too close to call against",
}
MAX_IN_DETAIL = 10  # challengers
MAX_LINES = 10


def _page(
    folder: ResultFolder,
    answer: tuple[str, str],
    sections: Sequence[Section] = (),
    words: Sequence[str] | None = None,
    **facts: str,
) -> Page:
    what, reproduce = NAMES[folder.command], reproduce_section(folder, words)
    replay = "With the result folder, arena replay FOLDER --tournament N plays any one again."
    return Page(
        f"{what.capitalize()}: {format_name(folder.structure)}",
        *answer,
        notices=unfinished(folder, what, "of at most"),
        facts={"Tournaments": f"{folder.figures['tournaments']:,}", **facts},
        sections=[*sections, Section(reproduce.title, [*reproduce.blocks, replay])],
    )


def _field_words(folder: ResultFolder, on_trial: int) -> list[str]:
    words = [word for bot in bot_words(folder)[on_trial:] for word in ("--field", bot)]
    return [*words, "--adjust" if folder.summary["adjust"] else "--no-adjust"]


def _field_note(folder: ResultFolder, on_trial: int) -> str:
    field = dict.fromkeys(bot["name"] for bot in folder.summary["line_up"][on_trial:])
    luck = " The luck of the cards is taken out." * folder.summary["adjust"]
    return f"They played the same deals, in the same seats, against {', '.join(field)}.{luck}"


def _compare_answer(result: CompareResult, unit: Unit) -> tuple[str, str]:
    first, margin = result.comparisons[0], margin_text(result.margin, unit)
    if len(result.comparisons) == 1:
        claim = score_text((first.difference, first.low, first.high), unit, PAIRED_DECIMALS)
        detail = f"{first.a} less {first.b} is {claim}, over {counted(first.deals, 'deal')}."
        return verdict_text(first, margin), detail
    groups = defaultdict(list)
    for pair in result.comparisons:
        groups[VERDICTS[pair.verdict]].append(pair.b)
    parts = [
        f"{verdict} {' and '.join(bots) if len(bots) < 3 else counted(len(bots), 'challenger')}"
        for verdict, bots in groups.items()
    ]
    return f"{first.a} is {'; '.join(parts)}.", f"Equal means to within {margin}."


def compare_page(folder: ResultFolder) -> Page:
    result = TypeAdapter(CompareResult).validate_python(folder.summary)
    pairs, unit, on_trial = result.comparisons, UNITS[result.unit], len(result.comparisons) + 1
    intervals = [(pair.difference, pair.low, pair.high) for pair in pairs]
    names, title = [pair.b for pair in pairs], f"{pairs[0].a} less each challenger"
    form = unit.form(PAIRED_DECIMALS)
    columns = [  # the words, the sign and the colour all speak of the first bot
        prose_column("Verdict", [f"{p.a} is {VERDICTS[p.verdict]} {p.b}" for p in pairs]),
        *interval_columns(f"{pairs[0].a}'s lead in {unit.label}", intervals, form),
        number_column("Deals", [pair.deals for pair in pairs], ","),
        number_column(
            "Variance cut", [p.variance_cut for p in pairs], ",.1f", "Beside two separate runs", "x"
        ),
    ]
    note = _field_note(folder, on_trial) + " The intervals hold together, and allow for stopping."
    parts = [difference_table(pair, unit) for pair in pairs[:MAX_IN_DETAIL] if pair.parts]
    table = Table(title, columns, note, intervals_drawing(title, unit, names, intervals))
    words = [*bot_words(folder)[:on_trial], *_field_words(folder, on_trial)]
    return _page(
        folder,
        _compare_answer(result, unit),
        [Section("Verdicts", [table]), Section("Where it arises", parts)],
        [*words, "--margin", str(result.margin)],
        Challengers=str(len(pairs)),
    )


def _parameter_chart(points: list[SweepPoint], across: str, values: list[Any], unit: Unit) -> Spec:
    """Draw one parameter along the bottom, with a line for each choice of the others."""
    numeric = all(type(value) in (int, float) for value in values)
    values = sorted(values) if numeric else values
    lines: dict[str, dict[Any, SweepPoint]] = defaultdict(dict)
    for point in sorted(points, key=lambda point: -point.gap):
        lines[params_text(point.params, but=across)][point.params[across]] = point
    series = [
        {"name": name}
        | {
            key: [getattr(line[value], field) if value in line else None for value in values]
            for key, field in (("y", "gap"), ("low", "low"), ("high", "high"))
        }
        for name, line in list(lines.items())[:MAX_LINES]
    ]
    x = {"x": values} if numeric else {"x": [*range(len(values))], "xNames": [*map(str, values)]}
    labels = {
        "xLabel": across,
        "yLabel": f"{unit.label} behind the winner",
        "style": axis_style(unit),
    }
    return {"type": "lines", "series": series, "baseline": 0, "dots": True, **x, **labels}


def _sweep_answer(result: SweepResult, unit: Unit) -> tuple[str, str]:
    best = params_text(result.best)
    rivals = sum(not point.dropped for point in result.points) - 1
    close = f"{rivals} of the other points could not be told apart from it." * (rivals > 0)
    if not (retest := result.retest):
        return f"So far, {result.bot} does best with {best}.", close
    gain = score_text((retest.gain, retest.gain_low, retest.gain_high), unit, PAIRED_DECIMALS)
    score = score_text((retest.result, retest.low, retest.high), unit, PAIRED_DECIMALS)
    deals = counted(retest.deals, "fresh deal")
    verdict = "which beats" if retest.gain_low > 0 else "but that is not shown to beat"
    return (
        f"{result.bot} did best with {best}, {verdict} the bot as it was given.",
        f"On {deals} it gained {gain}, and made {score}. {close}",
    )


def sweep_page(folder: ResultFolder) -> Page:
    result = TypeAdapter(SweepResult).validate_python(folder.summary)
    unit, on_trial = UNITS[result.unit], len(result.points) + 1
    axes = {key: [*dict.fromkeys(p.params[key] for p in result.points)] for key in result.best}
    points = result.points
    longest = sorted(axes, key=lambda key: -len(axes[key]))
    views = {
        key: _parameter_chart(points, key, axes[key], unit) for key in longest if len(axes[key]) > 1
    }
    note = f"With 95% intervals. There is a line for each of up to {MAX_LINES} best choices."
    flatter = "The winner was picked for doing well on these deals, so they flatter it."
    blocks: list[Block] = [
        Chart("By parameter", views, note),
        replace(sweep_table(result), note=f"{_field_note(folder, on_trial)} {flatter}"),
    ]
    grid = []
    for key, values in axes.items():
        texts = list(map(str, values))
        grid.append(f"{key}={';'.join(texts) + ';' if ',' in ''.join(texts) else ','.join(texts)}")
    words = [bot_words(folder)[on_trial - 1], *grid, *_field_words(folder, on_trial)]
    sections = [Section("The grid", blocks)]
    return _page(folder, _sweep_answer(result, unit), sections, words, Points=str(len(points)))


def paired_page(folder: ResultFolder, max_hands: int) -> Page:
    """Return the page of a comparison or a sweep, whichever the folder holds."""
    if folder.status in ("running", "stopped"):  # neither leaves its figures
        return _page(folder, ("There is no verdict.", f"The bots: {', '.join(folder.names)}."))
    page = compare_page(folder) if folder.command == "compare" else sweep_page(folder)
    if folder.is_shared or not saved_leaks(folder.path):
        return page
    (*first, reproduce), (review, _) = page.sections, review_sections(folder, max_hands)
    return replace(page, sections=[*first, *review, reproduce])
