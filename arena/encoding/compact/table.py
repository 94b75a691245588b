"""Features of the table: position, chips, your main rivals, the betting and the tournament."""

from arena import helpers
from arena.bot.records import Array, Float32
from arena.bot.view_record import (
    BET,
    CALLED,
    CHECKED,
    DREW,
    FIXED_LIMIT,
    MAX_SEATS,
    POT_LIMIT,
    RAISED,
    VIEW_PAYOUTS,
    ViewRecord,
)
from arena.cards.rankings import is_high
from arena.encoding.numbers import TYPICAL, UNKNOWN, against
from arena.encoding.plan import (
    MAIN_RIVALS,
    RIVAL_WIDTH,
    STATS_WIDTH,
    STREET_WIDTH,
    CompactStarts,
)
from arena.engine.state import NOBODY, has, next_seat
from arena.helpers.prizes import equities_after, loss_over_gain
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, part, scratch, zero_bytes
from arena.tournament.button import between
from arena.tournament.field_equity import curve_equity
from arena.tournament.icm import CASES, fill_cases, icm_of_cases, seat_cases

DEEP = 60.0  # big blinds: a second scale, on which deep stacks still differ
MY_RAISES, RIVAL_RAISES, OTHER_RAISES, MY_CHECK, RIVAL_CHECK, CALLS, SIZE = range(STREET_WIDTH)
PRIOR_HANDS = 2  # a rate starts at a half, as if seen this often

seat_numbers = scratch(int, MAX_SEATS)


@kernel(inline=True)
def seats_after(view: ViewRecord, seat: int) -> int:
    """Return the seats dealt in that act after this one on the later streets."""
    return view.dealt & between(seat, next_seat(view.dealt, view.button))


@kernel(inline=True)
def list_main_rivals(view: ViewRecord, rivals: Array[int]) -> int:
    """List the opponents who matter most, and return how many there are.

    The last to bet or raise comes first. Then come those who have put in most, and of those the
    deepest, and of those the nearest on your left.
    """
    others, count = view.live & ~(1 << view.seat), 0
    while others and count < MAIN_RIVALS:
        best = seat = next_seat(others, view.seat)
        for _ in range(count_bits(others) - 1):
            seat = next_seat(others, seat)
            ahead = view.committed[seat] - view.committed[best]
            if ahead > 0 or (ahead == 0 and view.stacks[seat] > view.stacks[best]):
                best = seat
        if view.aggressor != NOBODY and has(others, view.aggressor):
            best = view.aggressor
        rivals[count], count, others = best, count + 1, others & ~(1 << best)
    return count


@kernel(inline=True)
def put_game(at: CompactStarts, view: ViewRecord, streets: int, out: Array[Float32]) -> None:
    rules = view.rules
    out[at.game] = (rules.betting == POT_LIMIT) / 2 + (rules.betting == FIXED_LIMIT)
    out[at.game + 1] = (rules.low_ranking > 0) / 2 if is_high(rules.ranking) else 1.0
    out[at.game + 2] = against(rules.hole_cards, 4)
    out[at.game + 3] = against(count_bits(rules.deck), 52)
    out[at.street + min(view.street, streets - 1)] = 1


@kernel(inline=True)
def put_position(at: CompactStarts, view: ViewRecord, out: Array[Float32]) -> None:
    others, players = view.live & ~(1 << view.seat), count_bits(view.dealt)
    after = seats_after(view, view.seat)
    out[at.position], out[at.position + 1] = count_bits(after) / MAX_SEATS, after == 0
    out[at.position + 2] = count_bits(after) == players - 1
    out[at.position + 3] = count_bits(after) == players - 2
    out[at.position + 4] = after & others == 0
    all_in = covering = 0
    for seat in range(view.seats):
        all_in += has(others, seat) & (view.stacks[seat] == 0)
        covers = view.starting_stacks[seat] >= view.starting_stacks[view.seat]
        covering += has(others, seat) & covers
    out[at.players], out[at.players + 1] = against(players, 4), against(count_bits(others), 2)
    out[at.players + 2] = against(helpers.players_behind(view), 2)
    out[at.players + 3], out[at.players + 4] = against(all_in, 1), against(covering, 2)


