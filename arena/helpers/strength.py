"""Helpers on how likely you are to win."""

from arena.bot.records import Array
from arena.bot.view_record import MAX_SEATS, Rng, Rules, ViewRecord
from arena.cards.drawing import draws_after, find_discards
from arena.cards.high import (
    FLUSH,
    FULL_HOUSE,
    STRAIGHT,
    category_of,
    rank_high,
    ranks_held,
    suit_ranks,
    top,
)
from arena.cards.lookahead import random_deals
from arena.cards.preflop import holdem_equity
from arena.cards.rankings import rank_hand, rank_many
from arena.cards.showdowns import best_hands, pot_share
from arena.cards.streams import random_cards
from arena.engine.state import has, next_seat
from arena.helpers.hands import is_holdem, own_cards, unseen_cards
from arena.helpers.helper import helper
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, highest_bit, scratch
from arena.jit.vectors import WIDE_VECTORS

STRENGTH_SAMPLES = 48
seat_ints, sample_ints = scratch(int, MAX_SEATS), scratch(int, STRENGTH_SAMPLES)


@kernel(inline=True)
def fill_up(rng: Rng, cards: int, size: int, stub: int) -> int:
    """Add random cards to make `size`, or as many as the stub has."""
    return cards | random_cards(rng, stub, min(size - count_bits(cards), count_bits(stub)))


@kernel(separate=True)
def play_draws(rules: Rules, rng: Rng, cards: int, fixed: int, stub: int, draws: int) -> int:
    """A hand after some draws. The `fixed` cards play with it, but cannot be thrown."""
    size = count_bits(cards)
    for left in range(draws, 0, -1):
        discards = find_discards(rules, cards & ~fixed, fixed, left)
        if count_bits(discards) > count_bits(stub & ~cards):
            break
        stub &= ~cards
        cards = fill_up(rng, cards ^ discards, size, stub)
    return cards


@kernel(separate=True)
def imagine_drawer(view: ViewRecord, seat: int, stub: int) -> int:
    """Sample an opponent's final hand in a draw game.

    The fewer cards it last took, the better it is likely to be.
    """
    rules, showing = view.rules, view.up_cards[seat]
    tries = 1
    if view.street and not view.drawing:  # with three draws, taking one card is nothing special
        tries = 4 if view.drawn[seat] == 0 else 1 + (view.drawn[seat] == 1 and rules.last_draw == 1)
    best, best_value, draws = 0, -1, draws_after(rules, 0)
    for _ in range(tries):
        cards = fill_up(view.seat_rng, showing, rules.hole_cards, stub)
        cards = play_draws(rules, view.seat_rng, cards, showing | view.board, stub, draws)
        value = rank_hand(rules, rules.ranking, cards, view.board) if tries > 1 else 0
        best ^= (best ^ cards) * (value > best_value)
        best_value = max(best_value, value)
    return best


@kernel(inline=True)
def imagine_own_cards(view: ViewRecord, stub: int) -> tuple[int, int, int, int]:
    """Sample the final board and your final hand. Also return a hand's size, and the stub left."""
    rules, rng = view.rules, view.seat_rng
    board = fill_up(rng, view.board, rules.board_cards, stub)
    size = rules.hole_cards - (count_bits(board) - rules.board_cards)  # stud's last may be shared
    cards = fill_up(rng, own_cards(view), size, stub & ~board)
    stub &= ~board & ~cards
    if rules.last_draw:
        draws = draws_after(rules, view.street) + view.drawing
        cards = play_draws(rules, rng, cards, view.up_cards[view.seat] | view.board, stub, draws)
    return board, cards, size, stub & ~cards


@kernel(inline=True)
def imagine_rival(view: ViewRecord, seat: int, size: int, stub: int) -> int:
    """Sample an opponent's final hand. It is 0 if the cards run out, as at a full stud table."""
    if count_bits(stub | view.up_cards[seat]) < size:
        return 0
    if view.rules.last_draw:
        return imagine_drawer(view, seat, stub)
    return fill_up(view.seat_rng, view.up_cards[seat], size, stub)


