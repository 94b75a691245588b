"""Recording the hand in which each logged fault happened.

Recording every hand in case of a fault would slow all play, and a bot that timed out may not do so
twice. So a batch notes only the answers, and plays a tournament with a fault again from those.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arena.engine.state import SEATED
from arena.history.events import PlayedHand
from arena.history.phh.write import phh_text
from arena.history.recorder import HandRecorder
from arena.seats.answer_log import ScriptedSeats
from arena.seats.driver import Driver
from arena.seats.fault_log import MAX_LOGGED, Fault, FaultLog
from arena.seats.lineup.player import LineUp

Place = tuple[int, int | None, int | None]  # a tournament, a hand's number and a player's id


def _place(fault: Fault) -> Place:
    return fault.tournament, fault.hand, fault.player


def _histories(
    played: Driver, line_up: LineUp, seed: int, numbers: range, wanted: set[Place]
) -> dict[Place, str]:
    """Play some of a batch's tournaments again, and return the wanted hands as PHH."""
    structure, entrants = played.structure, played.structure.entrants
    chosen = sorted({tournament for tournament, _, _ in wanted})
    indices = np.array([numbers.index(number) for number in chosen])
    entries = (indices[:, None] * entrants + np.arange(entrants)).ravel()
    rounds, hands = {place[:2] for place in wanted}, dict[Place, PlayedHand]()

    def keep(hand: PlayedHand) -> None:
        if (number := chosen[hand.tournament], hand.number) in rounds:
            hands.update({(number, hand.number, p): hand for p in hand.by_seat(SEATED).values()})

    assert played.answer_log is not None
    again = Driver(
        structure,
        line_up,
        seed=seed,
        first=0,
        count=len(chosen),
        stop_on_fault=False,
        record_below=len(chosen),
        on_hand=keep,
        python=ScriptedSeats(structure, played.answer_log.of(entries.tolist())),
    )
    deals = played.block["deals"][0][indices] if played.batch["scheduled"] else np.array(chosen)
    again.seat(deals, played.results["agent"][entries])
    again.play()
    outcome = ["place", "prize", "hands", "decisions"]
    if again.results[outcome].tolist() != played.results[entries][outcome].tolist():
        return {}  # a compiled bot does not play the same way twice
    names = np.array([player.name for player in line_up.players], object)
    seated = names[again.results["agent"].reshape(-1, entrants)].tolist()
    recorders = [HandRecorder(structure, *each) for each in zip(chosen, seated, strict=True)]
    return {
        place: phh_text(recorders[hand.tournament].record(hand))
        for place, hand in hands.items()
        if place in wanted
    }


def with_histories(
    faults: Sequence[Fault],
    earlier: FaultLog,
    played: Driver,
    line_up: LineUp,
    seed: int,
    numbers: range,
) -> list[Fault]:
    """Return a batch's faults, with the hand of each one whose tournament was not kept.

    `played` has finished the tournaments with these `numbers`.
    """
    kept = numbers[: max(played.record_below - played.first, 0)]
    logged, wanted = earlier.logged(), set[Place]()
    for fault in faults:
        logged[fault.bot] += 1  # a full log will drop the fault
        if fault.hand and fault.tournament not in kept and logged[fault.bot] <= MAX_LOGGED:
            wanted.add(_place(fault))
    histories = _histories(played, line_up, seed, numbers, wanted) if wanted else {}
    return [replace(fault, history=histories.get(_place(fault), "")) for fault in faults]
