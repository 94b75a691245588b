"""A training run's folder. docs/training.md gives its format."""

import json
from pathlib import Path
from typing import Any

from arena.errors import InputError, brief
from arena.experiments.store import write_atomically
from arena.training.result import Evaluation, Point, TrainResult

FORMAT_VERSION = 1
SUMMARY, POLICY, CHECKPOINTS = "training.json", "policy.npz", "checkpoints"


def checkpoint_file(folder: Path, steps: int, suffix: str = ".npz") -> Path:
    return folder / CHECKPOINTS / f"{steps:012d}{suffix}"


def write_summary(result: TrainResult) -> None:
    document = {"format_version": FORMAT_VERSION, **result.to_dict()}
    write_atomically(Path(result.out, SUMMARY), json.dumps(document, indent=1).encode() + b"\n")


def keep_only_state(folder: Path, steps: int) -> None:
    """The optimiser's state is needed only for the latest checkpoint."""
    for path in (folder / CHECKPOINTS).glob("*.pt"):
        if path != checkpoint_file(folder, steps, ".pt"):
            path.unlink()


def read_summary(folder: Path) -> TrainResult:
    path = folder / SUMMARY
    try:
        fields: dict[str, Any] = json.loads(path.read_bytes())
        if (found := fields.pop("format_version")) != FORMAT_VERSION:
            raise InputError(f"{path} has format {brief(found)}; upgrade poker-arena to read it")
        for point in fields["curve"]:
            point["evaluations"] = [Evaluation(**found) for found in point["evaluations"]]
        fields["curve"] = [Point(**point) for point in fields["curve"]]
        fields["result"] = fields["result"] and Evaluation(**fields["result"])
        fields |= {"out": str(folder), "policy": str(folder / POLICY), "seed": int(fields["seed"])}
        return TrainResult(**fields)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged: {brief(error)}") from None
