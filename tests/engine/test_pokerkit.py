"""Our exported hands, replayed action by action in an independent engine."""

import random
from pathlib import Path

import pytest
from pokerkit import Automation, HandHistory, parse_action
from table import any_legal_action

import arena

PRESETS = [
    *("sng6", "heads-up", "limit-holdem", "short-deck", "omaha", "omaha8"),
    *("stud", "stud8", "razz", "single-draw", "triple-draw", "badugi"),
]
HANDS = 150
CHORES = (
    Automation.ANTE_POSTING,
    Automation.BET_COLLECTION,
    Automation.BLIND_OR_STRADDLE_POSTING,
    Automation.RUNOUT_COUNT_SELECTION,
    Automation.HAND_KILLING,
    Automation.CHIPS_PUSHING,
    Automation.CHIPS_PULLING,
)


class Anything(arena.Agent):
    def on_tournament_start(self, start):
        self.rng = None

    def act(self, view):
        self.rng = self.rng or random.Random(int(view.rng.integers(2**62)))
        if view.to_call and self.rng.random() < 0.25:
            return arena.Action.fold()
        return any_legal_action(view, self.rng)


def is_short(state):
    """Whether somebody cannot pay a whole blind, ante or bring-in."""
    due = [a + b for a, b in zip(state.antes, state.blinds_or_straddles, strict=True)]
    due = due[::-1] if len(due) == 2 else due
    return any(s < d + state.bring_in for s, d in zip(state.starting_stacks, due, strict=True))


def why_refused(variant, state, action):
    """The known difference that would make pokerkit 0.7.7 refuse this action, if any."""
    if variant.startswith("F") and "cbr" in action:
        if 0 in state.stacks:
            return "the half-bet rule"
        if len(state.stacks) == 2 and state.completion_betting_or_raising_count >= 4:
            return "no cap for the last two"
    live = [i for i in state.player_indices if state.statuses[i]]
    boards = [sorted(card.rank for card in state.get_up_cards(i)) for i in live]
    if variant in ("F7S", "F7S/8", "FR") and any(boards.count(board) > 1 for board in boards):
        return "stud ties"
    return None


def difference(history):
    """None if pokerkit ends with our stacks, or else which of the known differences it met."""
    history.automations = CHORES
    state = history.create_state()
    short = "a short forced bet" if is_short(state) else None
    for action in history.actions:
        while state.can_burn_card("??"):
            state.burn_card("??")
        try:
            parse_action(state, action)
        except ValueError:
            reason = short or why_refused(history.variant, state, action)
            assert reason, (action, history.dumps())
            return reason
    gap = max(abs(a - b) for a, b in zip(state.stacks, history.finishing_stacks, strict=True))
    if not state.status and gap < len(state.stacks):
        return "odd chips" if gap else None
    assert short, history.dumps()
    return short


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("preset", PRESETS)
def test_pokerkit_reaches_our_stacks(preset):
    seats = 2 if preset == "heads-up" else 5
    result = arena.run(
        Anything, preset, settings={"seats": seats}, tournaments=30, seed=3, workers=1
    )
    histories = []
    for path in sorted(Path(result.out, "hands").iterdir()):
        if len(histories) < HANDS:
            with path.open("rb") as file:
                histories += HandHistory.load_all(file)
    differences = [difference(history) for history in histories]
    assert differences.count(None) > 0.9 * len(differences) > 100
