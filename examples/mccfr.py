"""External-sampling Monte Carlo CFR on `arena.HandState`. Run: python examples/mccfr.py"""

import random
from collections import Counter, defaultdict

import arena


def in_proportion(weights, actions):
    """Return a strategy that follows the positive weights, or an even one if there are none."""
    total = sum(max(weights[action], 0) for action in actions)
    return {a: max(weights[a], 0) / total if total else 1 / len(actions) for a in actions}


class Blueprint(arena.Agent):
    """Plays the average of the strategies that were tried in training."""

    def __init__(self):
        self.regrets, self.totals = defaultdict(Counter), defaultdict(Counter)

    def strategy(self, view):
        state = arena.HandState.from_view(view)
        return in_proportion(self.totals[state.key()], state.actions())

    def explore(self, state, learner, rng):
        """Try all the learner's actions, and one for each other turn. Returns what it wins."""
        if state.to_act is None:
            return state.payoffs()[learner]
        actions = state.actions()
        if state.to_act == arena.CHANCE:
            state.apply(rng.choice(actions))
            return self.explore(state, learner, rng)
        key = state.key()
        strategy = in_proportion(self.regrets[key], actions)
        if state.to_act != learner:
            self.totals[key].update(strategy)
            state.apply(rng.choices(actions, strategy.values())[0])
            return self.explore(state, learner, rng)
        values = {}
        for action in actions:
            child = state.clone()
            child.apply(action)
            values[action] = self.explore(child, learner, rng)
        mean = sum(strategy[action] * values[action] for action in actions)
        self.regrets[key].update({action: values[action] - mean for action in actions})
        return mean


def train(config, iterations):
    bot, root, rng = Blueprint(), arena.HandState(config), random.Random(1)
    for _ in range(iterations):
        for learner in range(root.seats):
            bot.explore(root.clone(), learner, rng)
    return bot


if __name__ == "__main__":
    for iterations in (100, 1_000, 10_000):
        result = arena.exploitability(train("leduc", iterations), "leduc")
        print(f"{iterations:>6,} iterations: exploitability {result.exploitability:.3f}")
