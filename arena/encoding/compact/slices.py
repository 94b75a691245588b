"""The named slices of a version 2 observation, in order. The docs' table is made from this list.

Any change to what they hold needs a new version of the layout.
"""

from arena.bot.view_record import MAX_SEATS
from arena.encoding.plan import (
    CARDS,
    DRAW_CARD_WIDTH,
    MAIN_RIVALS,
    RIVAL_WIDTH,
    SHAPE_WIDTH,
    STATS_WIDTH,
    STREET_WIDTH,
)
from arena.encoding.slices import HISTORY, Slice

COMPACT_SLICES = (
    Slice("own_ranks", 13, "Your cards: a quarter for each, at its rank"),
    Slice(
        "own_shape",
        SHAPE_WIDTH,
        "Their shape: the top rank; the best pair, or else the second rank; pairs and trips; "
        "the longest suit; the most cards to one straight",
    ),
    Slice(
        "starting_hand",
        4,
        "Before the flop, or in a draw game: the hand's percentile; and in hold'em, its equity "
        "against all hands, the best 30% and the best 8%",
    ),
    Slice(
        "strength",
        3,
        "The share of a rival's possible hands that you beat now; in hold'em the share of those "
        "that improve on the board, and elsewhere your equity at a showdown; the first on a "
        "logarithmic scale. Exact in hold'em after the flop, and elsewhere from a fixed sample.",
    ),
    Slice(
        "made_hand",
        5,
        "Its category; and in a high game, the categories that you add to the board, the rank that "
        "you made, the board's ranks above it, and your kicker",
    ),
    Slice(
        "draws",
        6,
        "With cards to come: three to a flush; four to a flush; how near it is to the best one; "
        "ranks that complete a straight; the most cards to one straight; overcards",
    ),
    Slice(
        "low",
        3,
        "In a low or split game: different low ranks; the highest of the lowest five; the low half "
        "qualifies",
    ),
    Slice("wild_cards", 1, "Wild cards that you can use : 2"),
    Slice("board_ranks", 13, "The board: a quarter for each card, at its rank"),
    Slice("board_shape", SHAPE_WIDTH, "As `own_shape`, for the board"),
    Slice(
        "board_order",
        6,
        "For the latest two cards after the flop: the rank; the board's cards of its suit; yours",
    ),
    Slice(
        "showing",
        (1 + MAIN_RIVALS) * SHAPE_WIDTH,
        "As `own_shape`, for your face-up cards and each main rival's",
        needs=("up_cards",),
    ),
    Slice(
        "dead_cards",
        14,
        "Others' face-up cards by rank, and then those of your longest suit",
        needs=("up_cards",),
    ),
    Slice("drawing", 2, "A discard is due; the lowest pair that may open", needs=("draw_cards",)),
    Slice(
        "hole_order",
        DRAW_CARD_WIDTH,
        "In a draw, each hole card in the order of the discards' bits: its rank; others of its "
        "rank; cards of its suit; it is wild; `helpers.best_discard` throws it",
        "draw_cards",
    ),
    Slice(
        "discards",
        14,
        "The cards that you have thrown away by rank, and then those of your longest suit",
        needs=("draw_cards",),
    ),
    Slice(
        "drawn",
        1 + MAIN_RIVALS,
        "For you and then each main rival, one of the numbers of cards taken on this street",
        "_draw_counts",
    ),
    Slice(
        "drawn_before",
        2,
        "For each earlier street, one more than the cards that you and your first rival took : 3",
        "_streets",
        ("draw_cards",),
    ),
    Slice(
        "game",
        4,
        "No, pot or fixed limit; high, split or low; cards for each player : 4; the deck : 52",
    ),
    Slice("street", 1, "One of the betting rounds", "_streets"),
    Slice(
        "position",
        5,
        "Players who act after you on later streets, over 10; you act last, first and second of "
        "those dealt in; you act last of those still in",
    ),
    Slice(
        "players",
        5,
        "Players dealt in : 4; opponents still in : 2; those yet to speak : 2; those all in : 1; "
        "those who cover you : 2",
    ),
    Slice("pot", 2, "Pot : 10 BB; ante : an eighth of a BB"),
    Slice(
        "to_call", 4, "Pot odds; the cost of a call : 3 BB; over your stack; you are facing a bet"
    ),
    Slice("stack", 2, "Chips behind : 10 BB; the share of your stack that you have put in"),
    Slice("effective_stack", 3, "The most that you can have at stake : 10 BB; : 60 BB; : 3 pots"),
    Slice(
        "rivals",
        MAIN_RIVALS * RIVAL_WIDTH,
        "Each main rival: the smaller of its stack and yours : 10 BB; its stack : yours; its bet : "
        "half the pot; the share of its stack put in; it is all in; it acts after you; "
        "its position",
    ),
    Slice(
        "betting",
        STREET_WIDTH,
        "Each street: raises by you, by your first rival and by the others; you, and that rival, "
        "checked or limped; calls; the highest bet : the pot before the street, or : 4 BB",
        "_streets",
    ),
    Slice(
        "field",
        6,
        "Your stack : the average; the table's shortest : yours, and : 10 BB; and in a tournament, "
        "players left : 10, paid places : players left, and hands to the next level : 10",
    ),
    Slice(
        "prizes",
        6,
        "Your ICM equity over first prize; places to the next pay jump : 2; its size : your "
        "equity; second and third prizes over first; first prize : 10 buy-ins, which shows a "
        "spin's pool",
    ),
    Slice(
        "bubble_factors",
        MAIN_RIVALS + 1,
        "Yours against each main rival : 1, and then your first rival's against you",
    ),
    Slice("bounties", 1 + MAIN_RIVALS, "The bounty on you, and on each main rival : your equity"),
    Slice(
        "rival_stats",
        (MAX_SEATS - 1) * STATS_WIDTH,
        "For the main rivals and then the other opponents, in this tournament: hands : 10; the "
        "shares played and raised; and of later moves, the shares that were raises and folds",
        needs=("rival_stats",),
    ),
    Slice("hole", CARDS, "Your face-down cards, in standard suits", needs=("raw_cards",)),
    Slice("board", CARDS, "The shared cards, likewise", needs=("raw_cards",)),
    Slice(
        "up_cards",
        CARDS,
        "Each player's face-up cards, likewise",
        "seats",
        ("raw_cards", "up_cards"),
    ),
    HISTORY,
)
