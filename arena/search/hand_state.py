"""`HandState`: one hand as a game tree, in which the caller chooses the cards as well."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import sub
from struct import Struct
from typing import Any, NamedTuple, cast

import numpy as np

from arena.bot.action import Action
from arena.bot.card import BY_INDEX, Card, cards_in, spell
from arena.bot.records import dtype_of, new
from arena.bot.view import Context, Stream, View, checked_view
from arena.bot.view_record import MAX_HISTORY, MAX_SEATS, Rng
from arena.cards.range_sampler import (
    draw_from_ranges,
    draw_hands,
    list_hands,
    seat_ranges,
    weigh_hands,
)
from arena.cards.starting import sample_scores, score_fixed_sample
from arena.config.arguments import choice, refused, whole_number
from arena.config.load import Config, presets
from arena.config.structure import load_structure
from arena.encoding.layout import Layout, smallest_layout
from arena.engine.rebuild import hole_size, unknown_cards
from arena.engine.state import BETTING, DRAWING, NOBODY
from arena.engine.view import HISTORY_OFFSET, MOVE_BYTES
from arena.errors import InputError, brief
from arena.helpers.helper import record_of
from arena.jit.decorator import unchecked
from arena.search import node as kernels
from arena.search.fields import Memory, hand_fields, node_fields, rule_fields, view_fields
from arena.search.first_hand import first_node, open_node
from arena.search.keys import Keys, moves_text
from arena.search.node import CHANCE, FINISHED, HISTORY_START, REFUSED, Node
from arena.search.payoffs import prize_changes
from arena.seats.fault_messages import illegal_text
from arena.seats.lineup.batched import needed_layout

Ranges = Mapping[int, str]

_ROOM_FOR_A_MOVE = bytes(MOVE_BYTES)
_FULL_SIZE = HISTORY_START + MAX_HISTORY * MOVE_BYTES
_NODE_LAYOUT = zlib.crc32(str(dtype_of(Node)).encode())
_INDEXES = {card: index for index, card in BY_INDEX.items()}

_deal_card: Any = unchecked(kernels.deal_card)
_play_action: Any = unchecked(kernels.play_action)
_list_codes: Any = unchecked(kernels.list_codes)
_show_seat: Any = unchecked(kernels.show_seat)
_read_stub, _read_dealing_to = node_fields("stub"), node_fields("dealing_to")
_read_seats, _read_deck = hand_fields("seats"), rule_fields("deck")
_read_stacks, _read_starting_stacks = hand_fields("stacks"), hand_fields("starting_stacks")
_read_phase = view_fields("phase")
_STREAM = Struct("=Q")


class _Shared:
    """What all the states of one tree have in common."""

    def __init__(self, node: Memory, layout: Layout, payouts: tuple[float, ...]) -> None:
        self.layout, self.payouts = layout, payouts
        self.seats: int = _read_seats(node)[0]
        self.plan, self.keys = _plan_of(layout), Keys(node)


_preset_starts: dict[str, tuple[Memory, _Shared]] = {}


class _Plan(NamedTuple):
    """A layout's record, and the size in bytes of its actions' codes."""

    record: Memory
    size: int


@lru_cache(maxsize=64)
def _plan_of(layout: Layout) -> _Plan:
    return _Plan(Memory(cast(Any, layout._plan).tobytes()), 8 * layout.actions)


@lru_cache(maxsize=64)
def _with_bet_sizes(layout: Layout, bet_sizes: Any) -> Layout:
    return replace(layout, bet_sizes=bet_sizes)


def _resized(layout: Layout, bet_sizes: Any) -> Layout:
    """Return a layout with a user's bet sizes. Plain lists, which can be cached, are quick."""
    if isinstance(bet_sizes, list | tuple) and all(type(s) in (int, float) for s in bet_sizes):
        return _with_bet_sizes(layout, tuple(bet_sizes))
    return layout if bet_sizes is None else replace(layout, bet_sizes=bet_sizes)


