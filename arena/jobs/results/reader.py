"""Reading a result folder, finished or not. Nothing here changes it, or runs a bot."""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from arena.config.structure import load_structure
from arena.errors import InputError, brief
from arena.jobs.job import Outcome
from arena.jobs.results.league_tally import LeagueTally
from arena.jobs.results.store import (
    COLUMNS,
    DAMAGE,
    FORMAT_VERSION,
    batch_file,
    hands_file,
    part_file,
    read_outcome,
)
from arena.jobs.results.tally import Tally
from arena.seats.fault_log import Fault

RUN, TRAINING, IMPORT = "run.json", "training.json", "import.json"
PAIRED_COMMANDS = ("compare", "sweep")
STATUSES = ("finished", "running", "interrupted", "stopped")


class Saved(Protocol):
    @property
    def out(self) -> str | None: ...


Source = str | os.PathLike[str] | Saved  # a folder, or a result that has one


class Damaged(InputError):
    """A file of a result folder is not as we wrote it."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report any error in handling a file's contents as damage to that file."""
    try:
        yield
    except Damaged:
        raise
    except (*DAMAGE, AttributeError, IndexError, ArithmeticError, RecursionError) as error:
        if isinstance(error, OSError) and error.errno:
            raise Damaged(f"cannot read {path}: {os.strerror(error.errno)}") from None
        reason = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            reason = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        raise Damaged(f"{path} is damaged: {' '.join(reason.split())[:200]}") from None


def path_of(source: Source) -> Path:
    folder = source if isinstance(source, str | os.PathLike) else getattr(source, "out", None)
    if folder is None:
        raise InputError("this needs a result folder: play without out=False")
    path = Path(folder)
    return path.parent if path.name in (RUN, TRAINING, IMPORT) else path


def _refuse(constant: str) -> None:
    raise ValueError(f"it has {constant}")


def read_summary(path: Path) -> dict[str, Any]:
    """Read a `run.json` or a `training.json`, and check its format."""
    if not os.path.exists(path):
        found = sorted(path.parent.glob(f"*/{RUN}")) if os.path.isdir(path.parent) else []
        hint = f"; try {found[-1].parent}" if found else ""
        raise InputError(f"{path.parent} is not a result folder: it has no {path.name}{hint}")
    with reading(path):
        # A loss that has gone to NaN is no reason to refuse a training run.
        constant = (lambda _: None) if path.name == TRAINING else _refuse
        summary: dict[str, Any] = json.loads(path.read_bytes(), parse_constant=constant)
        version = summary["format_version"]
    if version != FORMAT_VERSION:
        newer = type(version) is int and version > FORMAT_VERSION
        advice = ": a newer poker-arena wrote it, so upgrade" * newer
        raise InputError(f"{path} has format {brief(version)}; we read {FORMAT_VERSION}{advice}")
    with reading(path):
        if summary["status"] not in STATUSES:
            raise ValueError(f"its status is {brief(summary['status'])}")
    return summary


