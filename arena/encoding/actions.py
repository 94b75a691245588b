"""What each numbered action means in a view. One that is masked out has the code NO_ACTION."""

from arena import helpers
from arena.bot import action
from arena.bot.records import Array
from arena.bot.view_record import BRING_IN, ViewRecord
from arena.encoding.compact.suits import order_suits, renamed, restored, suit_numbers
from arena.encoding.numbers import top_card
from arena.encoding.plan import CALL, FIRST_BET_SIZE, FOLD, MIN_RAISE, Plan
from arena.engine.state import Hand, view_in
from arena.engine.stud import bring_in_seat
from arena.engine.view import HISTORY_OFFSET
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, count_bits, part, scratch, zero_bytes

spare_hand = scratch(Hand, 1)


@kernel(separate=True)
def must_bring_in(view: ViewRecord) -> bool:
    """Say whether the first player to speak in stud is forced to bring in.

    For the first to speak in stud. It is not so if the low card is all in for the ante.
    """
    hand = spare_hand()[0]
    copy_bytes(view_in(hand), view, HISTORY_OFFSET)
    return bring_in_seat(hand) == view.seat


@kernel(inline=True)
def may_fold(view: ViewRecord) -> bool:
    """Say whether folding is offered.

    A fold is no choice when a check is free, nor when it would post the bring-in.
    """
    if view.rules.streets[0].first == BRING_IN and view.history_length == view.street == 0:
        return view.to_call > 0 and not must_bring_in(view)
    return view.to_call > 0


@kernel
def raise_if(allowed: bool, total: int) -> int:
    """Return the code of a raise if it is allowed, or else NO_ACTION, which is 0.

    It multiplies, because a branch on this would often be mispredicted.
    """
    return allowed * (action.RAISE_TO | total)


@kernel(inline=True)
def list_raises(plan: Plan, view: ViewRecord, codes: Array[int]) -> None:
    """Fill in the code of each size of raise.

    Each size must be above the one before it. A raise that puts every opponent all in is the same
    as the largest, for the rest would only come back. With no raise, both limits are 0.
    """
    codes[FIRST_BET_SIZE + plan.bet_size_count] = raise_if(view.can_raise, view.max_raise_to)
    ceiling, last = min(view.max_raise_to, helpers.effective_stack(view)), view.min_raise_to
    codes[MIN_RAISE] = raise_if(last < ceiling, last)
    called, pot = view.bets[view.seat] + view.to_call, view.pot + view.to_call
    for i in range(plan.bet_size_count):
        total = called + int(plan.bet_sizes[i] * pot)
        codes[FIRST_BET_SIZE + i] = raise_if((last < total) & (total < ceiling), total)
        last = max(last, total)


@kernel(separate=True)
def list_discards(plan: Plan, view: ViewRecord, codes: Array[int]) -> None:
    """Fill in the code of each discard. Bit i of a discard's number throws `View.hole[i]`.

    In version 2, cards of one rank are in the order of their standard suits instead.
    """
    standard = suit_numbers()
    for suit in range(4):
        standard[suit] = suit
    if plan.version > 1:
        order_suits(view, standard)
    codes[0], cards = action.DISCARD, renamed(view.hole, standard)
    for i in range(count_bits(cards)):
        card = top_card(cards)
        cards ^= card
        for others in range(1 << i):
            if count_bits(others) < view.rules.max_discards:
                codes[others | 1 << i] = codes[others] | restored(card, standard)


@kernel(inline=True)
def list_actions(plan: Plan, view: ViewRecord, codes: Array[int]) -> None:
    """Fill `codes`, which holds `plan.actions` numbers, for the seat whose turn it is."""
    if plan.draw_cards:
        zero_bytes(codes, 8 * plan.actions)
    if view.drawing:
        first = FIRST_BET_SIZE + plan.bet_size_count + 1
        list_discards(plan, view, part(codes, first, plan.actions - first))
        return
    codes[FOLD] = action.FOLD * may_fold(view)
    codes[CALL] = action.CALL
    list_raises(plan, view, codes)
