"""How often each rule of a chart has decided."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace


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
