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
    assert result.advice.startswith("Fold: it beats call by ")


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


@pytest.mark.parametrize(("progressive", "paid_now"), [(False, 4), (True, 2)])
def test_a_bounty_counts(progressive, paid_now):
    def call(**settings):
        river = "call, fold, check / check, check / check, check / all-in"
        table = {"board": "Ad7c2h9s3d", "ranges": {"BB": "QhQd"}, "payouts": [30, 20]}
        return arena.spot("2000,1000,1000", "AsKs", river, settings=settings, **table)["call"].value

    # The bounties that are still to be won go with the chips: half before, and 3,010 after.
    gain = paid_now + (12 - paid_now) * 3010 / 4000 - 12 / 2
    assert call(bounty=4, progressive=progressive) - call() == pytest.approx(gain)


def test_a_draw_game_on_each_street():
    table = {"stacks": "1000,1000", "config": "draw", "opponents": "call", "hero": "call"}
    table |= {"unit": "chips", "samples": 200}
    at_draw = arena.spot(hole="As Ks Qs Js Ts", actions="call, check, draw 3", **table)
    assert (len(at_draw.actions), at_draw.actions[0].action) == (32, "stand pat")
    before = "call, check / stand pat, discard Kc Kd / bet 20"
    after = arena.spot(hole="2s2d2h7c9d", actions=before, ranges={"BB": "QQ334"}, **table)
    assert (after.position, after.hole, after["call"].low) == ("SB", "9d7c2s2h2d", 40)
    for actions, ranges, message in [
        (before, {"BB": "KKKxx"}, "range for BB"),  # two of the kings are known to be gone
        (before.replace("Kc", "2s"), {}, "2s cannot be both in your hand and among your discards"),
        (before.replace("discard Kc Kd", "draw 2"), {}, "action 4 is your own draw, so name"),
        ("call, check, draw 6", {}, "action 3, by BB: 'draw 6' cannot be played"),
        ("call, check, fold", {}, "action 3, by BB: 'fold' is not a draw"),
    ]:
        with pytest.raises(InputError, match=message):
            arena.spot(hole="2s2d2h7c9d", actions=actions, ranges=ranges, **table)


STUD = {"stacks": "1000,1000,1000", "config": "stud", "opponents": "call", "hero": "call"}
STUD |= {"unit": "chips", "samples": 100}


def test_a_stud_hand_worked_by_hand(command):
    """The deuce brings it in, and the open kings speak first from then on."""
    actions = "P2 bring-in, complete, call, fold / check, check / check, check / check, check / bet"
    up_cards = "Kh Kd 4c 8d, 2c, 9s Ts 3h 3d"
    table = STUD | {"actions": actions, "up_cards": up_cards}
    # The antes are 4, the bring-in 5, and the bets 20 and 40.
    for hole, called in ("9h9d7c", 4 + 5 + 4 + 20 + 40), ("AsQh7c", -(4 + 20 + 40)):
        result = arena.spot(hole=hole, ranges={"p1": "KhKd4c8d5h6hJc"}, **table)
        assert (result.position, result.pot, result.to_call) == ("P3", 97, 40)
        assert (result["call"].low, result["call"].high) == (called, called)
        assert result["fold"].value == -24
    words = ["--stacks", "900,900,900", "--hole", "AsQh7c", "--up-cards", up_cards]
    said = command("spot", "--config", "stud", *words, "--actions", actions, "--samples", 50).stdout
    assert "The up cards are P1 KhKd4c8d, P2 2c, P3 9sTs3h3d." in said


@pytest.mark.parametrize(("game", "player"), [("stud", "P2"), ("razz", "P1")])
def test_the_bring_in_cannot_fold(game, player):
    result = arena.spot(hole="AsAd", up_cards="Kh, 2c, 9s", settings={"game": game}, **STUD)
    assert result.position == player
    assert {row.action for row in result.actions} == {"bring in", "bet 20"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"actions": "fold, call"}, "action 1, by P2: the bring-in cannot fold"),
        ({"actions": "call, call, call"}, "betting round 2, so P1 needs another up card"),
        ({"up_cards": "KhKd, 2c, 9s"}, "P1 has not been dealt Kd"),
        ({"up_cards": "Kh, 2c, As"}, "As cannot be both in your hand and shown by P3"),
        ({"hole": "AsAdAc"}, "must be 2 cards"),
        ({"ranges": {"BTN": "AA"}}, "stud has no positions; the players are P1, P2, P3"),
    ],
)
def test_an_impossible_stud_spot(changes, message):
    with pytest.raises(InputError, match=message):
        arena.spot(**{"hole": "AsAd", "up_cards": "Kh, 2c, 9s", **STUD, **changes})


def test_actions_as_people_write_them():
    table = {"hole": "AsJd", "board": "Kh7d2c", "opponents": "call", "hero": "call", **BUBBLE}
    typed = "Button: raises to 300, small blind folds, big blind calls/BB bets 1/2 pot"
    result = arena.spot(actions=typed, samples=2, **table)
    assert (result.position, result.pot, result.to_call) == ("BTN", 675 + 337, 337)


def test_a_no_limit_champion_is_not_assumed_in_a_limit_game():
    result = arena.spot("1500,1500", "AsJd", config="limit-holdem", samples=2)
    assert result.assumptions[-1] == "You play any later decisions as tag."


def test_the_advice_says_when_nothing_is_at_stake():
    result = arena.spot(hole="AsJd", actions="all-in, fold", payouts=[20, 20, 20], **BUBBLE)
    assert result.advice.endswith(": they are worth the same.")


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


def test_the_advice_admits_a_close_decision():
    result = arena.spot(hole="AsJd", opponents="tag", hero="tag", samples=10, **BUBBLE)
    close = [row.action for row in result.actions[1:] if row.cost_low <= 0]
    assert f"too close to tell from {close[0]}" in result.advice


def test_a_satellite_takes_payouts_for_its_last_table():
    table = {"config": "satellite", "payouts": [100, 100], "ranges": {"BTN": "random"}}
    result = arena.spot("5000,100,5000", "AsAd", "all-in, fold", **table)
    assert result.actions[0].action == "fold"  # even aces, with a ticket all but won


def test_the_command(command):
    words = ["spot", "--stacks", "3000,1500,4500", "--level", 5, "--hole", "AsAd", "--samples", 500]
    found = json.loads(command(*words, "--actions", "raise 2bb, fold", "--json").stdout)["actions"]
    assert {row["action"] for row in found} >= {"fold", "call", "raise 450", "all-in"}
    assert [row["value"] for row in found] == sorted((row["value"] for row in found), reverse=True)
    assert found[-1]["action"] == "fold"
    said = command(*words, "--actions", "all-in, fold", "--range", "BTN=40%").stdout
    assert "BTN holds 40%." in said and "Call: it beats fold by " in said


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
        ({"stacks": [100, 0]}, "each stack is in chips, and must be a whole number from 1"),
        ({"hole": "AJ"}, "say whether they are suited"),
        ({"config": "satellite"}, "this config is over when 9 are left"),
        ({"config": "draw-jacks"}, "a game with openers"),
        ({"level": 0}, "level = 0: must be a whole number from 1"),
        ({"config": "stud"}, "give the up cards of all 3 players"),
        ({"up_cards": "Kh, 2c, 9s"}, "deals no player a card face up"),
    ],
)
def test_an_impossible_spot_says_what_is_impossible(changes, message):
    with pytest.raises(InputError, match=message):
        arena.spot(**{"hole": "AsJd", **BUBBLE, **changes})
