"""Narrowing a seat's range by Bayes' rule, from how its bot would have played each hand.

Where a seat's hands can be listed and the bot's chances are known, the weights are exact. Otherwise
hands are drawn at random and the bot plays each one once. Those with which it plays as the seat did
are independent draws from the narrowed range.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bot import action
from arena.bot.records import Array
from arena.bot.view_record import BET, DREW, RAISED, MoveRecord, Rng, ViewRecord
from arena.cards.preflop import chart_cell
from arena.cards.range_sampler import WeightedHands, list_hands
from arena.cards.streams import mix, random_cards, random_word
from arena.charts.rules import MAX_RULES, NEGLIGIBLE, Rulebook, chart_chances
from arena.encoding.actions import list_actions
from arena.encoding.network import Network, forward, spare_codes, spare_layer, spare_weights
from arena.encoding.numbers import UNKNOWN
from arena.encoding.observation import observe
from arena.engine.betting import give_turn, legal_total
from arena.engine.state import Hand
from arena.engine.view import view_for
from arena.helpers.hands import is_holdem
from arena.jit.decorator import kernel, unchecked
from arena.jit.intrinsics import count_bits, part, scratch
from arena.search.rewind import Rewinder
from arena.search.rollout_bots import (
    RolloutBot,
    SeatBot,
    ask_bot,
    clear_memory,
    seat_bots,
    shown_to,
)
from arena.seats.lineup.kinds import is_policy
from arena.seats.lineup.policies.table import (
    Lookup,
    StrategyTable,
    codes_of,
    probabilities_of,
    rows_for,
)

MOST_LISTED = 20_000  # of a seat's hands; Omaha and the draw games have more
# A sample starts small, and grows until enough of its hands fit the seat's moves.
HANDS_PER_DEAL, LEAST_HANDS, MOST_HANDS, GROWTH = 4, 1000, 300_000, 5
LEAST_FITTING = 40
THOROUGH = 20_000  # hands to try before concluding that the bot never makes a move
# The chances that are worked out for each hand: of the very move, and of any move of its kind.
SAME_MOVE, SAME_KIND, CHANCES = range(3)
CHART_CELLS = 13 * 13

spare_view, spare_rng = scratch(ViewRecord, 1), scratch(Rng, 1)
rule_codes, rule_chances = scratch(int, MAX_RULES), scratch(float, MAX_RULES)
cell_places = scratch(int, CHART_CELLS)


@kernel
def give_hole(hand: Hand, view: ViewRecord, masks: Array[int], i: int) -> None:
    """Give the seat to act the cards of `masks[i]`, or as many as it held on that street."""
    seat, cards, rng = hand.seat, masks[i], spare_rng()[0]
    rng.state = mix(np.uint64(i))  # so that each of its decisions lacks the same later cards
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
) -> bool:
    """Ask a compiled bot for the next move of the history, with each hand whose mask is not 0.

    Returns whether the chances are exact, as they are if it drew no random number.
    """
    bot, move, spare = bots[hand.seat], view.history[hand.history_length], spare_view()[0]
    exact = True
    for i in range(len(masks)):
        if masks[i] == 0:
            continue
        give_hole(hand, view, masks, i)
        clear_memory(bot, words)
        shown = shown_to(bot, hand, random_word(rng), spare)
        stream = shown.seat_rng.state
        add_chance(hand, move, ask_bot(bot, words, shown), 1.0, part(chances, CHANCES * i, CHANCES))
        exact &= shown.seat_rng.state == stream
    return exact


@kernel(separate=True)
def chances_of_policy(
    hand: Hand,
    view: ViewRecord,
    network: Network,
    masks: Array[int],
    rng: Rng,
    chances: Array[float],
) -> bool:
    """Do as `chances_of_bot` does, for a policy. Its observation may hold a sampled strength."""
    move, plan, exact = view.history[hand.history_length], network.plan, True
    logits, codes, weights = spare_layer(), part(spare_codes(), 0, plan.actions), spare_weights()
    # Before the flop, a version 2 observation is the same for all hands in one cell of the chart.
    by_cell, asked = plan.version > 1 and is_holdem(view) and hand.board == 0, cell_places()
    for cell in range(CHART_CELLS):
        asked[cell] = -1
    for i in range(len(masks)):
        if masks[i] == 0:
            continue
        if by_cell:
            cell = chart_cell(masks[i])
            if asked[cell] >= 0:
                for j in range(CHANCES):
                    chances[CHANCES * i + j] = chances[CHANCES * asked[cell] + j]
                continue
            asked[cell] = i
        give_hole(hand, view, masks, i)
        shown = view_for(hand, hand.seat, random_word(rng))
        stream = shown.seat_rng.state
        observe(plan, shown, UNKNOWN, logits)
        exact &= shown.seat_rng.state == stream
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
    return exact


@kernel(separate=True)
def chances_of_table(
    hand: Hand, view: ViewRecord, lookup: Lookup, masks: Array[int], chances: Array[float]
) -> None:
    """Do as `chances_of_bot` does, for an equilibrium, whose chances are always exact."""
    move = view.history[hand.history_length]
    for i in range(len(masks)):
        if masks[i] == 0:
            continue
        give_hole(hand, view, masks, i)
        start, stop = rows_for(view_for(hand, hand.seat, np.uint64(0)), lookup)
        for row in range(start, stop):
            code, chance = codes_of(lookup)[row], probabilities_of(lookup)[row]
            add_chance(hand, move, code, chance, part(chances, CHANCES * i, CHANCES))


@kernel(separate=True)
def add_chances_of_chart(
    hand: Hand, view: ViewRecord, book: Rulebook, masks: Array[int], chances: Array[float]
) -> None:
    """Turn the chances of a chart's base into those of the chart."""
    move, codes, shares = view.history[hand.history_length], rule_codes(), rule_chances()
    for i in range(len(masks)):
        if masks[i] == 0:
            continue
        give_hole(hand, view, masks, i)
        count = chart_chances(view_for(hand, hand.seat, np.uint64(0)), book, codes, shares)
        sums, left = part(chances, CHANCES * i, CHANCES), 1.0
        for j in range(count):
            left -= shares[j]
        for j in range(CHANCES):
            sums[j] *= left if left > NEGLIGIBLE else 0.0
        for j in range(count):
            add_chance(hand, move, codes[j], shares[j], sums)


