"""What a heuristic needs to know. Each helper takes the view first, in Python and compiled bots.

docs/bots.md has a table of them.
"""

from arena.bot.view_record import (
    BET,
    BROUGHT_IN,
    CALLED,
    CHECKED,
    DREW,
    FOLDED,
    RAISED,
)
from arena.bot.view_record import ViewRecord as CompiledView
from arena.cards.high import (
    FIVE_OF_A_KIND,
    FLUSH,
    FOUR_OF_A_KIND,
    FULL_HOUSE,
    HIGH_CARD,
    ONE_PAIR,
    STRAIGHT,
    STRAIGHT_FLUSH,
    THREE_OF_A_KIND,
    TWO_PAIR,
)
from arena.helpers.betting import (
    bet,
    bet_pot,
    check_or_fold,
    effective_stack,
    is_no_limit,
    opponents,
    players_behind,
    position,
    pot_odds,
    roll,
)
from arena.helpers.hands import (
    best_discard,
    chart_index,
    equity_against,
    hand_category,
    hand_rank,
    has_card,
    in_range,
    is_holdem,
    outs,
    preflop_percentile,
)
from arena.helpers.prizes import bubble_factor, bubble_factors, icm_equity
from arena.helpers.strength import hand_strength, sampled_equity

__all__ = [
    "BET",
    "BROUGHT_IN",
    "CALLED",
    "CHECKED",
    "DREW",
    "FIVE_OF_A_KIND",
    "FLUSH",
    "FOLDED",
    "FOUR_OF_A_KIND",
    "FULL_HOUSE",
    "HIGH_CARD",
    "ONE_PAIR",
    "RAISED",
    "STRAIGHT",
    "STRAIGHT_FLUSH",
    "THREE_OF_A_KIND",
    "TWO_PAIR",
    "CompiledView",
    "best_discard",
    "bet",
    "bet_pot",
    "bubble_factor",
    "bubble_factors",
    "chart_index",
    "check_or_fold",
    "effective_stack",
    "equity_against",
    "hand_category",
    "hand_rank",
    "hand_strength",
    "has_card",
    "icm_equity",
    "in_range",
    "is_holdem",
    "is_no_limit",
    "opponents",
    "outs",
    "players_behind",
    "position",
    "pot_odds",
    "preflop_percentile",
    "roll",
    "sampled_equity",
]
