"""Write the tables of the observations' slices into docs/observations.md."""

import re
from pathlib import Path

from arena.encoding.compact.slices import COMPACT_SLICES
from arena.encoding.layout import Layout
from arena.encoding.slices import SLICES

PAGE = Path(__file__).parents[1] / "docs" / "observations.md"
HEADER = "| Slice | Length | In `sng6` | Holds |\n|---|---|---|---|\n"
TIMES = {"_streets": "streets", "_draw_counts": "(`draw_cards` + 1)"}


def table(version: int) -> str:
    rows, places = [], Layout.of("sng6", version=version).slices
    for name, width, meaning, times, needs in SLICES if version == 1 else COMPACT_SLICES:
        length = (
            str(width)
            if not times
            else TIMES.get(times, f"`{times}`") + f" * {width}" * (width > 1)
        )
        length += ", if " + " and ".join(f"`{key}`" for key in needs) if needs else ""
        start, stop = places[name].start, places[name].stop
        place = f"{start}:{stop}" if stop > start else ""
        rows.append(f"| `{name}` | {length} | {place} | {meaning} |\n")
    return HEADER + "".join(rows)


if __name__ == "__main__":
    old = re.escape(HEADER) + r"(\|.*\n)*"
    versions = iter((2, 1))  # in the order of the page
    PAGE.write_text(re.sub(old, lambda _: table(next(versions)), PAGE.read_text("utf-8")), "utf-8")
