"""Rulings that depend on the cards that are face up."""

from arena.cards.low import next_subset
from arena.cards.rankings import ace_is_low, highest_card, is_high, rank_hand
from arena.engine.state import Hand, cards_of, has
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits


@kernel(separate=True)
def bring_in_seat(hand: Hand) -> int:
    """Return the seat that must bring in.

    The lowest door card, or the highest in a low game. Suits break ties (RR Stud 1).
    """
    ranking = hand.rules.ranking
    worst, worst_order = 0, -1000
    for seat in range(hand.seats):
        order = highest_card(hand.up_cards[seat], ace_is_low(ranking))
        if is_high(ranking):
            order = -order
        if has(hand.live, seat) and order > worst_order:
            worst, worst_order = seat, order
    return worst


@kernel(separate=True)
def best_board_seat(hand: Hand) -> int:
    """Return the seat that opens a later street of stud.

    The best hand showing. Of equal ones, that whose top card has the higher suit (TDA RP-10).
    """
    ranking = hand.rules.ranking
    best, best_order = 0, -1
    for seat in range(hand.seats):
        if has(hand.live, seat):
            showing = hand.up_cards[seat]
            value = rank_hand(hand.rules, ranking, showing, 0)
            order = value << 8 | highest_card(showing, ace_is_low(ranking)) + 1
            if order > best_order:
                best, best_order = seat, order
    return best


@kernel(separate=True)
def highest_card_seat(hand: Hand, winners: int, ranking: int) -> int:
    """Of tied winners, the one with the highest card among the five that play (TDA 21-B)."""
    best, best_order = 0, -1
    for seat in range(hand.seats):
        if has(winners, seat):
            cards = cards_of(hand, seat) | hand.board
            value = rank_hand(hand.rules, ranking, cards, 0)
            size = min(5, count_bits(cards))
            five = next_subset(0, cards, size)
            while five:
                order = highest_card(five, ace_is_low(ranking))
                if order > best_order and rank_hand(hand.rules, ranking, five, 0) == value:
                    best, best_order = seat, order
                five = next_subset(five, cards, size)
    return best
