"""What taking out the luck costs and gains, and when it brings a comparison's answer sooner."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from harness import Figure

import arena

TOURNAMENTS = int(os.environ.get("BENCH_TOURNAMENTS", 10_000))
QUIET: dict[str, Any] = {"seed": 1, "workers": 1, "out": False, "progress": False}
PYTHON_BOT = str(Path(__file__).parents[1] / "examples" / "shover.py")
# Two bots, their field, a config, and the share of TOURNAMENTS to play.
COMPARISONS = [
    ("tag,open=0.20", "tag,open=0.25", None, "sng6", 0.4),
    ("champion", "tag", None, "sng6", 0.4),
    ("champion", "tag", "champion", "sng6", 0.3),
    (PYTHON_BOT, "tag", None, "sng6", 0.3),
    ("tag", "rock", None, "omaha", 0.1),
]


def plain_and_adjusted(play: Callable[..., Any], count: int) -> Iterator[tuple[Any, float]]:
    """Yield the result and the CPU seconds of some play, and then of the same with `adjust`."""
    play(tournaments=100, adjust=True, **QUIET)  # to compile
    for adjust in (False, True):
        start = time.process_time()
        result = play(tournaments=count, adjust=adjust, **QUIET)
        yield result, time.process_time() - start


def figures() -> Iterator[Figure]:
    (_, plain), (result, adjusted) = plain_and_adjusted(arena.run, TOURNAMENTS)
    added, detail = 1000 * (adjusted - plain) / TOURNAMENTS, f"{adjusted / plain:.1f}x a plain run"
    yield Figure("Time that adjusting adds to a sit-and-go", added, "ms", detail)
    for bot in result.agents:
        detail = f"ROI {bot.roi:+.1%} ± {bot.roi_high - bot.roi:.1%}, adjusted "
        detail += f"{bot.adjusted_roi:+.1%} ± {bot.adjusted_high - bot.adjusted_roi:.1%}"
        yield Figure(f"Variance cut for {bot.name}", bot.variance_cut, "x", detail)
    for a, b, field, config, share in COMPARISONS:
        # A comparison may stop early, so its time and its variance are both taken for each deal.
        compare = partial(arena.compare, a, b, field=field, config=config, margin=0)
        (raw, plain), (result, adjusted) = plain_and_adjusted(compare, int(share * TOURNAMENTS))
        before, after = raw.comparisons[0], result.comparisons[0]
        cut = after.variance_cut / before.variance_cut
        cost = adjusted / after.deals / (plain / before.deals)
        what = f"Sooner by adjusting: {Path(a).name if a == PYTHON_BOT else a} and {b}"
        detail = f"{config}, {field or 'usual'} field; variance / {cut:.1f}, time x {cost:.1f}"
        yield Figure(what, cut / cost, "x", f"{detail}; {after.deals:,} deals")
