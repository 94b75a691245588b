"""Who the learner meets: bots, itself as it last was, and its past checkpoints."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arena.config.structure import Structure
from arena.jobs.runner import RunOptions
from arena.seats.isolation.handshake import probe_bots
from arena.seats.isolation.limits import Limits
from arena.seats.isolation.sandbox import warn_once, why_missing
from arena.seats.lineup.player import LineUp, Player
from arena.seats.lineup.policies.npz import load_policy
from arena.seats.lineup.policies.onnx import load_onnx

SELF, PAST = "self", "past"
DEFAULT_OPPONENTS = (
    *("tag", "nash") * 3,
    *(SELF, PAST, "pushfold", "rock", "odds", "station", "maniac", "random"),
)


def _is_own(bot: Any) -> bool:
    return isinstance(bot, str) and bot in (SELF, PAST)


def load_rivals(
    bots: Sequence[Any], structure: Structure, run_options: RunOptions, limits: Limits
) -> LineUp:
    """Load the opponents. `self` and `past` come last among the players, as places to fill."""
    others = [bot for bot in bots if not _is_own(bot)]
    line_up = run_options.load_bots(others) if others else LineUp([], [])
    if any(player.is_process and player.bot.sandbox for player in line_up.players):
        warn_once(why_missing())
    line_up = probe_bots(line_up, structure, limits, workers=1, strict=True)
    own = [name for name in (SELF, PAST) if name in filter(_is_own, bots)]
    numbers = iter(line_up.order)
    order = [len(line_up.players) + own.index(b) if _is_own(b) else next(numbers) for b in bots]
    return LineUp([*line_up.players, *(Player(name, None, {}, 0, name) for name in own)], order)


def specs_of(rivals: LineUp) -> list[str]:
    return [rivals.players[i].spec or rivals.players[i].name for i in rivals.order]


def with_checkpoints(rivals: LineUp, files: Sequence[Path], rng: np.random.Generator) -> LineUp:
    """Fill in `self`, and `past` from the later half of the checkpoints, which teach more."""
    past = int(rng.integers((len(files) - 1) // 2, len(files)))
    chosen = {SELF: files[-1], PAST: files[past]}
    players = [
        each if each.bot else policy_player(chosen[each.name], each.name) for each in rivals.players
    ]
    return LineUp(players, rivals.order)


def policy_player(file: Path, name: str) -> Player:
    """Load a checkpoint as a bot. Its path is no spec, since a folder's name may hold a comma."""
    return Player(
        name, load_onnx(file) if file.suffix == ".onnx" else load_policy(file), {}, 0, None
    )
