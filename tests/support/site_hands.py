"""Hands in the styles of PokerStars and GGPoker, written for these tests."""

import re
import tempfile
from pathlib import Path

from arena.history.sites.files import SkippedHand, hands_in

CASH = "PokerStars Hand #11:  Hold'em No Limit ($0.50/$1.00 USD) - 2020/03/04 5:06:07 ET"
GG_CASH = "Poker Hand #HD11: Hold'em No Limit ($0.5/$1) - 2020/03/04 05:06:07"

# Cy is all in on the ante in the big blind, and Bo and Cy both go out.
KNOCKOUT = """\
PokerStars Hand #501: Tournament #77, $5+$4+$1 USD Hold'em No Limit - Level IV (50/100) - \
2020/03/04 11:06:07 CET [2020/03/04 5:06:07 ET]
Table '77 1' 6-max Seat #1 is the button
Seat 1: Ann (2000 in chips, $4 bounty)
Seat 2: Bo: b (900 in chips, $6.50 bounty) is sitting out
Seat 3: Mo (700 in chips, $4 bounty) out of hand (moved from another table into small blind)
Seat 5: Cy (4 in chips, $4 bounty)
Ann: posts the ante 10
Bo: b: posts the ante 10
Cy: posts the ante 4 and is all-in
Bo: b: posts small blind 50
*** HOLE CARDS ***
Dealt to Ann [As Ad]
Bo: b has returned
Cy said, "Ann: folds"
Ann: raises 200 to 300
Bo: b: raises 590 to 890 and is all-in
Ann: calls 590
*** FLOP *** [2c 7d 9h]
*** TURN *** [2c 7d 9h] [Js]
*** RIVER *** [2c 7d 9h Js] [3s]
*** SHOW DOWN ***
Bo: b: shows [Ks Kd] (a pair of Kings)
Ann: shows [As Ad] (a pair of Aces)
Ann collected 1792 from side pot
Cy: shows [4c 5c] (high card Jack)
Ann collected 12 from main pot
Ann wins $3.25 for eliminating Bo: b and their own bounty increases by $3.25 to $7.25
Ann wins $2 for eliminating Cy and their own bounty increases by $2 to $9.25
Cy finished the tournament in 4th place
Bo: b finished the tournament in 3rd place and received $6.50.
*** SUMMARY ***
Total pot 1804 Main pot 12. Side pot 1792. | Rake 0
Board [2c 7d 9h Js 3s]
Seat 1: Ann (button) showed [As Ad] and won (1804) with a pair of Aces
Seat 2: Bo: b (small blind) showed [Ks Kd] and lost with a pair of Kings
Seat 5: Cy (big blind) showed [4c 5c] and lost with high card Jack
"""

# Bo's pair allows the big bet on fourth street.
STUD = """\
PokerStars Hand #502:  HORSE (7 Card Stud Limit, $1/$2 USD) - 2020/03/04 5:06:07 ET
Table 'Vega' 8-max
Seat 1: Ann ($20 in chips)
Seat 2: Bo ($20 in chips)
Seat 4: Cy ($20 in chips)
Ann: posts the ante $0.10
Bo: posts the ante $0.10
Cy: posts the ante $0.10
*** 3rd STREET ***
Dealt to Ann [As Ad 2c]
Dealt to Bo [9h]
Dealt to Cy [Kd]
Ann: brings in for $0.50
Bo: raises $0.50 to $1
Cy: folds
Ann: calls $0.50
*** 4th STREET ***
Dealt to Ann [As Ad 2c] [Ah]
Dealt to Bo [9h] [9c]
Pair on board - a double bet is allowed
Bo: bets $2
Ann: raises $2 to $4
Bo: folds
Uncalled bet ($2) returned to Ann
Ann collected $6.05 from pot
*** SUMMARY ***
Total pot $6.30 | Rake $0.25
Seat 1: Ann collected ($6.05)
Seat 2: Bo folded on the 4th Street
Seat 4: Cy folded on the 3rd Street (didn't bet)
"""

