"""`arena.equity`: how hands and ranges fare against each other at a showdown."""

import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import reduce
from itertools import permutations
from typing import Any

import numpy as np

from arena.bot.card import SUIT_BITS, Card, cards_in, mask_of, spell
from arena.bot.records import new
from arena.bot.view_record import MAX_SEATS, Rng, Rules
from arena.cards.range_sampler import ANY_HAND, CLASH, WeightedHands, hands_in_range, join_ranges
from arena.cards.range_terms import Best
from arena.cards.range_weights import check_hand_size
from arena.cards.ranges import read_range
from arena.cards.showdowns import (
    SHARES,
    SQUARES,
    TIES,
    TOTALS,
    WINS,
    count_every_deal,
    count_sampled_deals,
)
from arena.cards.streams import key_for
from arena.config.load import load_settings
from arena.config.seeds import read_seed
from arena.config.variants import variants_of
from arena.errors import InputError, brief

DEFAULT_SAMPLES = 1_000_000
MAX_SAMPLES = 10**10
# Work is counted in five- to seven-card hands ranked.
QUICK_WORK, MAX_WORK = 10**8, 10**11
MAX_MATCHUPS = 2_000_000
TRIES_AT_A_TIME = 100_000


@dataclass(frozen=True)
class HandEquity:
    hand: str
    equity: float  # the mean share of the pot
    low: float  # a 95% interval; the equity itself if that is exact
    high: float
    win: float  # the chance of the whole pot
    tie: float  # the chance of part of it


@dataclass(frozen=True)
class Equity:
    hands: list[HandEquity]
    exact: bool
    deals: int

    @property
    def equities(self) -> list[float]:
        return [hand.equity for hand in self.hands]


def equity(
    hands: Sequence[str],
    board: str | Iterable[Card | str] = "",
    dead: str | Iterable[Card | str] = "",
    *,
    game: str = "holdem",
    settings: Mapping[str, Any] | None = None,
    exact: bool | None = None,
    samples: int | None = None,
    seed: int | str | None = 0,
) -> Equity:
    """The equity of two or more hands or ranges, such as `["AsKs", "TT+,AQs:0.5"]`.

    Cards that a hand or the board lacks are dealt at random: in a draw game, give those that are
    kept. The answer is exact when that is quick or `exact` is set, and otherwise from `samples`
    deals. `settings` changes the game, as in `{"jokers": 1}`.
    """
    if isinstance(hands, str) or not isinstance(hands, Sized) or not 2 <= len(hands) <= MAX_SEATS:
        raise InputError(f"hands = {brief(hands)}: give from 2 to {MAX_SEATS} hands or ranges")
    if samples is not None and (
        exact or type(samples) is not int or not 2 <= samples <= MAX_SAMPLES
    ):
        raise InputError(f"samples = {samples}: must be from 2 to {MAX_SAMPLES:,}, and not exact")
    variant, *others = variants_of(load_settings({"game": game, "seats": 2}, settings))
    if others:
        raise InputError(f"game = {game!r}: must be one game, not a mix")
    rules, shared = variant.rules, mask_of(board)
    stub = _stub(rules, shared, mask_of(dead), len(hands))
    ranges = [_possible_hands(rules, str(text), stub) for text in hands]
    if samples is None and exact is not False:
        plan = _plan_exact(rules, ranges, shared, stub, MAX_WORK if exact else QUICK_WORK)
        if plan is not None:
            return _enumerate(rules, hands, *plan, shared, stub)
        if exact:
            raise InputError("there are too many deals to count them all; sample them instead")
    seed = read_seed(seed) if isinstance(seed, str) else seed or 0
    return _sample(rules, hands, ranges, shared, stub, samples or DEFAULT_SAMPLES, seed)


def _check_in_deck(rules: Rules, cards: int) -> None:
    if cards & ~int(rules.deck):
        raise InputError(f"{spell(cards_in(cards & ~int(rules.deck)))} is not in this game's deck")


def _stub(rules: Rules, board: int, dead: int, players: int) -> int:
    _check_in_deck(rules, board | dead)
    if board & dead:
        raise InputError(f"{spell(cards_in(board & dead))} is both on the board and dead")
    if board.bit_count() > rules.board_cards:
        most = rules.board_cards
        raise InputError(f"the board has {board.bit_count()} cards; this game has at most {most}")
    stub = int(rules.deck) & ~board & ~dead
    if (
        players * int(rules.hole_cards) + int(rules.board_cards) - board.bit_count()
        > stub.bit_count()
    ):
        raise InputError(f"the deck has too few cards left for {players} hands")
    return stub


def _possible_hands(rules: Rules, text: str, stub: int) -> WeightedHands:
    """List a range's hands, with as many cards as it speaks of. The others come at random."""
    terms, first_street = read_range(text), rules.streets[0]
    check_hand_size(text, int(rules.hole_cards))
    sizes = {term.size for term in terms}
    if any(isinstance(term.hands, Best) for term in terms) or (0 in sizes and len(sizes) > 1):
        sizes.add(int(first_street.down) + int(first_street.up))
    elif len(sizes) > 1 and all(isinstance(term.hands, frozenset) for term in terms):
        raise InputError(f"{brief(text)} mixes hands with different numbers of cards")
    hands = hands_in_range(rules, text, stub, max(sizes))
    if hands is ANY_HAND and rules.hole_cards == 2:  # listing them lets suit symmetry cut the work
        return hands_in_range(rules, "xx", stub, 2)
    return hands


