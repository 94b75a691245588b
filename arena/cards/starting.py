"""How good a starting hand is, in any game: a rough score, and where it stands among all scores."""

from functools import lru_cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from arena.bot.records import Array, dtype_of, new
from arena.bot.view_record import QUANTILES, Rng, Rules
from arena.cards.drawing import choose_discards, draws_after
from arena.cards.high import (
    HIGH_CARD,
    category_of,
    main_ranks,
    ranks_held,
    suit_ranks,
)
from arena.cards.low import aces_low, next_subset
from arena.cards.preflop import holdem_percentile
from arena.cards.rankings import ace_is_low, is_high, rank_cards
from arena.cards.streams import random_cards
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, highest_bit, lowest_bit, scratch

CALIBRATION_HANDS = 8000
RANKED_HANDS = 4000  # the sample among which a range's percentage places a hand

spare_rng, spare_scores = scratch(Rng, 1), scratch(int, RANKED_HANDS)


@kernel
def score_for_flop(rules: Rules, cards: int) -> int:
    """Score a flop game's hand by its best two cards, and a little by its other pairs."""
    best, total, count = 0.0, 0.0, 0
    two = next_subset(0, cards, min(2, count_bits(cards)))
    while two:
        quality = 1.0 if two & rules.wild else (1 - holdem_percentile(two)) ** 3
        best, total, count = max(best, quality), total + quality, count + 1
        two = next_subset(two, cards, 2)
    return int(500 * best + 500 * total / count) + 500 * count_bits(cards & rules.wild)


@kernel
def score_for_high(rules: Rules, cards: int) -> int:
    """Score a starting hand in a high game without a board.

    Pairs and better by rank. Cards that all draw to a flush or a straight rate a middle pair.
    """
    value = rank_cards(rules.ranking, rules.wild, cards)
    category = category_of(value)
    ranks = ranks_held(cards)[0]
    if category != HIGH_CARD:
        return 500 * category + 35 * highest_bit(main_ranks(value) | 1) + highest_bit(ranks | 1)
    high, needed = highest_bit(ranks), max(min(count_bits(cards), 4), 3)
    for suit in range(4):
        if count_bits(suit_ranks(cards, suit)) >= needed:
            return 600 + 10 * high
    for bottom in range(10):
        if count_bits(ranks >> bottom & (1 << needed) - 1) == needed:
            return 500 + 10 * bottom
    return 25 * high + highest_bit(ranks ^ 1 << high | 1)


@kernel
def score_for_low(ranking: int, cards: int) -> int:
    """Score a starting hand for low. Each different low rank counts, the lower the more."""
    ranks = ranks_held(aces_low(cards) if ace_is_low(ranking) else cards)[0]
    score = 0
    for _ in range(5):
        if ranks:
            rank = lowest_bit(ranks)
            score += 250 - 12 * rank if rank <= 7 else 130 - 10 * rank
            ranks &= ranks - 1
    return score


@kernel(separate=True)
def starting_score(rules: Rules, cards: int) -> int:
    if not is_high(rules.ranking):
        if rules.last_draw:
            cards ^= choose_discards(rules, cards, 0, draws_after(rules, 0))
        return score_for_low(rules.ranking, cards)
    high = score_for_flop(rules, cards) if rules.board_cards else score_for_high(rules, cards)
    if not rules.low_ranking:
        return high
    # Hands that can win both ways are the best.
    low = score_for_low(rules.low_ranking, cards) * 1000 // (235 * min(count_bits(cards), 5))
    return max(high, low) + min(high, low) // 2


@kernel
def starting_percentile(rules: Rules, cards: int) -> float:
    """The share of starting hands that score as well or better."""
    score, scores = starting_score(rules, cards), rules.start_scores
    for i in range(QUANTILES, 0, -1):
        if score > scores[i - 1]:
            part = min((score - scores[i - 1]) / max(scores[i] - scores[i - 1], 1), 1.0)
            return max(1 - (i - 1 + part) / QUANTILES, 0.001)
    return 1.0


@kernel(separate=True)
def score_fixed_sample(rules: Rules, size: int, scores: Array[int]) -> None:
    """Score random hands of `size` cards, which are the same ones every time."""
    rng = spare_rng()[0]
    rng.state = np.uint64(0)
    for i in range(len(scores)):
        scores[i] = starting_score(rules, random_cards(rng, rules.deck, size))


@kernel(separate=True)
def counted_percentile(rules: Rules, cards: int) -> float:
    """Return the share of the hands of as many cards that score better. A tie counts as half.

    It is far slower than `starting_percentile`, and closer.
    """
    scores, score, halves = spare_scores(), starting_score(rules, cards), 0
    score_fixed_sample(rules, count_bits(cards), scores)
    for other in scores:
        halves += int(other > score) + int(other >= score)
    return max(halves, 1) / (2 * RANKED_HANDS)


def counted_percentiles(rules: Rules, size: int) -> NDArray[np.float64]:
    """Return what `counted_percentile` gives for each score, up to one above the sample's best."""
    scores: Any = np.zeros(RANKED_HANDS, np.int64)
    score_fixed_sample(rules, size, scores)
    equal = np.bincount(scores, minlength=scores.max() + 2)
    halves = 2 * (RANKED_HANDS - np.cumsum(equal)) + equal
    return np.asarray(np.maximum(halves, 1) / (2 * RANKED_HANDS))


@kernel
def sample_scores(rules: Rules, rng: Rng, scores: Array[int]) -> None:
    street = rules.streets[0]
    for i in range(len(scores)):
        scores[i] = starting_score(rules, random_cards(rng, rules.deck, street.down + street.up))


@lru_cache(maxsize=64)
def _start_scores(rules_bytes: bytes) -> list[int]:
    scores: Any = np.zeros(CALIBRATION_HANDS, np.int64)
    sample_scores(np.frombuffer(bytearray(rules_bytes), dtype_of(Rules))[0], new(Rng), scores)
    # The rare monsters would stretch the top step, and make every other good hand look ordinary.
    shares = np.minimum(np.linspace(0, 1, QUANTILES + 1), 0.995)
    return list(np.quantile(scores, shares, method="lower"))


def calibrate(rules: Rules) -> None:
    """Set `rules.start_scores`. The sample is always the same one."""
    for i, score in enumerate(_start_scores(cast(Any, rules).tobytes())):
        rules.start_scores[i] = score
