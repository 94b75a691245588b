"""What `train` and `exploit` share."""

from typing import Annotated, Any

import typer


def _option(metavar: str, what: str) -> Any:
    return typer.Option(metavar=metavar, help=what)


Config = Annotated[str | None, _option("NAME|FILE", "A preset or a TOML file (sng6).")]
Steps = Annotated[str | None, _option("N", "The decisions to learn from (5,000,000).")]
Start = Annotated[str | None, _option("POLICY", "Go on from this policy, such as ppo.")]
Hidden = Annotated[str | None, _option("N,N", "The widths of the hidden layers (128,128).")]
BetSizes = Annotated[str | None, _option("X,X", "Fractions of the pot (0.5,1,2).")]
LearningRate = Annotated[str | None, _option("X", "At the start (0.001); it falls to nothing.")]
Entropy = Annotated[str | None, _option("X", "The reward for exploring, at the start (0.02).")]
Epochs = Annotated[str | None, _option("N", "Passes over each batch (2).")]
Envs = Annotated[str | None, _option("N", "Tournaments at once (up to 1,024).")]
Workers = Annotated[str | None, _option("N", "Threads. By default, one for each core, up to 8.")]
Device = Annotated[
    str | None, _option("NAME", "cpu, cuda or mps. By default, a GPU if there is one.")
]
Resume = Annotated[bool, typer.Option("--resume", help="Go on from the last checkpoint in --out.")]


def hyperparameters(*values: str | None) -> dict[str, Any]:
    """Return the options from `Steps` to `Envs` as keywords."""
    keys = ("steps", "start", "hidden", "bet_sizes", "learning_rate", "entropy", "epochs", "envs")
    return dict(zip(keys, values, strict=True))