@kernel(inline=True)
def put_chips(at: CompactStarts, view: ViewRecord, out: Array[Float32]) -> None:
    blind, pot, seat = view.big_blind, view.pot, view.seat
    at_stake = helpers.effective_stack(view)
    out[at.pot], out[at.pot + 1] = against(pot, TYPICAL * blind), against(view.ante, blind / 8)
    out[at.to_call] = helpers.pot_odds(view) if view.to_call else 0.0
    out[at.to_call + 1] = against(view.to_call, 3 * blind)
    out[at.to_call + 2] = view.to_call / max(view.stack, 1)
    out[at.to_call + 3] = view.to_call > 0
    out[at.stack] = against(view.stack, TYPICAL * blind)
    out[at.stack + 1] = view.committed[seat] / max(view.starting_stacks[seat], 1)
    out[at.effective_stack] = against(at_stake, TYPICAL * blind)
    out[at.effective_stack + 1] = against(at_stake, DEEP * blind)
    out[at.effective_stack + 2] = against(at_stake, 3 * pot)


@kernel(inline=True)
def equity_at_start(view: ViewRecord, equity: float) -> float:
    """Return your ICM equity. Exact ICM at two tables is slow, so there it is the field's model."""
    if equity != UNKNOWN and view.tables_left == 1:
        return equity
    return equities_after(view, view.seat, 0, 1)[0]


@kernel(inline=True)
def list_all_ins(
    view: ViewRecord, rivals: Array[int], rows: Array[int], stacks: Array[float]
) -> int:
    """Fill a row of `stacks` for each player, yours first, and return the number of players.

    Column `2 * i` is for winning an all-in against rival `i`, and the next is for losing it. The
    last column has the stacks as they stand. `rows` gets the start of each seat's row.
    """
    players, own = 1, view.starting_stacks[view.seat]
    for seat in range(view.seats):
        if view.players[seat] >= 0:
            rows[seat] = 0 if seat == view.seat else CASES * players
            players += seat != view.seat
            fill_cases(stacks, rows[seat], view.starting_stacks[seat])
    for i in range(len(rivals)):
        stake, theirs = min(own, view.starting_stacks[rivals[i]]), rows[rivals[i]]
        stacks[2 * i], stacks[2 * i + 1] = own + stake, own - stake
        stacks[theirs + 2 * i] -= stake
        stacks[theirs + 2 * i + 1] += stake
    return players


@kernel(separate=True)
def put_bubble_factors(
    at: CompactStarts, view: ViewRecord, rivals: Array[int], equity: float, out: Array[Float32]
) -> None:
    if len(rivals) == 0:
        return
    rows, stacks, values = seat_numbers(), seat_cases(), seat_cases()
    players, first = list_all_ins(view, rivals, rows, stacks), rows[rivals[0]]
    if view.tables_left <= 1:
        prizes = view.payouts[: min(view.paid_places, VIEW_PAYOUTS)]
        icm_of_cases(part(stacks, 0, CASES * players), prizes, values)
    else:
        for case in range(2 * len(rivals)):
            values[case] = curve_equity(view.field, stacks[case])
        for case in (first, first + 1, first + CASES - 1):
            values[case] = curve_equity(view.field, stacks[case])
    for i in range(len(rivals)):
        factor = loss_over_gain(values[2 * i + 1], equity, values[2 * i])
        out[at.bubble_factors + i] = against(factor, 1)
    theirs = loss_over_gain(values[first], values[first + CASES - 1], values[first + 1])
    out[at.bubble_factors + MAIN_RIVALS] = against(theirs, 1)


@kernel(inline=True)
def put_rivals(
    at: CompactStarts, view: ViewRecord, rivals: Array[int], out: Array[Float32]
) -> None:
    own, after = view.starting_stacks[view.seat], seats_after(view, view.seat)
    for i in range(len(rivals)):
        seat, start = rivals[i], at.rivals + i * RIVAL_WIDTH
        theirs = view.starting_stacks[seat]
        out[start] = against(min(own, theirs), TYPICAL * view.big_blind)
        out[start + 1] = against(theirs, own)
        out[start + 2] = against(view.bets[seat], view.pot / 2)
        out[start + 3] = view.committed[seat] / max(theirs, 1)
        out[start + 4] = view.stacks[seat] == 0
        out[start + 5] = has(after, seat)
        out[start + 6] = count_bits(seats_after(view, seat)) / MAX_SEATS


@kernel(separate=True)
def put_rival_stats(
    at: CompactStarts, view: ViewRecord, rivals: Array[int], out: Array[Float32]
) -> None:
    """Write how each opponent has played so far: the main rivals, then the rest to your left."""
    others, seat = view.dealt & ~(1 << view.seat), view.seat
    for i in range(count_bits(others)):
        if i >= len(rivals):
            seat = next_seat(others, seat)
        rival = rivals[i] if i < len(rivals) else seat
        others &= ~(1 << rival)
        seen, start = view.tendencies[rival], at.rival_stats + i * STATS_WIDTH
        hands = seen.hands + PRIOR_HANDS
        moves = seen.later_raises + seen.later_calls + seen.later_folds + PRIOR_HANDS
        out[start] = against(seen.hands, TYPICAL)
        out[start + 1], out[start + 2] = (seen.played + 1) / hands, (seen.raised + 1) / hands
        out[start + 3] = (seen.later_raises + 1) / moves
        out[start + 4] = (seen.later_folds + 1) / moves


