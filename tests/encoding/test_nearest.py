"""`Layout.number` maps an exact action to the nearest numbered one."""

import numpy as np
import pytest
from witness import SHORT, witnessed

import arena
import arena.envs
from arena import Action
from arena.envs import Layout


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("config", ["sng6", "omaha", "stud", "triple-draw"])
def test_each_numbered_action_maps_back_to_its_number(config, version):
    layout = Layout.of(config, version=version)
    for view in witnessed(config, False, **SHORT)[1][:60]:
        for number in np.flatnonzero(layout.observe(view)["action_mask"]):
            assert layout.number(view, layout.action(view, number)) == number


def first_view(config, *actions, **options):
    env = arena.envs.env(config, **options)
    env.reset(seed=1)
    for action in actions:
        env.step(action)
    return env.layout, env.view()


@pytest.mark.parametrize(
    ("total", "number"),
    [(-5, 2), (1, 2), (50, 2), (51, 4), (80, 4), (81, 5), (300, 5), (301, 6), (10**30, 6)],
)
def test_a_raise_goes_to_the_nearest_size_that_can_be_matched(total, number):
    # The raises are to 40, 60 and 100, and all in, of which 500 can be matched.
    layout, view = first_view("heads-up", stacks=[2500, 500], button=0)
    assert layout.number(view, Action.raise_to(total)) == number


def test_actions_that_are_not_offered_go_where_the_rules_send_them():
    layout, free = first_view("heads-up", Action.call())
    assert [layout.number(free, act) for act in (Action.fold(), Action.all_in())] == [1, 6]
    _, shoved = first_view("heads-up", Action.all_in())
    actions = Action.fold(), Action.all_in(), Action.raise_to(9999)
    assert [layout.number(shoved, action) for action in actions] == [0, 1, 1]
    for wrong in (Action.discard(), Action(3), "fold"):
        with pytest.raises(arena.InputError, match=r"is not (legal|an Action)"):
            layout.number(free, wrong)


def test_in_a_draw_a_betting_action_stands_pat():
    layout = Layout.of("draw")
    view = next(view for view in witnessed("draw", False, **SHORT)[1] if view.drawing)
    assert layout.action_names[layout.number(view, Action.call())] == "stand pat"
    with pytest.raises(arena.InputError, match="is not legal"):
        layout.number(view, Action.discard("Xc"))
