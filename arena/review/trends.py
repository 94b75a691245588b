"""What a report draws that `run.json` does not hold, from one pass through the entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.jobs.results.head_to_head import HeadToHead
from arena.jobs.results.reader import ResultFolder

POINTS = 250  # on a curve
REACH = 5  # every pair at a table of ten meets
COLUMNS = ("tournament", "agent", "place", "prize", "paid", "hands")


@dataclass(frozen=True)
class Trends:
    played: list[int]  # how many tournaments, at each point of the curves
    winnings: NDArray[np.float64]  # by bot and point, in cents
    adjusted: NDArray[np.float64] | None  # likewise, without luck; None if that was not measured
    head_to_head: dict[str, Any]  # as a league's


def trends_of(folder: ResultFolder, bots: Sequence[str]) -> Trends:
    """Work out the trends of these bots only, as a line-up may have thousands."""
    count, size = int(folder.figures["tournaments"]), len(bots) + 1  # the last is all the others
    points = min(count, POINTS)
    places = {name: place for place, name in enumerate(bots)}
    numbers = np.array([places.get(name, len(bots)) for name in folder.names])
    net, luck = np.zeros((2, size * (points + 1)))
    meetings, stored = HeadToHead(folder.structure, size, REACH), folder.figures.get("head_to_head")
    for part in folder.outcomes(COLUMNS):
        # A run that is still playing may have added to its entries since they were counted.
        rows = part.rows[: max(folder.first + count - part.first, 0) * folder.structure.entrants]
        agents = numbers[rows["agent"]]
        cells = agents * (points + 1) + (rows["tournament"] - folder.first) * points // count + 1
        net += np.bincount(cells, rows["prize"] - rows["paid"], len(net))
        if part.net_luck is not None:
            luck += np.bincount(cells, part.net_luck[: len(rows)], len(luck))
        if not stored:
            shape = -1, folder.structure.entrants
            meetings.add(agents.reshape(shape), rows.reshape(shape))
    winnings, lucks = (sums.reshape(size, -1)[:-1].cumsum(axis=1) for sums in (net, luck))
    return Trends(
        played=[-(-point * count // points) for point in range(points + 1)],
        winnings=winnings,
        adjusted=winnings - lucks if luck.any() else None,
        head_to_head=stored or meetings.matrices(range(len(bots)), bots),
    )
