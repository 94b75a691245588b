"""`arena.export`: a result folder's entries, hands or decisions, or each team's feedback."""

import json
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow.csv

from arena.config.arguments import read_int
from arena.config.values import read_choice
from arena.errors import BotError, InputError, brief, unknown
from arena.history.finishes import FinishTracker
from arena.history.phh.write import phh_sections
from arena.history.pokerstars import screen_names, stars_text, why_not
from arena.history.steps import steps_of
from arena.jobs.arguments import MAX_TOURNAMENTS
from arena.jobs.results.league_result import as_text
from arena.jobs.results.output_files import File, place_for, writing
from arena.jobs.results.reader import ResultFolder, Source, reading
from arena.jobs.results.shared_folder import SharedFolder
from arena.jobs.results.store import COLUMNS, entries_table
from arena.reporting.teams import write_teams
from arena.review.decisions_file import LayoutLike, read_layout, write_decisions
from arena.review.imported.folder import ImportedFolder, is_imported
from arena.review.replay import TournamentRecord, kept_record
from arena.review.rerun import Rerun, what_changed

FILES = {
    "csv": "entries.csv",
    "phh": "hands.phhs",
    "pokerstars": "hands.txt",
    "decisions": "decisions.parquet",
    "teams": "teams",
}
SUFFIXES = {".parquet": "decisions", ".phh": "phh", ".phhs": "phh", ".txt": "pokerstars"}
ALIASES = {"stars": "pokerstars", "phhs": "phh"}
RUNS_IN_AN_ID, TOURNAMENTS_IN_AN_ID = 90_000, 10**7


def export(
    result: Source,
    format: str | None = None,
    *,
    out: File = None,
    tournaments: int | str | Iterable[int | str] | None = None,
    player: str | None = None,
    layout: LayoutLike = None,
    progress: bool = False,
) -> Path:
    """Write a result's entries, hands or decisions as one file, and return its path.

    format: "csv" for the entries; "phh" or "pokerstars" for hands; "decisions" for a Parquet file
        of observations, actions and rewards; "teams" for a folder with an archive of feedback for
        each entrant. By default, as `out` ends.
    out: by default, a file or folder in the result folder.
    tournaments: their numbers, or ranges such as "0-99". By default, all the entries, all the
        decisions, or all the hands that were kept. One whose hands were not kept is played again.
    player: write only this bot's entries, hands, decisions or archive, with no card that it could
        not see.
    layout: for "decisions", a `Layout`, a layout's version, or a dict of changes to the default.
    """
    given: Any = () if tournaments is None else tournaments
    if isinstance(given, str) or not np.iterable(given):
        given = [given]
    if is_imported(result):
        if _read_format(format or "phh", out) != "phh" or player is not None or layout is not None:
            raise InputError(
                "imported hands are exported only as phh, without --player or --layout"
            )
        return _export_imported(ImportedFolder(result), given, out)
    folder, kind = ResultFolder(result), _read_format(format, out)
    numbers = [number for each in given for number in _read_numbers(each, folder)]
    if layout is not None and kind != "decisions":
        raise InputError(f"layout = {brief(layout)}: is only for the format decisions")
    if player is not None and player not in folder.names:
        raise unknown("player", player, folder.names)
    if kind == "teams":
        if numbers:
            raise InputError(
                "the format teams takes no --tournament; it has the hands that were kept"
            )
        return write_teams(folder, out, player, progress)
    path = place_for(folder.path, FILES[kind], out)
    with writing(path) as file:
        if kind == "csv":
            _write_entries(folder, numbers, player, file)
        elif kind == "decisions":
            write_decisions(folder, numbers, player, read_layout(layout, folder), file, progress)
        else:
            texts = (_phh if kind == "phh" else _stars)(folder, numbers, player)
            file.writelines(text.encode() for text in texts)
    if player is not None and kind != "csv" and folder.command == "league" and len(numbers) != 1:
        print(
            "warning: a league deals a bot each seat's cards in turn, so its rivals' can be pieced "
            "together from this file; for its team, use --format teams",
            file=sys.stderr,
        )
    return path


def _export_imported(folder: ImportedFolder, given: Iterable[int | str], out: File) -> Path:
    sessions, path = folder.sessions_named(given), place_for(folder.path, FILES["phh"], out)
    hands = (hand for session in sessions for hand in folder.hands(session))
    with writing(path) as file:
        file.writelines(f"{section}\n".encode() for section in phh_sections(hands))
    return path