@kernel(separate=True)
def share_of_one_deal(view: ViewRecord, rivals: int, stub: int) -> float:
    """Your share of the pot against the seats in `rivals`, with unseen cards dealt at random."""
    rules, hands, count = view.rules, seat_ints(), 1
    board, hands[0], size, stub = imagine_own_cards(view, stub)
    for seat in range(view.seats):
        if has(rivals, seat):
            hands[count] = imagine_rival(view, seat, size, stub)
            stub &= ~hands[count]
            count += hands[count] != 0
    high = best_hands(rules, rules.ranking, hands[:count], board)
    low = best_hands(rules, rules.low_ranking, hands[:count], board) if rules.low_ranking else 0
    return pot_share(high, low, 0) if high else 0.0


@helper
def sampled_equity(view: ViewRecord, samples: int = 200) -> float:
    """Your mean share of the pot if everybody still in had random hidden cards and called down."""
    if samples < 1:
        raise ValueError("sampled_equity needs at least one sample")
    rivals, stub = view.live & ~(1 << view.seat), unseen_cards(view)
    total = 0.0
    for _ in range(samples):
        total += share_of_one_deal(view, rivals, stub)
    return total / samples


@kernel
def imagine_together(
    view: ViewRecord,
    rivals: int,
    stub: int,
    boards: Array[int],
    own: Array[int],
    theirs: Array[int],
) -> bool:
    """Deal all the samples of `sampled_strength` at once, and say whether that could be done.

    It can if each takes the same cards: some for either the board or you, and some for a rival.
    """
    rules, cards, seat = view.rules, own_cards(view), view.seat
    to_board = rules.board_cards - count_bits(view.board)
    to_you = rules.hole_cards - count_bits(cards)
    if rules.last_draw or rivals == 0 or min(to_board, to_you) != 0:
        return False
    showing = count_bits(view.up_cards[next_seat(rivals, seat)])
    for other in range(view.seats):
        if has(rivals, other) and count_bits(view.up_cards[other]) != showing:
            return False
    hidden = rules.hole_cards - showing
    if not 0 < hidden <= count_bits(stub) - to_board - to_you:
        return False
    random_deals(view.seat_rng, stub, to_board + to_you, hidden, own, theirs)
    for i in range(len(own)):
        seat = next_seat(rivals, seat)
        boards[i] = view.board | (own[i] if to_board else 0)
        own[i] = cards | (own[i] if to_you else 0)
        theirs[i] |= view.up_cards[seat]
    return True


@kernel(inline=True)
def half_pots(mine: int, theirs: int) -> int:
    """Return 2 for a win, 1 for a tie, and 0 for a loss or a hand that does not qualify."""
    return (mine > 0) * ((mine > theirs) + int(mine >= theirs))


@kernel(separate=True)
def sampled_strength(view: ViewRecord) -> float:
    """Sample your heads-up equity against the last aggressor, or else each opponent in turn.

    It is the mean of `share_of_one_deal`, but dealing everything before any ranking is faster.
    """
    rules, rivals, stub = view.rules, view.live & ~(1 << view.seat), unseen_cards(view)
    if view.aggressor >= 0 and has(rivals, view.aggressor):
        rivals = 1 << view.aggressor
    boards, own, theirs, seat = sample_ints(), sample_ints(), sample_ints(), view.seat
    if not (WIDE_VECTORS and imagine_together(view, rivals, stub, boards, own, theirs)):
        for i in range(STRENGTH_SAMPLES):
            seat = next_seat(rivals, seat)
            boards[i], own[i], size, left = imagine_own_cards(view, stub)
            theirs[i] = imagine_rival(view, seat, size, left) if rivals else 0
    own_high, their_high = sample_ints(), sample_ints()
    own_low, their_low = own_high, their_high  # without a low, both halves go the same way
    rank_many(rules, rules.ranking, own, boards, own_high)
    rank_many(rules, rules.ranking, theirs, boards, their_high)
    if rules.low_ranking:
        own_low, their_low = sample_ints(), sample_ints()
        rank_many(rules, rules.low_ranking, own, boards, own_low)
        rank_many(rules, rules.low_ranking, theirs, boards, their_low)
    quarters = 0
    for i in range(STRENGTH_SAMPLES):
        dealt = theirs[i] != 0
        rival_high, rival_low = their_high[i] * dealt, their_low[i] * dealt
        high = half_pots(own_high[i], rival_high)
        low = half_pots(own_low[i], rival_low) + high * (own_low[i] | rival_low == 0)
        quarters += (high + low) * (own_high[i] | rival_high != 0)
    return quarters / (4 * STRENGTH_SAMPLES)


