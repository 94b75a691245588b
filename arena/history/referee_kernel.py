"""The compiled part of the referee: it deals a record's cards, and hands its actions to the engine.

A function that can refuse an action returns `ALLOWED` or the reason, which `referee` puts in words.
"""

from typing import Annotated

from arena.bot import action
from arena.bot.card import ALL_RANKS
from arena.bot.records import Array, Int8, Record, dtype_of
from arena.bot.view_record import BEST_BOARD, BRING_IN, FIXED_LIMIT, ILLEGAL, Chips, Rules
from arena.engine.betting import fold, give_turn
from arena.engine.draw import discard, start_draw
from arena.engine.hand import act, end_round, first_to_act, start_betting, start_hand
from arena.engine.showdown import settle
from arena.engine.state import (
    BETTING,
    DEALING,
    DRAWING,
    OVER,
    ROUND_OVER,
    SHOWDOWN,
    Hand,
    cards_of,
    has,
    several,
)
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, count_bits

MAX_CARDS = 32  # that are read from one action; no hand holds so many
RULES_BYTES = dtype_of(Rules).itemsize

# The kinds of action, in the order of `record.ActionKind`.
DEAL, BOARD, FOLD, CALL, POST_BRING_IN, RAISE, DISCARD, SHOW, MUCK, COMMENT = range(10)
(
    ALLOWED,
    NO_SUCH_PLAYER,
    NOT_IN_DECK,
    ALREADY_DEALT,
    NO_CARD_DUE,
    TOO_MANY_CARDS,
    NO_BOARD_DUE,
    TOO_MANY_FOR_BOARD,
    OUT_OF_TURN,
    NO_BRING_IN_DUE,
    MUST_BRING_IN,
    OPENERS_UNKNOWN,
    WRONG_SIZE,
    MAY_NOT_RAISE,
    NAMED_TWICE,
    NOT_HELD,
    UNKNOWN_NOT_HELD,
    TOO_MANY_DISCARDS,
    TOO_SOON_TO_SHOW,
    OUT_OF_HAND,
    MUST_SHOW,
) = range(21)


class HandStart(Record):
    """What a `HandRecord` says of a hand before its first action."""

    players: int
    last_blind: int
    small_bet: int
    big_bet: int
    max_bet: int
    bring_in: int
    carried: int
    dead_blind: int
    openers: int
    raise_cap: int
    play_out: int
    dead_antes: int
    online: int
    stacks: Chips
    antes: Chips
    blinds: Chips
    dues: Chips


class PackedAction(Record):
    """A `HandAction`. Each card is the length of its mask in bits, so an unknown one is 0."""

    kind: int
    player: int
    total: int
    card_count: int
    cards: Annotated[Array[Int8], MAX_CARDS]


class Replay(Record):
    """A hand, and what the referee must remember that the engine need not."""

    hand: Hand
    position: int  # how many actions have been played
    refused_cards: int  # the cards for which an action was refused
    seen: int  # every card dealt so far
    stub_size: int
    unknown: Chips  # how many of each seat's cards the record does not name
    unknown_up: int  # seats with such a card face up
    unknown_board: bool
    unopposed: int  # as a bit, a seat that may check with nobody left to bet against
    online: bool  # the hand is from a poker site, whose rules differ a little


@kernel
def start_replay(replay: Replay, rules: Rules, start: HandStart) -> None:
    """Start a hand in a zeroed `replay`, with each player in the seat of its number."""
    hand, players = replay.hand, start.players
    copy_bytes(hand.rules, rules, RULES_BYTES)
    hand.rules.antes_in_pot_limit = True  # houses differ, and this allows what either would
    hand.seats, hand.dealt, hand.button = players, (1 << players) - 1, players - 1
    hand.small_bet = hand.big_blind = start.small_bet
    hand.big_bet, hand.max_bet, hand.bring_in = start.big_bet, start.max_bet, start.bring_in
    hand.carried, hand.dead_blind = start.carried, start.dead_blind
    hand.openers, hand.raise_cap, hand.last_blind = start.openers, start.raise_cap, start.last_blind
    hand.may_carry, hand.dead_antes = start.play_out == 0, start.dead_antes != 0
    for seat in range(players):
        hand.stacks[seat], hand.dues[seat] = start.stacks[seat], start.dues[seat]
        hand.antes[seat], hand.blinds[seat] = start.antes[seat], start.blinds[seat]
    replay.stub_size, replay.online = count_bits(rules.deck), start.online != 0
    start_hand(hand)


