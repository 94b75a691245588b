"""A job, and playing one batch of it. A batch's outcome depends on nothing but its numbers."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from arena.charts.counts import RuleCounts, added
from arena.config.structure import Structure
from arena.history.events import HandLog, PlayedHand
from arena.history.phh.write import phh_sections
from arena.history.recorder import HandRecorder
from arena.jit.decorator import Kernel
from arena.jobs.fault_hands import with_histories
from arena.seats.answer_log import AnswerLog
from arena.seats.driver import Driver
from arena.seats.fault_log import ILLEGAL, FaultLog
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.process_seats import ProcessSeats, add_prints
from arena.seats.isolation.sandbox import require, why_missing
from arena.seats.lineup.player import LineUp
from arena.seats.lineup.program import Stopped
from arena.seats.replaying import ReplayingSeats, Stored
from arena.statistics.divergence import first_divergences
from arena.statistics.luck_mix import PRIOR, rival_terms, terms_of
from arena.statistics.luck_sums import LuckSums
from arena.tournament.stats.tracker import TRACKER_SHAPE


class Seating(Protocol):
    """Decides each tournament's deal and seats, for a league, a comparison or a sweep."""

    @property
    def seats(self) -> int:
        """How many consecutive tournaments share a deal."""

    def seating(self, numbers: range) -> tuple[Any, Any]:
        """Return each tournament's deal, and its bots by seat."""


@dataclass(frozen=True)
class Job:
    """All that a worker needs to play any of a job's tournaments."""

    structure: Structure
    line_up: LineUp
    seed: int
    stop_on_fault: bool
    keep_below: int  # the hands of tournaments with a lower number are kept
    schedule: Seating | None = None  # without one, the kernel rotates the line-up
    limits: Limits = field(default_factory=Limits)
    adjust: bool = False  # measure each entry's luck
    track: bool = False  # count each bot's tracker statistics
    compared: int = 0  # find where this many bots, the line-up's first, diverge on each deal
    require_sandbox: bool = False  # a worker that cannot make one stops the job
    keep_answers: bool = False  # those of the bots outside the kernel, for a later league to reuse

    @property
    def set_size(self) -> int:
        """How many consecutive tournaments share a deal. A batch is made of whole sets."""
        return self.schedule.seats if self.schedule else 1

    @property
    def has_processes(self) -> bool:
        return any(player.is_process for player in self.line_up.players)

    @property
    def wants_sandbox(self) -> bool:
        return any(player.is_process and player.bot.sandbox for player in self.line_up.players)

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.line_up.players]


@dataclass
class Outcome:
    """The results of some consecutive tournaments."""

    first: int
    count: int
    rows: NDArray[np.void]  # a `Result` for each entry, in order
    hands: int
    equity: Any  # by level and bot: the sum over entries, in `EQUITY_UNITS`
    levels_reached: NDArray[np.int64]
    histories: dict[int, str] = field(default_factory=dict)
    seconds: float = 0.0
    starting_seconds: float = 0.0  # the part of those spent on starting bots' processes
    faults: FaultLog = field(default_factory=FaultLog)
    prints: dict[str, str] = field(default_factory=dict)  # by isolated bot: its first output
    no_sandbox: str = ""  # why its worker could not give one to bots that should have had it
    luck_sums: LuckSums = field(default_factory=LuckSums)
    tracker: Any = 0  # if the job tracks: by bot, the kernel's counts in `TRACKER_SHAPE`
    rule_counts: RuleCounts = field(default_factory=dict)
    net_luck: Any = None  # if it adjusts: each entry's luck in whole cents, at the default weights
    answers: Any = None  # if it keeps them: by entry, as `AnswerLog.packed` returns them
    checkpoint: str = ""  # for a comparison or a sweep: its state after these, as JSON
    # The rest are not stored. The luck follows `rows`, and is in cents.
    luck: Any = None  # if it adjusts: by entry, then by term
    rival_luck: Any = None  # likewise: more terms, whose meaning depends on the line-up
    divergences: Any = None  # if it compares: by tournament, as `first_divergences` returns them
    decisions: Any = None  # those are found from these `Decision` records, which are then dropped


