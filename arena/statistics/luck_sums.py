"""All that a job keeps of its entries' luck: whole-number sums, for each bot and fold of deals."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena.statistics.arrays import BigIntegers, Floats, Records
from arena.statistics.luck import FOLDS, sums_of


def _mirrored(half: list[list[int]]) -> BigIntegers:
    """Rebuild a symmetric matrix from its lower half."""
    sums = np.zeros((len(half), len(half)), object)
    for i, row in enumerate(half):
        sums[i, : i + 1] = sums[: i + 1, i] = row
    return sums


@dataclass
class LuckSums:
    """The sums from which each bot's luck is fitted and removed."""

    sums: dict[int, BigIntegers] = field(default_factory=dict)  # by `FOLDS * bot + fold`

    @classmethod
    def of(cls, rows: Records, luck: Floats, set_size: int, cost: int) -> "LuckSums":
        """Sum some entries. The `set_size` tournaments that share a deal are one sample."""
        deals = rows["tournament"] // set_size
        keys = FOLDS * rows["agent"] + deals % FOLDS
        order = np.argsort(keys, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
        return cls({int(keys[g[0]]): sums_of(rows[g], luck[g], deals[g], cost) for g in groups})

    def add(self, other: "LuckSums") -> None:
        for key, sums in other.sums.items():
            self.sums[key] = self.sums.get(key, 0) + sums

    def folds(self, bot: int) -> list[BigIntegers]:
        return [self.sums[key] for key in range(FOLDS * bot, FOLDS * (bot + 1)) if key in self.sums]

    def to_dict(self) -> dict[str, Any]:
        """Return the sums for JSON. They are symmetric, so only the lower half is kept."""
        return {
            str(key): [row[: i + 1] for i, row in enumerate(sums.tolist())]
            for key, sums in self.sums.items()
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "LuckSums":
        return cls({int(key): _mirrored(half) for key, half in stored.items()})
