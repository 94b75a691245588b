"""A chart's rules, as Python holds them and as compiled code plays them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from arena.bot import action
from arena.bot.records import Array, Record, Span, new_block
from arena.bot.view_record import POT_LIMIT, Rng, ViewRecord
from arena.cards.range_weights import UNKNOWN_PERCENTILE, range_words, weight_in_range
from arena.cards.streams import mix, random_fraction
from arena.charts.situation import depth_of, facing_of, opponents_in_pot, position_mask
from arena.engine.state import has
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, part, scratch, span_reader

MAX_RULES = 2000
NEGLIGIBLE = 1e-9  # a chance that only rounding has left over
ANY = -1  # as a mask
# What a rule does. The last five are raises, by the unit of their size.
FOLD, CHECK, CALL, ALL_IN, ASK_BASE, MINIMUM, CHIPS, BIG_BLINDS, TIMES_BET, POTS = range(10)
NO_RULE = action.NO_ACTION
ROUNDING = 1e-6  # of a chip, so that 2.3 big blinds of 100 are 230 and not 229
CHART_STREAM = np.uint64(0x6368617274)


class Rule(NamedTuple):
    """One row of a chart. The masks have a bit for each value that fits."""

    positions: int
    facings: int
    streets: int
    players: int
    against: int  # a mask of positions
    against_count: int  # how many opponents must be in the pot, all from `against`; 0: any
    min_bb: float
    max_bb: float
    does: int
    size: float
    adds_size: bool  # "raise by", and not "raise to"
    starts_chart: bool  # the first rule of a file; one chart may be the base of another
    hands: str  # a range; "" for any hand
    file: str
    line: int
    text: str


class RuleRecord(Record):
    """A `Rule` as compiled code reads it, with the counts that it keeps."""

    positions: int
    facings: int
    streets: int
    players: int
    against: int
    against_count: int
    min_bb: float
    max_bb: float
    does: int
    size: float
    adds_size: bool
    starts_chart: bool
    range_start: int  # in `Rulebook.ranges`
    range_size: int  # 0: any hand
    reached: int  # decisions that fitted all but its hands, and that no earlier rule took
    fired: int


SHARED_FIELDS = Rule._fields.index("hands")


class Rulebook(Record):
    """A chart's rules, followed by their ranges."""

    streets: int  # those on which any rule plays
    rules: Span
    ranges: Span


rules_of = span_reader(Rulebook, "rules", RuleRecord)
ranges_of = span_reader(Rulebook, "ranges", int)
spare_rng = scratch(Rng, 1)


def new_rulebook(rules: Sequence[Rule]) -> Any:
    """Build the block of memory that holds some rules. Each different range is stored once."""
    places, words, size = {"": (0, 0)}, [np.zeros(0, np.int64)], 0
    for hands in dict.fromkeys(rule.hands for rule in rules if rule.hands):
        words.append(range_words(hands))
        places[hands] = size, len(words[-1])
        size += len(words[-1])
    block = new_block(Rulebook, 1, rules=(RuleRecord, len(rules)), ranges=(int, size))
    for i, rule in enumerate(rules):
        block["rules"][0, i] = (*rule[:SHARED_FIELDS], *places[rule.hands], 0, 0)
        block["head"]["streets"] |= rule.streets
    block["ranges"][0] = np.concatenate(words)
    return block


@kernel
def fits_opponents(view: ViewRecord, rule: RuleRecord) -> bool:
    seats = opponents_in_pot(view)
    if count_bits(seats) != rule.against_count:
        return False
    for seat in range(view.seats):
        if has(seats, seat) and position_mask(view, seat) & rule.against == 0:
            return False
    return True


@kernel
def fits(view: ViewRecord, rule: RuleRecord, positions: int, facing: int, depth: float) -> bool:
    """Say whether a decision fits all of a rule but its hands. A check fits only if it is free."""
    return (
        rule.positions & positions != 0
        and has(rule.facings, facing)
        and has(rule.streets, view.street)
        and has(rule.players, count_bits(view.dealt))
        and rule.min_bb <= depth <= rule.max_bb
        and (rule.does != CHECK or view.to_call == 0)
        and (rule.against_count == 0 or fits_opponents(view, rule))
    )


