"""The network that is trained, and its passage to and from a policy's plain layers."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from arena.encoding.layout import Layout
from arena.seats.lineup.policies.file_format import Layer

LEAST_SPREAD = 0.1
CARD_SLICES = ("hole", "board", "up_cards")
MASKED = -1e9


class ActorCritic(nn.Module):
    """Logits, and a value for each kind of table: the critic knows who the opponents are.

    Two aids to learning are linear, and so fold into plain layers. Inputs are standardised. And a
    discard's logit includes a term for each card thrown, so that what is learnt of one discard
    carries over to the others.
    """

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
        """Scale the inputs. Single cards are left small: they are many, and each says little."""
        self.mean.copy_(observations.mean(0))
        self.scale.copy_(1 / observations.std(0, correction=0).clamp(min=LEAST_SPREAD))
        for name in CARD_SLICES:
            self.scale[self.layout.slices[name]] = 1

    def _plain_layers(self) -> list[tuple[Tensor, Tensor]]:
        layers: list[tuple[Any, Any]] = [(layer.weight, layer.bias) for layer in self.trunk]
        weights = layers[0][0] * self.scale
        layers[0] = weights, layers[0][1] - weights @ self.mean
        return [*layers, (self.spell @ self.actor.weight, self.spell @ self.actor.bias)]

    def forward(self, observations: Tensor, masks: Tensor, kinds: Tensor) -> tuple[Tensor, Tensor]:
        """Return the log of each action's probability, and the value."""
        *trunk, actor = self._plain_layers()
        features = observations
        for layer in trunk:
            features = functional.linear(features, *layer).relu_()
        logits = functional.linear(features, *actor).masked_fill(~masks, MASKED)
        return logits.log_softmax(1), self.critic(features).gather(1, kinds[:, None])[:, 0]

    @torch.no_grad()
    def export(self) -> list[Layer]:
        return [
            (np.array(weights.T.cpu().numpy(), order="C"), biases.cpu().numpy().copy())
            for weights, biases in self._plain_layers()
        ]

    @torch.no_grad()
    def adopt(self, layers: list[Layer]) -> None:
        """Play as these layers do."""
        own: list[Any] = [*self.trunk, self.actor]
        for layer, (weights, biases) in zip(own, layers, strict=True):
            layer.weight[: len(biases)] = torch.tensor(weights.T)
            layer.bias[: len(biases)] = torch.tensor(biases)
        own[0].bias += own[0].weight @ self.mean
        own[0].weight /= self.scale


def _spelling(layout: Layout) -> Tensor:
    """Map each action to its own output, and to those of the cards that it discards."""
    cards = torch.zeros(layout.actions, layout.draw_cards)
    if layout.draw_cards:
        discards = torch.arange(1 << layout.draw_cards)
        cards[-len(discards) :] = discards[:, None] >> torch.arange(layout.draw_cards) & 1
    return torch.cat([torch.eye(layout.actions), cards], 1)
