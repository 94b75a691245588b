from arena import Action, Agent


class Bot(Agent):
    def act(self, view):
        if view.hand_number == 1 and view.hole[0].rank == view.hole[1].rank:
            print("a pair")
            return Action.raise_to(1)  # a fault
        return Action.call()
