"""Every game beside pokerkit: six seats of random play, 100 big blinds or small bets each."""

import random
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pokerkit as kit
from bench_holdem import random_hands
from harness import Figure, rates_in_turns, ratio

SEATS, STACK = 6, 2000
AUTOMATIC = tuple(kit.Automation)
LEVEL = {"small_blind": 10, "big_blind": 20}
STUD_LEVEL = {"ante": 4, "bring_in": 5, "small_bet": 20}


def big_bet(game: Any) -> Callable[[], Any]:
    return partial(game.create_state, AUTOMATIC, True, 0, (10, 20), 20, STACK, SEATS)


def limit(game: Any) -> Callable[[], Any]:
    return partial(game.create_state, AUTOMATIC, True, 0, (10, 20), 20, 40, STACK, SEATS)


def stud(game: Any) -> Callable[[], Any]:
    return partial(game.create_state, AUTOMATIC, True, 4, 5, 20, 40, STACK, SEATS)


GAMES = {
    "holdem": big_bet(kit.NoLimitTexasHoldem),
    "limit-holdem": limit(kit.FixedLimitTexasHoldem),
    "short-deck": big_bet(kit.NoLimitShortDeckHoldem),
    "omaha": big_bet(kit.PotLimitOmahaHoldem),
    "omaha8": limit(kit.FixedLimitOmahaHoldemHighLowSplitEightOrBetter),
    "stud": stud(kit.FixedLimitSevenCardStud),
    "stud8": stud(kit.FixedLimitSevenCardStudHighLowSplitEightOrBetter),
    "razz": stud(kit.FixedLimitRazz),
    "draw": big_bet(kit.NoLimitDeuceToSevenLowballSingleDraw),  # its nearest game
    "single-draw": big_bet(kit.NoLimitDeuceToSevenLowballSingleDraw),
    "triple-draw": limit(kit.FixedLimitDeuceToSevenLowballTripleDraw),
    "badugi": limit(kit.FixedLimitBadugi),
}


def pokerkit_hand(new_state: Callable[[], Any], rng: random.Random) -> int:
    """The same policy as the `random` bot's."""
    state = new_state()
    while state.status:
        if state.stand_patter_or_discarder_index is not None:
            hole = state.hole_cards[state.stand_patter_or_discarder_index]
            state.stand_pat_or_discard([card for card in hole if rng.random() < 0.5])
        elif state.can_post_bring_in():
            state.post_bring_in()
        else:
            to_call, most = (
                state.checking_or_calling_amount,
                state.max_completion_betting_or_raising_to_amount,
            )
            moves = [state.check_or_call, *[state.fold] * (to_call > 0)]
            if most is not None:
                pot = max(state.bets) + state.total_pot_amount + to_call
                pot = min(max(pot, state.min_completion_betting_or_raising_to_amount), most)
                moves += [partial(state.complete_bet_or_raise_to, to) for to in {pot, most}]
            rng.choice(moves)()
    return 1


def figures() -> Iterator[Figure]:
    warnings.simplefilter("ignore")
    for name, new_state in GAMES.items():
        level = STUD_LEVEL if name in ("stud", "stud8", "razz") else LEVEL
        blinds = {"blinds": "standard"} if name == "short-deck" else {}
        ours, theirs = rates_in_turns(
            random_hands(name, seats=SEATS, stack=STACK, levels=[level], **blinds),
            partial(pokerkit_hand, new_state, random.Random(0)),
        )
        yield ratio(f"Random hands of {name}", ours, "pokerkit", theirs, 1000)
