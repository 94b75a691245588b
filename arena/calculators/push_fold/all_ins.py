"""How hold'em's 169 starting hands finish against ranges, two and three ways.

A range is an array of the 169 hands' chances, in the order of `HANDS`. An outcome gives each
player's place at the showdown, from 0, and equal places tie. `scripts/all_in_table.py` makes the
table.
"""

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena.bot.card import RANKS

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]

TABLE = Path(__file__).with_name("all_ins.npz")

# A chart, row by row: aces at the top left, and suited hands above the diagonal.
_DOWN = RANKS[:13][::-1]
HANDS = tuple(
    a + b if row == column else a + b + "s" if row < column else b + a + "o"
    for row, a in enumerate(_DOWN)
    for column, b in enumerate(_DOWN)
)
COMBOS = np.array([{"s": 4, "o": 12}.get(hand[-1], 6) for hand in HANDS])
DEALT = (COMBOS / COMBOS.sum()).astype(np.float32)

# Every three-way outcome is one of these, with the players in some order.
SHAPES = ((0, 1, 2), (0, 0, 1), (0, 1, 1), (0, 0, 0))


@cache
def outcomes(players: int) -> list[tuple[int, ...]]:
    """Return every way in which so many players can be placed at a showdown."""
    if players > 3:  # ties are left out
        return list(permutations(range(players)))
    every = product(range(players), repeat=players)
    return [places for places in every if len(set(places)) == max(places) + 1]


class AllIns:
    """The chances of each outcome when ranges meet all in, from a precomputed table.

    The table holds the chance of some hands and an outcome, over the chance of those hands if each
    came from its own deck. So it counts card removal too.
    """

    def __init__(self) -> None:
        with np.load(TABLE) as table:
            wins, ties, self.basis, cores = (table[k] for k in ("wins", "ties", "basis", "cores"))
        self.pairs = np.stack([ties, wins, wins.T])  # in the order of `outcomes(2)`
        self.removal = self.pairs.sum(axis=0)
        self.shares = wins + ties / 2
        # Three ways, a hand is a mix of a few dozen patterns (`basis`), and `cores` is for those.
        turned = {
            tuple(shape[i] for i in order): core.transpose(order)
            for shape, core in zip(SHAPES, cores, strict=True)
            for order in permutations(range(3))
        }
        core = np.stack([turned[places] for places in outcomes(3)], axis=1).astype(np.float32)
        self.by_first = core.reshape(len(core), -1)
        self.by_second = core.swapaxes(0, 2).reshape(len(core), -1)

    def chances(self, ranges: Floats, pots: Indices) -> Floats:
        """Return the chance of each outcome, by pot, player, outcome and the player's hand.

        Each is multiplied by how likely that hand leaves the others' ranges. A row of `pots` says
        which ranges its players hold.
        """
        ways = {2: self._two_ways, 3: self._three_ways}.get(pots.shape[1], self._many_ways)
        # The patterns can leave a chance a little below zero.
        chances: Floats = np.maximum(ways(ranges, pots), 1e-12)
        return chances

    def _two_ways(self, ranges: Floats, pots: Indices) -> Floats:
        first, second = ranges[pots.T]
        chances = np.stack([second @ self.pairs.swapaxes(1, 2), first @ self.pairs])
        return np.transpose(chances, (2, 0, 1, 3))

    def _three_ways(self, ranges: Floats, pots: Indices) -> Floats:
        mixes, size = ranges @ self.basis, self.basis.shape[1]
        chances = np.empty((len(pots), 3, len(outcomes(3)), size), np.float32)

        def against(player: int, core: Floats) -> Iterator[tuple[NDArray[np.bool_], Floats]]:
            """Yield the pots that share each of a player's ranges, and `core` applied to it."""
            shared = np.unique(pots[:, player])
            for row, rest in zip(shared, mixes[shared] @ core, strict=True):
                yield pots[:, player] == row, rest.reshape(-1, size, size)

        for these, rest in against(0, self.by_first):
            chances[these, 1] = (rest @ mixes[pots[these, 2]].T).transpose(2, 0, 1)
            chances[these, 2] = (mixes[pots[these, 1]] @ rest).swapaxes(0, 1)
        for these, rest in against(1, self.by_second):
            chances[these, 0] = (rest @ mixes[pots[these, 2]].T).transpose(2, 0, 1)
        by_hand: Floats = chances.reshape(-1, size) @ self.basis.T
        return by_hand.reshape(*chances.shape[:3], len(HANDS))

    def _many_ways(self, ranges: Floats, pots: Indices) -> Floats:
        """Estimate the chances for four players or more.

        Each place goes to one of those left, by a weight that fits their odds two ways.
        """
        players, held = pots.shape[1], ranges[pots]
        equity = (held @ self.shares.T) / (held @ self.removal)  # of a hand, against each player
        against = np.einsum("pih,pjh->pij", held, equity)
        odds, hand_odds = np.log(against / (1 - against)), np.log(equity / (1 - equity))
        finishers = np.argsort(outcomes(players), axis=1)
        chances = []
        for player in range(players):
            # Each weight is a mean of log odds, with the player's hand in place of its range.
            logs = (odds.sum(axis=2) - odds[:, :, player])[..., None] - hand_odds
            logs[:, player] = hand_odds.sum(axis=1) - hand_odds[:, player]
            weights = np.exp(logs / players)[:, finishers[:, ::-1]]
            chances.append((weights / weights.cumsum(axis=2)).prod(axis=2))
        return np.stack(chances, axis=1)


@cache
def all_ins() -> AllIns:
    return AllIns()