def _read_numbers(given: int | str, folder: ResultFolder) -> range:
    """Read a tournament's number, or a range such as "0-99", which includes both ends."""
    ends = found.groups() if (found := re.fullmatch(r"(.+?)-(.+)", str(given))) else (given, given)
    first, last = (read_int("tournament", end, 0, 2 * MAX_TOURNAMENTS, 0) for end in ends)
    if last < first:
        raise InputError(f"tournament = {brief(given)}: the lower number must come first")
    if last > first:
        folder.entries([first, last])  # refuses a range that is too long before it is listed
    return range(first, last + 1)


def _read_format(format: str | None, out: File) -> str:
    if format is None:
        return SUFFIXES.get(Path(out or "").suffix.lower(), "csv")
    try:
        return read_choice(format, FILES, ALIASES)
    except ValueError as error:
        raise InputError(f"format = {brief(format)}: {error}") from None


def _write_entries(
    folder: ResultFolder, numbers: list[int], player: str | None, file: BinaryIO
) -> None:
    names, wanted = list(map(as_text, folder.names)), list(folder.entries(numbers))
    options = pyarrow.csv.WriteOptions(include_header=False)
    has_luck = bool(folder.summary.get("adjust"))
    file.write(",".join([*COLUMNS, *["luck"] * has_luck]).encode() + b"\n")
    for part in folder.outcomes():
        chosen = np.isin(part.rows["tournament"], wanted) | (not wanted)
        if player is not None:
            chosen &= part.rows["agent"] == folder.names.index(player)
        luck = None if part.net_luck is None else part.net_luck[chosen]
        pyarrow.csv.write_csv(entries_table(part.rows[chosen], names, luck), file, options)


def _tournaments(folder: ResultFolder, numbers: list[int]) -> Iterator[TournamentRecord]:
    """Yield each tournament's hands, from its file or by playing it again."""
    if not (numbers := numbers or list(folder.kept())):
        raise InputError(f"{folder.path} kept no hands; --tournament N plays one again")
    rerun = None
    for number, entries in folder.entries(numbers).items():
        if not folder.shows_play(number, folder.bots_in(entries)):
            continue
        if file := folder.kept_file(number):
            yield kept_record(folder, number, entries, file)
            continue
        rerun = rerun or Rerun(folder)
        again = rerun.play(number, entries)
        if not again.matches:
            reason = what_changed(again.changes)
            raise BotError(f"tournament {number} no longer gives its stored result: {reason}")
        yield TournamentRecord(folder, number, entries, again.hands, (), folder.file)


def _phh(folder: ResultFolder, numbers: list[int], player: str | None) -> Iterator[str]:
    shown = folder if player is None else SharedFolder(folder, player, every_playing=True)
    hands = (
        hand for tournament in _tournaments(shown, numbers) for hand in tournament.shown_hands()
    )
    return (f"{section}\n" for section in phh_sections(hands))


def _stars(folder: ResultFolder, numbers: list[int], player: str | None) -> Iterator[str]:
    structure, settings = folder.structure, folder.structure.settings
    games = [(variant.plan.name, variant.plan.betting) for variant in structure.variants]
    if reason := why_not(settings, games):
        raise InputError(f"the format pokerstars has no way to write {reason}; use phh")
    # A tracker drops a hand whose number it has seen, so each run has numbers of its own.
    run = json.dumps([folder.summary[key] for key in ("seed", "settings", "line_up")])
    first_id = (10_000 + zlib.crc32(run.encode()) % RUNS_IN_AN_ID) * TOURNAMENTS_IN_AN_ID
    bots = screen_names(folder.names)
    for tournament in _tournaments(folder, numbers):
        agents, seats, names = tournament.entries["agent"].tolist(), Counter[int](), []
        for agent in agents:
            seats[agent] += 1
            names.append(bots[agent] + f"#{seats[agent]}" * (seats[agent] > 1))
        hero = None
        if player is not None:
            if folder.names.index(player) not in agents:
                continue
            hero = agents.index(folder.names.index(player))
        own_id = first_id + tournament.number % TOURNAMENTS_IN_AN_ID
        tracker = FinishTracker(settings, tournament.hands, tournament.entries)
        with reading(tournament.file):
            for index, hand in enumerate(tournament.hands, 1):
                wanted = hero is None or hero in hand.players
                if wanted or 0 in hand.finishing_stacks:  # a bounty may move at any table
                    steps = steps_of(hand, structure)
                    decided = tracker.after(steps)
                    if wanted:
                        yield stars_text(steps, decided, settings, names, own_id, index, hero)
