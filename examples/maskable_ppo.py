"""Train MaskablePPO against five `random` bots, then measure it with `arena.run`.

pip install sb3-contrib
python examples/maskable_ppo.py [--steps N] [--tournaments N]
"""

import argparse

import torch
from sb3_contrib import MaskablePPO

import arena
import arena.envs

parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("--steps", type=int, default=1_000_000, help="to train for")
parser.add_argument("--tournaments", type=int, default=20_000, help="to measure over")
arguments = parser.parse_args()
torch.set_num_threads(1)  # the network is too small to gain from more

env = arena.envs.sb3_env("sng6", num_envs=256, opponents=["random"], hand_strength=True)
model = MaskablePPO(
    "MlpPolicy", env, n_steps=32, batch_size=512, n_epochs=4, gamma=1, gae_lambda=0.8, seed=1
)
model.learn(arguments.steps)


class Trained(arena.BatchedAgent):
    layout = env.layout

    def act_batch(self, observations, masks):
        return model.predict(observations, action_masks=masks, deterministic=True)[0]


line_up = [Trained, *["random"] * 5]
result = arena.run(line_up, "sng6", tournaments=arguments.tournaments, seed=2, workers=1, out=False)
for agent in result.agents:
    print(f"{agent.name}: ROI {agent.roi:+.1%} ({agent.roi_low:+.1%} to {agent.roi_high:+.1%})")
