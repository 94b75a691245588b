"""More hands written for these tests: each game as PokerStars words it, and the sites' oddities."""

from site_hands import (
    BLINDS,
    BOARD,
    CASH,
    CHIP_BLINDS,
    DEAL,
    GG_CASH,
    LEVEL,
    RUNOUT,
    table_hand,
)

GG_LEVEL = (
    "Poker Hand #TM9: Tournament #8, Main #7: $5,000 No Limit Hold'em [Day 1], $2M GTD "
    "Hold'em No Limit   - Level4 (50/100) - 2020/03/04 05:06:07"
)
ANTES = "Ann: posts the ante 10; Bo: posts the ante 10"


def cash(game, play, total, fates, stacks=(100, 100, 100)):
    return table_hand(play, total, fates, CASH.replace("Hold'em No Limit", game), stacks)


def limit(game):
    return CASH.replace("Hold'em No Limit ($0.50/$1.00", f"{game} Limit ($1/$2")


def chips(play, pot, fates, stacks, game="Hold'em No Limit", header=LEVEL):
    header = header.replace("Hold'em No Limit - ", f"{game} - ")
    return table_hand(play, f"{pot} | Rake 0", fates, header, stacks, "")


def without_button(text):
    return text.replace(" Seat #3 is the button", "").replace(" Seat #2 is the button", "")


def checked_down(*names):
    checks = "".join(f"; {name}: checks" for name in names)
    return BOARD.replace("];", f"]{checks};") + checks


