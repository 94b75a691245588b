"""What `verify` makes of a hand's stated result: winnings, rake, unknown stacks and early stops."""

import math
import tomllib
from pathlib import Path

import pytest

import arena
from arena.history.phh.fields import PhhFields
from arena.history.phh.write import phh_text

INF = math.inf
DEAL = "d dh p1 ????, d dh p2 AsKd, d dh p3 AhKc, d dh p4 ????"
FLOP = f"{DEAL}, p3 cbr 20, p4 f, p1 f, p2 cc, d db 2c7dJh, p2 cc"
WON = f"{FLOP}, p3 cbr 8, p2 f"  # p3 wins 41
RIVER = f"{FLOP}, p3 cc, d db 3s, p2 cc, p3 cc, d db 9s, p2 cc, p3 cc"
SPLIT = f"{RIVER}, p2 sm AsKd, p3 sm AhKc"  # p2 wins 21 and p3 wins 20
POSTED = {"blinds_or_straddles": [1, 2, 0, -2]}
UNKNOWN = {"starting_stacks": [100, INF, INF, 100]}


def text_of(actions, stacks=None, winnings=None, **fields):
    fields = {
        "variant": "NT",
        "antes": [0] * 4,
        "blinds_or_straddles": [1, 2, 0, 0],
        "min_bet": 2,
        "starting_stacks": [100] * 4,
        "actions": actions.split(", "),
        "finishing_stacks": stacks,
        "winnings": winnings,
        **fields,
    }
    return "".join(f"{key} = {value!r}\n" for key, value in fields.items() if value is not None)


def check(text):
    Path("hand.phh").write_text(text)
    return arena.verify(".")


@pytest.mark.parametrize(
    ("text", "rake"),
    [
        (text_of(WON, [99, 80, 121, 100], [0, 0, 41, 0]), 0),
        (text_of(WON, [99, 80, 119, 100], [0, 0, 39, 0]), 2),
        (text_of(WON, [99, 80, 120.65, 100]), 0.35),
        (text_of(WON, None, [0, 0, 40, 0]), 1),
        (text_of(SPLIT, [99, 99, 99, 100], [0, 19, 19, 0]), 3),
        (text_of(SPLIT, [99, 100.25, 100.25, 100]), 0.5),
        (text_of(SPLIT, [99, 101, 100, 100], [0, 20.5, 20.5, 0]), 0),
        (text_of(WON, starting_stacks=[INF] * 4), 0),
        (text_of(WON, [99, INF, INF, 100], [0, 0, 40, 0], **UNKNOWN), 1),
        (text_of(WON, [99, 80, 120.4, 100], starting_stacks=[100, 100, 99.5, 100]), 0.1),
        (text_of(f"{DEAL}, p3 f, p4 cbr 8, p1 f, p2 f", [99, 98, 100, 103], **POSTED), 0),
    ],
)
def test_a_right_result_passes_with_its_rake(text, rake):
    result = check(text)
    assert (result.failures, result.passed, result.partial) == ([], 1, 0)
    assert (result.raked, result.rake) == (rake > 0, rake)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (text_of(WON, None, [500, 0, 0, 0]), "p1 wins 0, but winnings has 500"),
        (text_of(WON, None, [0, 0, 42, 0]), "p3 wins 41, but winnings has 42"),
        (text_of(WON, None, [0, 0, 0, 0]), "p3 wins 41, but winnings has 0"),
        (text_of(WON, None, [0, 0, 41]), "3 winnings, for 4 players"),
        (text_of(WON, winning=[0, 0, 41, 0]), "did you mean 'winnings'"),
        (text_of(WON, [99, 80, 121, 100], [0, 0, 40, 0]), "by finishing_stacks p3 wins 41"),
        (text_of(WON, [99, 81, 120, 100]), "p2 finishes with 80"),
        (text_of(WON, [99, 81, 118, 100]), "p2 finishes with 80"),
        (text_of(WON, [98, 80, 121, 100]), "p1 finishes with 99"),
        (text_of(WON, [99, 80, 90, 100]), "p3 finishes with 121"),
        (text_of(WON, [99, 80, 120, 100], _tournament=0), "p3 finishes with 121"),
        (text_of(WON, [INF, 80, 121, 100]), "finishing_stacks has inf"),
        (text_of(WON, [98, INF, INF, 100], **UNKNOWN), "p1 finishes with 99"),
        (text_of(SPLIT, [99, 100, 98, 100]), "share the pot equally"),
        (text_of(f"{DEAL}, p3 cbr 3", **UNKNOWN), "must be to 4 or more"),
        (text_of(f"{DEAL}, p1 f", **POSTED), "it is p3's turn"),
        (text_of(WON, antes=[0, 0, 0, -1]), "zero or more"),
        (text_of(FLOP, [99, 80, 81, 100]), "so far p3 finishes with 80"),
        (text_of(FLOP, None, [0, 0, 41, 0]), "so far p3 wins 0"),
        (text_of(SPLIT, [99, 80, 80, 100]), "p2 finishes with 101"),
    ],
)
def test_a_wrong_result_fails(text, message):
    (failure,) = check(text).failures
    assert message in failure.message


@pytest.mark.parametrize(
    ("actions", "stacks"),
    [(f"{FLOP}, p3 cbr 8", [99, 80, 72, 100]), (RIVER, [99, 80, 80, 100])],
)
def test_an_unfinished_hand_may_give_its_stacks_so_far(actions, stacks):
    result = check(text_of(actions, stacks, [0] * 4))
    assert (result.failures, result.passed, result.partial) == ([], 1, 1)


def test_posts_and_unknown_stacks_are_written_back():
    hand = PhhFields(tomllib.loads(text_of(WON, [99, INF, INF, 98], **POSTED, **UNKNOWN))).record()
    assert (hand.blinds, hand.posts) == ([1, 2, 0, 0], [0, 0, 0, 2])
    written = tomllib.loads(phh_text(hand))
    assert written.items() >= {**POSTED, **UNKNOWN, "finishing_stacks": [99, INF, INF, 98]}.items()


def test_the_command_states_the_rake(command):
    Path("hand.phh").write_text(text_of(WON, [99, 80, 119.5, 100]))
    assert "1 of those paid rake, 1.5 in all" in command("verify", "hand.phh").stdout
