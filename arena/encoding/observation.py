"""Encoding a view as numbers from 0 to 1. Nothing else is read, so no card can leak.

Players are counted from the observer, who is player 0, to the left, without the empty seats.
"""

import numpy as np

from arena import helpers
from arena.bot.card import SUIT_BITS
from arena.bot.records import Array, Float32
from arena.bot.view_record import (
    MAX_SEATS,
    ViewRecord,
)
from arena.encoding.compact.observation import observe_compact
from arena.encoding.numbers import (
    RANKS,
    TYPICAL,
    UNKNOWN,
    against,
    put_cards,
    put_history,
    top_card,
)
from arena.encoding.plan import CARD_WIDTH, CARDS, CATEGORIES, Plan
from arena.engine.state import has, next_seat, several
from arena.jit.decorator import kernel
from arena.jit.intrinsics import (
    count_bits,
    lines,
    lowest_bit,
    prefetcher,
    scratch,
    zero_bytes,
)

ACE = 14
FLAGS = np.array([0, 1], np.float32)  # quicker to look up than to convert
STRETCH = 320  # bytes: a fifth of the usual observation

seat_numbers = scratch(int, MAX_SEATS)
prefetch = prefetcher(*lines(0, STRETCH))


@kernel(separate=True)
def put_draw(plan: Plan, view: ViewRecord, out: Array[Float32], order: Array[int]) -> None:
    at, cards = plan.starts, view.hole
    for i in range(min(count_bits(cards), plan.draw_cards)):  # another game of a mix may deal more
        card = top_card(cards)
        cards ^= card
        out[at.hole_order + i * CARD_WIDTH + lowest_bit(card) % SUIT_BITS] = 1
        out[at.hole_order + i * CARD_WIDTH + RANKS + 1 + lowest_bit(card) // SUIT_BITS] = 1
    out[at.drawing], out[at.openers] = view.drawing, view.openers / ACE
    for seat in range(view.seats):
        if view.players[seat] >= 0:
            out[at.drawn + order[seat]] = view.drawn[seat] / plan.draw_cards


@kernel(inline=True)
def put_players(plan: Plan, view: ViewRecord, out: Array[Float32], order: Array[int]) -> None:
    """Write each player's features, and fill `order` with each seat's number from the observer."""
    at, blinds, pot = plan.starts, TYPICAL * view.big_blind, view.pot
    chips, seated = view.pot, 0
    for seat in range(view.seats):
        chips += view.stacks[seat]
        seated |= (view.players[seat] >= 0) << seat
        order[seat] = 0
    per_chip, seat = 1 / max(chips, 1), view.seat
    for player in range(count_bits(seated)):
        stack, live = view.stacks[seat], view.live >> seat & 1
        order[seat] = player
        out[at.seated + player] = 1
        out[at.in_hand + player] = FLAGS[live]
        out[at.all_in + player] = FLAGS[live & (stack == 0)]
        out[at.aggressor + player] = FLAGS[int(seat == view.aggressor)]
        out[at.stacks + player] = against(stack, blinds)
        out[at.stack_shares + player] = stack * per_chip
        out[at.bets + player] = against(view.bets[seat], pot)
        out[at.committed + player] = against(view.committed[seat], pot)
        if plan.up_cards:
            put_cards(out, at.up_cards + player * CARDS, view.up_cards[seat])
        seat = next_seat(seated, seat)
    out[at.pot], out[at.pot + 1] = against(pot, blinds), pot * per_chip


@kernel(inline=True)
def put_betting(plan: Plan, view: ViewRecord, out: Array[Float32]) -> None:
    at, blinds, pot = plan.starts, TYPICAL * view.big_blind, view.pot
    out[at.game + view.game] = out[at.street + view.street] = 1
    if has(view.dealt, view.seat):
        out[at.position + helpers.position(view)] = 1
    out[at.to_call] = against(view.to_call, blinds)
    out[at.to_call + 1] = against(view.to_call, pot)
    out[at.to_call + 2] = against(view.to_call, view.stack)
    out[at.raise_to] = against(view.min_raise_to, pot)
    out[at.raise_to + 1] = against(view.max_raise_to, pot)
    at_stake = helpers.effective_stack(view)
    out[at.effective_stack] = against(at_stake, blinds)
    out[at.effective_stack + 1] = against(at_stake, pot)


@kernel(inline=True)
def put_tournament(plan: Plan, view: ViewRecord, equity: float, out: Array[Float32]) -> None:
    at = plan.starts
    out[at.stakes] = against(view.small_blind, view.big_blind)
    out[at.stakes + 1] = against(view.ante, view.big_blind)
    out[at.stakes + 2] = against(view.average_stack, TYPICAL * view.big_blind)
    out[at.level] = against(view.level, TYPICAL)
    out[at.hands_to_next_level] = against(view.hands_to_next_level, TYPICAL)
    out[at.players_left] = against(view.players_left, TYPICAL)
    out[at.players_left + 1] = against(view.paid_places, view.players_left)
    if view.paid_places and view.payouts[0] > 0:
        per_first = 1 / view.payouts[0]
        out[at.pay_jump] = against(view.places_to_pay_jump, TYPICAL)
        out[at.pay_jump + 1] = view.next_pay_jump * per_first
        for place in range(min(view.paid_places, plan.seats)):
            out[at.payouts + place] = view.payouts[place] * per_first
        equity = helpers.icm_equity(view) if equity == UNKNOWN else equity
        out[at.icm_equity] = min(equity * per_first, 1.0)


@kernel(separate=True)
def put_best_discard(plan: Plan, view: ViewRecord, out: Array[Float32]) -> None:
    thrown, cards = helpers.best_discard(view), view.hole
    for i in range(count_bits(cards)):
        card = top_card(cards)
        cards ^= card
        out[plan.starts.best_discard + i] = thrown & card != 0  # type: ignore[operator]


@kernel(separate=True)
def put_strength(plan: Plan, view: ViewRecord, out: Array[Float32]) -> None:
    """Write the hand's strength, if it has all its cards and is still in play."""
    at = plan.starts
    awaits_cards = view.drawing and count_bits(view.hole) < view.rules.streets[0].down
    if has(view.live, view.seat) and several(view.live) and not awaits_cards:
        out[at.hand_strength] = min(max(helpers.hand_strength(view), 0.0), 1.0)
        out[at.hand_strength + 1] = helpers.preflop_percentile(view) if view.street == 0 else 0.0
        out[at.hand_strength + 2] = against(helpers.outs(view), TYPICAL)
        out[at.hand_category + min(max(helpers.hand_category(view), 0), CATEGORIES - 1)] = 1
        if view.drawing:
            put_best_discard(plan, view, out)


@kernel(separate=True, disjoint=True)
def observe_version_1(plan: Plan, view: ViewRecord, equity: float, out: Array[Float32]) -> None:
    """Fill `out` as `observe` does, for a plan of version 1.

    Rows are usually filled in order, so the next is fetched meanwhile, a little at a time.
    """
    order, next_row = seat_numbers(), 4 * plan.size
    zero_bytes(out, next_row)
    prefetch(out, next_row)
    put_cards(out, plan.starts.hole, view.hole)
    put_cards(out, plan.starts.board, view.board)
    prefetch(out, next_row + STRETCH)
    put_players(plan, view, out, order)
    prefetch(out, next_row + 2 * STRETCH)
    put_betting(plan, view, out)
    prefetch(out, next_row + 3 * STRETCH)
    put_tournament(plan, view, equity, out)
    prefetch(out, next_row + 4 * STRETCH)
    put_history(plan, view, out, plan.starts.history, order)
    if plan.draw_cards:
        put_draw(plan, view, out, order)
    if plan.hand_strength:
        put_strength(plan, view, out)


@kernel(inline=True)
def observe(plan: Plan, view: ViewRecord, equity: float, out: Array[Float32]) -> None:
    """Fill `out`, which holds `plan.size` numbers. The plan must fit the view's game.

    `equity` is `icm_equity(view)`, which is slow, if the caller has it already; or else UNKNOWN.
    """
    if plan.version == 1:
        observe_version_1(plan, view, equity, out)
    else:
        observe_compact(plan, view, equity, out)
