"""Features of the cards: your hand, the board, the cards showing, and a draw."""

import math

from arena import helpers
from arena.bot.card import ALL_RANKS, EVERY_SUIT, SUIT_BITS
from arena.bot.records import Array, Float32
from arena.bot.view_record import ViewRecord
from arena.cards.high import (
    FIVE_OF_A_KIND,
    RANK_BITS,
    category_of,
    main_ranks,
    rank_by_pairs,
    ranks_held,
    straight_fillers,
    suit_ranks,
    top,
    top_few,
)
from arena.cards.low import EIGHT_AND_BELOW, aces_low, lowest_five
from arena.cards.preflop import holdem_equity, holdem_percentile
from arena.cards.rankings import BOTH_JOKERS, ace_is_low, is_high, rank_hand
from arena.cards.starting import starting_percentile
from arena.encoding.compact.strength import holdem_shares_beaten, sampled_shares
from arena.encoding.compact.suits import first_board_cards
from arena.encoding.numbers import RANKS, against, top_card
from arena.encoding.plan import DRAW_CARD_WIDTH, SHAPE_WIDTH, CompactStarts
from arena.helpers.hands import own_cards
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, highest_bit, lowest_bit

RANGE_WIDTHS = (1.0, 0.3, 0.08)  # shares of all starting hands
RAREST = 1e-3  # a share of better hands below this counts as none


@kernel(inline=True)
def height(ranks: int) -> float:
    """Return the highest of some ranks as a number: 1/13 for a deuce, 1 for an ace, 0 for none."""
    return highest_bit((ranks & ALL_RANKS) << 1 | 1) / RANKS


@kernel
def put_ranks(out: Array[Float32], start: int, cards: int) -> None:
    """Add a quarter for each card at its rank."""
    cards &= ~BOTH_JOKERS
    while cards:
        out[start + lowest_bit(cards) % SUIT_BITS] += 0.25
        cards &= cards - 1


@kernel
def longest_suit(cards: int) -> int:
    longest = 0
    for suit in range(4):
        longest = max(longest, count_bits(suit_ranks(cards, suit)))
    return longest


@kernel
def most_to_a_straight(ranks: int) -> int:
    run, most = ranks << 1 | ranks >> 12, 0
    for bottom in range(10):
        most = max(most, count_bits(run >> bottom & 0b11111))
    return most


@kernel
def put_shape(out: Array[Float32], start: int, cards: int) -> None:
    """Write SHAPE_WIDTH numbers on some cards: their top two ranks, pairs, suits and straights."""
    ranks, pairs, trips, _ = ranks_held(cards)
    out[start], out[start + 1] = height(ranks), height(pairs or ranks ^ top(ranks))
    out[start + 2] = min(count_bits(pairs) + 2 * count_bits(trips), 4) / 4
    out[start + 3] = min(longest_suit(cards), 5) / 5
    out[start + 4] = most_to_a_straight(ranks) / 5


@kernel
def nuttiness(share_beaten: float) -> float:
    """Spread out the top of the scale, where the second-best hand differs from the best."""
    return math.log(max(1 - share_beaten, RAREST)) / math.log(RAREST)


@kernel(separate=True)
def put_other_strength(
    at: CompactStarts, view: ViewRecord, rival: int, out: Array[Float32]
) -> None:
    """Write the strength of a hand in any game but hold'em. It changes the view's random stream."""
    if view.street == 0 or view.rules.last_draw:
        out[at.starting_hand] = starting_percentile(view.rules, own_cards(view))
    now, at_showdown = sampled_shares(view, rival)
    out[at.strength], out[at.strength + 1], out[at.strength + 2] = now, at_showdown, nuttiness(now)


@kernel(inline=True)
def put_holdem_strength(at: CompactStarts, view: ViewRecord, out: Array[Float32]) -> None:
    if view.board:
        share, of_made = holdem_shares_beaten(view.hole, view.board, view.rules.deck)
        out[at.strength], out[at.strength + 1] = share, of_made
        out[at.strength + 2] = nuttiness(share)
    else:
        out[at.starting_hand] = holdem_percentile(view.hole)
        for i in range(len(RANGE_WIDTHS)):
            out[at.starting_hand + 1 + i] = holdem_equity(view.hole, RANGE_WIDTHS[i])


@kernel
def put_made_hand(at: CompactStarts, view: ViewRecord, out: Array[Float32]) -> None:
    rules, cards, board = view.rules, own_cards(view), view.board
    category = helpers.hand_category(view)
    out[at.made_hand] = min(max(category, 0), FIVE_OF_A_KIND) / FIVE_OF_A_KIND
    if is_high(rules.ranking):
        value, on_board = rank_hand(rules, rules.ranking, cards, board), rank_by_pairs(board)
        main = top(main_ranks(value) & ~main_ranks(on_board))
        out[at.made_hand + 1] = min(max(category - category_of(on_board), 0), 3) / 3
        out[at.made_hand + 2] = height(main)
        out[at.made_hand + 3] = against(count_bits(ranks_held(board)[0] & -(main << 1)), 2)
        out[at.made_hand + 4] = height(ranks_held(cards)[0] & value & ALL_RANKS)
    out[at.wild_cards] = against(count_bits((cards | board) & rules.wild), 2)


