"""`arena.report`: a result folder as one web page."""

import os
from pathlib import Path

from arena.experiments.arguments import whole
from arena.experiments.outputs import File, place_for
from arena.experiments.reader import (
    TRAINING,
    TRIALS,
    ResultFolder,
    Source,
    path_of,
    reading,
)
from arena.reporting.page import write_page
from arena.reporting.run_page import run_page
from arena.reporting.training_page import training_page
from arena.reporting.trial_pages import trial_page
from arena.training.folder import read_training

USUAL_HANDS, MOST_HANDS = 1000, 10**6


def report(result: Source, out: File = None, *, hands: int | str | None = None) -> Path:
    """Write a page that works offline, and give its path. No bot is run.

    result: a result folder of any command, finished or not, or a result that has one.
    out: by default, `report.html` in that folder.
    hands: the most to put in the replayer, of those that were kept. By default 1,000.
    """
    most_hands, home = whole("hands", hands, 0, MOST_HANDS, USUAL_HANDS), path_of(result)
    path = place_for(home, "report.html", out)
    if os.path.exists(home / TRAINING):
        trained = read_training(home)
        with reading(home / TRAINING):
            page = training_page(trained)
    else:
        folder = ResultFolder(home)
        with reading(folder.file):
            page = trial_page(folder) if folder.command in TRIALS else run_page(folder, most_hands)
    return write_page(page, path)
