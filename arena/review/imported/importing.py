"""`arena.import_hands`: the hand histories of poker sites, as a folder that can be reviewed."""

import gc
import json
import os
import shutil
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

import arena
from arena.calculators.icm import icm, typed_amounts
from arena.config.arguments import read_argument
from arena.config.values import in_falling_order
from arena.errors import InputError, brief, did_you_mean
from arena.history.sites.files import SkippedHand, files_in, hands_in
from arena.jobs.lifecycle import progress_bar
from arena.jobs.results.output_files import write_atomically
from arena.jobs.results.reader import IMPORT
from arena.review.imported.folder import (
    FORMAT_VERSION,
    ICM,
    ImportedFolder,
    ImportedSession,
    ImportResult,
    session_file,
)
from arena.review.imported.sessions import hero_of, summarize
from arena.review.imported.sorting import HandSorter
from arena.review.imported.tracker import tracker_stats
from arena.review.imported.winnings import WinningsTally

PathLike = str | os.PathLike[str]
REGULARS = 12
OBJECTS_PER_COLLECTION = 100_000  # more than a block of hands makes
WHAT_TO_GIVE = "give text files of PokerStars or GGPoker, or folders or zips of them"


class NothingImported(InputError):
    """No hand could be imported. `result` has the reason for each."""

    def __init__(self, result: ImportResult) -> None:
        first, others = result.skipped[0], len(result.skipped) - 1
        more = f" (and {others:,} more were skipped)" * bool(others)
        super().__init__(
            f"no hand could be imported: {first.file}, line {first.line}: {first.message}{more}"
        )
        self.result = result


