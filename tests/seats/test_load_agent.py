"""Asking a bot what it would do: `load_agent` and `Agent.strategy`."""

import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from table import Table

import arena
from arena import Action, InputError, helpers
from arena.bot.agent import _with_stream, has_strategy

MIXER = """
import arena
from arena import Action

class Mixer(arena.Agent):
    def strategy(self, view):
        return {Action.call(): 0.75, Action.all_in(): 0.25, Action.raise_to(1): 0}
"""


@pytest.fixture(scope="module")
def view():
    return Table(stacks=[1500] * 3).view


def shares(agent, view, count=2000):
    actions = Counter(agent.act(_with_stream(view, seed)) for seed in range(count))
    return {action: times / count for action, times in actions.items()}


def fingerprint(bot, **options):
    line_up = [{"bot": bot, "name": "hero"}, "rock", "maniac"]
    return arena.run(line_up, tournaments=6, seed=1, workers=1, **options).fingerprint


@pytest.mark.parametrize("spec", ["tag,open=0.3", "ppo"])
@pytest.mark.parametrize("shared", [False, True])
def test_a_loaded_bot_plays_exactly_as_its_spec(spec, shared):
    one_for_all = arena.load_agent(spec, "sng6")

    class Wrapper(arena.Agent):
        def __init__(self):
            self.base = one_for_all if shared else arena.load_agent(spec)

        def act(self, view):
            return self.base.act(view)

    assert fingerprint(Wrapper) == fingerprint(spec)


def test_a_strategy_is_drawn_from(view):
    Path("mixer.py").write_text(MIXER)
    mixer = arena.load_agent("mixer.py")
    assert has_strategy(mixer)
    expected = {Action.call(): 0.75, Action.all_in(): 0.25}
    assert shares(mixer, view) == pytest.approx(expected, abs=0.03)


@pytest.mark.slow
def test_a_strategy_plays_alike_when_isolated():
    Path("mixer.py").write_text(MIXER)
    assert fingerprint("mixer.py") == fingerprint("mixer.py", isolate=True)


@pytest.mark.parametrize(
    "strategy",
    [{}, None, {"call": 1}, {Action.call(): 0.5}, {Action.call(): 2, Action.fold(): -1}]
    + [{Action.call(): bad} for bad in (float("nan"), float("inf"), "1")],
)
def test_a_wrong_strategy_is_refused(view, strategy):
    class Wrong(arena.Agent):
        def strategy(self, view):
            return strategy

    with pytest.raises(InputError, match=r"strategy\(\) returned"):
        Wrong().act(view)


def test_a_policy_gives_its_exact_strategy(view):
    policy = pickle.loads(pickle.dumps(arena.load_agent("ppo,temperature=3")))
    strategy, seen = policy.strategy(view), shares(policy, view)
    assert has_strategy(policy) and len(seen) > 2 and sum(strategy.values()) == pytest.approx(1)
    assert strategy == pytest.approx(dict.fromkeys(strategy, 0) | seen, abs=0.035)
    greedy = arena.load_agent("ppo,temperature=0")
    assert greedy.strategy(view) == {greedy.act(view): 1}


def test_a_batched_bot_gives_its_weights(view):
    class Weights(arena.BatchedAgent):
        def act_batch(self, observations, masks):
            return np.tile([1, 3, 0, 0, 0, 0, 0], (len(masks), 1))

    assert Weights().strategy(view) == {Action.fold(): 0.25, Action.call(): 0.75}
    assert has_strategy(Weights())


def test_a_bot_without_a_strategy_is_sampled_and_left_unchanged(view):
    class Coin(arena.Agent):
        def on_tournament_start(self, start):
            self.asked, self.payouts = 0, start.payouts

        def act(self, view):
            self.asked += 1
            return Action.call() if helpers.roll(view) < 0.3 else Action.fold()

    coin, random = arena.load_agent(Coin), arena.load_agent("random")
    assert coin.strategy(view)[Action.call()] == pytest.approx(0.3, abs=0.1)
    assert coin.asked == 0 and len(coin.payouts) == 2
    assert list(random.strategy(view).values()) == pytest.approx([0.25] * 4, abs=0.05)
    assert not has_strategy(coin) and not has_strategy(random)
    assert arena.load_agent("call").strategy(view) == {Action.call(): 1}


def test_bad_input():
    with pytest.raises(InputError, match="cannot play"):
        arena.load_agent("ppo", "sng9")
    with pytest.raises(InputError, match="trained for another game"):
        arena.load_agent("ppo").act(Table("sng9", stacks=[1500] * 9).view)
    with pytest.raises(InputError, match="is a program"):
        arena.load_agent("cmd:./bot")
    with pytest.raises(InputError, match="is not a View"):
        arena.load_agent("tag").act("AsKs")
