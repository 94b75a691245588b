"""A bot's clock, which stands still while other programs keep the bot from a processor.

An answer that comes quickly costs nothing to time. While we wait for a slower one, we look at the
bot's processes at short intervals. An interval in which they were ready to run is charged the
processor time that they got. One in which they slept or waited for input is charged in full.
"""

import time

from arena.seats.isolation.usage import Activity, activity, descendants

SAMPLE_SECONDS = 0.02
SLOWEST_RATE = 0.01  # of real time, so that a bot which never gets a processor still times out


def charge(seconds: float, before: Activity | None, after: Activity, answered: bool) -> float:
    """Return how much of an interval counts against a bot, from its activity at each end."""
    used = after.cpu_seconds - before.cpu_seconds if before else 0
    if before and before.runnable and before.pids <= after.pids:
        return max(used, SLOWEST_RATE * seconds)
    if after.runnable or answered:
        # We do not know when it woke, or what a process that has ended used. It may have waited
        # for a processor as long as we did, so it is not charged for our being late to look.
        return max(used, min(seconds, 2 * SAMPLE_SECONDS))
    return seconds


class BotClock:
    """The time as one bot's limits count it. `supervisor` is the parent of its processes."""

    def __init__(self, supervisor: int) -> None:
        self.supervisor = supervisor
        self._excused = 0.0  # seconds that others have taken from it
        self.start_waiting()

    def now(self) -> float:
        return time.monotonic() - self._excused

    def start_waiting(self) -> None:
        """Begin a wait for the bot's next line."""
        self._sampled_at, self._excused_before = time.monotonic(), self._excused
        self._last: Activity | None = None

    def sample(self, answered: bool) -> bool:
        """Look at the bot's processes if that is due, and return whether it was."""
        now = time.monotonic()
        seconds = now - self._sampled_at
        if seconds < SAMPLE_SECONDS and not (answered and self._last):
            return False
        # Until the bot has a process, it is the supervisor that may be kept waiting.
        current = activity(descendants(self.supervisor) or [self.supervisor])
        excused = self._excused + seconds - charge(seconds, self._last, current, answered)
        # Several busy threads use more than real time, but a wait never costs more than it lasted.
        self._excused = max(excused, self._excused_before)
        self._sampled_at, self._last = now, current
        return True
