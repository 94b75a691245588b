"""Narrowing a seat's range by Bayes' rule, from how its bot would have played each hand."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from arena.bot import action
from arena.bot.records import Array
from arena.bot.view_record import BET, DREW, RAISED, MoveRecord, Rng, ViewRecord
from arena.cards.range_sampler import WeightedHands, list_hands
from arena.cards.streams import random_cards, random_word
from arena.encoding.actions import list_actions
from arena.encoding.network import Network, forward, spare_codes, spare_layer, spare_weights
from arena.encoding.numbers import UNKNOWN
from arena.encoding.observation import observe
from arena.engine.betting import give_turn, legal_total
from arena.engine.state import Hand
from arena.engine.view import view_for
from arena.jit.decorator import kernel, unchecked
from arena.jit.intrinsics import count_bits, part, scratch
from arena.search.rewind import Rewinder
from arena.search.rollout_bots import RolloutBot, SeatBot, ask_bot, clear_memory, shown_to
from arena.seats.lineup.kinds import is_policy
from arena.seats.lineup.policies.table import (
    Lookup,
    StrategyTable,
    codes_of,
    probabilities_of,
    rows_for,
)

REPEATS = 8  # how often a bot that draws random numbers is asked about each hand
# Where a seat has too many hands to list, as in Omaha, a sample of them stands in.
HANDS_PER_DEAL, LEAST_HANDS, MOST_HANDS = 20, 20_000, 300_000
# The chances that are worked out for each hand: of the very move, and of any move of its kind.
SAME_MOVE, SAME_KIND, CHANCES = range(3)

spare_view, spare_rng = scratch(ViewRecord, 1), scratch(Rng, 1)


@kernel
def give_hole(hand: Hand, view: ViewRecord, cards: int) -> None:
    """Give the seat to act these cards, or as many of them as it held on that street."""
    seat, rng = hand.seat, spare_rng()[0]
    rng.state = np.uint64(cards)  # so that each of its decisions lacks the same later cards
    later = max(count_bits(cards) - count_bits(hand.hole[seat]), 0)
    hand.hole[seat] = cards ^ random_cards(rng, cards, later)
    hand.discarded[seat] &= ~cards
    if view.openers:
        hand.openers = view.openers
        give_turn(hand, seat)  # the right to open goes with the cards


@kernel
def add_chance(hand: Hand, move: MoveRecord, code: int, chance: float, sums: Array[float]) -> None:
    """Add the chance of a bot's action to `sums`, as far as it is like the move that was made."""
    total = 0
    if code == action.ALL_IN:
        total = hand.max_raise_to
    elif code & ~action.PAYLOAD == action.RAISE_TO:
        total = legal_total(hand, hand.seat, code & action.PAYLOAD)
    folds = code == action.FOLD and hand.seat != hand.bring_in_due
    raised = move.kind in (BET, RAISED)
    if not folds and raised == (total > 0):
        sums[SAME_KIND] += chance
        sums[SAME_MOVE] += chance * (not raised or total == move.amount)


@kernel(separate=True)
def chances_of_bot(
    hand: Hand,
    view: ViewRecord,
    bots: Array[SeatBot],
    words: Array[float],
    masks: Array[int],
    rng: Rng,
    chances: Array[float],
) -> None:
    """Work out how often a compiled bot makes the next move of the history, with each hand."""
    bot, move, spare = bots[hand.seat], view.history[hand.history_length], spare_view()[0]
    for i in range(len(masks)):
        give_hole(hand, view, masks[i])
        sums = part(chances, CHANCES * i, CHANCES)
        for repeat in range(REPEATS):
            clear_memory(bot, words)
            shown = shown_to(bot, hand, random_word(rng), spare)
            stream = shown.seat_rng.state
            code = ask_bot(bot, words, shown)
            if repeat == 0 and shown.seat_rng.state == stream:  # it drew no random number
                add_chance(hand, move, code, 1.0, sums)
                break
            add_chance(hand, move, code, 1 / REPEATS, sums)


