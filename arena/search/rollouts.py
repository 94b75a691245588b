"""The compiled rollouts: playing each of some actions to the end of the hand, on the same cards."""

import numpy as np

from arena.bot.records import Array, Record, offset_of
from arena.bot.view_record import ILLEGAL, MAX_SEATS, Rng, ViewRecord
from arena.cards.range_sampler import draw_hands
from arena.cards.streams import mix, random_word
from arena.engine.betting import return_uncalled
from arena.engine.hand import STUB_RESERVE, act, proceed
from arena.engine.rebuild import rebuild_hand
from arena.engine.state import OVER, ROUND_OVER, SEAT_BYTES, Hand, has
from arena.engine.view import MOVE_BYTES
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, count_bits, part, scratch, zero_bytes
from arena.search.payoffs import add_equities, bounties_to_come
from arena.search.rollout_bots import SeatBot, ask_bot, clear_memory, shown_to
from arena.tournament.all_ins import is_all_in, knocked_out_by, list_endings, new_endings
from arena.tournament.field_equity import curve_equity
from arena.tournament.luck.streets import ENDING, WEIGHT, cards_to_come, unseen_cards

# What `roll_out` returns. A number from 0 up is the seat of a bot that acted illegally.
FINISHED, RANGES_CLASH, ILLEGAL_ACTION = -1, -2, -3
HISTORY_START = offset_of(Hand, "history")

spare_hand, spare_view, spare_rng = scratch(Hand, 1), scratch(ViewRecord, 1), scratch(Rng, 1)
seat_ints, seat_floats = scratch(int, MAX_SEATS), scratch(float, MAX_SEATS)


class Valuation(Record):
    """How the end of a hand is valued."""

    in_chips: bool
    bounty_share: float  # the part of a bounty that is paid at once; 0: bounties are left out


@kernel
def worth(view: ViewRecord, stacks: Array[float], in_chips: bool) -> float:
    """Return the viewer's chips or its equity in prize money, if its table had these stacks."""
    if in_chips:
        return stacks[view.seat]
    if view.tables_left > 1 and view.players_left > MAX_SEATS:  # exact ICM would be far too slow
        return curve_equity(view.field, stacks[view.seat])
    equities = seat_floats()
    zero_bytes(equities, SEAT_BYTES)
    add_equities(view, stacks, 1.0, equities)
    return equities[view.seat]


@kernel(separate=True)
def worth_in_bounties(view: ViewRecord, hand: Hand, stacks: Array[float], share: float) -> float:
    """Return the bounties that the viewer wins in an ending, and its part of those left."""
    won = paid = 0.0
    for victim in range(hand.seats):
        if has(hand.live, victim) and stacks[victim] == 0:
            winners = hand.pot_winners[victim]
            if hand.phase != OVER:
                winners = knocked_out_by(hand, stacks, victim)
            paid += share * view.bounties[victim]
            if has(winners, view.seat):
                won += share * view.bounties[victim] / count_bits(winners)
    return won + bounties_to_come(view, stacks[view.seat], paid)


@kernel
def worth_of_ending(view: ViewRecord, hand: Hand, stacks: Array[float], how: Valuation) -> float:
    """Return the viewer's worth if a hand leaves these stacks."""
    total = worth(view, stacks, how.in_chips)
    if how.bounty_share:
        total += worth_in_bounties(view, hand, stacks, how.bounty_share)
    return total


@kernel
def can_run_out(hand: Hand) -> bool:
    """Say whether only the dealer's cards are left to decide the hand, and cannot run short."""
    if hand.phase != ROUND_OVER or not is_all_in(hand):
        return False
    return 0 < cards_to_come(hand) <= count_bits(unseen_cards(hand)) - STUB_RESERVE


@kernel
def worth_of_all_in(view: ViewRecord, hand: Hand, stream: np.uint64, how: Valuation) -> float:
    """Return the viewer's mean worth over the ways in which an all-in may end."""
    if hand.bet:
        return_uncalled(hand)
    rng, endings, total = spare_rng()[0], new_endings(), 0.0
    rng.state = mix(stream)
    for number in range(list_endings(hand, rng, endings)):
        ending = part(endings, number * ENDING, ENDING)
        total += ending[WEIGHT] * worth_of_ending(view, hand, ending, how)
    return total


@kernel
def worth_at_end(view: ViewRecord, hand: Hand, how: Valuation) -> float:
    """Return the viewer's worth after a hand. Those still in have equal claims on a carried pot."""
    stacks, claim = seat_floats(), hand.carried / count_bits(hand.live)
    for seat in range(hand.seats):
        stacks[seat] = hand.stacks[seat] + claim * has(hand.live, seat)
    return worth_of_ending(view, hand, stacks, how)


@kernel(inline=True)
def play_out(
    view: ViewRecord,
    hand: Hand,
    bots: Array[SeatBot],
    words: Array[float],
    stream: np.uint64,
    how: Valuation,
) -> float:
    """Let the bots finish a hand, and return the viewer's worth: NaN if one acts illegally."""
    spare, asked = spare_view()[0], 0
    while not how.in_chips or has(hand.live, view.seat):  # after a fold, its chips cannot change
        if can_run_out(hand):
            return worth_of_all_in(view, hand, stream, how)
        proceed(hand)
        if hand.phase == OVER:
            break
        seat = hand.seat
        if not has(asked, seat):
            clear_memory(bots[seat], words)
            asked |= 1 << seat
        shown = shown_to(bots[seat], hand, mix(stream + np.uint64(seat + 1)), spare)
        if act(hand, ask_bot(bots[seat], words, shown)) == ILLEGAL:
            return np.nan
    return worth_at_end(view, hand, how)


@kernel(separate=True)
def roll_out(
    view: ViewRecord,
    codes: Array[int],
    bots: Array[SeatBot],
    words: Array[float],
    masks: Array[int],
    sums: Array[float],
    starts: Array[int],
    how: Valuation,
    rng: Rng,
    gains: Array[float],
) -> int:
    """Fill `gains` with a row for each deal: what each action wins from the start of the hand.

    All the actions in a row meet the same cards and the same random streams. The other seats' cards
    come from the `SeatRanges` in `masks`, `sums` and `starts`.
    """
    dealt, hand, holes, stacks = spare_hand()[0], spare_hand()[0], seat_ints(), seat_floats()
    for seat in range(view.seats):
        stacks[seat] = view.starting_stacks[seat]
    before = worth(view, stacks, how.in_chips)
    if how.bounty_share:
        before += bounties_to_come(view, stacks[view.seat], 0.0)
    for row in range(0, len(gains), len(codes)):
        if not draw_hands(masks, sums, starts, rng, holes):
            return RANGES_CLASH
        rebuild_hand(dealt, view, holes, rng)
        stream = random_word(rng)
        for i in range(len(codes)):
            copy_bytes(hand, dealt, HISTORY_START + view.history_length * MOVE_BYTES)
            if act(hand, codes[i]) == ILLEGAL:
                return ILLEGAL_ACTION
            gains[row + i] = play_out(view, hand, bots, words, stream, how) - before
            if np.isnan(gains[row + i]):
                return hand.seat
    return FINISHED
