"""The game tree of a push-or-fold hand: what ranges are worth, and the search for the best ones.

A node is a seat's turn after some folds and all-ins. Strategies are arrays by node and hand, of
the chance of going all in. Every seat acts once, so a best response is the better action at each
node, whatever it would do elsewhere.
"""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from arena.calculators.push_fold.all_ins import DEALT, HANDS, Floats, Indices, all_ins, outcomes
from arena.calculators.push_fold.table import PushFoldTable, Seats

# Every range has a trace of the best hands, so that it means something to call a push that
# never comes.
TRACE = 1e-5
MAX_ROUNDS = 1000
ROUNDS_TO_A_CHECK = 20
RECENCY = 5  # round t counts in proportion to t to the power of one less than this
DECIMALS = 3


@dataclass(frozen=True)
class Node:
    """A seat's turn, after some folds and all-ins."""

    seat: int  # past the last seat, the hand is over
    all_in: Seats
    entries: tuple[int, ...]  # the nodes at which those seats came in


@dataclass(frozen=True)
class Turn:
    """One seat's nodes. A node without a choice leads to the same node either way."""

    nodes: slice
    choices: Indices  # counted from the start of `nodes`
    if_in: Indices
    if_out: Indices


@dataclass(frozen=True)
class Review:
    """What a strategy is worth and how it could gain, with money counted in prize pools."""

    equities: Floats  # by seat
    gains: Floats  # by node and hand: going all in, less folding
    chances: Floats  # by node and hand: that the hand is dealt and the node comes up
    regrets: Floats  # by seat: what a best response would add


