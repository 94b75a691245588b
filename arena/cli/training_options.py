"""What `train` and `exploit` share."""

from typing import Annotated, Any

import typer

from arena.cli.options import LIMITS, text_option


def _option(metavar: str, what: str) -> Any:
    return typer.Option(metavar=metavar, help=what)


Config = Annotated[str | None, _option("NAME|FILE", "A preset or a TOML file (sng6).")]
Workers = Annotated[str | None, _option("N", "Threads. By default, one for each core, up to 8.")]
Device = Annotated[
    str | None, _option("NAME", "cpu, cuda or mps. By default, a GPU if there is one.")
]
Resume = Annotated[bool, typer.Option("--resume", help="Go on from the last checkpoint in --out.")]
KEYWORDS = {
    "steps": text_option("N", "The decisions to learn from (5,000,000)."),
    "start": text_option("POLICY", "Go on from this policy, such as ppo."),
    "hidden": text_option("N,N", "The widths of the hidden layers (128,128)."),
    "bet_sizes": text_option("X,X", "Fractions of the pot (0.5,1,2)."),
    "learning_rate": text_option("X", "At the start (0.001); it falls to nothing."),
    "entropy": text_option("X", "The reward for exploring, at the start (0.02)."),
    "epochs": text_option("N", "Passes over each batch (2)."),
    "envs": text_option("N", "Tournaments at once (up to 1,024)."),
    **LIMITS,
}
