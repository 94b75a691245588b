"""The layouts that code relies on when it copies, casts or unpacks a record as bytes."""

import numpy as np
import pytest

from arena.bot import view
from arena.bot.records import CACHE_LINE, dtype_of, offset_of, size_of
from arena.bot.view_record import MAX_BOARD, MAX_SEATS, Field, MoveRecord, Stakes, ViewRecord
from arena.engine.state import SEAT_BYTES, Deck, Hand
from arena.envs.kernel.state import Episode
from arena.tournament.batch import Logged, Waiting
from arena.tournament.luck.board_hits import Duel
from arena.tournament.state import Entry, Result, Table


def leaves(dtype, start=0):
    """Each plain field's name, type and offset, with nested records opened."""
    for name, (kind, offset) in dtype.fields.items():
        yield from leaves(kind, start + offset) if kind.names else [(name, kind, start + offset)]


def test_a_hand_can_be_read_as_a_view_from_its_ante_on():  # view_in
    in_view = list(leaves(dtype_of(ViewRecord), offset_of(Hand, "ante")))
    in_hand = list(leaves(dtype_of(Hand)))
    first = in_hand.index(in_view[0])
    assert in_hand[first : first + len(in_view)] == in_view


@pytest.mark.parametrize(("head", "whole"), [(Stakes, ViewRecord), (Result, Entry)])
def test_a_record_that_is_copied_as_a_block_starts_the_other(head, whole):
    shared = [leaf for leaf in leaves(dtype_of(whole)) if leaf[2] < size_of(head)]
    assert shared == list(leaves(dtype_of(head)))


@pytest.mark.parametrize(
    ("record", "last"),
    [
        (ViewRecord, ("history",)),  # view_size
        (Hand, ("to_seat", "history", "events")),  # HAND_BYTES and TABLE_BYTES
        (Table, ("hand",)),  # TABLE_BYTES
        (Field, ("weights", "other_table")),  # show_field
    ],
)
def test_what_a_block_copy_leaves_out_comes_last(record, last):
    assert dtype_of(record).names[-len(last) :] == last


def test_arrays_have_the_sizes_that_are_copied():
    hand, deck = dtype_of(Hand), dtype_of(Deck)
    by_seat = "stacks starting_stacks bets committed antes blinds won hole up_cards".split()
    assert {hand[name].itemsize for name in by_seat} == {SEAT_BYTES}
    assert dtype_of(Field)["other_table"].itemsize == SEAT_BYTES
    assert dtype_of(Field)["weights"].base.itemsize == hand["seats"].itemsize == 8
    assert (hand["drawn"].itemsize, hand["board_order"].itemsize) == (MAX_SEATS, MAX_BOARD)
    assert deck["cards"].itemsize == deck["full"].itemsize == 64
    assert size_of(Duel) == dtype_of(Duel).itemsize  # an array of them is zeroed by that size


def test_python_unpacks_records_in_their_order():
    assert dtype_of(Waiting).names == ("start", "end", "entry", "offer", "slot", "table")
    assert dtype_of(Logged).names == ("amount", "tournament", "table", "street", "seat", "kind")
    move = np.zeros(1, dtype_of(MoveRecord))
    move["amount"], move["street"], move["seat"], move["kind"] = 2**40, 1, 2, 3
    assert view._MOVE.unpack(move.tobytes()) == (2**40, 1, 2, 3)
    rules = dtype_of(ViewRecord)["rules"]
    assert rules["betting"].itemsize == rules["max_discards"].itemsize == 1


def test_an_episode_is_one_cache_line():
    assert dtype_of(Episode).itemsize == CACHE_LINE
