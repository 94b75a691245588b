"""What a run gives back. Money is in the buy-in's units; ROI and rates are fractions."""

from dataclasses import asdict, dataclass
from typing import Any

from arena.charts.counts import RuleCount
from arena.jobs.results import arrow
from arena.statistics.tracker import Stats


@dataclass(frozen=True)
class AgentResult:
    name: str
    entries: int
    prize: float  # all that it won, bounties included
    paid: float  # all that it paid, fees and rebuys included
    roi: float | None  # None if it never played
    roi_low: float | None  # a 95% interval; None with fewer than two tournaments
    roi_high: float | None
    itm: float | None
    wins: float | None
    bubble: float | None  # finished one place short of the money
    places: list[float]  # the share of its entries that finished in each, first place first
    icm_by_level: list[float]  # an entry's mean equity at the start of each level
    vpip: float | None
    pfr: float | None
    aggression: float | None  # after the first street: bets and raises, of all moves but checks
    hands: int
    faults: int
    faults_by_kind: dict[str, int]
    sat_out_from: int | None  # from this tournament on, its faults kept it out
    bounties: float
    knockouts: int
    buy_ins: int
    # Spins only: as if every pool had been the mean one.
    mean_multiplier_roi: float | None = None
    mean_multiplier_low: float | None = None
    mean_multiplier_high: float | None = None
    # Cash games only.
    bb_per_100: float | None = None
    bb_per_100_low: float | None = None
    bb_per_100_high: float | None = None
    # With `adjust`: without the luck of the cards.
    adjusted_roi: float | None = None
    adjusted_low: float | None = None
    adjusted_high: float | None = None
    adjusted_bb_per_100: float | None = None
    adjusted_bb_low: float | None = None
    adjusted_bb_high: float | None = None
    variance_cut: float | None = None  # the raw figure's variance, over the adjusted one's
    # With `stats`.
    stats: Stats | None = None
    tournaments_missed: int = 0  # by sitting out, for all or part of them
    # Charts only: how often each rule decided.
    rules: list[RuleCount] | None = None


@dataclass(frozen=True)
class RunResult:
    status: str  # finished, interrupted or stopped; and in a result folder, running
    tournaments: int
    hands: int
    decisions: int
    play_seconds: float
    prize_pool: float
    seed: int
    reproducible: bool
    fingerprint: str
    out: str | None
    agents: list[AgentResult]
    settings: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints. The seed is a string, for JSON's numbers cannot hold it."""
        return asdict(self) | {"seed": str(self.seed)}

    def to_arrow(self) -> Any:
        """Return an Arrow table with a row for each bot."""
        return arrow.typed_table(self.agents)

    def stats_table(self) -> Any:
        """Return the tracker statistics as an Arrow table, by bot, position and depth."""
        return arrow.stats_table({bot.name: bot.stats for bot in self.agents if bot.stats})

    def __getitem__(self, name: str) -> AgentResult:
        """Return a bot's results, by its name."""
        return {agent.name: agent for agent in self.agents}[name]

    def __str__(self) -> str:
        lines = [f"{self.tournaments:,} tournaments, seed {self.seed}"]
        for agent in self.agents:
            if agent.roi is not None:
                interval = (
                    ""
                    if agent.roi_low is None
                    else f" ({agent.roi_low:+.1%} to {agent.roi_high:+.1%})"
                )
                lines.append(f"{agent.name}: ROI {agent.roi:+.1%}{interval}")
            if agent.adjusted_roi is not None:
                lines[-1] += f", adjusted {agent.adjusted_roi:+.1%}"
        return "\n".join(lines)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `result` has the tournaments that were finished, which are also in its folder."""

    def __init__(self, result: Any, kept: str = "") -> None:
        super().__init__(f"kept {kept or f'{result.tournaments:,} tournaments'} in {result.out}")
        self.result = result
