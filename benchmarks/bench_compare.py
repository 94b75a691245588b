"""Whether `arena compare` keeps its promises, by simulation, and what it saves."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator
from typing import Any

from harness import Figure

import arena

QUIET: dict[str, Any] = {"out": False, "progress": False}
TWINS = ("random,stream=1", "random,stream=2")


def false_verdicts(what: str, **options: Any) -> Figure:
    runs = [arena.compare(*TWINS, seed=seed, **options, **QUIET) for seed in range(1000)]
    verdicts = Counter(run.verdict for run in runs)
    played = statistics.median(run.tournaments for run in runs)
    detail = f"{dict(verdicts)}; a median of {played:,.0f} tournaments"
    wrong = 100 * (verdicts["a"] + verdicts["b"]) / len(runs)
    return Figure(f"False verdicts on equal bots, {what}", wrong, "%", detail, at_most=5)


def gaps_found() -> Figure:
    bots, options = ("pushfold", "rock"), {"config": "hyper6", **QUIET}
    field = ["tag", "rock,name=other", "station", "maniac", "pushfold,name=another"]
    rois = [arena.run([b, *field], tournaments=100_000, seed=0, **options)[b].roi for b in bots]
    margin = (rois[0] - rois[1]) / 2
    runs = [
        arena.compare(*bots, margin=margin, adjust=False, seed=n, **options) for n in range(1, 201)
    ]
    found = 100 * sum(run.verdict == "a" for run in runs) / len(runs)
    return Figure("Gaps of twice the margin found", found, "%", f"margin {margin:.3f}", at_least=90)


def runs_needed(pair: Any) -> float:
    """As a multiple of those that the comparison played. Each run gets a plain interval."""
    field, errors = ["tag", "rock", "station", "maniac", "pushfold"], []
    for seed, name in enumerate((pair.a, pair.b)):
        found = arena.run([name, *field], tournaments=pair.deals, seed=seed, **QUIET)[name]
        errors.append(found.roi_high - found.roi_low)
    return float((math.hypot(*errors) / (pair.high - pair.low)) ** 2)


def figures() -> Iterator[Figure]:
    yield false_verdicts("raw", config="hyper6", margin=0.1, adjust=False)
    yield false_verdicts(
        "adjusted", config="hyper6", settings={"seats": 2}, margin=0.2, adjust=True
    )
    to_the_end = {"margin": 0, "tournaments": 1000, "adjust": False}
    yield false_verdicts("with a last look", config="hyper6", **to_the_end)
    yield gaps_found()
    for adjust in (False, True):
        options = {"margin": 0, "tournaments": 20_000, "adjust": adjust, "seed": 2, **QUIET}
        (pair,) = arena.compare("tag,open=0.20", "tag,open=0.25", **options).comparisons
        what = f"Variance cut, open=0.20 against 0.25, {'adjusted' if adjust else 'raw'}"
        detail = (
            f"{pair.difference:+.4f} ({pair.low:+.4f} to {pair.high:+.4f}), {pair.deals:,} deals"
        )
        yield Figure(what, pair.variance_cut, "x", detail, at_least=10 if adjust else None)
    yield Figure(
        "Tournaments that two runs need for that interval", runs_needed(pair), "x", at_least=10
    )
