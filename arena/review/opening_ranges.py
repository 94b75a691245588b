"""Which starting hands each bot played, counted from the hold'em hands that a run kept."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from arena.bot.card import JOKER_RANK, RANKS, cards_in
from arena.history.phh.read import read_hands
from arena.history.record import UNKNOWN_CARD, HandRecord
from arena.jobs.results.reader import ResultFolder, reading

GAMES = ("holdem", "short-deck")
MAX_BYTES = 32 * 2**20  # of hands that are read: some 50,000
SIDE = len(RANKS)
RAISED_FIRST_IN, PLAYED = range(2)


def _counts() -> NDArray[np.int64]:
    return np.zeros((2, 2, SIDE * SIDE), np.int64)


@dataclass
class Openings:
    """How often each bot played each starting hand.

    A bot's counts are by measure, then chances and times taken, then cell of the grid. The grid has
    aces first, and suited hands above its diagonal.
    """

    counts: dict[str, NDArray[np.int64]] = field(default_factory=lambda: defaultdict(_counts))
    hands: int = 0

    def add(self, hand: HandRecord) -> None:
        """Count the play before the flop of one hand."""
        cells: dict[int, int | None] = {}
        played: dict[int, bool] = {}  # for each who acted: whether it chose to put chips in
        bet = max(hand.blinds)
        for kind, player, total, cards in hand.actions:
            if kind in ("board", "show", "muck"):
                break
            if kind == "deal":
                cells[player] = _cell(cards)
            elif kind != "comment":
                if not any(played.values()):
                    self._count(hand.names[player], RAISED_FIRST_IN, cells[player], kind == "raise")
                paid = kind == "raise" or (kind == "call" and hand.blinds[player] < bet)
                played[player] = paid or played.get(player, False)
                bet = max(bet, total)
        for player, paid in played.items():
            self._count(hand.names[player], PLAYED, cells[player], paid)
        self.hands += 1

    def _count(self, bot: str, measure: int, cell: int | None, taken: bool) -> None:
        if cell is not None:
            self.counts[bot][measure, 0, cell] += 1
            self.counts[bot][measure, 1, cell] += taken


def _cell(cards: tuple[int, ...]) -> int | None:
    """Return a starting hand's cell in the grid, or None if it has a joker or an unknown card."""
    if UNKNOWN_CARD in cards:
        return None
    high, low = cards_in(sum(cards))
    if high.rank == JOKER_RANK:
        return None
    row, column = SIDE + 1 - high.rank, SIDE + 1 - low.rank
    return row * SIDE + column if high.suit == low.suit else column * SIDE + row


def openings_of(folder: ResultFolder) -> Openings:
    """Count the starting hands in a folder's first `MAX_BYTES` of kept hands."""
    openings, left = Openings(), MAX_BYTES
    has_grid = any(variant.plan.name in GAMES for variant in folder.structure.variants)
    if has_grid and not folder.is_shared:  # the counts come from cards that were never shown
        for file in folder.kept(most=MAX_BYTES // 1000).values():
            with reading(file):
                for hand in read_hands(file, MAX_BYTES):
                    if hand.game.variant.plan.name in GAMES:
                        openings.add(hand)
                if (left := left - file.stat().st_size) <= 0:
                    break
    return openings
