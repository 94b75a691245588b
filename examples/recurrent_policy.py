"""Save a recurrent network as ONNX, and play it in a run, where each entry keeps its own state.

pip install torch onnx onnxruntime onnxscript
python examples/recurrent_policy.py [--tournaments N]

The weights are random, so it plays badly. Load your trained ones before the export.
"""

import argparse
import json

import onnx
import torch

import arena
import arena.envs

parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("--tournaments", type=int, default=1_000)
arguments = parser.parse_args()
torch.manual_seed(1)

HIDDEN = 64
layout = arena.envs.Layout.of("sng6", version=2)


class Policy(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.cell = torch.nn.GRUCell(layout.size, HIDDEN)
        self.head = torch.nn.Linear(HIDDEN, layout.actions)

    def forward(self, observation, hidden):
        hidden = self.cell(observation, hidden)
        return self.head(hidden), hidden


# The input "hidden" is a state because there is an output called "next_hidden".
network = torch.onnx.export(
    Policy().eval(),
    (torch.zeros(2, layout.size), torch.zeros(2, HIDDEN)),
    dynamic_shapes=[{0: "batch"}, {0: torch.export.Dim.DYNAMIC}],  # so rows can share a call
    input_names=["observation", "hidden"],
    output_names=["logits", "next_hidden"],
    dynamo=True,
    verbose=False,
).model_proto
onnx.helper.set_model_props(network, {"poker_arena_layout": json.dumps(layout.to_dict())})
onnx.save(network, "recurrent.onnx")

# The file is now a bot, as in: arena run recurrent.onnx random
result = arena.run(
    ["recurrent.onnx", "random"], tournaments=arguments.tournaments, seed=1, out=False
)
for bot in result.agents:
    print(f"{bot.name}: ROI {bot.roi:+.1%} ({bot.roi_low:+.1%} to {bot.roi_high:+.1%})")
