"""How fast and how exact `arena.solve` is, and how fast and how close to it `nash` is."""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import REPEATS, Figure, rate, ratio

import arena
from arena.bot.card import FULL_DECK
from arena.calculators.push_fold.all_ins import DEALT, HANDS
from arena.calculators.push_fold.table import PushFoldTable
from arena.cards.ranges import parse_range
from arena.jit.decorator import dispatcher_for
from arena_agents import nash

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from nash_ranges import SEED, random_table, short_spots, view_at

TABLES = 200
HOLES = [min(parse_range(hand)) for hand in HANDS]


def fresh_tables(seats: range, count: int) -> list[PushFoldTable]:
    """Uneven stacks, antes and payouts, from a seed that `nash` was not fitted to."""
    rng, tables = np.random.default_rng(SEED + 1), []
    while len(tables) < count:
        table = random_table(rng)
        tables += [table] * (table.seats in seats)
    return tables


def timed_solve(table: PushFoldTable) -> tuple[float, float]:
    start, forced = time.process_time(), ("ante", "big_blind_ante", "small_blind")
    solution = arena.solve(table.stacks, table.payouts, **{k: getattr(table, k) for k in forced})
    return time.process_time() - start, solution.exploitability


def solver_figures() -> Iterator[Figure]:
    arena.solve([10, 10], [65, 35])  # loads the tables and the compiled ICM
    tables = fresh_tables(range(3, 7), TABLES)
    seconds, exploitability = zip(*map(timed_solve, tables), strict=True)
    what, worst = "Exploitability, 3-6 seats: the worst", 1e6 * max(exploitability)
    yield Figure(what, worst, "ppm", f"of the pool, at {TABLES} tables", at_most=500)
    six = [s for s, table in zip(seconds, tables, strict=True) if table.seats == 6]
    detail = f"median {statistics.median(six):.2f} s, of {len(six)}"
    yield Figure("A six-seat solve: the slowest", max(six), "s", detail, at_most=2)
    nine = [timed_solve(table)[0] for table in fresh_tables(range(9, 10), REPEATS)]
    yield Figure("A nine-seat solve", statistics.median(nine), "s")


def nash_errors(tables: list[PushFoldTable]) -> Any:
    """A decision's chance of being the worse action, and the big blinds that it loses."""
    act: Callable[..., int] = dispatcher_for(nash.function, nash.code[0])
    params = np.frombuffer(bytearray(nash.pack({"short": 20.0})), nash.params_dtype)[0]
    errors, chances = [], []
    for table in tables:
        for node, gains, chance in short_spots(table):
            view, plays = view_at(table, node), []
            view.rules.deck = FULL_DECK
            for view.hole in HOLES:
                plays.append(arena.Action(act(view, params, np.zeros(nash.memory))))
            wrong = np.array([play == arena.Action.all_in() for play in plays]) != (gains > 0)
            errors.append([wrong @ DEALT, (wrong * np.abs(gains)) @ DEALT])
            chances.append(chance)
    return np.average(errors, axis=0, weights=chances)


def hands_a_second(bot: str) -> float:
    options: Any = {"tournaments": 2000, "workers": 1, "out": False, "progress": False}
    return rate(lambda: arena.run(bot, "sng6", **options).hands)


def nash_figures() -> Iterator[Figure]:
    for name, seats in {"2": range(2, 3), "3-9": range(3, 10)}.items():
        wrong, lost = nash_errors(fresh_tables(seats, TABLES))
        detail = f"it loses {lost:.4f} BB a decision"
        yield Figure(f"`nash` agrees with the solver, {name} seats", 100 - 100 * wrong, "%", detail)
    yield ratio("Hands of six `nash`", hands_a_second("nash"), "`tag`", hands_a_second("tag"), 0.25)


def figures() -> Iterator[Figure]:
    yield from solver_figures()
    yield from nash_figures()