DRAW = """\
PokerStars Hand #503:  5 Card Draw Pot Limit (€1/€2 EUR) - 2020/03/04 5:06:07 ET
Table 'Vega' 6-max Seat #2 is the button
Seat 1: Ann (€50 in chips)
Seat 2: Bo (€50 in chips)
Bo: posts small blind €1
Ann: posts big blind €2
*** DEALING HANDS ***
Dealt to Ann [As Ad 2c 7h 9d]
Bo: calls €1
Ann: checks
Ann: discards 3 cards [2c 7h 9d]
Dealt to Ann [As Ad] [Ah 3c 4d]
Bo: discards 1 card
Ann: bets €4
Bo: calls €4
*** SHOW DOWN ***
Ann: shows [As Ad Ah 3c 4d] (three of a kind, Aces)
Bo: shows [Ks Kd Qs Qd 5h] (two pair, Kings and Queens)
Ann collected €11.50 from pot
*** SUMMARY ***
Total pot €12 | Rake €0.50
Seat 1: Ann (big blind) showed [As Ad Ah 3c 4d] and won (€11.50) with three of a kind, Aces
Seat 2: Bo (button) (small blind) showed [Ks Kd Qs Qd 5h] and lost with two pair, Kings and Queens
"""


def table_hand(play, total, fates, header=CASH, stacks=(100, 100, 100, 100), sign="$"):
    """Write a hand for Ann, Bo, Cy and Di, with Di on the button. `play` has ; between lines."""
    names = ("Ann", "Bo", "Cy", "Di")[: len(stacks)]
    lines = [header, f"Table 'Vega' 6-max Seat #{len(stacks)} is the button"]
    lines += [f"Seat {i + 1}: {x} ({sign}{stacks[i]} in chips)" for i, x in enumerate(names)]
    lines += [*(line.strip() for line in play.split(";")), "*** SUMMARY ***", f"Total pot {total}"]
    lines += [f"Seat {i}: {x} {fates.get(x, 'folded before Flop')}" for i, x in enumerate(names, 1)]
    return "\n".join(lines) + "\n"


BLINDS = "Ann: posts small blind $0.50; Bo: posts big blind $1"
# Aces against kings, all in on the flop. Kings win 83 of the 990 runouts.
ALL_IN = (
    f"{BLINDS}; *** HOLE CARDS ***; Dealt to Ann [As Ad]; Cy: folds; Di: folds; Ann: calls $0.50;"
    "Bo: checks; *** FLOP *** [2c 7d 9h]; Ann: bets $99 and is all-in;"
    "Bo: calls $99 and is all-in; Ann: shows [As Ad]; Bo: shows [Ks Kd]"
)
RUNOUT = "*** TURN *** [2c 7d 9h] [Js]; *** RIVER *** [2c 7d 9h Js] [3s]"
ACES_WIN = {"Ann": "showed [As Ad] and won ($197)", "Bo": "showed [Ks Kd] and lost"}
CASH_OUT = table_hand(
    f"{ALL_IN}; {RUNOUT}; *** SHOW DOWN ***; Ann cashed out the hand for $178 | Cash Out Fee $1.80",
    "$200 | Rake $3",
    ACES_WIN,
)
THREE_RUNS = table_hand(
    f"{ALL_IN}; *** FIRST TURN *** [2c 7d 9h] [Js]; *** FIRST RIVER *** [2c 7d 9h Js] [3s];"
    "*** SECOND TURN *** [2c 7d 9h] [Kh]; *** SECOND RIVER *** [2c 7d 9h Kh] [4s];"
    "*** THIRD TURN *** [2c 7d 9h] [5h]; *** THIRD RIVER *** [2c 7d 9h 5h] [Qs];"
    "*** FIRST SHOWDOWN ***; Ann collected $65.34 from pot; *** SECOND SHOWDOWN ***;"
    "Bo collected $65.33 from pot; *** THIRD SHOWDOWN ***; Ann collected $65.33 from pot",
    "$200 | Rake $3 | Jackpot $1 | Bingo $0\nHand was run three times\nSECOND Board [Kh 4s]",
    ACES_WIN,
    GG_CASH,
)

DEAL = "*** HOLE CARDS ***"
WALK = f"{BLINDS}; {DEAL}; Cy: folds; Di: folds; Ann: folds; Uncalled bet ($0.50) returned to Bo"
WALK = table_hand(f"{WALK}; Bo collected $1 from pot", "$1 | Rake $0", {"Bo": "collected ($1)"})
LEVEL = (
    "PokerStars Hand #12: Tournament #8, Freeroll  Hold'em No Limit - Level IV (50/100) - "
    "2020/03/04 5:06:07 ET"
)
CHIP_BLINDS = "Ann: posts small blind 50; Bo: posts big blind 100"
BOARD = f"*** FLOP *** [2c 7d 9h]; {RUNOUT}"
CHECKED_DOWN = RUNOUT.replace("];", "]; Ann: checks; Cy: checks;") + "; Ann: checks; Cy: checks"


