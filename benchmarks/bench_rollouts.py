"""Rollouts from a view against `tag`, and what the example rollout bot wins with them."""

import os
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from harness import Figure, rates_in_turns

import arena

EXAMPLE = Path(__file__).parents[1] / "examples" / "rollout_bot.py"
TOURNAMENTS = int(os.environ.get("BENCH_TOURNAMENTS", 800))
OPTIONS: dict[str, Any] = {"seed": 2026, "out": False, "progress": False, "workers": 1}


def spots(count: int) -> list[arena.View]:
    """Return evenly spaced decisions from sit-and-gos between six `tag` bots."""
    views = []

    class Watched(arena.Agent):
        def __init__(self) -> None:
            self.tag = arena.load_agent("tag")

        def act(self, view: arena.View) -> arena.Action:
            views.append(view)
            return self.tag.act(view)

    arena.run(Watched, tournaments=10, **OPTIONS)
    return views[:: len(views) // count]


def figures() -> Iterator[Figure]:
    views = spots(200)
    for view in views:  # some code is compiled only when a spot first needs it
        arena.action_values(view, samples=20)
    turns = {samples: cycle(views) for samples in (1000, 100)}

    def roll_out(samples: int) -> float:
        return samples * len(arena.action_values(next(turns[samples]), samples=samples))

    def whole_hands() -> float:
        return arena.run("tag", tournaments=500, **OPTIONS).hands

    usual, few, hands = rates_in_turns(lambda: roll_out(1000), lambda: roll_out(100), whole_hands)
    beside = f"arena.run plays {hands:,.0f} hands/s"
    yield Figure("rollouts against tag, 1,000 deals a spot", usual, "/s", beside, 300_000)
    yield Figure("rollouts against tag, 100 deals a spot", few, "/s")

    bots = [f"{EXAMPLE},name=rollouts", *["tag"] * 5]
    won = arena.run(bots, tournaments=TOURNAMENTS, **OPTIONS)["rollouts"]
    detail = f"{won.roi_low:+.1%} to {won.roi_high:+.1%}, over {won.entries:,} tournaments"
    yield Figure("the example's ROI against five tag", 100 * won.roi, "%", detail)
