"""A `Layout`, as the kernel reads it."""

from typing import Annotated

from arena.bot.records import Array, Record

MAX_BET_SIZES = 32

CARDS = 54  # the deuce to the ace of clubs, diamonds, hearts and spades, and then two jokers
CARD_WIDTH = 18  # a card spelt out: 13 ranks, the joker, and 4 suits
MOVE_WIDTH = 8
CATEGORIES = 10  # from high card to five of a kind

# Version 2.
MAIN_RIVALS = 3  # the opponents who are described one by one
SHAPE_WIDTH, DRAW_CARD_WIDTH, RIVAL_WIDTH, STREET_WIDTH, STATS_WIDTH = 5, 5, 7, 7, 5

# The numbers of actions. The bet sizes come next, then the largest raise, then the discards.
FOLD, CALL, MIN_RAISE, FIRST_BET_SIZE = range(4)


class Starts(Record):
    """Where each slice of version 1 starts. `arena.encoding.slices` describes them."""

    hole: int
    board: int
    up_cards: int
    hole_order: int
    game: int
    street: int
    drawing: int
    openers: int
    position: int
    seated: int
    in_hand: int
    all_in: int
    aggressor: int
    stacks: int
    stack_shares: int
    bets: int
    committed: int
    drawn: int
    pot: int
    to_call: int
    raise_to: int
    effective_stack: int
    stakes: int
    level: int
    hands_to_next_level: int
    players_left: int
    pay_jump: int
    payouts: int
    icm_equity: int
    hand_strength: int
    hand_category: int
    best_discard: int
    history: int


class CompactStarts(Record):
    """Where each slice of version 2 starts. `arena.encoding.compact.slices` describes them."""

    own_ranks: int
    own_shape: int
    starting_hand: int
    strength: int
    made_hand: int
    draws: int
    low: int
    wild_cards: int
    board_ranks: int
    board_shape: int
    board_order: int
    showing: int
    dead_cards: int
    drawing: int
    hole_order: int
    discards: int
    drawn: int
    drawn_before: int
    game: int
    street: int
    position: int
    players: int
    pot: int
    to_call: int
    stack: int
    effective_stack: int
    rivals: int
    betting: int
    field: int
    prizes: int
    bubble_factors: int
    bounties: int
    rival_stats: int
    hole: int
    board: int
    up_cards: int
    history: int


class Plan(Record):
    version: int
    size: int
    actions: int
    seats: int
    up_cards: bool
    hand_strength: bool
    raw_cards: bool
    rival_stats: bool
    draw_cards: int
    history: int
    streets: int
    bet_size_count: int
    starts: Starts
    compact: CompactStarts
    bet_sizes: Annotated[Array[float], MAX_BET_SIZES]
