"""A bot that thinks by rollouts. Try: arena run examples/rollout_bot.py tag --tournaments 200"""

import arena
from arena import Action, Agent, View, helpers


class RolloutBot(Agent):
    """Plays as `base` does, except where rollouts against `base` show that it can do better."""

    def __init__(self, base: str = "tag", samples: int = 200) -> None:
        self.base, self.samples = arena.load_agent(base), samples

    def act(self, view: View) -> Action:
        usual = self.base.act(view)
        if view.drawing:
            return usual
        others = [helpers.check_or_fold(view), Action.call()]
        others += [helpers.bet_pot(view, size) for size in (0.5, 1.0)]
        values = arena.action_values(
            view, self.base, self.base, samples=self.samples, actions=[usual, *others]
        )
        # The best of several noisy estimates looks better than it is, so ask for a clear gain.
        return values.best if values.gain(values.best, over=usual).low > 0 else usual
