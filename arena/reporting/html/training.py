"""Builds the report of `arena train` or `arena exploit`."""

from arena.config.structure import load_structure
from arena.reporting.html.page import (
    Block,
    Chart,
    Code,
    Page,
    Section,
    counted,
    score_text,
    typeset,
)
from arena.reporting.html.reproduce import settings_block
from arena.reporting.html.run import ENDINGS
from arena.reporting.narration import format_name
from arena.reporting.result_tables import attack_table, checkpoint_table
from arena.reporting.table import Spec, axis_style, figure
from arena.reporting.training_text import ONE_SEED, attack_verdict, response_verdict
from arena.statistics.units import UNITS, Unit
from arena.training.result import TrainResult, break_even

DIAGNOSTICS = {"entropy": "Entropy", "value_loss": "Value loss", "kl": "KL divergence"}


def _answer(result: TrainResult, unit: Unit) -> tuple[str, str]:
    """Return the page's headline, and the sentence under it."""
    if found := result.result:
        claim = score_text((found.value, found.low, found.high), unit)
        return (
            f"A response trained against {found.opponent} makes {claim} at its table.",
            f"That is over {counted(found.tournaments, 'fresh tournament')}. "
            + response_verdict(result),
        )
    if result.attacks and not result.curve:
        return attack_verdict(result), "No response was trained."
    if not result.curve or not result.curve[-1].evaluations:
        return "The policy has not been measured yet.", ""
    first, last = result.curve[0], result.curve[-1]
    now, then = last.evaluations[0], first.evaluations[0]
    return (
        f"After {counted(last.steps, 'step')}, the policy makes "
        f"{score_text((now.value, now.low, now.high), unit)} against a table of {now.opponent}.",
        f"After {counted(first.steps, 'step')}, it made {typeset(figure(then.value, unit.form()))}."
        * (first is not last),
    )


def _curves(result: TrainResult, unit: Unit) -> list[Block]:
    axis = {"type": "lines", "x": [point.steps for point in result.curve], "xLabel": "Steps"}
    found = [{e.opponent: e for e in point.evaluations} for point in result.curve]
    series = [
        {"name": f"against {name}"}
        | {
            key: [getattr(each[name], field) if name in each else None for each in found]
            for key, field in (("y", "value"), ("low", "low"), ("high", "high"))
        }
        for name in dict.fromkeys(name for each in found for name in each)
    ]
    labels = {"yLabel": unit.label, "style": axis_style(unit), "baseline": break_even(result)}
    curve: Spec = axis | labels | {"series": series, "dots": True}
    note = f"Each checkpoint in one seat, and a bot in the others, with 95% intervals. {ONE_SEED}"
    views: dict[str, Spec] = {}
    for key, label in DIAGNOSTICS.items():
        values = [getattr(point, key) for point in result.curve]
        if any(value is not None for value in values):
            views[label] = axis | {"series": [{"y": values}], "yLabel": label, "style": ""}
    health = [Chart("Diagnostics", views, "Means since the checkpoint before.")] * bool(views)
    return [Chart("Learning curve", {"": curve}, note), *health]


def training_page(result: TrainResult) -> Page:
    """Return the page of a training folder, finished or not."""
    structure, unit = load_structure(result.settings), UNITS[result.unit]
    progress = f"It got through {result.steps:,} of {counted(result.total_steps, 'step')}."
    record = {"seed": result.seed, "device": result.device, **result.options}
    record["opponents"] = "self-play" if result.self_play else " ".join(result.opponents)
    reproduce: list[Block] = [
        Code("The command", result.command),
        Code("The record", "\n".join(f"{key:14} {value}" for key, value in record.items())),
        settings_block(structure.settings),
    ]
    learning = [*_curves(result, unit), checkpoint_table(result)] if result.curve else []
    attacks: list[Block] = [attack_table(result)] if result.attacks else []
    sections = {"Simple attacks": attacks, "Learning": learning, "Reproduce": reproduce}
    return Page(
        f"{'Best response' if result.kind == 'exploit' else 'Training'}: {format_name(structure)}",
        *_answer(result, unit),
        notices=[f"This training {end}. {progress}" for end in [ENDINGS.get(result.status)] if end],
        facts={
            "Steps": f"{result.steps:,}",
            "Seconds": f"{result.seconds:,.0f}",
            "Checkpoints": f"{len(result.curve):,}",
        },
        sections=[Section(title, blocks) for title, blocks in sections.items() if blocks],
    )
