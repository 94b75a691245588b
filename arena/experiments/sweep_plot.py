"""A sweep's picture: the parameter with most values along the bottom, and a line for the rest."""

import io
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.jobs.results.output_files import write_atomically
from arena.statistics.units import UNITS

MAX_IN_LEGEND = 12


def plot_sweep(points: Sequence[Any], unit: str, folder: Path) -> Path:
    import matplotlib
    from matplotlib.figure import Figure

    across = max(points[0].params, key=lambda key: len({str(p.params[key]) for p in points}))
    lines = defaultdict(list)
    for point in points:
        lines[", ".join(f"{k}={v}" for k, v in point.params.items() if k != across)].append(point)
    name = UNITS[unit].label
    scale, label = (100, f"{name}, in points") if UNITS[unit].is_percentage else (1, name)
    numeric = all(type(point.params[across]) in (int, float) for point in points)
    picture = io.BytesIO()
    with matplotlib.rc_context({"text.parse_math": False}):  # a user's values are only text
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        axes = figure.subplots()
        axes.axhline(0, color="0.7", linewidth=1)
        for name, line in lines.items():
            line = sorted(line, key=lambda point: point.params[across]) if numeric else line
            xs = [point.params[across] if numeric else str(point.params[across]) for point in line]
            gaps, errors = [scale * p.gap for p in line], [scale * (p.high - p.gap) for p in line]
            colour = axes.errorbar(xs, gaps, errors, label=name, capsize=3)[0].get_color()
            faces = ["white" if point.dropped else colour for point in line]
            axes.scatter(xs, gaps, facecolors=faces, edgecolors=colour, zorder=3)
        axes.set(xlabel=across, ylabel=f"Behind the winner ({label})")
        axes.set_title("95% intervals on common deals. Hollow points were dropped early.", size=10)
        axes.spines[["top", "right"]].set_visible(False)
        if 1 < len(lines) <= MAX_IN_LEGEND:
            axes.legend(frameon=False)
        figure.savefig(picture, format="png", dpi=150)
    write_atomically(folder / "sweep.png", picture.getvalue())
    return folder / "sweep.png"