def combined(outcomes: Sequence[Outcome], rows: NDArray[np.void]) -> Outcome:
    """Add up several outcomes. `rows` are all of theirs, in order."""
    faults, luck_sums = FaultLog(), LuckSums()
    prints: dict[str, str] = {}
    for outcome in outcomes:
        add_prints(prints, outcome.prints)
        faults.add(outcome.faults)
        luck_sums.add(outcome.luck_sums)
    return Outcome(
        first=outcomes[0].first,
        count=sum(outcome.count for outcome in outcomes),
        rows=rows,
        hands=sum(outcome.hands for outcome in outcomes),
        equity=np.sum([outcome.equity.astype(object) for outcome in outcomes], axis=0),
        levels_reached=np.sum([outcome.levels_reached for outcome in outcomes], axis=0),
        histories={n: text for outcome in outcomes for n, text in outcome.histories.items()},
        seconds=sum(outcome.seconds for outcome in outcomes),
        starting_seconds=sum(outcome.starting_seconds for outcome in outcomes),
        faults=faults,
        prints=prints,
        no_sandbox=outcomes[0].no_sandbox,
        luck_sums=luck_sums,
        tracker=sum(outcome.tracker for outcome in outcomes),
        rule_counts=added(outcome.rule_counts for outcome in outcomes),
    )


def joined(outcomes: Sequence[Outcome]) -> Outcome:
    """Join consecutive outcomes into one, with all that is stored of them."""
    outcome = combined(outcomes, np.concatenate([each.rows for each in outcomes]))
    if all(each.net_luck is not None for each in outcomes):
        outcome.net_luck = np.concatenate([each.net_luck for each in outcomes])
    if all(each.answers is not None for each in outcomes):
        outcome.answers = np.concatenate([each.answers for each in outcomes])
    outcome.checkpoint = outcomes[-1].checkpoint
    return outcome


def play_batch(
    job: Job,
    first: int,
    count: int,
    stopping: Callable[[], bool] = lambda: False,
    earlier: FaultLog | None = None,
    stored: Stored | None = None,
    log: HandLog | None = None,
    on_start: Callable[[Driver], None] = lambda driver: None,
) -> Outcome | None:
    """Play one batch of tournaments. Returns None if the job was stopped.

    `earlier` has the faults that count towards sitting out. In the tournaments that are `stored`,
    no bot is asked. With a `log` of its own, the caller can follow the hands as they are played.
    `on_start` is given the driver before the first hand.
    """
    if job.require_sandbox:
        require()
    faults = (earlier or FaultLog()).without_log()
    # Each rotation gets new processes, so that none can remember a deal.
    passes, outcomes = job.set_size if job.has_processes else 1, []
    try:
        for turn in range(passes):
            numbers = range(first + turn, first + count, passes)
            outcomes.append(_play(job, numbers, stopping, faults, stored, log, on_start))
            faults.add(outcomes[-1].faults)
    except Stopped:
        return None
    outcome = outcomes[0] if passes == 1 else _interleaved(outcomes)
    if job.compared:
        decisions = np.concatenate([each.decisions for each in outcomes])
        outcome.divergences = first_divergences(
            decisions, range(first, first + count), job.set_size
        )
        outcome.decisions = None
    if job.adjust:
        luck = np.hstack([outcome.luck, outcome.rival_luck])
        outcome.luck_sums = LuckSums.of(outcome.rows, luck, job.set_size, job.structure.cost)
        outcome.net_luck = np.rint(sum(w * term for w, term in zip(PRIOR, luck.T, strict=False)))
    return outcome


def _interleaved(passes: list[Outcome]) -> Outcome:
    """Merge the outcomes of each rotation of the same deals, in the order of tournaments."""

    def in_order(arrays: list[Any]) -> Any:
        by_set = [array.reshape(passes[0].count, -1) for array in arrays]
        return np.stack(by_set, axis=1).reshape(-1, *arrays[0].shape[1:])

    outcome = combined(passes, in_order([each.rows for each in passes]))
    if passes[0].answers is not None:
        outcome.answers = in_order([each.answers for each in passes])
    if passes[0].luck is not None:
        outcome.luck = in_order([each.luck for each in passes])
        outcome.rival_luck = in_order([each.rival_luck for each in passes])
    return outcome


