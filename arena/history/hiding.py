"""Hiding the cards that somebody at the table could not see.

Every file and page for a team or the public gets its hands from here. Another player's face-down
cards are unknown when they are dealt or discarded, even if some are shown later, for a showdown
does not tell in which order they came.
"""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace

from arena.history.record import CARD_NAMES, UNKNOWN_CARD, HandRecord
from arena.history.steps import HandSteps

UNKNOWN_NAME = CARD_NAMES[UNKNOWN_CARD]


def hide_in_steps(hand: HandSteps, viewers: Container[int]) -> HandSteps:
    """Return a hand as the players with these ids saw it. With none, it is a spectator's view."""
    steps, face_up = [], defaultdict[int, set[str]](set)
    for step in hand.steps:
        face_up[step.player].update(step.up)
        if step.cards and hand.players[step.player] not in viewers:
            # Cards are sorted, so the unknown ones go first, where they hint at no rank.
            known = tuple(card for card in step.cards if card in face_up[step.player])
            face_up[step.player].difference_update(known)
            step = step._replace(cards=(UNKNOWN_NAME,) * (len(step.cards) - len(known)) + known)
        steps.append(step)
    return replace(hand, steps=steps)


def hide_in_record(record: HandRecord, hidden: HandSteps) -> HandRecord:
    """Return a record with only the cards that are left in its `hidden` steps."""
    masks = {name: card for card, name in CARD_NAMES.items()}
    steps = (step for step in hidden.steps if step.kind in ("deal", "discard"))
    actions = []
    for action in record.actions:
        if action.kind in ("deal", "discard"):
            step = next(steps)
            action = action._replace(cards=tuple(masks[name] for name in (*step.cards, *step.up)))
        actions.append(action)
    return replace(record, actions=actions)
