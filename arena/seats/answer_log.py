"""The answers that bots outside the kernel gave, and seats that give the same answers again."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot import action
from arena.config.structure import Structure
from arena.seats.in_process import PythonSeats

PACKED = np.dtype("<i8")  # a code, as result folders store it


class AnswerLog:
    """The code of each action in a batch, in order, with the entry that chose it."""

    def __init__(self) -> None:
        self.entries, self.codes = array("i"), array("q")

    def add(self, waiting: list[tuple[int, ...]], codes: list[int]) -> None:
        """Note the answers to some rows of the kernel's `Waiting` records."""
        self.entries.extend([row[2] for row in waiting])
        self.codes.extend(codes)

    def of(self, wanted: Sequence[int]) -> list[list[int]]:
        """Return the answers of each of some entries."""
        entries, codes = np.array(self.entries), np.array(self.codes)
        chosen = np.isin(entries, wanted)
        answers = {entry: list[int]() for entry in wanted}
        for entry, code in zip(entries[chosen].tolist(), codes[chosen].tolist(), strict=True):
            answers[entry].append(code)
        return list(answers.values())

    def packed(self, entry_count: int) -> NDArray[np.object_]:
        """Return each entry's answers as bytes. Those of a bot inside the kernel are empty."""
        entries = np.array(self.entries)
        data = np.array(self.codes, PACKED)[entries.argsort(kind="stable")].tobytes()
        ends = np.bincount(entries, minlength=entry_count).cumsum() * PACKED.itemsize
        return np.array([data[start:end] for start, end in pairwise([0, *ends.tolist()])], object)


def unpack_answers(packed: bytes) -> list[int]:
    """Return the codes in one item of `AnswerLog.packed`."""
    codes: list[int] = np.frombuffer(packed, PACKED).tolist()
    return codes


class ScriptedSeats(PythonSeats):
    """Seats that run no bot. Each entry gives its list of answers, in order."""

    def __init__(self, structure: Structure, answers: Sequence[Sequence[int]]) -> None:
        super().__init__(structure, players=(), stop=False)
        self.answers: list[Iterator[int]] = list(map(iter, answers))

    def start(self, first_entry: int, slot: Any) -> None:
        """Do nothing, as there are no bots to make."""

    def refresh_payouts(self, key: int, slot: Any) -> None:
        """Do nothing, as there are no bots to tell."""

    def decide(self, waiting: list[tuple[int, ...]], outbox: bytes) -> list[int]:
        return [next(self.answers[row[2]], action.NO_ACTION) for row in waiting]
