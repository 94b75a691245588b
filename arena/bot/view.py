"""A seat's view of the table, as Python bots get it."""

from functools import cached_property
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from arena.bot.card import BY_INDEX, Card, cards_in
from arena.bot.records import dtype_of, offset_of
from arena.bot.view_record import BETTING, GAMES, KINDS, MAX_SEATS, OFFERS, Rules, ViewRecord
from arena.errors import InputError, brief


class Move(NamedTuple):
    """One decision in a hand.

    `kind` is fold, check, call, bet, raise, bring-in or draw. `amount` is the street's total for a
    bet or raise, the chips added for a call or bring-in, and the number of cards for a draw.
    """

    street: int
    seat: int
    kind: str
    amount: int


class Stream:
    """One player's random numbers in one tournament.

    Making a generator is slow, so it is made when the bot first uses it.
    """

    def __init__(self, seed: int) -> None:
        self.seed = seed

    @cached_property
    def rng(self) -> "np.random.Generator":
        return np.random.default_rng(self.seed)


class Context(NamedTuple):
    """What a player's views have in common."""

    stream: Stream
    payouts: tuple[float, ...]


_CODES = {"f8": "d", "i8": "q", "i4": "i", "i2": "h", "i1": "b", "b1": "?", "u1": "?"}
_MOVE = Struct("=qbbb5x")
_HISTORY = offset_of(ViewRecord, "history")
_BOARD_ORDER = offset_of(ViewRecord, "board_order")
_BETTING = offset_of(ViewRecord, "rules") + offset_of(Rules, "betting")
_MAX_DISCARDS = offset_of(ViewRecord, "rules") + offset_of(Rules, "max_discards")


def _reader(name: str, count: int = 1) -> Any:
    code = _CODES[dtype_of(ViewRecord)[name].base.str[1:]]
    return Struct(f"={offset_of(ViewRecord, name)}x{count}{code}").unpack_from


def _number(name: str, doc: str) -> Any:
    read = _reader(name)
    return property(lambda view: read(view._data)[0], doc=doc)


_read_seats, _read_hole, _read_board, _read_game = map(_reader, ("seats", "hole", "board", "game"))
_read_offer, _read_discarded = _reader("offer"), _reader("discarded")


def _by_seat(name: str, doc: str) -> Any:
    readers = [_reader(name, seats) for seats in range(MAX_SEATS + 1)]
    return property(lambda view: readers[_read_seats(view._data)[0]](view._data), doc=doc)


