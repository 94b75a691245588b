"""A recurrent policy's decisions a second, in each way of seating it. Needs the extra examples."""

import runpy
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import torch
from harness import Figure, rates_in_turns

import arena

EXAMPLE = Path(__file__).parents[1] / "examples" / "recurrent_policy.py"


def decisions(bot: Any, tournaments: int) -> int:
    options = {"seed": 1, "workers": 1, "out": False, "progress": False}
    return arena.run(bot, "hyper6", tournaments=tournaments, **options).decisions


def figures() -> Iterator[Figure]:
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        sys.argv[1:] = ["--tournaments=12"]
        with redirect_stdout(None):
            example = runpy.run_path(str(EXAMPLE))
        policy, size = example["Policy"]().requires_grad_(False), example["HIDDEN"]

        class Batched(arena.BatchedAgent):
            layout, memory_size = example["layout"], size

            def act_batch(self, observations, masks, memory):
                logits, memory[:] = policy(torch.from_numpy(observations), torch.from_numpy(memory))
                return logits.softmax(1).numpy()

        class OneByOne(arena.Agent):
            hidden = torch.zeros(1, size)

            def act(self, view):
                seen = Batched.layout.observe(view)
                observation = torch.from_numpy(seen["observation"][None])
                logits, self.hidden = policy(observation, self.hidden)
                sums = (logits.softmax(1).numpy()[0] * seen["action_mask"]).cumsum()
                number = (sums > sums[-1] * view.rng.random()).argmax()
                return Batched.layout.action(view, number)

        runs = (OneByOne, 20), (Batched, 1000), ("recurrent.onnx", 1000)
        alone, *rates = rates_in_turns(*(partial(decisions, *run) for run in runs))
    for what, rate in zip(("a batched bot with a memory", "an ONNX policy"), rates, strict=True):
        detail = f"{rate:,.0f}/s; an Agent for each seat {alone:,.0f}/s"
        yield Figure(f"GRU of {size} as {what}", rate / alone, "x", detail)
