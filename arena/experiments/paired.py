"""Bots that take turns in the same seat, on the same deals, against the same field.

`compare` and `sweep` both play such an experiment, and differ in the `Judge` that steers it.
"""

import json
import logging
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.cards.streams import key_for
from arena.charts.counts import RuleCounts, lines_never_fired
from arena.config.structure import Structure
from arena.experiments.round_robin import SEATING, shuffles
from arena.jobs.interrupts import uninterrupted
from arena.jobs.job import Job, Outcome, joined
from arena.jobs.lifecycle import progress_bar
from arena.jobs.results.manifest import describe
from arena.jobs.results.reader import reading
from arena.jobs.results.store import Store
from arena.jobs.results.tally import Tally
from arena.jobs.runner import RunOptions, TournamentWork, prepare_job
from arena.seats.lineup.player import DEFAULT_LINE_UP, BotLike, LineUp
from arena.statistics.sequential import MIN_SAMPLES
from arena.statistics.units import unit_of

MAX_BLOCK_ROWS = 50_000
CHECKPOINT_VERSION = 1
MOST_DEAD_LINES = 20  # of a chart, in one note
LIKELY_REBUYS = 3  # the most that a whole field is taken to average, for the size of a first prize
FIELD = DEFAULT_LINE_UP[:5]  # one seat is for the bot being compared


