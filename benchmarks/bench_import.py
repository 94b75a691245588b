"""Importing a player's hand histories, from PokerStars text on disk to the finished folder."""

import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import REPEATS, Figure

import arena

HANDS, COPIES = 10_000, 4
BOTS = ["tag", "rock", "station", "nash"]
# Each import has a new process, so that no cache holds its hands. A small one comes first, to load
# the modules and the compiled code.
MEASURE = """
import arena, sys, tempfile, time
small, path, payouts = sys.argv[1:]
with tempfile.TemporaryDirectory() as out:
    arena.import_hands(small, out + "/small", payouts=payouts or None)
    start = time.process_time()
    result = arena.import_hands(path, out + "/hands", payouts=payouts or None)
    assert result.imported == result.hands, result.skipped[:1]
    print(result.imported / (time.process_time() - start))
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def _hero_file(folder: Path, config: str, tournaments: int, settings: dict[str, int]) -> Path:
    """Write hands as one player's client would. Cash stakes are in cents, as most players' are."""
    options = {"tournaments": tournaments, "keep": "all", "seed": 1, "workers": 1}
    run = arena.run(BOTS, config, settings=settings, out=folder / config, **options)
    path = arena.export(run, "pokerstars", player="tag")
    if config == "cash6":
        text = re.sub(r"\$([0-9]+)", lambda found: f"${int(found[1]) / 100:.2f}", path.read_text())
        path.write_text(text)
    return path


def _measure(path: Path, payouts: str = "") -> tuple[float, int]:
    """Return the hands imported in a second of CPU time, and the peak memory in kilobytes."""
    small = path.with_name("small.txt")
    with path.open() as file:
        small.write_text(file.read(500_000).rpartition("PokerStars Hand")[0])
    line = [sys.executable, "-c", MEASURE, small, path, payouts]
    rate, peak = subprocess.check_output(line).split()
    return float(rate), int(peak)


def _longer(path: Path) -> Path:
    """Write the hands several times over, under other numbers and in other years."""
    text, longer = path.read_text(), path.with_name("longer.txt")
    with longer.open("w") as file:
        for copy in range(1, COPIES + 1):
            numbered = re.sub(r"Hand #[0-9]{3}", f"Hand #{100 + copy}", text)
            file.write(numbered.replace(" - 2020/", f" - {2020 + 4 * copy}/"))
    return longer


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        cash = _hero_file(Path(folder), "cash6", 1, {"hands": HANDS})
        sit_and_gos = _hero_file(Path(folder), "sng6", HANDS // 100, {})
        for what, path, payouts in (
            ("Six-handed cash hands imported", cash, ""),
            ("Sit-and-go hands imported, in chips", sit_and_gos, ""),
            ("Sit-and-go hands imported, by ICM", sit_and_gos, "65,35"),
        ):
            rates = [_measure(path, payouts)[0] for _ in range(REPEATS)]
            detail = f"from {min(rates):,.0f} to {max(rates):,.0f}"
            yield Figure(what, statistics.median(rates), "/s", detail, at_least=3000)
        (_, small), (_, large) = _measure(cash), _measure(_longer(cash))
        detail = f"{large // 1024} MB against {small // 1024} MB"
        what = f"Peak memory, for a file {COPIES} times as long"
        yield Figure(what, large / small, "x", detail, at_most=1.1)
