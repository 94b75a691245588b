"""Which tournaments of an earlier league a new one can reuse.

A tournament's result depends only on the settings, the seed, its number and who sits where. So one
is reused only if the new league's own schedule gives it the same bots, unchanged, in the same
seats. The new league is then exactly the one that would have been played afresh.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.experiments.round_robin import Schedule
from arena.jobs.job import Job, Outcome
from arena.jobs.results.reader import ResultFolder, reading
from arena.jobs.results.store import (
    DAMAGE,
    answers_file,
    part_file,
    read_answers,
    read_outcome,
    read_prints,
)
from arena.seats.fault_log import MAX_LOGGED, Fault
from arena.seats.lineup.player import Player
from arena.seats.replaying import Stored, StoredTournament

NOBODY = -1


def _other_rules(folder: ResultFolder, job: Job) -> bool:
    """Return whether isolated bots had other limits, or played by another dealer's rules."""
    then, now = folder.summary["limits"], asdict(job.limits)
    # A bot that reached the limit on faults plays again in any case.
    other_limits = any(then.get(key) != now[key] for key in now if key != "max_faults")
    return other_limits or bool(folder.summary.get("acpc_rules")) != job.line_up.has_acpc


def _reasons(folder: ResultFolder, job: Job) -> dict[str, str]:
    """Return, by name, why each bot must play its tournaments again. The others are left out."""
    logged, other_rules = Counter(fault.bot for fault in folder.faults), _other_rules(folder, job)
    sat_out = {bot["name"] for bot in folder.figures["agents"] if bot["sat_out_from"] is not None}

    def reason(bot: Player) -> str:
        if bot.name not in folder.names:
            return "is new"
        if (digest := bot.digest()) is None or folder.digests.get(bot.name) is None:
            return "cannot be checked for changes"
        if digest != folder.digests[bot.name]:
            return "has changed"
        was_isolated = bot.name in folder.summary["isolated"]
        if bot.is_process != was_isolated or (other_rules and not bot.is_compiled):
            return "has other limits"
        # When a bot sits out depends on all its tournaments, and unlogged faults cannot be copied.
        too_many = bot.name in sat_out or logged[bot.name] >= MAX_LOGGED
        return "had too many faults" if too_many and not bot.why_it_cannot_play else ""

    return {bot.name: why for bot in job.line_up.players if (why := reason(bot))}


class Reuse:
    """The tournaments of an earlier league that a job can take over."""

    def __init__(self, folder: ResultFolder, job: Job, schedule: Schedule) -> None:
        self.folder, self.seats = folder, schedule.seats
        with reading(folder.file):
            self.reasons = _reasons(folder, job)
        self.faults: dict[int, list[Fault]] = defaultdict(list)
        for fault in folder.faults:
            self.faults[fault.tournament].append(fault)
        self.parts: dict[int, NDArray[np.int64]] = {}  # by a part's first: those to reuse
        self.answered: list[int] = []  # the parts that have answers
        self._read = lru_cache(1)(self._read_part)  # batches are asked for in order
        unchanged = {name: i for i, name in enumerate(job.names) if name not in self.reasons}
        agents_now = np.array([unchanged.get(name, NOBODY) for name in folder.names])
        in_kernel = np.array([player.is_compiled for player in job.line_up.players])
        for part in folder.outcomes(("tournament", "agent")):
            numbers = range(part.first, min(part.first + part.count, schedule.tournaments))
            if not numbers:
                break
            seated = agents_now[part.rows["agent"].reshape(part.count, -1)[: len(numbers)]]
            same = (seated == schedule.seating(numbers)[1]).all(axis=1)
            if same.any() and self._has_answers(part):
                self.answered.append(part.first)
            else:
                same &= in_kernel[seated].all(axis=1)
            self.parts[part.first] = part.first + np.flatnonzero(same)

    def _has_answers(self, part: Outcome) -> bool:
        """Return whether a part's answers can be read. If not, its bots simply play again."""
        with suppress(*DAMAGE):
            return len(read_answers(answers_file(self.folder.path, part.first))) == len(part.rows)
        return False

    def _read_part(self, first: int) -> tuple[Any, Any]:
        """Return a part's entries and their answers, each by tournament and then by seat."""
        with reading(path := part_file(self.folder.path, first)):
            rows = read_outcome(path, first, self.folder.names).rows
        with reading(path := answers_file(self.folder.path, first)):
            return rows.reshape(-1, self.seats), read_answers(path).reshape(-1, self.seats)

    def count(self, stop: int) -> int:
        """Return how many of the tournaments below `stop` are reused."""
        return sum(int(numbers.searchsorted(stop)) for numbers in self.parts.values())

    def stored(self, batch: range) -> Stored:
        """Return what a worker needs in order to repeat those of a batch that are reused."""
        stored = {}
        for first in self.answered:
            start, stop = self.parts[first].searchsorted([batch.start, batch.stop])
            for number in self.parts[first][start:stop].tolist():
                entries, answers = (each[number - first] for each in self._read(first))
                stored[number] = StoredTournament(entries, answers.tolist(), self.faults[number])
        return stored

    def prints(self) -> dict[str, str]:
        """Return what the bots that have not changed printed in the earlier league."""
        earlier = read_prints(self.folder.path)
        return {name: text for name, text in earlier.items() if name not in self.reasons}