GAMES = {
    "Omaha hi-lo, quartered": (
        cash(
            "Omaha Hi/Lo Pot Limit",
            f"{BLINDS}; {DEAL}; Dealt to Ann [As 3d Kh Kc]; Cy: raises $2.50 to $3.50;"
            "Ann: calls $3; Bo: folds; *** FLOP *** [2c 7d 8h]; Ann: bets $7.60; Cy: calls $7.60;"
            "*** TURN *** [2c 7d 8h] [Js]; Ann: checks; Cy: checks;"
            "*** RIVER *** [2c 7d 8h Js] [Qs]; Ann: checks; Cy: checks; *** SHOW DOWN ***;"
            "Ann: shows [As 3d Kh Kc] (HI: a pair of Kings, LO: 8,7,3,2,A);"
            "Cy: shows [Ad 3c 5h 5d] (HI: a pair of Fives, LO: 8,7,3,2,A);"
            "Ann collected $11.08 from pot; Ann collected $5.54 from pot;"
            "Cy collected $5.53 from pot",
            "$23.20 | Rake $1.05",
            {
                "Ann": "(small blind) showed [As 3d Kh Kc] and won ($16.62) with HI: a pair",
                "Cy": "(button) showed [Ad 3c 5h 5d] and won ($5.53) with HI: a pair of Fives",
            },
        ),
        {"Ann": 552, "Bo": -100, "Cy": -557},
    ),
    "6+ hold'em, where a flush beats a full house": (
        table_hand(
            "Cy: posts button blind $1; Ann: posts the ante $1; Bo: posts the ante $1;"
            f"Cy: posts the ante $1; {DEAL}; Dealt to Ann [Ah Th]; Ann: calls $1;"
            "Bo: raises $18 to $19 and is all-in; Cy: folds; Ann: calls $18;"
            "*** FLOP *** [Kh 6h 6d]; *** TURN *** [Kh 6h 6d] [8h];"
            "*** RIVER *** [Kh 6h 6d 8h] [Qs]; *** SHOW DOWN ***; Ann: shows [Ah Th] (a flush);"
            "Bo: shows [Ks Kd] (a full house); Bo cashed out the hand for $16.10;"
            "Ann cashed out the hand for $23.50 | Cash Out Fee $0.24",
            "$42 | Rake $2",
            {
                "Ann": "showed [Ah Th] and won ($40) with a flush (pot not awarded as player "
                "cashed out)",
                "Bo": "showed [Ks Kd] and lost with a full house (cashed out).",
                "Cy": "(button blind) folded before Flop",
            },
            CASH.replace("Hold'em", "6+ Hold'em").replace(
                "$0.50/$1.00", "Button Blind $1 - Ante $1 "
            ),
            (100, 20, 100),
        ),
        {"Ann": 350, "Bo": -390, "Cy": -200},
    ),
    "razz, with a short bring-in and a muck": (
        without_button(
            chips(
                f"{ANTES}; Cy: posts the ante 10; *** 3rd STREET ***; Dealt to Ann [As 2d 3c];"
                "Dealt to Bo [Kh]; Dealt to Cy [6d]; Bo: brings in for 5 and is all-in;"
                "Cy: raises 45 to 50; Ann: calls 50; *** 4th STREET ***;"
                "Dealt to Ann [As 2d 3c] [4h]; Dealt to Bo [Kh] [Kd]; Dealt to Cy [6d] [9s];"
                "Ann: bets 50; Cy: calls 50; *** 5th STREET ***; Dealt to Ann [As 2d 3c 4h] [7c];"
                "Dealt to Bo [Kh Kd] [Qc]; Dealt to Cy [6d 9s] [8s]; Ann: bets 100; Cy: calls 100;"
                "*** 6th STREET ***; Dealt to Ann [As 2d 3c 4h 7c] [Js];"
                "Dealt to Bo [Kh Kd Qc] [Qd]; Dealt to Cy [6d 9s 8s] [Td]; Cy: checks; Ann: checks;"
                "*** RIVER ***; Dealt to Ann [As 2d 3c 4h 7c Js] [Jd]; Cy: checks; Ann: checks;"
                "*** SHOW DOWN ***; Ann: shows [As 2d 3c 4h 7c Js Jd] (Lo: 7,4,3,2,A);"
                "Cy: mucks hand; Ann collected 390 from side pot;"
                "Bo: shows [2h 5h Kh Kd Qc Qd 9c] (Lo: K,Q,9,5,2); Ann collected 45 from main pot;"
                "Bo finished the tournament in 21st place",
                "435 Main pot 45. Side pot 390.",
                {
                    "Ann": "showed [As 2d 3c 4h 7c Js Jd] and won (435) with Lo: 7,4,3,2,A",
                    "Bo": "showed [2h 5h Kh Kd Qc Qd 9c] and lost with Lo: K,Q,9,5,2",
                    "Cy": "mucked [Ad 3h 6d 9s 8s Td Tc]",
                },
                (900, 15, 900),
                "Triple Stud (Razz Limit)",
            )
        ),
        {"Ann": 225, "Bo": -15, "Cy": -210},
    ),
    "stud hi-lo, split": (
        without_button(
            table_hand(
                "Ann: posts the ante $0.10; Bo: posts the ante $0.10; *** 3rd STREET ***;"
                "Dealt to Ann [As 2d 3c]; Dealt to Bo [Kh]; Ann: bets $1;"
                "Bo: raises $0.90 to $1.90 and is all-in; Ann: calls $0.90; *** 4th STREET ***;"
                "Dealt to Ann [As 2d 3c] [4h]; Dealt to Bo [Kh] [Kd]; *** 5th STREET ***;"
                "Dealt to Ann [As 2d 3c 4h] [7c]; Dealt to Bo [Kh Kd] [Qc]; *** 6th STREET ***;"
                "Dealt to Ann [As 2d 3c 4h 7c] [Js]; Dealt to Bo [Kh Kd Qc] [Qd]; *** RIVER ***;"
                "Dealt to Ann [As 2d 3c 4h 7c Js] [Jd]; *** SHOW DOWN ***;"
                "Ann: shows [As 2d 3c 4h 7c Js Jd] (HI: a pair of Jacks, LO: 7,4,3,2,A);"
                "Bo: shows [2h 5h Kh Kd Qc Qd 9c] (HI: two pair, Kings and Queens);"
                "Bo collected $1.93 from pot; Ann collected $1.92 from pot",
                "$4 | Rake $0.15",
                {
                    "Ann": "showed [As 2d 3c 4h 7c Js Jd] and won ($1.92) with HI: a pair of Jacks",
                    "Bo": "showed [2h 5h Kh Kd Qc Qd 9c] and won ($1.93) with HI: two pair",
                },
                limit("7 Card Stud Hi/Lo"),
                (20, 2),
            )
        ),
        {"Ann": -8, "Bo": -7},
    ),
    "badugi, capped before the first draw": (
        table_hand(
            f"{BLINDS}; *** DEALING HANDS ***; Dealt to Ann [As 2d 3d Kd]; Cy: raises $1 to $2;"
            "Ann: raises $1 to $3; Bo: folds; Cy: raises $1 to $4; Betting is capped;"
            "Ann: calls $1; *** FIRST DRAW ***; Ann: discards 2 cards [3d Kd];"
            "Dealt to Ann [As 2d] [4c 9c]; Cy: stands pat; Ann: checks; Cy: bets $1; Ann: calls $1;"
            "*** SECOND DRAW ***; Ann: discards 1 card [9c]; Dealt to Ann [As 2d 4c] [6h];"
            "Cy: stands pat; Ann: bets $2; Cy: calls $2; *** THIRD DRAW ***;"
            "Ann: stands pat on [As 2d 4c 6h]; Cy: discards 1 card; Ann: checks; Cy: checks;"
            "*** SHOW DOWN ***; Ann: shows [As 2d 4c 6h] (Badugi: 6,4,2,A); Cy: mucks hand;"
            "Ann collected $14.50 from pot",
            "$15 | Rake $0.50",
            {
                "Ann": "(small blind) showed [As 2d 4c 6h] and won ($14.50) with Badugi: 6,4,2,A",
                "Bo": "(big blind) folded before the Draw",
                "Cy": "(button) mucked [Ah 3s 7d 8d]",
            },
            limit("Badugi"),
            (100, 100, 100),
        ),
        {"Ann": 750, "Bo": -100, "Cy": -700},
    ),
    "triple draw, with five new cards and a fold": (
        table_hand(
            "Bo: posts small blind $0.50; Ann: posts big blind $1; *** DEALING HANDS ***;"
            "Dealt to Ann [As Ad Kc Kd Qh]; Bo: calls $0.50; Ann: checks; *** FIRST DRAW ***;"
            "Ann: discards 5 cards [As Ad Kc Kd Qh]; Dealt to Ann [2c 3d 4h 9s Jc];"
            "Bo: discards 2 cards; Ann: bets $1; Bo: calls $1; *** SECOND DRAW ***;"
            "Ann: discards 1 card [Jc]; Dealt to Ann [2c 3d 4h 9s] [7s]; Bo: discards 1 card;"
            "Ann: bets $2; Bo: folds; Uncalled bet ($2) returned to Ann;"
            "Ann collected $3.90 from pot; Ann: doesn't show hand",
            "$4 | Rake $0.10",
            {"Ann": "(big blind) collected ($3.90)", "Bo": "(button) folded after the 2nd Draw"},
            limit("Triple Draw 2-7 Lowball"),
            (100, 100),
        ),
        {"Ann": 190, "Bo": -200},
    ),
    "single draw, all in on a part of the ante": (
        chips(
            "Ann: posts the ante 10; Bo: posts the ante 3 and is all-in; Ann: posts big blind 100;"
            "*** DEALING HANDS ***; Dealt to Bo [Ks Kd 2c 3h 9d];"
            "Uncalled bet (107) returned to Ann; Ann: stands pat; Bo: discards 2 cards [Ks Kd];"
            "Dealt to Bo [2c 3h 9d] [9s Qd]; *** SHOW DOWN ***;"
            "Ann: shows [Js 8c 5d 4d 2h] (Lo: J,8,5,4,2);"
            "Bo: shows [9s Qd 2c 3h 9d] (Lo: a pair of Nines); Ann collected 6 from pot;"
            "Bo finished the tournament in 2nd place;"
            "Ann wins the tournament and receives $9.40 - congratulations!",
            6,
            {
                "Ann": "showed [Js 8c 5d 4d 2h] and won (6) with Lo: J,8,5,4,2",
                "Bo": "showed [9s Qd 2c 3h 9d] and lost with Lo: a pair of Nines",
            },
            (2997, 3),
            "Single Draw 2-7 Lowball No Limit",
            LEVEL.replace("- Level", "- Match Round I, Level"),
        ),
        {"Ann": 3, "Bo": -3},
    ),
}

