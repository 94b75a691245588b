"""Hidden cards never affect an observation, and redealing changes nothing but them."""

from collections import Counter

import gymnasium
import numpy as np
import pytest

import arena.envs
from arena import Action, helpers

CONFIGS = {
    "sng6": {},
    "omaha8": {},
    "stud": {},
    "triple-draw": {},
    "draw-jacks": {},
    "draw-wild": {},
    "freezeout": {"entrants": 14, "seats": 5},
}


def act_loosely(env, rng):
    """Calls are favoured, so that hands reach their later streets."""
    observation, _, terminated, _, _ = env.last()
    allowed = np.flatnonzero(observation["action_mask"])
    calls = 1 in allowed and rng.random() < 0.7
    env.step(None if terminated else 1 if calls else rng.choice(allowed))


@pytest.mark.parametrize("config", CONFIGS)
@pytest.mark.parametrize(
    "fields", [{"hand_strength": True}, {"version": 2, "raw_cards": True, "rival_stats": True}]
)
def test_hidden_cards_never_affect_an_observation(config, fields):
    layout = arena.envs.Layout.of(config, CONFIGS[config], **fields)
    env = arena.envs.env(config, settings=CONFIGS[config], layout=layout, end_together=True)
    rng, changed = np.random.default_rng(0), 0
    env.reset(seed=0)
    for turn in range(150):
        if all(env.terminations.values()):
            env.reset()
        seated = [agent for agent in env.agents if not env.infos[agent]["place"]]
        for agent in (env.agent_selection, str(rng.choice(seated))):
            twin = env.clone()
            twin.redeal(agent, seed=turn)
            np.testing.assert_equal(twin.observe(agent), env.observe(agent))
            assert twin.view(agent) == env.view(agent)
            changed += any(twin.view(other).hole != env.view(other).hole for other in seated)
        act_loosely(env, rng)
    assert changed > 280


@pytest.mark.parametrize("config", ["sng6", "stud", "triple-draw"])
def test_no_card_is_in_two_places_after_a_redeal(config):
    env, rng = arena.envs.env(config, episode="hand"), np.random.default_rng(1)
    for seed in range(15):
        env.reset(seed=seed)
        while not any(env.terminations.values()):
            env.redeal(seed=int(rng.integers(2**32)))
            view = env.view()
            live = [
                env.view(f"player_{seat}") for seat in range(view.seats) if not view.folded[seat]
            ]
            cards = [card for own in live for card in own.hole + own.up_cards[own.seat]]
            assert max(Counter(cards + list(view.board)).values()) == 1
            act_loosely(env, rng)


def test_a_redeal_draws_the_unseen_cards_evenly_and_hides_those_to_come():
    env = arena.envs.env("heads-up")
    env.reset(seed=0)
    me, rival = env.agent_selection, next(a for a in env.agents if a != env.agent_selection)
    holes, flops, next_hands = Counter(), Counter(), set()
    for seed in range(1000):
        twin = env.clone()
        twin.redeal(seed=seed)
        holes.update(twin.view(rival).hole)
        twin.step(1)
        twin.step(1)
        flops.update(twin.view().board)
        twin.step(Action.fold())
        next_hands.add(twin.view(me).hole)
    for counts, mean in ((holes, 40), (flops, 60)):
        assert len(counts) == 50 and not set(counts) & set(env.view().hole)
        assert sum((count - mean) ** 2 / mean for count in counts.values()) < 85  # chi-squared
    assert len(next_hands) > 500


def test_a_redeal_keeps_what_a_player_knows_in_draw_poker():
    """The opener has openers, and nobody holds the cards that you threw away."""
    env = arena.envs.env("draw-jacks", settings={"seats": 2})
    env.reset(seed=0)
    while not env.view().can_raise or env.view().street or env.view().history:
        env.reset()
    opener = env.agent_selection
    env.step(2)
    caller = env.agent_selection
    env.step(1)
    thrown = env.view(caller).hole[:3]
    for _ in range(2):
        env.step(Action.discard(thrown if env.agent_selection == caller else ()))
    for seed in range(100):
        env.redeal(caller, seed)
        assert helpers.hand_category(env.view(opener)) >= helpers.ONE_PAIR
        assert not set(thrown) & set(env.view(opener).hole)


def test_redealing_for_a_single_learner():
    env = gymnasium.make("arena.envs:Tournament-v0", opponents="call", episode="hand").unwrapped
    env.reset(seed=0)
    totals = set()
    for seed in range(20):
        twin, over = env.clone(), False
        twin.redeal(seed)
        assert twin.view() == env.view()
        while not over:
            _, reward, over, _, _ = twin.step(1)
        totals.add(reward > 0)
    assert totals == {True, False}
