"""Playing a folder's tournaments again from its seed, for the hands that it did not keep."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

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
from arena.seats.lineup.bot_files import still_has_digest
from arena.seats.lineup.chart_bot import base_source, with_stored_charts
from arena.seats.lineup.player import LineUp, player_that_sits_out
from arena.seats.lineup.spec import COMMAND_PREFIXES
from arena.seats.lineup.submissions.submission import is_submission

SIGNS_OF_PLAY = ("faults", "vpip_hands", "later_raises", "later_calls")  # columns of the entries


@dataclass(frozen=True)
class FixedSeating:
    """One tournament's deal and bots."""

    deal: int
    agents: NDArray[np.integer]
    seats: int = 1

    def seating(self, numbers: range) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        return np.array([self.deal]), self.agents[None]


@dataclass(frozen=True)
class Seatings:
    """Some stored tournaments: each one's deal, and a row of its entries."""

    deals: NDArray[np.integer]
    entries: NDArray[np.void]
    seats: int = 1  # as a job's schedule, it plays each tournament by itself

    @property
    def numbers(self) -> list[int]:
        numbers: list[int] = self.entries["tournament"][:, 0].tolist()
        return numbers

    def only(self, which: slice | NDArray[np.bool_]) -> "Seatings":
        return Seatings(self.deals[which], self.entries[which])

    def seating(self, numbers: range) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        return self.deals, self.entries["agent"]


@dataclass(frozen=True)
class RerunResult:
    outcome: Outcome  # of all the tournaments that were played together
    hands: list[HandRecord]
    matches: bool  # every entry has the stored place, prize, hands and decisions
    changes: list[str]  # to the bots and to poker-arena, since the run


class _RecordingLog(HandLog):
    """Keeps the record of each hand as it ends, by the kernel's number for its tournament."""

    def __init__(self, recorders: dict[int, HandRecorder], watched: bool) -> None:
        super().__init__()
        self.recorders, self.watched = recorders, watched
        self.hands = {number: list[HandRecord]() for number in recorders}

    def read(self, rows: Iterable[Row]) -> Iterator[PlayedHand | Row]:
        for item in super().read(rows):
            if isinstance(item, PlayedHand):
                self.hands[item.tournament].append(self.recorders[item.tournament].record(item))
                if not self.watched:  # the job would write it as text, which nobody reads
                    continue
            yield item


def what_changed(changes: list[str]) -> str:
    """Say why a tournament did not come out as it was stored."""
    return "; ".join(changes) or "a bot does not play the same way twice, or ran out of time"


def _unpaired_deals(folder: ResultFolder, entries: NDArray[np.void]) -> NDArray[np.int64]:
    rotations = folder.structure.entrants if folder.command == "league" else 1
    return entries["tournament"][:, 0].astype(np.int64) // rotations


