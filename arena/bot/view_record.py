"""The records that hold what a seat may know. The kernel fills them, and `View` reads them."""

from typing import Annotated

import numpy as np

from arena.bot.records import Array, Flag, Int8, Int16, Int32, Record

MAX_SEATS = 10
MAX_STREETS = 8
MAX_BOARD = 8
MAX_HISTORY = 1024  # a longer hand forgets its older half
VIEW_PAYOUTS = 2 * MAX_SEATS
QUANTILES = 16
CURVE_POINTS = 40

# A game's number in `Public.game` is its position here.
GAMES = (
    "holdem",
    "short-deck",
    "omaha",
    "omaha8",
    "stud",
    "stud8",
    "razz",
    "draw",
    "single-draw",
    "triple-draw",
    "badugi",
    "custom",
)
HOLDEM = GAMES.index("holdem")

BETTING = ("no-limit", "pot-limit", "fixed-limit", "spread-limit")
NO_LIMIT, POT_LIMIT, FIXED_LIMIT, SPREAD_LIMIT = range(4)

# What a move in the history was. Zero is kept for an action that the rules refuse.
KINDS = ("illegal", "fold", "check", "call", "bet", "raise", "bring-in", "draw")
ILLEGAL, FOLDED, CHECKED, CALLED, BET, RAISED, BROUGHT_IN, DREW = range(8)

# Who speaks first on a street.
OPENERS = ("after-blinds", "after-button", "bring-in", "best-board", "opener")
AFTER_BLINDS, AFTER_BUTTON, BRING_IN, BEST_BOARD, POT_OPENER = range(5)

# What a player may be asked to buy between hands.
OFFERS = ("", "rebuy", "re-entry", "add-on")
NO_OFFER, REBUY, REENTRY, ADD_ON = range(4)

Chips = Annotated[Array[int], MAX_SEATS]
Masks = Annotated[Array[int], MAX_SEATS]
MasksByStreet = Annotated[Array[int], MAX_STREETS]


class Street(Record):
    """One street of a game: the cards that it deals, and how its betting starts."""

    down: Int8  # cards dealt to each player
    up: Int8
    board: Int8
    draw: bool
    betting: bool
    big_bet: bool  # fixed limit: bets on this street are the big ones
    first: Int8


class Rules(Record):
    """A game, as data."""

    deck: int
    wild: int
    pot_cap: int  # 0: none
    betting: Int8
    ranking: Int8
    low_ranking: Int8  # the other half of a split pot; 0: none
    use_hole: Int8  # exactly this many hole cards play; 0: any
    hole_cards: Int8  # totals over all streets
    board_cards: Int8
    street_count: Int8
    last_draw: Int8  # the street with the last draw; 0: none
    max_discards: Int8
    small_raises: bool  # spread limit: a raise may be smaller than the bet before it
    antes_in_pot_limit: bool
    odd_chip_by_card: bool
    blind_raises_first: bool  # only the last blind may make the first raise
    redeal: bool  # nobody opens: the pot is carried to the next hand
    carry_checked: bool  # all check on the last street: likewise
    streets: Annotated[Array[Street], MAX_STREETS]
    start_scores: Annotated[Array[Int16], QUANTILES + 1]  # quantiles of the starting hands' scores


class Stakes(Record):
    """The forced bets and bet sizes of one blind level, in chips."""

    ante: int
    small_blind: int
    big_blind: int  # the minimum bet, in games without blinds
    bring_in: int
    small_bet: int  # the minimum bet, and the size of a bet on fixed limit's early streets
    big_bet: int
    max_bet: int  # spread limit: the largest bet or raise


class MoveRecord(Record):
    """One decision in a hand's history. `Move` is the same thing for Python bots."""

    amount: int
    street: Int8
    seat: Int8
    kind: Int8


