"""Playing a hand from street to street."""

from arena.bot.view_record import (
    AFTER_BLINDS,
    BEST_BOARD,
    BRING_IN,
    FIXED_LIMIT,
    MAX_BOARD,
    MAX_SEATS,
    POT_OPENER,
)
from arena.engine.betting import bet, pass_turn, return_uncalled
from arena.engine.dealer import deal, forget_later_cards, remember_cards
from arena.engine.draw import draw, start_draw
from arena.engine.forced_bets import post_forced_bets
from arena.engine.house_rules import capped_bet, carry_pot, pot_is_carried
from arena.engine.showdown import settle, show_hands
from arena.engine.state import (
    BETTING,
    DEALING,
    NOBODY,
    ROUND_OVER,
    SEAT_BYTES,
    SHOWDOWN,
    Hand,
    has,
    next_seat,
    several,
)
from arena.engine.stud import best_board_seat, bring_in_seat
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, count_bits, zero_bytes

STUB_RESERVE = 2  # a burn card, and the last card, which is never dealt (TDA RP-10-H)


@kernel
def start_hand(hand: Hand) -> None:
    """Start a hand. The rules, stakes, stacks, button, `dealt` and forced bets must be set."""
    copy_bytes(hand.starting_stacks, hand.stacks, SEAT_BYTES)
    for by_seat in (hand.bets, hand.committed, hand.won, hand.hole, hand.up_cards, hand.shown):
        zero_bytes(by_seat, SEAT_BYTES)
    zero_bytes(hand.discarded, SEAT_BYTES)
    if hand.later_cards:
        forget_later_cards(hand)
    zero_bytes(hand.drawn, MAX_SEATS)
    for seat in range(MAX_SEATS):
        hand.folded[seat] = not has(hand.dealt, seat)
    zero_bytes(hand.board_order, MAX_BOARD)
    hand.live = hand.active = hand.dealt
    hand.street = hand.board = hand.muck = hand.history_length = hand.moves = 0
    hand.bet = hand.raises = hand.antes_posted = 0
    hand.aggressor = hand.pot_opener = NOBODY
    hand.first_to_show = next_seat(hand.dealt, hand.last_blind)
    hand.cards_left = count_bits(hand.rules.deck)
    post_forced_bets(hand)
    start_street(hand)


@kernel
def start_street(hand: Hand) -> None:
    """Work out which cards are owed, or start a draw."""
    street = hand.rules.streets[hand.street]
    hand.phase, hand.board_owed = DEALING, street.board
    each = street.down + street.up
    if street.draw:
        start_draw(hand)
    elif each:
        needed = each * count_bits(hand.live)
        last = hand.street == hand.rules.street_count - 1
        if last and hand.street and hand.cards_left < needed + street.board + STUB_RESERVE:
            hand.board_owed += each  # too few to go round: they are dealt to the board, and shared
            each = needed = 0
        hand.cards_left -= needed
        for seat in range(hand.seats):
            hand.owed[seat] = each if has(hand.live, seat) else 0
    hand.cards_left -= hand.board_owed
    if hand.street and (street.draw or each):
        remember_cards(hand)


@kernel
def first_to_act(hand: Hand) -> int:
    """The seat at which this street's betting starts. It may be empty, or all in."""
    first = hand.rules.streets[hand.street].first
    if first == BRING_IN:
        return bring_in_seat(hand)
    if first == BEST_BOARD:
        return best_board_seat(hand)
    if first == POT_OPENER and hand.pot_opener != NOBODY:
        return hand.pot_opener
    return next_seat(hand.live, hand.last_blind if first == AFTER_BLINDS else hand.button)


@kernel
def start_betting(hand: Hand, first: int) -> None:
    """Open this street's betting at the seat `first`, or skip it if there is none."""
    rules = hand.rules
    street = rules.streets[hand.street]
    hand.phase, hand.to_act, hand.acted = BETTING, hand.active, 0
    hand.raise_base = hand.bet
    hand.raise_step = hand.big_bet if street.big_bet else hand.small_bet
    if hand.street == 0 and rules.betting != FIXED_LIMIT and not rules.small_raises:
        hand.raise_step = max(hand.raise_step, hand.blind_step)
    hand.bring_in_due, hand.bring_in_unpaid = NOBODY, street.first == BRING_IN
    if hand.bring_in_unpaid:
        # If the low card is all in, those after it may fold or bring it in (TDA RP-10-E).
        hand.bet = hand.bring_in
        hand.bring_in_due = first
        if hand.bring_in >= hand.raise_step:  # there is nothing to complete: it is the first bet
            hand.raise_base, hand.raises = hand.bring_in, 1
    if not street.betting or (rules.pot_cap and hand.bet == 0 and capped_bet(hand) <= 0):
        hand.phase = ROUND_OVER
        return
    if several(hand.active):
        hand.first_to_show = first
    pass_turn(hand, first - 1 if first else MAX_SEATS)


@kernel(inline=True)
def finish_dealing(hand: Hand) -> None:
    """Go on to the betting, once a street's cards have been dealt."""
    if several(hand.active) or hand.street == 0:
        start_betting(hand, first_to_act(hand))
    else:  # nobody is left to bet against
        hand.phase = ROUND_OVER


@kernel
def end_round(hand: Hand) -> None:
    """After a round of betting, go on to the next street, the showdown or a carried pot."""
    if hand.bet:
        return_uncalled(hand)
    if several(hand.live) and pot_is_carried(hand):
        carry_pot(hand)
    elif not several(hand.live) or hand.street == hand.rules.street_count - 1:
        hand.phase = SHOWDOWN
    else:
        if hand.recording and not several(hand.active) and hand.street >= hand.rules.last_draw:
            show_hands(hand)  # the betting is over for good
        hand.street += 1
        hand.bet = hand.raises = 0
        start_street(hand)


@kernel
def proceed(hand: Hand) -> None:
    """Do the dealer's work, until a player must decide or the hand is over."""
    while hand.phase >= DEALING:
        if hand.phase == ROUND_OVER:
            end_round(hand)
        if hand.phase == DEALING:
            deal(hand)
            finish_dealing(hand)
        if hand.phase == SHOWDOWN:
            settle(hand)


@kernel(inline=True)
def act(hand: Hand, code: int) -> int:
    """Apply an action for the seat whose turn it is.

    Returns the kind of move. If that is ILLEGAL, nothing has changed.
    """
    return bet(hand, code) if hand.phase == BETTING else draw(hand, code)
