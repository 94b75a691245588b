"""A round of betting: whose turn it is, what they may do, and what follows from it."""

from arena.bot import action
from arena.bot.view_record import (
    BET,
    BROUGHT_IN,
    CALLED,
    CHECKED,
    FIXED_LIMIT,
    FOLDED,
    ILLEGAL,
    NO_LIMIT,
    POT_LIMIT,
    RAISED,
    SPREAD_LIMIT,
)
from arena.engine.house_rules import house_raise_limit, note_opening
from arena.engine.state import (
    NOBODY,
    ROUND_OVER,
    UNOPPOSED,
    Hand,
    has,
    next_seat,
    only_if,
    record_move,
    report,
    several,
    wager,
)
from arena.jit.decorator import kernel
from arena.jit.intrinsics import lowest_bit

MAX_MOVES = 10_000  # then nobody may raise: deep stacks could trade small raises for years


@kernel
def deepest_opponent(hand: Hand, seat: int) -> int:
    """The most that any other live player can have in front of them on this street."""
    deepest, others = 0, hand.live & ~(1 << seat)
    for other in range(hand.seats):
        deepest = max(deepest, only_if(others, other, hand.bets[other] + hand.stacks[other]))
    return deepest


@kernel
def somebody_can_call_a_raise(hand: Hand, seat: int) -> bool:
    others = hand.active & ~(1 << seat)
    while others:
        other = lowest_bit(others)
        if hand.bets[other] + hand.stacks[other] > hand.bet:
            return True
        others &= others - 1
    return False


@kernel
def is_full_raise(hand: Hand, growth: int) -> bool:
    """Say whether a raise by `growth` reopens the betting.

    It takes a whole step to reopen the betting, or half of one in fixed limit (TDA 49).
    """
    return (2 * growth if hand.rules.betting == FIXED_LIMIT else growth) >= hand.raise_step


@kernel
def may_raise(hand: Hand, seat: int) -> bool:
    """Say whether the betting rules let a seat bet or raise now."""
    if hand.bets[seat] + hand.stacks[seat] <= hand.bet or (hand.bring_in_unpaid and hand.raises):
        return False
    if has(hand.acted, seat) and not is_full_raise(hand, hand.bet - hand.faced[seat]):
        return False
    if (hand.raise_cap and hand.raises > hand.raise_cap) or hand.moves >= MAX_MOVES:
        return False
    return somebody_can_call_a_raise(hand, seat)


@kernel
def pot_limit(hand: Hand, seat: int) -> int:
    """Return the most that a seat may raise to in pot limit.

    That is the bet plus the pot after calling. On the first street, short blinds count in full (TDA
    56).
    """
    pot = hand.pot
    if hand.street == 0:
        pot += hand.blinds_missing
        if not hand.rules.antes_in_pot_limit:
            pot -= hand.antes_posted
    return hand.bet + pot + (hand.bet - hand.bets[seat])


@kernel(inline=True)
def raise_limits(hand: Hand, seat: int) -> tuple[int, int]:
    """The least and the most that a seat may raise to. Any stack may go all in for less."""
    least = hand.raise_base + hand.raise_step
    most = hand.bets[seat] + hand.stacks[seat]
    betting = hand.rules.betting
    if betting != NO_LIMIT:
        limit = least
        if betting == POT_LIMIT:
            limit = pot_limit(hand, seat)
        elif betting == SPREAD_LIMIT:
            limit = hand.raise_base + hand.max_bet
        most = min(most, max(least, limit))
    if hand.rules.pot_cap or hand.openers or hand.rules.blind_raises_first:
        most = min(most, house_raise_limit(hand, seat))
    return min(least, most), most


@kernel(inline=True)
def give_turn(hand: Hand, seat: int) -> None:
    """Make it a seat's turn, and work out what it may do."""
    hand.seat = seat
    hand.to_call = min(hand.bet - hand.bets[seat], hand.stacks[seat])
    least, most = raise_limits(hand, seat) if may_raise(hand, seat) else (0, 0)
    hand.can_raise = most > hand.bet
    hand.min_raise_to = least if hand.can_raise else 0
    hand.max_raise_to = most if hand.can_raise else 0


