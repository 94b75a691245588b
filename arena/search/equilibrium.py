"""`arena.equilibrium`: solving a small game by CFR+, into a bot."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot.action import Action
from arena.config.arguments import whole_number
from arena.config.load import Config
from arena.encoding.information import information_hash
from arena.helpers.helper import view_words
from arena.jit.decorator import unchecked
from arena.search.exploitability import measure
from arena.search.game_tree import GameTree, game_tree
from arena.search.solvers import iterate_cfr_plus, strategy_from
from arena.seats.lineup.policies.table import StrategyTable, game_of, sorted_rows

ENDINGS_A_CALL = 20_000_000  # Ctrl-C is seen only between calls of the kernel


class Equilibrium(StrategyTable):
    """The average strategy of CFR+. It is a bot, and `save` writes it to a file that is a spec."""

    def __init__(self, tree: GameTree, probabilities: NDArray[np.float64], iterations: int) -> None:
        chances, information = probabilities.tolist(), unchecked(information_hash)
        #: The probability of each action, by `HandState.key`.
        self.strategies: dict[str, dict[Action, float]] = {
            decision.key: {action: chances[i] for action, i in decision.sequences.items()}
            for decision in tree.sets
        }
        views: list[Any] = [view_words(decision.view) for decision in tree.sets]
        rows = sorted_rows(list(map(information, views)), list(self.strategies.values()))
        super().__init__(game_of(tree.structure), rows, "equilibrium")
        measured = measure(tree, self.__name__, probabilities)
        self.iterations = iterations
        self.nash_conv, self.exploitability = measured.nash_conv, measured.exploitability
        #: By seat, in chips a hand.
        self.values = measured.values

    def __repr__(self) -> str:
        return (
            f"<equilibrium: {self.iterations:,} iterations, {self.exploitability:.3g} exploitable>"
        )


def cfr_plus(tree: GameTree, iterations: int) -> NDArray[np.float64]:
    """Return the average strategy after some iterations of CFR+."""
    work: Any = np.zeros((5, tree.sequences))
    step = max(ENDINGS_A_CALL // len(tree.form.payoffs), 1)
    for done in range(0, iterations, step):
        iterate_cfr_plus(*tree.form, done + 1, min(step, iterations - done), *work)
    totals, average = work[1], work[2]
    strategy_from(tree.form.starts, totals, average)
    return np.array(average)


def equilibrium(
    config: Config = "leduc", *, settings: Mapping[str, Any] | None = None, iterations: int = 10_000
) -> Equilibrium:
    """Solve a small game's first hand for chips, by CFR+.

    With two players the result tends to a Nash equilibrium. With more it need not, so read its
    `exploitability`, which is exact.
    """
    iterations = whole_number("iterations", iterations, 1, 10**9)
    tree = game_tree(config, settings)
    return Equilibrium(tree, cfr_plus(tree, iterations), iterations)
