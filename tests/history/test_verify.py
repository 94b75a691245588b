import csv
import json
import tomllib
from pathlib import Path

import pytest

import arena

CASES = Path(__file__).parents[1] / "rule-cases"
HAND = (CASES / "legal" / "nt-odd-chip-board-plays.phh").read_text()


def check(text, name="hand.phh", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return arena.verify(".")


@pytest.mark.parametrize("path", sorted(CASES.glob("legal/*.phh")), ids=lambda path: path.stem)
def test_legal_case(path):
    result = arena.verify(path)
    assert (result.failures, result.passed, result.unfinished) == ([], 1, 0)


@pytest.mark.parametrize("path", sorted(CASES.glob("illegal/*.phh")), ids=lambda path: path.stem)
def test_illegal_case(path):
    (failure,) = arena.verify(path).failures
    assert failure.action == tomllib.loads(path.read_text())["_illegal_action"]


@pytest.mark.slow
def test_real_hands(shared):
    result = arena.verify(shared / "phh")
    assert (result.failures, result.unfinished) == ([], 0)
    assert result.passed == len(list((shared / "phh").rglob("*.phh"))) > 2000


def test_real_hands_whose_stacks_were_worked_out(shared):
    with (shared / "phh" / "expected.csv").open() as file:
        for row in csv.DictReader(file):
            lines = (shared / "phh" / row["file"]).read_text().splitlines()
            lines = [line for line in lines if not line.startswith("finishing_stacks")]
            stacks = row["pokerkit_finishing_stacks"].replace(" ", ", ")
            assert check("\n".join([*lines, f"finishing_stacks = [{stacks}]"])).failures == []


@pytest.mark.parametrize(
    ("old", "new", "action", "message"),
    [
        ("995, 1003, 1002", "995, 1002, 1003", None, "p2 finishes with 1003"),
        ("995, 1003, 1002", "995, 1003.5, 1002.5", None, "add up to"),
        ('"d db Td",', '"d db Td9d",', 13, "due 1 cards, not 2"),
        ('"p3 sm AsAh"', '"p3 sm AsKs"', 17, "does not hold Ks"),
        ('"p2 sm 2c3d"', '"p1 sm 4c5d"', 16, "out of the hand"),
        ('"p1 f"', '"p9 f"', 5, "no player"),
        ('"p1 f"', '"p1 dances"', 5, "not a PHH action"),
        ('"p1 f"', '"p1 cbr lots"', 5, "must be a known number"),
        ('"p1 f"', '"p1 sm 4c5d"', 5, "too soon"),
        ("4c5d", "4c5x", 1, "not a card"),
        ('"NT"', '"NX"', None, "unknown variant"),
        ("min_bet = 10", "", None, "min_bet is missing"),
        ("[1000, 1000, 1000]", "[1000, nan, 1000]", None, "known number"),
        ("[1000, 1000, 1000]", f"[1000, {10**19}, 1000]", None, "limit"),
        ("[0, 0, 0]", "[0, 0]", None, "for 3 players"),
    ],
)
def test_what_is_wrong_is_named(old, new, action, message):
    assert old in HAND
    (failure,) = check(HAND.replace(old, new)).failures
    assert (failure.action, message in failure.message) == (action, True), failure


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("995, 1003, 1002", "995.0, 1002.5, 1002.5"),
        ('"p1 f",', '"", "# a remark", "p1 f # with commentary",'),
        ("sm AsAh", "sm -"),
        ("dh p3 AsAh", "dh p3 ????"),
        ('"d dh p1 4c5d"', '"d dh p1 4c", "d dh p1 ??"'),
        ("Td", "10d"),
        ("\n", "\r\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_ways_to_write_a_hand(old, new, encoding):
    assert old in HAND
    result = check(HAND.replace(old, new), encoding=encoding)
    assert (result.passed, result.unfinished) == (1, 0), result


def hand(variant, stacks, actions, finishing, **fields):
    fields = {"antes": [0] * len(stacks), **fields, "finishing_stacks": finishing}
    fields |= {"variant": variant, "starting_stacks": stacks, "actions": actions.split(", ")}
    return "\n".join(f"{key} = {json.dumps(value)}" for key, value in fields.items())


UNSEEN = "d dh p1 ????, d dh p2 ????, d dh p3 AsAh"
STUD = "d dh p1 AsAh2c, d dh p2 KsKhKd"
NO_LIMIT = {"blinds_or_straddles": [1, 2, 0], "min_bet": 2}
FULL_BRING_IN = {"bring_in": 4, "small_bet": 4, "big_bet": 8}


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        (hand("F7S", [50, 50], f"{STUD}, p1 pb, p2 cbr 8, p1 f", [46, 54], **FULL_BRING_IN), True),
        (hand("F7S", [50, 50], f"{STUD}, p1 cbr 4, p2 f", [50, 50], **FULL_BRING_IN), True),
        (hand("F7S", [50, 50], f"{STUD}, p1 cbr 8, p2 f", [50, 50], **FULL_BRING_IN), False),
        (
            hand(
                "FT",
                [50, 50, 50],
                f"{UNSEEN}, p3 cbr 4, p1 cbr 6, p2 cbr 8, p3 f, p1 f",
                [44, 60, 46],
                blinds_or_straddles=[2, 2, 0],
                small_bet=2,
                big_bet=4,
            ),
            True,
        ),
        (
            hand(
                "NT",
                [50, 50, 50],
                f"{UNSEEN}, p1 cbr 6, p2 f, p3 f",
                [56, 48, 46],
                blinds_or_straddles=[1, 2, 4],
                min_bet=2,
            ),
            True,
        ),
        (hand("NT", [50, 1, 50], f"{UNSEEN}, p3 f, p1 f", [49, 2, 50], **NO_LIMIT), True),
        (hand("NT", [50, 50, 50], f"{UNSEEN}, p3 f, p1 f", [49.5, 50.5, 50], **NO_LIMIT), False),
        (
            hand(
                "NT",
                [50, 50, 10],
                f"{UNSEEN}, p3 cbr 10, p1 cbr 50, p2 cc, d db 2c7d9h, d db 3s, d db Jc",
                [0, 0, 110],
                **NO_LIMIT,
            ),
            False,
        ),
    ],
)
def test_edge_cases(text, passes):
    result = check(text)
    assert (result.passed, result.unfinished) == (passes, 0), result


