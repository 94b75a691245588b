"""Showing hands that are counted in cents in their own money."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from arena.config.levels import LevelStakes
from arena.history.steps import HandSteps
from arena.review.replay import TournamentReplay


def _hand_in_money(hand: HandSteps) -> HandSteps:
    def money(cents: Any) -> Any:
        if isinstance(cents, list | tuple):
            return [money(each) for each in cents]
        return cents and Decimal(cents).scaleb(-2)

    steps = [
        x._replace(
            chips=money(x.chips), total=money(x.total), stack=money(x.stack), pots=money(x.pots)
        )
        for x in hand.steps
    ]
    amounts = {key: money(getattr(hand, key)) for key in ("stacks", "carried", "finishing_stacks")}
    return replace(hand, steps=steps, stakes=LevelStakes(*money(hand.stakes)), scale=1, **amounts)


def in_money(told: TournamentReplay) -> TournamentReplay:
    """Return a replay for display, with any cents as decimals, which print with two places."""
    if (scale := told.hands[0].scale) == 1:
        return told
    chips: Any = told.course.chips / scale
    hands = list(map(_hand_in_money, told.hands))
    return replace(told, hands=hands, course=replace(told.course, chips=chips))
