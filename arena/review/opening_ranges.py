"""Which starting hands each bot played, counted from the hold'em hands that a run kept."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena.bot.card import RANKS
from arena.history.phh.read import documents, read_end
from arena.history.steps import game_of
from arena.jobs.results.reader import ResultFolder, reading

GAMES = ("holdem", "short-deck")
MAX_BYTES = 32 * 2**20  # of hands that are read: some 50,000
SIDE = len(RANKS)
RAISED_FIRST_IN, PLAYED = range(2)


def _counts() -> Any:
    return np.zeros((2, 2, SIDE * SIDE), np.int64)


@dataclass
class Openings:
    """For each bot: by measure, its chances and the times that it took one, by cell of the grid.
    The grid has aces first, and suited hands above its diagonal."""

    counts: dict[str, Any] = field(default_factory=lambda: defaultdict(_counts))
    hands: int = 0

    def add(self, document: dict[str, Any]) -> None:
        bots = [name.rpartition(" #")[0] for name in document["players"]]
        cells, spoke, played, opened = {}, set[int](), set[int](), False
        blinds = document["blinds_or_straddles"][:: -1 if len(bots) == 2 else 1]
        bet = max(blinds)
        for first, verb, *rest in map(str.split, document["actions"]):
            if verb == "dh":
                cells[int(rest[0][1:]) - 1] = _cell(rest[1])
                continue
            if verb in ("db", "sm"):
                break
            player = int(first[1:]) - 1
            paid = verb == "cbr" or (verb == "cc" and blinds[player] < bet)
            if not opened and (cell := cells[player]) is not None:
                self.counts[bots[player]][RAISED_FIRST_IN, :, cell] += 1, verb == "cbr"
            bet = int(rest[0]) if verb == "cbr" else bet
            opened |= paid
            spoke.add(player)
            played |= {player} if paid else set()
        for player in spoke:
            if (cell := cells[player]) is not None:
                self.counts[bots[player]][PLAYED, :, cell] += 1, player in played
        self.hands += 1


def _cell(cards: str) -> int | None:
    """None for a hand with a joker."""
    if "X" in cards:
        return None
    high, low = sorted(SIDE - 1 - RANKS.index(rank) for rank in cards[::2])
    return high * SIDE + low if cards[1] == cards[3] else low * SIDE + high


def openings_of(folder: ResultFolder) -> Openings:
    openings, left = Openings(), MAX_BYTES
    if any(variant.plan.name in GAMES for variant in folder.structure.variants):
        for file in folder.kept(most=MAX_BYTES // 1000).values():
            with reading(file):
                text = read_end(file, MAX_BYTES)
                for document in documents(text):
                    if game_of(document) in GAMES:
                        openings.add(document)
            if (left := left - len(text)) <= 0:
                break
    return openings
