"""How often a bot finished in each place. Whole counts add up the same however they are batched."""

from typing import Any

import numpy as np

PLACE_SHIFT = 32
KINDS_AT_ONCE = 256  # each may be a tie of thousands


class Finishes:
    """A kind of finish is a place, how many shared it, and whether it won nothing."""

    def __init__(self) -> None:
        self.kinds: Any = np.zeros(0, np.int64)  # in order
        self.counts: Any = np.zeros(0, np.int64)

    def add(self, places: Any, tied: Any, unpaid: Any) -> None:
        kinds, counts = np.unique(places << PLACE_SHIFT | tied << 1 | unpaid, return_counts=True)
        at = self.kinds.searchsorted(kinds)
        new = np.append(self.kinds, -1)[at] != kinds
        self.counts[at[~new]] += counts[~new]
        if new.any():
            self.kinds = np.insert(self.kinds, at[new], kinds[new])
            self.counts = np.insert(self.counts, at[new], counts[new])

    def shares(self, entrants: int, only_unpaid: bool = False) -> Any:
        """Return the share of finishes in each place. Those who tie split the places equally."""
        totals = np.zeros(entrants)
        for start in range(0, len(self.kinds), KINDS_AT_ONCE):
            kinds, counts = (a[start : start + KINDS_AT_ONCE] for a in (self.kinds, self.counts))
            first, tied = (kinds >> PLACE_SHIFT) - 1, kinds % (1 << PLACE_SHIFT) >> 1
            parts = (kinds & 1 | (not only_unpaid)) * counts / tied
            shared = np.arange(tied.sum()) + np.repeat(first + tied - tied.cumsum(), tied)
            np.add.at(totals, shared, np.repeat(parts, tied))
        return totals / max(self.counts.sum(), 1)
