"""Keeping each player's latest `LeakReport` in its folder, where `arena report` finds it.

A report runs no bot, so the hands that it will link to are saved too, if the folder lacks them.
"""

import json
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

from pydantic import TypeAdapter

from arena.errors import BotError, InputError, brief
from arena.history.phh.write import phh_sections
from arena.history.record import HandRecord
from arena.jobs.results.output_files import write_atomically
from arena.jobs.results.reader import ResultFolder, Source, path_of, reading
from arena.review.hand_source import HandSource
from arena.review.imported.folder import is_imported
from arena.review.leaks.result import LeakExample, LeakReport, LostHand, Mistake
from arena.review.rerun import seatings
from arena.wording import printable

LEAKS = "leaks"  # the subfolder
FORMAT_VERSION = 1
ENTRIES_AT_ONCE = 200

Cited = LeakExample | Mistake | LostHand


def cited_hands(report: LeakReport) -> list[Cited]:
    """Return everything in a report that names one hand."""
    examples = [example for leak in report.leaks for example in leak.examples]
    return [*examples, *report.mistakes, *report.worst_hands]


def _hands_not_kept(folder: ResultFolder, report: LeakReport) -> Iterator[HandRecord]:
    cited = {(each.tournament, each.hand, each.player) for each in cited_hands(report)}
    numbers = sorted({number for number, _, _ in cited if not folder.kept_file(number)})
    source = HandSource(folder, advice="")
    for seating in seatings(folder, numbers, ENTRIES_AT_ONCE) if numbers else ():
        for tournament in source.of(seating):
            for hand in tournament.hands:
                if any((tournament.number, hand.number, p) in cited for p in hand.players):
                    yield hand


def _stem(player: str) -> str:
    """Return a file name that is safe on any disk, and that is this player's alone."""
    checksum = zlib.crc32(player.encode(errors="backslashreplace"))
    return f"{re.sub(r'[^A-Za-z0-9]+', '_', player)[:40]}-{checksum:08x}"


def save_leaks(report: LeakReport, result: Source) -> None:
    """Save a report in the folder that it came from, or warn that it cannot be."""
    path = path_of(result) / LEAKS / f"{_stem(report.player)}.json"
    try:
        path.parent.mkdir(exist_ok=True)
        missing = () if is_imported(result) else _hands_not_kept(ResultFolder(result), report)
        if hands := "\n".join(phh_sections(missing)):
            write_atomically(path.with_suffix(".phhs"), hands.encode(errors="replace"))
        stored = {"format_version": FORMAT_VERSION, **report.to_dict()}
        write_atomically(path, json.dumps(stored).encode())
    except (OSError, BotError) as error:
        print(printable(f"warning: arena report will not show this: {error}"), file=sys.stderr)


def saved_leaks(home: Path) -> list[LeakReport]:
    """Return the reports that a folder holds, by their players' names."""
    reports = []
    for path in (home / LEAKS).glob("[!.]*.json"):
        with reading(path):
            stored = json.loads(path.read_bytes())
            version = stored["format_version"]
        if version != FORMAT_VERSION:
            raise InputError(
                f"{path} has format {brief(version)}; we read {FORMAT_VERSION}, so remove it and "
                "run arena leaks again"
            )
        with reading(path):
            reports.append(TypeAdapter(LeakReport).validate_python(stored))
    return sorted(reports, key=lambda report: report.player)


def saved_hand_files(home: Path) -> list[Path]:
    """Return the files of hands that were saved with a folder's reports."""
    return sorted((home / LEAKS).glob("[!.]*.phhs"))
