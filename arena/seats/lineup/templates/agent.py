"""A poker bot to start from. Try it with `arena check-bot FILE`, then `arena run FILE tag`."""

from arena import Action, Agent, View


class Starter(Agent):
    def __init__(self, bluff: float = 0.05) -> None:
        """Set these in a spec: FILE,bluff=0.2. A new instance plays each tournament."""
        self.bluff = bluff

    def act(self, view: View) -> Action:
        if view.drawing:
            return Action.discard()
        ranks = [card.rank for card in view.hole]
        paired = any(ranks.count(card.rank) > 1 for card in view.hole) or any(
            card.rank in ranks for card in view.board
        )
        if view.can_raise and (paired or view.rng.random() < self.bluff):
            return Action.raise_to(min(max(view.pot, view.min_raise_to), view.max_raise_to))
        return Action.call() if paired or view.to_call <= view.big_blind else Action.fold()