@kernel
def put_draws(at: CompactStarts, view: ViewRecord, out: Array[Float32]) -> None:
    """Write the draws to flushes and straights, if there are cards to come."""
    rules, cards, board = view.rules, own_cards(view), view.board
    if view.street == rules.street_count - 1 and not view.drawing:
        return
    best = 0
    for suit in range(4):
        own, shared = suit_ranks(cards, suit), suit_ranks(board, suit)
        length = count_bits(top_few(own, rules.use_hole or RANK_BITS) | shared)
        if count_bits(own) >= max(rules.use_hole, 1) and length >= 3:
            better = count_bits(ALL_RANKS & ~shared & -(top(own) << 1))
            best = max(best, min(length, 5) << 4 | RANKS - better)
    out[at.draws], out[at.draws + 1] = best >> 4 == 3, best >> 4 == 4
    out[at.draws + 2] = (best & 15) / RANKS
    own, shared = ranks_held(cards)[0], ranks_held(board)[0]
    fillers = straight_fillers(own | shared) & ~straight_fillers(shared) & ~own & ~shared
    out[at.draws + 3] = min(count_bits(fillers), 4) / 4
    out[at.draws + 4] = most_to_a_straight(own | shared) / 5
    out[at.draws + 5] = against(count_bits(own & -(top(shared) << 1)), 2)


@kernel(separate=True)
def put_low(at: CompactStarts, view: ViewRecord, out: Array[Float32]) -> None:
    """Write how near the hand is to a low, in a game that has one."""
    rules, cards = view.rules, own_cards(view)
    ranking = rules.low_ranking or rules.ranking
    both = cards | view.board
    ranks = ranks_held(aces_low(both) if ace_is_low(ranking) else both)[0]
    out[at.low] = min(count_bits(ranks & EIGHT_AND_BELOW), 5) / 5
    out[at.low + 1] = height(lowest_five(ranks))
    out[at.low + 2] = rules.low_ranking and rank_hand(rules, ranking, cards, view.board) > 0


@kernel
def put_board(at: CompactStarts, view: ViewRecord, out: Array[Float32]) -> None:
    """Write the board's ranks and shape, and then its latest two cards after the first street's."""
    put_ranks(out, at.board_ranks, view.board)
    put_shape(out, at.board_shape, view.board)
    count = count_bits(view.board)
    for age in range(min(count - first_board_cards(view), 2)):
        card, start = view.board_order[count - 1 - age], at.board_order + 3 * age
        suit = card // SUIT_BITS if card % SUIT_BITS < RANKS else 4  # a joker matches no suit
        of_suit = (ALL_RANKS << (suit * SUIT_BITS)) * (suit < 4)
        out[start] = min(card % SUIT_BITS + 1, RANKS) / RANKS
        out[start + 1] = min(count_bits(view.board & of_suit), 5) / 5
        out[start + 2] = against(count_bits(own_cards(view) & of_suit), 1)


@kernel(separate=True)
def put_up_cards(
    at: CompactStarts, view: ViewRecord, rivals: Array[int], out: Array[Float32]
) -> None:
    """Write what you and your main rivals show, and the cards that you can no longer catch."""
    dead = 0
    for seat in range(view.seats):
        dead |= view.up_cards[seat] if seat != view.seat else 0
    put_ranks(out, at.dead_cards, dead)
    out[at.dead_cards + RANKS] = count_bits(suit_ranks(dead, 3)) / RANKS
    put_shape(out, at.showing, view.up_cards[view.seat])
    for i in range(len(rivals)):
        put_shape(out, at.showing + (i + 1) * SHAPE_WIDTH, view.up_cards[rivals[i]])


@kernel(separate=True)
def put_draw(at: CompactStarts, view: ViewRecord, room: int, out: Array[Float32]) -> None:
    """Write your earlier discards and, in a draw, up to `room` hole cards in order."""
    put_ranks(out, at.discards, view.discarded)
    out[at.discards + RANKS] = count_bits(suit_ranks(view.discarded, 3)) / RANKS
    out[at.drawing], out[at.drawing + 1] = view.drawing, view.openers / (RANKS + 1)
    if not view.drawing:
        return
    cards, thrown = view.hole, helpers.best_discard(view)
    for i in range(min(count_bits(cards), room)):
        card = top_card(cards)
        cards ^= card
        rank, suit = lowest_bit(card) % SUIT_BITS, lowest_bit(card) // SUIT_BITS
        start = at.hole_order + i * DRAW_CARD_WIDTH
        out[start] = min(rank + 1, RANKS) / RANKS
        out[start + 1] = (count_bits(view.hole & EVERY_SUIT << rank) - 1) / 3
        out[start + 2] = min(count_bits(suit_ranks(view.hole, suit)), 5) / 5
        out[start + 3] = card & view.rules.wild != 0
        out[start + 4] = card & thrown != 0  # type: ignore[operator]
