"""The records of a tournament. Money is in cents.

A `Setup` is the fixed part, shared by all the tournaments of a job. A `Tournament` is the changing
part. Each is one block of memory: the record, and then the arrays that its spans name.
"""

from typing import Annotated

import numpy as np

from arena.bot.records import Array, Int8, Record, Span
from arena.bot.view_record import Field, Rules, Stakes
from arena.cards.streams import Key
from arena.engine.state import Hand
from arena.jit.intrinsics import span_reader

BLINDS = ("standard", "none", "button", "blind-opening")
STANDARD_BLINDS, NO_BLINDS, BUTTON_BLIND, BLIND_OPENING = range(4)

DEALS = ("icm", "chips", "none")
ICM_DEAL, CHIP_DEAL, NO_DEAL = range(3)

MAX_OPENERS = 16


class Game(Record):
    """A game's rules, and how a table sets up a hand of it."""

    rules: Rules
    number: int  # in `GAMES`
    blinds: int
    straddle: bool
    big_blind_ante: bool
    raise_cap: int
    openers_count: int
    openers: Annotated[Array[Int8], MAX_OPENERS]  # by the number of deals passed in a row


class Bot(Record):
    """A bot of the line-up, as the loop calls it."""

    address: int  # of its compiled code; 0: it sits outside the kernel
    buy_address: int
    decides_buys: bool
    stream: int
    trusted: bool  # it writes to neither its view nor its params, and so needs no copy of them
    params_start: int  # in words of `Setup.params`
    params_size: int  # of a seat's copy
    memory_size: int


class Tier(Record):
    """One of the prize pools that a spin can draw."""

    odds_below: float  # of this tier or an earlier one
    pool: int


class Setup(Record):
    """The fixed part of a job's tournaments: their structure, prizes and line-up."""

    seats: int
    entrants: int
    stack: int
    cost: int  # of an entry, fee included
    pool_share: int  # the part of a buy-in that goes to the prize pool
    bounty: int  # and the part that goes on the player's head
    fee: int
    progressive: bool
    fixed_prizes: bool  # `shares` holds cents, not parts of the pool
    paid_places: int
    stop_at: int  # players left when play ends: more than one in a satellite
    hand_limit: int  # 0: none
    prize_split: int  # one of `DEALS`: how prizes are shared when the hand limit is reached
    moving_button: bool
    hands_per_game: int  # of a mix; 0: an orbit
    cash: bool
    top_up: bool  # cash: stacks are topped up rather than reset
    fast_fold: bool
    rebuy_levels: int  # the period in which chips can be bought
    rebuys: int  # the most for one player
    reenters: bool  # a rebuy is a re-entry: with the fee, at a new seat
    add_on_chips: int
    add_on_cost: int
    scratch_size: int  # words of params and memory for each entry
    stop_on_fault: bool
    record_below: int  # tournaments with a lower number report their hands
    first_level: int
    stacks: Span  # by player, for a start in the middle of a tournament; otherwise empty
    games: Span
    stakes: Span  # by level, then by game
    level_hands: Span
    tiers: Span
    shares: Span  # by tier, then by place
    bots: Span
    line_up: Span  # numbers of bots, which may repeat
    params: Span


class Result(Record):
    """What is kept of an entry."""

    tournament: int
    seat: int  # the player's id, and at one table its seat
    agent: int
    place: int  # 0 while still playing
    tied: int  # how many share that place
    prize: int  # bounties included
    paid: int
    bounties: int
    knockouts: int
    buy_ins: int
    hands: int
    decisions: int
    faults: int
    # Hands in which it had a decision on the first street, paid to play, and raised.
    first_street_hands: int
    vpip_hands: int
    pfr_hands: int
    # Decisions on later streets.
    later_raises: int
    later_calls: int
    later_folds: int


class Entry(Result):
    """One player's state during a tournament."""

    stack: int  # between hands
    table: int
    stream: np.uint64
    bounty: int  # what knocking it out is worth
    standing: int  # orders it against others who finish at the same time
    dead_ante: int  # the big-blind ante that it paid in its last hand
    all_in_luck: float  # see `all_ins`


class Table(Record):
    """One table: who sits there, where its blinds are, and the hand in play."""

    occupied: int
    small_blind: int  # seats; the small blind's may be empty
    big_blind: int
    fresh: bool  # no hand has been dealt here yet
    playing: bool  # its hand is still to be booked
    round: int  # the latest that it has started
    display_version: int  # the `Tournament.display_version` that the hand shows
    prize_list: int  # likewise
    passed_deals: int
    # Seats that have spoken on the first street, paid to play, and raised.
    spoke: int
    volunteered: int
    raised: int
    # Seats still to be asked, and seats that have bought a re-entry.
    rebuy_offers: int
    add_on_offers: int
    reentered: int
    answered: bool
    answer: int  # from a seat outside the kernel
    hand: Hand


IDLE, READY, PLAYING, FINISHED = range(4)


class Tournament(Record):
    """The changing part of a tournament: its clock, its field and its tables."""

    state: int
    number: int
    deal: int  # tournaments with the same key and deal get the same cards
    card_key: Key
    bot_key: Key
    draws: int  # random numbers used so far for seating
    hand_number: int  # the tables play in step, one hand each a round
    level: int
    level_hands_left: int
    game: int
    game_hands_left: int
    players_left: int
    tables_left: int
    tier: int
    pool: int
    pool_changed: bool
    buying: bool  # the rebuy period is open
    display_version: int  # goes up whenever anything that the tables display changes
    prize_list: int  # likewise, for the prizes alone
    places_to_pay_jump: int
    next_pay_jump: int
    open_count: int  # tables that have not finished this round
    out_count: int  # players who lost their last chip in this round
    moving_count: int  # players on their way to a new seat
    hands: int
    levels_counted: int  # in the batch's equity by level
    prizes: Span
    entries: Span
    open_tables: Span
    out: Span
    moving: Span
    equities: Span
    work: Span  # three floats a player, for ICM
    scratch: Span  # each entry's params and memory
    tables: Span
    field: Field


stacks_of = span_reader(Setup, "stacks", int)
games_of = span_reader(Setup, "games", Game)
stakes_of = span_reader(Setup, "stakes", Stakes)
level_hands_of = span_reader(Setup, "level_hands", int)
tiers_of = span_reader(Setup, "tiers", Tier)
shares_of = span_reader(Setup, "shares", float)
bots_of = span_reader(Setup, "bots", Bot)
line_up_of = span_reader(Setup, "line_up", int)
params_of = span_reader(Setup, "params", float)

prizes_of = span_reader(Tournament, "prizes", int)
entries_of = span_reader(Tournament, "entries", Entry)
open_tables_of = span_reader(Tournament, "open_tables", int)
out_of = span_reader(Tournament, "out", int)
moving_of = span_reader(Tournament, "moving", int)
equities_of = span_reader(Tournament, "equities", float)
work_of = span_reader(Tournament, "work", float)
scratch_of = span_reader(Tournament, "scratch", float)
tables_of = span_reader(Tournament, "tables", Table)
