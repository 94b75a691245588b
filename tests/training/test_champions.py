"""The shipped self-play policies are small, call as the solver does, and beat a blind all-in."""

from pathlib import Path

import pytest

import arena
import arena_agents
from arena import Action

QUIET = {"seed": 11, "workers": 1, "out": False, "progress": False}


@pytest.mark.parametrize("name", ["champion", "champion-draw"])
def test_a_champion_is_small_and_names_the_command_that_made_it(name):
    file = Path(arena_agents.__file__).with_name(f"{name}.npz")
    command = arena.load_policy(file).training.command
    manual = (Path(__file__).parents[2] / "docs" / "champion.md").read_text()
    assert file.stat().st_size < 2_000_000 and command in manual


def cards_of(hand):
    """Two cards of a class such as AKs, and how many such pairs of cards there are."""
    suited = hand.endswith("s")
    return [hand[0] + "s", hand[1] + "hs"[suited]], 4 if suited else 12 if hand[2:] else 6


def call_agreement(depth):
    """The share of hands with which the champion's chance of calling is that of the solver."""
    (spot,) = (each for each in arena.solve([depth, depth]).spots if each.against)
    champion, agreed = arena.load_agent("champion", config="heads-up"), 0
    for hand, chance in spot.range.items():
        cards, combos = cards_of(hand)
        state = arena.HandState("heads-up", stacks=[100 * depth] * 2, level=3, button=0)
        spare = ["2c", "3d"]
        while state.to_act == arena.CHANCE:
            state.apply(arena.Card.parse((cards if state.dealing_to == 1 else spare).pop()))
        state.apply(Action.all_in())
        calls = 1 - champion.strategy(state.view(1)).get(Action.fold(), 0)
        agreed += combos * (1 - abs(calls - chance))
    return agreed / 1326


@pytest.mark.parametrize("depth", [5, 7, 10])
def test_heads_up_its_calls_of_an_all_in_are_the_solvers(depth):
    assert call_agreement(depth) > 0.9


@pytest.mark.parametrize(("champion", "config"), [("champion", "sng6"), ("champion-draw", "draw")])
def test_moving_all_in_blindly_loses_at_a_table_of_champions(champion, config):
    assert (
        arena.run(["allin", *[champion] * 5], config, tournaments=400, **QUIET)["allin"].roi_high
        < 0
    )