def chip_hand(play, stacks, pot, header=LEVEL):
    """Write a tournament's hand in which Ann's aces win the whole pot from Bo's kings."""
    ending = f"Ann: shows [As Ad]; Bo: shows [Ks Kd]; Ann collected {pot} from pot"
    fates = {"Ann": f"showed [As Ad] and won ({pot})", "Bo": "showed [Ks Kd] and lost"}
    fates |= {"Cy": "mucked"} if "Cy: mucks" in play else {}
    return table_hand(f"{play}; {ending}", f"{pot} | Rake 0", fates, header, stacks, "")


def completed(header, short_bet):
    """Write a hand in which Ann checks, and then raises Bo's short all-in to a whole bet."""
    return chip_hand(
        f"{CHIP_BLINDS}; {DEAL}; Cy: calls 100; Ann: calls 50; Bo: checks; *** FLOP *** [2c 7d 9h];"
        f"Ann: checks; Bo: bets {short_bet} and is all-in; Cy: calls {short_bet};"
        f"Ann: raises {100 - short_bet} to 100; Cy: calls {100 - short_bet}; {CHECKED_DOWN};"
        "Cy: mucks hand",
        (900, 100 + short_bet, 900),
        500 + short_bet,
        header,
    ), {"Ann": 300 + short_bet, "Bo": -100 - short_bet, "Cy": -200}


