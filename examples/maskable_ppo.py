"""Train MaskablePPO against five `random` bots, save it as ONNX, and enter it in a league.

pip install sb3-contrib onnx onnxruntime onnxscript
python examples/maskable_ppo.py [--steps N] [--tournaments N]
"""

import argparse
import json

import onnx
import torch
from sb3_contrib import MaskablePPO

import arena
import arena.envs

parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("--steps", type=int, default=1_000_000, help="to train for")
parser.add_argument("--tournaments", type=int, default=6_000, help="to measure over")
arguments = parser.parse_args()
torch.set_num_threads(1)  # the network is too small to gain from more

env = arena.envs.sb3_env("sng6", num_envs=256, opponents=["random"], hand_strength=True)
model = MaskablePPO(
    "MlpPolicy", env, n_steps=32, batch_size=512, n_epochs=4, gamma=1, gae_lambda=0.8, seed=1
)
model.learn(arguments.steps)

# The actor alone, from an observation to a logit for each action. The arena applies the mask.
actor = torch.nn.Sequential(model.policy.mlp_extractor.policy_net, model.policy.action_net)
example = torch.zeros(1, env.layout.size)
network = torch.onnx.export(actor.cpu().eval(), (example,), dynamo=True, verbose=False).model_proto
onnx.helper.set_model_props(network, {"poker_arena_layout": json.dumps(env.layout.to_dict())})
onnx.save(network, "trained.onnx")

# The file is now a bot, as in: arena league trained.onnx random call allin station maniac
trained = "trained.onnx,temperature=0,name=Trained"
options = {"tournaments": arguments.tournaments, "seed": 2, "out": False}
results = {
    "Against five random": arena.run([trained, *["random"] * 5], **options),
    "In a league": arena.league(
        [trained, "random", "call", "allin", "station", "maniac"], **options
    ),
}
for title, result in results.items():
    print(title)
    for bot in result.agents:
        print(f"  {bot.name}: ROI {bot.roi:+.1%} ({bot.roi_low:+.1%} to {bot.roi_high:+.1%})")