def test_one_file_that_is_no_hand_is_bad_input():
    Path("hand.phh").write_text('variant = "NT"')
    with pytest.raises(arena.InputError, match="actions is missing"):
        arena.verify("hand.phh")


def test_a_mucked_winner_loses():
    mucked = HAND.replace("p2 sm 2c3d", "p2 sm").replace("995, 1003, 1002", "995, 990, 1015")
    assert check(mucked).passed == 1


def test_a_hand_that_stops_early():
    start = HAND[: HAND.index('"d db Js"')] + "]\n"
    result = check(start)
    assert (result.hands, result.passed, result.unfinished) == (1, 0, 1)
    assert "unfinished: cards are due to the board" in result.failures[0].message
    assert "cannot be settled" in check(start + "finishing_stacks = [1, 2, 3]").failures[0].message


def test_the_limit_cap_is_a_choice():
    result = arena.verify(CASES / "illegal" / "ft-fifth-bet-preflop.phh", raise_cap=4)
    assert (result.unfinished, result.failures[0].action) == (1, None)  # it ends with that raise


def test_command(command):
    Path("hands").mkdir()
    Path("hands/good.phh").write_text(HAND)
    Path("hands/bad.phh").write_text(HAND.replace("p1 f", "p2 f"))
    Path("hands/broken.phh").write_text("variant = ")
    report = json.loads(command("verify", "hands", "--json", status=1).stdout)
    assert (report["hands"], report["passed"]) == (3, 1)
    assert [(Path(f["file"]).name, f["action"]) for f in report["failures"]] == [
        ("bad.phh", 5),
        ("broken.phh", None),
    ]
    assert "does not exist" in command("verify", "nowhere", status=2).stderr
