import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from entrants import SHORT, SHORT_WORDS, bot, program, write

import arena
from arena.experiments.check_bot import check_bot
from arena.seats.isolation.protocols.json_lines import VIEW_FIELDS
from arena.seats.lineup.scaffold import new_bot

SEED = 271828182845904523536028747135266249
TALKER = """
    import json, sys
    for line in sys.stdin:
        message = json.loads(line)
        {hear}
        if message["type"] == "hello":
            print(json.dumps({{"protocol": 1, "wants": ["hand_end", "offer"]}}), flush=True)
        elif "id" in message:
            print(json.dumps({{"id": message["id"], {answer}}}), flush=True)
"""
# The starters' strategy.
PAIRS = """
    if view.drawing:
        return Action.discard()
    seen = [card.rank for card in view.hole + view.board]
    paired = any(seen.count(card.rank) > 1 for card in view.hole)
    if paired and view.can_raise:
        return Action.raise_to(view.min_raise_to)
    if not paired and view.to_call > view.big_blind:
        return Action.fold()
"""


def talker(answer='"action": "call"', hear="pass"):
    return program("talker.py", TALKER.format(answer=answer, hear=hear))


@pytest.mark.parametrize(
    ("language", "tool"),
    [
        ("python-cmd", "python3"),
        ("javascript", "node"),
        ("c", "cc"),
        pytest.param("cpp", "c++", marks=pytest.mark.slow),
        pytest.param("java", "javac", marks=pytest.mark.slow),
    ],
)
def test_the_starters_play_alike_in_every_language(language, tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    starter = new_bot("my bots/first", language)
    subprocess.run(starter.build or "true", shell=True, check=True)
    options = {"settings": {"game": "holdem,draw", "seats": 2, "hand_limit": 20}, "out": False}
    options |= {"tournaments": 10, "seed": 1, "workers": 1, "progress": False}
    theirs = arena.league([{"bot": starter.spec, "name": "pairs"}, "maniac"], **options)
    ours = arena.league([bot("pairs.py", PAIRS), "maniac"], trusted=True, **options)
    assert theirs.agents == ours.agents and theirs.fingerprint == ours.fingerprint


@pytest.mark.parametrize(
    "line",
    ["{python} -m mine", "sh -c 'exec {python} mine.py'", "./start.sh", "{python} {here}/mine.py"],
)
def test_a_commands_files_are_found(line):
    new_bot("mine.py", "python-cmd")
    Path(write("start.sh", f'#!/bin/sh\nexec {sys.executable} "$(dirname "$0")/mine.py"')).chmod(
        0o755
    )
    spec = "cmd:" + line.format(python=sys.executable, here=os.getcwd())
    check = check_bot(spec, "heads-up", tournaments=1)
    assert check.passed and "mine.py" in check.files


def test_a_new_bot_passes_its_check_and_is_never_overwritten(command):
    assert "arena check-bot mine.py" in command("new-bot", "mine").stdout
    check = json.loads(command("check-bot", "mine.py", *SHORT_WORDS, "--json").stdout)
    assert check["passed"] and check["repeatable"] and check["decisions"] > 30
    assert "File exists" in command("new-bot", "mine.py", status=2).stderr


def test_a_check_says_what_is_wrong(command):
    wrong = bot("wrong.py", "print('\\x1b[2J'); return Action.raise_to(1)")
    said = command("check-bot", wrong, *SHORT_WORDS, status=1).stdout
    assert "Action.raise_to(1) is not legal" in said and "\x1b" not in said
    erratic = bot("erratic.py", "if os.urandom(1)[0] < 128: return Action.fold()")
    assert check_bot(erratic, "heads-up").repeatable is False


@pytest.mark.parametrize(
    ("answer", "hear", "kind", "words"),
    [
        ('"action": "call"', "print('debugging')", "start-up", "not a JSON object"),
        ('"action": "call"', "'id' in message and print([1])", "garbled", "not a JSON object"),
        ('"action": "call", "id": 0', "pass", "garbled", '"id" must be 1'),
        ('"action": "shove"', "pass", "illegal", "must be one of fold"),
        ('"action": ["call"]', "pass", "illegal", "must be one of fold"),
        ('"action": "raise", "to": "9"', "pass", "illegal", "whole number"),
        ('"action": "raise", "to": float("nan")', "pass", "illegal", "whole number"),
        ('"action": "raise", "to": 10**400', "pass", "illegal", "is not legal"),
        ('"action": "discard", "cards": ["Zz"]', "pass", "illegal", "not a card"),
        ('"action": "check"', "pass", "illegal", "cannot check"),
        ('"x": "x" * 10**6', "pass", "output", "more than 64 kB"),
        ('"action": "call"', "'id' in message and sys.exit()", "crash", "exit status 0"),
    ],
)
def test_a_wrong_answer_is_a_fault_of_its_kind(answer, hear, kind, words):
    (problem,) = check_bot(talker(answer, hear), "heads-up", tournaments=1, max_faults=1).problems
    assert problem.kind == kind and words in problem.first.detail


def test_a_program_can_decline_a_rebuy():
    answer = '"action": "decline" if message["type"] == "offer" else "all_in"'
    options = SHORT | {"settings": {"rebuys": 3}, "tournaments": 20, "seed": 1, "workers": 1}
    result = arena.run([talker(answer), "allin"], out=False, **options)
    assert result["talker"].buy_ins == 20 < result["allin"].buy_ins


def test_no_message_holds_the_seed_or_a_hidden_card():
    spec = talker(hear=f"open({os.path.abspath('heard')!r}, 'a').write(line)")
    options = {"tournaments": 1, "seed": SEED, "progress": False}
    others = ["rock", "tag", "station", "rock", "station"]
    result = arena.run([spec, *others], settings={"stack": 10_000}, **options)
    hands = tomllib.loads(Path(result.out, "hands/0000000.phhs").read_text())
    heard = Path("heard").read_text()
    assert str(SEED) not in heard and f"{SEED:x}" not in heard
    messages = list(map(json.loads, heard.splitlines()))[1:]  # past the probe's hello
    assert [messages[i]["type"] for i in (0, 1, -1)] == ["hello", "start", "end"]
    for message in messages[2:-1]:
        hand = hands[str(message.get("view", message)["hand_number"])]
        own = next(i for i, name in enumerate(hand["players"], 1) if name.startswith("talker"))
        visible = rf"d db|d dh p{own} " + r"|p\d sm " * (message["type"] == "hand_end")
        allowed = " ".join(action for action in hand["actions"] if re.match(visible, action))
        cards = re.findall(r'"([2-9TJQKA][cdhs])"', json.dumps(message))
        assert all(card in allowed for card in cards)
        assert cards or message["type"] == "hand_end"
    assert len(messages) > 40


def test_the_manual_names_every_field_of_the_view():
    manual = (Path(__file__).parents[2] / "docs/protocol.md").read_text()
    assert [name for name in VIEW_FIELDS if f"`{name}`" not in manual] == []
