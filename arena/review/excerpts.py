"""Choosing a report's hands: the first tournaments, and every hand that the report links to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena.history.phh.read import read_hands
from arena.history.record import HandRecord
from arena.jobs.results.reader import ResultFolder, reading
from arena.jobs.results.store import FAULT_HANDS
from arena.review.leaks.result import LeakReport
from arena.review.leaks.saved import cited_hands, saved_hand_files
from arena.review.replay import TournamentRecord, TournamentReplay, kept_record

MAX_TOURNAMENTS = 1000  # that are considered for showing in full
MAX_BYTES = 8 * 2**20  # of one tournament's hands that are read, unless its start is needed


class _LooseHands:
    """The single hands that were saved from tournaments that were not kept."""

    def __init__(self, folder: ResultFolder, other_files: Sequence[Path] = ()) -> None:
        self.folder, faults = folder, folder.path / FAULT_HANDS
        self.hands: dict[int | None, dict[tuple[int, int], HandRecord]] = defaultdict(dict)
        self.files: dict[int | None, Path] = {}
        for path in [*[faults] * bool(folder.faults and faults.exists()), *other_files]:
            with reading(path):
                for hand in read_hands(path):
                    self.hands[hand.tournament][hand.number, hand.table] = hand
                    self.files[hand.tournament] = path

    def record(self, number: int, entries: NDArray[np.void]) -> TournamentRecord | None:
        """Return a tournament's hands in order, or None if it has none here."""
        if number not in self.files:
            return None
        hands, file = [hand for _, hand in sorted(self.hands[number].items())], self.files[number]
        faults = [fault for fault in self.folder.faults if fault.tournament == number]
        return TournamentRecord(self.folder, number, entries, hands, faults, file, False)


def _has(hand: HandRecord, wanted: set[tuple[int, str | int]]) -> bool:
    return any((hand.number, who) in wanted for who in (*hand.players, *hand.names))


def _shown_entries(folder: ResultFolder, numbers: Iterable[int]) -> dict[int, NDArray[np.void]]:
    """Return the entries of those tournaments that the folder's reader may see, in order."""
    # A job that is still playing may have logged more since its tournaments were counted.
    stop = folder.first + folder.figures["tournaments"]
    return {
        number: entries
        for number, entries in sorted(folder.entries(x for x in numbers if x < stop).items())
        if folder.shows_play(number, folder.bots_in(entries))
    }


def every_record(folder: ResultFolder) -> Iterator[TournamentRecord]:
    """Yield the kept tournaments, and of the others the hands with a fault."""
    kept, loose = folder.kept(), _LooseHands(folder)
    faulty = {fault.tournament for fault in folder.faults}
    for number, entries in _shown_entries(folder, {*kept, *faulty}).items():
        if number in kept:
            yield kept_record(folder, number, entries, kept[number])
        elif record := loose.record(number, entries):
            yield record


def replays_for_report(
    folder: ResultFolder, most_hands: int, leaks: Sequence[LeakReport] = ()
) -> list[TournamentReplay]:
    """Replay the first tournaments, up to `most_hands`, and each hand of a fault or of `leaks`.

    Of a first tournament that is too long, the end is taken. With no room at all, nothing is.
    """
    if not most_hands:
        return []
    wanted: dict[int, set[tuple[int, str | int]]] = defaultdict(set)  # a hand, and a name or an id
    for report in leaks:
        for cited in cited_hands(report):
            wanted[cited.tournament].add((cited.hand, cited.player))
    for fault in folder.faults:
        if fault.hand:
            who = fault.bot if fault.player is None else fault.player
            wanted[fault.tournament].add((fault.hand, who))
    loose = _LooseHands(folder, saved_hand_files(folder.path) if leaks else ())
    first, room, told = folder.kept(MAX_TOURNAMENTS), most_hands, list[TournamentReplay]()
    for number, entries in _shown_entries(folder, {*first, *wanted}).items():
        room *= number in first
        file, own = folder.kept_file(number), wanted.get(number, set())
        if file and (room or own):
            from_start = own or folder.structure.settings.progressive  # as bounties grow
            record = kept_record(folder, number, entries, file, None if from_start else MAX_BYTES)
        elif loose_record := loose.record(number, entries):
            record = loose_record
        else:
            continue
        hands = [x for x in record.hands if folder.shows_play(number, x.names, x.number)]
        if room < min(len(hands), most_hands):  # only the first is cut to fit
            room = 0
        start = len(hands) - room
        chosen = [hand for i, hand in enumerate(hands) if i >= start or _has(hand, own)]
        told += [record.replay_of(chosen)] if chosen else []
        room = max(-start, 0)
    return told
