"""Every game plays with the fewest cards that its settings allow."""

import random

import pytest

import arena
from arena import InputError
from arena.bot.card import FULL_DECK, cards_in, spell
from arena.config.structure import load_structure


def smallest_deck(settings):
    cards = random.Random(str(settings)).sample(cards_in(FULL_DECK), 52)
    for size in range(2, 52):
        try:
            return load_structure("sng6", {**settings, "deck": spell(cards[:size])}).settings
        except InputError as error:
            assert "can serve at most" in str(error)
    raise AssertionError(settings)


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3])
@pytest.mark.parametrize("game", ["holdem", "omaha8", "stud", "razz", "draw", "badugi"])
def test_the_smallest_deck_plays_and_verifies(game, seats):
    settings = smallest_deck({"game": game, "seats": seats})
    options = {"tournaments": 6, "seed": 1, "workers": 1, "adjust": True, "out": "r"}
    result = arena.run(["tag", "call", "equity,samples=5"], settings, **options)
    assert arena.verify(result.out).failures == []
    rng = random.Random(0)
    env = arena.envs.env(settings, layout=arena.envs.Layout.of(settings, version=2))
    env.reset(seed=1)
    for _ in env.agent_iter(100):
        observation, _, ended, cut, _ = env.last()
        if ended or cut:
            break
        state = arena.HandState.from_view(env.view())
        while state.to_act is not None:
            state.apply(rng.choice(state.actions()))
        assert sum(state.payoffs()) == 0
        env.step(rng.choice(observation["action_mask"].nonzero()[0].tolist()))
