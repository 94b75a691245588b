"""Proximal policy optimisation (https://arxiv.org/abs/1707.06347), with masked actions."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from arena.encoding.layout import Layout
from arena.errors import InputError, brief
from arena.seats.lineup.policies.file_format import Layer
from arena.training.hyperparameters import HORIZON, Hyperparameters
from arena.training.network import ActorCritic
from arena.training.rollouts import RolloutBuffer

CLIP, VALUE_WEIGHT, LARGEST_GRADIENT = 0.2, 1.0, 1.0
MINIBATCHES, LARGEST_MINIBATCH = 4, 4096
LAST_ENTROPY = 0.1  # of the first
# How much of the next decision's advantage counts for this one. Rewards already hold the change in
# ICM equity, so little is left for later hands to tell, and their luck would drown it.
WITHIN_HAND, ACROSS_HANDS = 0.9, 0.3


class Losses(NamedTuple):
    entropy: float
    value_loss: float
    kl: float


def read_device(device: str | None) -> torch.device:
    if device in (None, "auto"):
        device = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        return torch.zeros(1, device=device).device
    except (RuntimeError, AssertionError, TypeError, ImportError):
        raise InputError(f"device = {brief(device)}: PyTorch has none such here; try cpu") from None


@contextmanager
def threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def advantages(tables: RolloutBuffer, values: Any, hands_are_linked: bool) -> Any:
    """Return generalised advantage estimates, undiscounted. `values` has one step more."""
    goes_on = ~tables.over & (hands_are_linked | ~tables.new_hand)
    found = tables.rewards + goes_on * values[1:] - values[:-1]
    carried = goes_on * np.where(tables.new_hand, ACROSS_HANDS, WITHIN_HAND)
    for step in reversed(range(HORIZON - 1)):
        found[step] += carried[step] * found[step + 1]
    return found


class PpoLearner:
    def __init__(
        self,
        hyperparameters: Hyperparameters,
        layout: Layout,
        hidden: Sequence[int],
        kinds_of_table: int,
        seed: int,
        device: torch.device,
    ) -> None:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed % 2**63)
            self.network = ActorCritic(layout, hidden, kinds_of_table).to(device)
        self.hyperparameters, self.device = hyperparameters, device
        self.optimiser = torch.optim.Adam(self.network.parameters(), eps=1e-6, fused=True)

    def _tensor(self, array: Any) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def begin(
        self, tables: RolloutBuffer, rng: np.random.Generator, start: list[Layer] | None
    ) -> None:
        """Watch some play, to learn the scale of the inputs."""
        if start:
            self.network.adopt(start)
        self._play(tables, rng)
        self.network.standardise(self._tensor(tables.observations).flatten(0, 1))
        if start:
            self.network.adopt(start)

    @torch.no_grad()
    def _play(self, tables: RolloutBuffer, rng: np.random.Generator) -> tuple[Any, Any]:
        """Fill the buffer, and return each action's log probability and each state's value."""
        kinds, rows = self._tensor(tables.kinds), np.arange(len(tables.kinds))
        taken = np.zeros_like(tables.rewards)
        values = np.zeros(tables.masks.shape[:2], np.float32)
        tables.rewind()
        for step in range(HORIZON + 1):
            seen = self._tensor(tables.observations[step]), self._tensor(tables.masks[step])
            logs, values[step] = (found.cpu().numpy() for found in self.network(*seen, kinds))
            if not np.isfinite(logs).all():
                raise InputError("the network has blown up; train with a lower --learning-rate")
            if step < HORIZON:
                sums = np.exp(logs).cumsum(1, dtype=np.float64)
                actions = (sums > (rng.random(len(rows)) * sums[:, -1])[:, None]).argmax(1)
                taken[step] = logs[rows, actions]
                tables.step(step, actions)
        return taken, values

    def improve(
        self, tables: RolloutBuffer, rng: np.random.Generator, done: float, hands_are_linked: bool
    ) -> Losses:
        """Play a batch, and learn from it. `done` is how far training has got, from 0 to 1."""
        taken, values = self._play(tables, rng)
        gains = advantages(tables, values, hands_are_linked)
        columns = (
            tables.observations[:-1],
            tables.masks[:-1],
            np.tile(tables.kinds, (HORIZON, 1)),
            tables.actions,
            taken,
            (gains - gains.mean()) / (gains.std() + 1e-8),
            gains + values[:-1],
        )
        batch = [self._tensor(column).flatten(0, 1) for column in columns]
        self.optimiser.param_groups[0]["lr"] = self.hyperparameters.learning_rate * (1 - done)
        bonus = self.hyperparameters.entropy * LAST_ENTROPY**done
        # A minibatch is a run of steps at every table: they differ enough without a shuffle.
        size = min(max(gains.size // MINIBATCHES, 1), LARGEST_MINIBATCH)
        losses = [
            self._descend(bonus, *(column[first : first + size] for column in batch))
            for _ in range(self.hyperparameters.epochs)
            for first in rng.permutation(range(0, gains.size - size + 1, size))
        ]
        return Losses(*torch.stack(losses).mean(0).tolist())

    def _descend(self, bonus: float, *minibatch: Tensor) -> Tensor:
        observations, masks, kinds, actions, taken, gains, returns = minibatch
        logs, values = self.network(observations, masks, kinds)
        change = logs.gather(1, actions[:, None])[:, 0] - taken
        ratio = change.exp()
        profit = torch.minimum(ratio * gains, ratio.clamp(1 - CLIP, 1 + CLIP) * gains).mean()
        entropy = -(logs.exp() * logs).sum(1).mean()
        value_loss = functional.huber_loss(values, returns, delta=2.0)  # a spin has jackpots
        self.optimiser.zero_grad()
        torch.autograd.backward(VALUE_WEIGHT * value_loss - profit - bonus * entropy)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), LARGEST_GRADIENT)
        self.optimiser.step()
        return torch.stack([entropy, value_loss, (ratio - 1 - change).mean()]).detach()

    def state(self) -> bytes:
        file = io.BytesIO()
        torch.save([self.network.state_dict(), self.optimiser.state_dict()], file)
        return file.getvalue()

    def restore(self, path: Path) -> None:
        try:
            network, optimiser = torch.load(path, map_location=self.device, weights_only=True)
            self.network.load_state_dict(network)
            self.optimiser.load_state_dict(optimiser)
        except Exception as error:  # PyTorch has no one type for a bad file
            raise InputError(
                f"cannot resume: {path} is missing or damaged ({brief(str(error))}); "
                f"go on from the policy with --start {path.parent.parent / 'policy.npz'}"
            ) from None
