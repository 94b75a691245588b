"""A tournament's steps are what the engine played, whether it was kept or is played again."""

import json
import tomllib
from pathlib import Path

import pytest
from witness import SHORT, witnessed

import arena
from arena.history.steps import WAGERS

DECISIONS = ("fold", "check", "call", "bet", "complete", "raise", "bring-in", "discard")
QUICK = {"settings": SHORT, "seed": 2, "workers": 1}
BOT = """
from arena import Action, Agent

class Mine(Agent):
    def act(self, view):
        return Action.{}()
"""


def before_each_decision(hand_steps):
    """The seat to act, and the stacks, bets and pot that the steps so far come to."""
    stacks, bets, pots = list(hand_steps.stacks), [0] * len(hand_steps.stacks), [hand_steps.carried]
    for step in hand_steps.steps:
        if step.kind in DECISIONS:
            yield hand_steps.seats[step.player], stacks.copy(), bets.copy(), sum(pots) + sum(bets)
        if step.stack is not None:
            stacks[step.player], bets[step.player] = step.stack, step.total
        pots = pots if step.pots is None else step.pots
        bets = [0] * len(bets) if step.kind == "collect" else bets
    assert stacks == hand_steps.finishing_stacks


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        ("sng6", {"straddle": True, "big_blind_ante": True, "levels": [[10, 20, 20]]}),
        ("horse", {"hands_per_game": 1}),
        ("draw-jacks", {}),
        ("draw-home", {}),
        ("draw-wild", {}),
        ("triple-draw", {}),
        ("badugi", {}),
        ("rebuy", {"entrants": 12}),
        ("zoom", {"entrants": 12, "hands": 6}),
        (Path(__file__).parents[2] / "examples" / "five-card-stud.toml", {}),
    ],
)
def test_steps_agree_with_what_bots_saw(config, settings):
    result, views = witnessed(config, "run", **SHORT, **settings)
    told = arena.replay(result)
    assert len(told.hands) == result.hands
    for hand_steps in told.hands:
        own = [v for v in views if v.hand_number == hand_steps.number]
        own = [view for view in own if view.players[view.seat] in hand_steps.players]
        seen = [
            (
                v.seat + 1,
                *([row[s - 1] for s in hand_steps.seats] for row in (v.stacks, v.bets)),
                v.pot,
            )
            for v in own
        ]
        assert list(before_each_decision(hand_steps)) == seen
        assert all(hand_steps.button in (None, view.button + 1) for view in own)
        assert all(step.chips > 0 for step in hand_steps.steps if step.kind in WAGERS)


def test_course_and_highlights():
    result = arena.run(config="sng6", tournaments=1, **QUICK)
    told = arena.replay(result)
    chips, equity = told.course.chips, told.course.equity
    assert (chips.sum(axis=1) == 6 * 600).all() and equity.sum(axis=1) == pytest.approx(60)
    assert equity[1].tolist() == pytest.approx(arena.icm(chips[1].tolist(), [39, 21]))
    assert equity[-1].tolist() == [player.prize for player in told.players]
    out = [told.players[h.player].place for h in told.highlights if h.kind == "elimination"]
    assert sorted(out) == [2, 3, 4, 5, 6]
    pots = [told.hands[h.hand].pot for h in told.highlights if h.kind == "pot"]
    assert pots == sorted((hand.pot for hand in told.hands), reverse=True)[:5]
    assert json.loads(json.dumps(told.to_dict(), allow_nan=False))["kept"] is True


def test_a_cash_game_has_winnings_for_its_course():
    result = arena.run(config="cash6", settings={"hands": 10}, tournaments=1, seed=1, workers=1)
    told = arena.replay(result)
    won = dict(zip([p.name for p in told.players], told.course.chips[-1].tolist(), strict=True))
    assert won == {bot.name: bot.prize - bot.paid for bot in result.agents}


@pytest.mark.parametrize("command", [arena.run, arena.league])
def test_playing_again_gives_the_same_hands(command):
    bots = ["tag,open=0.4", "random", "maniac", "rock"]
    kept = command(bots, tournaments=36, keep="all", out="kept", **QUICK)
    command(bots, tournaments=36, keep=0, out="not", **QUICK)
    first, second = arena.replay(kept, 31), arena.replay("not", 31)
    assert first.kept and not second.kept and second.matches and not second.changes
    assert first.to_dict()["hands"] == second.to_dict()["hands"]


def test_a_trial_is_played_again_after_a_challenger_has_dropped_out():
    result = arena.compare("tag", "allin", "tag,open=0.3", tournaments=2500, adjust=False, **QUICK)
    assert result.comparisons[0].deals < result.comparisons[1].deals
    assert all(arena.replay(result, n, hand=1).matches for n in (1, result.tournaments - 1))


def test_a_changed_bot_is_named(command):
    Path("mine.py").write_text(BOT.format("call"))
    arena.run(["mine.py", "tag"], "heads-up", tournaments=3, keep=0, out="run", **QUICK)
    Path("mine.py").write_text(BOT.format("fold") + "# and now it folds\n")
    said = command("replay", "run", "--tournament", 2, status=1).stdout
    assert "NOT the tournament that was stored" in said
    assert "mine.py of the bot 'mine' has changed" in said
    Path("mine.py").unlink()
    with pytest.raises(arena.InputError, match="the bots have changed or moved"):
        arena.replay("run", 2)


def test_the_terminal_shows_one_seat_no_other_cards(capsys):
    from arena.reporting.terminal.hands import print_replay

    result = arena.run(["tag,name=[red]me", "rock", "call"], "draw", tournaments=1, **QUICK)
    told = arena.replay(result, hand=1, player="[red]me")
    print_replay(told, whole=False)
    said, (hand_steps,) = capsys.readouterr().out, told.hands
    public = {card for step in hand_steps.steps for card in step.up}
    mine = hand_steps.players.index(told.viewer)
    for step in hand_steps.steps:
        for card in set(step.cards) - public:
            assert (card in said.split()) == (step.player == mine)
    assert "[red]me #" in said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tournament": 2}, "has no tournament 2; it holds 0 to 1"),
        ({"tournament": -1}, "tournament = -1"),
        ({"hand": 9999}, "hand = 9999: there is none"),
        ({"player": "tog"}, "did you mean 'tag'"),
    ],
)
def test_what_is_not_there(arguments, message):
    with pytest.raises(arena.InputError, match=message):
        arena.replay(arena.run(tournaments=2, **QUICK), **arguments)


def test_hands_survive_an_editor():
    result = arena.run(tournaments=1, out="run", **QUICK)
    file, before = Path("run/hands/0000000.phhs"), arena.replay(result).to_dict()
    assert tomllib.loads(file.read_text())
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert arena.replay(result).to_dict() == before
