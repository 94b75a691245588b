"""The speed of self-play training, beside that of training against opponents on layout 1."""

import tempfile
import time
from collections.abc import Iterator
from typing import Any

from harness import Figure

import arena

STEPS = 2_000_000


def _rate(steps: int, **options: Any) -> float:
    with tempfile.TemporaryDirectory() as out:
        started = time.perf_counter()
        result = arena.train(out=out, steps=steps, seed=1, progress=False, **options)
        return result.steps / (time.perf_counter() - started)


def figures() -> Iterator[Figure]:
    self_play = {"self_play": True, "envs": 2048}
    _rate(1, **self_play), _rate(1)  # to compile
    against = _rate(STEPS // 4, envs=1024, workers=1)
    one, two = (_rate(STEPS, workers=workers, **self_play) for workers in (1, 2))
    detail = f"{one / against:.1f} times training against opponents"
    yield Figure("Self-play steps a second in sng6, on one core", one, "", detail, 250_000)
    yield Figure("The same on two cores, against one", two / one, "x", at_least=1.7)
