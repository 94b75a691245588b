"""A job, and playing one batch of it. A batch's outcome depends on nothing but its numbers."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena.config.structure import Structure
from arena.history.phh import PhhWriter, toml
from arena.history.played import PlayedHand
from arena.jit import Kernel
from arena.seats.driver import Driver
from arena.seats.player import LineUp


@dataclass(frozen=True)
class Job:
    structure: Structure
    line_up: LineUp
    seed: int
    stop_on_fault: bool
    keep_below: int  # the hands of tournaments with a lower number are kept


@dataclass
class Outcome:
    """Of consecutive tournaments."""

    first: int
    count: int
    rows: Any  # a `Result` for each entry, in order
    hands: int
    equity: Any  # by level and bot: the sum over entries, in `EQUITY_UNITS`
    levels_reached: Any
    histories: dict[int, str] = field(default_factory=dict)
    seconds: float = 0.0


def play_batch(
    job: Job, first: int, count: int, stopping: Callable[[], bool] = lambda: False
) -> Outcome | None:
    """None if it was stopped."""
    started = time.perf_counter() - Kernel.seconds_loading
    kept: dict[int, list[PlayedHand]] = defaultdict(list)
    driver = Driver(
        job.structure,
        job.line_up,
        seed=job.seed,
        first=first,
        count=count,
        stop_on_fault=job.stop_on_fault,
        record_below=job.keep_below,
        on_hand=lambda hand: kept[hand.tournament].append(hand),
    )
    if not driver.play(stopping):
        return None
    block, bots = driver.block, len(job.line_up.players)
    equity = block["level_equity"].reshape(-1, bots)
    equity = equity + np.cumsum(block["final_equity"].reshape(-1, bots), axis=0)
    agents = driver.results["agent"].reshape(count, -1)
    return Outcome(
        first=first,
        count=count,
        rows=driver.results.copy(),
        hands=int(driver.batch["hands"]),
        equity=equity[:-1],
        levels_reached=block["levels_reached"][0].copy(),
        histories={n: _history(job, hands, agents[n - first]) for n, hands in kept.items()},
        seconds=time.perf_counter() - Kernel.seconds_loading - started,
    )


def _history(job: Job, hands: list[PlayedHand], agents: Any) -> str:
    """A tournament as a PHH file of many hands."""
    writer, players = PhhWriter(job.structure), job.line_up.players
    names = [toml(f"{players[agent].name} #{i}") for i, agent in enumerate(agents.tolist())]
    hands.sort(key=lambda hand: (hand.number, hand.table))
    return "\n".join(f"[{i}]\n{writer.text(hand, names)}" for i, hand in enumerate(hands, 1))
