"""A logged fault keeps its place and its hand, and a bot sits out only after it last played."""

import json
from itertools import permutations
from pathlib import Path

import pytest
from entrants import SHORT as HEADS_UP
from entrants import bot
from witness import SHORT, Witness

import arena
from arena.history.phh.read import read_hands
from arena.jobs.results.reader import ResultFolder
from arena.seats.fault_log import MAX_LOGGED, FaultLog


class Unsteady(Witness):
    def act(self, view):
        action = super().act(view)
        if self.rng.random() < 0.01:
            raise ValueError
        return action

    def buy(self, view):
        if view.rng.random() < 0.1:
            raise ValueError
        return True

    def on_hand_end(self, end):
        if end.hand_number == 3 and end.seat == 1:
            raise ValueError


@pytest.mark.parametrize(
    ("command", "config", "entrants"), [("run", "sng6", 6), ("league", "rebuy", 12)]
)
def test_a_faults_hand_is_kept_though_its_tournament_is_not(command, config, entrants):
    options = {"settings": SHORT | {"entrants": entrants}, "tournaments": 24, "seed": 5}
    options |= {"on_fault": "continue"} if command == "run" else {"trusted": True}
    for keep in ("all", 1):
        getattr(arena, command)(
            [Unsteady, "tag"], config, keep=keep, out=f"keep-{keep}", workers=1, **options
        )
    faults, whole = ResultFolder("keep-1").faults, ResultFolder("keep-all")
    assert 20 < len(faults) <= MAX_LOGGED and all(fault.hand for fault in faults)
    assert {fault.move is None for fault in faults} == {True, False}
    places = {(fault.tournament, fault.hand, fault.player) for fault in faults if fault.tournament}
    expected = [
        hand
        for number, file in whole.kept().items()
        for hand in read_hands(file)
        if any((number, hand.number, player) in places for player in hand.players)
    ]
    stored = read_hands(Path("keep-1/faults.phhs"))
    assert sorted(stored, key=lambda hand: (hand.tournament, hand.number, hand.table)) == expected
    assert not Path("keep-all/faults.phhs").exists()
    assert "history" not in json.loads(Path("keep-1/faults.jsonl").read_text().splitlines()[-1])


def test_sitting_out_starts_after_the_last_tournament_played():
    first_rotation, second = FaultLog(), FaultLog()
    for number in (0, 2, 4):
        first_rotation.play("a", number)
    first_rotation.sit_out("a", 4)
    second.sit_out("a", 1)
    second.sit_out("a", 1)
    second.sit_out("never started", 1)
    first_rotation.add(FaultLog.from_dict(json.loads(json.dumps(second.to_dict()))))
    found = [first_rotation.sat_out_from(name) for name in ("a", "never started", "other")]
    assert found == [4, 1, None]
    assert first_rotation.missed == {"a": 2, "never started": 1}


@pytest.mark.parametrize("order", [*permutations(range(3))])
def test_a_bot_that_leaves_several_tournaments_at_once_sits_out_from_the_last(order):
    log = FaultLog()
    for number in range(3):
        log.play("a", number)
    for number in order:
        log.sit_out("a", number)
    assert log.sat_out_from("a") == 2


@pytest.mark.slow
def test_a_bot_played_in_no_tournament_after_it_sat_out():
    late = bot("late.py", "if view.hand_number > 4: raise ValueError")
    options = {"tournaments": 24, "seed": 1, "workers": 1, "keep": 0, "max_faults": 3}
    result = arena.league([late, "rock"], **options, **HEADS_UP)
    entries = ResultFolder(result).entries(range(24))
    played = [n for n, rows in entries.items() if rows[rows["agent"] == 0]["vpip_hands"].any()]
    assert 1 not in played and max(played) > 1  # so that the order of play matters here
    assert max(played) <= result["late"].sat_out_from <= max(played) + 2
    assert 24 - len(played) <= result["late"].tournaments_missed <= 24
    assert arena.replay(result, 1).matches
