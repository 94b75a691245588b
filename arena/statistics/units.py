"""The unit in which a bot's results are scored: ROI in tournaments, and bb/100 in cash games.

Everything that differs between the two is a field of `Unit`, so other code need not ask which
one it has.
"""

from collections.abc import Callable
from dataclasses import dataclass

from arena.config.structure import Structure

Interval = tuple[float | None, float | None, float | None]  # a figure, and its 95% interval's ends


@dataclass(frozen=True)
class Unit:
    """A score is net winnings in cents, divided by the stake and by `stake_cents`."""

    label: str
    meaning: str  # a sentence for the reader of a table
    key: str  # as a comparison or a sweep stores it
    fields: tuple[str, str, str]  # of an `AgentResult`; training stores the first as its unit
    adjusted_fields: tuple[str, str, str]
    stake: str  # the column of a result row that winnings are divided by
    stake_cents: Callable[[Structure], int]  # the winnings, per unit of stake, that score 1
    entry_cents: Callable[[Structure], int]  # the winnings, per entry, that score 1
    default_margin: float  # a difference too small to matter
    is_percentage: bool
    total_label: str  # what a running total of winnings is counted in
    total_cents: Callable[[Structure], int]  # the size of one of those
    games: str  # what its games are called

    def form(self, decimals: int = 1) -> str:
        """Return the `format` specification of a score, with its sign."""
        return f"+.{decimals}%" if self.is_percentage else f"+,.{decimals}f"

    def score(self, bot: object, adjusted: bool = False) -> Interval:
        """Return an `AgentResult`'s score and interval, or those without the luck of the cards."""
        value, low, high = self.adjusted_fields if adjusted else self.fields
        return getattr(bot, value), getattr(bot, low), getattr(bot, high)


def _big_blind(structure: Structure) -> int:
    return structure.schedule.stakes[0][0].big_blind


ROI = Unit(
    label="ROI",
    meaning="ROI is profit, as a share of what was paid.",
    key="roi",
    fields=("roi", "roi_low", "roi_high"),
    adjusted_fields=("adjusted_roi", "adjusted_low", "adjusted_high"),
    stake="paid",
    stake_cents=lambda structure: 1,
    entry_cents=lambda structure: structure.cost,
    default_margin=0.01,
    is_percentage=True,
    total_label="Buy-ins",
    total_cents=lambda structure: structure.cost,
    games="tournaments",
)
BB_PER_100 = Unit(
    label="bb/100",
    meaning="Big blinds won in 100 hands.",
    key="bb/100",
    fields=("bb_per_100", "bb_per_100_low", "bb_per_100_high"),
    adjusted_fields=("adjusted_bb_per_100", "adjusted_bb_low", "adjusted_bb_high"),
    stake="hands",
    stake_cents=_big_blind,  # a chip is 100 cents, so cents a hand are chips per 100 hands
    entry_cents=lambda structure: _big_blind(structure) * structure.settings.hands,
    default_margin=1.0,
    is_percentage=False,
    total_label="Big blinds",
    total_cents=lambda structure: 100 * _big_blind(structure),
    games="sittings",
)
# By the names under which results store their unit.
UNITS = {name: unit for unit in (ROI, BB_PER_100) for name in (unit.key, unit.fields[0])}


def unit_of(game_format: str) -> Unit:
    """Return the unit for a value of the `format` setting."""
    return BB_PER_100 if game_format == "cash" else ROI
