"""Writing a solution's ranges as a chart, which docs/charts.md describes."""

import csv
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from arena.bot.card import RANKS
from arena.errors import InputError

HEADINGS = ("players", "position", "facing", "against", "min_bb", "max_bb", "hands", "action")
DEPTH_MARGIN = 0.2  # how far from the solved depth a rule still applies


def _runs(hands: list[str], chances: Mapping[str, float]) -> Iterator[str]:
    """Write a row of hands, best first, with each run of whole hands as `A9s+` or `A5s-A2s`."""
    for chance, group in groupby(hands, chances.__getitem__):
        run = list(group)
        if 0 < chance < 1:
            yield from (f"{hand}:{chance:g}" for hand in run)
        elif chance and len(run) == 1:
            yield run[0]
        elif chance:
            yield f"{run[-1]}+" if run[0] == hands[0] else f"{run[0]}-{run[-1]}"


def range_text(chances: Mapping[str, float]) -> str:
    """Write the chance of each of the 169 starting hands as a range, such as `22+,K9o:0.4`."""
    ranks = RANKS[::-1]
    rows = [[rank + rank for rank in ranks]]
    rows += [
        [high + low + suits for low in ranks[i + 1 :]]
        for suits in "so"
        for i, high in enumerate(ranks)
    ]
    return ",".join(term for hands in rows for term in _runs(hands, chances))


def spot_rows(
    seats: list[tuple[str, float]], seat: int, against: list[int], chances: Mapping[str, float]
) -> Iterator[list[object]]:
    """Yield the rules for one spot: all in with its range, and otherwise fold.

    `seats` has each seat's name and stack, in order of play.
    """
    rivals = [*against, *range(seat + 1, len(seats))]
    depth = min(seats[seat][1], max(seats[rival][1] for rival in rivals or range(seat)))
    cells = [
        *(len(seats), seats[seat][0], "all-in" if against else "nothing"),
        "+".join(seats[rival][0] for rival in against),
        *(math.floor(depth * (1 - DEPTH_MARGIN)), math.ceil(depth * (1 + DEPTH_MARGIN))),
    ]
    if hands := range_text(chances):
        yield [*cells, hands, "all-in"]
    yield [*cells, "", "fold"]


def write_chart(path: str | os.PathLike[str], rows: Iterable[list[object]]) -> Path:
    """Write a new chart. One that is there already may have been edited, and so is kept."""
    file = Path(path)
    if file.suffix.lower() != ".csv":
        raise InputError(f"cannot save a chart as {file}: its name must end in .csv")
    try:
        with file.open("x", newline="", encoding="utf-8") as out:
            csv.writer(out).writerows([HEADINGS, *rows])
    except OSError as error:
        raise InputError(f"cannot save a chart as {file}: {error.strerror}") from None
    return file
