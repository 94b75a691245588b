"""How often each rule of a chart has decided."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain


@dataclass(frozen=True)
class RuleCount:
    """One rule of a chart, and its part in a run."""

    file: str
    line: int
    rule: str  # in a few words
    reached: int  # decisions that fitted all but its hands, and that no earlier rule took
    fired: int  # of those, the ones that it decided


RuleCounts = dict[str, list[RuleCount]]  # by the bot's name


def added(parts: Iterable[Mapping[str, list[RuleCount]]]) -> RuleCounts:
    """Add up the counts of several batches of one job."""
    totals: RuleCounts = {}
    for part in parts:
        for name, counts in part.items():
            if name in totals:
                counts = [
                    replace(a, reached=a.reached + b.reached, fired=a.fired + b.fired)
                    for a, b in zip(totals[name], counts, strict=True)
                ]
            totals[name] = counts
    return totals


def lines_never_fired(counts: RuleCounts) -> dict[str, list[int]]:
    """Return, by file, the lines whose rules decided nothing for any bot that has them."""
    fired: Counter[tuple[str, int]] = Counter()
    for rule in chain.from_iterable(counts.values()):
        fired[rule.file, rule.line] += rule.fired
    lines: dict[str, list[int]] = {}
    for file, line in (place for place, times in fired.items() if not times):
        lines.setdefault(file, []).append(line)
    return lines