# PokerStars folds the hand of a player who sits out, even if a blind or an ante has put it all in.
ALL_IN_FOLDS = {
    "an all-in big blind folds while others play on": (
        chips(
            f"Ann: posts small blind 50; Bo: posts big blind 60 and is all-in; {DEAL};"
            "Dealt to Ann [As Ad]; Cy: raises 200 to 300; Ann: raises 600 to 900 and is all-in;"
            f"Bo: folds; Cy: calls 600; {BOARD}; *** SHOW DOWN ***; Ann: shows [As Ad];"
            "Cy: shows [Ks Kd]; Ann collected 1680 from side pot; Ann collected 180 from main pot;"
            "Bo finished the tournament in 7th place",
            "1860 Main pot 180. Side pot 1680.",
            {"Ann": "showed [As Ad] and won (1860)", "Cy": "showed [Ks Kd] and lost"},
            (900, 60, 2000),
        ),
        {"Ann": 960, "Bo": -60, "Cy": -900},
    ),
    "an all-in small blind folds, and no board is dealt": (
        chips(
            f"{ANTES}; Bo: posts small blind 25 and is all-in; Ann: posts big blind 100; {DEAL};"
            "Dealt to Ann [7s 2d]; Bo: folds; Uncalled bet (75) returned to Ann;"
            "Ann collected 70 from pot; Bo finished the tournament in 2nd place",
            70,
            {"Ann": "collected (70)"},
            (900, 35),
        ),
        {"Ann": 35, "Bo": -35},
    ),
    "a player all in on the ante folds first": (
        chips(
            f"{ANTES}; Cy: posts the ante 4 and is all-in; {CHIP_BLINDS}; {DEAL};"
            "Dealt to Ann [7s 2d]; Cy: folds; Ann: folds; Uncalled bet (50) returned to Bo;"
            "Bo collected 112 from side pot; Bo collected 12 from main pot",
            "124 Main pot 12. Side pot 112.",
            {"Bo": "collected (124)"},
            (900, 900, 4),
        ),
        {"Ann": -60, "Bo": 64, "Cy": -4},
    ),
    "an all-in big blind folds last, before a draw": (
        chips(
            "Ann: posts small blind 50; Bo: posts big blind 60 and is all-in;"
            "*** DEALING HANDS ***; Dealt to Ann [2c 3d 4h 5s 7s]; Cy: calls 100; Ann: calls 50;"
            "Bo: folds; Ann: stands pat on [2c 3d 4h 5s 7s]; Cy: discards 1 card; Ann: bets 100;"
            "Cy: folds; Uncalled bet (100) returned to Ann; Ann collected 260 from pot",
            260,
            {"Ann": "collected (260)"},
            (900, 60, 900),
            "Single Draw 2-7 Lowball No Limit",
        ),
        {"Ann": 160, "Bo": -60, "Cy": -100},
    ),
}

