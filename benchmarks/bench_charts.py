"""How fast charts play, beside their base alone."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Figure, rates_in_turns

import arena

THREE_RULES = """position,facing,min_bb,max_bb,hands,action
BTN,nothing,15,25,"22+,A2s+,A8o+",raise 2bb
BTN,nothing,15,25,,fold
BB,all-in,,10,"22+,Ax",call
"""


def decisions(bot: str) -> float:
    options = {"seed": 1, "out": False, "progress": False, "workers": 1}
    return arena.run(bot, tournaments=1000, **options).decisions


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        short, solved = Path(folder, "short.csv"), Path(folder, "solved.csv")
        short.write_text(THREE_RULES)
        arena.solve([10] * 6, [65, 35]).save_chart(solved)
        bots = ("tag", str(short), str(solved))
        base, *charts = rates_in_turns(*(partial(decisions, bot) for bot in bots))
        for path, speed in zip((short, solved), charts, strict=True):
            rules = len(path.read_text().splitlines()) - 1
            detail = f"{speed:,.0f} decisions/s; tag {base:,.0f}/s"
            yield Figure(f"six charts of {rules} rules over tag", speed / base, "x", detail)
