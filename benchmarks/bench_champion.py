"""The champions against every house bot and simple attack, in both directions, on fresh seeds."""

import math
from collections.abc import Iterator
from typing import Any

from harness import Figure

import arena
from arena.config.structure import load_structure
from arena.statistics.units import unit_of
from arena.training.attacks import NAMES, attack

CONFIGS = {
    "champion": ("sng6", "sng9", "heads-up", "hyper6", "spin", "cash6"),
    "champion-draw": ("draw",),
}
# A result whose interval includes zero is played again, on another seed and at the next size.
SIZES = {2026: 1000, 2027: 6000, 2028: 40_000, 2029: 200_000}


def _score(bot: Any, table: list[Any], config: str) -> tuple[float, str]:
    """Return the ROI in percent, or the bb/100, of one bot with others in all the other seats."""
    structure = load_structure(config)
    unit = unit_of(structure.settings.format)
    others = [table[i % len(table)] for i in range(structure.entrants - 1)]
    for seed, count in SIZES.items():
        options: dict[str, Any] = {"seed": seed, "out": False, "progress": False}
        count = count // structure.tables
        result = arena.run([bot | {"name": "it"}, *others], config, tournaments=count, **options)
        it = result["it"]
        score = unit.score(it)
        if it.mean_multiplier_roi is not None:  # rare jackpots would swamp a spin's raw ROI
            score = it.mean_multiplier_roi, it.mean_multiplier_low, it.mean_multiplier_high
        value, low, high = (x * (1 if structure.settings.is_cash else 100) for x in score)
        if not low <= 0 <= high:
            return value, f"{low:+.1f} to {high:+.1f}, over {count:,} tournaments"
    return math.nan, f"not settled: {low:+.1f} to {high:+.1f}, over {count:,} tournaments"


def _fits(bot: str, config: str) -> bool:
    try:
        arena.load_agent(bot, config=config)
    except arena.InputError:
        return False
    return True


def figures() -> Iterator[Figure]:
    house = [row["name"] for row in arena.list_agents() if row["name"] not in CONFIGS]
    attacks = {name: {"bot": attack, "kind": kind} for kind, name in enumerate(NAMES)}
    for champion, configs in CONFIGS.items():
        for config in configs:
            unit = "bb/100" if config == "cash6" else "%"
            rivals = [bot for bot in house if _fits(bot, config)]
            for name, bot in ({name: {"bot": name} for name in rivals} | attacks).items():
                value, detail = _score(bot, [champion], config)
                yield Figure(f"{config}: {name} at its table", value, unit, detail, at_most=0)
            for rival in rivals:
                value, detail = _score({"bot": champion}, [rival], config)
                yield Figure(f"{config}: it at a table of {rival}", value, unit, detail, at_least=0)
    line_up = ["tag", "rock", "station", "maniac", "pushfold", "random"]
    value, detail = _score({"bot": "champion"}, line_up, "freezeout")
    yield Figure("freezeout: it among the default line-up", value, "%", detail, at_least=0)
