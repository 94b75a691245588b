"""Whether `arena compare` keeps its promises, by simulation, and what it saves."""

import statistics
from collections import Counter
from collections.abc import Iterator
from typing import Any

from harness import Figure

import arena

QUIET: dict[str, Any] = {"out": False, "progress": False}
QUICK: dict[str, Any] = {**QUIET, "config": "hyper6"}


def figures() -> Iterator[Figure]:
    twins = ("random,stream=1", "random,stream=2")
    runs = [arena.compare(*twins, margin=0.1, seed=seed, **QUICK) for seed in range(1000)]
    verdicts = Counter(run.verdict for run in runs)
    played = statistics.median(run.tournaments for run in runs)
    detail = f"{dict(verdicts)}; a median of {played:,.0f} tournaments"
    yield Figure(
        "False verdicts on equal bots", (verdicts["a"] + verdicts["b"]) / 10, "%", detail, at_most=5
    )

    bots = ("pushfold", "rock")
    field = ["tag", "rock,name=other", "station", "maniac", "pushfold,name=another"]
    better, worse = (
        arena.run([bot, *field], tournaments=200_000, seed=0, **QUICK)[bot] for bot in bots
    )
    gap = better.roi - worse.roi
    found = sum(
        arena.compare(*bots, margin=gap / 2, seed=n, **QUICK).verdict == "a" for n in range(1, 201)
    )
    yield Figure(
        "Gaps of twice the margin found", found / 2, "%", f"the gap is {gap:.3f}", at_least=90
    )

    for adjust in (False, True):
        result = arena.compare(
            "tag,open=0.20",
            "tag,open=0.25",
            margin=0,
            tournaments=20_000,
            adjust=adjust,
            seed=1,
            **QUIET,
        )
        what = f"Variance cut, open=0.20 against 0.25, {'with' if adjust else 'without'} --adjust"
        pair = result.comparisons[0]
        yield Figure(
            what, pair.variance_cut, "x", f"{pair.deals:,} deals", at_least=10 if adjust else None
        )