SOUND = {
    "a short all-in completed": completed(LEVEL, 30),
    "a short all-in completed in limit": completed(
        LEVEL.replace("No Limit", "Limit").replace("50/100", "100/200"), 60
    ),
    "a short big blind, called in full": (
        chip_hand(
            f"Ann: posts small blind 50; Bo: posts big blind 80 and is all-in; {DEAL};"
            f"Cy: calls 100; Ann: calls 50; *** FLOP *** [2c 7d 9h]; Ann: checks; Cy: checks;"
            f"{CHECKED_DOWN}; Cy: mucks hand",
            (900, 80, 900),
            280,
        ),
        {"Ann": 180, "Bo": -80, "Cy": -100},
    ),
    "a short big blind, matched by the last player": (
        chip_hand(
            f"Ann: posts small blind 50; Bo: posts big blind 80 and is all-in; {DEAL};"
            f"Cy: folds; Ann: calls 30; {BOARD}",
            (900, 80, 900),
            160,
        ),
        {"Ann": 80, "Bo": -80},
    ),
    "a short big blind, called in full by the last player": (
        chip_hand(
            f"Ann: posts small blind 50; Bo: posts big blind 80 and is all-in; {DEAL};"
            f"Cy: folds; Ann: calls 50; Uncalled bet (20) returned to Ann; {BOARD}",
            (900, 80, 900),
            160,
        ),
        {"Ann": 80, "Bo": -80},
    ),
    "a big blind under the small one": (
        chip_hand(
            f"Ann: posts small blind 50; Bo: posts big blind 30 and is all-in; {DEAL};"
            f"Cy: folds; Uncalled bet (20) returned to Ann; {BOARD}",
            (900, 30, 900),
            60,
        ),
        {"Ann": 30, "Bo": -30},
    ),
    "a big blind under the small one, which is still called in full": (
        chip_hand(
            f"Ann: posts small blind 50; Bo: posts big blind 30 and is all-in; {DEAL};"
            f"Cy: folds; Ann: calls 50; Uncalled bet (70) returned to Ann; {BOARD}",
            (900, 30, 900),
            60,
        ),
        {"Ann": 30, "Bo": -30},
    ),
    "heads-up, with the button all in on its blind": (
        chip_hand(
            f"Bo: posts small blind 20 and is all-in; Ann: posts big blind 100; {DEAL};"
            f"Uncalled bet (80) returned to Ann; {BOARD}",
            (900, 20),
            40,
        ),
        {"Ann": 20, "Bo": -20},
    ),
    "a walk with no small blind, and an empty pot": (
        table_hand(
            f"Ann: posts big blind $1; {DEAL}; Bo: folds; Cy: folds; Di: folds;"
            "Uncalled bet ($1) returned to Ann; Ann collected $0 from pot",
            "$0 | Rake $0",
            {"Ann": "collected ($0)"},
        ),
        {},
    ),
    "no small blind": (
        chip_hand(
            f"Ann: posts big blind 100; {DEAL}; Bo: raises 200 to 300 and is all-in; Cy: folds;"
            f"Zed finished the tournament in 9th place; Ann: calls 200; {BOARD};"
            "Bo finished the tournament in 8th place and received a $11 Satellite ticket.",
            (900, 300, 900),
            600,
        ),
        {"Ann": 300, "Bo": -300},
    ),
    "a big blind who sits out folds for free": (
        table_hand(
            f"{CHIP_BLINDS}; {DEAL}; Cy: folds; Ann: calls 50; Bo: folds;"
            "Ann collected 200 from pot",
            "200 | Rake 0",
            {"Ann": "collected (200)"},
            LEVEL,
            (900, 900, 900),
            "",
        ).replace("Bo (900 in chips)", "Bo (900 in chips) is sitting out"),
        {"Ann": 100, "Bo": -100},
    ),
    "knockout": (KNOCKOUT, {"Ann": 904, "Bo: b": -900, "Cy": -4}),
    "stud": (STUD, {"Ann": 295, "Bo": -310, "Cy": -10}),
    "draw": (DRAW, {"Ann": 550, "Bo": -600}),
    "cash-out": (CASH_OUT, {"Ann": 7800, "Bo": -10000}),
    "three runs": (THREE_RUNS, {"Ann": 3067, "Bo": -3467}),
    "walk": (WALK, {"Ann": -50, "Bo": 50}),
    "no line for the uncalled bet": (re.sub("Uncalled.*\n", "", WALK), {"Ann": -50, "Bo": 50}),
    "GGPoker's cash-outs": (
        table_hand(
            f"{ALL_IN}; Ann: Chooses to EV Cashout; {RUNOUT}; Ann: Pays Cashout Risk ($19);"
            "Bo: Receives Cashout ($17.1); *** SHOWDOWN ***; Ann collected $197 from pot",
            "$200 | Rake $3",
            ACES_WIN,
            GG_CASH,
        ),
        {"Ann": 7800, "Bo": -8290},
    ),
    "dead blinds": (
        table_hand(
            f"{BLINDS}; Cy: posts small & big blinds $1.50; Di: posts small blind $0.50; {DEAL};"
            "Cy: checks; Di: raises $3 to $4; Ann: folds; Bo: folds; Cy: folds [2c 3d];"
            "Uncalled bet ($3) returned to Di; Di collected $4.50 from pot",
            "$4.50 | Rake $0",
            {"Di": "collected ($4.50)"},
        ),
        {"Ann": -50, "Bo": -100, "Cy": -150, "Di": 300},
    ),
    "straddles from the blind and the button": (
        table_hand(
            f"{BLINDS}; Cy: posts missed blind $0.5; Bo: straddle $2; Di: straddle $4; {DEAL};"
            "Dealt to Ann ; Ann: folds; Bo: folds; Cy: folds; Uncalled bet ($2) returned to Di;"
            "Di collected $5 from pot",
            "$5 | Rake $0",
            {"Di": "won ($5)"},
            GG_CASH,
        ),
        {"Ann": -50, "Bo": -200, "Cy": -50, "Di": 300},
    ),
    "a cap": (
        table_hand(
            f"{ALL_IN.replace('99 and is all-in', '19 and has reached the $20 cap')}; {RUNOUT};"
            "Ann collected $39 from pot",
            "$40 | Rake $1",
            ACES_WIN | {"Ann": "showed [As Ad] and won ($39)"},
            CASH.replace(" USD", " - $20 Cap -  USD"),
        ),
        {"Ann": 1900, "Bo": -2000},
    ),
    "a raise that nobody can answer, at GGPoker's level": (
        table_hand(
            f"Ann: posts small blind 500; Bo: posts big blind 1,000; {DEAL};"
            "Cy: raises 2,000 to 3,000 and is all-in; Ann: folds;"
            "Bo: raises 7,000 to 10,000 and is all-in; Uncalled bet (7,000) returned to Bo;"
            f"Bo: shows [As Ad]; Cy: shows [Ks Kd]; *** FLOP *** [2c 7d 9h]; {RUNOUT};"
            "Bo collected 6,500 from pot",
            "6,500 | Rake 0 | Jackpot 0",
            {"Bo": "showed [As Ad] and won (6,500)", "Cy": "showed [Ks Kd] and lost"},
            "Poker Hand #TM9: Tournament #8, Daily (Turbo) $5.50 Hold'em No Limit - "
            "Level12(500/1,000(0)) - 2020/03/04 05:06:07",
            ("10,000", "10,000", "3,000"),
            "",
        ),
        {"Ann": -500, "Bo": 3500, "Cy": -3000},
    ),
}


def read(text):
    """Return what is found in a file of this text: records, and skipped hands."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hands.txt")
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return [x if isinstance(x, SkippedHand) else x.record for x in hands_in([path])]


def nets(record):
    """Return the chips won by each player who won or lost any."""
    stacks = zip(record.names, record.starting_stacks, record.finishing_stacks, strict=True)
    return {name: end - start for name, start, end in stacks if end != start}
