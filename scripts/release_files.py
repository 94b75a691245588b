"""Write this release's files into tests/releases, where the tests keep them opening for ever.

Run it once for each release, with the extra `train`. It refuses a folder that is there already.
"""

import io
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import arena

RELEASES = Path(__file__).resolve().parents[1] / "tests" / "releases"
CONFIG = "config.toml"
SEEDED: dict[str, Any] = {"seed": 1, "workers": 1, "progress": False}
TINY: dict[str, Any] = {"steps": 1000, "hidden": [4], "envs": 16, **SEEDED}

CHART = """\
position,facing,min_bb,max_bb,hands,action,street,players,against,note
BTN,nothing,5,25,"22+,A2s+,KQo:0.5",raise {size=2.5}bb,,3,,Steal
blinds,all-in,,10,"22+,Ax",call,preflop,2 to 3,,
BB,raise,,,15%,3x,,,BTN,
,nothing,,,,bet 50%,flop,,,
"""
BOT = """\
from arena import Action, Agent


class Bot(Agent):
    def act(self, view):
        if view.hand_number == 1 and view.hole[0].rank == view.hole[1].rank:
            print("a pair")
            return Action.raise_to(1)  # a fault
        return Action.call()
"""
MIX = """\
version = 1

[[part]]
config = "config.toml"
share = 3

[[part]]
config = "heads-up"
episode = "hand"
depth = [2, 20]
"""


def write_results() -> None:
    """Write a folder of each command that plays tournaments."""
    bots = ["tag", "call", "random"]
    arena.run(bots, CONFIG, tournaments=36, keep=1, stats=True, out="run", **SEEDED)
    arena.league(bots, CONFIG, tournaments=36, keep=1, out="league", **SEEDED)
    arena.compare("tag", "call", config=CONFIG, tournaments=64, out="compare", **SEEDED)
    arena.sweep("tag", {"open": [0.1, 0.3]}, config=CONFIG, tournaments=400, out="sweep", **SEEDED)

    bots = ["chart.csv", "call"]
    arena.run(bots, CONFIG, tournaments=36, keep=1, adjust=True, out="reviewed", **SEEDED)
    arena.leaks("reviewed", "chart", yardstick="tag", tournaments=3, effort=0.05, **SEEDED)
    bots = ["team", "chart.csv", "tag"]
    arena.league(bots, CONFIG, tournaments=36, keep=1, secret_seed=True, out="season", **SEEDED)

    sys.stdin = io.StringIO("c\n" * 1000)
    arena.play(["tag", "call"], CONFIG, seed=1, out="play", advisor="tag")
    arena.export("run", "pokerstars", out="hands.txt", player="tag")
    arena.import_hands("hands.txt", "imported", payouts=[70, 30], progress=False)
    os.remove("hands.txt")


def write_policies() -> None:
    """Write a folder of each kind of training, and the strategy of a solved game."""
    arena.train(["call"], CONFIG, out="train", **TINY)
    arena.train(self_play=True, mix="mix.toml", out="self-play", **TINY)
    arena.exploit("call", CONFIG, start="none", tournaments=20, out="exploit", **TINY)
    arena.equilibrium("kuhn", iterations=100).save("equilibrium.npz")


def write_fingerprints() -> None:
    """Note how each bot that is a file plays."""
    for name, bot, config in [
        ("policy", "train/policy.npz", CONFIG),
        ("self-play", "self-play/policy.npz", CONFIG),
        ("chart", "chart.csv", CONFIG),
        ("equilibrium", "equilibrium.npz", "kuhn"),
    ]:
        result = arena.run([bot, "call"], config, tournaments=12, out=False, **SEEDED)
        Path(f"{name}-fingerprint.txt").write_text(f"{result.fingerprint}\n")


if __name__ == "__main__":
    folder = RELEASES / arena.__version__
    (folder / "team").mkdir(parents=True)
    shutil.copy(RELEASES / "0.1.0" / CONFIG, folder)
    os.chdir(folder)
    for name, text in {"chart.csv": CHART, "team/bot.py": BOT, "mix.toml": MIX}.items():
        Path(name).write_text(text)
    write_results()
    write_policies()
    write_fingerprints()
