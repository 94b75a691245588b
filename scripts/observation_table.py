"""Write the table of the observation's slices into docs/environments.md."""

import re
from pathlib import Path

from arena.encoding.layout import Layout
from arena.encoding.slices import SLICES

PAGE = Path(__file__).parents[1] / "docs" / "environments.md"
HEADER = "| Slice | Length | In `sng6` | Holds |\n|---|---|---|---|\n"


def table() -> str:
    rows, places = [], Layout.of("sng6").slices
    for name, width, meaning, times, needs in SLICES:
        length = str(width) if not times else f"`{times}`" + f" * {width}" * (width > 1)
        length += f", if `{needs}`" if needs else ""
        start, stop = places[name].start, places[name].stop
        place = f"{start}:{stop}" if stop > start else ""
        rows.append(f"| `{name}` | {length} | {place} | {meaning} |\n")
    return HEADER + "".join(rows)


if __name__ == "__main__":
    old = re.escape(HEADER) + r"(\|.*\n)*"
    PAGE.write_text(re.sub(old, lambda _: table(), PAGE.read_text("utf-8")), "utf-8")