class Tendencies(Record):
    """How a player has acted in the earlier hands of a tournament."""

    hands: Int32  # in which it had a decision on the first street
    played: Int32  # of those, the ones in which it paid to play
    raised: Int32
    later_raises: Int32  # decisions after the first street
    later_calls: Int32
    later_folds: Int32


class Public(Stakes):
    """What everybody at a table can see."""

    pot: int
    board: int
    street: int
    button: int
    seats: int
    dealt: int  # seats dealt in, a bit each
    live: int  # seats that have not folded
    raises: int  # full bets and raises on this street; the big blind is one
    aggressor: int  # who last bet or raised in this hand; -1: nobody
    history_length: int
    # The dealer's account of the hand. With the hidden cards, it is enough to play on from a view.
    phase: int
    active: int  # live seats with chips to bet
    to_act: int
    acted: int  # seats that have spoken on this street
    bet: int  # the total that a call must match
    raise_base: int  # the bet that the next raise is built on
    raise_step: int  # the least that a full raise adds
    raise_cap: int  # raises allowed on a street; 0: any number
    bring_in_due: int  # the seat that may not fold, or NOBODY
    first_to_show: int
    pot_opener: int  # who made the first bet on the first street, or NOBODY
    last_blind: int  # play starts on its left
    moves: int  # in the whole hand, however many the history has forgotten
    dead: int  # chips that belong to the main pot without being matched
    antes_posted: int
    blinds_missing: int  # what short and dead blinds did not post
    cards_left: int  # in the stub, burn cards included
    board_owed: int
    faced: Chips  # the bet when each seat last spoke
    bring_in_unpaid: bool
    may_carry: bool
    later_cards: bool  # a street after the first has dealt to the players, or is a draw
    muck_since: Int8  # cards thrown away before this street were shuffled back into the stub
    # The seat to act, and its options.
    seat: int
    to_call: int
    min_raise_to: int
    max_raise_to: int
    can_raise: bool
    drawing: bool
    openers: Int8  # the rank of the lowest pair that may open; 0: anybody may
    drawn: Annotated[Array[Int8], MAX_SEATS]
    folded: Annotated[Array[Flag], MAX_SEATS]
    board_order: Annotated[Array[Int8], MAX_BOARD]
    players: Annotated[Array[Int16], MAX_SEATS]
    stacks: Chips
    bets: Chips
    committed: Chips  # over the whole hand, without dead money
    starting_stacks: Chips
    up_cards: Masks
    # The tournament.
    hand_number: Int32
    level: Int32
    hands_to_next_level: Int32
    players_left: Int32
    paid_places: Int32
    tables_left: Int32
    game: Int32
    places_to_pay_jump: Int32  # how many must bust before the least that you can win goes up
    next_pay_jump: float  # and by how much
    average_stack: float
    rules: Rules
    payouts: Annotated[Array[float], VIEW_PAYOUTS]
    buy_in: float  # in money, without the fee; 0 in a cash game
    bounties: Annotated[Array[float], MAX_SEATS]  # in money, as the hand began
    tendencies: Annotated[Array[Tendencies], MAX_SEATS]
    up_before: MasksByStreet  # everybody's up cards as each street with `later_cards` began


class Rng(Record):
    """A small, fast random stream."""

    state: np.uint64


class Field(Record):
    """The other tables, as far as ICM needs them, from the start of this round of hands."""

    chips: int
    assured: float  # what even the next player out wins
    points: int
    weights: Annotated[Array[float], CURVE_POINTS]  # see `arena.tournament.field_equity`
    other_table: Chips  # when just two are left


class Shown(Record):
    """What a seat is shown besides the table."""

    hole: int
    discarded: int  # the cards that it has thrown away in this hand
    stack: int
    seat_rng: Rng
    offer: int
    hole_before: MasksByStreet  # its hole cards as each street with `later_cards` began
    field: Field


class ViewRecord(Shown, Public):
    """All that one seat knows. The history comes last, so a copy can stop where it ends."""

    history: Annotated[Array[MoveRecord], MAX_HISTORY]
