"""Batched bots in `arena.run`."""

import numpy as np
import pytest

import arena
from arena.envs import Layout

OPTIONS = {"seed": 1, "workers": 1, "out": False, "progress": False}


class Uniform(arena.BatchedAgent):
    def act_batch(self, observations, masks):
        return np.ones(masks.shape)


class OneAtATime(arena.Agent):
    def act(self, view):
        return Uniform().act(view)


def test_many_tables_come_in_one_call():
    shapes = []

    class Caller(arena.BatchedAgent):
        def act_batch(self, observations, masks):
            assert (observations.dtype, masks.dtype) == (np.float32, np.int8)
            shapes.append(observations.shape)
            return np.ones(len(masks), int)

    ours, house = [
        arena.run([{"bot": bot, "name": "x"}, "random"], tournaments=200, **OPTIONS)
        for bot in (Caller, "call")
    ]
    assert ours.fingerprint == house.fingerprint
    assert max(shapes)[0] >= 8 and {width for _, width in shapes} == {Layout.of("sng6").size}


@pytest.mark.parametrize("config", ["hyper6", "horse", "draw"])
def test_drawn_actions_do_not_depend_on_the_batch(config):
    options = {"settings": {"stack": 200}, "tournaments": 6, **OPTIONS}
    together, alone = [
        arena.run([{"bot": bot, "name": "x"}, "random"], config, **options)
        for bot in (Uniform, OneAtATime)
    ]
    assert together.fingerprint == alone.fingerprint and together["x"].faults == 0


def test_weights_are_followed():
    class MostlyFolds(arena.BatchedAgent):
        def act_batch(self, observations, masks):
            return np.tile([3.0, 1, 0, 0, 0, 0, 0], (len(masks), 1))

    # Heads-up against a shove it faces a bet in every hand, and pays to play a quarter of them.
    settings = {"hand_limit": 1}
    result = arena.run(
        [MostlyFolds, "allin"], "heads-up", settings=settings, tournaments=2000, **OPTIONS
    )
    assert result["MostlyFolds"].vpip == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda masks: np.full(len(masks), 7), "from 0 to 6"),
        (lambda masks: np.full(len(masks), -1), "from 0 to 6"),
        (lambda masks: np.ones(len(masks)), "must return integers"),
        (lambda masks: None, "must return integers"),
        (lambda masks: masks * np.nan, "NaN"),
        (lambda masks: masks * 0, "all zero"),
        (lambda masks: masks.argmin(axis=1), "masked out"),
        (lambda masks: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_bad_answer_is_a_fault(answer, message):
    class Bad(arena.BatchedAgent):
        def act_batch(self, observations, masks):
            return answer(masks)

    options = {"settings": {"stack": 60}, "tournaments": 5, **OPTIONS}
    with pytest.raises(arena.BotError, match=message):
        arena.run([Bad, "call"], **options)
    assert arena.run([Bad, "call"], on_fault="continue", **options)["Bad"].faults > 0


def test_a_layout_that_does_not_fit_says_so():
    class SixMax(Uniform):
        layout = Layout.of("sng6")

    with pytest.raises(arena.BotError, match=r"seats = 6, and this game needs 9; Layout\.of"):
        arena.run([SixMax], "sng9", tournaments=1, **OPTIONS)
