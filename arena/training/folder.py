"""A training run's folder. docs/training.md gives its format."""

import json
import re
from pathlib import Path

from pydantic import TypeAdapter

from arena.jobs.results.output_files import write_atomically
from arena.jobs.results.reader import TRAINING, read_summary, reading
from arena.jobs.results.store import FORMAT_VERSION
from arena.training.result import TrainResult

CHECKPOINTS, TENSORBOARD = "checkpoints", "tensorboard"


def policy_file(folder: Path, suffix: str) -> Path:
    return folder / f"policy{suffix}"


def checkpoint_file(folder: Path, steps: int, suffix: str) -> Path:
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
    fields = read_summary(folder / TRAINING)
    with reading(folder / TRAINING):
        policy = policy_file(folder, ".onnx" if fields["policy"].endswith(".onnx") else ".npz")
        fields |= {"out": str(folder), "policy": str(policy)}
        return TypeAdapter(TrainResult).validate_python(fields)


def workers_of(result: TrainResult) -> int | None:
    """Return the threads that a run was trained with. Release 0.1.0 has them in its command."""
    found = re.search(r"--workers (\d+)(;|$)", result.command)
    return result.workers or (int(found[1]) if found else None)
