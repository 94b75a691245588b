"""The Muon optimiser (https://kellerjordan.github.io/posts/muon), in single precision.

PyTorch's own works in bfloat16, which on most CPUs takes longer than all the rest of training.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # the coefficients of x, x^3 and x^5
ITERATIONS = 4
ADAM_STEP = 0.2  # the root mean square of Adam's usual step, so that one learning rate suits both


def orthogonalised(matrix: Tensor) -> Tensor:
    """Return a matrix with the same singular vectors, and singular values of about 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(ITERATIONS):
        square = matrix @ matrix.T
        higher_powers = torch.addmm(square, square, square, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, higher_powers, matrix, beta=linear)
    return matrix


class Muon(torch.optim.Optimizer):
    """Steps about as far in a gradient's weak directions as in its strong ones."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
                momentum.lerp_(weights.grad, 1 - MOMENTUM)
                direction = orthogonalised(weights.grad.lerp(momentum, MOMENTUM))
                weights.mul_(1 - group["lr"] * group["weight_decay"])
                weights.sub_(direction, alpha=group["lr"] * ADAM_STEP * max(weights.shape) ** 0.5)
