"""Running totals for each bot. Memory stays the same however many tournaments are added."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arena.charts.counts import RuleCounts, added
from arena.config.structure import Structure
from arena.jobs.job import Outcome
from arena.jobs.results.finishes import Finishes
from arena.jobs.results.result import AgentResult, RunResult
from arena.seats.fault_log import FaultLog
from arena.statistics.intervals import Estimate, Ratio, exact_sum
from arena.statistics.luck import adjusted, variance_cut
from arena.statistics.luck_sums import LuckSums
from arena.statistics.tracker import stats_of
from arena.statistics.units import BB_PER_100, ROI
from arena.tournament.batch import EQUITY_UNITS

FINGERPRINTED = ("tournament", "seat", "agent", "place", "prize", "paid", "hands", "decisions")
SUMMED = (
    *("bounties", "knockouts", "buy_ins", "hands", "decisions", "faults"),
    *("first_street_hands", "vpip_hands", "pfr_hands"),
    *("later_raises", "later_calls", "later_folds"),
)
POOL_PARTS = 10**6
NO_ESTIMATE = (None, None, None)


class BotTally:
    def __init__(self) -> None:
        self.sums: Counter[str] = Counter()
        self.finishes = Finishes()
        self.returns = Ratio()  # prizes over money paid
        self.pool_shares = Ratio()  # parts of the pool over entries
        self.winnings = Ratio()  # net cents over hands
        self.fewest_seats, self.most_seats = 10**9, 0

    def add(self, rows: Any, pools: Any, set_size: int = 1) -> None:
        """Add this bot's entries, which are in order, given their tournaments' prize pools.

        The `set_size` tournaments that share a deal are one sample.
        """
        starts = np.flatnonzero(np.diff(rows["tournament"] // set_size, prepend=-1))
        entries = np.diff(starts, append=len(rows))
        seats = entries // set_size
        prize, paid, hands = (
            np.add.reduceat(rows[key], starts) for key in ("prize", "paid", "hands")
        )
        self.returns.add(prize, paid)
        self.winnings.add(prize - paid, hands)
        parts = np.rint(POOL_PARTS * (prize / np.maximum(pools[starts], 1))).astype(np.int64)
        self.pool_shares.add(parts, entries)
        self.fewest_seats = min(self.fewest_seats, int(seats.min()))
        self.most_seats = max(self.most_seats, int(seats.max()))
        unpaid = rows["prize"] == rows["bounties"]
        self.sums.update({key: exact_sum(rows[key]) for key in SUMMED})
        self.sums.update(entries=len(rows), cashes=len(rows) - int(unpaid.sum()))
        self.finishes.add(rows["place"], rows["tied"], unpaid)

    def rate(self, times: str, *chances: str) -> float | None:
        total = sum(self.sums[key] for key in chances)
        return self.sums[times] / total if total else None


def _shifted(estimate: Estimate, scale: float, shift: float) -> list[float | None]:
    return [None if value is None else value * scale + shift for value in estimate]


def _widened(roi: Sequence[float | None], at_mean: Sequence[float | None]) -> list[float | None]:
    """Widen a spin's interval to take in that of its ROI at the mean multiplier.

    Most samples lack the rare large pools, and so look both poorer and steadier than the truth.
    """
    ends = [end for end in (*roi[1:], *at_mean[1:]) if end is not None]
    return [roi[0], min(ends, default=None), max(ends, default=None)]


class Tally:
    def __init__(self, structure: Structure, names: list[str], set_size: int = 1) -> None:
        self.structure, self.names, self.set_size = structure, names, set_size
        self.faults = FaultLog()
        self.bots = [BotTally() for _ in names]
        self.tournaments = self.hands = 0
        levels = len(structure.schedule.hands)
        self.equity: Any = np.zeros(
            (levels, len(names)), object
        )  # Python's integers cannot overflow
        self.levels_reached = np.zeros(levels, np.int64)
        self.luck_sums = LuckSums()
        self.tracker: Any = 0
        self.rule_counts: RuleCounts = {}
        self._digest = hashlib.sha256()

    def add(self, outcome: Outcome) -> None:
        rows = outcome.rows
        self.tournaments += outcome.count
        self.hands += outcome.hands
        self.faults.add(outcome.faults)
        self.luck_sums.add(outcome.luck_sums)
        self.tracker = self.tracker + outcome.tracker
        self.rule_counts = added([self.rule_counts, outcome.rule_counts])
        self.equity += outcome.equity.astype(object)
        self.levels_reached += outcome.levels_reached
        self._digest.update(
            np.stack([rows[key] for key in FINGERPRINTED], axis=1).astype("<i8").data
        )
        pools = rows["prize"].reshape(outcome.count, -1).sum(axis=1).repeat(self.structure.entrants)
        order = np.argsort(rows["agent"].astype(np.int16), kind="stable")
        ends = np.cumsum(np.bincount(rows["agent"], minlength=len(self.bots)))
        for bot, own in zip(self.bots, np.split(order, ends[:-1]), strict=True):
            if len(own):
                bot.add(rows.take(own), pools[own], self.set_size)

    @property
    def fingerprint(self) -> str:
        return self._digest.hexdigest()[:32]

    @property
    def decisions(self) -> int:
        return sum(bot.sums["decisions"] for bot in self.bots)

    @property
    def prize_pool(self) -> float:
        return sum(bot.returns.top for bot in self.bots) / 100

    def agents(self) -> list[AgentResult]:
        return [self._agent(index) for index in range(len(self.bots))]

    def result(self, status: str, seed: int, seconds: float, folder: Path | None) -> RunResult:
        return RunResult(
            status=status,
            tournaments=self.tournaments,
            hands=self.hands,
            decisions=self.decisions,
            play_seconds=seconds,
            prize_pool=self.prize_pool,
            seed=seed,
            reproducible=self.faults.reproducible,
            fingerprint=self.fingerprint,
            out=str(folder) if folder else None,
            agents=self.agents(),
            settings=self.structure.settings.model_dump(mode="json", exclude_none=True),
        )

    def _return_bounds(self, bot: BotTally) -> tuple[float, float]:
        """Return the least that a bot's seats can win per unit paid, and what a first place brings.

        A spin's odds are known, so its first prize is the mean one. Rebuys and add-ons change both
        the prizes and the cost of an entry, so there the means so far are used.
        """
        structure, settings = self.structure, self.structure.settings
        seats, mean = bot.fewest_seats, bot.returns.top / bot.returns.bottom
        cost = bot.returns.bottom / bot.sums["entries"]
        if settings.is_cash:  # a good sitting wins one more stack
            return 0.0, mean + structure.cost / cost / seats
        prizes = np.zeros((len(structure.pools), structure.entrants))
        for row, pool in zip(prizes, structure.pools, strict=True):
            row[: len(pool.shares)] = np.array(pool.shares) * pool.cents / sum(pool.shares)
        least = prizes[:, -bot.most_seats :].mean(axis=1).min() / structure.cost
        usual = [pool.chance for pool in structure.pools] @ prizes / structure.cost
        bounties = 100 * settings.bounty * structure.entrants / structure.cost
        if structure.sells_chips:
            mean_pool = 100 * self.prize_pool / self.tournaments  # bounties included
            growth = mean_pool / cost / max(usual.sum() + bounties, 1e-9)
            least, usual, bounties = 0.0, usual * growth, bounties * growth
        elif seats == structure.entrants:
            return mean, mean
        with_a_win = mean + (usual[0] + bounties / 2) / seats
        return float(least), float(min(with_a_win, usual[:seats].mean() + bounties / seats))

    def _roi(self, bot: BotTally, returns: Ratio) -> list[float | None]:
        structure = self.structure
        one_prize = not structure.settings.is_cash and len(structure.pools[0].shares) == 1
        return _shifted(returns.estimate(self._return_bounds(bot), one_prize), 1, -1)

    def _win_rate(self, winnings: Ratio) -> list[float | None]:
        return _shifted(winnings.estimate(), 1 / BB_PER_100.stake_cents(self.structure), 0)

    def _adjusted(self, index: int) -> dict[str, Any]:
        """Return the fields of an `AgentResult` that leave out its luck, if that was measured."""
        bot, folds = self.bots[index], self.luck_sums.folds(index)
        if not folds:
            return {}
        returns, winnings = adjusted(folds, self.structure.cost)
        roi = self._roi(bot, returns)
        figures = dict(zip(ROI.adjusted_fields, roi, strict=True))
        if not (self.structure.settings.is_cash and winnings.bottom):
            return figures | {"variance_cut": variance_cut(bot.returns, returns)}
        figures |= zip(BB_PER_100.adjusted_fields, self._win_rate(winnings), strict=True)
        return figures | {"variance_cut": variance_cut(bot.winnings, winnings)}

    def _agent(self, index: int) -> AgentResult:
        structure, settings, bot = self.structure, self.structure.settings, self.bots[index]
        entries, places = bot.sums["entries"], bot.finishes.shares(structure.entrants).tolist()
        ranked = entries > 0 and not settings.is_cash
        roi = self._roi(bot, bot.returns) if entries else NO_ESTIMATE
        at_mean: Any = NO_ESTIMATE
        if entries and settings.multipliers:
            mean_pool = sum(pool.cents * pool.chance for pool in structure.pools)
            mean_pool += 100 * settings.bounty * structure.entrants
            shares = bot.pool_shares.estimate((0, POOL_PARTS / bot.fewest_seats))
            at_mean = _shifted(shares, mean_pool / POOL_PARTS / structure.cost, -1)
            roi = _widened(roi, at_mean)
        win_rate: Any = NO_ESTIMATE
        if settings.is_cash and bot.sums["hands"]:
            win_rate = self._win_rate(bot.winnings)
        unpaid = bot.finishes.shares(structure.entrants, only_unpaid=True).tolist()
        paid_places = len(structure.pools[0].shares)
        equity = self.equity[self.levels_reached > 0, index] if ranked else []
        return AgentResult(
            name=self.names[index],
            entries=entries,
            prize=bot.returns.top / 100,
            paid=bot.returns.bottom / 100,
            roi=roi[0],
            roi_low=roi[1],
            roi_high=roi[2],
            itm=bot.rate("cashes", "entries") if ranked else None,
            wins=places[0] if ranked else None,
            bubble=sum(unpaid[paid_places : paid_places + 1]) if ranked else None,
            places=places if ranked else [],
            icm_by_level=[
                units * structure.cost / (100 * EQUITY_UNITS * entries) for units in equity
            ],
            vpip=bot.rate("vpip_hands", "first_street_hands"),
            pfr=bot.rate("pfr_hands", "first_street_hands"),
            aggression=bot.rate("later_raises", "later_raises", "later_calls", "later_folds"),
            hands=bot.sums["hands"],
            faults=bot.sums["faults"],
            faults_by_kind=dict(sorted(self.faults.counts.get(self.names[index], {}).items())),
            sat_out_from=self.faults.sat_out_from(self.names[index]),
            tournaments_missed=self.faults.missed[self.names[index]],
            bounties=bot.sums["bounties"] / 100,
            knockouts=bot.sums["knockouts"],
            buy_ins=bot.sums["buy_ins"],
            mean_multiplier_roi=at_mean[0],
            mean_multiplier_low=at_mean[1],
            mean_multiplier_high=at_mean[2],
            bb_per_100=win_rate[0],
            bb_per_100_low=win_rate[1],
            bb_per_100_high=win_rate[2],
            stats=stats_of(self.tracker[index]) if np.ndim(self.tracker) else None,
            rules=self.rule_counts.get(self.names[index]),
            **self._adjusted(index),
        )
