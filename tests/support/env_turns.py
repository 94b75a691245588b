"""Playing an environment at random, to look at many kinds of spot."""

import numpy as np

import arena.envs


def turns(config, count, **options):
    """An environment at each of some turns. Calls are favoured, so that hands go on."""
    env, rng = arena.envs.env(config, strict=True, **options), np.random.default_rng(0)
    env.reset(seed=0)
    while count:
        if not env.agents:
            env.reset()
        observation, _, terminated, _, _ = env.last()
        allowed = np.flatnonzero(observation["action_mask"])
        if not terminated:
            count -= 1
            yield env, observation
        calls = 1 in allowed and rng.random() < 0.6
        env.step(None if terminated else 1 if calls else rng.choice(allowed))