@kernel(separate=True)
def chances_of_policy(
    hand: Hand,
    view: ViewRecord,
    network: Network,
    masks: Array[int],
    rng: Rng,
    chances: Array[float],
) -> None:
    """Work out a policy's exact chance of the next move of the history, with each hand."""
    move, plan = view.history[hand.history_length], network.plan
    logits, codes, weights = spare_layer(), part(spare_codes(), 0, plan.actions), spare_weights()
    for i in range(len(masks)):
        give_hole(hand, view, masks[i])
        shown = view_for(hand, hand.seat, random_word(rng))
        observe(plan, shown, UNKNOWN, logits)
        list_actions(plan, shown, codes)
        forward(network, logits, spare_layer())
        best, total = -math.inf, 0.0
        for j in range(len(codes)):
            best = max(best, logits[j]) if codes[j] else best
        for j in range(len(codes)):
            gap = (logits[j] - best) / max(network.temperature, 1e-300)
            weights[j] = math.exp(gap) if codes[j] else 0.0
            total += weights[j]
        for j in range(len(codes)):
            add_chance(
                hand, move, codes[j], weights[j] / total, part(chances, CHANCES * i, CHANCES)
            )


@kernel(separate=True)
def chances_of_table(
    hand: Hand, view: ViewRecord, lookup: Lookup, masks: Array[int], chances: Array[float]
) -> None:
    """Look up an equilibrium's exact chance of the next move of the history, with each hand."""
    move = view.history[hand.history_length]
    for i in range(len(masks)):
        give_hole(hand, view, masks[i])
        start, stop = rows_for(view_for(hand, hand.seat, np.uint64(0)), lookup)
        for row in range(start, stop):
            code, chance = codes_of(lookup)[row], probabilities_of(lookup)[row]
            add_chance(hand, move, code, chance, part(chances, CHANCES * i, CHANCES))


@kernel(separate=True)
def sample_hands(stub: int, count: int, rng: Rng, masks: Array[int]) -> None:
    for i in range(len(masks)):
        masks[i] = random_cards(rng, stub, count)


def _every_hand(stub: int, count: int, deals: int, rng: Rng) -> WeightedHands:
    """List a seat's possible hands, or a sample of them if there are many more than are needed."""
    total = math.comb(stub.bit_count(), count)
    enough = min(max(HANDS_PER_DEAL * deals, LEAST_HANDS), MOST_HANDS)
    masks: Any = np.empty(min(total, enough), np.int64)
    if total <= enough:
        list_hands(stub, count, masks)
    else:
        unchecked(sample_hands)(stub, count, rng, masks)
    return WeightedHands(masks, np.ones(len(masks)))


def _telling_moves(view: ViewRecord, seat: int) -> list[int]:
    """List the places in the history of a seat's decisions since it last threw a card away."""
    history: Any = view.history[: view.history_length]
    places: list[int] = []
    for place, (amount, _, mover, kind) in enumerate(history.tolist()):
        if mover == seat and kind != DREW:
            places.append(place)
        elif mover == seat and amount:
            places.clear()
    return places


def narrowed_ranges(
    view: ViewRecord,
    bots: Mapping[int, RolloutBot],
    seated: tuple[Any, Any],
    stub: int,
    counts: Mapping[int, int],
    deals: int,
    rng: Rng,
) -> dict[int, WeightedHands]:
    """Weigh the hands of each seat in `counts` by its bot's chance of playing as the seat has.

    If the bot would raise to that size with no hand, any raise counts. A move that it would never
    make says nothing. A seat of which nothing is learnt is left out.
    """
    moves = {seat: places for seat in counts if (places := _telling_moves(view, seat))}
    if not moves or not (rewinder := Rewinder(view)).find_forced_bets():
        return {}
    ranges = {}
    for seat, places in moves.items():
        masks, weights = _every_hand(stub, counts[seat], deals, rng)
        for place in places:
            hand = rewinder.before_move(place)
            chances: Any = np.zeros(CHANCES * len(masks))
            listed: Any = masks
            if is_policy(bots[seat].player.bot):
                unchecked(chances_of_policy)(hand, view, bots[seat].params, listed, rng, chances)
            elif isinstance(bots[seat].player.bot, StrategyTable):
                unchecked(chances_of_table)(hand, view, bots[seat].params, listed, chances)
            else:
                unchecked(chances_of_bot)(hand, view, *seated, listed, rng, chances)
            for column in (SAME_MOVE, SAME_KIND):
                after = weights * chances[column::CHANCES]
                if after.any():
                    masks, weights = masks[after > 0], after[after > 0] / after.max()
                    ranges[seat] = WeightedHands(masks, weights)
                    break
    return ranges
