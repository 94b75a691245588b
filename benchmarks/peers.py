"""The peers' side of the work. Rates are on one core.

random: six seats, 100 big blinds, each player choosing evenly among fold (if facing a bet), call,
a pot-sized raise and all in. calldown: everybody checks or calls to the showdown. A sit-and-go has
six stacks of 1,500, and LEVELS for ten hands each.
"""

import mmap
import os
import random
import resource
import statistics
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from harness import REPEATS, SECONDS, rate

SEATS = 6
LEVELS = [[sb, 2 * sb] for sb in (10, 15, 25, 50, 75, 100, 150, 200, 300, 400, 600, 800, 1000)]
SPIEL_CALL, SPIEL_OVER = 1, -4


def _spiel_hand(stack: int, small_blind: int) -> str:
    settings = {
        "betting": "nolimit",
        "bettingAbstraction": "fcpa",
        "numPlayers": SEATS,
        "numRounds": 4,
        "blind": f"{small_blind} {2 * small_blind} 0 0 0 0",
        "firstPlayer": "3 1 1 1",
        "numSuits": 4,
        "numRanks": 13,
        "numHoleCards": 2,
        "numBoardCards": "0 3 1 1",
        "stack": " ".join([str(stack)] * SEATS),
    }
    return f"universal_poker({','.join(f'{key}={value}' for key, value in settings.items())})"


def open_spiel_random_hand() -> Callable[[], int]:
    """Return a function that plays one hand, with the whole loop in C++."""
    import pyspiel

    game, dice = pyspiel.load_game(_spiel_hand(200, 1)), random.Random(0)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(SEATS)]

    def hand() -> int:
        pyspiel.evaluate_bots(game.new_initial_state(), bots, dice.getrandbits(31))
        return 1

    return hand


def _spiel_tournaments_until(game: Any, seconds: float, finished: Any) -> None:
    dice = random.Random()
    while time.process_time() < seconds:
        state = game.new_initial_state()
        while (player := state.current_player()) != SPIEL_OVER:
            state.apply_action(SPIEL_CALL if player >= 0 else dice.choice(state.legal_actions()))
        finished[0] += 1


def open_spiel_calldown_tournaments() -> float:
    """Sit-and-gos a second. `repeated_poker` sometimes crashes as the blinds rise, so they are
    played in child processes, and the time of one that is cut short counts."""
    import pyspiel

    schedule = ";".join(f"10:{small}/{big}" for small, big in LEVELS)
    game = pyspiel.load_game(
        f"repeated_poker(universal_poker_game_string={_spiel_hand(1500, 10)},max_num_hands=1000,"
        f"reset_stacks=False,rotate_dealer=True,blind_schedule={schedule})"
    )
    rates = []
    for _ in range(REPEATS):
        finished, spent = memoryview(mmap.mmap(-1, 8)).cast("q"), 0.0
        while spent < SECONDS:
            if (child := os.fork()) == 0:
                try:
                    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # it complains of short blinds
                    _spiel_tournaments_until(game, SECONDS / 4, finished)
                finally:
                    os._exit(0)
            usage = os.wait4(child, 0)[2]
            spent += usage.ru_utime + usage.ru_stime
        rates.append(finished[0] / spent)
    return statistics.median(rates)


@cache
def pokerkit_calldown_decisions() -> float:
    from pokerkit import Automation, NoLimitTexasHoldem

    def hand() -> int:
        state = NoLimitTexasHoldem.create_state(tuple(Automation), True, 0, (1, 2), 2, 200, SEATS)
        decisions = 0
        while state.status:
            state.check_or_call()
            decisions += 1
        return decisions

    return rate(hand)
