"""The record of one hand, which every reader, writer and statistic of hands shares.

A record is built from the kernel's events (`recorder.HandRecorder`) or read from a file
(`phh.read` and `sites`). It says what was dealt and what the players did. What follows from that,
such as the cost of a call or the winner of a pot, is left to the kernel (`referee.Referee`).
"""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from string import ascii_letters
from typing import Literal, NamedTuple

from arena.bot.card import BY_INDEX
from arena.config.values import MAX_CHIPS
from arena.config.variants import Variant

NOBODY = -1
UNKNOWN_CARD = 0
UNKNOWN_STACK = 20 * MAX_CHIPS  # stands for a stack that is not given: no hand can bet it all
CARD_NAMES = {UNKNOWN_CARD: "??"} | {card.bit: repr(card) for card in BY_INDEX.values()}

# A check is a call of nothing, and a bet is a raise from nothing. A comment has no effect; it
# keeps the actions numbered as they are in their file.
ActionKind = Literal[
    "deal", "board", "fold", "call", "bring-in", "raise", "discard", "show", "muck", "comment"
]


class HandAction(NamedTuple):
    """One thing that the dealer or a player did."""

    kind: ActionKind
    player: int = NOBODY  # who acted, or was dealt to
    total: int = 0  # what a raise is to, on this street
    cards: tuple[int, ...] = ()  # each one's mask, or UNKNOWN_CARD; in a deal, face-down ones first

    @property
    def card_names(self) -> tuple[str, ...]:
        return tuple([CARD_NAMES[card] for card in self.cards])


class RecordedGame(NamedTuple):
    """The game of a hand."""

    variant: Variant
    settings: dict[str, object]  # the settings that make it; empty for a standard game


@dataclass(slots=True, kw_only=True)
class SiteFacts:
    """What a poker site says of a hand besides its play.

    Each list but `boards` and `seen` has an item for each player, or is empty if all would be 0.
    """

    name: str  # PokerStars or GGPoker
    hand: str  # the site's number for it, which may start with letters
    time: str  # as in 2025-09-11 05:33:30
    zone: str = ""
    table: str = ""
    tournament: str = ""  # the site's number for it; empty in a cash game
    title: str = ""  # a tournament's buy-in or name, as the site writes it
    currency: str = ""  # the sign of a cash game's amounts, or of a tournament's money
    small_blind: int = 0
    big_blind: int = 0  # the small bet, in a game without blinds
    cap: int = 0  # the most that a player can lose in a hand; 0 is no limit
    seen: list[int] = field(default_factory=list)  # the players whose cards were dealt in view
    awards: list[int] = field(default_factory=list)  # from the pots, after the rake
    cash_outs: list[int] = field(default_factory=list)  # what a cash-out added to an award
    boards: list[tuple[int, ...]] = field(default_factory=list)  # of each run after the first
    places: list[int] = field(default_factory=list)
    chips_bought: list[int] = field(default_factory=list)  # in rebuys and add-ons
    # These are money, in cents.
    spent: list[int] = field(default_factory=list)  # on those chips
    prizes: list[int] = field(default_factory=list)
    bounties: list[int] = field(default_factory=list)  # on each head as the hand began
    bounties_won: list[int] = field(default_factory=list)

    @property
    def number(self) -> int:
        """The hand's number without its letters."""
        return int(self.hand.lstrip(ascii_letters))


@dataclass(slots=True, kw_only=True)
class HandRecord:
    """One hand, finished or not. Amounts are in whole chips.

    Players are counted from 0, starting at the left of the button. Every list but `actions` has an
    item for each of them, or is empty if its source does not say.
    """

    game: RecordedGame
    starting_stacks: list[int]  # any may be UNKNOWN_STACK
    scale: int = 1  # chips in one unit of the source's amounts: 100 if it has cents

    # The forced bets are what was due, which a short stack does not pay in full.
    antes: list[int]
    blinds: list[int]  # with any straddle
    # A newcomer's blind, posted out of turn. It is live, but does not change who acts first.
    posts: list[int] = field(default_factory=list)
    dues: list[int]  # owed for having folded out of a pot that was carried
    bring_in: int = 0
    dead_antes: bool = False  # a player who is short of the ante can still win all of the antes
    dead_small_blind: int = 0  # not posted, but counted toward the pot limit
    carried: int = 0  # the pot left over from the hand before

    small_bet: int  # the minimum bet, where the limit is not fixed
    big_bet: int = 0  # in fixed limit only
    max_bet: int = 0  # in spread limit only
    raise_cap: int = 0  # raises allowed on a street; 0 is any number
    openers: int = 0  # the rank of the lowest pair that may open
    play_out: bool = False  # the pot cannot be carried, even in a game that carries pots

    actions: list[HandAction] = field(default_factory=list)
    finishing_stacks: list[int] = field(default_factory=list)  # after the rake
    rake: int = 0

    players: list[int] = field(default_factory=list)  # ids, which last the whole tournament
    names: list[str] = field(default_factory=list)  # in a run, each player's bot
    seats: list[int] = field(default_factory=list)  # from 1
    seat_count: int = 0
    button: int = 0  # its seat, which may be empty
    tournament: int | None = None  # its number in a run; None for a hand from elsewhere
    table: int = 1
    number: int = 1
    level: int = 1
    site: SiteFacts | None = None  # for a hand that was imported

    def amount_text(self, chips: int | Fraction) -> str:
        """Write an amount in the units of the hand's source."""
        amount = Fraction(chips) / self.scale
        return f"{Decimal(amount.numerator) / amount.denominator:f}"
