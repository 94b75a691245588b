"""Fit arena/tournament/luck/weights.py. Any weights are unbiased: good ones remove more luck."""

from pathlib import Path
from typing import Any

import numpy as np

from arena.config.structure import load_structure
from arena.seats.driver import Driver
from arena.seats.isolation.load import load_entrants
from arena.seats.lineup.player import DEFAULT_LINE_UP
from arena.tournament.luck import terms as term
from arena.tournament.luck import weights as luck_weights

SEED, BATCH = 7_000_001, 1000
PULL = 30.0  # towards zero, in squared buy-ins
FIELDS = (
    ("sng6", DEFAULT_LINE_UP, 24),
    ("sng6", ("tag", "tag,open=0.35,name=wide", "odds", "station", "rock,play=0.2", "maniac"), 6),
    ("sng9", ("tag", "rock", "pushfold", "odds", "maniac,play=0.4", "station,play=0.4"), 3),
)
# These depend on the bot and on the format, so they are left to each run's own fit.
FITTED = np.r_[term.ALL_IN, term.FLOP : term.BY_STACK]
SOURCE = '''\
"""What each of `terms` is worth to most bots. Written by scripts/luck_weights.py."""

import numpy as np

# fmt: off
WEIGHTS = np.array([
{}])
# fmt: on
'''


def source_of(weights: Any) -> str:
    starts = [term.FLOP, *range(term.HITS, term.HOLES, term.HIT_KINDS)]
    rows = np.split(weights, [*starts, *range(term.HOLES, term.DETAILS, term.HOLE_KINDS)])
    return SOURCE.format("".join(f"   {''.join(f' {w:.3f},' for w in row)}\n" for row in rows))


def main() -> None:
    sums: Any = 0
    for seed, (config, bots, batches) in enumerate(FIELDS, SEED):
        structure, line_up = load_structure(config), load_entrants(bots, False, False, Path())
        for first in range(0, batches * BATCH, BATCH):
            driver = Driver(
                structure,
                line_up,
                seed=seed,
                first=first,
                count=BATCH,
                stop_on_fault=True,
                adjust=True,
            )
            driver.play()
            luck, rows = driver.block["luck"]["terms"][0], driver.results
            means = np.bincount(rows["agent"], rows["prize"]) / np.bincount(rows["agent"])
            samples = np.c_[luck[:, FITTED], rows["prize"] - means[rows["agent"]]] / structure.cost
            sums = sums + samples.T @ samples
    weights = np.zeros(term.DETAILS)
    weights[FITTED] = np.linalg.solve(sums[:-1, :-1] + PULL * np.eye(len(FITTED)), sums[:-1, -1])
    weights[term.JACKPOT] = 1
    Path(luck_weights.__file__).write_text(source_of(weights))


if __name__ == "__main__":
    main()
