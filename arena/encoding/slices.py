"""The named slices of a version 1 observation, in order. The docs' table is made from this list.

Any change to what they hold needs a new version of the layout.
"""

from typing import NamedTuple

from arena.bot.view_record import GAMES, MAX_STREETS
from arena.encoding.plan import CARD_WIDTH, CARDS, CATEGORIES, MOVE_WIDTH


class Slice(NamedTuple):
    name: str
    width: int
    meaning: str
    times: str = ""  # the field of `Layout` that counts how often the width repeats
    needs: tuple[str, ...] = ()  # the fields of `Layout` without which the slice is empty


HISTORY = Slice(
    "history",
    MOVE_WIDTH,
    "This hand's decisions, latest first: one of fold, check or call, bet or raise, draw; "
    "the player, over `seats`; the street, over 8; the chips : 10 BB (or the cards drawn, "
    "over `draw_cards`); the chips : pot",
    "history",
)
SLICES = (
    Slice("hole", CARDS, "Your face-down cards"),
    Slice("board", CARDS, "The shared cards"),
    Slice("up_cards", CARDS, "Each player's face-up cards", "seats", ("up_cards",)),
    Slice(
        "hole_order",
        CARD_WIDTH,
        "Your hole cards, highest first: one of 13 ranks or the joker, then one of 4 suits",
        "draw_cards",
    ),
    Slice("game", len(GAMES), f"One of {', '.join(GAMES)}"),
    Slice("street", MAX_STREETS, "One of the betting rounds"),
    Slice("drawing", 1, "A discard is due", needs=("draw_cards",)),
    Slice(
        "openers", 1, "The rank of the lowest pair that may open, over 14", needs=("draw_cards",)
    ),
    Slice("position", 1, "One of: the button, the cutoff, and so on to the small blind", "seats"),
    Slice("seated", 1, "There is such a player", "seats"),
    Slice("in_hand", 1, "Was dealt in, and has not folded", "seats"),
    Slice("all_in", 1, "Is all in", "seats"),
    Slice("aggressor", 1, "Made this hand's last bet or raise", "seats"),
    Slice("stacks", 1, "Chips behind : 10 BB", "seats"),
    Slice("stack_shares", 1, "Chips behind, over the chips at the table", "seats"),
    Slice("bets", 1, "Chips put in on this street : pot", "seats"),
    Slice("committed", 1, "Chips put in during this hand : pot", "seats"),
    Slice(
        "drawn", 1, "Cards taken in the latest draw, over `draw_cards`", "seats", ("draw_cards",)
    ),
    Slice("pot", 2, "Pot : 10 BB; pot over the chips at the table"),
    Slice("to_call", 3, "The cost of a call : 10 BB; : pot; : your stack"),
    Slice("raise_to", 2, "The least and the most that you may raise to : pot"),
    Slice("effective_stack", 2, "The most that you can have at stake now : 10 BB; : pot"),
    Slice("stakes", 3, "Small blind : BB; ante : BB; the field's average stack : 10 BB"),
    Slice("level", 1, "The blind level, from 0 : 10"),
    Slice("hands_to_next_level", 1, "This one included : 10"),
    Slice("players_left", 2, "Players left : 10; paid places : players left"),
    Slice(
        "pay_jump", 2, "Players to bust before the next pay jump : 10; its size over first prize"
    ),
    Slice("payouts", 1, "The top prizes, over first prize", "seats"),
    Slice("icm_equity", 1, "Your ICM equity at the start of the hand, over first prize"),
    Slice(
        "hand_strength",
        3,
        "`helpers.hand_strength`; `preflop_percentile`, on the first street; `outs` : 10",
        needs=("hand_strength",),
    ),
    Slice("hand_category", CATEGORIES, "One of `helpers.hand_category`", needs=("hand_strength",)),
    Slice(
        "best_discard",
        1,
        "In a draw: `helpers.best_discard` throws this hole card",
        "draw_cards",
        ("hand_strength",),
    ),
    HISTORY,
)
