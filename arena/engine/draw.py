"""A round of discards. Everybody discards in turn, and then the new cards are dealt."""

from arena.bot import action
from arena.bot.view_record import DREW, ILLEGAL
from arena.engine.state import DEALING, DRAWING, Hand, next_seat, record_move, report
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits


@kernel
def start_draw(hand: Hand) -> None:
    for seat in range(hand.seats):
        hand.drawn[seat] = hand.discards[seat] = 0
    hand.phase, hand.drawing = DRAWING, True
    hand.to_call = hand.min_raise_to = hand.max_raise_to = 0
    hand.can_raise = False
    hand.to_act = hand.live  # a player who is all in still draws
    hand.seat = next_seat(hand.to_act, hand.button)


@kernel(separate=True)
def discard(hand: Hand, cards: int, unseen: int) -> int:
    """Throw cards away. `unseen` counts further ones, which a hand history does not name."""
    seat, count = hand.seat, count_bits(cards) + unseen
    if cards & ~hand.hole[seat] or count > hand.rules.max_discards:
        return ILLEGAL
    hand.hole[seat] ^= cards
    hand.discards[seat] = cards
    hand.discarded[seat] |= cards
    hand.drawn[seat] = hand.owed[seat] = count
    record_move(hand, DREW, seat, count)
    report(hand, DREW, seat, cards)
    hand.to_act &= ~(1 << seat)
    if hand.to_act:
        hand.seat = next_seat(hand.to_act, seat)
    else:
        hand.phase, hand.drawing = DEALING, False
    return DREW


@kernel
def draw(hand: Hand, code: int) -> int:
    """Take an action in a draw. Any betting action stands pat."""
    sort = code & ~action.PAYLOAD
    if sort == action.DISCARD:
        return discard(hand, code & action.PAYLOAD, 0)
    if sort == action.RAISE_TO or action.FOLD <= code <= action.ALL_IN:
        return discard(hand, 0, 0)
    return ILLEGAL
