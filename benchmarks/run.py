"""Time poker-arena beside its peers, in one run. Linux only; needs `pip install ".[bench]"`.

    python benchmarks/run.py [GROUP...]

A group is a file bench_GROUP.py whose `figures()` yields results. With none named, it runs the few
minutes' worth in QUICK. The exit status is 1 if a figure is outside a bound that its group sets.
"""

import importlib
import sys
from pathlib import Path

QUICK = ["release", "holdem", "games", "fields", "luck"]


def main(groups: list[str]) -> int:
    known = sorted(
        path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
    )
    if not set(groups) <= set(known):
        sys.exit(f"choose groups from {', '.join(known)}")
    all_met = True
    for group in groups or QUICK:
        print(f"{group}:")
        for figure in importlib.import_module(f"bench_{group}").figures():
            target = ""
            if figure.at_least is not None or figure.at_most is not None:
                bound = (
                    f">= {figure.at_least:g}"
                    if figure.at_most is None
                    else f"<= {figure.at_most:g}"
                )
                target = f"{'meets' if figure.met else 'MISSES'} {bound}"
            value = f"{figure.value:,.2f} {figure.unit}"
            print(f"  {figure.what:<52}{value:>13}  {target:<15}{figure.detail}", flush=True)
            all_met &= figure.met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
