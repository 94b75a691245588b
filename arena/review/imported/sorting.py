"""Putting imported hands in order and into sessions, and dropping repeats.

The hands wait in a temporary database on disk, so memory does not grow with their number.
"""

import marshal
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arena.history.phh.site_fields import amounts_text
from arena.history.phh.write import phh_text
from arena.history.record import SiteFacts
from arena.history.sites.files import FoundHand
from arena.history.sites.header import POKERSTARS
from arena.review.imported.winnings import Outline, outline_of

LONGEST_BREAK = 3600  # seconds; after a longer one, hands at a cash table are a new sitting
MAX_SITTING = 1000  # hands
_SETUP = """
PRAGMA page_size = 32768;
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE hands (
    site, hand, checksum, source, tournament, place, time, rank, number, outline, text,
    UNIQUE (site, hand)
);
"""
_IN_ORDER = "FROM hands ORDER BY site, tournament, place, rank, number"


class SortedHand(NamedTuple):
    outline: Outline
    text: str  # in PHH


@dataclass
class Session:
    """A tournament or a sitting, before its results are known."""

    start: str
    first_hand: int
    site: str
    tournament: str
    place: str
    hands: int = 0
    number: int = 0


@lru_cache(maxsize=2**6)
def _cash_title(table: str, currency: str, big_blind: int, scale: int) -> str:
    if re.fullmatch(r"[0-9]+ [0-9]+", table):  # our own export: a sitting, and one of its tables
        table = table.partition(" ")[0]
    return f"{table}, {currency}{amounts_text(big_blind, scale)} big blind"


def _cash_table(site: SiteFacts, scale: int) -> str:
    """Name the table of a cash hand, or its pool if the player is moved for every hand."""
    table = "Rush & Cash" if site.hand.startswith("RC") else site.table
    return _cash_title(table, site.currency, site.big_blind, scale)


class HandSorter:
    """Takes hands in any order, and gives them back by session, in order of time."""

    def __init__(self, file: Path) -> None:
        self.database = sqlite3.connect(file)
        self.database.executescript(_SETUP)

    def close(self) -> None:
        self.database.close()

    def add(self, found: FoundHand) -> tuple[bool, str] | None:
        """Keep a hand. If its number is taken, return whether it is the same hand, and from where.

        Names are not compared, for GGPoker makes up new ones for each download.
        """
        record, site = found.record, found.record.site
        assert site
        stacks = record.starting_stacks + record.finishing_stacks + record.seats
        checksum = hash(tuple(stacks))
        source = f"{found.file}, line {found.line}".encode(errors="backslashreplace").decode()
        # PokerStars numbers a tournament's hands in order, and its clock goes back each autumn.
        rank = "" if site.tournament and site.name == POKERSTARS else site.time
        row = (
            *(site.name, site.hand, checksum, source, site.tournament),
            *("" if site.tournament else _cash_table(site, record.scale), site.time, rank),
            site.number,
            *(marshal.dumps(tuple(outline_of(record))), phh_text(record)),
        )
        insert = "INSERT OR IGNORE INTO hands VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        if self.database.execute(insert, row).rowcount:
            return None
        earlier = "SELECT checksum, source FROM hands WHERE site = ? AND hand = ?"
        kept, where = self.database.execute(earlier, row[:2]).fetchone()
        return kept == checksum, where

    def _sessions(self) -> list[Session]:
        sessions, last_key, last_time = list[Session](), None, 0
        columns = "time, number, site, tournament, place, CAST(strftime('%s', time) AS INTEGER)"
        for time, number, *key, seconds in self.database.execute(f"SELECT {columns} {_IN_ORDER}"):
            is_cash = not key[1]
            if key != last_key or (
                is_cash
                and (seconds - last_time > LONGEST_BREAK or sessions[-1].hands == MAX_SITTING)
            ):
                sessions.append(Session(time, number, *key))
            sessions[-1].hands += 1
            last_key, last_time = key, seconds
        by_time = sorted(sessions, key=lambda session: (session.start, session.first_hand))
        for number, session in enumerate(by_time):
            session.number = number
        return sessions

    def sessions(self) -> Iterator[tuple[Session, list[SortedHand]]]:
        """Yield each session with its hands. The sessions' numbers are in order of time."""
        self.database.execute(
            "CREATE INDEX in_order ON hands (site, tournament, place, rank, number)"
        )
        sessions, rows = (
            self._sessions(),
            self.database.execute(f"SELECT outline, text {_IN_ORDER}"),
        )
        for session in sessions:
            own = islice(rows, session.hands)
            yield session, [SortedHand(Outline(*marshal.loads(data)), text) for data, text in own]