class View:
    """An immutable snapshot of all that one seat may know. Fields are decoded when read."""

    __slots__ = ("_context", "_data")

    def __init__(self, data: bytes, context: Context) -> None:
        self._data = data
        self._context = context

    street: int = _number("street", "The betting round, from 0.")
    drawing: bool = _number("drawing", "Whether a discard is due.")
    seat: int = _number("seat", "Your seat, from 0.")
    seats: int = _number("seats", "Seats at the table, empty ones included.")
    button: int = _number("button", "The button's seat, which may be empty.")
    stack: int = _number("stack", "Your chips behind.")
    pot: int = _number("pot", "Every chip put in so far, this street's bets included.")
    to_call: int = _number("to_call", "What a call costs you: never more than your stack.")
    can_raise: bool = _number("can_raise", "Whether you may bet or raise.")
    min_raise_to: int = _number("min_raise_to", "The least for `raise_to`; 0 if you may not.")
    max_raise_to: int = _number("max_raise_to", "The most for `raise_to`; 0 if you may not.")
    raises: int = _number("raises", "Full bets and raises on this street; the big blind is one.")
    aggressor: int = _number("aggressor", "The seat that last bet or raised in this hand, or -1.")
    ante: int = _number("ante", "The ante.")
    small_blind: int = _number("small_blind", "The small blind.")
    big_blind: int = _number("big_blind", "The big blind, or the minimum bet if there is none.")
    openers: int = _number("openers", "The rank of the lowest pair that may open, or 0.")
    hand_number: int = _number("hand_number", "This hand's number in the tournament, from 1.")
    level: int = _number("level", "The blind level, from 0.")
    hands_to_next_level: int = _number("hands_to_next_level", "Hands left, this one included.")
    buy_in: float = _number("buy_in", "The buy-in without its fee, or 0 in a cash game.")
    players_left: int = _number("players_left", "Players still in the tournament.")
    tables_left: int = _number("tables_left", "Tables still in play.")
    average_stack: float = _number("average_stack", "Over the whole field.")
    next_pay_jump: float = _number("next_pay_jump", "The next rise in what you are sure to win.")
    places_to_pay_jump: int = _number("places_to_pay_jump", "How many must bust before it comes.")

    stacks: tuple[int, ...] = _by_seat("stacks", "Chips behind.")
    bets: tuple[int, ...] = _by_seat("bets", "Chips put in on this street.")
    committed: tuple[int, ...] = _by_seat("committed", "Chips put in, dead money aside.")
    starting_stacks: tuple[int, ...] = _by_seat("starting_stacks", "Chips before this hand.")
    folded: tuple[bool, ...] = _by_seat("folded", "Out of the hand; true of an empty seat.")
    drawn: tuple[int, ...] = _by_seat("drawn", "Cards taken in the latest draw.")
    players: tuple[int, ...] = _by_seat("players", "Ids that last the tournament; -1 if empty.")
    bounties: tuple[float, ...] = _by_seat("bounties", "The money for knocking each seat out.")
    _up_masks: tuple[int, ...] = _by_seat("up_cards", "")

    @property
    def hole(self) -> tuple[Card, ...]:
        """Your face-down cards, highest first."""
        return cards_in(_read_hole(self._data)[0])

    @property
    def discarded(self) -> tuple[Card, ...]:
        """The cards that you have thrown away in this hand, highest first."""
        return cards_in(_read_discarded(self._data)[0])

    @property
    def board(self) -> tuple[Card, ...]:
        """The shared cards, in the order dealt."""
        count = _read_board(self._data)[0].bit_count()
        return tuple([BY_INDEX[i] for i in self._data[_BOARD_ORDER : _BOARD_ORDER + count]])

    @property
    def up_cards(self) -> tuple[tuple[Card, ...], ...]:
        """Each seat's face-up cards, highest first. A seat that folds keeps those it showed."""
        return tuple(map(cards_in, self._up_masks))

    @property
    def game(self) -> str:
        """The game being played, such as `holdem`. In a mix, it is the game of this hand."""
        return GAMES[int(_read_game(self._data)[0])]

    @property
    def betting(self) -> str:
        """The betting structure: no-limit, pot-limit, fixed-limit or spread-limit."""
        return BETTING[self._data[_BETTING]]

    @property
    def offer(self) -> str:
        """In `Agent.buy`, what is on offer: rebuy, re-entry or add-on. Otherwise empty."""
        return OFFERS[int(_read_offer(self._data)[0])]

    @property
    def max_discards(self) -> int:
        """The most cards that you may throw away in one draw."""
        return self._data[_MAX_DISCARDS]

    @property
    def history(self) -> tuple[Move, ...]:
        """This hand's decisions so far. Antes and blinds are not decisions."""
        moves = _MOVE.iter_unpack(self._data[_HISTORY:])
        return tuple([Move(street, seat, KINDS[kind], n) for n, street, seat, kind in moves])

    @property
    def payouts(self) -> tuple[float, ...]:
        """The prizes in money, first place first."""
        return self._context.payouts

    @property
    def rng(self) -> "np.random.Generator":
        """Your own random stream. Use no other, and your results can be repeated."""
        return self._context.stream.rng

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._data == other._data

    def __hash__(self) -> int:
        return hash(self._data)

    def __repr__(self) -> str:
        names = ("seat", "street", "hole", "board", "stack", "pot", "to_call", "stacks", "bets")
        return f"View({', '.join(f'{name}={getattr(self, name)}' for name in names)})"


def checked_view(view: object) -> View:
    """Return a user's argument if it is a View, and otherwise raise an InputError."""
    if not isinstance(view, View):
        raise InputError(f"{brief(view)} is not a View")
    return view
