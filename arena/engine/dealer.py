"""Shuffling and dealing.

Burn cards are never seen, and go back in when the stub runs short, so none is taken out.
"""

import numpy as np

from arena.cards.streams import philox, scale
from arena.engine.state import (
    DEALT_BOARD,
    DEALT_DOWN,
    DEALT_UP,
    STREET_BYTES,
    Deck,
    Hand,
    next_seat,
    only_if,
    report,
)
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, count_bits, lowest_bit, zero_bytes

CARDS_PER_WORD = 5  # 29 of a word's 64 bits: no deal is favoured by more than a part in 10^10


@kernel
def put_back(deck: Deck, cards: int) -> None:
    """Add cards to the stub."""
    while cards:
        deck.cards[deck.left] = lowest_bit(cards)
        deck.left += 1
        cards &= cards - 1


@kernel
def fresh_deck(deck: Deck, cards: int) -> None:
    if deck.full_mask != cards:
        deck.left, deck.full_mask = 0, cards
        put_back(deck, cards)
        copy_bytes(deck.full, deck.cards, 64)
    copy_bytes(deck.cards, deck.full, 64)
    deck.left = count_bits(cards)
    deck.block = deck.words_left = deck.cards_in_word = 0


@kernel
def next_word(deck: Deck) -> np.uint64:
    words = deck.words
    if deck.words_left == 0:
        words[0], words[1], words[2], words[3] = philox(
            deck.key, deck.deal, deck.table, deck.hand, deck.block
        )
        deck.block += 1
        deck.words_left = 4
    deck.words_left -= 1
    return words[deck.words_left]


@kernel(inline=True)
def take_cards(deck: Deck, count: int) -> int:
    """Draw cards from the stub, each as likely as any other."""
    cards, size, word, in_word = 0, deck.left, deck.word, deck.cards_in_word
    for _ in range(count):
        if in_word == 0:
            word, in_word = next_word(deck), CARDS_PER_WORD
        place = scale(word, size)
        word *= np.uint64(size)
        size, in_word = size - 1, in_word - 1
        cards |= 1 << deck.cards[place]
        deck.cards[place] = deck.cards[size]
    deck.left, deck.word, deck.cards_in_word = size, word, in_word
    return cards


@kernel
def give_cards(hand: Hand, seat: int, down: int, up: int) -> None:
    hand.hole[seat] |= down
    hand.up_cards[seat] |= up
    if hand.recording and down:
        report(hand, DEALT_DOWN, seat, down)
    if hand.recording and up:
        report(hand, DEALT_UP, seat, up)


@kernel
def turn_over(hand: Hand, card: int) -> None:
    """Add a card to the board."""
    hand.board_order[count_bits(hand.board)] = card
    hand.board |= 1 << card
    report(hand, DEALT_BOARD, 0, 1 << card)


@kernel
def remember_cards(hand: Hand) -> None:
    """Note everybody's cards before a later street changes them, so that views give their order."""
    hand.later_cards = True
    for seat in range(hand.seats):
        hand.pasts[seat].hole_before[hand.street] = hand.hole[seat]
        hand.up_before[hand.street] |= hand.up_cards[seat]


@kernel
def forget_later_cards(hand: Hand) -> None:
    """Clear what only later cards set. A game without them never has to touch that memory."""
    hand.later_cards, hand.muck_since = False, 0
    zero_bytes(hand.pasts, hand.seats * STREET_BYTES)
    zero_bytes(hand.to_seat.hole_before, STREET_BYTES)
    zero_bytes(hand.up_before, STREET_BYTES)


@kernel
def deal_starting_cards(hand: Hand) -> None:
    """Shuffle, and deal the first street.

    Empty seats get cards too, and the whole board is set aside now. So a seat's cards and the board
    are the same whoever is still in the tournament, and whatever anybody does.
    """
    deck, street = hand.deck, hand.rules.streets[0]
    fresh_deck(deck, hand.rules.deck)
    spare = 0
    for seat in range(hand.seats):
        down = take_cards(deck, street.down)
        up = take_cards(deck, street.up) if street.up else 0
        give_cards(hand, seat, only_if(hand.dealt, seat, down), only_if(hand.dealt, seat, up))
        spare |= only_if(~hand.dealt, seat, down | up)
    for i in range(hand.rules.board_cards):
        deck.board[i] = lowest_bit(take_cards(deck, 1))
    if hand.rules.last_draw or hand.rules.hole_cards > street.down + street.up:
        put_back(deck, spare)


@kernel
def refill_stub(hand: Hand, seat: int) -> None:
    """Make sure that the stub holds the cards that a seat has asked to draw.

    When the stub runs dry, mix in the muck, but not this round's discards (TDA RP-25). If that is
    still too few, add this round's earlier discards: never the drawer's own.
    """
    deck, before = hand.deck, hand.deck.left
    if hand.owed[seat] > deck.left:
        put_back(deck, hand.muck)
        hand.muck, hand.muck_since = 0, max(hand.muck_since, hand.street)
    if hand.owed[seat] > deck.left:
        discards, earlier = 0, next_seat(hand.live, hand.button)
        while earlier != seat:
            discards |= hand.discards[earlier]
            hand.discards[earlier] = 0
            earlier = next_seat(hand.live, earlier)
        put_back(deck, discards)
        hand.muck_since = hand.street + 1
    hand.cards_left += deck.left - before - hand.owed[seat]


@kernel
def muck_discards(hand: Hand) -> None:
    """End a draw: its discards can be reshuffled from now on."""
    for seat in range(hand.seats):
        hand.muck |= hand.discards[seat]


@kernel
def deal_replacements(hand: Hand) -> None:
    """Deal the cards that replace this round's discards."""
    seat = hand.button
    for _ in range(count_bits(hand.live)):
        seat = next_seat(hand.live, seat)
        refill_stub(hand, seat)
        give_cards(hand, seat, take_cards(hand.deck, hand.owed[seat]), 0)
    muck_discards(hand)


@kernel(separate=True)
def deal_later_cards(hand: Hand) -> None:
    """Deal the players their cards on a street after the first."""
    deck, street = hand.deck, hand.rules.streets[hand.street]
    if street.draw:
        deal_replacements(hand)
    elif hand.board_owed > street.board:  # too few to go round: they are shared
        for i in range(street.board, hand.board_owed):
            deck.board[count_bits(hand.board) + i] = lowest_bit(take_cards(deck, 1))
    else:
        seat = hand.button
        for _ in range(count_bits(hand.live)):
            seat = next_seat(hand.live, seat)
            down = take_cards(deck, street.down)
            give_cards(hand, seat, down, take_cards(deck, street.up))


@kernel
def deal(hand: Hand) -> None:
    """Deal all that this street owes."""
    street = hand.rules.streets[hand.street]
    if hand.street == 0:
        deal_starting_cards(hand)
    elif street.draw or street.down or street.up:
        deal_later_cards(hand)
    for _ in range(hand.board_owed):
        turn_over(hand, hand.deck.board[count_bits(hand.board)])
