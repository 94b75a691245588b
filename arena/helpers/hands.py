"""Helpers on the cards that you hold."""

from pathlib import Path
from typing import Any

from arena.bot.action import Action
from arena.bot.card import ALL_RANKS, EVERY_SUIT, SUIT_BITS
from arena.bot.view import View
from arena.bot.view_record import HOLDEM, ViewRecord
from arena.cards import ranges
from arena.cards.drawing import choose_discards, draws_after
from arena.cards.high import (
    FULL_HOUSE,
    STRAIGHT,
    category_of,
    ranks_held,
    straight_fillers,
    suit_ranks,
)
from arena.cards.low import LOW_CEILING
from arena.cards.preflop import chart_cell, holdem_equity, holdem_percentile
from arena.cards.range_weights import (
    LONGEST,
    PARAMETER_WORDS,
    ROW_COUNT,
    ROW_WORDS,
    ROWS,
    UNKNOWN_PERCENTILE,
    RangeWords,
    check_hand_size,
    range_words,
    weight_in_range,
)
from arena.cards.rankings import BADUGI, is_high, rank_hand
from arena.cards.starting import starting_percentile
from arena.errors import InputError, brief
from arena.helpers.betting import roll
from arena.helpers.helper import helper, record_of
from arena.jit.decorator import accept_text, kernel
from arena.jit.intrinsics import count_bits


@kernel
def own_cards(view: ViewRecord) -> int:
    return view.hole | view.up_cards[view.seat]


@kernel
def unseen_cards(view: ViewRecord) -> int:
    seen = view.hole | view.board
    for seat in range(view.seats):
        seen |= view.up_cards[seat]
    return view.rules.deck & ~seen


@helper
def is_holdem(view: ViewRecord) -> bool:
    """Whether the game is hold'em with the usual 52 cards."""
    return view.game == HOLDEM and view.rules.wild == 0 and count_bits(view.rules.deck) == 52


@helper
def has_card(view: ViewRecord, rank: int, suit: int) -> bool:
    """Whether you hold this card. Ranks are 2 to 14; suits 0 to 3 are c, d, h and s."""
    return 2 <= rank <= 14 and 0 <= suit <= 3 and own_cards(view) >> (16 * suit + rank - 2) & 1 != 0


@helper
def hand_rank(view: ViewRecord) -> int:
    """Your best hand so far, in this game's ranking. The better hand is the larger number."""
    return rank_hand(view.rules, view.rules.ranking, own_cards(view), view.board)


@helper
def hand_category(view: ViewRecord) -> int:
    """HIGH_CARD, ONE_PAIR and so on. In badugi, the number of cards that play."""
    value = hand_rank(view)
    if view.rules.ranking == BADUGI:
        return value >> 13
    return category_of(value if is_high(view.rules.ranking) else LOW_CEILING - value)


@kernel(separate=True)
def percentile_in_any_game(view: ViewRecord) -> float:
    return starting_percentile(view.rules, own_cards(view))


@helper
def preflop_percentile(view: ViewRecord) -> float:
    """The share of starting hands as good as yours or better: 0.005 for aces, 1 for the worst."""
    return holdem_percentile(view.hole) if is_holdem(view) else percentile_in_any_game(view)


@helper
def chart_index(view: ViewRecord) -> int:
    """Your hand's place in a 13 by 13 chart, row by row: 0 for AA, 1 for AKs, 13 for AKo and 168
    for 22. It is -1 outside hold'em."""
    return 13 * 13 - 1 - chart_cell(view.hole) if is_holdem(view) else -1


@helper
def equity_against(view: ViewRecord, width: float) -> float:
    """Your starting hand's all-in equity against the best `width` of hands (0.2 for 20%).

    From a table in hold'em. In other games it is a rough guess from the two percentiles.
    """
    if is_holdem(view):
        return holdem_equity(view.hole, width)
    percentile = preflop_percentile(view)
    return 0.25 + 0.5 * width / (width + 2 * percentile)