def _files(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    files = []
    for path in (Path(each) for each in given if each != ""):
        if not os.path.exists(path):
            raise InputError(f"{path} does not exist; {WHAT_TO_GIVE}")
        if not (found := files_in(path) if path.is_dir() else [path]):
            raise InputError(f"{path} holds no .txt or .zip file; {WHAT_TO_GIVE}")
        files += found
    if not files:
        raise InputError(f"there is nothing to import; {WHAT_TO_GIVE}")
    return files


def _read_payouts(given: str | Sequence[float] | None) -> list[float] | None:
    if given is None:
        return None
    amounts = typed_amounts("payouts", given) if isinstance(given, str) else given
    if not icm([1], amounts)[0]:  # which also checks that they are amounts
        raise InputError(f"payouts = {brief(given)}: the first prize must be above zero")
    return read_argument("payouts", [float(each) for each in amounts if each], in_falling_order)


@contextmanager
def _new_folder(out: Path) -> Iterator[None]:
    """Make the folder, and take away all that was written if the import does not finish."""
    existed = os.path.lexists(out)
    try:
        if existed and (not out.is_dir() or any(out.iterdir())):
            raise InputError(f"out = {str(out)!r}: is not an empty folder; give a new name")
        (out / "hands").mkdir(parents=True)
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}; give another --out") from None
    try:
        yield
    except BaseException as error:
        shutil.rmtree(out / "hands" if existed else out, ignore_errors=True)
        if isinstance(error, sqlite3.OperationalError):  # a full disk, say
            raise OSError(f"cannot write {out}: {error}") from None
        raise


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Keep Python from searching each block's records for garbage, again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], OBJECTS_PER_COLLECTION))  # 0 is never
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class _Import:
    """One import: every hand is read and sorted first, and then each session is written."""

    def __init__(self, sorter: HandSorter, hero: str | None, payouts: list[float] | None) -> None:
        self.sorter, self.named, self.payouts = sorter, hero, payouts
        self.imported = self.repeats = self.open_hands = 0
        self.skipped: list[SkippedHand] = []
        self.seen = Counter[str]()  # the hands in which each player's cards were dealt in view
        self.has_named = False

    def read(self, files: list[Path], progress: bool) -> None:
        with progress_bar(progress, "hands", delay=1) as bar:
            for found in hands_in(files):
                bar.update()
                if isinstance(found, SkippedHand):
                    self.skipped.append(found)
                    continue
                names, site = found.record.names, found.record.site
                assert site
                if not (earlier := self.sorter.add(found)):
                    self.imported += 1
                    for player in site.seen:
                        self.seen[names[player]] += 1
                    self.open_hands += len(site.seen) > 1
                    self.has_named |= self.named in names
                elif earlier[0]:
                    self.repeats += 1
                else:
                    reason = f"hand #{site.hand}: another hand has its number, in {earlier[1]}"
                    self.skipped.append(SkippedHand(found.file, found.line, reason))

    def result(self) -> ImportResult:
        found = self.imported + self.repeats + len(self.skipped)
        hero = self.named or max(self.seen, key=self.seen.__getitem__, default=None)
        counts = (found, self.imported, self.repeats, self.skipped)
        return ImportResult(*counts, hero, self.payouts, [], [], [], [])

    def write(self, out: Path) -> ImportResult:
        result, sessions = self.result(), []
        if not self.imported:
            raise NothingImported(result)
        if self.named is not None and not self.has_named:
            hint = did_you_mean(self.named, self.seen)
            raise InputError(f"hero = {brief(self.named)}: is in none of these hands{hint}")
        tallies: dict[tuple[str, str, str], WinningsTally] = defaultdict(WinningsTally)
        met = Counter[str]()  # only each session's commonest, or it would grow with every name
        for session, hands in self.sorter.sessions():
            names = Counter(chain.from_iterable([hand.outline.names for hand in hands]))
            met.update(dict(names.most_common(REGULARS)))
            texts = (f"[{number}]\n{hand.text}" for number, hand in enumerate(hands, 1))
            session_file(out, session.number).write_bytes("\n".join(texts).encode())
            hero = hero_of([hand.outline for hand in hands], result.hero, bool(self.named))
            summary, gains = summarize(session, hands, hero, self.payouts)
            sessions.append(summary)
            if hero:
                kind = "tournament" if session.tournament else "cash"
                tallies[hero, kind, summary.unit].add(gains)
        sessions.sort(key=lambda session: session.number)
        winnings = [tally.result(*key) for key, tally in tallies.items()]
        winnings.sort(key=lambda row: -row.hands)
        players = [row.player for row in winnings] + [name for name, _ in met.most_common(REGULARS)]
        regulars, notes = list(dict.fromkeys(players))[:REGULARS], self._notes(sessions)
        return replace(result, regulars=regulars, winnings=winnings, sessions=sessions, notes=notes)

    def _notes(self, sessions: list[ImportedSession]) -> list[str]:
        """Say how the hero was chosen, and which tournaments are counted in which unit."""
        notes = []
        if not self.named and not self.seen:
            notes.append(
                "No player's cards are dealt in view, so there is no hero; --hero names one."
            )
        elif not self.named and self.open_hands:
            notes.append(
                "Several players' cards are dealt in view, so the hero is the one with most hands; "
                "--hero names another."
            )
        tournaments = [session for session in sessions if session.tournament]
        in_chips = [session for session in tournaments if session.unit != ICM]
        if len(in_chips) < len(tournaments):
            notes.append("ICM is in the units of --payouts, without bounties.")
        if self.payouts and not tournaments:
            notes.append("--payouts is not used, for there is no tournament.")
        elif self.payouts and in_chips:
            notes.append(
                f"{len(in_chips):,} of {len(tournaments):,} tournaments are counted in chips, not "
                "by ICM, for their hands do not show one table with the whole field, or the field "
                "is smaller than --payouts."
            )
        elif in_chips:
            notes.append(
                "Tournaments are counted in chips. With --payouts, those at one table are counted "
                "by ICM."
            )
        return notes


def import_hands(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    payouts: str | Sequence[float] | None = None,
    hero: str | None = None,
    stats: bool = False,
    progress: bool = False,
) -> ImportResult:
    """Read English hand histories of PokerStars and GGPoker into a new folder.

    Each hand is played through the engine against the site's own amounts. One that is cut off,
    cancelled or inconsistent is listed in `skipped`, and a repeat is dropped. `report`, `replay`,
    `leaks` and `export` take the result, or its folder.

    paths: text files, zips, or folders of them.
    payouts: the prizes, first place first. Tournaments at one table are then valued by ICM.
    hero: whose results to give. By default, the player whose cards are dealt in view.
    stats: also give the tracker statistics of the hero and of the players met most.
    """
    files, prizes, folder = _files(paths), _read_payouts(payouts), Path(out)
    with _new_folder(folder), _rare_garbage_collection():
        database = folder / "hands" / "unsorted.db"
        with closing(HandSorter(database)) as sorter:
            work = _Import(sorter, hero or None, prizes)
            work.read(files, progress)
            result = work.write(folder)
        database.unlink()
        stored = {"format_version": FORMAT_VERSION, "poker-arena": arena.__version__}
        stored |= {k: value for k, value in result.to_dict().items() if k not in ("out", "stats")}
        write_atomically(folder / IMPORT, json.dumps(stored, indent=1, allow_nan=False).encode())
    tracked = tracker_stats(ImportedFolder(folder)) if stats else None
    return replace(result, stats=tracked, out=str(folder))
