"""Estimating how long a league will take, from a few deals in which every bot plays."""

import time
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from arena.experiments.round_robin import Schedule, make_schedule
from arena.jobs.job import Job, Outcome, play_batch
from arena.jobs.workers.batches import PLAY_PER_START

ENOUGH_SECONDS, MAX_SECONDS = 1.0, 60.0  # of one trial, and of all of them
GROWTH = 4  # from one trial to the next, since small batches overstate the cost of a tournament
FIRST_BATCHES = 2  # that a worker plays before they are long enough to be worth their start-up


class Estimate(NamedTuple):
    """The time that a league should take, and the faults of the trial that this is based on."""

    seconds: float | None  # None if not even the smallest trial ended within MAX_SECONDS
    faults: dict[str, dict[str, int]]  # by bot, and then by kind


@dataclass(frozen=True)
class _FirstRotations:
    """A league's deals, each played only once. The other rotations take about as long."""

    league: Schedule
    seats: int = 1

    def seating(self, numbers: range) -> tuple[Any, Any]:
        step = self.league.seats
        return self.league.seating(range(numbers.start * step, numbers.stop * step, step))


def _longest_trial(job: Job, all_deals: int) -> Outcome | None:
    """Play ever more deals among the same bots, and return the last trial that finished."""
    deadline, deals, longest = time.monotonic() + MAX_SECONDS, 1, None
    while True:
        schedule = make_schedule(len(job.names), job.set_size, deals * job.set_size, job.seed)
        trial = replace(job, schedule=_FirstRotations(schedule))
        outcome = play_batch(trial, 0, schedule.sets, lambda: time.monotonic() > deadline)
        if outcome is None:
            return longest
        longest = outcome
        if deals >= all_deals or outcome.seconds - outcome.starting_seconds > ENOUGH_SECONDS:
            return longest
        deals = min(GROWTH * max(deals, schedule.sets), all_deals)


def estimate_time(job: Job, tournaments: int, workers: int) -> Estimate:
    """Estimate the seconds that some workers need for a prepared league."""
    deals = tournaments // job.set_size
    if (trial := _longest_trial(job, deals)) is None:
        return Estimate(None, {})
    playing = (trial.seconds - trial.starting_seconds) * tournaments / trial.count
    seconds = playing / min(workers, deals)
    if trial.starting_seconds:  # each rotation of a batch starts its bots anew
        seconds += seconds / PLAY_PER_START + FIRST_BATCHES * job.set_size * trial.starting_seconds
    able = [bot.name for bot in job.line_up.players if not bot.why_it_cannot_play]
    faults = {name: dict(trial.faults.counts[name]) for name in able if trial.faults.total(name)}
    return Estimate(round(seconds, 1), faults)
