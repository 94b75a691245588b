"""Play one tournament in the PettingZoo environment, with every player choosing at random."""

import arena.envs

env = arena.envs.env("sng6", reward="prize")
env.reset(seed=1)
env.action_space("player_0").seed(1)
for agent in env.agent_iter():
    observation, reward, terminated, truncated, info = env.last()
    if terminated or truncated:
        print(f"{agent}: place {info['place']}, prize {info['prize']:.2f}, reward {reward:+.2f}")
        env.step(None)
    else:
        env.step(env.action_space(agent).sample(observation["action_mask"]))
