"""Clone `tag`: export its decisions, fit a network to them, and play the copy against it.

pip install torch
python examples/clone_tag.py [--tournaments N] [--epochs N]
"""

import argparse
import tempfile

import numpy as np
import pyarrow.parquet as pq
import torch

import arena
import arena.envs

parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("--tournaments", type=int, default=300, help="to learn from, and to play")
parser.add_argument("--epochs", type=int, default=10)
arguments = parser.parse_args()
torch.set_num_threads(1)  # the network is too small to gain from more
torch.manual_seed(1)

# As in: arena run tag --out DIR, and then arena export DIR --format decisions --layout 2
layout = arena.envs.Layout.of("sng6", version=2)
with tempfile.TemporaryDirectory() as folder:
    result = arena.run(
        "tag", tournaments=arguments.tournaments, seed=1, workers=1, keep=0, out=folder
    )
    table = pq.read_table(arena.export(result, "decisions", layout=layout))
observations, masks, actions, tournaments = (
    torch.tensor(np.stack(table[name].to_numpy()))
    for name in ("observation", "action_mask", "action", "tournament")
)

network = torch.nn.Sequential(
    torch.nn.Linear(layout.size, 128),
    torch.nn.ReLU(),
    torch.nn.Linear(128, 64),
    torch.nn.ReLU(),
    torch.nn.Linear(64, layout.actions),
)


def logits(observations, masks):
    return network(observations).masked_fill(masks == 0, -torch.inf)


# Whole tournaments are held out, since the decisions within one are alike.
held_out = tournaments % 10 == 0
rows = torch.where(~held_out)[0]
optimizer = torch.optim.Adam(network.parameters(), 3e-3)
for _ in range(arguments.epochs):
    for batch in rows[torch.randperm(len(rows))].split(512):
        guess = logits(observations[batch], masks[batch])
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(guess, actions[batch]).backward()
        optimizer.step()

agrees = logits(observations[held_out], masks[held_out]).argmax(1) == actions[held_out]
commonest = actions[held_out].bincount().max() / held_out.sum()
print(f"Learned from {len(rows):,} decisions")
print(f"Agrees with tag on {agrees.float().mean():.1%} of those held out")
print(f"Always taking tag's commonest action would agree on {commonest:.1%}")


class Clone(arena.BatchedAgent):
    layout = layout

    def __init__(self):
        torch.set_num_threads(1)  # again, since a run plays on a thread of its own

    @torch.no_grad()
    def act_batch(self, observations, masks):
        return logits(torch.tensor(observations), torch.tensor(masks)).argmax(1).numpy()


result = arena.run([Clone, "tag"], tournaments=arguments.tournaments, seed=2, workers=1, out=False)
for bot in result.agents:
    print(f"{bot.name}: ROI {bot.roi:+.1%} ({bot.roi_low:+.1%} to {bot.roi_high:+.1%})")
