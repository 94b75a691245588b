"""A tracker's statistics, from the kernel's counts, and the style that they imply."""

from dataclasses import dataclass

from arena.statistics.arrays import Integers
from arena.tournament.buckets import DEPTHS, POSITIONS
from arena.tournament.stats.tracker import DEALT, STATS

RATES = STATS[DEALT + 1 :]
ALL = "all"

MIN_HANDS = 100  # for a style
# Six-handed, players call it tight to play under 28% of hands: about 1.7 times one's fair share.
TIGHT_SHARES = 1.7
MAX_TIGHT = 0.65  # heads-up
AGGRESSIVE_PFR = 0.5  # of the hands that it plays


@dataclass(frozen=True)
class StatsLine:
    """A bot's statistics in one position and at one depth, either of which may be `ALL`."""

    position: str
    depth: str
    hands: int
    rates: dict[str, float | None]  # None where it never had the chance
    chances: dict[str, int]


@dataclass(frozen=True)
class Stats:
    """A bot's tracker statistics, and its style."""

    style: str | None  # None with too few hands
    lines: list[StatsLine]  # the first is over all hands

    def line(self, position: str = ALL, depth: str = ALL) -> StatsLine | None:
        """Return the statistics for a position and depth, or None if it had no hand there."""
        return next((x for x in self.lines if (x.position, x.depth) == (position, depth)), None)


def _line(position: str, depth: str, counts: Integers) -> StatsLine:
    chances, times = (dict(zip(STATS, row, strict=True)) for row in counts.tolist())
    return StatsLine(
        position=position,
        depth=depth,
        hands=chances[STATS[DEALT]],
        rates={key: times[key] / chances[key] if chances[key] else None for key in RATES},
        chances={key: chances[key] for key in RATES},
    )


def style_of(line: StatsLine, table_size: float) -> str | None:
    """Return a style such as `tight-aggressive`, or None with too few hands.

    `table_size` is the mean number of players in the bot's hands: at a short table, all play more.
    """
    vpip, pfr = line.rates["vpip"], line.rates["pfr"]
    if vpip is None or pfr is None or line.chances["vpip"] < MIN_HANDS:
        return None
    tight = vpip < min(TIGHT_SHARES / table_size, MAX_TIGHT)
    aggressive = pfr > AGGRESSIVE_PFR * vpip
    return f"{'tight' if tight else 'loose'}-{'aggressive' if aggressive else 'passive'}"


def stats_of(counts: Integers) -> Stats | None:
    """Return a bot's statistics from its counts in `TRACKER_SHAPE`, or None without hands."""
    chances, times = counts.sum(axis=(0, 1))
    if not chances[DEALT]:
        return None
    lines = []
    for position, by_depth in [(ALL, counts.sum(axis=0)), *zip(POSITIONS, counts, strict=True)]:
        for depth, cell in [(ALL, by_depth.sum(axis=0)), *zip(DEPTHS, by_depth, strict=True)]:
            lines.append(_line(position, depth, cell))
    style = style_of(lines[0], times[DEALT] / chances[DEALT])
    return Stats(style, [line for line in lines if line.hands])