class ResultFolder:
    is_shared = False  # a `SharedFolder` is, and leaves out what its reader may not see

    def __init__(self, source: Source) -> None:
        self.path = path_of(source)
        self.file = self.path / RUN
        if os.path.exists(self.path / TRAINING):
            raise InputError(f"{self.path} is a training run, which keeps no tournaments")
        if os.path.exists(self.path / IMPORT):
            raise InputError(f"{self.path} holds imported hands, and this needs a run of bots")
        summary = self.summary = read_summary(self.file)
        with reading(self.file):
            self.command, self.status = str(summary["command"]), str(summary["status"])
            self.structure = load_structure(dict(summary["settings"]))
            self.specs = {str(bot["name"]): bot["spec"] for bot in summary["line_up"]}
            self.names = list(self.specs)
            self.seed, self.first = int(summary["seed"]), int(summary["first"])
            self.planned = int(summary["planned"])
            # These three are by name, and empty in a folder of release 0.1.0.
            self.digests: dict[str, str | None] = dict(summary.get("digests", {}))
            self.build_logs: dict[str, str] = dict(summary.get("build_logs", {}))
            self.cannot_play = {
                str(bot["name"]): str(bot["reason"]) for bot in summary.get("cannot_play", ())
            }
            # Only a run that came to some end says how far it got.
            self.count = int(summary["tournaments"]) if "tournaments" in summary else None

    @property
    def seed_is_secret(self) -> bool:
        """Whether it is a league that has not finished, or that keeps its seed back."""
        kept_back = bool(self.summary.get("secret_seed"))
        return self.command == "league" and (self.status != "finished" or kept_back)

    def shows_secrets_of(self, bot: str) -> bool:
        """Return whether a bot's face-down cards may be shown. In a `SharedFolder`, few may."""
        return True

    def shows_play(self, tournament: int, bots: Collection[str], hand: int | None = None) -> bool:
        """Return whether a hand between these bots may be shown, or else any of a tournament."""
        return True

    def bots_in(self, entries: NDArray[np.void]) -> list[str]:
        """Return the name of each entry's bot."""
        return [self.names[agent] for agent in entries["agent"].tolist()]

    def outcomes(self, columns: Sequence[str] = COLUMNS) -> Iterator[Outcome]:
        """Yield the entries in order, a file at a time. `columns` must have `tournament`."""
        first, entrants = self.first, self.structure.entrants
        while self.count is None or first < self.first + self.count:
            path = part_file(self.path, first)
            if self.count is None and not path.exists():
                path = batch_file(self.path, first)
            with reading(path):
                try:
                    part = read_outcome(path, first, self.names, columns)
                except FileNotFoundError:
                    if self.count is None:  # the end; or it is still playing, and has moved it
                        return
                    raise
                if len(part.rows) != part.count * entrants:
                    raise ValueError(f"its tournaments do not each have {entrants:,} entries")
            first += part.count
            yield part

    def entries(self, numbers: Iterable[int]) -> dict[int, Any]:
        """Return the rows of each of some tournaments."""
        found, wanted, stop = {}, sorted(set(numbers), reverse=True), self.first
        for part in self.outcomes() if wanted else ():
            rows, stop = part.rows.reshape(part.count, -1), part.first + part.count
            while wanted and part.first <= wanted[-1] < stop:
                number = wanted.pop()
                found[number] = rows[number - part.first].copy()
            if not wanted:
                break
        if wanted:
            held = f"{self.first} to {stop - 1}" if stop > self.first else "none"
            raise InputError(f"{self.path} has no tournament {wanted[-1]}; it holds {held}")
        return found

    @cached_property
    def figures(self) -> dict[str, Any]:
        """`run.json`, with a killed or running job's figures added up from its entries."""
        if self.count is not None:
            return self.summary
        kind = LeagueTally if self.command == "league" else Tally
        tally, seconds = kind(self.structure, self.names), 0.0
        for part in self.outcomes():
            tally.add(part)
            seconds = part.seconds
        figures = self.summary | tally.result(self.status, self.seed, seconds, self.path).to_dict()
        if isinstance(tally, LeagueTally):
            standings, figures["head_to_head"] = tally.standings(tally.agents())
            figures["agents"] = list(map(asdict, standings))
        return figures

    def kept_file(self, number: int) -> Path | None:
        """Return a tournament's file of hands, or None if it was not kept or has been deleted."""
        path = hands_file(self.path, number)
        return path if path.exists() else None

    def kept(self, most: int | None = None) -> dict[int, Path]:
        """Return the files of hands, by tournament."""
        with reading(self.file):
            count = min(int(self.summary["keep"]), int(self.figures["tournaments"]))
        numbers = range(self.first, self.first + count)[:most]
        return {number: path for number in numbers if (path := self.kept_file(number))}

    @cached_property
    def faults(self) -> list[Fault]:
        path, adapter = self.path / "faults.jsonl", TypeAdapter(Fault)
        with reading(path):
            lines = path.read_bytes().splitlines() if path.exists() else []
            faults = [adapter.validate_python(json.loads(line)) for line in lines if line.strip()]
        return sorted(faults, key=lambda fault: (fault.tournament, fault.hand or 0))
