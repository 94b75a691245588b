"""Builds the charts of a run or a league.

`bots` are those that are drawn, best first. Each function returns a list of one chart, or an empty
list if the result has nothing to draw.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena.config.structure import Structure
from arena.jobs.results.league_result import Standing
from arena.reporting.html.page import Block, Chart, counted
from arena.reporting.result_tables import Bots, place_groups
from arena.reporting.table import Spec, axis_style
from arena.review.opening_ranges import PLAYED, RAISED_FIRST_IN, Openings
from arena.review.trends import Trends
from arena.statistics.units import Unit

LEVELS_SETTLED = 0.001  # of a buy-in: once no bot's equity will move more, the chart ends


def _rounded(values: ArrayLike, decimals: int) -> Any:
    return np.round(np.array(values, float), decimals).tolist()


def _lines(x: Sequence[int], rows: Any, **labels: Any) -> Spec:
    series = [{"bot": bot, "y": row} for bot, row in enumerate(rows)]
    return {"type": "lines", "x": list(x), "series": series, **labels}


def places_chart(bots: Bots, structure: Structure) -> list[Block]:
    if structure.settings.is_cash:
        return []
    groups, paid = place_groups(structure.entrants), len(structure.pools[0].shares)
    spec = {
        "type": "shares",
        "parts": list(groups),
        "strong": sum(group.stop <= paid for group in groups.values()),
        "rows": _rounded([[sum(b.places[group]) for group in groups.values()] for b in bots], 4),
    }
    note = f"The share of each bot's entries. {counted(paid, 'place').capitalize()} won a prize."
    return [Chart("Finishing places", {"": spec}, note)]


def winnings_chart(trends: Trends, structure: Structure, unit: Unit) -> list[Block]:
    cents = unit.total_cents(structure)
    labels = {
        "xLabel": unit.games.capitalize(),
        "yLabel": f"{unit.total_label} won",
        "style": "+",
        "baseline": 0,
    }
    views = {"Raw": _lines(trends.played, _rounded(trends.winnings / cents, 2), **labels)}
    note = "Each bot's total over all its seats. "
    if trends.adjusted is None:
        note += "Play with --adjust to see it without the luck of the cards too."
    else:
        adjusted = _rounded(trends.adjusted / cents, 2)
        views["Luck-adjusted"] = _lines(trends.played, adjusted, **labels)
        note += (
            "The adjusted lines use the default weights for luck, and the standings those fitted "
            "to each bot, so they end a little apart."
        )
    return [Chart("Cumulative winnings", views, note, half=not structure.settings.is_cash)]


def equity_chart(bots: Bots, structure: Structure) -> list[Block]:
    if structure.settings.is_cash:
        return []
    equity = np.array([bot.icm_by_level for bot in bots])
    moves = abs(equity - equity[:, -1:]).max(axis=0) > LEVELS_SETTLED * structure.cost / 100
    levels = min(int(np.flatnonzero(moves).max(initial=0)) + 2, equity.shape[1])
    labels = {"xLabel": "Level", "yLabel": "Mean ICM equity", "style": "", "dots": True}
    spec = _lines(range(1, levels + 1), _rounded(equity[:, :levels], 3), **labels)
    note = (
        "What an entry is worth in prize money as each level starts, and so where each bot wins or "
        "loses it. One that is over counts at its prize."
    )
    return [Chart("ICM equity by level", {"": spec}, note, half=True)]


def head_to_head_chart(bots: Bots, trends: Trends, structure: Structure, unit: Unit) -> list[Block]:
    if len(bots) < 2:
        return []
    tables = trends.head_to_head
    order = [tables["names"].index(bot.name) for bot in bots]

    def heat(key: str, label: str, style: str, middle: float) -> Spec:
        rows = [[tables[key][row][column] for column in order] for row in order]
        rounded = [[value and round(value, 4) for value in row] for row in rows]
        return {"type": "heat", "rows": rounded, "label": label, "style": style, "middle": middle}

    views = {
        "Finished ahead": heat("ahead", "How often the row finished ahead of the column", "%", 0.5),
        unit.label: heat("edge", f"The row's {unit.label} less the column's", axis_style(unit), 0),
    }
    note = f"In the {unit.games} that both played."
    ordered = dict(reversed(views.items())) if structure.settings.is_cash else views
    return [Chart("Head to head", ordered, note, half=len(bots) <= 10)]


def rank_chart(bots: Bots) -> list[Block]:
    rows = [bot.rank_chances[: len(bots)] for bot in bots if isinstance(bot, Standing)]
    if len(rows) < 2 or not all(rows):
        return []
    label = "The chance that the row's true rank is the column's"
    spec = {"type": "heat", "rows": _rounded(rows, 3), "label": label, "style": "%", "middle": None}
    note = "A blur means that more tournaments could change the order."
    return [Chart("How sure the ranks are", {"": spec}, note, half=len(bots) <= 10)]


def style_chart(bots: Bots) -> list[Block]:
    def scatter(key: str, label: str) -> Spec:
        points = [
            {"bot": index, "x": round(bot.vpip, 4), "y": round(getattr(bot, key), 4)}
            for index, bot in enumerate(bots)
            if bot.vpip is not None and getattr(bot, key) is not None
        ]
        axes = {"xLabel": "Hands played (VPIP)", "yLabel": label}
        return {"type": "scatter", "points": points, **axes}

    views = {
        "First street": scatter("pfr", "Hands raised (PFR)"),
        "Later streets": scatter("aggression", "Bets and raises, of moves but checks"),
    }
    views = {name: spec for name, spec in views.items() if spec["points"]}
    note = "Tight bots are on the left, and aggressive ones at the top."
    return [Chart("Hands played and raised", views, note)] if views else []


def ranges_chart(bots: Bots, openings: Openings) -> list[Block]:
    def grids(measure: int) -> Spec:
        counts = [openings.counts[bot.name][measure].tolist() for bot in bots]
        return {"type": "ranges", "counts": counts}

    views = {"Raised first in": grids(RAISED_FIRST_IN), "Played": grids(PLAYED)}
    note = (
        f"From {counted(openings.hands, 'kept hand')}, at all positions and depths; --keep keeps "
        "more. The stronger the colour, the more often. A cell is blank if the bot never had that "
        "hand in that spot."
    )
    return [Chart("Opening ranges", views, note)] if openings.hands else []