def _play(
    job: Job,
    numbers: range,
    stopping: Callable[[], bool],
    earlier: FaultLog,
    stored: Stored | None,
    log: HandLog | None,
    on_start: Callable[[Driver], None],
) -> Outcome:
    started = time.perf_counter() - Kernel.seconds_loading
    first, count, players = numbers.start, len(numbers), job.line_up.players
    kept: dict[int, list[PlayedHand]] = defaultdict(list)
    seats = (partial(ReplayingSeats, stored) if stored else ProcessSeats)(
        job.structure, job.line_up, job.stop_on_fault, numbers, job.limits, earlier, stopping
    )
    with closing(seats):
        driver = Driver(
            job.structure,
            job.line_up,
            seed=job.seed,
            first=first,
            count=count,
            stop_on_fault=job.stop_on_fault,
            record_below=first + len(range(first, job.keep_below, numbers.step)),
            on_hand=lambda hand: kept[seats.number_of(hand.tournament)].append(hand),
            python=seats,
            tables_at_once=seats.tables_at_once,
            adjust=job.adjust,
            track=job.track,
            compared=job.compared,
        )
        driver.log = log or driver.log
        on_start(driver)
        driver.answer_log = answers = None if job.stop_on_fault else AnswerLog()
        if job.schedule:
            driver.seat(*job.schedule.seating(numbers))
        if not driver.play(stopping):
            raise Stopped
    if faults := seats.fault_log.log:
        faults[:] = with_histories(faults, earlier, driver, job.line_up, job.seed, numbers)
    rows, block = driver.results.copy(), driver.block
    decisions = np.concatenate(driver.decisions) if job.compared else None
    for records in (rows, decisions):
        if records is not None:  # the kernel numbered the tournaments without gaps
            records["tournament"] = first + (records["tournament"] - first) * numbers.step
    _count_illegal(seats.fault_log, rows, job.names)
    equity = block["level_equity"].reshape(-1, len(players))
    equity = equity + np.cumsum(block["final_equity"].reshape(-1, len(players)), axis=0)
    agents = rows["agent"].reshape(count, -1)
    return Outcome(
        first=first,
        count=count,
        rows=rows,
        hands=int(driver.batch["hands"]),
        equity=equity[:-1],
        levels_reached=block["levels_reached"][0].copy(),
        histories={n: _history(job, n, kept[n], agents[numbers.index(n)]) for n in kept},
        seconds=time.perf_counter() - Kernel.seconds_loading - started,
        starting_seconds=seats.starting_seconds,
        faults=seats.fault_log,
        prints=seats.prints,
        no_sandbox=why_missing() if job.wants_sandbox else "",
        tracker=block["tracker"][0].view(np.int64).reshape(-1, *TRACKER_SHAPE).copy()
        if job.track
        else 0,
        rule_counts=driver.charts.counts(driver.setup_block),
        luck=terms_of(block["luck"][0]) if job.adjust else None,
        rival_luck=rival_terms(block["luck"][0], len(players)) if job.adjust else None,
        decisions=decisions,
        answers=answers.packed(len(rows)) if answers and job.keep_answers else None,
    )


def _count_illegal(fault_log: FaultLog, rows: NDArray[np.void], names: list[str]) -> None:
    """Count the faults that only the kernel saw, which are the actions that it refused."""
    totals = np.bincount(rows["agent"], rows["faults"])
    for agent in np.flatnonzero(totals):
        if (unseen := int(totals[agent]) - fault_log.total(names[agent])) > 0:
            fault_log.count(names[agent], ILLEGAL, unseen)


def _history(job: Job, number: int, hands: list[PlayedHand], agents: Any) -> str:
    """Write a tournament as a PHH file of many hands."""
    bots = job.names
    recorder = HandRecorder(job.structure, number, [bots[agent] for agent in agents.tolist()])
    hands.sort(key=lambda hand: (hand.number, hand.table))
    return "\n".join(phh_sections(map(recorder.record, hands)))
