"""Leaks that charts plant in `champion`: what `arena leaks` finds, and what `compare` measures.

Each line is a row of the table in docs/leaks.md. BENCH_TOURNAMENTS is the size of each comparison.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from harness import Figure

import arena

KEPT = 100
COMPARED = int(os.environ.get("BENCH_TOURNAMENTS", 24_000))
QUIET: dict[str, Any] = {"workers": 1, "progress": False}
HEADING = "street,position,facing,hands,action"


class Planted(NamedTuple):
    """A chart's one rule, and the fields by which its leak must be named."""

    rule: str
    street: str
    position: str
    facing: str
    kind: str


PLANTED = {
    "calls every all-in in the big blind": Planted(
        ",BB,all-in,,call", "preflop", "BB", "all-in", "too loose"
    ),
    "never opens on the button": Planted(
        ",BTN,nothing,,fold", "preflop", "BTN", "nothing", "too tight"
    ),
    "opens any two cards in the cutoff": Planted(
        ",CO,nothing,,raise 3bb", "preflop", "CO", "nothing", "too loose"
    ),
    "folds to every bet on the flop": Planted(
        "flop,,raise,,fold", "flop", "any", "raise", "too tight"
    ),
    "calls every bet on the river": Planted(
        "river,,raise,,call", "river", "any", "raise", "too loose"
    ),
}


def _percent(value: float, low: float | None, high: float | None) -> str:
    return f"{value:.1%} ({low:.1%} to {high:.1%})"


def _review(bot: str, folder: Path) -> tuple[arena.LeakReport, float]:
    """Return the leaks of one bot at a table of champions, and the CPU seconds that they took."""
    line_up = [f"{bot},name=it", *["champion"] * 5]
    result = arena.run(line_up, tournaments=KEPT, seed=2026, out=folder, **QUIET)
    started = time.process_time()
    return arena.leaks(result, "it", **QUIET), time.process_time() - started


def _is_named(leak: arena.Leak, planted: Planted) -> bool:
    same_place = planted.position in (leak.position, "any")
    return same_place and (leak.street, leak.facing, leak.kind) == (
        planted.street,
        planted.facing,
        planted.kind,
    )


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        own, _ = _review("champion", Path(folder, "champion"))
        largest = max((leak.cost for leak in own.leaks), default=0.0)
        detail = f"all decisions {_percent(own.cost or 0, own.low, own.high)}"
        yield Figure("champion: its largest leak", 100 * largest, "%", detail, at_most=2)
        seconds = []
        for number, (name, planted) in enumerate(PLANTED.items()):
            chart = Path(folder, f"chart{number}.csv")
            chart.write_text(f"{HEADING}\n{planted.rule}\n")
            bot = f"{chart},base=champion"
            report, spent = _review(bot, chart.with_suffix(""))
            seconds.append(spent)
            first = report.leaks[0] if report.leaks else None
            found = f"{first.text}: {_percent(first.cost, first.low, first.high)}" if first else ""
            named = first is not None and _is_named(first, planted)
            yield Figure(f"{name}: named first", named, "", found, at_least=1)
            yield Figure(
                "  all its decisions",
                100 * (report.cost or 0),
                "%",
                _percent(report.cost or 0, report.low, report.high),
            )
            if COMPARED:
                yield _measured_loss(bot)
        yield Figure(f"{KEPT} tournaments, on one core: at most", max(seconds), "s", at_most=30)


def _measured_loss(bot: str) -> Figure:
    """Return the ROI that a bot loses beside the champion, over a fixed number of tournaments."""
    options = QUIET | {"tournaments": COMPARED, "seed": 2027, "out": False}
    result = arena.compare("champion", bot, field="champion", **options)
    loss = result.comparisons[0]
    detail = f"{_percent(loss.difference, loss.low, loss.high)}, over {loss.deals:,} deals"
    return Figure("  its loss, by compare", 100 * loss.difference, "%", detail)
