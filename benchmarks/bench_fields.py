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

ENTRIES = 200_000  # in each timed run


def play(config: str, entrants: int) -> Any:
    options: Any = {"tournaments": ENTRIES // entrants, "workers": 1, "progress": False}
    return arena.run(None, config, settings={"entrants": entrants}, out=False, **options)


def hands(config: str, entrants: int) -> Callable[[], int]:
    return lambda: play(config, entrants).hands


def decisions_a_hand(config: str, entrants: int) -> float:
    result = play(config, entrants)
    return result.decisions / result.hands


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
    thousand, most, nine, six = rates_in_turns(
        hands("freezeout", 1000), hands("freezeout", 10_000), hands("sng9", 9), hands("sng6", 6)
    )
    in_field = decisions_a_hand("freezeout", 1000)
    for config, seats, theirs in (("sng9", 9, nine), ("sng6", 6, six)):
        yield ratio("Hands of a 1,000-entrant freezeout", thousand, config, theirs, 0.7)
        usual = decisions_a_hand(config, seats)
        detail = f"{in_field:.1f} a hand; {config} {usual:.1f}"
        yield Figure("Its decisions", thousand * in_field / (theirs * usual), "x", detail)
    yield Figure("Cost of a hand, 10,000 entrants against 1,000", thousand / most, "x", at_most=1.3)
    for entrants, tournaments in ((45, 40), (180, 10), (1000, 2)):
        errors, buy_ins = model_errors(entrants, tournaments)
        detail = f"99th percentile {np.quantile(errors, 0.99):.1f}%, worst {errors.max():.1f}%"
        detail += f" ({buy_ins[errors.argmax()]:.3f} buy-ins); at most {buy_ins.max():.2f} buy-ins"
        yield Figure(
            f"Mean error of the ICM model, {entrants:,} entrants", errors.mean(), "%", detail
        )