class PushFoldGame:
    """The tree of one push-or-fold hand, which can review a strategy and search for the best."""

    def __init__(self, table: PushFoldTable) -> None:
        self.table, self.nodes = table, [Node(0, (), ())]
        self.stays: list[int] = []  # the nodes whose seat is in without choosing
        self.turns: list[Turn] = []
        for seat in range(table.seats):
            self.turns.append(self._grow(seat))
        self.choices = np.concatenate([turn.nodes.start + turn.choices for turn in self.turns])
        self.size = self.turns[-1].nodes.stop
        self.start = table.worth(table.stacks) / table.pool
        ends = range(self.size, len(self.nodes))
        sizes = sorted({len(self.nodes[end].all_in) for end in ends})
        self.endings = [
            self._endings([end for end in ends if len(self.nodes[end].all_in) == size])
            for size in sizes
        ]
        strength = all_ins().shares @ DEALT
        self.trace = TRACE * (strength / strength.max()) ** 20

    def _grow(self, seat: int) -> Turn:
        nodes = slice(self.turns[-1].nodes.stop if seat else 0, len(self.nodes))
        choices, if_in, if_out = [], [], []
        for number, node in enumerate(self.nodes[nodes], nodes.start):
            stays = self.table.must_stay(seat, node.all_in)
            chooses = not stays and self.table.has_room(node.all_in)
            if_in.append(len(self.nodes))
            if stays or chooses:
                self.nodes.append(Node(seat + 1, (*node.all_in, seat), (*node.entries, number)))
            if not stays:
                self.nodes.append(Node(seat + 1, node.all_in, node.entries))
            if_out.append(len(self.nodes) - 1)
            self.stays += [number] * stays
            choices += [number - nodes.start] * chooses
        return Turn(nodes, np.array(choices, int), np.array(if_in), np.array(if_out))

    def _endings(self, ends: list[int]) -> tuple[Indices, Indices, Indices, Floats]:
        """Return the nodes, seats, entries and payoffs of pots with equally many players."""
        table, nodes = self.table, [self.nodes[end] for end in ends]
        worth = [
            [table.worth(table.stacks_after(n.all_in, o)) for o in outcomes(len(n.all_in))]
            for n in nodes
        ]
        # Changes in equity are small, and lose less to single precision than equities would.
        payoffs = (np.array(worth) / table.pool - self.start).astype(np.float32)
        seats, entries = np.array([n.all_in for n in nodes]), np.array([n.entries for n in nodes])
        return np.array(ends), seats, entries, payoffs

    def _read_hands(self, strategy: Floats) -> tuple[list[Floats], Floats, Floats]:
        """Work out what a strategy's actions reveal about the hands.

        Returns the chance that each seat goes in, as each other sees it with each hand; the chance
        of each node, given the hand of its seat; and the range that goes in there.

        A hand is less likely if it holds cards that the earlier actions call for: a fold makes
        aces likelier behind it. An onlooker leaves out its own action, since it knows its cards.
        """
        seats, removal = self.table.seats, all_ins().removal
        # The last row is for showdowns, whose table knows of the all-in hands: it has only folds.
        likely = np.ones((len(self.nodes), seats + 1, len(HANDS)), np.float32)
        goes_in, reach = [], np.empty_like(strategy)
        for seat, turn in enumerate(self.turns):
            before, plays = likely[turn.nodes], strategy[turn.nodes][turn.choices]
            reach[turn.nodes] = before[:, seat]
            likely[turn.if_in] = likely[turn.if_out] = before
            # Those who have yet to act all see the same as the seat itself.
            hands = before[turn.choices, : seat + 1] * DEALT
            both = np.stack([hands * plays[:, None], hands])
            played, dealt = (both.reshape(-1, len(HANDS)) @ removal).reshape(both.shape)
            chance = (played / dealt)[:, np.minimum(np.arange(seats), seat)]
            rows = np.arange(seats + 1) != seat
            seen = np.clip(chance[:, seat, None], 1e-7, 1 - 1e-7)
            likely[turn.if_out[turn.choices]] *= np.where(rows[:, None], 1 - seen, 1)
            rows[-1] = False
            likely[turn.if_in[turn.choices]] *= np.where(rows[:, None], seen, 1)
            np.maximum(likely[turn.nodes.stop :], 1e-25, out=likely[turn.nodes.stop :])
            chance[:, seat] = plays
            goes_in.append(chance)
        folds = likely[: self.size, -1]
        ranges = DEALT * folds / folds.max(axis=1, keepdims=True) * (strategy + self.trace)
        return goes_in, reach, ranges / ranges.sum(axis=1, keepdims=True)

    def _showdowns(self, ranges: Floats) -> Floats:
        """Return the change in equity by node, seat and hand. Only the endings are filled in."""
        values = np.empty((len(self.nodes), self.table.seats, len(HANDS)), np.float32)
        for ends, seats, entries, payoffs in self.endings:
            if seats.shape[1] == 1:
                values[ends] = payoffs[:, 0, :, None]
                continue
            chances = all_ins().chances(ranges, entries)
            overall = chances[:, 0] @ ranges[entries[:, 0], :, None]
            values[ends] = payoffs.swapaxes(1, 2) @ (overall / overall.sum(axis=1, keepdims=True))
            own = payoffs[np.arange(len(ends))[:, None], :, seats]
            values[ends[:, None], seats] = (own[:, :, None] @ chances)[:, :, 0] / chances.sum(2)
        return values

    def review(self, strategy: Floats) -> Review:
        """Value a strategy, and each departure from it."""
        goes_in, reach, ranges = self._read_hands(strategy)
        values, gains = self._showdowns(ranges), np.zeros_like(strategy)
        for seat, turn in reversed(list(enumerate(self.turns))):
            values[turn.nodes] = values[turn.if_out]
            choices = turn.nodes.start + turn.choices
            change = values[turn.if_in[turn.choices]] - values[choices]
            values[choices] += goes_in[seat] * change
            gains[choices] = change[:, seat]
        chances = reach * DEALT
        lost = (chances * (np.maximum(gains, 0) - strategy * gains)).sum(axis=1)
        regrets = np.array([lost[turn.nodes].sum() for turn in self.turns])
        return Review(self.start + values[0] @ DEALT, gains, chances, regrets)

    def shut_out(self, strategy: Floats, review: Review) -> float:
        """Return how often the limit on a pot's players takes the choice from a seat."""
        table, chance = self.table, 0.0
        for number in self.choices:
            node = self.nodes[number]
            all_in, behind = (*node.all_in, node.seat), range(node.seat + 1, table.seats)
            if not table.has_room(all_in) and not all(table.must_stay(s, all_in) for s in behind):
                chance += float(review.chances[number] @ strategy[number])
        return chance

    def strategy_of(self, plays: Floats) -> Floats:
        """Return a whole strategy, from its rows for the nodes in `choices`."""
        strategy = np.zeros((self.size, len(HANDS)), np.float32)
        strategy[self.stays], strategy[self.choices] = 1, plays
        return strategy

    # The products are small: on a busy machine, threads make them twenty times slower.
    @threadpool_limits.wrap(1, "blas")  # type: ignore[untyped-decorator]
    def equilibrium(self, tolerance: float) -> tuple[Floats, Review]:
        """Return the least exploitable strategy found, once it is within `tolerance` or time is up.

        This is predictive regret matching (RM+), with later rounds counting more in the average.
        Nothing makes it converge with three seats or more, so each candidate is reviewed.
        """
        plays = np.full((len(self.choices), len(HANDS)), 0.5, np.float32)
        regrets, average = np.zeros((2, *plays.shape), np.float32), plays.copy()
        best = None
        for done in range(1, MAX_ROUNDS + 1):
            gains = self.review(self.strategy_of(plays)).gains[self.choices]
            latest = np.stack([(1 - plays) * gains, -plays * gains])
            regrets = np.maximum(regrets + latest, 0)
            go_in, fold = np.maximum(regrets + latest, 0)
            plays = np.divide(go_in, go_in + fold, out=plays, where=go_in + fold > 0)
            average += (plays - average) * RECENCY / (done + RECENCY)
            if done % ROUNDS_TO_A_CHECK == 0:
                strategy = self.strategy_of(average.round(DECIMALS))
                review = self.review(strategy)
                if best is None or review.regrets.sum() < best[1].regrets.sum():
                    best = strategy, review
                if best[1].regrets.sum() <= tolerance:
                    break
        assert best is not None
        return best
