"""What `arena.leaks` returns. docs/leaks.md explains each figure."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Winnings:
    """What a player won in one group of its hands, such as those on the button."""

    name: str
    hands: int
    chips: int
    big_blinds: float  # each hand's chips, in that hand's big blinds
    equity: float | None  # in prize money; None where results are counted in chips
    result: float  # this group's part of the player's ROI or bb/100
    low: float | None
    high: float | None


@dataclass(frozen=True)
class LostHand:
    """One of the hands in which a player lost most. It may have been played well."""

    tournament: int
    hand: int
    player: int  # its id in that tournament
    position: str
    cards: str
    chips: int  # won, so below zero
    equity: float | None  # likewise, in prize money; None where results are counted in chips


@dataclass(frozen=True)
class Mistake:
    """A decision, and what one of the yardstick's actions would have gained over it."""

    tournament: int
    hand: int
    player: int
    move: int  # how many of the hand's decisions came first
    street: str
    position: str
    facing: str
    cards: str
    board: str
    action: str
    better: str
    cost: float  # in prize money, or else in chips
    low: float
    high: float


@dataclass(frozen=True)
class LeakExample:
    """One of the hands in which a leak cost most."""

    tournament: int
    hand: int
    player: int
    cards: str


@dataclass(frozen=True)
class Leak:
    """A habit in one kind of spot, and what it costs: a part of the ROI, or of the bb/100."""

    text: str  # such as "calls all-ins too wide in the big blind"
    kind: str  # too loose, too tight, too passive, too aggressive, too big, too small or wrong draw
    street: str
    position: str  # "any", for a leak on a later street that no one position accounts for
    facing: str
    depth: str  # "any", unless one depth accounts for it
    players: int | None  # dealt in, if one size of table accounts for it
    cost: float
    low: float | None
    high: float | None
    clear: bool  # it is more than luck, even allowing for how many spots were searched
    decisions: int  # that the player made in this spot
    action: str  # fold, check, call, raise, all-in or draw: the one that costs most here
    frequency: float  # how often the player takes that action here
    yardstick_frequency: float  # and how often the yardstick would, with the same cards
    examples: list[LeakExample]


@dataclass(frozen=True)
class LeakReport:
    """Where one player won and lost, its worst decisions, and its leaks, costliest first."""

    player: str
    yardstick: str | None  # None if no bot fits the game, so that nothing was priced
    unit: str  # of a leak's cost and a group's result: "roi" or "bb/100"
    tournaments: int
    hands: int
    decisions: int
    cost: float | None  # of all the decisions together, in the same unit
    low: float | None
    high: float | None
    leaks: list[Leak]
    mistakes: list[Mistake]
    worst_hands: list[LostHand]
    by_position: list[Winnings]
    by_depth: list[Winnings]
    by_street: list[Winnings]
    by_hand: list[Winnings]
    assumptions: list[str]  # sentences on what the prices take for granted
    notes: list[str]  # sentences on what was left out

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain values, as `arena leaks --json` prints it."""
        return asdict(self)
