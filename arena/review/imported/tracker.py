"""The tracker statistics of an imported folder's regulars."""

from collections.abc import Sequence

import numpy as np

from arena.history.record import HandRecord
from arena.history.referee import Illegal
from arena.history.tracking import track
from arena.jobs.results.reader import reading
from arena.review.imported.folder import ImportedFolder
from arena.statistics.tracker import Stats, stats_of
from arena.tournament.stats.tracker import TRACKER_SHAPE


class Tracker:
    """Counts the play of some players, a hand at a time."""

    def __init__(self, names: Sequence[str]) -> None:
        self.rows = {name: row for row, name in enumerate(names)}
        self.counts = np.zeros((len(names) + 1, *TRACKER_SHAPE), np.int64)  # the last: all others

    def add(self, hand: HandRecord) -> None:
        others = len(self.counts) - 1
        try:
            track(hand, self.counts, [self.rows.get(name, others) for name in hand.names])
        except Illegal as error:
            raise ValueError(f"hand {hand.number}: {error}") from None

    def stats(self) -> dict[str, Stats]:
        found = {name: stats_of(self.counts[row]) for name, row in self.rows.items()}
        return {name: stats for name, stats in found.items() if stats}


def tracker_stats(folder: ImportedFolder) -> dict[str, Stats]:
    """Return the statistics of the folder's heroes, and of the players whom they met most."""
    tracker = Tracker(folder.result.regulars)
    for session in folder.sessions:
        with reading(folder.file_of(session)):
            for hand in folder.hands(session):
                tracker.add(hand)
    return tracker.stats()
