"""Choosing the costliest single decisions, and pricing them again on fresh deals."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest

from arena.bot.card import spell
from arena.review.leaks.own_play import cards_text
from arena.review.leaks.pricing import Price, Pricer, Trial
from arena.review.leaks.result import Mistake
from arena.search.spot import action_text

MISTAKES = 20
USUAL_CHANCE = 0.15  # a play that the yardstick makes less often is not offered as advice


def _gain(price: Price) -> float:
    return price.deviation.decision.hand.score(price.gain)


def _candidates(prices: Iterable[Price]) -> list[Price]:
    """Return the best of the yardstick's usual plays in each of the costliest decisions."""
    by_decision: dict[int, list[Price]] = defaultdict(list)
    for price in prices:
        likeliest = max(other.chance for other in price.deviation.alternatives)
        differs = sum(other.chance for other in price.deviation.alternatives)
        if differs >= USUAL_CHANCE and price.alternative.chance >= min(USUAL_CHANCE, likeliest):
            by_decision[id(price.deviation)].append(price)
    best = (max(others, key=_gain) for others in by_decision.values())
    return [price for price in nlargest(MISTAKES, best, key=_gain) if price.gain > 0]


def find_mistakes(prices: Iterable[Price], pricer: Pricer, deals: int) -> list[Mistake]:
    """Return the decisions that `prices` finds costliest, with costs from deals of their own."""
    trials = [Trial(x.deviation, [x.alternative.play], deals) for x in _candidates(prices)]
    found = []
    for values, (deviation, (better,), _) in zip(pricer.roll_out(trials), trials, strict=True):
        hand, spot, view, _ = deviation.decision
        gain = values.gain(better.action, over=deviation.taken.action)
        mistake = Mistake(
            tournament=hand.tournament,
            hand=hand.number,
            player=hand.player,
            move=len(view.history),
            street=spot.street,
            position=hand.position,
            facing=spot.facing,
            cards=cards_text(view),
            board=spell(view.board),
            action=action_text(deviation.taken.action, view),
            better=action_text(better.action, view),
            cost=gain.value,
            low=gain.low,
            high=gain.high,
        )
        found.append((hand.score(gain.value), mistake))
    return [mistake for cost, mistake in sorted(found, key=lambda x: -x[0]) if cost > 0]