@kernel
def last_player_must_act(hand: Hand) -> bool:
    """Say whether the only player with chips left has a decision to make.

    With everybody else all in or out, a player speaks only to match a bigger bet.
    """
    seat = lowest_bit(hand.active)
    deepest = deepest_opponent(hand, seat)
    if hand.bets[seat] < deepest:
        hand.bet = deepest  # the rest of a short blind would only come back
        return True
    if hand.recording:
        for other in range(hand.seats):
            could_call_more = hand.stacks[other] + hand.bets[other] > hand.bets[seat]
            if has(hand.acted & ~hand.live, other) and could_call_more:
                report(hand, UNOPPOSED, seat, 0)
                break
    return False


@kernel(inline=True)
def pass_turn(hand: Hand, after: int) -> None:
    """Give the turn to the next player who has a decision to make, or end the round."""
    hand.to_act &= hand.active
    if hand.to_act and (
        several(hand.active) or (several(hand.live) and last_player_must_act(hand))
    ):
        give_turn(hand, next_seat(hand.to_act, after))
    else:
        hand.phase = ROUND_OVER


@kernel
def fold(hand: Hand, seat: int) -> int:
    hand.live &= ~(1 << seat)
    hand.active &= ~(1 << seat)
    hand.folded[seat] = True
    hand.muck |= hand.hole[seat] | hand.up_cards[seat]
    return FOLDED


@kernel
def raise_to(hand: Hand, seat: int, total: int) -> int:
    """Bet or raise to a legal total. Returns the kind of move."""
    kind = RAISED if hand.raise_base else BET
    wager(hand, seat, total - hand.bets[seat])
    growth = total - hand.raise_base
    full = is_full_raise(hand, growth)
    hand.raises += full
    if hand.rules.betting != FIXED_LIMIT:
        # A short all-in lifts the bet, never the step (TDA 45-A).
        hand.raise_base = total
        if full and not hand.rules.small_raises:
            hand.raise_step = growth
    elif full:  # under half a bet can only be called or completed (RR Betting 6)
        hand.raise_base = total
    hand.bet = total
    hand.bring_in_unpaid = False
    hand.to_act = hand.active
    hand.aggressor = hand.first_to_show = seat
    if hand.pot_opener == NOBODY and hand.street == 0:
        note_opening(hand, seat)
    return kind


@kernel
def legal_total(hand: Hand, seat: int, total: int) -> int:
    """What a raise to `total` comes to, or 0 if it is not allowed."""
    if not hand.can_raise or total > hand.max_raise_to:
        return 0
    if total >= hand.min_raise_to:
        return total
    # Too small, unless it puts every opponent all in, and so is as good as a full raise.
    return hand.min_raise_to if total >= deepest_opponent(hand, seat) else 0


@kernel(inline=True)
def bet(hand: Hand, code: int) -> int:
    """Apply a betting action for the seat whose turn it is.

    Returns the kind of move. If that is ILLEGAL, nothing has changed.
    """
    seat, amount = hand.seat, 0
    if code == action.ALL_IN:
        code = action.RAISE_TO | hand.max_raise_to if hand.can_raise else action.CALL
    # The bring-in is forced: a fold posts it too.
    if code == action.CALL or (code == action.FOLD and seat == hand.bring_in_due):
        amount = wager(hand, seat, hand.to_call)
        kind = CALLED if amount else CHECKED
        if hand.bring_in_unpaid:
            kind, hand.bring_in_unpaid = BROUGHT_IN, False
    elif code == action.FOLD:
        kind = fold(hand, seat)
    elif code & ~action.PAYLOAD == action.RAISE_TO:
        amount = legal_total(hand, seat, code & action.PAYLOAD)
        if amount == 0:
            return ILLEGAL
        kind = raise_to(hand, seat, amount)
    else:
        return ILLEGAL
    # A bring-in is not a bet: whoever paid only that may still raise a completion.
    hand.faced[seat] = hand.bet if hand.raises or hand.street or not hand.bring_in else 0
    hand.acted |= 1 << seat
    hand.to_act &= ~(1 << seat)
    hand.bring_in_due = NOBODY
    record_move(hand, kind, seat, amount)
    report(hand, kind, seat, amount)
    pass_turn(hand, seat)
    return kind


@kernel
def return_uncalled(hand: Hand) -> None:
    """End a round of bets, and give back the part that nobody matched (TDA 16-B)."""
    leader, highest, second = 0, 0, 0
    for seat in range(hand.seats):
        chips = hand.bets[seat]
        second = max(second, min(highest, chips))
        leader, highest = max(leader, seat * (chips > highest)), max(highest, chips)
        hand.bets[seat] = 0
    if has(hand.live, leader):
        hand.stacks[leader] += highest - second
        hand.committed[leader] -= highest - second
        hand.pot -= highest - second