def seatings(folder: ResultFolder, numbers: Sequence[int], entries: int) -> Iterator[Seatings]:
    """Yield some of a folder's tournaments, or else all, with about so many entries at a time."""
    deal, entrants = 0, folder.structure.entrants
    step, last = max(entries // entrants, 1), max(numbers, default=None)
    for part in folder.outcomes():
        rows = part.rows.reshape(part.count, -1)
        deals = _unpaired_deals(folder, rows)
        if folder.command in PAIRED_COMMANDS:
            # The bots on trial come first in the line-up, and their seat moves on with each deal.
            seats = rows["agent"].argmin(axis=1)
            deals = deal + np.cumsum(np.diff(seats, prepend=deal % entrants) != 0)
            deal = int(deals[-1])
        whole = Seatings(deals, rows)
        wanted = whole.only(np.isin(whole.numbers, numbers)) if numbers else whole
        for start in range(0, len(wanted.deals), step):
            yield wanted.only(slice(start, start + step))
        if last is not None and part.first + part.count > last:
            return


def was_isolated(folder: ResultFolder) -> bool:
    """Say whether the run isolated its bots. A program has a process even if it did not."""
    # A bot that could not be loaded is listed as isolated, whatever was asked for.
    names = set(folder.summary["isolated"]) - set(folder.cannot_play)
    sources = [base_source(str(folder.specs[name])) for name in names]
    programs = [each.startswith(COMMAND_PREFIXES) or is_submission(each) for each in sources]
    return bool(folder.summary["sandbox"]) or not all(programs)


def _changes(folder: ResultFolder, job: Job) -> dict[int, list[str]]:
    """List each bot's changed files. A new file is left out, as it may be the bot's own output."""
    changes = {}
    for index, player in enumerate(job.line_up.players):
        then, now = folder.summary["bot_files"][player.name], player.bot_files.digests()
        then = {} if player.name in folder.cannot_play else then
        files = [
            file
            for file, digest in then.items()
            if digest not in now.values() and not still_has_digest(file, digest)
        ]
        changes[index] = [f"{file} of the bot {player.name!r} has changed" for file in files]
    return changes


def _specs(folder: ResultFolder) -> list[dict[str, Any]]:
    for name, spec in folder.specs.items():
        if spec is None:
            raise InputError(
                f"cannot play it again, for {name!r} was not given as a file or a spec; "
                'keep="all" keeps every hand of a run'
            )
    # A name such as tag,open=0.3 cannot stand in a spec, so each gets its own once it is loaded.
    charts = folder.summary.get("charts", {})
    with reading(folder.file):
        bots = [with_stored_charts(str(spec), charts) for spec in folder.specs.values()]
    return [bot | {"name": str(i)} for i, bot in enumerate(bots)]


def _line_up(folder: ResultFolder, bots: list[Any], isolate: bool, sandbox: bool) -> LineUp:
    """Load a folder's bots. One that could not play sits out again, even if it has been mended."""
    out = folder.cannot_play
    able = [bot for bot, name in zip(bots, folder.names, strict=True) if name not in out]
    install = bool(folder.summary.get("installed_requirements"))
    loaded = iter(
        load_entrants(able, isolate, sandbox, folder.path, install_requirements=install).players
        if able
        else ()
    )
    players = [
        player_that_sits_out(str(spec), name, out[name]) if name in out else next(loaded)
        for name, spec in folder.specs.items()
    ]
    named = [replace(bot, name=name) for bot, name in zip(players, folder.names, strict=True)]
    return LineUp(named, list(range(len(named))))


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
            line_up = _line_up(folder, bots, isolate, sandbox)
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
        """Play one tournament again, and compare it with its stored entries."""
        if self.folder.command in PAIRED_COMMANDS:
            deals = next(seatings(self.folder, [number], 1)).deals
        else:
            deals = _unpaired_deals(self.folder, stored[None])
        return self.play_many(Seatings(deals, stored[None]))[number]

    def play_many(self, stored: Seatings) -> dict[int, RerunResult]:
        """Play tournaments again, as far as possible in one batch. Return them by number."""
        bots_out = [self._sitting_out(entries) for entries in stored.entries]
        results: dict[int, RerunResult] = {}
        for out in dict.fromkeys(bots_out):
            together = stored.only(np.array([each == out for each in bots_out]))
            results |= self._play_together(together, dict.fromkeys(out, 0))
        return results

    def _sitting_out(self, entries: NDArray[np.void]) -> tuple[str, ...]:
        """Return the bots that sat out a whole tournament.

        Tournaments are not played in order, so a bot may have missed one before its `sat_out_from`.
        Its entries then have no fault, and never chose to put a chip in.
        """
        out = []
        for name, since in self.sat_out.items():
            own = entries[entries["agent"] == self.folder.names.index(name)]
            acted = any(own[key].any() for key in SIGNS_OF_PLAY)
            if len(own) and (since < entries["tournament"][0] or not acted):
                out.append(name)
        return tuple(out)

    def _play_together(self, stored: Seatings, out: dict[str, int]) -> dict[int, RerunResult]:
        # The kernel counts in ones from the first, though the real numbers may have gaps.
        first, count = stored.numbers[0], len(stored.deals)
        job = replace(self.job, schedule=stored, keep_below=first + count)
        names = np.array(self.folder.names, object)[stored.entries["agent"]].tolist()
        recorders = map(partial(HandRecorder, job.structure), stored.numbers, names)
        watched = any(player.defines("on_hand_end") for player in job.line_up.players)
        log = _RecordingLog(dict(enumerate(recorders, first)), watched)
        outcome = play_batch(job, first, count, earlier=FaultLog(sat_out=out), log=log)
        assert outcome is not None
        rows = outcome.rows.reshape(count, -1)
        rows["tournament"] = stored.entries["tournament"]
        results = {}
        for i, (number, entries) in enumerate(zip(stored.numbers, stored.entries, strict=True)):
            matches = all((rows[i][key] == entries[key]).all() for key in FINGERPRINTED)
            changes = [each for bot in np.unique(entries["agent"]) for each in self.changes[bot]]
            hands = sorted(log.hands[first + i], key=lambda hand: (hand.number, hand.table))
            results[number] = RerunResult(outcome, hands, matches, changes + self.upgrade)
        return results
