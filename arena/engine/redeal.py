"""Dealing again the cards of a hand that one player cannot see, for search."""

from arena.bot.records import Array
from arena.bot.view_record import Rng
from arena.cards.streams import random_word, scale
from arena.engine.betting import give_turn
from arena.engine.house_rules import holds_openers
from arena.engine.state import BETTING, NOBODY, Hand
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit, scratch

MASK_BITS = 64
card_numbers = scratch(int, MASK_BITS)


@kernel
def shuffle(rng: Rng, cards: int, becomes: Array[int]) -> None:
    """Set what each card becomes: these swap places at random, and the others stay."""
    places, count = card_numbers(), 0
    for card in range(MASK_BITS):
        becomes[card] = card
        if cards >> card & 1:
            places[count] = card
            count += 1
            other = places[scale(random_word(rng), count)]
            becomes[card], becomes[other] = becomes[other], card


@kernel
def swapped(cards: int, becomes: Array[int]) -> int:
    result = 0
    while cards:
        result |= 1 << becomes[lowest_bit(cards)]
        cards &= cards - 1
    return result


@kernel
def swap_cards(hand: Hand, becomes: Array[int], player: int) -> None:
    """Put each card in the place of another, except in `player`'s memory of its own cards."""
    deck = hand.deck
    for seat in range(hand.seats):
        hand.hole[seat] = swapped(hand.hole[seat], becomes)
        hand.discards[seat] = swapped(hand.discards[seat], becomes)
        if hand.players[seat] != player:  # what the others remember changes with their cards
            hand.discarded[seat] = swapped(hand.discarded[seat], becomes)
            before = hand.pasts[seat].hole_before
            for street in range(len(before)):
                before[street] = swapped(before[street], becomes)
    hand.muck = swapped(hand.muck, becomes)
    hand.opening_cards = swapped(hand.opening_cards, becomes)
    for i in range(deck.left):
        deck.cards[i] = becomes[deck.cards[i]]
    for i in range(count_bits(hand.board), hand.rules.board_cards):
        deck.board[i] = becomes[deck.board[i]]


@kernel
def redeal_hand(hand: Hand, rng: Rng, player: int) -> None:
    """Shuffle every card that `player` has not seen. It remembers those that it discarded."""
    known, must_open = hand.board, hand.openers > 0 and hand.pot_opener != NOBODY
    for seat in range(hand.seats):
        known |= hand.up_cards[seat]
        if hand.players[seat] == player:
            # Once the muck has been shuffled back in, an old discard could be anywhere.
            known |= hand.hole[seat] | hand.discarded[seat] & (hand.muck | hand.discards[seat])
            must_open &= seat != hand.pot_opener
    becomes = card_numbers()
    shuffle(rng, hand.rules.deck & ~known, becomes)
    while must_open and not holds_openers(hand, swapped(hand.opening_cards, becomes)):
        shuffle(rng, hand.rules.deck & ~known, becomes)
    swap_cards(hand, becomes, player)
    if hand.phase == BETTING:
        give_turn(hand, hand.seat)  # the right to open goes with the cards
