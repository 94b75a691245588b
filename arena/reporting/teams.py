"""An archive of feedback for each entrant, with nothing in it that the entrant may not see."""

import itertools
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from arena.errors import InputError, brief
from arena.history.phh.write import phh_sections
from arena.history.record import HandRecord
from arena.jobs.lifecycle import progress_bar
from arena.jobs.results.output_files import File, writing
from arena.jobs.results.reader import PAIRED_COMMANDS, ResultFolder, reading
from arena.jobs.results.shared_folder import SharedFolder, warn_if_seed_is_known
from arena.jobs.results.store import FORMAT_VERSION, read_prints
from arena.reporting.html.page import page_html
from arena.reporting.html.team import team_page
from arena.review.excerpts import every_record

MAX_STEM_BYTES = 200  # file systems allow 255 in a name
FACTS = ("status", "tournaments", "fingerprint", "seed_hash", "settings")  # of the whole league
MARK = b"poker-arena feedback"  # the comment of each archive
README = """\
This is the feedback for one entrant. It has only the cards that your bot could see.
A league plays each deal with your bot in every seat, so this has one playing of each deal, and
of the others only the hands in which your bot had a fault.

replay.html   Your result and faults, and a replayer of your hands. Open it in a browser.
result.json   Your result in full, and the reason if your bot could not play.
faults.jsonl  Your bot's first faults, with what it saw and the end of its standard error.
build.log     What building your bot printed.
prints.txt    The start of what your bot printed, if it had a process of its own.
hands.phhs    Your hands that the organiser kept, as PHH. A card that you did not see is "??".
"""


def _file_stem(name: str) -> str:
    plain = re.sub(r'[<>:"/\\|?*\x00-\x1f]|^\.', "_", name)
    return plain.encode(errors="replace")[:MAX_STEM_BYTES].decode(errors="ignore")


def archive_names(names: Sequence[str]) -> dict[str, str]:
    """Return a file name for each bot, distinct even where a disk ignores case."""
    files, taken = {}, set()
    for name in sorted(
        names, key=lambda name: _file_stem(name) != name
    ):  # plain names choose first
        stem = _file_stem(name)
        stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        stem = next(each for each in stems if each.casefold() not in taken)
        taken.add(stem.casefold())
        files[name] = f"{stem}.zip"
    return files


def _hands(folder: SharedFolder) -> Iterator[HandRecord]:
    for record in every_record(folder):
        yield from record.shown_hands()


def _files(folder: SharedFolder, name: str, prints: str) -> dict[str, str]:
    """Return the text of each file of one entrant's archive but its hands."""
    figures = folder.figures
    result = {
        "format_version": FORMAT_VERSION,
        **next(bot for bot in figures["agents"] if bot["name"] == name),
        "cannot_play": folder.cannot_play.get(name),
        "league": {"bots": len(folder.names), **{key: figures.get(key) for key in FACTS}},
    }
    faults = ({"version": FORMAT_VERSION, **fault.without_history()} for fault in folder.faults)
    return {
        "README.txt": README,
        "replay.html": page_html(team_page(folder, name)),
        "result.json": json.dumps(result, indent=1) + "\n",
        "faults.jsonl": "".join(json.dumps(fault) + "\n" for fault in faults),
        "build.log": folder.build_logs.get(name, ""),
        "prints.txt": prints,
    }


def _write_archive(folder: SharedFolder, name: str, prints: str, path: Path) -> None:
    with reading(folder.file):
        files = _files(folder, name, prints)
    with writing(path) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.comment = MARK
        for member, text in files.items():
            archive.writestr(member, text.encode(errors="replace"))
        with archive.open("hands.phhs", "w", force_zip64=True) as hands:
            hands.writelines(f"{section}\n".encode() for section in phh_sections(_hands(folder)))


def write_teams(folder: ResultFolder, out: File, only: str | None, progress: bool) -> Path:
    """Write `NAME.zip` for every entrant, or for `only` one, and return their folder."""
    if folder.command in PAIRED_COMMANDS:
        raise InputError(f"the format teams needs a league or a run, not `arena {folder.command}`")
    place = folder.path / "teams" if out is None else Path(out)
    if os.path.lexists(place) and not place.is_dir():
        raise InputError(f"out = {str(place)!r}: is a file, and the format teams needs a folder")
    files, prints = archive_names(folder.names), read_prints(folder.path)
    names = folder.names if only is None else [only]
    for name in names:
        _refuse_to_replace(place / files[name])
    with progress_bar(progress, "teams", total=len(names)) as bar:
        for name in names:
            own = SharedFolder(folder, name)
            _write_archive(own, name, prints.get(name, ""), place / files[name])
            bar.update()
    _warn_of_teams_without_hands(folder, names)
    warn_if_seed_is_known(folder)
    return place


def _warn_of_teams_without_hands(folder: ResultFolder, names: Sequence[str]) -> None:
    kept = folder.entries(folder.kept()).values()
    if left_out := set(names).difference(*map(folder.bots_in, kept)):
        print(
            f"warning: no kept tournament has {len(left_out):,} of the {len(names):,} teams, such "
            f"as {brief(min(left_out))}; a league keeps more hands with --keep N",
            file=sys.stderr,
        )


def _refuse_to_replace(path: Path) -> None:
    """Allow only an earlier archive to be replaced. A team's submission may have the same name."""
    if os.path.lexists(path):
        with suppress(OSError, BadZipFile), ZipFile(path) as archive:
            if archive.comment == MARK:
                return
        raise InputError(f"{path} is not an archive of feedback; give --out another folder")
