"""Leaks that charts plant in `champion`: what `arena leaks` finds, and what `compare` measures.

It ends by printing the table of docs/leaks.md, and takes at most four minutes of one core.
BENCH_CHAMPION names a policy file to try in the champion's place. BENCH_DEALS is the size of the
comparison, which is cut if it would not fit in the time; 0 leaves it out.
"""

import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from harness import Figure

import arena
from arena.experiments.compare import Pair

CHAMPION = os.environ.get("BENCH_CHAMPION", "champion")
DEALS, PILOT_DEALS = int(os.environ.get("BENCH_DEALS", 2400)), 50
KEPT = 100
SECONDS = 220  # of CPU time, with some to spare for a pilot that was lucky
LARGE = 3  # points of ROI
QUIET: dict[str, Any] = {"workers": 1, "progress": False}


class Planted(NamedTuple):
    """A chart's one rule, and the kinds of leak that it may rightly be called."""

    street: str
    position: str  # empty: all of them
    facing: str
    action: str
    kinds: tuple[str, ...]

    def chart(self) -> str:
        return f"street,position,facing,action\n{','.join(self[:4])}\n"

    def is_named_by(self, leak: arena.Leak) -> bool:
        same_spot = (leak.street, leak.facing) == (self.street, self.facing)
        return same_spot and self.position in (leak.position, "") and leak.kind in self.kinds


LOOSE, TIGHT, WILD = ("too loose",), ("too tight",), ("too aggressive", "too big")
# Each rule holds for any cards in a common spot, so it costs any sound player dearly.
PLANTED = {
    "Calls every all-in in the big blind": Planted("preflop", "BB", "all-in", "call", LOOSE),
    "Never opens on the button": Planted("preflop", "BTN", "nothing", "fold", TIGHT),
    "Opens any hand all-in in the cutoff": Planted("preflop", "CO", "nothing", "all-in", LOOSE),
    "Folds to every bet on the flop": Planted("flop", "", "raise", "fold", TIGHT),
    "Bets all-in on every flop": Planted("flop", "", "nothing", "all-in", WILD),
}


def _review(bot: str, folder: Path, kept: int = KEPT) -> tuple[arena.LeakReport, float]:
    """Return the leaks of one bot at a table of champions, and the CPU seconds that they took."""
    line_up = [f"{bot},name=it", *[CHAMPION] * 5]
    result = arena.run(line_up, tournaments=kept, seed=2026, out=folder, **QUIET)
    started = time.process_time()
    report = arena.leaks(result, "it", yardstick=CHAMPION, effort=kept / KEPT, **QUIET)
    return report, time.process_time() - started


def _losses(bots: Sequence[str], deals: int) -> list[arena.Comparison]:
    """Compare each bot with the champion on all the deals. An early stop would inflate a loss."""
    options = QUIET | {"tournaments": deals * (len(bots) + 1), "seed": 2027, "out": False}
    with patch.object(Pair, "verdict", lambda *_: "undecided"):
        return arena.compare(CHAMPION, *bots, field=CHAMPION, **options).comparisons


def _deals_that_fit(bots: Sequence[str], deadline: float) -> int:
    for _ in range(2):  # the first may have to compile
        started = time.process_time()
        _losses(bots, PILOT_DEALS)
    now = time.process_time()
    fit = int((deadline - now) / (now - started) * PILOT_DEALS)
    return min(DEALS, max(fit // 100 * 100, PILOT_DEALS))


def _percent(value: float | None, low: float | None, high: float | None) -> str:
    return f"{value:z.1%} ({100 * low:z.1f} to {100 * high:z.1f})"


def _row(planted: str, report: arena.LeakReport, loss: str) -> str:
    cells = [planted, "No leak", "", "", _percent(report.cost, report.low, report.high), loss]
    for first in report.leaks[:1]:
        text = first.text + ", which may be luck" * (not first.clear)
        cells[1:3] = text, _percent(first.cost, first.low, first.high)
    for second in report.leaks[1:2]:
        cells[3] = f"{second.cost:.1%}"
    return f"| {' | '.join(cells)} |"


def figures() -> Iterator[Figure]:
    started = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        _review(CHAMPION, Path(folder, "warm-up"), kept=2)
        own, slowest = _review(CHAMPION, Path(folder, "champion"))
        largest = max((leak.cost for leak in own.leaks), default=0.0)
        yield Figure("The champion's largest leak", 100 * largest, "%", at_most=LARGE)
        bots, reports = [], []
        for number, (name, planted) in enumerate(PLANTED.items()):
            chart = Path(folder, f"chart{number}.csv")
            chart.write_text(planted.chart())
            bots.append(f"{chart},base={CHAMPION}")
            report, seconds = _review(bots[-1], chart.with_suffix(""))
            reports.append(report)
            slowest = max(slowest, seconds)
            named = any(planted.is_named_by(leak) for leak in report.leaks[:1])
            found = "; ".join(f"{leak.text} {leak.cost:.1%}" for leak in report.leaks[:2])
            yield Figure(f"{name}: named first", named, "", found, at_least=1)
        yield Figure(f"The slowest review of {KEPT} tournaments", slowest, "s", at_most=30)
        deals = DEALS and _deals_that_fit(bots, started + SECONDS)
        losses = [""] * len(bots)
        if deals:
            losses = [_percent(x.difference, x.low, x.high) for x in _losses(bots, deals)]
    detail = f"with {deals:,} deals for each comparison"
    yield Figure("All of this", time.process_time() - started, "s", detail, at_most=240)
    print("\n| Planted | Named first | Its cost | The next | All decisions | Loss by `compare` |")
    print("|---|---|---|---|---|---|")
    print(*map(_row, PLANTED, reports, losses), _row("Nothing", own, ""), sep="\n")
