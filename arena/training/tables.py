"""How a training run's tournaments are shared out among its games and its opponents."""

from collections import Counter
from typing import NamedTuple

from arena.envs.opponents import NO_OPPONENTS, Opponents
from arena.seats.lineup.player import LineUp
from arena.training.mix import MixPart, share_out

MIXED_SHARE = 0.4


class Tables(NamedTuple):
    """Some tournaments of one game, against one pool of opponents."""

    kind: int  # the critic has a value for each kind of table, since it cannot see the opponents
    part: MixPart
    opponents: Opponents
    envs: int


def share_tables(mix: list[MixPart], rivals: LineUp, envs: int) -> list[Tables]:
    """Give each part of the mix its share of the tournaments against each pool of opponents."""
    pools, shares = _pools(rivals.order, envs), [part.share for part in mix]
    named = list(dict.fromkeys(part.opponent.spec for part in mix if part.opponent))
    tables = []
    for kind, (pool, pool_envs) in enumerate(pools):
        present = sorted(set(pool))
        numbers = [1 + present.index(bot) for bot in pool]
        bots = Opponents([rivals.players[i] for i in present], [], numbers)
        for part, count in zip(mix, share_out(pool_envs, shares), strict=True):
            if part.opponent:
                own_kind = len(pools) + named.index(part.opponent.spec)
                tables.append(Tables(own_kind, part, Opponents([part.opponent], [], [1]), count))
            else:
                tables.append(Tables(kind, part, bots if pool else NO_OPPONENTS, count))
    return tables


def _pools(order: list[int], envs: int) -> list[tuple[list[int], int]]:
    """Return each pool of opponents, and how many tournaments it gets.

    Some draw every seat from all the opponents, and the others are full of just one. A bot that is
    listed twice is met twice as often. Self-play has one pool, which is empty.
    """
    listed = Counter(order)
    if len(listed) <= 1:
        return [(order, envs)]
    alike = [
        ([bot], int(envs * (1 - MIXED_SHARE) * times / len(order))) for bot, times in listed.items()
    ]
    return [(order, envs - sum(count for _, count in alike)), *alike]
