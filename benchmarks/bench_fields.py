"""Large fields: their speed beside a sit-and-go's, and the error of their model of ICM."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from harness import Figure, rates_in_turns, ratio

import arena
from arena.config.structure import load_structure
from arena.seats.driver import Driver
from arena.seats.lineup.player import DEFAULT_LINE_UP, load_line_up
from arena.tournament.field_equity import EXACT_TABLES, value_stacks
from arena.tournament.loop import begin, step_tournament

ENTRIES = 30_000  # in each timed run


def decisions(config: str, entrants: int) -> Callable[[], int]:
    options: Any = {"tournaments": ENTRIES // entrants, "workers": 1, "progress": False}
    settings = {"entrants": entrants}
    return lambda: arena.run(None, config, settings=settings, out=False, **options).decisions


def model_errors(entrants: int, tournaments: int) -> Any:
    """Each player's error in each round that uses the model: in percent, and in buy-ins."""
    structure, errors = load_structure("freezeout", {"entrants": entrants}), []
    for seed in range(tournaments):
        driver = Driver(
            structure,
            load_line_up(DEFAULT_LINE_UP),
            seed=seed,
            first=0,
            count=1,
            stop_on_fault=True,
        )
        slot = driver.slots[0]
        begin(driver.setup, driver.batch, slot["head"])
        driver.batch["steps_left"] = 10**12
        while slot["head"]["tables_left"] > EXACT_TABLES:
            equities = []
            for exact in (False, True):
                value_stacks(driver.setup, slot["head"], exact)
                equities.append(slot["equities"][slot["entries"]["place"] == 0].copy())
            gap = abs(equities[0] - equities[1])
            errors.append([100 * gap / equities[1], gap / structure.cost])
            step_tournament(driver.setup, driver.batch, slot["head"])
    return np.concatenate(errors, axis=1)


def figures() -> Iterator[Figure]:
    six, thousand, most = rates_in_turns(
        decisions("sng6", 6), decisions("freezeout", 1000), decisions("freezeout", 10_000)
    )
    yield ratio("Decisions in a freezeout of 1,000", thousand, "sng6", six)
    yield ratio("Decisions in a freezeout of 10,000", most, "sng6", six)
    for entrants, tournaments in ((45, 40), (180, 10), (1000, 2)):
        errors, buy_ins = model_errors(entrants, tournaments)
        detail = f"99th percentile {np.quantile(errors, 0.99):.1f}%, worst {errors.max():.1f}%"
        detail += f" ({buy_ins[errors.argmax()]:.3f} buy-ins); at most {buy_ins.max():.2f} buy-ins"
        yield Figure(
            f"Mean error of the ICM model, {entrants:,} entrants", errors.mean(), "%", detail
        )
