"""Every game, as data."""

from dataclasses import dataclass, replace
from functools import cached_property

from arena.bot.card import ALL_RANKS, EVERY_SUIT, FULL_DECK, mask_of

DECKS = {52: FULL_DECK, 36: (ALL_RANKS & ~0b1111) * EVERY_SUIT}  # the standard ones, by size


@dataclass(frozen=True)
class StreetPlan:
    """One street: the cards that it deals or draws, and who opens its betting."""

    down: int = 0
    up: int = 0
    board: int = 0
    draw: bool = False
    betting: bool = True
    big_bet: bool = False
    first: str = "after-button"


@dataclass(frozen=True)
class GamePlan:
    """One game: its streets, default betting, hand rankings and deck."""

    name: str
    streets: tuple[StreetPlan, ...]
    betting: str
    max_seats: int
    ranking: str = "high"
    low_ranking: str = "none"
    use_hole: int = 0
    deck: int | str = 52  # the size of a standard deck, or else its cards

    @property
    def cards(self) -> int:
        """The deck as a mask, without jokers."""
        return mask_of(self.deck) if isinstance(self.deck, str) else DECKS[self.deck]

    @property
    def hole_cards(self) -> int:
        return sum(street.down + street.up for street in self.streets)

    @cached_property
    def board_cards(self) -> int:
        return sum(street.board for street in self.streets)

    @cached_property
    def has_draws(self) -> bool:
        return any(street.draw for street in self.streets)

    @cached_property
    def has_bring_in(self) -> bool:
        return self.streets[0].first == "bring-in"


def flop_streets(hole_cards: int) -> tuple[StreetPlan, ...]:
    """Return the four streets of a game with a flop, a turn and a river."""
    turn = river = StreetPlan(board=1, big_bet=True)
    return StreetPlan(down=hole_cards, first="after-blinds"), StreetPlan(board=3), turn, river


def draw_streets(hole_cards: int, draws: int) -> tuple[StreetPlan, ...]:
    """Return a draw game's streets. In fixed limit, the later half of them have the big bet."""
    later = [StreetPlan(draw=True, big_bet=2 * street > draws) for street in range(1, draws + 1)]
    return StreetPlan(down=hole_cards, first="after-blinds"), *later


STUD_STREETS = (
    StreetPlan(down=2, up=1, first="bring-in"),
    StreetPlan(up=1, first="best-board"),
    StreetPlan(up=1, first="best-board", big_bet=True),
    StreetPlan(up=1, first="best-board", big_bet=True),
    StreetPlan(down=1, first="best-board", big_bet=True),
)

_HOLDEM = GamePlan("holdem", flop_streets(2), "no-limit", 10)
_OMAHA = GamePlan("omaha", flop_streets(4), "pot-limit", 10, use_hole=2)
_STUD = GamePlan("stud", STUD_STREETS, "fixed-limit", 8)

PLANS = {
    plan.name: plan
    for plan in (
        _HOLDEM,
        replace(_HOLDEM, name="short-deck", deck=36),
        _OMAHA,
        replace(_OMAHA, name="omaha8", betting="fixed-limit", low_ranking="eight-or-better"),
        _STUD,
        replace(_STUD, name="stud8", low_ranking="eight-or-better"),
        replace(_STUD, name="razz", ranking="ace-to-five"),
        GamePlan("draw", draw_streets(5, 1), "no-limit", 8),
        GamePlan("single-draw", draw_streets(5, 1), "no-limit", 7, "deuce-to-seven"),
        GamePlan("triple-draw", draw_streets(5, 3), "fixed-limit", 6, "deuce-to-seven"),
        GamePlan("badugi", draw_streets(4, 3), "fixed-limit", 8, "badugi"),
        replace(_HOLDEM, name="custom"),
    )
}

HORSE = ("holdem", "omaha8", "razz", "stud", "stud8")