@helper
def weight_in_words(view: ViewRecord, words: RangeWords) -> float:
    if len(words) < ROWS or len(words) < ROWS + words[ROW_COUNT] * ROW_WORDS:
        raise ValueError("a range must be a constant, or a parameter whose default is a range")
    if words[LONGEST] > view.rules.hole_cards:
        raise ValueError("the range has a hand of more cards than this game deals")
    return weight_in_range(view.rules, words, own_cards(view), UNKNOWN_PERCENTILE)


@kernel
def is_in_words(view: ViewRecord, words: RangeWords) -> bool:
    weight = weight_in_words(view, words)
    return weight == 1 or (weight > 0 and roll(view) < weight)


def range_weight(view: View | ViewRecord, hands: Any) -> float:
    """Your hand's weight in a range such as "TT+,AK:0.5": from 0 if it is not in it, up to 1.

    In a compiled bot the range is a constant, or a parameter whose default is a range.
    """
    if not isinstance(hands, str) and getattr(hands, "shape", None) != (PARAMETER_WORDS,):
        raise InputError(f'hands = {brief(hands)}: is not a range such as "AKs,TT+"')
    words: Any = range_words(hands) if isinstance(hands, str) else hands
    if isinstance(hands, str) and words[LONGEST] > 2:
        record: Any = record_of(view) if isinstance(view, View) else view
        check_hand_size(hands, int(record["rules"]["hole_cards"]))
    return weight_in_words(view, words)


def in_range(view: View | ViewRecord, hands: Any) -> bool:
    """Whether your hand is in a range such as "AKs,TT+", "AAxx" or "15%".

    A hand whose weight is below 1 is in it that often, by a draw from the bot's own stream.
    """
    weight = range_weight(view, hands)
    return weight == 1 or (weight > 0 and roll(view) < weight)


_SOURCES = [
    Path(ranges.__file__).with_name(name)
    for name in ("ranges.py", "range_terms.py", "range_weights.py", "preflop.csv")
]
accept_text(range_weight, weight_in_words, range_words, _SOURCES)
accept_text(in_range, is_in_words, range_words, _SOURCES)


@kernel
def promising_cards(cards: int) -> int:
    """With no wild cards, only these can complete a straight, a flush, a full house or quads."""
    held, pairs, trips, _ = ranks_held(cards)
    ranks = straight_fillers(held) | (held if trips or count_bits(pairs) > 1 else 0)
    promising = ranks * EVERY_SUIT
    for suit in range(4):
        promising |= (count_bits(suit_ranks(cards, suit)) >= 4) * ALL_RANKS << suit * SUIT_BITS
    return promising


@kernel(separate=True)
def count_outs(view: ViewRecord) -> int:
    rules, cards, board = view.rules, own_cards(view), view.board
    to_board = count_bits(board) < rules.board_cards
    if not (to_board or count_bits(cards) < rules.hole_cards) or not is_high(rules.ranking):
        return 0
    now = category_of(rank_hand(rules, rules.ranking, cards, board))
    if now >= FULL_HOUSE:
        return 0
    count, unseen = 0, unseen_cards(view)
    if is_holdem(view):
        unseen &= promising_cards(cards | board)
    while unseen:
        card = unseen & -unseen
        unseen ^= card
        next_cards, next_board = (cards, board | card) if to_board else (cards | card, board)
        category = category_of(rank_hand(rules, rules.ranking, next_cards, next_board))
        if category >= STRAIGHT and category > now:
            on_board = 0 if rules.use_hole else rank_hand(rules, rules.ranking, 0, next_board)
            count += category > category_of(on_board)
    return count


@helper
def outs(view: ViewRecord) -> int:
    """Unseen cards that would lift you to a straight or better, and above what the board makes.

    A flush draw has 9 and an open-ended one 8. It is 0 in low games and with no card to come.
    """
    return count_outs(view)


@helper
def best_discard(view: ViewRecord) -> Action:
    """A sound draw: keep pairs and four-card draws for high, and the low cards for low."""
    draws_left = 1 + draws_after(view.rules, view.street)
    others = view.up_cards[view.seat] | view.board
    return Action.discard(choose_discards(view.rules, view.hole, others, draws_left))
