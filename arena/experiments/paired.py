"""Bots that take turns in the same seat, on the same deals, against the same field.

`compare` and `sweep` are both such trials.
"""

import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from tqdm import tqdm

from arena.cards.streams import key_for
from arena.errors import BotError
from arena.experiments.round_robin import SEATING, shuffles
from arena.jobs.interrupts import uninterrupted
from arena.jobs.job import Job, Outcome
from arena.jobs.results.locking import claim_folder
from arena.jobs.results.manifest import describe
from arena.jobs.results.store import Store
from arena.jobs.results.tally import Tally
from arena.jobs.runner import RunOptions, prepare_job
from arena.jobs.workers.batches import play
from arena.seats.isolation.load import load_entrants
from arena.seats.lineup.player import DEFAULT_LINE_UP, BotLike, LineUp
from arena.statistics.sequential import MIN_SAMPLES
from arena.statistics.units import unit_of

MAX_BLOCK_ROWS = 50_000
FIELD = DEFAULT_LINE_UP[:5]  # one seat is for the bot on trial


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
        """Results are looked at after fixed numbers of deals, so that when a trial stops does not
        depend on its workers. Blocks grow to about an eighth of all that came before."""
        deals = (number - self.first) // self.seats
        most = max(MAX_BLOCK_ROWS // (self.seats * self.entrants), 1)
        size = min(max(1 << (deals // 8).bit_length() >> 1, MIN_SAMPLES), most)
        return self.first + (deals // size + 1) * size * self.seats


@dataclass(frozen=True)
class Block:
    """Some deals' results for the bots on trial, by deal and then by bot, in the trial's unit."""

    results: Any
    luck: Any  # with its terms last; None if luck is not being removed
    ledger: dict[str, Any]  # with the buckets last
    alike: Any  # by bot: whether it played every deal just as the first bot did


def paired_line_up(
    bots: Sequence[BotLike], field: BotLike | Iterable[BotLike], run_options: RunOptions
) -> LineUp:
    """The bots on trial come first. Each is its own player, even if it is given twice."""
    players, names = [], set()
    groups = [load_entrants([bot], False, True, run_options.private_folder) for bot in bots]
    others = load_entrants(field, False, True, run_options.private_folder)
    for player in [*(group.players[0] for group in groups), *others.players]:
        name, copy = player.name, 1
        while name in names:
            copy += 1
            name = f"{player.name} ({copy})"
        names.add(name)
        players.append(replace(player, name=name))
    return LineUp(players, [*range(len(bots)), *(len(bots) + i for i in others.order)])


class PairedExperiment:
    def __init__(self, job: Job, bots: int, budget: int, run_options: RunOptions) -> None:
        self.job, self.bots, self.budget, self.run_options = (
            prepare_job(job, run_options),
            bots,
            budget,
            run_options,
        )
        self.tally = Tally(job.structure, job.names)
        unit = unit_of(job.structure.settings.format)
        self.unit, self.unit_cents = unit.key, unit.entry_cents(job.structure)
        self.deals = 0
        self.status = "finished"
        self.store: Store | None = None

    @property
    def reach(self) -> float:
        """About the most by which one result can differ from another."""
        structure = self.job.structure
        if structure.settings.is_cash:
            return structure.cost / self.unit_cents
        prizes = [p.chance * p.cents * p.shares[0] / sum(p.shares) for p in structure.pools]
        return sum(prizes) / self.unit_cents

    @contextmanager
    def running(self, command: str) -> Iterator[None]:
        """Ctrl-C ends the block quietly, and sets `status`."""
        if self.run_options.out is not False:
            description = describe(command, self.job, range(self.budget))
            self.store = Store(claim_folder(self.run_options.out), self.job.names, description)
            self.store.write_summary({"status": "running"})
        interval = 0.1 if sys.stderr.isatty() else 10
        quiet = not self.run_options.progress
        self.bar = tqdm(unit=" tournaments", disable=quiet, leave=False, mininterval=interval)
        try:
            with self.bar:
                yield
        except KeyboardInterrupt:
            self.status = "interrupted"
        except BotError:
            self.save({"status": "stopped"})
            raise

    def facts(self) -> dict[str, Any]:
        """The fields that every trial's result has."""
        return {
            "status": self.status,
            "unit": self.unit,
            "tournaments": self.tally.tournaments,
            "seed": self.job.seed,
            "reproducible": self.tally.faults.reproducible,
            "fingerprint": self.tally.fingerprint,
            "out": str(self.store.folder) if self.store else None,
        }

    def save(self, summary: dict[str, Any]) -> None:
        if self.store:
            with uninterrupted():
                self.store.flush()
                self.store.write_faults(self.tally.faults)
                self.store.write_summary(summary)

    def blocks(self, bots: Sequence[int], deals: int) -> Generator[Block, None, None]:
        """Have these bots play up to so many new deals. Close it to stop them."""
        job, first = self.job, self.tally.tournaments
        field, key = job.line_up.order[self.bots :], key_for(job.seed, "schedule")
        turns = PairedSchedule(
            tuple(bots), tuple(field), job.structure.entrants, key, first, self.deals
        )
        stop, waiting = first + deals * len(bots), []
        run_options, faults = self.run_options, self.tally.faults
        job = replace(job, schedule=turns)
        outcomes = play(
            job, first, stop, run_options.workers, run_options.scheduler, faults, turns.block_end
        )
        with closing(outcomes):
            for outcome in outcomes:
                waiting.append(outcome)
                self.bar.update(outcome.count)
                end = outcome.first + outcome.count
                if end in (stop, turns.block_end(waiting[0].first)):
                    with uninterrupted():
                        block = self._book(waiting, len(bots))
                    waiting = []
                    yield block

    def _book(self, outcomes: list[Outcome], bots: int) -> Block:
        rows = np.concatenate([outcome.rows for outcome in outcomes])
        own = rows["agent"] < self.bots

        def by_deal(parts: list[Any]) -> Any:
            values = np.concatenate(parts)[own]
            return values.reshape(-1, bots, *values.shape[1:]) / self.unit_cents

        played = np.column_stack([rows[key] for key in ("prize", "place", "hands", "decisions")])
        played = played.reshape(-1, bots, 4 * self.job.structure.entrants)
        ledgers = [outcome.ledger for outcome in outcomes if outcome.ledger]
        block = Block(
            results=by_deal([rows["prize"] - rows["paid"]]),
            luck=by_deal([outcome.luck for outcome in outcomes]) if self.job.adjust else None,
            ledger={key: by_deal([part[key] for part in ledgers]) for key in (ledgers or [{}])[0]},
            alike=(played == played[:, :1]).all(axis=(0, 2)),
        )
        self.deals += len(block.results)
        for outcome in outcomes:
            self.tally.add(outcome)
            if self.store:
                self.store.add(outcome)
        return block