@kernel(separate=True)
def put_cards_drawn(
    at: CompactStarts,
    view: ViewRecord,
    rivals: Array[int],
    draw_cards: int,
    streets: int,
    out: Array[Float32],
) -> None:
    """Write how many cards you and your main rivals took on this street, and on earlier ones."""
    for i in range(view.history_length):
        move = view.history[i]
        if move.kind != DREW:
            continue
        for place in range(len(rivals) + 1):
            if move.seat == (rivals[place - 1] if place else view.seat):
                if move.street == view.street:
                    out[at.drawn + place * (draw_cards + 1) + min(move.amount, draw_cards)] = 1
                elif place < 2:
                    street = min(move.street, streets - 1)
                    out[at.drawn_before + 2 * street + place] = against(move.amount + 1, 3)


@kernel(inline=True)
def put_betting(
    at: CompactStarts, view: ViewRecord, rival: int, streets: int, out: Array[Float32]
) -> None:
    """Sum up each street's betting. Streets past the last of `streets` share its place."""
    bets, pot, end = seat_numbers(), view.pot, view.history_length
    while end:  # the latest street first, so that the pot before each one is known
        street, first = view.history[end - 1].street, end
        while first and view.history[first - 1].street == street:
            first -= 1
        start, highest = at.betting + min(street, streets - 1) * STREET_WIDTH, 0
        zero_bytes(bets, 8 * MAX_SEATS)
        for i in range(first, end):
            move = view.history[i]
            who = 0 if move.seat == view.seat else 1 if move.seat == rival else 2
            if move.kind == BET or move.kind == RAISED:
                out[start + MY_RAISES + who] += (1 - out[start + MY_RAISES + who]) / 2
                pot -= move.amount - bets[move.seat]
                bets[move.seat] = highest = move.amount
            elif move.kind == CALLED or move.kind == CHECKED:
                if who < 2 and highest == 0:
                    out[start + MY_CHECK + who] = 1
                out[start + CALLS] += (move.kind == CALLED) * (1 - out[start + CALLS]) / 3
                pot -= move.amount
                bets[move.seat] += move.amount
        size = against(highest, max(pot, view.big_blind) if street else 4 * view.big_blind)
        out[start + SIZE] = max(out[start + SIZE], size)
        end = first


@kernel(inline=True)
def put_tournament(
    at: CompactStarts, view: ViewRecord, rivals: Array[int], equity: float, out: Array[Float32]
) -> None:
    own, blinds = view.starting_stacks[view.seat], TYPICAL * view.big_blind
    shortest = own
    for seat in range(view.seats):
        if has(view.dealt & ~(1 << view.seat), seat):
            shortest = min(shortest, view.starting_stacks[seat])
    out[at.field], out[at.field + 1] = against(own, view.average_stack), against(shortest, own)
    out[at.field + 2] = against(shortest, blinds)
    for i in range(MAIN_RIVALS + 1):
        out[at.bubble_factors + i] = 0.5
    if view.paid_places == 0 or view.payouts[0] <= 0:
        return
    left, per_first = view.players_left, 1 / view.payouts[0]
    equity = equity_at_start(view, equity)
    out[at.field + 3], out[at.field + 4] = against(left, TYPICAL), against(view.paid_places, left)
    out[at.field + 5] = against(view.hands_to_next_level, TYPICAL)
    out[at.prizes] = min(equity * per_first, 1.0)
    out[at.prizes + 1] = against(view.places_to_pay_jump, 2)
    out[at.prizes + 2] = against(view.next_pay_jump, equity)
    for place in range(1, min(view.paid_places, 3, VIEW_PAYOUTS)):
        out[at.prizes + 2 + place] = view.payouts[place] * per_first
    out[at.prizes + 5] = against(view.payouts[0], TYPICAL * view.buy_in)
    out[at.bounties] = against(view.bounties[view.seat], equity)
    for i in range(len(rivals)):
        out[at.bounties + 1 + i] = against(view.bounties[rivals[i]], equity)
    if view.paid_places > 1 and left > 2:
        put_bubble_factors(at, view, rivals, equity, out)
