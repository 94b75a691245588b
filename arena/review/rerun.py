"""Playing a folder's tournaments again from its seed, for the hands that it did not keep."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from arena.errors import InputError
from arena.history.events import HandLog, PlayedHand, Row
from arena.history.record import HandRecord
from arena.history.recorder import HandRecorder
from arena.jobs.job import Job, Outcome, play_batch
from arena.jobs.results.reader import PAIRED_COMMANDS, ResultFolder, reading
from arena.jobs.results.tally import FINGERPRINTED
from arena.jobs.runner import prepare_job, read_run_options
from arena.seats.fault_log import FaultLog
from arena.seats.isolation.limits import read_limits
from arena.seats.isolation.load import load_entrants
from arena.seats.lineup.spec import COMMAND_PREFIXES, parse_spec


@dataclass(frozen=True)
class FixedSeating:
    """One tournament's deal and bots."""

    deal: int
    agents: NDArray[np.integer]
    seats: int = 1

    def seating(self, numbers: range) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        return np.array([self.deal]), self.agents[None]


@dataclass(frozen=True)
class RerunResult:
    outcome: Outcome
    hands: list[HandRecord]
    matches: bool  # every entry has the stored place, prize, hands and decisions
    changes: list[str]  # to the bots and to poker-arena, since the run


class _RecordingLog(HandLog):
    """Keeps the record of each hand as it ends."""

    def __init__(self, recorder: HandRecorder) -> None:
        super().__init__()
        self.recorder, self.hands = recorder, list[HandRecord]()

    def read(self, rows: Iterable[Row]) -> Iterator[PlayedHand | Row]:
        for item in super().read(rows):
            if isinstance(item, PlayedHand):
                self.hands.append(self.recorder.record(item))
            yield item


def what_changed(changes: list[str]) -> str:
    """Say why a tournament did not come out as it was stored."""
    return "; ".join(changes) or "a bot does not play the same way twice, or ran out of time"


def _deal(folder: ResultFolder, number: int) -> int:
    if folder.command == "league":
        return number // folder.structure.entrants
    if folder.command not in PAIRED_COMMANDS:
        return number
    # The bots on trial come first in the line-up, and their seat moves on with each deal.
    deal, entrants = 0, folder.structure.entrants
    for part in folder.outcomes(("tournament", "agent")):
        seats = part.rows["agent"].reshape(part.count, -1).argmin(axis=1)[: number + 1 - part.first]
        deal += int(np.count_nonzero(np.diff(seats, prepend=deal % entrants)))
        if part.first + part.count > number:
            break
    return deal


def was_isolated(folder: ResultFolder) -> bool:
    """Say whether the run isolated its bots. A program has a process even if it did not."""
    specs = [str(folder.specs[name]) for name in folder.summary["isolated"]]
    programs = [parse_spec(spec).source.startswith(COMMAND_PREFIXES) for spec in specs]
    return bool(folder.summary["sandbox"]) or not all(programs)


def _changes(folder: ResultFolder, job: Job) -> dict[int, list[str]]:
    """List each bot's changed files. A new file is left out, as it may be the bot's own output."""
    changes = {}
    for index, player in enumerate(job.line_up.players):
        then, now = folder.summary["bot_files"][player.name], player.bot_files.digests()
        files = [file for file, digest in then.items() if digest not in now.values()]
        changes[index] = [f"{file} of the bot {player.name!r} has changed" for file in files]
    return changes


def _specs(folder: ResultFolder) -> list[dict[str, str]]:
    for name, spec in folder.specs.items():
        if spec is None:
            raise InputError(
                f"cannot play it again, for {name!r} was not given as a file or a spec; "
                'keep="all" keeps every hand of a run'
            )
    # A name such as tag,open=0.3 cannot stand in a spec, so each gets its own once it is loaded.
    return [{"bot": str(spec), "name": str(i)} for i, spec in enumerate(folder.specs.values())]


class Rerun:
    """A folder's bots, loaded as it loaded them: any that were isolated are so again."""

    def __init__(self, folder: ResultFolder) -> None:
        from arena import __version__

        self.folder, self.run_options = folder, read_run_options(1, None, folder.path, False, False)
        bots = _specs(folder)
        with reading(folder.file):
            isolate, limits = was_isolated(folder), read_limits(folder.summary["limits"])
            version, sandbox = folder.summary["versions"]["poker-arena"], folder.summary["sandbox"]
            self.sat_out = {
                bot["name"]: int(bot["sat_out_from"])
                for bot in folder.figures.get("agents", ())
                if bot["sat_out_from"] is not None
            }
        try:
            line_up = load_entrants(bots, isolate, sandbox, folder.path)
            named = zip(line_up.players, folder.names, strict=True)
            line_up = replace(line_up, players=[replace(bot, name=name) for bot, name in named])
            job = Job(folder.structure, line_up, folder.seed, False, 0, limits=limits)
            self.job = prepare_job(job, self.run_options)
        except InputError as error:
            raise InputError(
                f"cannot play it again, for the bots have changed or moved ({error}); "
                "their paths start from where the run was made"
            ) from None
        with reading(folder.file):
            self.changes = _changes(folder, job)
        self.upgrade = [f"it was played by poker-arena {version}"] * (version != __version__)

    def play(self, number: int, stored: NDArray[np.void]) -> RerunResult:
        seated = FixedSeating(_deal(self.folder, number), stored["agent"])
        out = {name: since for name, since in self.sat_out.items() if since < number}
        job = replace(self.job, schedule=seated, keep_below=number + 1)
        names = [self.folder.names[agent] for agent in stored["agent"]]
        log = _RecordingLog(HandRecorder(job.structure, number, names))
        outcome = play_batch(job, number, 1, earlier=FaultLog(sat_out=out), log=log)
        assert outcome is not None
        matches = all((outcome.rows[key] == stored[key]).all() for key in FINGERPRINTED)
        changes = [each for bot in np.unique(stored["agent"]) for each in self.changes[bot]]
        hands = sorted(log.hands, key=lambda hand: (hand.number, hand.table))
        return RerunResult(outcome, hands, matches, changes + self.upgrade)
