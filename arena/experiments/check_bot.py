"""`arena check-bot`: what a league would hold against a bot."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from arena.config.arguments import read_int
from arena.config.load import Config
from arena.config.seeds import read_seed
from arena.config.structure import load_structure
from arena.errors import InputError
from arena.jobs.interrupts import interruptibly
from arena.jobs.job import Job, Outcome, joined, play_batch
from arena.jobs.runner import RunOptions, prepare_job
from arena.seats import fault_log
from arena.seats.fault_log import Fault
from arena.seats.isolation.limits import read_limits
from arena.seats.lineup.player import BotLike, LineUp, split_given
from arena.seats.lineup.submissions.submission import is_submission

# Between them they shove, call down, raise small and fold, so the bot meets most kinds of spot.
RIVALS = [f"{bot},name=house {bot}" for bot in ("tag", "maniac", "station", "allin", "rock")]
TOURNAMENTS, MAX_TOURNAMENTS = 30, 10_000
ADVICE = {
    fault_log.START_UP: "It must get ready using only the files listed, and with no network.",
    fault_log.CRASH: "Its process must run until its input is closed.",
    fault_log.EXCEPTION: "Fix the line that the traceback ends on.",
    fault_log.TIMEOUT: "Answer every request in time; a program must flush each line.",
    fault_log.MEMORY: "Hold less; one process plays in many tournaments at once.",
    fault_log.OUTPUT: "Print less.",
    fault_log.GARBLED: "Standard output is for answers alone: one line for each request.",
    fault_log.ILLEGAL: "Raise only if can_raise, to between min_raise_to and max_raise_to.",
}


@dataclass(frozen=True)
class Problem:
    kind: str
    count: int
    advice: str
    first: Fault | None


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    tournaments: int
    decisions: int
    files: list[str]  # that a league would give it
    problems: list[Problem]
    repeatable: bool | None  # whether it plays a deal the same way twice; None if it had faults
    build_log: str = ""


def _played(job: Job, *batches: range) -> Outcome:
    outcomes = [play_batch(job, batch.start, len(batch)) for batch in batches if batch]
    return joined([outcome for outcome in outcomes if outcome])


def check_bot(
    bot: BotLike,
    config: Config = "sng6",
    *,
    settings: Mapping[str, Any] | None = None,
    tournaments: int | str | None = None,
    seed: int | str | None = None,
    sandbox: bool = True,
    install_requirements: bool = False,
    **limits: Any,
) -> Check:
    """Play a bot against house bots, isolated as in a league."""
    structure = interruptibly(lambda: load_structure(config, settings))
    count = read_int("tournaments", tournaments, 1, MAX_TOURNAMENTS, TOURNAMENTS)
    options = RunOptions(
        1, isolate=True, sandbox=sandbox, install_requirements=install_requirements
    )
    # A submission that cannot be opened fails its check, where another bot is a wrong argument.
    forgive = is_submission(split_given(bot)[0])
    players = options.load_bots([bot, *RIVALS], forgive).players
    if len(players) <= len(RIVALS):
        raise InputError("that is one of the bots that yours is checked against; give your own")
    # It has one seat in every tournament.
    order = [0, *(1 + i % len(RIVALS) for i in range(structure.entrants - 1))]
    job = Job(structure, LineUp(players, order), read_seed(0 if seed is None else seed), False, 0)
    job = replace(job, limits=read_limits(limits))
    job = prepare_job(job, options, forgive)
    outcome, name = _played(job, range(count)), players[0].name
    faults = [fault for fault in outcome.faults.log if fault.bot == name]
    problems = [
        Problem(kind, times, ADVICE[kind], next((f for f in faults if f.kind == kind), None))
        for kind, times in outcome.faults.counts.get(name, {}).items()
    ]
    repeatable = None
    if not problems:  # other batches, as other workers or a resumed league would have
        again = _played(job, range(count // 2), range(count // 2, count))
        repeatable = bool(np.array_equal(again.rows, outcome.rows))
    decisions = int(outcome.rows["decisions"][outcome.rows["agent"] == 0].sum())
    files = list(players[0].bot_files.digests())
    build_log = job.line_up.players[0].build_log
    return Check(name, not problems, count, decisions, files, problems, repeatable, build_log)