@kernel
def card_at(move: PackedAction, index: int) -> int:
    """Return the mask of one of an action's cards, or 0 if it is unknown."""
    return 1 << move.cards[index] >> 1


@kernel
def take_card(replay: Replay, card: int) -> int:
    """Note that a card has left the stub."""
    replay.refused_cards = card
    if card & ~replay.hand.rules.deck:
        return NOT_IN_DECK
    if card & replay.seen:
        return ALREADY_DEALT
    replay.seen |= card
    return ALLOWED


@kernel
def deal_hole(replay: Replay, move: PackedAction) -> int:
    hand, seat = replay.hand, move.player
    street = hand.rules.streets[hand.street]
    if move.card_count > hand.owed[seat] or not hand.owed[seat]:
        return TOO_MANY_CARDS if hand.owed[seat] else NO_CARD_DUE
    replay.stub_size -= move.card_count
    reusable = 0
    if street.draw and replay.stub_size <= hand.street + 1:  # down to the burns: a reshuffle
        reusable = replay.seen & ~(hand.board | hand.discards[seat])
        for other in range(hand.seats):
            if has(hand.live, other):
                reusable &= ~cards_of(hand, other)
    for index in range(move.card_count):
        card = card_at(move, index)
        refusal = take_card(replay, card & ~reusable)
        if refusal:
            return refusal
        reusable &= ~card
        if hand.owed[seat] <= street.up:
            hand.up_cards[seat] |= card
            replay.unknown_up |= (card == 0) << seat
        else:
            hand.hole[seat] |= card
        replay.unknown[seat] += card == 0
        hand.owed[seat] -= 1
    return ALLOWED


@kernel
def deal_board(replay: Replay, move: PackedAction) -> int:
    hand = replay.hand
    if hand.phase != DEALING or not hand.board_owed:
        return NO_BOARD_DUE
    if move.card_count > hand.board_owed:
        return TOO_MANY_FOR_BOARD
    for index in range(move.card_count):
        card = card_at(move, index)
        refusal = take_card(replay, card)
        if refusal:
            return refusal
        replay.unknown_board |= card == 0
        hand.board |= card
    replay.stub_size -= move.card_count
    hand.board_owed -= move.card_count
    return ALLOWED


@kernel
def allow_double_bet(hand: Hand, total: int) -> None:
    """Let a raise on stud's fourth street be a big bet, if somebody shows a pair."""
    fourth = hand.street == 1 and hand.rules.streets[1].first == BEST_BOARD
    if not fourth or total <= hand.raise_base + hand.raise_step or not hand.big_bet:
        return
    for seat in range(hand.seats):
        cards = hand.up_cards[seat]
        ranks = (cards | cards >> 16 | cards >> 32 | cards >> 48) & ALL_RANKS
        if has(hand.live, seat) and count_bits(ranks) < count_bits(cards):
            hand.raise_step = hand.big_bet
    give_turn(hand, hand.seat)


@kernel
def allow_completion(hand: Hand, total: int) -> None:
    """Let a short all-in be raised to a whole bet, as sites do, even by a player who checked."""
    seat, step, fixed = hand.seat, hand.raise_step, hand.rules.betting == FIXED_LIMIT
    if hand.street and not hand.raises:
        hand.acted &= ~(1 << seat)
        give_turn(hand, seat)
    completes = total % step == 0 if fixed else hand.bet < step <= total
    can_pay = total <= hand.bets[seat] + hand.stacks[seat]
    if hand.can_raise and completes and can_pay and hand.bet < total <= hand.bet + step:
        hand.min_raise_to = min(hand.min_raise_to, total)
        hand.max_raise_to = max(hand.max_raise_to, total)


