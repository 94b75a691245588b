"""Each bot's faults: how many of each kind, the first of them in full, and who sits out."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

KINDS = ("crash", "exception", "timeout", "memory", "output", "garbled", "illegal", "start-up")
CRASH, EXCEPTION, TIMEOUT, MEMORY, OUTPUT, GARBLED, ILLEGAL, START_UP = KINDS
# After the others a process is restarted, and what it then forgets depends on the batch.
REPEATABLE = (EXCEPTION, ILLEGAL)
MAX_LOGGED = 100  # for each bot


@dataclass(frozen=True)
class Fault:
    """One fault of one bot, with what the bot saw and what it wrote to standard error."""

    bot: str
    kind: str
    tournament: int
    hand: int | None  # None if it was not in a decision
    detail: str
    view: str | None
    stderr: str


@dataclass
class FaultLog:
    """The counts of faults by bot and kind, the first faults in full, and who sat out."""

    counts: dict[str, Counter[str]] = field(default_factory=dict)  # by name, then by kind
    sat_out: dict[str, int] = field(default_factory=dict)  # the first tournament that it missed
    log: list[Fault] = field(default_factory=list)

    def total(self, bot: str) -> int:
        return self.counts[bot].total() if bot in self.counts else 0

    def count(self, bot: str, kind: str, times: int = 1) -> None:
        self.counts.setdefault(bot, Counter())[kind] += times

    def sit_out(self, bot: str, tournament: int) -> None:
        self.sat_out[bot] = min(tournament, self.sat_out.get(bot, tournament))

    def add(self, other: "FaultLog") -> None:
        """Merge a later log into this one."""
        for bot, kinds in other.counts.items():
            self.counts.setdefault(bot, Counter()).update(kinds)
        for bot, tournament in other.sat_out.items():
            self.sit_out(bot, tournament)
        logged = Counter(fault.bot for fault in self.log) if other.log else Counter()
        for fault in other.log:
            logged[fault.bot] += 1
            if logged[fault.bot] <= MAX_LOGGED:
                self.log.append(fault)

    def without_log(self) -> "FaultLog":
        """Return a copy that has the counts but not the individual faults."""
        return FaultLog({bot: c.copy() for bot, c in self.counts.items()}, dict(self.sat_out))

    @property
    def reproducible(self) -> bool:
        """Whether the results are independent of how the tournaments were split into batches."""
        kinds = {kind for counts in self.counts.values() for kind in counts}
        return not self.sat_out and kinds <= set(REPEATABLE)

    def to_dict(self) -> dict[str, Any]:
        return {"counts": self.counts, "sat_out": self.sat_out, "log": list(map(asdict, self.log))}

    @staticmethod
    def from_dict(stored: dict[str, Any]) -> "FaultLog":
        counts = {bot: Counter(kinds) for bot, kinds in stored["counts"].items()}
        return FaultLog(counts, stored["sat_out"], [Fault(**fault) for fault in stored["log"]])