@lru_cache(maxsize=4096)
def _actions_of(codes: bytes) -> Mapping[int, Action]:
    return {number: Action(code) for number, code in enumerate(memoryview(codes).cast("q")) if code}


def _hidden_cards(view: View, ranges: Ranges | None, seed: int) -> Any:
    """Draw the hole cards of the seats that have ranges. The other seats get 0."""
    if ranges is None:
        return np.zeros(MAX_SEATS, np.int64)
    record: Any = record_of(view)
    data: Any = Memory(view._data)
    counts = [unchecked(hole_size)(data, seat) * (seat != view.seat) for seat in range(view.seats)]
    stub = unchecked(unknown_cards)(data)
    for move in view.history:
        if move.kind == "fold" and move.street == view.street and counts[move.seat]:
            counts[move.seat] = len(view.hole)  # with stud's last card
    if record["muck_since"] and isinstance(ranges, Mapping):
        # The hands that were folded have been shuffled back in, and so tell nothing.
        folded = [seat for seat, out in enumerate(view.folded) if out]
        ranges = {seat: hands for seat, hands in ranges.items() if seat not in folded}
    hands = seat_ranges(record["rules"], ranges, stub, counts, record["up_cards"])
    rng = new(Rng)
    rng.state = np.uint64(seed)
    return np.array(draw_from_ranges(hands, rng), np.int64)


