"""A training run's folder. docs/training.md gives its format."""

import json
from pathlib import Path

from pydantic import TypeAdapter

from arena.jobs.results.output_files import write_atomically
from arena.jobs.results.reader import TRAINING, read_summary, reading
from arena.jobs.results.store import FORMAT_VERSION
from arena.training.result import TrainResult

POLICY, CHECKPOINTS = "policy.npz", "checkpoints"


def checkpoint_file(folder: Path, steps: int, suffix: str = ".npz") -> Path:
    return folder / CHECKPOINTS / f"{steps:012d}{suffix}"


def write_summary(result: TrainResult) -> None:
    document = {"format_version": FORMAT_VERSION, **result.to_dict()}
    write_atomically(Path(result.out, TRAINING), json.dumps(document, indent=1).encode() + b"\n")


def keep_only_state(folder: Path, steps: int) -> None:
    """Delete the optimiser's state for every checkpoint but this one, the latest."""
    for path in (folder / CHECKPOINTS).glob("*.pt"):
        if path != checkpoint_file(folder, steps, ".pt"):
            path.unlink()


def read_training(folder: Path) -> TrainResult:
    fields = read_summary(folder / TRAINING) | {"out": str(folder), "policy": str(folder / POLICY)}
    with reading(folder / TRAINING):
        return TypeAdapter(TrainResult).validate_python(fields)
