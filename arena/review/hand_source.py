"""The hands of any of a folder's tournaments, whether or not it kept them."""

import numpy as np

from arena.errors import BotError, InputError
from arena.jobs.results.reader import ResultFolder
from arena.review.replay import TournamentRecord, kept_record
from arena.review.rerun import Rerun, Seatings, what_changed


class HandSource:
    """Gives tournaments' hands from their files, or else by playing them again."""

    def __init__(self, folder: ResultFolder, advice: str) -> None:
        self.folder = folder
        self.advice = advice  # ends the message, if a tournament cannot be played again
        self.rerun: Rerun | None = None

    def of(self, seating: Seatings) -> list[TournamentRecord]:
        folder, numbers = self.folder, seating.numbers
        files = [folder.kept_file(number) for number in numbers]
        missing = seating.only(np.array([file is None for file in files]))
        again = self._rerun().play_many(missing) if len(missing.deals) else {}
        records = []
        for number, entries, file in zip(numbers, seating.entries, files, strict=True):
            if file:
                records.append(kept_record(folder, number, entries, file))
            elif (result := again[number]).matches:
                hands = result.hands
                records.append(TournamentRecord(folder, number, entries, hands, (), folder.file))
            else:
                reason = what_changed(result.changes) + self.advice
                raise BotError(f"tournament {number} no longer gives its stored result: {reason}")
        return records

    def _rerun(self) -> Rerun:
        try:
            self.rerun = self.rerun or Rerun(self.folder)
        except InputError as error:
            raise InputError(f"{error}{self.advice}") from None
        return self.rerun
