"""A policy's `.npz` file. docs/training.md gives its format."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.config.structure import Structure
from arena.encoding.layout import Layout, check_fit, layout_for
from arena.encoding.network import MAX_LAYERS, MAX_WIDTH
from arena.errors import InputError, brief
from arena.seats.lineup.bot_files import read_bot_file

FORMAT_VERSION = 1
MAX_BYTES = 64 * 2**20
DAMAGE = (ValueError, KeyError, TypeError, OSError, EOFError, MemoryError, RuntimeError)
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error)

Layer = tuple[NDArray[np.float32], NDArray[np.float32]]  # weights (inputs by outputs), and biases


class Training(NamedTuple):
    """What a policy was trained for."""

    layout: Layout
    games: tuple[str, ...]  # if empty, it does not say
    command: str = ""

    def check_fit(self, structure: Structure, any_game: bool = False) -> None:
        """Raise an InputError unless the policy's layout and games suit the structure."""
        games = games_of(structure)
        advice = "choose a --config like the one that it was trained on, or train a policy for this"
        try:
            check_fit(self.layout, layout_for(structure), advice)
        except InputError as error:
            raise InputError(f"it does not fit this game: {error}") from None
        if self.games and not any_game and (others := sorted(set(games) - set(self.games))):
            raise InputError(
                f"it was trained on {', '.join(self.games)}, not {', '.join(others)}; {advice}, "
                "or add ,any_game=true"
            )

    def to_json(self) -> str:
        fields = {"layout": self.layout.to_dict(), "games": self.games, "command": self.command}
        return json.dumps({"format_version": FORMAT_VERSION, **fields})

    @staticmethod
    def from_json(text: str | bytes) -> "Training":
        fields = json.loads(text)
        if fields["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"it has format {brief(fields['format_version'])}, and this release reads "
                f"{FORMAT_VERSION}; upgrade poker-arena"
            )
        games, command = tuple(map(str, fields["games"])), str(fields["command"])
        return Training(Layout.from_dict(fields["layout"]), games, command)


def games_of(structure: Structure) -> tuple[str, ...]:
    """Return the names of a structure's games, each once."""
    return tuple(dict.fromkeys(variant.plan.name for variant in structure.variants))


def policy_bytes(training: Training, layers: list[Layer]) -> bytes:
    """Return the contents of a policy's `.npz` file."""
    arrays: dict[str, Any] = {"header": np.array(training.to_json())}
    for i, (weights, biases) in enumerate(layers):
        arrays |= {f"weights_{i}": weights, f"biases_{i}": biases}
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def read_network(file: Mapping[str, Any]) -> tuple[Training, list[Layer]]:
    """Check the arrays of a network's file, and return its header and layers."""
    training = Training.from_json(file["header"].item())
    count = sum(name.startswith("weights_") for name in file)
    layers = [(file[f"weights_{i}"], file[f"biases_{i}"]) for i in range(count)]
    return training, _checked(layers, training.layout)


@contextmanager
def open_policy(path: Path) -> Iterator[Mapping[str, Any]]:
    """Open a policy's arrays. Whatever is found wrong with them inside becomes an InputError."""
    data = read_bot_file(path, MAX_BYTES)
    try:
        if sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).filelist) > MAX_BYTES:
            raise InputError(f"it is too large; the limit is {MAX_BYTES // 2**20} MB")
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            yield file
    except InputError as error:
        raise InputError(f"cannot use the policy {path}: {error}") from None
    except (*DAMAGE, *ZIP_DAMAGE) as error:
        raise InputError(
            f"the policy {path} is damaged, or is not one that arena train wrote "
            f"({brief(str(error))}); copy it again, or train another"
        ) from None


def _checked(layers: list[Layer], layout: Layout) -> list[Layer]:
    """Check the layers' shapes, which the kernel trusts, and convert them to float32."""
    if not 1 <= len(layers) <= MAX_LAYERS:
        raise ValueError(f"it has {len(layers)} layers, not 1 to {MAX_LAYERS}")
    width = layout.size
    for i, (weights, biases) in enumerate(layers):
        if weights.dtype.kind != "f" or biases.dtype.kind != "f" or biases.ndim != 1:
            raise ValueError(f"layer {i} is not made of real numbers")
        if weights.shape != (width, len(biases)) or not 1 <= len(biases) <= MAX_WIDTH:
            raise ValueError(f"layer {i} has shape {weights.shape} for {width} inputs")
        width = len(biases)
    if width != layout.actions:
        raise ValueError(f"it has {width} outputs for {layout.actions} actions")
    return [(weights.astype(np.float32), biases.astype(np.float32)) for weights, biases in layers]
