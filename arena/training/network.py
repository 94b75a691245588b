"""The networks that are trained, and saving them as policies."""

import copy
import json
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from arena.encoding.layout import Layout
from arena.errors import InputError, brief
from arena.seats.lineup.policies.file_format import Layer, Training, policy_bytes

LEAST_SPREAD = 0.1
CARD_SLICES = ("hole", "board", "up_cards")


class Trainable(nn.Module):
    """Maps observations to a logit for each action, and a value for each kind of table."""

    suffix: str  # of its policy's file

    def standardise(self, observations: Tensor) -> None:
        """Learn the scale of the inputs from a sample of them."""

    def hidden_weights(self) -> list[Tensor]:
        """Return the matrices of its dense hidden layers."""
        raise NotImplementedError

    def policy_bytes(self, training: Training) -> bytes:
        """Return the file that plays as this network does."""
        raise NotImplementedError


class ActorCritic(Trainable):
    """Dense layers with ReLU between them, which the policy and the value share.

    Two aids to learning are linear, and so fold into plain layers. Inputs are standardised. And a
    discard's logit includes a term for each card thrown, so that what is learnt of one discard
    carries over to the others.
    """

    suffix = ".npz"
    mean: Tensor
    scale: Tensor
    spell: Tensor

    def __init__(self, layout: Layout, hidden: Sequence[int], kinds_of_table: int) -> None:
        super().__init__()
        self.layout = layout
        widths = [layout.size, *hidden]
        self.trunk = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(widths))
        self.actor = nn.Linear(widths[-1], layout.actions + layout.draw_cards)
        self.critic = nn.Linear(widths[-1], kinds_of_table)
        for head in (self.actor, self.critic):
            nn.init.zeros_(head.weight)
            nn.init.zeros_(head.bias)
        self.register_buffer("mean", torch.zeros(layout.size))
        self.register_buffer("scale", torch.ones(layout.size))
        self.register_buffer("spell", _spelling(layout))

    def standardise(self, observations: Tensor) -> None:
        """Single cards are left small: they are many, and each says little."""
        self.mean.copy_(observations.mean(0))
        self.scale.copy_(1 / observations.std(0, correction=0).clamp(min=LEAST_SPREAD))
        for name in CARD_SLICES:
            self.scale[self.layout.slices[name]] = 1

    def hidden_weights(self) -> list[Tensor]:
        return [weights for weights in self.trunk.parameters() if weights.dim() == 2]

    def _plain_layers(self) -> list[tuple[Tensor, Tensor]]:
        layers: list[tuple[Any, Any]] = [(layer.weight, layer.bias) for layer in self.trunk]
        weights = layers[0][0] * self.scale
        layers[0] = weights, layers[0][1] - weights @ self.mean
        return [*layers, (self.spell @ self.actor.weight, self.spell @ self.actor.bias)]

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        *trunk, (weights, biases) = self._plain_layers()
        features = observations
        for layer in trunk:
            features = functional.linear(features, *layer).relu_()
        # One product serves both heads, so that the features are read only once.
        heads = torch.cat([weights, self.critic.weight]), torch.cat([biases, self.critic.bias])
        outputs = functional.linear(features, *heads)
        return outputs[:, : len(biases)], outputs[:, len(biases) :]

    @torch.no_grad()
    def export(self) -> list[Layer]:
        """Return the policy's plain layers."""
        return [
            (np.array(weights.T.cpu().numpy(), order="C"), biases.cpu().numpy().copy())
            for weights, biases in self._plain_layers()
        ]

    def policy_bytes(self, training: Training) -> bytes:
        return policy_bytes(training, self.export())

    @torch.no_grad()
    def adopt(self, layers: list[Layer]) -> None:
        """Take on a policy's layers, so as to play as it does."""
        own: list[Any] = [*self.trunk, self.actor]
        for layer, (weights, biases) in zip(own, layers, strict=True):
            layer.weight[: len(biases)] = torch.tensor(weights.T)
            layer.bias[: len(biases)] = torch.tensor(biases)
        own[0].bias += own[0].weight @ self.mean
        own[0].weight /= self.scale


def _spelling(layout: Layout) -> Tensor:
    """For each action: its own output, and those of the cards that it throws."""
    cards = torch.zeros(layout.actions, layout.draw_cards)
    if layout.draw_cards:
        discards = torch.arange(1 << layout.draw_cards)
        cards[-len(discards) :] = discards[:, None] >> torch.arange(layout.draw_cards) & 1
    return torch.cat([torch.eye(layout.actions), cards], 1)


class _LogitsOnly(nn.Module):
    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, observations: Tensor) -> Any:
        return self.module(observations)[0]


class UserNetwork(Trainable):
    """A user's own module, which returns logits and one value. It is saved as ONNX."""

    suffix = ".onnx"

    def __init__(self, make: Callable[[Layout], Any], layout: Layout, kinds_of_table: int) -> None:
        super().__init__()
        if not all(map(find_spec, ("onnx", "onnxruntime", "onnxscript"))):
            raise InputError('network is saved as ONNX: in a clone, pip install ".[train,onnx]"')
        if isinstance(make, nn.Module) or not isinstance(module := make(layout), nn.Module):
            raise InputError(f"network = {brief(make)}: must make a PyTorch module from a Layout")
        self.module, self.kinds_of_table = module, kinds_of_table
        found = module(torch.zeros(2, layout.size))
        shapes = [tuple(part.shape) for part in found] if isinstance(found, tuple) else []
        if shapes not in ([(2, layout.actions), (2,)], [(2, layout.actions), (2, 1)]):
            raise InputError(
                f"network: for observations of shape (n, {layout.size}), the module must return "
                f"logits of shape (n, {layout.actions}) and values of shape (n,)"
            )

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        logits, values = self.module(observations)
        return logits, values.reshape(-1, 1).expand(-1, self.kinds_of_table)

    def policy_bytes(self, training: Training) -> bytes:
        import onnx

        actor, layout = _LogitsOnly(copy.deepcopy(self.module)).cpu().eval(), training.layout
        exported: Any = torch.onnx.export(actor, (torch.zeros(1, layout.size),), verbose=False)
        model = exported.model_proto
        onnx.helper.set_model_props(model, {"poker_arena_layout": json.dumps(layout.to_dict())})
        return bytes(model.SerializeToString())
