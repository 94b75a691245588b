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
    hand: int | None  # None if it came before the first hand, or after the last
    detail: str
    view: str | None
    stderr: str
    player: int | None = None  # the seat's id in the tournament; release 0.1.0 did not log it
    move: int | None = None  # how many of the hand's decisions came first; None after the hand
    # The whole hand as PHH, if its tournament was not kept. It shows everybody's cards.
    history: str = field(default="", repr=False)

    def without_history(self) -> dict[str, Any]:
        """Return the fields that the bot's author may see."""
        return {key: value for key, value in asdict(self).items() if key != "history"}


@dataclass
class FaultLog:
    """The counts of faults by bot and kind, the first faults in full, and who sat out."""

    counts: dict[str, Counter[str]] = field(default_factory=dict)  # by name, then by kind
    sat_out: dict[str, int] = field(default_factory=dict)  # the first tournament that it missed
    log: list[Fault] = field(default_factory=list)
    # For each isolated bot, the tournament after the last in which it was asked to play.
    played_until: dict[str, int] = field(default_factory=dict)
    omitted: Counter[str] = field(default_factory=Counter)  # from `log`, by `without_log`
    decisions: Counter[str] = field(default_factory=Counter)  # asked of each isolated bot
    missed: Counter[str] = field(default_factory=Counter)  # tournaments sat out, wholly or in part
    _counted: set[tuple[str, int]] = field(default_factory=set)  # in `missed`, by `sit_out`
    _last_played: dict[str, int] = field(default_factory=dict)  # as noted by `play`

    def total(self, bot: str) -> int:
        return self.counts[bot].total() if bot in self.counts else 0

    def count(self, bot: str, kind: str, times: int = 1) -> None:
        self.counts.setdefault(bot, Counter())[kind] += times

    def logged(self) -> Counter[str]:
        """Return how many of each bot's faults have been logged in full."""
        return self.omitted + Counter(fault.bot for fault in self.log)

    def play(self, bot: str, tournament: int) -> None:
        """Note that a bot's process was given a seat in a tournament."""
        self.played_until[bot] = max(tournament + 1, self.played_until.get(bot, 0))
        self._last_played[bot] = max(tournament, self._last_played.get(bot, 0))

    def sit_out(self, bot: str, tournament: int) -> None:
        """Note that the house acted for a bot in a tournament, as it will from now on."""
        if (bot, tournament) in self._counted:
            return
        self._counted.add((bot, tournament))
        self.missed[bot] += 1
        self.sat_out[bot] = min(tournament, self.sat_out.get(bot, tournament))
        if self._last_played.get(bot) == tournament:  # it left in the middle of that one
            self.played_until[bot] = tournament

    def sat_out_from(self, bot: str) -> int | None:
        """Return the tournament from which a bot sat out and never played again, if it did.

        Tournaments are not played in order, so it may have missed some earlier ones too.
        """
        if bot not in self.sat_out:
            return None
        return max(self.sat_out[bot], self.played_until.get(bot, 0))

    def add(self, other: "FaultLog") -> None:
        """Merge a later log into this one."""
        for bot, kinds in other.counts.items():
            self.counts.setdefault(bot, Counter()).update(kinds)
        for bot, tournament in other.sat_out.items():
            self.sat_out[bot] = min(tournament, self.sat_out.get(bot, tournament))
        for bot, tournament in other.played_until.items():
            self.played_until[bot] = max(tournament, self.played_until.get(bot, 0))
        logged = self.logged() if other.log else Counter()
        for fault in other.log:
            logged[fault.bot] += 1
            if logged[fault.bot] <= MAX_LOGGED:
                self.log.append(fault)
        self.omitted.update(other.omitted)
        self.decisions.update(other.decisions)
        self.missed.update(other.missed)

    def without_log(self) -> "FaultLog":
        """Return a copy that has the counts but not the individual faults."""
        counts = {bot: kinds.copy() for bot, kinds in self.counts.items()}
        return FaultLog(
            counts,
            dict(self.sat_out),
            [],
            dict(self.played_until),
            self.logged(),
            self.decisions.copy(),
            self.missed.copy(),
        )

    @property
    def reproducible(self) -> bool:
        """Whether the results are independent of how the tournaments were split into batches."""
        kinds = {kind for counts in self.counts.values() for kind in counts}
        return not self.sat_out and kinds <= set(REPEATABLE)

    def to_dict(self) -> dict[str, Any]:
        return {
            "counts": self.counts,
            "sat_out": self.sat_out,
            "log": list(map(asdict, self.log)),
            "played_until": self.played_until,
            "decisions": self.decisions,
            "missed": self.missed,
        }

    @staticmethod
    def from_dict(stored: dict[str, Any]) -> "FaultLog":
        counts = {bot: Counter(kinds) for bot, kinds in stored["counts"].items()}
        log = [Fault(**fault) for fault in stored["log"]]
        return FaultLog(
            counts,
            stored["sat_out"],
            log,
            stored.get("played_until", {}),
            decisions=Counter(stored.get("decisions", {})),
            missed=Counter(stored.get("missed", {})),
        )
