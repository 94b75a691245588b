"""Rebuilding a whole hand from one seat's view of it, for search."""

from arena.bot.records import Array, offset_of
from arena.bot.view_record import DREW, Rng, ViewRecord
from arena.cards.streams import random_cards, random_word
from arena.engine.dealer import put_back, take_cards
from arena.engine.house_rules import holds_openers
from arena.engine.state import NOBODY, STREET_BYTES, Hand, cards_of, has, view_in
from arena.engine.view import copy_view
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, count_bits, lowest_bit, zero_bytes

HIDDEN_BYTES = offset_of(Hand, "ante")
OPENER_TRIES = 1000  # the cards that are given may rule out openers, so the search has an end


@kernel
def dead_discards(view: ViewRecord) -> int:
    """Return the viewer's discards that cannot be in play. Those reshuffled could be anywhere."""
    if view.muck_since == 0:
        return view.discarded
    dead, after = 0, view.hole
    for street in range(view.street, view.muck_since - 1, -1):
        if view.rules.streets[street].draw:
            dead |= view.hole_before[street] & ~after
            after = view.hole_before[street]
    return dead


@kernel
def unknown_cards(view: ViewRecord) -> int:
    """Return the cards that may be in the stub or in another seat's hand, as far as a view says."""
    known = view.hole | view.board | dead_discards(view)
    for seat in range(view.seats):
        if view.muck_since == 0 or has(view.live, seat):
            known |= view.up_cards[seat]
    return view.rules.deck & ~known


@kernel
def hole_size(view: ViewRecord, seat: int) -> int:
    """Return how many face-down cards another seat holds.

    A seat that has folded counts as holding its first cards, until the muck is reshuffled.
    """
    if has(view.live, seat):
        return count_bits(view.hole) - view.drawing * view.drawn[seat]
    return view.rules.streets[0].down if has(view.dealt, seat) and view.muck_since == 0 else 0


@kernel
def some_of(rng: Rng, cards: int, count: int) -> int:
    """Choose `count` of the cards at random, or all of them if there are too few."""
    return random_cards(rng, cards, min(count, count_bits(cards)))


@kernel
def cards_drawn(hand: Hand, seat: int, street: int) -> int:
    for i in range(hand.history_length):
        move = hand.history[i]
        if move.kind == DREW and move.seat == seat and move.street == street:
            return move.amount
    return 0


@kernel
def imagine_past(hand: Hand, seat: int, rng: Rng, muck: int) -> int:
    """Give a seat earlier hands that lead to its present one. Returns the `muck` left unused."""
    cards, before = hand.hole[seat] | hand.discards[seat], hand.pasts[seat].hole_before
    hand.discarded[seat] = hand.discards[seat]
    for number in range(hand.street, 0, -1):
        street = hand.rules.streets[number]
        if street.draw and not (hand.drawing and number == hand.street):
            count = cards_drawn(hand, seat, number)
            if count_bits(muck & ~cards) < count:  # its discards have been dealt again since
                muck = hand.rules.deck & ~hand.board & ~hand.up_cards[seat]
            thrown = some_of(rng, muck & ~cards, count)
            cards ^= some_of(rng, cards, count) | thrown
            hand.discarded[seat] |= thrown
            muck &= ~thrown
        elif not street.draw:
            held = hand.to_seat.hole_before[number]
            if held == 0:
                continue
            cards ^= some_of(rng, cards, count_bits(cards) - count_bits(held))
        before[number] = cards
    return muck


@kernel
def first_cards(hand: Hand, seat: int) -> int:
    """Return the cards that a seat held on the first street of a draw game."""
    for number in range(1, hand.street + 1):
        if hand.rules.streets[number].draw:
            return hand.pasts[seat].hole_before[number] | hand.up_cards[seat]
    return cards_of(hand, seat)


@kernel(separate=True)
def imagine_pasts(hand: Hand, rng: Rng, muck: int) -> None:
    for seat in range(hand.seats):
        if seat != hand.seat and has(hand.dealt, seat):
            muck = imagine_past(hand, seat, rng, muck)


@kernel
def hide_cards(hand: Hand, view: ViewRecord, holes: Array[int], rng: Rng) -> int:
    """Give out the cards that a view does not show, and fill the muck. Returns the stub."""
    unknown, in_play = unknown_cards(view), view.board
    for seat in range(view.seats):
        if seat != view.seat and (view.muck_since == 0 or has(view.live, seat)):
            unknown &= ~holes[seat]
    for seat in range(view.seats):
        if seat != view.seat:
            missing = hole_size(view, seat) - count_bits(holes[seat])
            hand.hole[seat] = holes[seat] | some_of(rng, unknown, missing)
            unknown &= ~hand.hole[seat] | holes[seat]
            if view.drawing:
                hand.owed[seat] = view.drawn[seat]
                hand.discards[seat] = some_of(rng, unknown, view.drawn[seat])
                unknown &= ~hand.discards[seat]
        if has(view.live, seat):
            in_play |= cards_of(hand, seat) | hand.discards[seat]
    stub_size = view.cards_left + view.drawing * view.board_owed
    thrown = some_of(rng, unknown, count_bits(unknown) - stub_size)
    if view.later_cards:
        imagine_pasts(hand, rng, thrown)
    hand.muck = view.rules.deck & ~in_play & ~(unknown ^ thrown)
    return unknown ^ thrown


@kernel(separate=True)
def rebuild_hand(hand: Hand, view: ViewRecord, holes: Array[int], rng: Rng) -> None:
    """Set up a hand that looks like `view` to the seat whose turn it is, ready for `act`.

    `holes` gives some, all or none of each other seat's face-down cards. They must be among
    `unknown_cards`, none twice, and no more than the seat holds. The viewer's own entry is ignored.
    Every other hidden card is drawn from `rng`, such that whoever opened the pot had the right to.
    """
    zero_bytes(hand, HIDDEN_BYTES)
    copy_view(view_in(hand), view)
    hand.hole[view.seat], hand.discarded[view.seat] = view.hole, view.discarded
    copy_bytes(hand.pasts[view.seat].hole_before, view.hole_before, STREET_BYTES)
    stub = 0
    for _ in range(OPENER_TRIES):
        stub = hide_cards(hand, view, holes, rng)
        if view.openers == 0 or view.pot_opener == NOBODY:
            break
        hand.opening_cards = first_cards(hand, view.pot_opener)
        if hand.hole[view.pot_opener] == 0 or holds_openers(hand, hand.opening_cards):
            break
    deck = hand.deck
    deck.key.low, deck.key.high = random_word(rng), random_word(rng)
    put_back(deck, stub)
    for i in range(count_bits(view.board), view.rules.board_cards):
        deck.board[i] = lowest_bit(take_cards(deck, 1))
