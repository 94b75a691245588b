"""Estimating how long a league will take, from a few deals in which every bot plays."""

import time
from dataclasses import replace
from typing import NamedTuple

from arena.experiments.round_robin import make_schedule
from arena.jobs.job import Job, Outcome, play_batch
from arena.jobs.workers.batches import PLAY_PER_START

ENOUGH_SECONDS, MAX_SECONDS = 1.0, 60.0  # of one trial, and of all of them
GROWTH = 4  # from one trial to the next, since small batches overstate the cost of a tournament
FIRST_BATCHES = 2  # that a worker plays before they are long enough to be worth their start-up


class Estimate(NamedTuple):
    """The time that a league should take, and the faults of the trial that this is based on."""

    seconds: float | None  # None if not even the smallest trial ended within MAX_SECONDS
    faults: dict[str, dict[str, int]]  # by bot, and then by kind


def _longest_trial(job: Job, tournaments: int) -> Outcome | None:
    """Play ever larger leagues of the same bots, and return the last one that finished."""
    deadline, budget, longest = time.monotonic() + MAX_SECONDS, 1, None
    while True:
        schedule = make_schedule(len(job.names), job.structure.entrants, budget, job.seed)
        trial, count = replace(job, schedule=schedule), schedule.tournaments
        outcome = play_batch(trial, 0, count, lambda: time.monotonic() > deadline)
        if outcome is None:
            return longest
        longest = outcome
        if budget >= tournaments or outcome.seconds - outcome.starting_seconds > ENOUGH_SECONDS:
            return longest
        budget = min(GROWTH * max(budget, count), tournaments)


def estimate_time(job: Job, tournaments: int, workers: int) -> Estimate:
    """Estimate the seconds that some workers need for a prepared league."""
    if (trial := _longest_trial(job, tournaments)) is None:
        return Estimate(None, {})
    workers = min(workers, tournaments // job.set_size)
    seconds = (trial.seconds - trial.starting_seconds) * tournaments / trial.count / workers
    if trial.starting_seconds:
        seconds += seconds / PLAY_PER_START + FIRST_BATCHES * trial.starting_seconds
    able = [bot.name for bot in job.line_up.players if not bot.why_it_cannot_play]
    faults = {name: dict(trial.faults.counts[name]) for name in able if trial.faults.total(name)}
    return Estimate(round(seconds, 1), faults)
