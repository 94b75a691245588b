"""A bot that plays anything, and notes what the engine showed it."""

import random

from table import any_legal_action

import arena

SHORT = {"hands_per_level": 2, "stack": 600}


class Witness(arena.Agent):
    views = []  # noqa: RUF012 - every seat's, in order of play

    def on_tournament_start(self, start):
        self.rng = None

    def act(self, view):
        self.rng = self.rng or random.Random(int(view.rng.integers(2**62)))
        self.views.append(view)
        luck = self.rng.random()
        if view.drawing or luck < 0.25:
            return any_legal_action(view, self.rng)
        return arena.Action.fold() if view.to_call and luck < 0.6 else arena.Action.call()


def witnessed(config, out, tournaments=1, **settings):
    """A run's result, and all the views of it."""
    Witness.views.clear()
    result = arena.run(
        Witness, config, settings=settings, tournaments=tournaments, seed=4, workers=1, out=out
    )
    return result, list(Witness.views)