@kernel
def board_threats(board: int) -> tuple[float, float, int]:
    """How much a flush and a straight are to be feared, and the board's longest suit."""
    longest, ranks = 0, ranks_held(board)[0]
    for suit in range(1, 4):
        if count_bits(suit_ranks(board, suit)) > count_bits(suit_ranks(board, longest)):
            longest = suit
    run, connected = ranks << 1 | ranks >> 12, 0
    for bottom in range(10):
        connected = max(connected, count_bits(run >> bottom & 0b11111))
    suited = count_bits(suit_ranks(board, longest))
    flush = 0.28 if suited >= 4 else 0.04 if suited == 3 else 0.0
    return flush, 0.16 if connected >= 4 else 0.02 if connected == 3 else 0.0, longest


@kernel
def pair_strength(hole: int, board: int) -> float:
    """Estimate the strength of trips or worse, by what the hole cards add to the board."""
    own, pocket, _, _ = ranks_held(hole)
    shared = ranks_held(board)[0]
    _, pairs, trips, _ = ranks_held(hole | board)
    hit = pairs & own
    if hit == 0:
        return (
            0.12 + 0.3 * (highest_bit(own) / 12) ** 2 + 0.06 * highest_bit(own ^ top(own) | 1) / 12
        )
    kicker = highest_bit(own & ~hit | 1) / 12
    if trips & own:
        return 0.95 if pocket else 0.89 + 0.05 * kicker
    overcards = count_bits(shared & -(top(hit) << 1))
    if count_bits(hit) == 2:
        return 0.92 - 0.03 * overcards
    if overcards == 0:
        return 0.78 + 0.1 * highest_bit(own) / 12 if pocket else 0.77 + 0.1 * kicker
    return 0.77 - 0.08 * min(overcards, 3) + 0.03 * kicker


@kernel(separate=True)
def holdem_strength(hole: int, board: int) -> float:
    """Estimate a made hold'em hand's equity against one random hand."""
    value = rank_high(hole | board)
    category = category_of(value)
    flush, straight, suit = board_threats(board)
    paired = 0.03 * count_bits(ranks_held(board)[1])
    if category < STRAIGHT:
        return pair_strength(hole, board) * (1 - flush - straight - paired)
    if value == rank_high(board):
        return 0.45
    if category >= FULL_HOUSE:
        return 0.99 - 2 * paired
    if category == FLUSH:
        best = top(suit_ranks(hole, suit))
        better = count_bits(~suit_ranks(hole | board, suit) & 0x1FFF & -(best << 1))
        return 0.99 - paired - better * flush / 8
    return 0.97 - paired - flush - straight / 2


@helper
def hand_strength(view: ViewRecord) -> float:
    """Roughly your equity against one random hand.

    After the flop in hold'em it is a fast rule of thumb for the made hand (top pair is about 0.8).
    In other games it is a small sample.
    """
    if not is_holdem(view):
        return sampled_strength(view)
    return holdem_strength(view.hole, view.board) if view.board else holdem_equity(view.hole, 1.0)