def _swap_suits(masks: Any, order: Sequence[int]) -> Any:
    return sum(
        (masks >> SUIT_BITS * old & 0xFFFF) << SUIT_BITS * new for new, old in enumerate(order)
    )


def _plan_exact(
    rules: Rules, weighted: list[WeightedHands], board: int, stub: int, most_work: int
) -> tuple[Any, Any, int, int] | None:
    """Return the matchups that differ by more than their suits, and the weight of each; the number
    of deals in each; and the number of matchups that they stand for."""
    if math.prod(len(hands.masks) for hands in weighted) > MAX_MATCHUPS:
        return None
    ranges = [hands.masks.tolist() for hands in weighted]
    left, deals = stub.bit_count() - sum(hands[0].bit_count() for hands in ranges), 1
    missing = [int(rules.hole_cards) - hands[0].bit_count() for hands in ranges]
    for count in (*missing, int(rules.board_cards) - board.bit_count()):
        deals, left = deals * math.comb(left, count), left - count
    work = deals * len(ranges) * (60 if rules.use_hole else 1)
    orders = [
        order
        for order in permutations(range(4))
        if _swap_suits(board, order) == board and _swap_suits(stub, order) == stub
    ]
    if work * math.prod(map(len, ranges)) > 10 * len(orders) * most_work:
        return None
    matchups = np.stack([grid.ravel() for grid in np.meshgrid(*ranges, indexing="ij")], axis=1)
    cards = np.bitwise_count(matchups).sum(axis=1)
    possible = np.bitwise_count(np.bitwise_or.reduce(matchups, axis=1)) == cards
    if not possible.any():
        raise InputError("these hands cannot all be dealt: they need the same card")
    matchups = matchups[possible]
    weights = reduce(np.multiply.outer, [hands.weights for hands in weighted]).ravel()[possible]
    if deals > 100:
        least, rows = matchups.copy(), np.arange(len(matchups))
        for order in orders:
            swapped = _swap_suits(matchups, order)
            first = (swapped != least).argmax(axis=1)
            lower = swapped[rows, first] < least[rows, first]
            least[lower] = swapped[lower]
        matchups, groups = np.unique(least, axis=0, return_inverse=True)
        weights = np.bincount(groups.ravel(), weights)
    if work * len(matchups) > most_work:
        return None
    return matchups, weights, deals, int(possible.sum())


def _enumerate(
    rules: Rules,
    hands: Sequence[str],
    matchups: Any,
    weights: Any,
    each: int,
    matchup_count: int,
    board: int,
    stub: int,
) -> Equity:
    totals = np.zeros(TOTALS * len(hands))
    held = np.bitwise_or.reduce(matchups, axis=1).tolist()
    for known, cards, weight in zip(matchups, held, weights.tolist(), strict=True):
        count_every_deal(rules, known, board, stub & ~cards, float(weight), totals)
    return _summary(hands, totals / (weights.sum() * each), matchup_count * each, exact=True)


def _sample(
    rules: Rules,
    hands: Sequence[str],
    ranges: list[WeightedHands],
    board: int,
    stub: int,
    samples: int,
    seed: int,
) -> Equity:
    # A range of every hand is dealt last, from what is left, so that it never clashes.
    everything = math.comb(stub.bit_count(), 2)
    is_everything = [rules.hole_cards == 2 and r.weights.sum() == everything for r in ranges]
    seats = join_ranges([ANY_HAND if a else r for a, r in zip(is_everything, ranges, strict=True)])
    totals, rng = np.zeros(TOTALS * len(hands)), new(Rng)
    rng.state = np.uint64(key_for(seed, "equity")[0])
    kept = tried = 0
    while kept < samples:
        tries = min(TRIES_AT_A_TIME, samples - kept)
        kept += count_sampled_deals(rules, *seats, board, stub, tries, rng, totals)
        tried += tries
        if tried > 1000 * kept + 10 * TRIES_AT_A_TIME:
            raise InputError(CLASH)
    return _summary(hands, totals / kept, kept, exact=False)


def _summary(hands: Sequence[str], averages: Any, deals: int, exact: bool) -> Equity:
    rows = []
    for text, means in zip(hands, averages.reshape(-1, TOTALS).tolist(), strict=True):
        mean = means[SHARES]
        # The last term keeps the interval honest when few samples, or none, went the other way.
        error = (
            0 if exact else 1.96 * math.sqrt((max(means[SQUARES] - mean**2, 0) + 4 / deals) / deals)
        )
        low, high = max(mean - error, 0.0), min(mean + error, 1.0)
        rows.append(HandEquity(text, mean, low, high, means[WINS], means[TIES]))
    return Equity(rows, exact, deals)
