"""Who plays whom in a league.

A set is one deal, played once in each rotation of one line-up round the seats. Set `s` is
tournaments `s * seats` up to `(s + 1) * seats`, and its line-up depends on `s` and the seed alone.
"""

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.cards.streams import key_for

MAX_COMBINATIONS = 2_000_000  # that are listed in memory
MIN_TURNS = 25  # tables for each bot in a balanced design, before the design is used again
WORDS_PER_COUNT = 4  # of Philox
SEATING, LABELS, DESIGN = range(3)  # its streams


def shuffles(key: tuple[int, int], stream: int, first: int, count: int, size: int) -> Any:
    """Return random orders of `size` things. Each depends on its own number, not on the batch."""
    width = -(-size // WORDS_PER_COUNT)
    counter = np.array([first * width, 0, 0, stream], np.uint64)
    source = np.random.Philox(key=np.array(key, np.uint64), counter=counter)
    words = source.random_raw(count * width * WORDS_PER_COUNT).reshape(count, -1)
    return np.argsort(words[:, :size], axis=1)


@dataclass(frozen=True)
class RoundRobin:
    bots: int
    seats: int
    sets: int
    complete: bool  # every combination plays, and equally often
    # A row a line-up. With fewer bots than seats, all play, and a row has those with an extra seat.
    design: Any
    key: tuple[int, int]

    @property
    def tournaments(self) -> int:
        return self.sets * self.seats

    def line_ups(self, first: int, count: int) -> Any:
        """Return the bots of some sets, by seat in the first rotation."""
        cycle, row = np.divmod(np.arange(first, first + count), len(self.design))
        # Each pass through the design gives its parts to different bots, which evens it out.
        start = int(cycle[0])
        labels = shuffles(self.key, LABELS, start, int(cycle[-1]) - start + 1, self.bots)
        chosen = labels[(cycle - start)[:, None], self.design[row]]
        everybody = np.tile(np.arange(self.bots), (count, self.seats // self.bots))
        # It matters who sits on your left, and rotating does not change that.
        order = shuffles(self.key, SEATING, first, count, self.seats)
        return np.take_along_axis(np.hstack([everybody, chosen]), order, axis=1)

    def seating(self, numbers: range) -> tuple[Any, Any]:
        """Return each tournament's deal, and its bots by seat."""
        deals, turns = np.divmod(np.arange(numbers.start, numbers.stop, numbers.step), self.seats)
        first = int(deals[0])
        line_ups = self.line_ups(first, int(deals[-1]) - first + 1)
        seats = (np.arange(self.seats) + turns[:, None]) % self.seats
        return deals, line_ups[(deals - first)[:, None], seats]


def _balanced(bots: int, size: int, tables: int) -> Any:
    """Fill each seat from those who have played least: with whoever has met the others least."""
    design = np.zeros((tables, size), np.int16)
    played, met = np.zeros(bots), np.zeros((bots, bots))
    uniforms = np.random.Philox(DESIGN)
    a_game = 2.0 * (size * tables + 1) ** 2  # outweighs any number of meetings
    for table in design:
        cost = (played - played.min()) * a_game + uniforms.random_raw(bots) / 2.0**64
        for seat in range(size):
            bot = table[seat] = cost.argmin()
            cost += met[bot]
            cost[bot] = np.inf
        played[table] += 1
        met[table[:, None], table] += 1
    return design


def make_schedule(bots: int, seats: int, budget: int, seed: int) -> RoundRobin:
    """Schedule whole sets within `budget` tournaments, or more if a bot would not play at all."""
    size, key = seats % bots, key_for(seed, "schedule")
    sets = max(budget // seats, -(-bots // seats))
    combinations = math.comb(bots, size)
    if combinations <= min(sets, MAX_COMBINATIONS):
        listed = itertools.chain.from_iterable(itertools.combinations(range(bots), size))
        design = np.fromiter(listed, np.int16).reshape(combinations, size)
        # In a random order, so that a league stopped early is still about fair.
        design = design[shuffles(key, DESIGN, 0, 1, combinations)[0]]
        return RoundRobin(bots, seats, sets - sets % combinations, True, design, key)
    turns = max(MIN_TURNS, 2 * bots // max(size * (size - 1), 1))  # for all to meet twice
    return RoundRobin(bots, seats, sets, False, _balanced(bots, size, min(sets, bots * turns)), key)
