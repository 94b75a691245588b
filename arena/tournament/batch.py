"""The records that pass between Python and the loop: a batch's work, and all that it returns."""

from typing import Annotated

import numpy as np

from arena.bot.records import Array, Int8, Int16, Record, Span
from arena.bot.view_record import ViewRecord
from arena.cards.streams import Key
from arena.jit.intrinsics import span_reader
from arena.tournament.state import Result

# Why `advance` returned.
DONE, WAITING, PAUSED, FAULT = range(4)

# The unit in which the loop adds up `Entry.all_in_luck`.
NOT_MEASURED, IN_CENTS, IN_CHIPS = range(3)

MAX_WANTED = 48
EQUITY_UNITS = 1_000_000  # to an entry's cost. Whole numbers add up the same in any order.


class Logged(Record):
    """An event, and where it happened."""

    amount: int
    tournament: int
    table: Int16
    street: Int8
    seat: Int8
    kind: Int8


class Waiting(Record):
    """A seat outside the kernel that must decide. Its view is `outbox[start:end]`."""

    start: int
    end: int
    entry: int  # its row in `results`
    offer: int
    slot: int
    table: int


class Decision(Record):
    """What a compared bot decided, and when and where. See `stats.decisions`."""

    tournament: int
    hand: int
    amount: int
    moves: Int16  # made in the hand so far
    kind: Int8
    stage: Int8
    depth: Int8
    position: Int8


class Batch(Record):
    """A range of tournaments to play, the loop's progress through them, and its outputs."""

    card_key: Key
    bot_key: Key
    first: int  # tournament numbers
    next: int
    stop: int
    scheduled: bool  # `results` comes with each entry's bot filled in, and `deals` with the deals
    announcing: bool  # report each tournament's start and end
    adjusting: bool
    tracking: bool
    all_in_unit: Int8  # it has no effect while `adjusting`
    compared: int  # the decisions of bots with a lower number are recorded
    hands: int
    steps_left: int
    event_count: int
    decision_count: int
    waiting_count: int
    outbox_used: int
    # The decision being made, for the message if it is a fault.
    asking: bool  # a compiled bot is running
    slot: int
    table: int
    player: int
    action: int
    wanted_count: int
    wanted: Annotated[Array[int], MAX_WANTED]  # see `prefetch`
    events: Span
    waiting: Span
    answers: Span
    outbox: Span
    results: Span
    deals: Span
    level_equity: Span  # by level, then by bot: the sum over entries at the level's start
    final_equity: Span  # likewise, but prizes, entered at the first level that was not reached
    levels_reached: Span
    luck: Span  # by entry: see `luck.terms`
    matchups: Span  # if adjusting: see `luck.holdings`
    tracker: Span  # by bot, position and depth: see `tracker`
    decisions: Span
    seen: ViewRecord  # a copy of a view, for whoever might change it


events_of = span_reader(Batch, "events", Logged)
waiting_of = span_reader(Batch, "waiting", Waiting)
answers_of = span_reader(Batch, "answers", int)
outbox_of = span_reader(Batch, "outbox", np.uint8)
results_of = span_reader(Batch, "results", Result)
deals_of = span_reader(Batch, "deals", int)
level_equity_of = span_reader(Batch, "level_equity", int)
final_equity_of = span_reader(Batch, "final_equity", int)
levels_reached_of = span_reader(Batch, "levels_reached", int)
decisions_of = span_reader(Batch, "decisions", Decision)
