"""Setting the starting cards that a player got against those that it might have got.

Each holding has a weight: 1 for the real one, less its chance of being dealt. In hold'em the
holdings are the cells of a chart, so the mean is exact. In other games they are a sample.
"""

from typing import Annotated, Any

import numpy as np

from arena.bot.card import FULL_DECK, SUIT_BITS
from arena.bot.records import Array, Float32, Record
from arena.bot.view_record import HOLDEM
from arena.cards.preflop import EQUITIES, PERCENTILES, WIDTHS, chart_cell, holdem_percentile
from arena.cards.starting import starting_percentile
from arena.engine.state import Hand, cards_of, has
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, count_bits, lowest_bit, part, scratch, span_reader
from arena.jit.vectors import at_least, store_vector, sum_lanes, vector_loader
from arena.tournament.batch import Batch
from arena.tournament.luck.deals import PLACES, deal_ints, list_deals
from arena.tournament.luck.terms import HOLE_RNG, chips_dealt_in, one_rng, seed_rng
from arena.tournament.state import Table

GOOD, PREMIUM, CALLING_RANGE = 0.3, 0.1, 0.35  # shares of hands
EQUITY_SLOPE = 0.35  # outside hold'em: the best hand's edge over the worst
MIN_SAMPLES, MAX_SAMPLES = 24, 160
RANKS, LANES = 13, SUIT_BITS  # a row of the chart is padded to fill a vector
CHART, UNSEEN_RIVAL = RANKS * LANES, RANKS * RANKS


class Share(Record):
    """The chance that a hand is in some range and wins a showdown, and that it is in and loses."""

    wins: float
    loses: float


class Matchup(Record):
    rival_cards: int  # 0 if the rival has not looked at them
    rival_percentile: float
    play_width: float
    raise_width: float
    # By range: for the real cards, less the mean over others.
    any: Share
    good: Share
    premium: Share
    played: Share
    raised: Share


def _padded(charts: Any) -> Any:
    rows = np.reshape(charts, (-1, RANKS))
    return np.pad(rows, ((0, 0), (0, LANES - RANKS))).astype(np.float32).ravel()


def matchup_charts(equities: Any) -> Any:
    """Return a batch's `matchups`, given each cell's equity (by row) against each other cell.

    They are a chart of equities for each hand of a rival, and then one against a caller's range.
    """
    against_caller = [np.interp(CALLING_RANGE, WIDTHS, row) for row in EQUITIES]
    return _padded(np.vstack([equities.T, against_caller]))


_SUITED, _PAIRS = np.tri(RANKS, k=-1), np.eye(RANKS)
# A cell's hands number these multiples of the ways to take its two ranks, and to take them suited.
PER_WAY = _padded(_SUITED.T + _PAIRS / 2)
PER_SUITED_WAY = _padded(_SUITED - _SUITED.T - _PAIRS / 2)
CHART_PERCENTILES = _padded(PERCENTILES)
EVERY_CARD = _padded(np.ones(4 * RANKS))
ZEROS: Any = np.zeros(LANES, np.float32)

matchups_of = span_reader(Batch, "matchups", Float32)
load = vector_loader(Float32, LANES)
holding_floats, card_floats = scratch(Float32, CHART), scratch(Float32, PLACES)


@kernel
def is_holdem(hand: Hand) -> bool:
    return hand.game == HOLDEM and hand.rules.wild == 0


@kernel
def percentile(hand: Hand, cards: int) -> float:
    return holdem_percentile(cards) if is_holdem(hand) else starting_percentile(hand.rules, cards)


@kernel
def chance_in(width: float, rank: float) -> float:
    """Return the chance that a hand of some percentile is in a range of roughly this width."""
    return 1 / (1 + (rank / width) ** 4)


@kernel(inline=True)
def set_share(share: Share, chance: float, wins: float) -> None:
    share.wins, share.loses = wins, chance - wins


