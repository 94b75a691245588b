"""Write arena/cards/preflop.csv: starting hands, best first, with equities against ranges.

Hands are ordered by their equity against one random hand plus twice that against three. Heads-up
equity alone would put K2o above 98s, which no player does. Each column is then the equity against
the best so many percent of hands in that order. Every figure is from a million sampled deals.
"""

import csv
from pathlib import Path

import arena
from arena.bot.card import RANKS
from arena.cards.ranges import COMBOS

WIDTHS = (2.5, 5, 10, 20, 35, 60, 100)
SAMPLES = 1_000_000


def equity(hand: str, *others: str) -> float:
    return arena.equity([hand, *others], samples=SAMPLES).equities[0]


def best(order: list[str], percent: float) -> str:
    chosen, count = [], 0
    for hand in order:
        if count < percent / 100 * COMBOS:
            chosen.append(hand)
            count += {"s": 4, "o": 12}.get(hand[-1], 6)
    return ",".join(chosen)


def main() -> None:
    hands = [rank + rank for rank in RANKS]
    hands += [a + b + kind for i, a in enumerate(RANKS) for b in RANKS[:i] for kind in "so"]
    hands.sort(key=lambda hand: -equity(hand, "random") - 2 * equity(hand, *["random"] * 3))
    rows = [[hand, *(f"{equity(hand, best(hands, w)):.3f}" for w in WIDTHS)] for hand in hands]
    path = Path(arena.__file__).parent / "cards" / "preflop.csv"
    with path.open("w", newline="", encoding="ascii") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([["hand", *(f"{width}%" for width in WIDTHS)], *rows])


if __name__ == "__main__":
    main()
