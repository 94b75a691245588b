"""Seats that repeat the answers of an earlier league, in the tournaments that it has for them.

The engine still plays those tournaments, so their hands and statistics come out as in any other.
But no bot is started or asked, and that is where a league's time goes.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bot import action
from arena.errors import InputError
from arena.seats.answer_log import unpack_answers
from arena.seats.fault_log import Fault
from arena.seats.isolation.process_seats import ProcessSeats

COMPARED = ("place", "prize", "paid", "hands", "decisions")


class StoredTournament(NamedTuple):
    """A tournament of an earlier league."""

    entries: NDArray[np.void]
    answers: list[bytes]  # by entry, as `AnswerLog.packed` gives them
    faults: list[Fault]


Stored = Mapping[int, StoredTournament]  # by the tournament's number


class ReplayingSeats(ProcessSeats):
    """Takes the answers from `stored` where it has the tournament, and elsewhere asks the bots."""

    def __init__(self, stored: Stored, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.stored = stored
        self.answers: dict[int, Iterator[int]] = {}  # by entry

    def _number_at(self, first_entry: int) -> int:
        return self.numbers[first_entry // self.structure.entrants]

    def start(self, first_entry: int, slot: Any) -> None:
        number = self._number_at(first_entry)
        if number not in self.stored:
            return super().start(first_entry, slot)
        for entry, packed in enumerate(self.stored[number].answers, first_entry):
            self.answers[entry] = iter(unpack_answers(packed))
        for fault in self.stored[number].faults:
            self.fault_log.count(fault.bot, fault.kind)
            self.fault_log.log.append(fault)
        for agent in slot["entries"]["agent"].tolist():
            if (player := self.players[agent]).is_process:
                note = self.fault_log.sit_out if player.why_it_cannot_play else self.fault_log.play
                note(player.name, number)

    def end(self, first_entry: int, results: Any) -> None:
        number = self._number_at(first_entry)
        if number not in self.stored:
            return super().end(first_entry, results)
        entries = self.stored[number].entries
        if any((results[key] != entries[key]).any() for key in COMPARED):
            raise InputError(
                f"cannot reuse tournament {number}: its stored answers do not give its stored "
                "result; play the league afresh, with --seed in place of --reuse"
            )
        # The kernel has counted the faults of decisions again, so the rest were those of hooks.
        for entry, faults in enumerate(entries["faults"] - results["faults"], first_entry):
            self.hook_faults[entry] = int(faults)
            del self.answers[entry]

    def refresh_payouts(self, key: int, slot: Any) -> None:
        if key not in self.answers:
            super().refresh_payouts(key, slot)

    def decide(self, waiting: list[tuple[int, ...]], outbox: bytes) -> list[int]:
        answers = self.answers
        asked = iter(super().decide([row for row in waiting if row[2] not in answers], outbox))
        return [next(answers.get(row[2], asked), action.NO_ACTION) for row in waiting]