@kernel
def play_bet(replay: Replay, move: PackedAction) -> int:
    """Play a fold, a call, a bring-in or a raise."""
    hand, seat, kind = replay.hand, move.player, move.kind
    if hand.phase != BETTING or hand.seat != seat:
        return OUT_OF_TURN
    if kind == RAISE and hand.bring_in_unpaid and hand.raises and move.total == hand.bring_in:
        kind = POST_BRING_IN
    if kind == POST_BRING_IN and not hand.bring_in_unpaid:
        return NO_BRING_IN_DUE
    if kind in (FOLD, CALL) and hand.bring_in_due == seat:
        return MUST_BRING_IN
    if kind == RAISE and replay.unknown[seat] and hand.openers and hand.pot_opener < 0:
        return OPENERS_UNKNOWN
    if kind == RAISE and replay.online:
        allow_double_bet(hand, move.total)
        allow_completion(hand, move.total)
    code = action.FOLD if kind == FOLD else action.CALL
    if act(hand, action.RAISE_TO | move.total if kind == RAISE else code) == ILLEGAL:
        return WRONG_SIZE if hand.can_raise else MAY_NOT_RAISE
    return ALLOWED


@kernel
def fold_needlessly(hand: Hand, seat: int) -> None:
    """Fold a player who had nothing to call. Such a fold stands (TDA 60)."""
    fold(hand, seat)
    hand.owed[seat] = 0
    if not several(hand.live):
        hand.phase = SHOWDOWN
    elif hand.phase == DRAWING:
        start_draw(hand)  # again, without this player


@kernel
def is_folded_while_all_in(replay: Replay, move: PackedAction) -> bool:
    """A site folds a player who sits out, even one whom a blind or an ante has put all in."""
    hand = replay.hand
    all_in = has(hand.live & ~hand.active, move.player)
    return replay.online and move.kind == FOLD and all_in and several(hand.live)


@kernel
def named_cards(move: PackedAction) -> tuple[int, int]:
    """Return the mask of the cards that an action names, and how many it leaves unknown."""
    named, unnamed = 0, 0
    for index in range(min(move.card_count, MAX_CARDS)):
        named |= card_at(move, index)
        unnamed += move.cards[index] == 0
    return named, unnamed


@kernel
def reveal(replay: Replay, move: PackedAction) -> int:
    """Match named cards to a player's hand, taking new ones to be its unknown cards."""
    hand, seat = replay.hand, move.player
    named, unnamed = named_cards(move)
    if count_bits(named) + unnamed < move.card_count:
        return NAMED_TWICE
    new = named & ~cards_of(hand, seat)
    if count_bits(new) > replay.unknown[seat]:
        replay.refused_cards = new
        return NOT_HELD
    replay.unknown[seat] -= count_bits(new)
    hand.hole[seat] |= new
    for index in range(move.card_count):
        refusal = take_card(replay, card_at(move, index) & new)
        if refusal:
            return refusal
    return ALLOWED


@kernel
def play_discard(replay: Replay, move: PackedAction) -> int:
    hand, seat = replay.hand, move.player
    if hand.phase != DRAWING or hand.seat != seat:
        return OUT_OF_TURN
    refusal = reveal(replay, move)
    if refusal:
        return refusal
    named, unnamed = named_cards(move)
    if unnamed > replay.unknown[seat]:
        return UNKNOWN_NOT_HELD
    if discard(hand, named, unnamed) == ILLEGAL:
        return TOO_MANY_DISCARDS
    replay.unknown[seat] -= unnamed
    return ALLOWED


