"""The mix of games and starting spots in which a policy is trained."""

import json
import os
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.config.arguments import choice, read_argument, read_real, refuse_unknown
from arena.config.load import MAX_CONFIG_BYTES
from arena.config.structure import Structure
from arena.envs.options import EPISODES, read_options
from arena.envs.starts import START_OPTIONS
from arena.errors import InputError, brief
from arena.seats.lineup.player import Player, load_player
from arena.text_files import read_toml

MIX_VERSION = 1
MAX_PARTS = 64
KEYS = ("config", "settings", "share", "opponent", "episode", *START_OPTIONS)

Mix = str | os.PathLike[str] | Iterable[str | os.PathLike[str] | Mapping[str, Any]] | None


@dataclass(frozen=True)
class MixPart:
    """One kind of tournament to train in."""

    structure: Structure
    share: float  # of the steps, relative to the other parts
    options: dict[str, Any]  # of its environments: the episode, and where it starts
    opponent: Player | None = None  # who fills the other seats here, in a run of self-play

    def to_dict(self) -> dict[str, Any]:
        """Return plain values that `read_mix` reads back, and that name no file."""
        settings = self.structure.settings.model_dump(mode="json", exclude_none=True)
        opponent = {"opponent": self.opponent.spec} if self.opponent else {}
        return {"config": settings, "share": self.share, **opponent, **self.options}


def read_mix(mix: Mix, structure: Structure, spots: Any) -> list[MixPart]:
    """Read a mix from a TOML file, from configs' names, or from a mapping for each part.

    Without a mix, it is the one config `structure`. `spots` holds options for every part.
    """
    if not isinstance(spots := {} if spots is None else spots, Mapping):
        raise InputError(f'spots = {brief(spots)}: must be a mapping, as in {{"level": 3}}')
    refuse_unknown("key of spots", spots, ("episode", *START_OPTIONS))
    parts, folder = _listed([{}] if mix is None else mix)
    if not 1 <= len(parts) <= MAX_PARTS:
        raise InputError(f"mix has {len(parts)} parts; give from 1 to {MAX_PARTS}")
    read = []
    for number, part in enumerate(parts, 1):
        try:
            given = part if isinstance(part, Mapping) else {"config": part}
            read.append(_read_part({**spots, **given}, structure, folder))
        except InputError as error:
            raise InputError(f"part {number} of the mix: {error}" if mix else error) from None
    return read


def _listed(mix: Any) -> tuple[list[Any], Path]:
    """Return the parts as they were written, and the folder that their files are in."""
    if isinstance(mix, str) and mix.startswith("["):  # as a reproducing command writes a list
        mix = read_argument("mix", mix, json.loads)
    if isinstance(mix, str) and not mix.lower().endswith(".toml"):
        return [name.strip() for name in mix.split(",")], Path()
    if isinstance(mix, str | os.PathLike):
        document = read_toml(Path(mix), MAX_CONFIG_BYTES, tomllib.loads)
        refuse_unknown(f"key in {mix}:", document, ("version", "part"))
        if (version := document.get("version", MIX_VERSION)) != MIX_VERSION:
            raise InputError(
                f"{mix}: version must be the number {MIX_VERSION}, not {brief(version)}; "
                "a later one needs an upgrade"
            )
        if not isinstance(parts := document.get("part"), list):
            raise InputError(f"{mix} needs a [[part]] table for each kind of tournament")
        return parts, Path(mix).parent
    if not isinstance(mix, Iterable) or isinstance(mix, Mapping):
        raise InputError(f"mix = {brief(mix)}: must be a TOML file, or a list of configs or parts")
    return list(mix), Path()


def _read_part(given: dict[str, Any], structure: Structure, folder: Path) -> MixPart:
    refuse_unknown("key", given, KEYS)
    config, share = given.pop("config", structure.settings), given.pop("share", 1)
    if isinstance(config, str) and config.lower().endswith(".toml"):
        config = folder / config
    episode = choice("episode", given.pop("episode", "tournament"), EPISODES)
    opponent = _read_opponent(given.pop("opponent", None))
    checked = read_options(config, given, one_learner=False)
    given.pop("settings", None)
    options = {**given, "episode": episode} if episode == "hand" else given
    return MixPart(checked.structure, read_real("share", share, 0.001, 10**6), options, opponent)


def _read_opponent(spec: Any) -> Player | None:
    if spec is None:
        return None
    if not isinstance(spec, str) or (player := load_player(spec)).is_process:
        raise InputError(f"opponent = {brief(spec)}: must name a house bot, Python bot or policy")
    return player


def share_out(total: int, shares: list[float]) -> list[int]:
    """Split a number in proportion to some shares, by largest remainder."""
    exact = [total * share / sum(shares) for share in shares]
    counts = [int(part) for part in exact]
    by_remainder = sorted(range(len(shares)), key=lambda i: counts[i] - exact[i])
    for i in by_remainder[: total - sum(counts)]:
        counts[i] += 1
    return counts
