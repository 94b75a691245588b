"""A training run's learning curve as TensorBoard logs."""

from pathlib import Path

from arena.training.folder import TENSORBOARD
from arena.training.result import TrainResult

LOSSES = ("entropy", "value_loss", "kl")


def log_checkpoint(result: TrainResult) -> None:
    """Add the latest checkpoint's losses and evaluations to the logs in the run's folder."""
    from torch.utils.tensorboard import SummaryWriter

    point = result.curve[-1]
    scalars = {f"loss/{name}": getattr(point, name) for name in LOSSES}
    scalars |= {f"{result.unit}/{each.opponent}": each.value for each in point.evaluations}
    with SummaryWriter(Path(result.out, TENSORBOARD)) as writer:
        for name, value in scalars.items():
            if value is not None:
                writer.add_scalar(name, value, point.steps)