@kernel
def hand_weight(view: ViewRecord, book: Rulebook, rule: RuleRecord) -> float:
    if rule.range_size == 0:
        return 1.0
    words = part(ranges_of(book), rule.range_start, rule.range_size)
    cards = view.hole | view.up_cards[view.seat]
    return weight_in_range(view.rules, words, cards, UNKNOWN_PERCENTILE)


@kernel
def raise_total(view: ViewRecord, rule: RuleRecord) -> int:
    """Return the total that `Action.parse` makes of a size, or the nearest one that is legal."""
    called, chips = view.bets[view.seat] + view.to_call, rule.size
    if rule.does == POTS and rule.size == 1 and view.rules.betting == POT_LIMIT:
        return view.max_raise_to
    if rule.does == BIG_BLINDS:
        chips *= view.big_blind
    elif rule.does == TIMES_BET:
        chips *= called if called else view.big_blind
    elif rule.does == POTS:
        chips *= view.pot + view.to_call
    chips += called if rule.adds_size else 0
    total = int(min(chips + ROUNDING, action.HUGE))
    return max(view.min_raise_to, min(total, view.max_raise_to))


@kernel
def action_of(view: ViewRecord, rule: RuleRecord) -> int:
    """Return the code of a rule's action, which is always legal, or NO_RULE to ask the base."""
    if rule.does == ASK_BASE:
        return NO_RULE
    if rule.does == FOLD and view.to_call:
        return action.FOLD
    if rule.does <= CALL or not view.can_raise:
        return action.CALL
    return action.ALL_IN if rule.does == ALL_IN else action.RAISE_TO | raise_total(view, rule)


@kernel
def follow_rules(view: ViewRecord, book: Rulebook) -> int:
    """Return the action that a chart takes, or NO_RULE, and count the rule that decided.

    A hand's weights in successive rules add up, until they come to 1. The one random number
    that picks among them leaves the seat's own stream as it was, for the base to use.
    """
    if view.drawing or view.offer or not has(book.streets, view.street):
        return NO_RULE
    positions, facing, depth = position_mask(view, view.seat), facing_of(view), depth_of(view)
    rng = spare_rng()[0]
    rng.state = mix(view.seat_rng.state ^ CHART_STREAM)
    drawn, taken, whole = random_fraction(rng), 0.0, 1.0
    for rule in rules_of(book):
        whole = 1 - taken if rule.starts_chart else whole
        if fits(view, rule, positions, facing, depth):
            rule.reached += 1
            taken += whole * hand_weight(view, book, rule)
            if drawn < taken:
                rule.fired += 1
                return action_of(view, rule)
    return NO_RULE


@kernel(separate=True)
def chart_action(view: ViewRecord, book: Rulebook) -> int:
    """Do as `follow_rules` does, for a caller in Python."""
    return follow_rules(view, book)


@kernel(separate=True)
def chart_chances(
    view: ViewRecord, book: Rulebook, codes: Array[int], chances: Array[float]
) -> int:
    """List the actions that `follow_rules` may take, with their chances, and return how many.

    The arrays need room for every rule. The chance that is left over is the base's.
    """
    if view.drawing or view.offer or not has(book.streets, view.street):
        return 0
    positions, facing, depth = position_mask(view, view.seat), facing_of(view), depth_of(view)
    count, taken, whole = 0, 0.0, 1.0
    for rule in rules_of(book):
        whole = 1 - taken if rule.starts_chart else whole
        if taken < 1 and fits(view, rule, positions, facing, depth):
            chance = min(whole * hand_weight(view, book, rule), 1 - taken)
            taken += chance
            codes[count], chances[count] = action_of(view, rule), chance
            count += chance > 0 and codes[count] != NO_RULE
    return count
