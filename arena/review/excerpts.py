"""Choosing a report's hands: the first tournaments, and every hand that the report links to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from arena.history.phh.read import read_hands
from arena.history.record import HandRecord
from arena.jobs.results.reader import ResultFolder, reading
from arena.jobs.results.store import FAULT_HANDS
from arena.review.replay import TournamentRecord, TournamentReplay, kept_record

MAX_TOURNAMENTS = 1000  # that are considered for showing in full
MAX_BYTES = 8 * 2**20  # of one tournament's hands that are read, unless its start is needed

Wanted = tuple[int, int, str]  # a tournament, the number of a hand, and a bot that played in it


def _fault_hands(folder: ResultFolder) -> dict[int | None, list[HandRecord]]:
    """Return the hands with a fault, by tournament, of the tournaments that were not kept."""
    path, found = folder.path / FAULT_HANDS, defaultdict(list)
    with reading(path):
        for hand in read_hands(path) if folder.faults and path.exists() else ():
            found[hand.tournament].append(hand)
    return {number: sorted(hands, key=_order) for number, hands in found.items()}


def _order(hand: HandRecord) -> tuple[int, int]:
    return hand.number, hand.table


def _has(hand: HandRecord, wanted: set[tuple[int, str | int]]) -> bool:
    return any((hand.number, who) in wanted for who in (*hand.players, *hand.names))


def _shown_entries(folder: ResultFolder, numbers: Iterable[int]) -> dict[int, NDArray[np.void]]:
    """Return the entries of those tournaments that the folder's reader may see, in order."""
    return {
        number: entries
        for number, entries in sorted(folder.entries(numbers).items())
        if folder.shows_play(number, folder.bots_in(entries))
    }


def _scattered_record(
    folder: ResultFolder, number: int, entries: NDArray[np.void], hands: list[HandRecord]
) -> TournamentRecord:
    faults = [fault for fault in folder.faults if fault.tournament == number]
    file = folder.path / FAULT_HANDS
    return TournamentRecord(folder, number, entries, hands, faults, file, consecutive=False)


def every_record(folder: ResultFolder) -> Iterator[TournamentRecord]:
    """Yield the kept tournaments, and of the others the hands with a fault."""
    kept, scattered = folder.kept(), _fault_hands(folder)
    stop = folder.first + folder.figures["tournaments"]
    faulty = {fault.tournament for fault in folder.faults if fault.tournament < stop}
    for number, entries in _shown_entries(folder, {*kept, *faulty}).items():
        if number in kept:
            yield kept_record(folder, number, entries, kept[number])
        elif number in scattered:
            yield _scattered_record(folder, number, entries, scattered[number])


def replays_for_report(
    folder: ResultFolder, most_hands: int, linked: Iterable[Wanted] = ()
) -> list[TournamentReplay]:
    """Replay the first tournaments, up to `most_hands`, and each hand that has a fault or a link.

    Of a first tournament that is too long, the end is taken. With no room at all, nothing is.
    """
    if not most_hands:
        return []
    wanted: dict[int, set[tuple[int, str | int]]] = defaultdict(set)  # a hand, and a name or an id
    for number, hand, bot in linked:
        wanted[number].add((hand, bot))
    for fault in folder.faults:
        # A job that is still playing may have logged more since its tournaments were counted.
        if fault.hand and fault.tournament < folder.first + folder.figures["tournaments"]:
            who = fault.bot if fault.player is None else fault.player
            wanted[fault.tournament].add((fault.hand, who))
    first, scattered = folder.kept(MAX_TOURNAMENTS), _fault_hands(folder)
    room, told = most_hands, list[TournamentReplay]()
    for number, entries in _shown_entries(folder, {*first, *wanted}).items():
        room *= number in first
        file, own = folder.kept_file(number), wanted.get(number, set())
        if file and (room or own):
            from_start = own or folder.structure.settings.progressive  # as bounties grow
            record = kept_record(folder, number, entries, file, None if from_start else MAX_BYTES)
        elif number in scattered:
            record = _scattered_record(folder, number, entries, scattered[number])
        else:
            continue
        hands = [hand for hand in record.hands if folder.shows_play(number, hand.names)]
        if room < min(len(hands), most_hands):  # only the first is cut to fit
            room = 0
        start = len(hands) - room
        chosen = [hand for i, hand in enumerate(hands) if i >= start or _has(hand, own)]
        told += [record.replay_of(chosen)] if chosen else []
        room = max(-start, 0)
    return told
