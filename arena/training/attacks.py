"""Simple strategies that no sound bot loses to. `arena exploit` tries them all, without PyTorch."""

from dataclasses import astuple
from typing import Any

from arena import helpers
from arena.bot.action import Action
from arena.bot.view_record import ViewRecord
from arena.seats.lineup.compiled import compiled
from arena.seats.lineup.player import Player
from arena.training.evaluation import ATTACKS, Evaluator
from arena.training.result import Attack

NAMES = (
    "always all in",
    "always call",
    "always raise the least",
    "always raise the pot",
    "bet first, and fold to a bet",
    "call small bets, and bet when checked to",
    "all in over any raise",
    "all in with the best quarter of hands",
)
ALL_IN, CALL, MIN_RAISE, POT_RAISE, STEAL, FLOAT, RESTEAL, TIGHT = range(len(NAMES))
FIRST_ROUND_SHARE = 5  # each attack first gets one in this many of the tournaments


@compiled(kind=0.0)
def attack(view: ViewRecord, params: Any, memory: Any) -> Action:
    """Plays the simple strategy whose place in NAMES is `kind`."""
    if view.drawing:
        return helpers.best_discard(view)
    kind, unopened = params.kind, view.to_call == 0 or (view.street == 0 and view.aggressor < 0)
    if kind == CALL:
        return Action.call()
    if kind == MIN_RAISE:
        return helpers.bet(view, 0.0)
    if kind == POT_RAISE:
        return helpers.bet_pot(view, 1.0)
    if kind == STEAL and unopened:
        return helpers.bet_pot(view, 0.5)
    if kind == FLOAT and view.to_call == 0 and view.street > 0:
        return helpers.bet_pot(view, 0.75)
    if kind == FLOAT and 5 * view.to_call <= view.stack:
        return Action.call()
    if kind == RESTEAL and unopened:
        return Action.call()
    if kind == TIGHT and view.street == 0 and helpers.preflop_percentile(view) > 0.25:
        return helpers.check_or_fold(view)
    return helpers.check_or_fold(view) if kind == STEAL or kind == FLOAT else Action.all_in()


def try_attacks(evaluator: Evaluator, target: Player, tournaments: int) -> list[Attack]:
    """Play each attack at a table of the target, and return the results with the best first.

    The best of several noisy results flatters, so that attack is measured again on fresh deals.
    """

    def measure(kind: int, count: int, attempt: int) -> Attack:
        player = Player(f"not {target.name}", attack, {"kind": float(kind)}, 0, None)
        found = evaluator.measure(player, target, count, ATTACKS, attempt)
        return Attack(NAMES[kind], *astuple(found)[1:])

    count = max(tournaments // FIRST_ROUND_SHARE, 2)
    results = [measure(kind, count, 0) for kind in range(len(NAMES))]
    best, *others = sorted(results, key=lambda result: -result.value)
    return [measure(NAMES.index(best.name), tournaments, 1), *others]
