"""What `ppo` and `ppo-draw` win, on a seed that training never used."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import Figure

import arena

OPTIONS: dict[str, Any] = {"seed": 2026, "out": False, "progress": False}
TOURNAMENTS = 100_000
TRAINED = ("champion", "champion-draw", "ppo", "ppo-draw")
STRANGERS = [Path(__file__).parents[1] / "examples" / f"{n}.py" for n in ("trapper", "small_ball")]


def _roi(what: str, found: Any, at_least: float) -> Figure:
    detail = f"{found.roi_low:+.1%} to {found.roi_high:+.1%}, over {found.entries:,} entries"
    return Figure(what, 100 * found.roi, "%", detail, at_least)


def against_five(bot: str, rival: str | Path, config: str, tournaments: int) -> Figure:
    result = arena.run([bot, *[rival] * 5], config, tournaments=tournaments, **OPTIONS)
    return _roi(f"{bot} against five {Path(rival).stem}", result[bot], 10)


def figures() -> Iterator[Figure]:
    house = [row["name"] for row in arena.list_agents() if row["name"] not in TRAINED]
    for rival in [*house, *STRANGERS]:
        yield against_five("ppo", rival, "sng6", TOURNAMENTS)
    league = arena.league(["ppo", *house], tournaments=TOURNAMENTS, **OPTIONS)
    rival = next(agent for agent in league.agents if agent.name != "ppo")
    yield _roi(
        f"ppo in a league; {rival.name} has {rival.roi:+.1%}", league["ppo"], 100 * rival.roi
    )
    yield against_five("ppo-draw", "tag", "draw", TOURNAMENTS // 10)
