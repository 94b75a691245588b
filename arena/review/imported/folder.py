"""The imported folder's format, and reading it. docs/importing.md describes each field."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from arena.errors import InputError, brief
from arena.history.phh.read import read_hands
from arena.history.record import HandRecord
from arena.history.sites.files import SkippedHand
from arena.jobs.results.reader import IMPORT, Source, path_of, reading
from arena.statistics.tracker import Stats

FORMAT_VERSION = 1
CHIPS, ICM = "chips", "ICM"


@dataclass(frozen=True)
class ImportedSession:
    """One tournament, or one sitting at a cash table. The results are its hero's."""

    number: int  # from 0, in order of time; commands take it as --tournament
    site: str
    tournament: str  # the site's number; empty in a cash game
    title: str  # a tournament's buy-in or name, or a cash game's table
    currency: str
    start: str
    hands: int
    hero: str | None
    field: int | None  # how many began at a table that holds the whole field; otherwise None
    unit: str  # of `won` and `adjusted`: "chips", "ICM", or the sign of a cash game's currency
    won: float
    adjusted: float  # with each all-in paid at its expectation
    place: int | None
    prize: float
    bounties: float
    rebuys: float  # the money spent on them, and on add-ons


@dataclass(frozen=True)
class ImportedWinnings:
    """What one hero won in all the sessions of one kind and unit."""

    player: str
    format: str  # tournament or cash
    unit: str
    hands: int
    all_ins: int  # that were adjusted
    won: float
    adjusted: float
    bb_per_100: float  # these six count chips, whatever the unit
    bb_per_100_low: float | None
    bb_per_100_high: float | None
    adjusted_bb_per_100: float
    adjusted_bb_low: float | None
    adjusted_bb_high: float | None


@dataclass(frozen=True)
class ImportResult:
    """What `arena.import_hands` found, and what the folder's `import.json` holds."""

    hands: int  # found: the imported, the repeats and the skipped
    imported: int
    repeats: int
    skipped: list[SkippedHand]
    hero: str | None
    payouts: list[float] | None
    regulars: list[str]  # the heroes, and then the players whom they met most
    winnings: list[ImportedWinnings]
    sessions: list[ImportedSession]
    notes: list[str]
    stats: dict[str, Stats] | None = None  # the regulars' tracker statistics, if asked for
    out: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain values, as `arena import --json` prints it."""
        return asdict(self)


def session_file(folder: Path, number: int) -> Path:
    return folder / "hands" / f"{number:06}.phhs"


def is_imported(source: Source) -> bool:
    """Say whether `arena import` wrote a folder."""
    return os.path.exists(path_of(source) / IMPORT)


class ImportedFolder:
    """Reads an imported folder. Its sessions take the place of a run's tournaments."""

    def __init__(self, source: Source) -> None:
        self.path = path_of(source)
        self.file = self.path / IMPORT
        with reading(self.file):
            stored = json.loads(self.file.read_bytes())
            version = stored["format_version"]
        if version != FORMAT_VERSION:
            newer = type(version) is int and version > FORMAT_VERSION
            advice = ": a newer poker-arena wrote it, so upgrade" * newer
            raise InputError(
                f"{self.file} has format {brief(version)}; we read {FORMAT_VERSION}{advice}"
            )
        with reading(self.file):
            self.result = TypeAdapter(ImportResult).validate_python(stored)
            self.sessions = self.result.sessions
            if [each.number for each in self.sessions] != list(range(len(self.sessions) or 1)):
                raise ValueError("its sessions are not numbered from 0")

    def session(self, wanted: int | str | None) -> ImportedSession:
        """Find a session by its number here, or a tournament by the site's. None is the first."""
        known = {session.tournament: session for session in self.sessions if session.tournament}
        known |= {str(session.number): session for session in self.sessions}
        if (text := str(wanted or 0).strip().removeprefix("#")) not in known:
            raise InputError(
                f"{self.path} has no tournament {brief(wanted)}; it holds 0 to "
                f"{len(self.sessions) - 1}, and the site's own number for one will do too"
            )
        return known[text]

    def sessions_named(self, given: Iterable[int | str]) -> list[ImportedSession]:
        """Find some sessions, or ranges of them such as "0-9". With none given, return all."""
        numbers = set[int]()
        for each in given:
            first, _, last = str(each).partition("-")
            ends = [self.session(end or each).number for end in (first, last or first)]
            numbers.update(range(min(ends), max(ends) + 1))
        return [self.sessions[number] for number in sorted(numbers)] or self.sessions

    def file_of(self, session: ImportedSession) -> Path:
        return session_file(self.path, session.number)

    def hands(self, session: ImportedSession) -> list[HandRecord]:
        """Return a session's hands, numbered from 1. Ids follow the order in which players came."""
        ids: dict[str, int] = {}
        with reading(self.file_of(session)):
            hands = list(read_hands(self.file_of(session)))
            if len(hands) != session.hands or not all(hand.site and hand.names for hand in hands):
                raise ValueError("it does not have the hands that were imported")
        for number, hand in enumerate(hands, 1):
            hand.number = number
            hand.players = [ids.setdefault(name, len(ids)) for name in hand.names]
        return hands

    def payouts_of(self, session: ImportedSession) -> list[float] | None:
        """Return the prizes by which a session is valued, or None if it is counted in chips."""
        return self.result.payouts if session.unit == ICM else None