class HandState:
    """One hand of any game, as a tree to search. Chance is a player, whose moves are cards.

    `HandState("leduc")` starts a config's first hand, with the forced bets posted and nothing
    dealt. `stacks` makes it the last table, with a seat for each stack. The button is on the last
    player unless it is given. `bet_sizes` are the raises that `actions` offers, in pots, and `seed`
    decides the random numbers of the views.
    """

    __slots__ = ("_context", "_forgotten", "_node", "_shared", "_to_act")

    # An isolated bot gets these ready-compiled.
    _kernels = (
        *(kernels.deal_card, kernels.play_action, kernels.list_codes, kernels.show_seat),
        *(kernels.rebuild_node, prize_changes, open_node, sample_scores),
        *(hole_size, unknown_cards, draw_hands, list_hands, weigh_hands, score_fixed_sample),
    )

    def __init__(
        self,
        config: Config = "sng6",
        *,
        settings: Mapping[str, Any] | None = None,
        stacks: Iterable[int] | None = None,
        level: int = 0,
        button: int | None = None,
        bet_sizes: Sequence[float] | None = None,
        seed: int | None = None,
    ) -> None:
        plain = settings is None and stacks is None and button is None and bet_sizes is None
        name = config if plain and type(level) is int and not level and type(config) is str else ""
        if name in _preset_starts:
            node, shared = _preset_starts[name]
        else:
            structure = load_structure(config, settings)
            node, payouts = first_node(structure, stacks, level, button)
            layout = smallest_layout(_read_seats(node)[0], [structure.variants[0].rules])
            shared = _Shared(node, _resized(layout, bet_sizes), payouts)
            if name in presets():  # a user's file may change, and so is always read again
                _preset_starts[name] = node, shared
        self._node, self._shared, self._to_act, self._forgotten = Memory(node), shared, CHANCE, ""
        if seed is not None:
            seed = whole_number("seed", seed, 0, 2**64 - 1)
            _STREAM.pack_into(self._node, kernels.STREAM_START, seed)
        self._context = Context(Stream(cast(int, seed)), shared.payouts)

    @classmethod
    def from_view(
        cls,
        view: View,
        ranges: Ranges | None = None,
        *,
        bet_sizes: Sequence[float] | None = None,
        rng: np.random.Generator | None = None,
    ) -> "HandState":
        """Return a state that shows this view to the seat whose turn it is.

        The cards that the view hides are drawn from `view.rng`, or from `rng` if that is given.
        `ranges` gives some seats' hands, as in `{3: "22+,A2s+", 4: "KsKd"}`.
        """
        if checked_view(view).offer or _read_phase(view._data)[0] not in (BETTING, DRAWING):
            raise InputError("from_view needs the view of a seat whose turn it is in a hand")
        if rng is not None and not isinstance(rng, np.random.Generator):
            raise refused("rng", rng, "must be a NumPy Generator")
        layout = _resized(needed_layout(view._data), bet_sizes)
        source = (view.rng if rng is None else rng).bit_generator
        before = None if ranges is None else source.state
        ranges_seed, cards_seed, views_seed = (source.random_raw(3) >> np.uint64(1)).tolist()
        try:
            holes = _hidden_cards(view, ranges, ranges_seed)
        except InputError:
            source.state = cast(Any, before)
            raise
        node: Any = Memory(HISTORY_START + len(view._data) - HISTORY_OFFSET)
        unchecked(kernels.rebuild_node)(node, cast(Any, Memory(view._data)), holes, cards_seed)
        state = cls.__new__(cls)
        state._node, state._shared = node, _Shared(node, layout, view.payouts)
        state._to_act, state._forgotten = view.seat, ""
        state._context = Context(Stream(views_seed), view.payouts)
        return state

    @property
    def to_act(self) -> int | None:
        """The seat whose turn it is, or `arena.CHANCE`, or None once the hand is over."""
        return None if self._to_act == FINISHED else self._to_act

    @property
    def dealing_to(self) -> int | None:
        """The seat that gets the next card. None if the board does, or if no card is due."""
        seat = _read_dealing_to(self._node)[0]
        return seat if self._to_act == CHANCE and seat != NOBODY else None

    @property
    def seats(self) -> int:
        """The number of seats, empty ones included."""
        return self._shared.seats

    def actions(self, bet_sizes: Sequence[float] | None = None) -> list[Any]:
        """Return the cards that may come, which are equally likely, or else the legal Actions.

        The actions are those of the environments: a fold if there is a bet to face, a call, the
        smallest raise, each of `bet_sizes`, and the largest raise. In a draw they are the discards.
        """
        shared = self._shared
        plan = shared.plan if bet_sizes is None else _plan_of(_resized(shared.layout, bet_sizes))
        if self._to_act >= 0:
            return [*self._numbered_actions(plan).values()]
        return list(cards_in(_read_stub(self._node)[0])) if self._to_act == CHANCE else []

    def _numbered_actions(self, plan: _Plan | None = None) -> Mapping[int, Action]:
        """Return the actions of the seat whose turn it is, by their numbers in a layout."""
        record, size = plan or self._shared.plan
        codes = Memory(size)
        _list_codes(self._node, record, codes)
        return _actions_of(bytes(codes))

    def apply(self, move: Action | Card | str) -> None:
        """Deal a card or play an Action, in place. Any legal amount will do for a raise.

        A move that the rules do not allow raises an InputError, and changes nothing.
        """
        node, to_act = self._node, REFUSED
        if type(move) is not Action:
            if self._to_act == CHANCE:
                index = _INDEXES.get(move) if type(move) is Card else None
                to_act = _deal_card(node, _INDEXES[_card(move)] if index is None else index)
        elif self._to_act >= 0:
            if len(node) == _FULL_SIZE:
                return self._apply_to_full_history(move)
            node += _ROOM_FOR_A_MOVE
            to_act = _play_action(node, move._code)
            if to_act == REFUSED:
                del node[-MOVE_BYTES:]
        if to_act == REFUSED:
            raise self._refusal(move)
        self._to_act = to_act

    def _apply_to_full_history(self, action: Action) -> None:
        """Play an action after which the engine keeps only the later half of the history."""
        half = MAX_HISTORY // 2 * MOVE_BYTES
        dropped = moves_text(bytes(self._node[HISTORY_START : HISTORY_START + half]))
        to_act = _play_action(self._node, action._code)
        if to_act == REFUSED:
            raise self._refusal(action)
        del self._node[HISTORY_START + half + MOVE_BYTES :]
        self._to_act, self._forgotten = to_act, f"{self._forgotten}{dropped} ; "

    def _refusal(self, move: object) -> InputError:
        if self._to_act == FINISHED:
            return InputError(f"{brief(move)} cannot be played: the hand is over")
        if self._to_act == CHANCE:
            if isinstance(move, Action):
                return InputError(f"{move!r} cannot be played: chance is to act, so give a card")
            in_deck = _card(move).bit & _read_deck(self._node)[0]
            reason = "has already been dealt" if in_deck else "is not in this game's deck"
            return InputError(f"{_card(move)} {reason}")
        if not isinstance(move, Action):
            reason = f"seat {self._to_act} is to act, so give an Action"
            return InputError(f"{brief(move)} cannot be played: {reason}")
        return InputError(illegal_text(self.view(), move._code))

    def clone(self) -> "HandState":
        """Return a copy that can be played on separately."""
        copy = object.__new__(type(self))
        copy._node, copy._shared, copy._context = Memory(self._node), self._shared, self._context
        copy._to_act, copy._forgotten = self._to_act, self._forgotten
        return copy

    def _seat(self, seat: Any) -> int:
        if type(seat) is int and 0 <= seat < self._shared.seats:
            return seat
        if seat is None and self._to_act >= 0:
            return self._to_act
        return whole_number("seat", seat, 0, self._shared.seats - 1)

    def view(self, seat: int | None = None) -> View:
        """Return the View that a bot would get in a seat: by default, the one whose turn it is.

        For any other seat there is nothing to call, and no raise.
        """
        data = Memory(HISTORY_OFFSET + len(self._node) - HISTORY_START)
        _show_seat(self._node, self._seat(seat), data)
        return View(bytes(data), self._context)

    def key(self, seat: int | None = None) -> str:
        """Return a string that is equal only in states that this seat cannot tell apart.

        It holds all that the seat has seen in the hand, in order. Positions count from the button.
        """
        return self._shared.keys.key(self._node, self._seat(seat), self._forgotten)

    def payoffs(self, unit: str = "chips") -> list[float]:
        """Return what each seat has won in the finished hand.

        The unit is "chips", or "icm" for the change in prize money, bounties aside.
        """
        if self._to_act != FINISHED:
            raise InputError("the hand is not over, so it has no payoffs yet")
        node: Any = self._node
        if unit == "chips":
            return [
                *map(sub, _read_stacks(node)[: self._shared.seats], _read_starting_stacks(node))
            ]
        choice("unit", unit, ("chips", "icm"))
        changes: Any = np.zeros(self.seats)
        unchecked(prize_changes)(node, changes)
        return list(changes.tolist())

    def __copy__(self) -> "HandState":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "HandState":
        return self.clone()

    def __getstate__(self) -> tuple[Any, ...]:
        position = self._node, self._to_act, self._forgotten
        return _NODE_LAYOUT, position, self._shared.layout, self._context

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        if saved[0] != _NODE_LAYOUT:
            raise InputError("this HandState was pickled by another release of poker-arena")
        _, (self._node, self._to_act, self._forgotten), layout, self._context = saved
        self._shared = _Shared(self._node, layout, self._context.payouts)

    def __repr__(self) -> str:
        turn = {CHANCE: "chance to act", FINISHED: "over"}.get(self._to_act)
        view = self.view(0)
        holes = " ".join(spell(self.view(seat).hole) or "-" for seat in range(self.seats))
        moves = moves_text(bytes(self._node[HISTORY_START:]))
        turn = turn or f"seat {self._to_act} to act"
        return f"<HandState: {holes} | {spell(view.board)} | {moves} | {turn}>"


def _card(move: object) -> Card:
    return Card.parse(str(move))
