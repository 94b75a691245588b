"""`arena.report`: a result folder as one web page."""

import os
from pathlib import Path

from arena.config.arguments import read_int
from arena.errors import InputError
from arena.jobs.results.output_files import File, place_for
from arena.jobs.results.reader import (
    PAIRED_COMMANDS,
    TRAINING,
    ResultFolder,
    Source,
    path_of,
    reading,
)
from arena.jobs.results.shared_folder import SharedFolder, warn_if_seed_is_known
from arena.reporting.html.compare import paired_page
from arena.reporting.html.imported import imported_page
from arena.reporting.html.page import write_page
from arena.reporting.html.run import run_page
from arena.reporting.html.training import training_page
from arena.review.imported.folder import ImportedFolder, is_imported
from arena.training.folder import read_training

DEFAULT_HANDS, MAX_HANDS = 1000, 10**6


def report(
    result: Source, out: File = None, *, hands: int | str | None = None, public: bool = False
) -> Path:
    """Write a page that works offline, and give its path. None of the folder's bots is run.

    For imported hands with no saved leaks, the hero's are found first, as by `arena.leaks`.

    result: a result folder of any command, finished or not, or a result that has one.
    out: by default, `report.html` in that folder, or `public.html` for a public page.
    hands: the most to put in the replayer, of those that were kept. By default 1,000.
    public: leave out the seed, every card that was not shown, and all that bots printed.
    """
    max_hands, home = read_int("hands", hands, 0, MAX_HANDS, DEFAULT_HANDS), path_of(result)
    path = place_for(home, "public.html" if public else "report.html", out)
    if os.path.exists(home / TRAINING):
        trained = read_training(home)
        with reading(home / TRAINING):
            page = training_page(trained)
    elif is_imported(home):
        if public:
            raise InputError("a page of imported hands shows the hero's cards; leave out --public")
        page = imported_page(ImportedFolder(home), max_hands)
    else:
        whole = ResultFolder(home)
        folder = SharedFolder(whole) if public else whole
        with reading(folder.file):
            page = (
                paired_page(folder, max_hands)
                if folder.command in PAIRED_COMMANDS
                else run_page(folder, max_hands)
            )
        if public and folder.command not in PAIRED_COMMANDS:  # those have no hands
            warn_if_seed_is_known(whole)
    return write_page(page, path)
