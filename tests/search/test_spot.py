"""`arena spot`, against a case worked by hand and against the push/fold solver."""

import json

import pytest

import arena
from arena import InputError
from arena.calculators.push_fold.chart_csv import range_text

BUBBLE = {"stacks": [3000, 1500, 4500], "level": 5}


def second_place(own, a, b):
    total = own + a + b
    return a / total * own / (total - a) + b / total * own / (total - b)


def worth(own, a, b):
    """A stack's ICM equity, for prizes of 39 and 21."""
    return 39 * own / (own + a + b) + 21 * second_place(own, a, b)


def test_a_bubble_call_worked_by_hand():
    result = arena.spot(hole="AsJd", actions="all-in, fold", ranges={"BTN": "KhKc"}, **BUBBLE)
    showdown, before = arena.equity(["AsJd", "KhKc"]).hands[0], worth(4500, 3000, 1500)
    call = (
        showdown.win * (21 + 18 * 7575 / 9000)
        + showdown.tie * worth(4537.5, 3037.5, 1425)
        + (1 - showdown.win - showdown.tie) * worth(1500, 6075, 1425)
    )
    assert (result.position, result.to_call, result.pot) == ("BB", 2850, 3225)
    assert result.equity == pytest.approx(before)
    assert result["fold"].value == pytest.approx(worth(4350, 3225, 1425) - before)
    assert result["call"].low < call - before < result["call"].high < result["call"].low + 0.1
    assert [row.action for row in result.actions] == ["fold", "call"]
    assert result.advice.startswith("Fold: it is worth")


def test_a_river_call_is_exact():
    result = arena.spot(
        "1000,1000",
        "AsKs",
        "call, check / check, check / check, check / BB bet 20",
        board="Ad7c2h 9s 3d",
        ranges={"BB": "QhQd"},
        unit="chips",
    )
    assert (result["call"].low, result["call"].high, result["fold"].value) == (40, 40, -20)


@pytest.mark.parametrize("hole", ["AJo", "77", "K9s"])
def test_it_agrees_with_the_solver(hole):
    solution = arena.solve([10, 6, 14], [65, 35])
    table = {"stacks": "10bb,6bb,14bb", "hole": hole, "payouts": [65, 35], "blinds": "50/100"}
    pushes, calls = (range_text(solution[name].range) for name in ("BTN push", "BB call SB"))
    for result, name, move in (
        (
            arena.spot(actions="all-in, fold", ranges={"BTN": pushes}, **table),
            "BB call BTN",
            "call",
        ),
        (
            arena.spot(actions="fold", calls={"BB": calls}, sizes=[], samples=20_000, **table),
            "SB push",
            "all-in",
        ),
    ):
        gain, margin = (
            result[move].value - result["fold"].value,
            result[move].high - result[move].low,
        )
        assert margin < 0.5 and gain == pytest.approx(solution[name].gains[hole], abs=margin)


def test_the_command(command):
    words = ["spot", "--stacks", "3000,1500,4500", "--level", 5, "--hole", "AsAd", "--samples", 500]
    found = json.loads(command(*words, "--actions", "raise 2bb, fold", "--json").stdout)["actions"]
    assert {row["action"] for row in found} >= {"fold", "call", "raise 450", "all-in"}
    assert [row["value"] for row in found] == sorted((row["value"] for row in found), reverse=True)
    assert found[-1]["action"] == "fold"
    said = command(*words, "--actions", "all-in, fold", "--range", "BTN=40%").stdout
    assert "BTN holds 40%." in said and "Call: it is worth" in said


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"actions": "all-in, check"}, "action 2, by SB: 'check' cannot be played"),
        ({"actions": "raise 200"}, "action 1, by BTN: .* Give your total for this street: 300-"),
        ({"actions": "SB all-in"}, "action 1, by BTN: it is not that position's turn"),
        ({"actions": "fold, fold"}, "nobody has a decision after action 2, 'fold'"),
        ({"actions": "all-in, fold, call, call"}, "nobody has a decision after action 3"),
        ({"actions": "call, fold, check"}, "reach the flop, so the board needs more than 0"),
        ({"board": "Kh7d2c"}, "the actions stop when 0 are out, so Kh has not come"),
        ({"board": "As7d2c"}, "As cannot be both in your hand and on the board"),
        ({"hole": "AsAs"}, "As.*twice"),
        ({"hole": "AsJdKh"}, "must be 2 cards"),
        ({"hole": "AsZd"}, "hole = 'AsZd'"),
        ({"ranges": {"CO": "AA"}}, "range for 'CO': you are BTN, and the others are SB, BB"),
        ({"ranges": {"BB": "AsKs"}}, "range for BB: .*AsKs"),
        ({"ranges": {"BB": "AZ"}}, "range for 'BB': 'AZ' is not a hand"),
        ({"actions": "fold", "calls": {"BTN": "AA"}}, "BTN has no decision left"),
        ({"stacks": [100] * 7}, "there are 7 stacks"),
        ({"stacks": "10bb,2000"}, "give all in chips, or all as in"),
        ({"stacks": [100, 0]}, "each stack must be a whole number from 1"),
        ({"level": 0}, "level = 0: must be a whole number from 1"),
        ({"config": "stud"}, "cannot describe the cards of a stud game"),
    ],
)
def test_an_impossible_spot_says_what_is_impossible(changes, message):
    with pytest.raises(InputError, match=message):
        arena.spot(**{"hole": "AsJd", **BUBBLE, **changes})