ODDITIES = {
    "a pot that is split in chips of five cents": (
        table_hand(
            f"{BLINDS}; {DEAL}; Cy: calls $1; Ann: calls $0.50; Bo: checks;"
            f"{checked_down('Ann', 'Bo', 'Cy')}; Ann: shows [Ah Kd]; Bo: shows [Ad Kc];"
            "Cy: shows [Ac Kh]; Ann collected $1 from pot; Bo collected $0.95 from pot;"
            "Cy collected $0.95 from pot",
            "$3 | Rake $0.10",
            {
                "Ann": "showed [Ah Kd] and won ($1)",
                "Bo": "showed [Ad Kc] and won ($0.95)",
                "Cy": "showed [Ac Kh] and won ($0.95)",
            },
            stacks=(100, 100, 100),
        ),
        {"Bo": -5, "Cy": -5},
    ),
    "a rebuy while somebody who did not rebuy finishes": (
        chips(
            f"{CHIP_BLINDS}; {DEAL}; Cy: folds; Zed finished the tournament in 90th place;"
            f"Ann: raises 200 to 300; Bo: calls 200 and is all-in; {BOARD}; Ann: shows [As Ad];"
            "Bo: shows [Ks Kd]; Ann collected 600 from pot;"
            "Bo re-buys and receives 1500 chips for 10 FPPs",
            600,
            {"Ann": "showed [As Ad] and won (600)", "Bo": "showed [Ks Kd] and lost"},
            (900, 300, 900),
        ),
        {"Ann": 300, "Bo": -300},
    ),
    "a side pot run twice": (
        table_hand(
            f"{BLINDS}; {DEAL}; Dealt to Ann [As Ad]; Cy: raises $9 to $10 and is all-in;"
            "Ann: calls $9.50; Bo: calls $9; *** FLOP *** [2c 7d 9h]; Ann: bets $40 and is all-in;"
            "Bo: calls $40; *** FIRST TURN *** [2c 7d 9h] [Js];"
            "*** FIRST RIVER *** [2c 7d 9h Js] [Qs]; *** SECOND TURN *** [2c 7d 9h] [Kh];"
            "*** SECOND RIVER *** [2c 7d 9h Kh] [4s]; *** FIRST SHOW DOWN ***; Ann: shows [As Ad];"
            "Bo: shows [Ks Kd]; Ann collected $39.25 from side pot; Cy: shows [Qc Qd];"
            "Cy collected $14.25 from main pot; *** SECOND SHOW DOWN ***; Ann: shows [As Ad];"
            "Bo: shows [Ks Kd]; Bo collected $39.25 from side pot; Cy: shows [Qc Qd];"
            "Bo collected $14.25 from main pot",
            "$110 Main pot $28.50. Side pot $78.50. | Rake $3\nHand was run twice\n"
            "FIRST Board [2c 7d 9h Js Qs]\nSECOND Board [2c 7d 9h Kh 4s]",
            {
                "Ann": "showed [As Ad] and won ($39.25) with a pair, and lost with a pair",
                "Bo": "showed [Ks Kd] and lost with a pair, and won ($53.50) with three of a kind",
                "Cy": "showed [Qc Qd] and won ($14.25) with three of a kind, and lost with a pair",
            },
            stacks=(50, 100, 10),
        ),
        {"Ann": -1075, "Bo": 350, "Cy": 425},
    ),
    "GGPoker's short deck, straddled twice by one player": (
        table_hand(
            "Bo: posts the ante $1; Cy: posts the ante $1; Ann: posts the ante $1;"
            f"Cy: posts button blind $1; Bo: straddle $2; Bo: straddle $4; {DEAL}; Dealt to Ann;"
            "Dealt to Bo; Dealt to Cy [Ac Tc]; Cy: folds; Ann: folds;"
            "Uncalled bet ($3) returned to Bo; Ann: shows [7s]; *** SHOWDOWN ***;"
            "Bo collected $5 from pot",
            "$5",
            {"Bo": "collected ($5)"},
            GG_CASH.replace("Hold'em No Limit ($0.5/$1)", "ShortDeck No Limit ($1)"),
            (100, 100, 100),
        ),
        {"Ann": -100, "Bo": 300, "Cy": -200},
    ),
    "GGPoker's cash drop, which counts toward the pot limit": (
        table_hand(
            f"Cash Drop to Pot : total $10; {BLINDS}; {DEAL}; Cy: raises $12.5 to $13.5;"
            "Ann: folds; Bo: folds; Uncalled bet ($12.5) returned to Cy; *** SHOWDOWN ***;"
            "Cy collected $12.5 from pot",
            "$12.5 | Rake $0 | Jackpot $0 | Bingo $0 | Fortune $0 | Tax $0",
            {"Cy": "(button) collected ($12.5)"},
            GG_CASH.replace("Hold'em No Limit", "PLO"),
            (100, 100, 100),
        ),
        {"Ann": -50, "Bo": -100, "Cy": 1150},
    ),
    "GGPoker's short ante and blind, not marked as all in": (
        chips(
            f"Cy: posts the ante 4; {ANTES}; Ann: posts small blind 50; Bo: posts big blind 70;"
            f"{DEAL}; Dealt to Ann [As Ad]; Dealt to Bo; Dealt to Cy; Ann: calls 20;"
            "Ann: shows [As Ad]; Bo: shows [Ks Kd]; Cy: shows [9c 9d]; *** FLOP *** [2c 7d 9h];"
            f"{RUNOUT}; *** SHOWDOWN ***; Cy collected 12 from pot; Ann collected 152 from pot",
            164,
            {
                "Ann": "(small blind) showed [As Ad] and won (152) with a pair of Aces",
                "Bo": "(big blind) showed [Ks Kd] and lost with a pair of Kings",
                "Cy": "(button) showed [9c 9d] and won (12) with three of a kind, Nines",
            },
            ("1,900", 80, 4),
            header=GG_LEVEL,
        ),
        {"Ann": 72, "Bo": -80, "Cy": 8},
    ),
}

QUIRKS = GAMES | ALL_IN_FOLDS | ODDITIES
