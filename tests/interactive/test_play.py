"""A person at the table."""

import json
import random
import re
from pathlib import Path

import pytest
from witness import SHORT

import arena

TYPOS = [
    "",
    "xyzzy",
    "r 0",
    "r -5",
    "r 1e9",
    "r " + "9" * 5000,
    "d Zz",
    "d 9",
    "f 3",
    "?",
    "\x1b[A",
]


@pytest.fixture
def seated(monkeypatch):
    """Play with `answer` giving what is typed at each prompt."""

    def play(answer, *arguments, **options):
        monkeypatch.setattr("builtins.input", answer)
        return arena.play(*arguments, seed=3, **options)

    return play


def anything_legal(rng):
    def answer(prompt):
        if "[y]es" in prompt:
            return rng.choice(["y", "No"])
        if "[d]iscard" in prompt:
            return rng.choice(["p", "d 1", "discard 1, 3"])
        sizes = re.findall(r"(?:aise to|et) ([\d,]+)", prompt)
        return rng.choice(["c", "CALL", " c ", "f", *(f"raise to {size}" for size in sizes)])

    return answer


@pytest.mark.parametrize(
    ("config", "settings"),
    [("horse", {"hands_per_game": 1}), ("draw-jacks", {}), ("rebuy", {"entrants": 12})],
)
def test_typos_ask_again_and_change_nothing(config, settings, seated):
    legal, prompts = anything_legal(random.Random(1)), []

    def clumsy(prompt):
        prompts.append(prompt)
        turn = len(prompts) % 3
        return TYPOS[len(prompts) % len(TYPOS)] if turn else legal(prompt)

    options = {"config": config, "settings": SHORT | settings}
    sure, unsure = seated(anything_legal(random.Random(1)), **options), seated(clumsy, **options)
    assert sure.fingerprint == unsure.fingerprint and not unsure["Hero"].faults
    assert prompts and prompts[0::3] == prompts[1::3] == prompts[2::3]
    assert arena.verify(sure.out).passed == sure.hands


@pytest.mark.parametrize("config", ["sng6", "stud", "draw"])
def test_only_public_cards_and_your_own_are_shown(config, seated, capsys):
    result = seated(anything_legal(random.Random(2)), bots="station", config=config, settings=SHORT)
    hands = capsys.readouterr().out.split("\nHand ")[1:]
    told = arena.replay(result, player="Hero")
    assert len(hands) == len(told.hands) > 1
    for text, hand_steps in zip(hands, told.hands, strict=True):
        mine = hand_steps.players.index(told.viewer)
        known = {
            c for step in hand_steps.steps for c in step.up + step.cards * (step.player == mine)
        }
        assert set(re.findall(r"\b[2-9TJQKA][cdhs]\b", text)) == known


def test_named_discards(seated, capsys):
    thrown = []

    def answer(prompt):
        if "[d]iscard" not in prompt:
            return "q" if thrown else "c"
        held = re.findall(r"You hold (.{14})", capsys.readouterr().out)[-1].split()
        thrown.extend(held[-2:])
        return f"d {''.join(thrown).upper()}"

    assert seated(answer, "call", "draw") is None
    assert f"Hero discards 2: {' '.join(thrown)}" in capsys.readouterr().out


@pytest.mark.parametrize("config", ["sng6", "cash6", "draw", "rebuy"])
def test_a_game_that_is_left_ends_with_that_hand_and_is_saved(config, seated, capsys):
    typed = iter("ff")
    settings = {"entrants": 12, "fee": 0} if config == "rebuy" else {}
    assert not seated(lambda _: next(typed, "q"), "call", config, settings=settings, out="game")
    hand = int(re.search(r"You left the table in hand (\d+)", capsys.readouterr().out)[1])
    told, saved = arena.replay("game"), json.loads(Path("game/run.json").read_text())
    assert 1 <= hand <= 3 and max(steps.number for steps in told.hands) == hand
    assert sum(bot["prize"] - bot["paid"] for bot in saved["agents"]) == pytest.approx(0)
    assert arena.verify("game").passed == saved["hands"] and arena.report("game").exists()


@pytest.mark.parametrize(("typed", "total"), [("2.5bb", 50), ("raise 3x", 60), ("pot", 60)])
def test_sizes_are_those_of_a_chart(typed, total, seated, capsys):
    answers = iter([typed])
    seated(lambda _: next(answers, "q"), "call", "heads-up", settings={"levels": ["10/20"]})
    assert re.search(rf"Hero raises.* {total}\b", capsys.readouterr().out)


def test_ctrl_c_saves_the_game_too(seated):
    def interrupt(prompt):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        seated(interrupt, "call", out="game")
    assert len(arena.replay("game").hands) == 1


@pytest.mark.parametrize(
    ("config", "advisor", "expected"),
    [
        ("sng6", None, r"champion would play: (fold|call|check|raise \d+|all-in) \d+%"),
        ("sng6", "allin", r"allin would play: all-in 100%\."),
        ("stud", None, "No champion plays this game"),
        ("limit-holdem", None, "No champion plays this game"),
    ],
)
def test_advice_is_given_on_request(config, advisor, expected, seated, capsys):
    typed = iter(["hint"])
    seated(lambda _: next(typed, "q"), "call", config, advisor=advisor, out=False)
    assert re.search(expected, capsys.readouterr().out)


def test_the_command(command):
    words = ["play", "call", "--config", "heads-up", "--seed", 1, "--name", "[b]Ann"]
    said = command(*words, "--out", "game", input="raise 3\n" + "a\n" * 50).stdout
    assert "Give your total for this street: 40-1,500." in said and "[b]Ann raises" in said
    assert re.search(r"You finished (1st|2nd) of 2", said) and "arena report game" in said
    assert "[b]Ann" in arena.report("game").read_text()


def test_no_room_and_a_taken_name():
    with pytest.raises(arena.InputError, match="there is room for 1"):
        arena.play(["tag", "rock"], "heads-up")
    with pytest.raises(arena.InputError, match="is a bot's too"):
        arena.play(name="tag")
