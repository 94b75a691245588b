"""Who plays whom in a league.

A set is one deal, played once in each rotation of one line-up round the seats. Set `s` is
tournaments `s * seats` up to `(s + 1) * seats`, and its line-up does not depend on the batch.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from arena.cards.streams import key_for

MAX_COMBINATIONS = 2_000_000  # that are listed in memory
MIN_TURNS = 25  # tables for each bot in a balanced design, before the design is used again
WORDS_PER_COUNT = 4  # of Philox
SEATING, LABELS, DESIGN, LOTTERY = range(4)  # its streams


def _random_words(key: tuple[int, int], stream: int, first: int, count: int, size: int) -> Any:
    """Return rows of `size` random numbers. Each depends on its own number, not on the batch."""
    width = -(-size // WORDS_PER_COUNT)
    counter = np.array([first * width, 0, 0, stream], np.uint64)
    source = np.random.Philox(key=np.array(key, np.uint64), counter=counter)
    return source.random_raw(count * width * WORDS_PER_COUNT).reshape(count, -1)[:, :size]


def shuffles(key: tuple[int, int], stream: int, first: int, count: int, size: int) -> Any:
    """Return `count` random orders of `size` things, from number `first` on."""
    return np.argsort(_random_words(key, stream, first, count, size), axis=1)


@dataclass(frozen=True)
class Schedule:
    """A league's sets. Each kind of schedule has its own way to choose the bots of a set."""

    bots: int
    seats: int
    sets: int
    complete: bool  # every combination plays, and equally often
    key: tuple[int, int]

    @property
    def tournaments(self) -> int:
        return self.sets * self.seats

    def chosen(self, first: int, count: int) -> Any:
        """Return the bots of some sets, with a bot once for each seat that it holds."""
        raise NotImplementedError

    def line_ups(self, first: int, count: int) -> Any:
        """Return the bots of some sets, by seat in the first rotation."""
        # It matters who sits on your left, and rotating does not change that.
        order = shuffles(self.key, SEATING, first, count, self.seats)
        return np.take_along_axis(self.chosen(first, count), order, axis=1)

    def seating(self, numbers: range) -> tuple[Any, Any]:
        """Return each tournament's deal, and its bots by seat."""
        deals, turns = np.divmod(np.arange(numbers.start, numbers.stop, numbers.step), self.seats)
        first = int(deals[0])
        line_ups = self.line_ups(first, int(deals[-1]) - first + 1)
        seats = (np.arange(self.seats) + turns[:, None]) % self.seats
        return deals, line_ups[(deals - first)[:, None], seats]


@dataclass(frozen=True)
class RoundRobin(Schedule):
    """Gives all bots the same number of deals. Every line-up depends on their number and order."""

    # A row a line-up. With fewer bots than seats, all play, and a row has those with an extra seat.
    design: Any

    def chosen(self, first: int, count: int) -> Any:
        cycle, row = np.divmod(np.arange(first, first + count), len(self.design))
        # Each pass through the design gives its parts to different bots, which evens it out.
        start = int(cycle[0])
        labels = shuffles(self.key, LABELS, start, int(cycle[-1]) - start + 1, self.bots)
        everybody = np.tile(np.arange(self.bots), (count, self.seats // self.bots))
        return np.hstack([everybody, labels[(cycle - start)[:, None], self.design[row]]])


@dataclass(frozen=True)
class Lottery(Schedule):
    """Seats the bots that draw the lowest numbers for a deal (rendezvous hashing).

    A bot's numbers come from its name and the seed. So a bot that joins or leaves changes only the
    deals in which it has a seat, and the order of the bots changes nothing.
    """

    bot_keys: tuple[tuple[int, int], ...]

    def chosen(self, first: int, count: int) -> Any:
        drawn = np.hstack([_random_words(key, LOTTERY, first, count, 1) for key in self.bot_keys])
        return np.argsort(drawn, axis=1)[:, np.arange(self.seats) % self.bots]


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
        return RoundRobin(bots, seats, sets - sets % combinations, True, key, design)
    turns = max(MIN_TURNS, 2 * bots // max(size * (size - 1), 1))  # for all to meet twice
    return RoundRobin(bots, seats, sets, False, key, _balanced(bots, size, min(sets, bots * turns)))


def make_lottery(names: Sequence[str], seats: int, budget: int, seed: int) -> Lottery:
    """Schedule whole sets within `budget` tournaments, or go on until every bot has had a seat."""
    keys = tuple(key_for(seed, f"lottery:{name}") for name in names)
    lottery = Lottery(len(names), seats, budget // seats, False, key_for(seed, "schedule"), keys)
    count = len(names)
    while len(np.unique(seated := lottery.chosen(0, count))) < len(names):
        count *= 2
    first_seats = np.unique(seated, return_index=True)[1]
    return replace(lottery, sets=max(lottery.sets, int(first_seats.max()) // seats + 1))
