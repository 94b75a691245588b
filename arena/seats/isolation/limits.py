"""What a bot in a process of its own may use. docs/isolation.md has a table of these."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from arena.config.arguments import read_argument, read_real, refuse_unknown, refused
from arena.config.values import read_whole

DAY = 86_400
FIRST_FAULTS, DECISIONS_PER_FAULT = 20, 100  # unless max_faults is set
BANK_IN_MOVES = 2  # unless the bank is set


@dataclass(frozen=True)
class Limits:
    startup_time: float = 60.0  # seconds
    move_time: float = 1.0
    time_bank: float = 2.0  # for a whole tournament, spent by moves that run over
    memory: int = 1024  # MB
    output: int = 64  # kB for each move
    max_faults: int | None = None  # by default it grows with the bot's decisions

    def fault_limit(self, decisions: int) -> int:
        """Return the number of faults at which a bot that has made so many decisions sits out."""
        return self.max_faults or FIRST_FAULTS + decisions // DECISIONS_PER_FAULT


_SECONDS = {"startup_time": 0.001, "move_time": 0.001, "time_bank": 0}  # the least of each
_WHOLE = {"memory": (16, 2**24), "output": (1, 2**20), "max_faults": (1, 10**12)}
_UNITS = {"memory": "MB", "output": "kB", "max_faults": "faults"}


def _read(key: str, value: Any) -> Any:
    if isinstance(value, str) and value.strip()[-1:].isalpha():  # 64k is not 64,000 kB
        unit = _UNITS.get(key, "seconds")
        raise refused(key, value, f"must be a number of {unit}, without a unit")
    if key in _WHOLE:
        return read_argument(key, value, read_whole, *_WHOLE[key])
    return read_real(key, value, _SECONDS[key], DAY, "a number of seconds")


def read_limits(given: Mapping[str, Any]) -> Limits:
    """Check the limits that were given. A value of None stands for the default."""
    refuse_unknown("keyword", given, (field.name for field in fields(Limits)))
    values = {key: _read(key, value) for key, value in given.items() if value is not None}
    values.setdefault("time_bank", BANK_IN_MOVES * values.get("move_time", Limits.move_time))
    return Limits(**values)
