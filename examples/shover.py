"""A Python bot. Try: arena run examples/shover.py,hands=22+,A2+ tag"""

from arena import Action, Agent, View, helpers


class Shover(Agent):
    """Moves all in with a range of hands, and with any hand once it is short."""

    def __init__(self, hands: str = "77+,AT+,KQ", short: float = 4) -> None:
        self.hands, self.short = hands, short

    def act(self, view: View) -> Action:
        if view.stack < self.short * view.big_blind or helpers.in_range(view, self.hands):
            return Action.all_in()
        return helpers.check_or_fold(view)
