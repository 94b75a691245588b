"""Who shows, and who wins which pot."""

from arena.cards.rankings import rank_hand
from arena.engine.house_rules import qualifying_cards
from arena.engine.state import (
    MUCKED,
    NOBODY,
    OVER,
    SHOWED,
    SHOWED_OPENERS,
    WON,
    Hand,
    cards_of,
    has,
    next_seat,
    report,
    several,
)
from arena.engine.stud import highest_card_seat
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit


@kernel
def rank_hands(hand: Hand) -> None:
    rules, seats = hand.rules, hand.live
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        cards = cards_of(hand, seat)
        hand.high[seat] = rank_hand(rules, rules.ranking, cards, hand.board)
        if rules.low_ranking:
            hand.low[seat] = rank_hand(rules, rules.low_ranking, cards, hand.board)


@kernel(separate=True)
def show_hands(hand: Hand) -> None:
    """Report the hands in turn. A beaten one is mucked, unless somebody is all in (TDA 17)."""
    all_in = hand.active != hand.live
    best_high, best_low = 0, 1
    seat = hand.first_to_show if has(hand.live, hand.first_to_show) else NOBODY
    if seat == NOBODY:
        seat = next_seat(hand.live, hand.first_to_show)
    for _ in range(count_bits(hand.live)):
        low = hand.low[seat] if hand.rules.low_ranking else 0
        if not (all_in or hand.high[seat] >= best_high or low >= best_low):
            report(hand, MUCKED, seat, 0)
        elif hand.hole[seat] & ~hand.shown[seat]:
            hand.shown[seat] = cards_of(hand, seat)
            report(hand, SHOWED, seat, hand.shown[seat])
        best_high, best_low = max(best_high, hand.high[seat]), max(best_low, low)
        seat = next_seat(hand.live, seat)


@kernel
def best_of(hand: Hand, contenders: int, low: bool) -> int:
    """The seats with the best hand. Nobody, if no hand qualifies."""
    values = hand.low if low else hand.high
    winners, best = 0, 1
    while contenders:
        seat = lowest_bit(contenders)
        contenders &= contenders - 1
        value = values[seat]
        winners = (winners if value <= best else 0) | (value >= best) << seat
        best = max(best, value)
    return winners


@kernel
def share(hand: Hand, chips: int, winners: int, ranking: int) -> None:
    """Split chips among the winners of a pot.

    Odd chips go one each, from the left of the button or, in stud, by high card (TDA 21).
    """
    if not several(winners):
        hand.won[lowest_bit(winners)] += chips
        return
    each, odd = divmod(chips, count_bits(winners))
    while winners:
        if odd > 0 and hand.rules.odd_chip_by_card:
            seat = highest_card_seat(hand, winners, ranking)
        else:
            seat = next_seat(winners, hand.button)
        hand.won[seat] += each + (odd > 0)
        odd -= 1
        winners &= ~(1 << seat)


@kernel
def award_pot(hand: Hand, chips: int, contenders: int) -> None:
    """Award one pot to the best of its contenders.

    The high half takes the odd chip, and all of a pot in which no low qualifies.
    """
    rules = hand.rules
    low_winners = best_of(hand, contenders, True) if rules.low_ranking else 0
    low_half = chips // 2 if low_winners else 0
    winners = best_of(hand, contenders, False)
    share(hand, chips - low_half, winners, rules.ranking)
    if low_winners:
        share(hand, low_half, low_winners, rules.low_ranking)
    all_in = contenders & ~hand.active
    while all_in:
        hand.pot_winners[lowest_bit(all_in)] = winners
        all_in &= all_in - 1


@kernel
def award_pots(hand: Hand) -> None:
    """Settle the main pot and then each side pot, alone (TDA 23). Each all-in closes a pot."""
    contenders, awarded = hand.live, 0
    while contenders:
        cap, closed = 1 << 62, 0
        all_in = contenders & ~hand.active
        while all_in:
            seat = lowest_bit(all_in)
            all_in &= all_in - 1
            chips = hand.committed[seat]
            closed = (closed if chips >= cap else 0) | (chips <= cap) << seat
            cap = min(cap, chips)
        if closed == 0 or closed == contenders:
            closed, total = contenders, hand.pot
        else:
            total = hand.dead
            for seat in range(hand.seats):
                total += min(hand.committed[seat], cap)
        if total > awarded:
            award_pot(hand, total - awarded, contenders)
        contenders, awarded = contenders & ~closed, total


@kernel
def settle(hand: Hand) -> None:
    """Give the pot to the last player left, or to the best hands."""
    if several(hand.live):
        rank_hands(hand)
        if hand.recording:
            show_hands(hand)
        award_pots(hand)
    else:
        winner = lowest_bit(hand.live)
        hand.won[winner] = hand.pot
    opener = hand.pot_opener
    if hand.openers and hand.recording and opener != NOBODY and hand.won[opener]:
        report(hand, SHOWED_OPENERS, opener, qualifying_cards(hand, hand.opening_cards))
    for seat in range(hand.seats):
        hand.stacks[seat] += hand.won[seat]
        if hand.recording and hand.won[seat]:
            report(hand, WON, seat, hand.won[seat])
    hand.pot = 0
    hand.phase = OVER
