"""Best responses and CFR+ on a tree in sequence form. `game_tree` explains the arrays.

A strategy is an array with each sequence's last action's probability.
"""

from arena.bot.records import Array
from arena.jit.decorator import kernel


@kernel
def find_reach(
    parents: Array[int], starts: Array[int], strategy: Array[float], reach: Array[float]
) -> None:
    """Set the chance that each sequence's player makes all of its actions."""
    for sequence in range(starts[0]):
        reach[sequence] = 1.0
    for i in range(len(parents)):
        for sequence in range(starts[i], starts[i + 1]):
            reach[sequence] = reach[parents[i]] * strategy[sequence]


@kernel
def value_endings(
    players: int,
    player: int,
    last_sequences: Array[int],
    payoffs: Array[float],
    reach: Array[float],
    values: Array[float],
) -> None:
    """Set what each of a player's sequences wins from the hands that end without another of its
    actions, weighted by the chance that the cards and the others get there."""
    for sequence in range(len(values)):
        values[sequence] = 0.0
    for ending in range(0, len(payoffs), players):
        value = payoffs[ending + player]
        for other in range(players):
            if other != player:
                value *= reach[last_sequences[ending + other]]
        values[last_sequences[ending + player]] += value


@kernel
def mean_value(start: int, stop: int, strategy: Array[float], values: Array[float]) -> float:
    mean = 0.0
    for sequence in range(start, stop):
        mean += strategy[sequence] * values[sequence]
    return mean


@kernel
def value_for(
    owners: Array[int],
    parents: Array[int],
    starts: Array[int],
    last_sequences: Array[int],
    payoffs: Array[float],
    strategy: Array[float],
    player: int,
    responds: bool,
    reach: Array[float],
    values: Array[float],
) -> float:
    """Return what a player wins by the strategy, or if it `responds`, by its best response."""
    find_reach(parents, starts, strategy, reach)
    value_endings(starts[0], player, last_sequences, payoffs, reach, values)
    for i in range(len(owners) - 1, -1, -1):
        if owners[i] == player:
            best = values[starts[i]]
            for sequence in range(starts[i], starts[i + 1]):
                best = max(best, values[sequence])
            mean = mean_value(starts[i], starts[i + 1], strategy, values)
            values[parents[i]] += best if responds else mean
    return values[player]


@kernel
def match_weights(start: int, stop: int, weights: Array[float], strategy: Array[float]) -> None:
    """Play one decision's actions in proportion to their weights, or evenly if those are all 0."""
    total = 0.0
    for sequence in range(start, stop):
        total += weights[sequence]
    for sequence in range(start, stop):
        strategy[sequence] = weights[sequence] / total if total > 0 else 1 / (stop - start)


@kernel
def strategy_from(starts: Array[int], weights: Array[float], strategy: Array[float]) -> None:
    for i in range(len(starts) - 1):
        match_weights(starts[i], starts[i + 1], weights, strategy)


@kernel
def iterate_cfr_plus(
    owners: Array[int],
    parents: Array[int],
    starts: Array[int],
    last_sequences: Array[int],
    payoffs: Array[float],
    first: int,
    count: int,
    regrets: Array[float],
    totals: Array[float],
    strategy: Array[float],
    reach: Array[float],
    values: Array[float],
) -> None:
    """Run `count` iterations of CFR+ (Tammelin, 2014), numbered from `first`.

    The players update in turn, regrets never go below 0, and iteration t adds its strategy to the
    `totals` with the weight t.
    """
    strategy_from(starts, regrets, strategy)
    for iteration in range(first, first + count):
        for player in range(starts[0]):
            find_reach(parents, starts, strategy, reach)
            value_endings(starts[0], player, last_sequences, payoffs, reach, values)
            for i in range(len(owners) - 1, -1, -1):
                if owners[i] == player:
                    start, stop = starts[i], starts[i + 1]
                    mean = mean_value(start, stop, strategy, values)
                    values[parents[i]] += mean
                    for sequence in range(start, stop):
                        regrets[sequence] = max(regrets[sequence] + values[sequence] - mean, 0.0)
                        totals[sequence] += iteration * reach[sequence]
                    match_weights(start, stop, regrets, strategy)
