"""A view as a version 2 observation. It reads nothing but the view, so it cannot leak a card."""

from arena import helpers
from arena.bot.records import Array, Float32
from arena.bot.view_record import MAX_SEATS, ViewRecord
from arena.cards.rankings import is_high
from arena.encoding.compact import cards, table
from arena.encoding.compact.suits import rename_suits
from arena.encoding.numbers import put_cards, put_history
from arena.encoding.plan import CARDS, Plan
from arena.engine.state import NOBODY, has, next_seat
from arena.engine.view import copy_view
from arena.helpers.hands import own_cards
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, part, scratch, zero_bytes

seat_numbers = scratch(int, MAX_SEATS)
spare_view = scratch(ViewRecord, 1)


@kernel(separate=True)
def put_raw(plan: Plan, view: ViewRecord, out: Array[Float32]) -> None:
    """Write the optional slices of single cards and single moves."""
    at, order, seat = plan.compact, seat_numbers(), view.seat
    zero_bytes(order, 8 * MAX_SEATS)
    for player in range(count_bits(view.dealt)):
        order[seat] = player
        if plan.raw_cards and plan.up_cards:
            put_cards(out, at.up_cards + player * CARDS, view.up_cards[seat])
        seat = next_seat(view.dealt, seat)
    if plan.raw_cards:
        put_cards(out, at.hole, view.hole)
        put_cards(out, at.board, view.board)
    put_history(plan, view, out, at.history, order)


@kernel(inline=True)
def put_hand(plan: Plan, view: ViewRecord, rivals: Array[int], out: Array[Float32]) -> None:
    """Write the slices on your own cards. Their strength is left out while you await a draw."""
    at, rules, own = plan.compact, view.rules, own_cards(view)
    cards.put_ranks(out, at.own_ranks, own)
    cards.put_shape(out, at.own_shape, own)
    if count_bits(view.hole) < rules.streets[0].down or own == 0:
        return
    holdem = helpers.is_holdem(view)
    if holdem:
        cards.put_holdem_strength(at, view, out)
    else:
        cards.put_other_strength(at, view, rivals[0] if len(rivals) else NOBODY, out)
    if view.board or not holdem:
        cards.put_made_hand(at, view, out)
        cards.put_draws(at, view, out)
    if rules.low_ranking or not is_high(rules.ranking):
        cards.put_low(at, view, out)


@kernel(separate=True)
def observe_compact(plan: Plan, view: ViewRecord, equity: float, out: Array[Float32]) -> None:
    """Fill `out` as `observe` does, for a plan of version 2."""
    zero_bytes(out, 4 * plan.size)
    if not has(view.dealt, view.seat):
        return
    if plan.raw_cards or not helpers.is_holdem(view):  # hold'em's features never name a suit
        copy = spare_view()[0]
        copy_view(copy, view)
        rename_suits(copy)
        view = copy
    at, rivals = plan.compact, seat_numbers()
    rivals = part(rivals, 0, table.list_main_rivals(view, rivals))
    put_hand(plan, view, rivals, out)
    if view.board:
        cards.put_board(at, view, out)
    if plan.up_cards:
        cards.put_up_cards(at, view, rivals, out)
    if plan.draw_cards:
        cards.put_draw(at, view, plan.draw_cards, out)
        table.put_cards_drawn(at, view, rivals, plan.draw_cards, plan.streets, out)
    table.put_game(at, view, plan.streets, out)
    table.put_position(at, view, out)
    table.put_chips(at, view, out)
    table.put_rivals(at, view, rivals, out)
    table.put_betting(at, view, rivals[0] if len(rivals) else NOBODY, plan.streets, out)
    table.put_tournament(at, view, rivals, equity, out)
    if plan.rival_stats:
        table.put_rival_stats(at, view, rivals, out)
    if plan.raw_cards or plan.history:
        put_raw(plan, view, out)
