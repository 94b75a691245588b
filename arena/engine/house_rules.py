"""Draw poker's house rules on betting: openers, blind openings, pot caps and carried pots."""

from arena.cards.high import ONE_PAIR, category_of, main_ranks
from arena.cards.rankings import rank_hand
from arena.engine.state import NOBODY, OVER, Hand, cards_of, has
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits

NO_CEILING = 1 << 62


@kernel
def holds_openers(hand: Hand, cards: int) -> bool:
    """Say whether these cards are good enough to open the pot."""
    value = rank_hand(hand.rules, hand.rules.ranking, cards, 0)
    category = category_of(value)
    return category > ONE_PAIR or (
        category == ONE_PAIR and main_ranks(value) >> (hand.openers - 2) > 0
    )


@kernel
def capped_bet(hand: Hand) -> int:
    """The largest bet that keeps the pot within its cap if everybody who can calls it."""
    room = hand.rules.pot_cap - hand.pot
    for seat in range(hand.seats):
        if has(hand.active, seat):
            room += hand.bets[seat]
    return room // max(count_bits(hand.active), 1)


@kernel(separate=True)
def house_raise_limit(hand: Hand, seat: int) -> int:
    """The most that the house rules let a seat raise to; 0 if it may not."""
    if hand.street == 0 and hand.pot_opener == NOBODY:
        if hand.openers and not holds_openers(hand, cards_of(hand, seat)):
            return 0
        if hand.rules.blind_raises_first and seat != hand.last_blind:
            return 0
    return capped_bet(hand) if hand.rules.pot_cap else NO_CEILING


@kernel(separate=True)
def qualifying_cards(hand: Hand, cards: int) -> int:
    """The fewest cards that prove the right to open."""
    fewest, subset = cards, cards
    while subset:
        if count_bits(subset) < count_bits(fewest) and holds_openers(hand, subset):
            fewest = subset
        subset = (subset - 1) & cards
    return fewest


@kernel
def note_opening(hand: Hand, seat: int) -> None:
    hand.pot_opener = seat
    hand.opening_cards = cards_of(hand, seat)


@kernel
def pot_is_carried(hand: Hand) -> bool:
    """Whether the street that has just ended leaves the pot to the next hand.

    A player who is all in cannot ante again, so then the hand is always played out.
    """
    rules = hand.rules
    if not hand.may_carry or hand.active != hand.live or not rules.streets[hand.street].betting:
        return False
    if hand.street == 0:
        return rules.redeal and hand.pot_opener == NOBODY and hand.bet == 0
    all_checked = hand.bet == 0 and hand.acted != 0
    return rules.carry_checked and hand.street == rules.street_count - 1 and all_checked


@kernel
def carry_pot(hand: Hand) -> None:
    """Carry the pot to the next hand. Those who folded owe what staying would have cost."""
    most = 0
    for seat in range(hand.seats):
        most = max(most, hand.committed[seat])
    for seat in range(hand.seats):
        hand.dues[seat] = most - hand.committed[seat] if has(hand.dealt & ~hand.live, seat) else 0
    hand.carried, hand.pot = hand.pot, 0
    hand.phase = OVER
