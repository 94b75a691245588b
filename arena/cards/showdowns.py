"""How often hands win: over every way that the cards can fall, or over a sample of them."""

from arena.bot.records import Array
from arena.bot.view_record import MAX_SEATS, Rng, Rules
from arena.cards.range_sampler import try_hands
from arena.cards.rankings import rank_hand
from arena.cards.streams import random_cards
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, scratch

# The totals kept for each player: pot shares, their squares, pots won whole, and pots shared.
SHARES, SQUARES, WINS, TIES, TOTALS = range(5)

seat_ints = scratch(int, MAX_SEATS + 1)
card_ints = scratch(int, 64)


@kernel
def best_hands(rules: Rules, ranking: int, hands: Array[int], board: int) -> int:
    """The players with the best hand, a bit each. Nobody, if no hand qualifies."""
    winners, best = 0, 1
    for player in range(len(hands)):
        value = rank_hand(rules, ranking, hands[player], board)
        winners = (winners if value <= best else 0) | (value >= best) << player
        best = max(best, value)
    return winners


@kernel
def pot_share(high: int, low: int, player: int) -> float:
    share = (high >> player & 1) / count_bits(high)
    return (share + (low >> player & 1) / count_bits(low)) / 2 if low else share


@kernel
def count_showdown(
    rules: Rules, hands: Array[int], board: int, weight: float, totals: Array[float]
) -> None:
    """Add one showdown to each player's `totals`."""
    high = best_hands(rules, rules.ranking, hands, board)
    low = best_hands(rules, rules.low_ranking, hands, board) if rules.low_ranking else 0
    for player in range(len(hands)):
        share = pot_share(high, low, player)
        totals[TOTALS * player + SHARES] += weight * share
        totals[TOTALS * player + SQUARES] += weight * share * share
        totals[TOTALS * player + WINS] += weight * (share == 1)
        totals[TOTALS * player + TIES] += weight * ((share > 0) & (share < 1))


@kernel(separate=True)
def count_every_deal(
    rules: Rules, known: Array[int], board: int, stub: int, weight: float, totals: Array[float]
) -> None:
    """Fill up the hands and the board from `stub` in every possible way."""
    players = len(known)
    piles = seat_ints()  # the hands, then the board
    owner, chosen, missing = card_ints(), card_ints(), 0
    for pile in range(players + 1):
        piles[pile] = known[pile] if pile < players else board
        for _ in range(
            (rules.hole_cards if pile < players else rules.board_cards) - count_bits(piles[pile])
        ):
            owner[missing] = pile
            missing += 1
    hands = piles[:players]
    if missing == 0:
        count_showdown(rules, hands, board, weight, totals)
        return
    # An odometer. Within a pile the cards go up, so that each set is counted once.
    depth, above = 0, 0
    while depth >= 0:
        choices = stub & -(above << 1) if above else stub
        card = choices & -choices
        if card and depth == missing - 1:
            piles[owner[depth]] ^= card
            count_showdown(rules, hands, piles[players], weight, totals)
            piles[owner[depth]] ^= card
            above = card
        elif card:
            piles[owner[depth]] ^= card
            stub, chosen[depth] = stub ^ card, card
            depth += 1
            above = card if owner[depth] == owner[depth - 1] else 0
        else:
            depth -= 1
            if depth >= 0:
                above = chosen[depth]
                piles[owner[depth]] ^= above
                stub ^= above


@kernel(separate=True)
def count_sampled_deals(
    rules: Rules,
    masks: Array[int],
    sums: Array[float],
    starts: Array[int],
    board: int,
    stub: int,
    tries: int,
    rng: Rng,
    totals: Array[float],
) -> int:
    """Add random showdowns to `totals`, and return how many were added.

    The players' hands come from a `SeatRanges`. A try in which two players hold the same card is
    dropped whole, which keeps the odds right.
    """
    players, kept = len(starts) - 1, 0
    hands = seat_ints()[:players]
    for _ in range(tries):
        if not try_hands(masks, sums, starts, rng, hands):
            continue
        left = stub
        for player in range(players):
            left &= ~hands[player]
        for player in range(players):
            hands[player] |= random_cards(rng, left, rules.hole_cards - count_bits(hands[player]))
            left &= ~hands[player]
        shared = board | random_cards(rng, left, rules.board_cards - count_bits(board))
        count_showdown(rules, hands, shared, 1.0, totals)
        kept += 1
    return kept