@kernel(separate=True)
def sample_hands(stub: int, count: int, rng: Rng, masks: Array[int]) -> None:
    for i in range(len(masks)):
        masks[i] = random_cards(rng, stub, count)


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


class Narrowed(NamedTuple):
    """A seat's narrowed range. If it is `sampled`, its hands are independent and equally likely."""

    hands: WeightedHands
    sampled: bool


class _SeatReader:
    """Narrows the range of one seat that holds `count` cards from `stub`."""

    def __init__(
        self,
        rewinder: Rewinder,
        bot: RolloutBot,
        seated: tuple[Any, Any],
        stub: int,
        count: int,
        rng: Rng,
    ) -> None:
        self.rewinder, self.bot, self.seated = rewinder, bot, seated
        self.stub, self.count, self.rng = stub, count, rng

    @cached_property
    def random(self) -> np.random.Generator:
        """A NumPy stream, seeded from the state that the kernels' stream has reached."""
        return np.random.default_rng(int(self.rng.state))

    def chances(self, place: int, masks: Any) -> tuple[NDArray[np.float64], bool]:
        """Return each hand's chances of a move in the history, and whether they are exact."""
        hand, view, bot = self.rewinder.before_move(place), self.rewinder.view, self.bot
        seated = seat_bots({hand.seat: bot.base}, view.seats) if bot.base else self.seated
        bot = bot.base or bot
        chances: Any = np.zeros(CHANCES * len(masks))
        exact = True
        if is_policy(bot.player.bot):
            exact = unchecked(chances_of_policy)(hand, view, bot.params, masks, self.rng, chances)
        elif isinstance(bot.player.bot, StrategyTable):
            unchecked(chances_of_table)(hand, view, bot.params, masks, chances)
        else:
            exact = unchecked(chances_of_bot)(hand, view, *seated, masks, self.rng, chances)
        if self.bot.base:
            rulebook = self.bot.player.bot.rulebook_in(self.bot.params)
            unchecked(add_chances_of_chart)(hand, view, rulebook, masks, chances)
        # If it has had a hidden card since, which card that was is a random choice.
        exact &= int(hand.hole[hand.seat]).bit_count() == self.count
        chances[np.isnan(chances)] = 0  # a policy that overflows is reported by its rollouts
        return chances.reshape(-1, CHANCES).T, exact

    def narrow(self, places: list[int], deals: int) -> Narrowed | None:
        """Weigh the listed hands while the chances are exact, and go on with a sample from them."""
        total = math.comb(self.stub.bit_count(), self.count)
        if total > MOST_LISTED:
            return self.sample(None, places, deals)
        masks: Any = np.empty(total, np.int64)
        list_hands(self.stub, self.count, masks)
        weights = np.ones(total)
        for number, place in enumerate(places):
            chances, exact = self.chances(place, masks)
            if not exact:
                return self.sample(WeightedHands(masks, weights), places[number:], deals)
            for after in weights * chances:
                if after.any():
                    masks, weights = masks[after > 0], after[after > 0] / after.max()
                    break
        if len(masks) == total and weights.min() == 1:
            return None
        return Narrowed(WeightedHands(masks, weights), sampled=False)

    def sample(self, prior: WeightedHands | None, places: list[int], deals: int) -> Narrowed | None:
        """Draw hands that fit the moves, from `prior` or else from all hands."""
        size = min(max(HANDS_PER_DEAL * deals, LEAST_HANDS), MOST_HANDS)
        while True:
            masks, all_moves_fit = self.fitting_hands(prior, places, size)
            enough = len(masks) >= max(deals // 2, LEAST_FITTING)
            if size == MOST_HANDS or (enough and (all_moves_fit or size >= THOROUGH)):
                break
            size = min(GROWTH * size, MOST_HANDS)
        if len(masks) == size:  # every hand fits
            return None if prior is None else Narrowed(prior, sampled=False)
        return Narrowed(WeightedHands(masks, np.ones(len(masks))), sampled=True)

    def fitting_hands(
        self, prior: WeightedHands | None, places: list[int], size: int
    ) -> tuple[NDArray[np.int64], bool]:
        """Draw `size` hands, and keep each by its chance of the moves. At least two are kept.

        Also says whether the bot made each of the very moves with some of them.
        """
        random, all_moves_fit = self.random, True
        masks: Any = np.empty(size, np.int64)
        if prior is None:
            unchecked(sample_hands)(self.stub, self.count, self.rng, masks)
        else:
            masks = random.choice(prior.masks, size, p=prior.weights / prior.weights.sum())
        for place in places:
            for chances in self.chances(place, masks)[0]:
                kept = random.random(size) * chances.max() < chances
                if np.count_nonzero(kept) >= 2:
                    masks[~kept] = 0
                    break
                all_moves_fit = False
        return masks[masks != 0], all_moves_fit


def narrowed_ranges(
    view: ViewRecord,
    bots: Mapping[int, RolloutBot],
    seated: tuple[Any, Any],
    stub: int,
    counts: Mapping[int, int],
    deals: int,
    rng: Rng,
) -> dict[int, Narrowed]:
    """Weigh the hands of each seat in `counts` by its bot's chance of playing as the seat has.

    If the bot would raise to that size with no hand, any raise counts. A move that it would never
    make says nothing. A seat of which nothing is learnt is left out.
    """
    moves = {seat: places for seat in counts if (places := _telling_moves(view, seat))}
    if not moves or not (rewinder := Rewinder(view)).find_forced_bets():
        return {}
    ranges = {}
    for seat, places in moves.items():
        reader = _SeatReader(rewinder, bots[seat], seated, stub, counts[seat], rng)
        if narrowed := reader.narrow(places, deals):
            ranges[seat] = narrowed
    return ranges
