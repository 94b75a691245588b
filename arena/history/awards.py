"""Checking what a poker site paid out against what the engine awards.

A site takes its rake from the pots in its own way, has its own rule for odd chips, and may run the
board more than once. So each player's award must be right to within the rake and the odd chips, and
their sum must be right to the chip.
"""

import math
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from arena.history.record import HandRecord
from arena.history.referee import Illegal, Referee

NICKEL = 5  # cents; PokerStars used to split pots no more finely


class Pots(NamedTuple):
    """The engine's account of a hand, by player."""

    staked: list[int]  # without a bet that was returned
    won: list[float]  # before the rake; the mean over the runs


def _settled(referee: Referee) -> list[int]:
    if referee.finish() is None:
        raise Illegal(f"the hand stops before its end: {referee.lacking()}")
    return referee.winnings()


def _other_runs(record: HandRecord, boards: list[tuple[int, ...]]) -> list[list[int]]:
    """Play the hand again with each later board, and return each run's winnings."""
    first = [card for action in record.actions if action.kind == "board" for card in action.cards]
    shared = 0  # the board's cards that came before the betting ended
    dealt = 0
    for action in record.actions:
        dealt += len(action.cards) * (action.kind == "board")
        shared = dealt if action.kind in ("fold", "call", "raise") else shared
    used, runs = set(first), []
    for board in boards:
        if len(board) != len(first):
            raise Illegal("a later run does not have a whole board")
        same = next((i for i, card in enumerate(board) if card != first[i]), 0)
        if same < shared or used & set(board[same:]):
            raise Illegal("a later run has a card that was already dealt, or lacks one that was")
        used |= set(board)
        cards = iter(board)
        actions = [
            action._replace(cards=tuple(islice(cards, len(action.cards))))
            if action.kind == "board"
            else action
            for action in record.actions
        ]
        referee = Referee(replace(record, actions=actions))
        referee.play()
        runs.append(_settled(referee))
    return runs


def pots_of(referee: Referee) -> Pots:
    """Settle a site's hand that has been played to its end, or raise `Illegal`."""
    record, won = referee.record, _settled(referee)
    ends = zip(record.starting_stacks, referee.stacks(), won, strict=True)
    staked = [start - end + chips for start, end, chips in ends]
    if not record.site or not record.site.boards:
        return Pots(staked, list(won))
    runs = [won, *_other_runs(record, record.site.boards)]
    return Pots(staked, [sum(chips) / len(runs) for chips in zip(*runs, strict=True)])


def _smallest_chip(record: HandRecord) -> int:
    """Return the largest chip that a pot can have been split in. A house may split no cents."""
    assert record.site
    amounts = math.gcd(*record.site.awards)
    if not record.rake and amounts % record.scale == 0:
        return record.scale
    return NICKEL if record.scale > 1 and amounts % NICKEL == 0 else 1


def check_awards(record: HandRecord, pots: Pots) -> None:
    """Raise `Illegal` unless a site's awards are the engine's, less the record's rake."""
    assert record.site
    awards, (staked, won), rake, text = record.site.awards, pots, record.rake, record.amount_text
    if awards == won and not rake:
        return
    pot = sum(staked) + record.carried
    if sum(awards) + rake != pot or not 0 <= 2 * rake <= pot:
        raise Illegal(
            f"the pot is {text(pot)}, but {text(sum(awards))} is won and {text(rake)} is raked"
        )
    winners = [player for player, chips in enumerate(won) if chips]
    odd_chips = 0
    if len(winners) > 1:
        # Each pot may have an odd chip in each half and each run.
        halves = 1 + (record.game.variant.plan.low_ranking != "none")
        levels = len({staked[player] for player in winners})
        odd_chips = levels * halves * (1 + len(record.site.boards)) * _smallest_chip(record)
    for player, (award, due) in enumerate(zip(awards, won, strict=True)):
        if not due - rake - odd_chips <= award <= (due + odd_chips if due else 0):
            raise Illegal(f"p{player + 1} wins {text(round(due))}, but is paid {text(award)}")
    for one, other in combinations(winners, 2):
        tied = staked[one] == staked[other] and abs(won[one] - won[other]) <= 1
        if tied and abs(awards[one] - awards[other]) > odd_chips + 1:
            raise Illegal(
                f"p{one + 1} and p{other + 1} share the pot equally, but are paid "
                f"{text(awards[one])} and {text(awards[other])}"
            )


def stacks_after(record: HandRecord, pots: Pots) -> list[int]:
    """Return the finishing stacks that follow from a site's awards and cash-outs."""
    assert record.site
    parts = zip(record.starting_stacks, pots.staked, record.site.awards, strict=True)
    stacks = [start - staked + award for start, staked, award in parts]
    for player, chips in enumerate(record.site.cash_outs):
        stacks[player] += chips
    return stacks