@kernel(separate=True)
def sum_holdings(
    matchup: Matchup,
    weights: Array[Float32],
    ranks: Annotated[Array[Float32], "readonly"],
    equities: Array[Float32],
) -> None:
    """Set a matchup's shares from each holding's weight, percentile and equity."""
    any_in = any_wins = good_in = good_wins = premium_in = premium_wins = load(ZEROS, 0)
    played_in = played_wins = raised_in = raised_wins = load(ZEROS, 0)
    per_play, per_raise = 1 / matchup.play_width**4, 1 / matchup.raise_width**4
    for start in range(0, len(weights), LANES):
        weight, rank, equity = load(weights, start), load(ranks, start), load(equities, start)
        fourth = rank * rank * (rank * rank)
        good = weight * at_least(rank * (-1 / GOOD) + 1.0, 0.0)
        premium = weight * at_least(rank * (-1 / PREMIUM) + 1.0, 0.0)
        # As in `chance_in`.
        played, raised = weight / (fourth * per_play + 1.0), weight / (fourth * per_raise + 1.0)
        any_in, any_wins = any_in + weight, any_wins + weight * equity
        good_in, good_wins = good_in + good, good_wins + good * equity
        premium_in, premium_wins = premium_in + premium, premium_wins + premium * equity
        played_in, played_wins = played_in + played, played_wins + played * equity
        raised_in, raised_wins = raised_in + raised, raised_wins + raised * equity
    set_share(matchup.any, sum_lanes(any_in), sum_lanes(any_wins))
    set_share(matchup.good, sum_lanes(good_in), sum_lanes(good_wins))
    set_share(matchup.premium, sum_lanes(premium_in), sum_lanes(premium_wins))
    set_share(matchup.played, sum_lanes(played_in), sum_lanes(played_wins))
    set_share(matchup.raised, sum_lanes(raised_in), sum_lanes(raised_wins))


@kernel(separate=True)
def weigh_chart(hole: int, stub: int, weights: Array[Float32]) -> None:
    """Give each cell of the chart its weight, when `hole` was dealt from `stub`."""
    left, gone = card_floats(), FULL_DECK & ~stub
    copy_bytes(left, EVERY_CARD, 4 * PLACES)
    while gone:
        left[lowest_bit(gone)] = 0
        gone &= gone - 1
    clubs, diamonds = load(left, 0), load(left, LANES)
    hearts, spades = load(left, 2 * LANES), load(left, 3 * LANES)
    by_rank = clubs + diamonds + hearts + spades
    each = 2 / (count_bits(stub) * (count_bits(stub) - 1))
    for rank in range(RANKS):
        club, diamond = left[rank], left[LANES + rank]
        heart, spade = left[2 * LANES + rank], left[3 * LANES + rank]
        ways = by_rank * (club + diamond + heart + spade)
        suited = clubs * club + diamonds * diamond + hearts * heart + spades * spade
        hands = ways * load(PER_WAY, LANES * rank) + suited * load(PER_SUITED_WAY, LANES * rank)
        store_vector(weights, LANES * rank, hands * -each)
    row, column = divmod(chart_cell(hole), RANKS)
    weights[LANES * row + column] += 1


@kernel(separate=True)
def sum_sampled_holdings(hand: Hand, matchup: Matchup, stub: int, stake: float) -> None:
    """Set a matchup's shares from a sample of holdings, which is larger with more at stake."""
    rng, holdings, up_cards = one_rng()[0], deal_ints(), hand.up_cards[hand.seat]
    samples = min(MIN_SAMPLES + int(3 * MAX_SAMPLES * stake / chips_dealt_in(hand)), MAX_SAMPLES)
    seed_rng(rng, hand, HOLE_RNG)
    count = list_deals(rng, up_cards, stub, count_bits(hand.hole[hand.seat]), samples, holdings)
    holdings[count] = cards_of(hand, hand.seat)
    weights = part(holding_floats(), 0, (count + LANES) & -LANES)
    ranks, equities = holding_floats(), holding_floats()
    for i in range(len(weights)):
        weights[i] = -1 / count if i < count else 1.0 if i == count else 0.0
        ranks[i] = starting_percentile(hand.rules, holdings[i]) if i <= count else 0.0
        equities[i] = 0.5 + EQUITY_SLOPE * (matchup.rival_percentile - ranks[i])
    sum_holdings(matchup, weights, ranks, equities)


@kernel
def weigh_holding(batch: Batch, table: Table, matchup: Matchup, stake: float) -> None:
    """Compare the cards of the seat to act with others that nobody is known to hold."""
    hand, stub = table.hand, table.hand.rules.deck & ~table.hand.board
    for seat in range(hand.seats):
        stub &= ~(cards_of(hand, seat) if has(table.spoke, seat) else hand.up_cards[seat])
    if not is_holdem(hand) or count_bits(hand.hole[hand.seat]) != 2:
        sum_sampled_holdings(hand, matchup, stub, stake)
        return
    weights = holding_floats()
    weigh_chart(hand.hole[hand.seat], stub, weights)
    chart = chart_cell(matchup.rival_cards) if matchup.rival_cards else UNSEEN_RIVAL
    equities = part(matchups_of(batch), CHART * chart, CHART)
    sum_holdings(matchup, weights, CHART_PERCENTILES, equities)