@kernel
def show_or_muck(replay: Replay, move: PackedAction) -> int:
    hand, seat = replay.hand, move.player
    all_in = hand.phase != BETTING and not several(hand.active)
    if hand.phase != SHOWDOWN and hand.phase != OVER and not all_in:
        return TOO_SOON_TO_SHOW
    if not has(hand.live, seat):
        return OUT_OF_HAND
    if move.kind == SHOW:
        return reveal(replay, move)
    if several(hand.live):
        if hand.active != hand.live:
            return MUST_SHOW
        hand.live &= ~(1 << seat)
        hand.active &= ~(1 << seat)
    return ALLOWED


@kernel
def play_action(replay: Replay, move: PackedAction) -> int:
    kind, seat = move.kind, move.player
    unopposed, replay.unopposed = replay.unopposed, 0
    if kind == BOARD:
        return deal_board(replay, move)
    if seat < 0 or seat >= replay.hand.seats:
        return NO_SUCH_PLAYER
    if kind == DEAL:
        return deal_hole(replay, move)
    if kind == DISCARD:
        return play_discard(replay, move)
    if kind in (SHOW, MUCK):
        return show_or_muck(replay, move)
    if is_folded_while_all_in(replay, move):
        replay.unopposed = unopposed
    elif kind == RAISE or not has(unopposed, seat):
        return play_bet(replay, move)
    if kind == FOLD:
        fold_needlessly(replay.hand, seat)
    return ALLOWED


@kernel
def opening_seat(replay: Replay, moves: Array[PackedAction]) -> int:
    """Return who opens the betting. If unknown up cards decide that, trust the record.

    A site is trusted too where houses differ: on equal boards, and on who brings it in for a player
    who is all in.
    """
    hand = replay.hand
    first, by_rule = hand.rules.streets[hand.street].first, first_to_act(hand)
    unknown = replay.unknown_up & hand.live != 0
    if first in (BRING_IN, BEST_BOARD) and (unknown or replay.online):
        for index in range(replay.position, len(moves)):
            seat = moves[index].player
            if moves[index].kind != DEAL and 0 <= seat < hand.seats and has(hand.live, seat):
                stands_in = moves[index].kind == POST_BRING_IN and not has(hand.active, by_rule)
                return seat if unknown or first == BEST_BOARD or stands_in else by_rule
    return by_rule


@kernel
def move_on(replay: Replay, moves: Array[PackedAction]) -> None:
    """End and start rounds of betting, until the hand waits for the record's next action."""
    hand = replay.hand
    while True:
        if hand.phase == ROUND_OVER:
            if count_bits(hand.active) == 1 and several(hand.live):
                replay.unopposed |= hand.to_act & hand.active
            end_round(hand)
            continue
        owed = hand.board_owed
        for seat in range(hand.seats):
            owed += hand.owed[seat]
        if hand.phase != DEALING or owed:
            return
        start_betting(hand, opening_seat(replay, moves))


@kernel
def play_actions(replay: Replay, moves: Array[PackedAction], end: int) -> int:
    """Play on until `end` actions have been played, or the last one played was refused."""
    while replay.position < min(end, len(moves)):
        move = moves[replay.position]
        replay.position += 1
        if move.kind != COMMENT:
            refusal = play_action(replay, move)
            if refusal:
                return refusal
            move_on(replay, moves)
    return ALLOWED


@kernel
def finish_replay(replay: Replay) -> bool:
    """Award the pots if that can be done, and say whether the hand is over."""
    hand = replay.hand
    if hand.phase == SHOWDOWN:
        if several(hand.live):
            known, deepest, deepest_known = 0, 0, -1
            for seat in range(hand.seats):
                if has(hand.live, seat):
                    deepest = max(deepest, hand.committed[seat])
                    if not replay.unknown[seat]:
                        known |= 1 << seat
                        deepest_known = max(deepest_known, hand.committed[seat])
            if replay.unknown_board or deepest_known < deepest:
                return False  # every pot needs a hand that can be seen to win it
            hand.live &= known  # a hand that nobody has seen cannot win
            hand.active &= known
        settle(hand)
    return hand.phase == OVER
