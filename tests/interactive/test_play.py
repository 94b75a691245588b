"""A person at the table."""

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
    assert not list(Path("results").iterdir())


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
