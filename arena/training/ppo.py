"""Proximal policy optimisation (https://arxiv.org/abs/1707.06347), with masked actions.

For self-play it adds the regulariser of magnetic mirror descent (https://arxiv.org/abs/2206.05825):
a pull towards a slowly moving average of the policy, without which it goes round in circles.
"""

import copy
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from arena.errors import InputError, brief
from arena.training.hyperparameters import Hyperparameters
from arena.training.muon import Muon
from arena.training.network import Trainable
from arena.training.rollouts import Batch, Floats

MIN_MINIBATCHES = 4
MAGNET_STRIDE = 4  # the pull is measured on one decision in this many, which saves time
MASKED = -1e9
HUBER_DELTA = 2.0  # a spin has jackpots


class Losses(NamedTuple):
    """Means over a batch. `kl` is from the policy that played it."""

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


def _log_chances(logits: Tensor, masks: Tensor) -> Tensor:
    """Return log probabilities with a row for each action, which is much the faster way round."""
    return logits.T.contiguous().masked_fill(~masks, MASKED).log_softmax(0)


def _optimisers(network: Trainable, chosen: Hyperparameters) -> list[torch.optim.Optimizer]:
    """Return Adam for every weight, or else Adam without decay and Muon for the hidden layers."""
    if chosen.optimiser == "adam":
        return [_adam(network.parameters(), chosen.weight_decay)]
    hidden = network.hidden_weights()
    others = [weights for weights in network.parameters() if all(weights is not h for h in hidden)]
    return [_adam(others, 0.0), Muon(hidden, chosen.weight_decay)]


def _adam(parameters: Iterable[Tensor], weight_decay: float) -> torch.optim.Optimizer:
    return torch.optim.AdamW(parameters, eps=1e-6, weight_decay=weight_decay, fused=True)


class PpoLearner:
    """A network, and two averages of its weights: the policy to save, and the magnet."""

    def __init__(
        self, network: Trainable, hyperparameters: Hyperparameters, device: torch.device
    ) -> None:
        self.network, self.hyperparameters, self.device = (
            network.to(device),
            hyperparameters,
            device,
        )
        self.optimisers = _optimisers(network, hyperparameters)
        self.restart_averages()

    def restart_averages(self) -> None:
        """Set the averages to the network as it is now."""
        chosen, network = self.hyperparameters, self.network
        self.average = copy.deepcopy(network).eval() if chosen.average else network
        self.magnet = copy.deepcopy(network).eval() if chosen.magnet_average else self.average

    def tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    @torch.no_grad()
    def predict(self, observations: Floats) -> tuple[Floats, Floats]:
        """Return the network's logits and values."""
        logits, values = self.network.eval()(self.tensor(observations))
        return logits.float().contiguous().cpu().numpy(), values.float().cpu().numpy()

    def improve(self, batch: Batch, rng: np.random.Generator, done: float) -> Losses | None:
        """Learn from a batch. `done` is how far training has got, from 0 to 1."""
        chosen, rows = self.hyperparameters, batch.complete
        if not len(rows):
            return None
        self.network.train()
        decisions = batch.decisions
        gains = decisions["advantage"].copy()
        returns = gains + decisions["value"]
        if chosen.credit != "hand":  # or else they have been scaled already
            gains = (gains - gains[rows].mean()) / (gains[rows].std() + 1e-8)
        fields = [decisions[name].copy() for name in ("kind", "action", "log_chance")]
        importance = 1 + chosen.street_weight * decisions["street"].astype(np.float32)
        fields += [gains, returns, importance / importance[rows].mean()]
        columns = [*map(self.tensor, (batch.observations, batch.masks, *fields))]
        warmed_up = min(done / chosen.warm_up + 0.01, 1) if chosen.warm_up else 1
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = chosen.learning_rate * warmed_up * (1 - done)
        bonus = chosen.entropy * chosen.entropy_decay**done
        # A minibatch is a run of steps at every table: they differ enough without a shuffle.
        count = min(max(-(-len(rows) // chosen.minibatch), MIN_MINIBATCHES), len(rows))
        minibatches = self.tensor(rows).tensor_split(count)
        losses = [
            self._descend(bonus, *(column.index_select(0, minibatches[i]) for column in columns))
            for _ in range(chosen.epochs)
            for i in rng.permutation(count)
        ]
        self._update_average(self.average, chosen.average)
        self._update_average(self.magnet, chosen.magnet_average)
        return Losses(*torch.stack(losses).mean(0).tolist())

    def _descend(self, bonus: float, observations: Tensor, *minibatch: Tensor) -> Tensor:
        masks, kinds, actions, taken, gains, returns, importance = minibatch
        chosen, masks = self.hyperparameters, masks.T.contiguous()
        logits, values = self.network(observations)
        logs = _log_chances(logits, masks)
        chances, change = logs.exp(), logs.gather(0, actions[None])[0] - taken
        ratio = change.exp()
        clipped = ratio.clamp(1 - chosen.clip, 1 + chosen.clip)
        profits = torch.minimum(ratio * gains, clipped * gains)
        entropies = -(chances * logs).sum(0)
        values = values.gather(1, kinds[:, None])[:, 0]
        errors = functional.huber_loss(values, returns, reduction="none", delta=HUBER_DELTA)
        loss = (importance * (chosen.value_weight * errors - profits - bonus * entropies)).mean()
        if chosen.magnet:
            some = slice(None, None, MAGNET_STRIDE)
            with torch.no_grad():
                magnet = _log_chances(self.magnet(observations[some])[0], masks[:, some])
            distances = (chances[:, some] * (logs[:, some] - magnet)).sum(0)
            loss = loss + chosen.magnet * (importance[some] * distances).mean()
        self.network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), chosen.max_gradient)
        for optimiser in self.optimisers:
            optimiser.step()
        return torch.stack([entropies, errors, ratio - 1 - change]).detach().mean(1)

    @torch.no_grad()
    def _update_average(self, average: Trainable, share_of_steps: float) -> None:
        chosen = self.hyperparameters
        if share_of_steps:
            weight = min(chosen.batch / (share_of_steps * chosen.steps), 1.0)
            states = average.state_dict().values(), self.network.state_dict().values()
            for mean, latest in zip(*states, strict=True):
                mean.lerp_(latest, weight) if mean.is_floating_point() else mean.copy_(latest)

    def _saved_parts(self) -> list[Any]:
        adam, *muon = self.optimisers
        return [self.network, adam, self.average, self.magnet, *muon]

    def state(self) -> list[Any]:
        """Return all that `restore` needs."""
        return [part.state_dict() for part in self._saved_parts()]

    def restore(self, state: list[Any]) -> None:
        """Go on from a state. One from release 0.1.0 has no averages."""
        for part, saved in zip(self._saved_parts(), state, strict=False):
            part.load_state_dict(saved)