@dataclass(frozen=True)
class PairedSchedule:
    """From tournament `first` on, each deal from `first_deal` on is played by each bot in turn."""

    bots: tuple[int, ...]
    field: tuple[int, ...]
    entrants: int
    key: tuple[int, int]
    first: int
    first_deal: int

    @property
    def seats(self) -> int:
        """The tournaments that share a deal, as for a league's schedule."""
        return len(self.bots)

    def deal_of(self, numbers: Any) -> Any:
        return self.first_deal + (numbers - self.first) // self.seats

    def seating(self, numbers: range) -> tuple[Any, Any]:
        played = np.arange(numbers.start, numbers.stop, numbers.step)
        deals, others = self.deal_of(played), self.entrants - 1
        size = max(len(self.field), others)
        orders = shuffles(self.key, SEATING, int(deals[0]), int(deals[-1] - deals[0]) + 1, size)
        field = np.resize(self.field, size)[orders[deals - deals[0], :others]]
        seated = np.column_stack([np.array(self.bots)[(played - self.first) % self.seats], field])
        seats = (np.arange(self.entrants) - deals[:, None]) % self.entrants
        return deals, np.take_along_axis(seated, seats, axis=1)

    def block_end(self, number: int) -> int:
        """Return where the block that holds this tournament ends.

        Results are looked at after fixed numbers of deals, so that when play stops does not depend
        on the workers. Blocks grow to about an eighth of all that came before.
        """
        deals = (number - self.first) // self.seats
        most = max(MAX_BLOCK_ROWS // (self.seats * self.entrants), 1)
        size = min(max(1 << (deals // 8).bit_length() >> 1, MIN_SAMPLES), most)
        return self.first + (deals // size + 1) * size * self.seats


@dataclass(frozen=True)
class Block:
    """Some deals' results for the compared bots, by deal and then by bot, in ROI or bb/100."""

    results: NDArray[np.float64]
    luck: NDArray[np.float64] | None  # with its terms last; None if luck is not being removed
    paid: NDArray[np.float64]  # in first buy-ins, so more than 1 after a rebuy; 1 in a cash game
    divergences: NDArray[np.int8] | None  # from the first bot, with each of `BUCKETS` last
    alike: NDArray[np.bool_]  # by bot: whether it played every deal just as the first bot did


def paired_line_up(
    bots: Sequence[BotLike], field: BotLike | Iterable[BotLike], run_options: RunOptions
) -> LineUp:
    """Load the compared bots, then the field. A compared bot given twice is two players."""
    players, names = [], set()
    groups = [run_options.load_bots([bot]) for bot in bots]
    others = run_options.load_bots(field)
    for player in [*(group.players[0] for group in groups), *others.players]:
        name, copy = player.name, 1
        while name in names:
            copy += 1
            name = f"{player.name} ({copy})"
        names.add(name)
        players.append(replace(player, name=name))
    return LineUp(players, [*range(len(bots)), *(len(bots) + i for i in others.order)])


def largest_difference(structure: Structure) -> float:
    """Return about the most by which one result can differ from another."""
    settings, most = structure.settings, float(structure.cost)
    if not settings.is_cash:
        most = sum(p.chance * p.cents * p.shares[0] / sum(p.shares) for p in structure.pools)
        most += 100 * settings.bounty * structure.entrants / 2
        rebuys = min(settings.rebuys + settings.reentries, LIKELY_REBUYS)
        most *= 1 + rebuys + bool(settings.add_on_chips)
    return most / unit_of(settings.format).entry_cents(structure)


def _mention_dead_rules(counts: RuleCounts) -> None:
    """Note the rules of each chart that never fired, as the result says nothing of them."""
    for file, lines in lines_never_fired(counts).items():
        listed = ", ".join(map(str, lines[:MOST_DEAD_LINES])) + ", ..." * bool(
            lines[MOST_DEAD_LINES:]
        )
        rules = "the rules on lines" if lines[1:] else "the rule on line"
        logging.getLogger("arena").warning(f"note: {file}: {rules} {listed} never fired")


class Summary(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


SummaryT = TypeVar("SummaryT", bound=Summary, covariant=True)


class Judge(Protocol[SummaryT]):
    """Weighs the results, and decides who plays on."""

    def next_round(self, played: int) -> tuple[list[int], int]:
        """Return the bots that play on, if any, and the total of tournaments to stay within."""

    def add(self, block: Block) -> None:
        """Take in the next results of those bots."""

    def result(self, line_up: LineUp, facts: dict[str, Any]) -> SummaryT:
        """Return the findings so far. `facts` are the fields that all such results have."""

    def checkpoint(self) -> dict[str, Any]:
        """Return all that it has learned, as JSON's types. The keys are part of a file format."""

    def restore(self, stored: dict[str, Any]) -> None:
        """Go back to the state that `checkpoint` returned."""


@dataclass
class Round:
    """The deals that the same bots have played since one last joined or left."""

    bots: list[int]
    first: int = 0  # tournament
    first_deal: int = 0


class PairedExperiment(TournamentWork[SummaryT]):
    """Plays blocks of deals for as long as its judge wants more.

    Each block is stored together with the state that it led to, so whatever a killed job leaves
    in its folder is a consistent point to resume from.
    """

    def __init__(
        self,
        command: str,
        job: Job,
        judge: Judge[SummaryT],
        budget: int,
        run_options: RunOptions,
        **arguments: Any,
    ) -> None:
        """Prepare the job. `arguments` go in `run.json`, and must say how many are `compared`."""
        job = prepare_job(job, run_options)
        description = describe(command, job, range(budget), **arguments)
        super().__init__(job, Tally(job.structure, job.names), description, run_options)
        self.judge, self.compared, self.round = judge, arguments["compared"], Round([])

    def _checkpoint(self) -> str:
        """Return, as JSON, all that is needed to go on from here."""
        return json.dumps(
            {
                "version": CHECKPOINT_VERSION,
                "bots": self.round.bots,
                "first": self.round.first,
                "first_deal": self.round.first_deal,
                "evidence": self.judge.checkpoint(),
            }
        )

    def restore(self, store: Store) -> None:
        super().restore(store)
        if self.tally.tournaments:
            with reading(store.folder / "entries"):
                stored = json.loads(store.checkpoint)
                if stored["version"] != CHECKPOINT_VERSION:
                    raise ValueError(f"its checkpoint is not of version {CHECKPOINT_VERSION}")
                self.round = Round(stored["bots"], stored["first"], stored["first_deal"])
                self.judge.restore(stored["evidence"])

    def perform(self) -> None:
        with progress_bar(self.run_options.progress, initial=self.tally.tournaments) as self.bar:
            while True:
                played, last = self.tally.tournaments, self.round
                bots, limit = self.judge.next_round(played)
                if not bots or limit - played < len(bots):
                    return
                if bots != last.bots:
                    deals = (played - last.first) // max(len(last.bots), 1)
                    self.round = Round(bots, played, last.first_deal + deals)
                self._play_round(range(played, limit - (limit - played) % len(bots)))

    def _play_round(self, numbers: range) -> None:
        """Play these tournaments, or as many as come before the judge changes the bots."""
        job, bots, waiting = self.job, self.round.bots, []
        schedule = PairedSchedule(
            tuple(bots),
            tuple(job.line_up.order[self.compared :]),
            job.structure.entrants,
            key_for(job.seed, "schedule"),
            self.round.first,
            self.round.first_deal,
        )
        outcomes = self.outcomes(replace(job, schedule=schedule), numbers, schedule.block_end)
        with closing(outcomes):
            for outcome in outcomes:
                waiting.append(outcome)
                self.bar.update(outcome.count)
                end = outcome.first + outcome.count
                if end in (numbers.stop, schedule.block_end(waiting[0].first)):
                    with uninterrupted():
                        self._add_block(waiting)
                    waiting = []
                    if self.judge.next_round(end)[0] != bots:
                        return

    def _add_block(self, outcomes: list[Outcome]) -> None:
        whole, bots = joined(outcomes), len(self.round.bots)
        rows, structure = whole.rows, self.job.structure
        unit_cents = unit_of(structure.settings.format).entry_cents(structure)
        own = rows["agent"] < self.compared

        def by_deal(parts: list[Any]) -> Any:
            values = np.concatenate(parts)[own]
            return values.reshape(-1, bots, *values.shape[1:]) / unit_cents

        played = np.column_stack([rows[key] for key in ("prize", "place", "hands", "decisions")])
        played = played.reshape(-1, bots, 4 * self.job.structure.entrants)
        paid, divergences = by_deal([rows["paid"]]), None
        if self.job.compared:
            divergences = np.concatenate([outcome.divergences for outcome in outcomes])
            divergences = divergences.reshape(len(played), bots, -1)
        block = Block(
            results=by_deal([rows["prize"] - rows["paid"]]),
            luck=by_deal([outcome.luck for outcome in outcomes]) if self.job.adjust else None,
            paid=np.ones_like(paid) if structure.settings.is_cash else paid,
            divergences=divergences,
            alike=(played == played[:, :1]).all(axis=(0, 2)),
        )
        self.judge.add(block)
        if self.store:
            whole.checkpoint = self._checkpoint()
        self.record(whole)

    def save(self, status: str) -> SummaryT:
        facts = {
            "status": status,
            "unit": unit_of(self.job.structure.settings.format).key,
            "tournaments": self.tally.tournaments,
            "seed": self.job.seed,
            "reproducible": self.tally.faults.reproducible,
            "fingerprint": self.tally.fingerprint,
            "out": str(self.store.folder) if self.store else None,
        }
        result = self.judge.result(self.job.line_up, facts)
        if status == "finished":
            _mention_dead_rules(self.tally.rule_counts)
        self.write_summary({"status": status} if status == "stopped" else result.to_dict())
        return result
