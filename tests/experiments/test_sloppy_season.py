"""A whole season, from the command line, with submissions as teams really hand them in."""

import json
import re
import shlex
import zipfile
from pathlib import Path

import pytest
from entrants import needs_sandbox
from handing_in import (
    MAC_CLUTTER,
    crlf,
    folder,
    needs,
    only_these_wheels,
    python_bot,
    starter,
    tarred,
    wheel,
    zipped,
)

from arena.seats.lineup.submissions.bot_toml import read_bot_toml

pytestmark = [pytest.mark.slow, needs_sandbox, needs("cc", "c++", "make", "node", "javac")]

GAME = ("--config", "heads-up", "--set", "hand_limit=8", "--tournaments", 48, "--move-time", 30)
SHOVES = "if view.rng.random() < {}: return Action.all_in()"
PYPOKERENGINE = """\
import random
from pypokerengine.players import BasePokerPlayer

class FishPlayer(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        chosen = random.choice(valid_actions[:2])
        return chosen["action"], chosen["amount"]
"""
PLAY = {"alice", "bob", "Carol & Dan", "River Rats", "frank", "gina", "hal", "ivy", "jo", "kim"}
PLAY |= {"lee", "mo"}
SIT_OUT = {"ned": "expected", "olga": "escapes its folder", "pat": "is not a zip archive"}


def hand_in():
    """Write a dozen submissions that can play, and three that cannot."""
    sparring = "\nclass Sparring(Bot):\n    pass\n"
    files = {
        "alice.py": crlf(python_bot("print('thinking')") + sparring).encode("utf-8-sig"),
        "frank.js": starter("bot.js"),
        "gina.c": crlf(starter("bot.c")),
        "jo.java": starter("Bot.java").replace("class Bot {", "public class Main {"),
        "kim.py": PYPOKERENGINE,
        "ned.c": "int main() { return 0 }",
        "pat.zip": b"Rar!\x1a\x07",
        "README.txt": "Downloaded from the course's website.",
    }
    folder("submissions", files)
    logs = "open('bot.log', 'a').write('.')\n        " + SHOVES.format("utils.CHANCE")
    bob = {"my_bot.py": python_bot(logs, "import utils"), "test_bot.py": python_bot("1 / 0")}
    bob |= {"utils.py": "CHANCE = float(open('data/odds.txt').read())", "data/odds.txt": "0.1"}
    folder("submissions/bob", bob)
    carol = {"bot.py": python_bot(SHOVES.format("utils.RISK"), "import utils")}
    zipped("submissions/Carol & Dan.zip", carol | {"utils.py": "RISK = 0.3"} | MAC_CLUTTER, "v2/")
    toml = crlf('name = "River Rats"\nrun = "sh start.sh"\nbuild = "cp play.txt play.js"\n')
    eve = {"bot.toml": toml.encode("utf-16"), "play.txt": starter("bot.js")}
    folder("submissions/eve", eve | {"start.sh": crlf("#!/bin/sh\nexec node play.js\n")})
    hal = {"src/main.cpp": f'#include "odds.h"\n{starter("bot.cpp")}', "include/odds.h": ""}
    zipped("submissions/hal.zip", {name.replace("/", "\\"): text for name, text in hal.items()})
    ivy = {"Makefile": "ivy: ivy.c\n\t$(CC) -o ivy ivy.c\n", "ivy.c": starter("bot.c")}
    tarred("submissions/ivy.tar.gz", ivy | {"ivy": b"\xcf\xfa\xed\xfe\0"})
    lee = {"agent.py": python_bot(top="import oddskit"), "requirements.txt": "oddskit>=1\r\n"}
    zipped("submissions/lee/final (1).zip", lee)
    folder("submissions/mo", {"main.py": starter("bot.py"), "report.pdf": b"%PDF"})
    zipped("submissions/olga.zip", {"bot.py": python_bot(), "../alice.py": ""})


def test_a_season_of_sloppy_submissions(command, monkeypatch):
    def league(*words):
        return json.loads(command("league", *words, "--workers", 1, "--json").stdout)

    def reasons(result):
        return {bot["name"]: bot["reason"] for bot in result["cannot_play"]}

    def played_cleanly(result):
        bots = result["agents"]
        return {bot["name"] for bot in bots if not bot["faults"] and bot["sat_out_from"] is None}

    hand_in()
    wheel("wheels", "oddskit", "1", "")
    only_these_wheels(monkeypatch, "wheels")
    entry = (*sorted(Path("submissions").iterdir()), *GAME, "--install-requirements")

    qualifier = league(*entry, "--secret-seed", "--out", "qualifier")
    assert reasons(qualifier).keys() == SIT_OUT.keys(), reasons(qualifier)
    assert all(words in reasons(qualifier)[name] for name, words in SIT_OUT.items())
    assert played_cleanly(qualifier) == PLAY
    command("export", "qualifier", "--format", "teams")
    assert b"ned.c:1" in zipfile.ZipFile("qualifier/teams/ned.zip").read("build.log")

    Path("submissions/ned.c").write_text(starter("bot.c"))
    Path("submissions/bob/data/odds.txt").write_text("0.9")
    second = league(*entry, "--reuse", "qualifier", "--out", "second")
    assert played_cleanly(second) == PLAY | {"ned"}
    assert second["tournaments"] / 2 < second["reused"] < second["tournaments"]
    seed = json.loads(Path("qualifier/run.json").read_text())["seed"]
    afresh = league(*entry, "--seed", seed, "--out", "afresh")
    assert afresh["fingerprint"] == second["fingerprint"] != qualifier["fingerprint"]
    assert afresh["reused"] == 0

    final = league("--from", "second", "--top", 4, "--tournaments", 12, "--out", "final")
    able = [bot["name"] for bot in second["agents"] if bot["name"] not in reasons(second)]
    assert played_cleanly(final) == set(able[:4]) and len(final["agents"]) == 4


def test_the_manuals_examples(command):
    page = (Path(__file__).parents[2] / "docs" / "submissions.md").read_text()
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    assert read_bot_toml(blocks["toml"].encode()).name == "River Rats"
    for line in blocks["sh"].splitlines():
        words = shlex.split(line, comments=True)[1:]
        words = [path for word in words for path in sorted(Path().glob(word)) or [word]]
        done = command(*words, *["--workers", 1] * (words[0] == "league"))
        assert done.stdout and "sit" not in done.stderr
