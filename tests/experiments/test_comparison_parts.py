"""A comparison credits each deal's difference to the spot where the bots first act differently."""

import itertools
import json

import pyarrow.parquet as pq
import pytest

import arena
from arena import Action, helpers

pytestmark = pytest.mark.slow

OPTIONS = {"field": "tag", "seed": 1, "margin": 0, "workers": 1, "progress": False, "out": False}


@arena.compiled(wild=-1.0)
def shover(view, params, memory):
    """Moves in with good hands, and in the first orbit with any hand at the position `wild`."""
    if view.players_left == 6 and view.hand_number <= 6 and helpers.position(view) == params.wild:
        return Action.all_in()
    if view.street > 0 or helpers.preflop_percentile(view) < 0.15:
        return Action.all_in()
    return helpers.check_or_fold(view)


class Caller(arena.Agent):
    def __init__(self, rebuys: bool = True):
        self.rebuys = rebuys

    def act(self, view):
        return Action.call()

    def buy(self, view):
        return self.rebuys


def parts_by(comparison, key):
    return {part.bucket: part.difference for part in comparison.parts if part.by == key}


@pytest.mark.parametrize("adjust", [False, True])
def test_only_the_position_that_is_played_differently_gets_the_difference(adjust):
    others = [{"bot": shover, "wild": wild} for wild in (1, 0, -1)]
    result = arena.compare(shover, *others, tournaments=1200, adjust=adjust, **OPTIONS)
    cutoff, button, twin = result.comparisons
    for pair, position in (cutoff, "cutoff"), (button, "button"):
        assert pair.difference != 0
        assert parts_by(pair, "position") == {position: pytest.approx(pair.difference)}
        assert parts_by(pair, "stage") == {"early": pytest.approx(pair.difference)}
        assert sum(parts_by(pair, "depth").values()) == pytest.approx(pair.difference)
    assert twin.parts == []


def test_a_choice_of_rebuy_is_no_positions_fault():
    settings = {"rebuys": 2, "rebuy_levels": 3}
    bots = Caller, {"bot": Caller, "rebuys": False}
    (pair,) = arena.compare(
        *bots, config="hyper6", settings=settings, tournaments=64, adjust=False, **OPTIONS
    ).comparisons
    assert parts_by(pair, "position") == {"buying chips": pytest.approx(pair.difference)}


def test_the_parts_add_up_when_the_field_does_not_repeat_its_play():
    moves = itertools.count()

    class Moody(arena.Agent):
        def act(self, view):
            return Action.all_in() if next(moves) % 7 == 0 else Action.call()

    options = OPTIONS | {"field": Moody, "config": "hyper6", "adjust": False}
    (pair,) = arena.compare("call", "call", tournaments=64, **options).comparisons
    assert parts_by(pair, "position")["same play"] != 0
    assert sum(parts_by(pair, "position").values()) == pytest.approx(pair.difference)


def test_a_checkpoint_has_a_format_of_its_own():
    arena.compare("tag", "rock", tournaments=64, adjust=False, **OPTIONS | {"out": "out"})
    totals = json.loads(pq.read_metadata("out/entries/0000000000.parquet").metadata[b"arena"])
    stored = json.loads(totals["checkpoint"])
    assert list(stored) == ["version", "bots", "first", "first_deal", "evidence"]
    assert list(stored["evidence"]["pairs"][0]) == ["results", "parts", "luck_fit", "identical"]
