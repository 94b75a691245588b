"""Settings from a preset, a file or a mapping, with changes on top."""

import os
import tomllib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from arena.config.settings import Level, Multiplier, Settings, Street, Table, tidy_key
from arena.errors import InputError, brief, did_you_mean, unknown
from arena.text_files import read_toml

Config = str | os.PathLike[str] | Mapping[str, Any] | Settings

MAX_CONFIG_BYTES = 2**20
PRIZE_KEYS = ("payouts", "prizes", "ticket", "multipliers")  # each replaces the others
_TABLES: dict[str, type[Table]] = {"levels": Level, "streets": Street, "multipliers": Multiplier}


def presets() -> dict[str, Path]:
    paths = (Path(str(item)) for item in files("arena_configs").iterdir())
    return {path.stem: path for path in sorted(paths) if path.suffix == ".toml"}


def _read(config: Config) -> dict[str, Any]:
    if isinstance(config, Settings):
        return config.model_dump(exclude_unset=True)
    if isinstance(config, Mapping):
        return dict(config)
    if not isinstance(config, str | os.PathLike):
        raise InputError(f"config = {brief(config)}: must be a preset's name, a file or a mapping")
    if isinstance(config, str) and config.lower() in presets():
        return read_toml(presets()[config.lower()], MAX_CONFIG_BYTES)
    path = Path(config)
    if not (os.path.exists(path) or path.suffix or len(path.parts) > 1):
        raise unknown("config", str(config), presets())
    return read_toml(path, MAX_CONFIG_BYTES)


def load_settings(config: Config = "sng6", changes: Mapping[str, Any] | None = None) -> Settings:
    """Read and check each setting alone. `arena.config.structure` checks them together."""
    data = _read(config)
    changes = {tidy_key(key): value for key, value in (changes or {}).items()}
    replaced = {*changes, *(PRIZE_KEYS if changes.keys() & PRIZE_KEYS else ())}
    data = {key: value for key, value in data.items() if tidy_key(key) not in replaced}
    try:
        return Settings.model_validate(data | changes)
    except ValidationError as error:
        raise _explain(error.errors()[0]) from None


def _explain(error: Any) -> InputError:
    where = error["loc"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in where)[1:]
    if error["type"] == "extra_forbidden":
        if len(where) > 1:
            return unknown(f"key in {where[0]}:", where[-1], _TABLES[where[0]].model_fields)
        hint, keys = did_you_mean(key, Settings.model_fields), ", ".join(Settings.model_fields)
        given = f"{brief(key)} = {brief(error['input'])}"
        return InputError(f"unknown setting {given}{hint}; choose from {keys}")
    if error["type"] == "missing":
        return InputError(f"{key} is missing")
    reason = error.get("ctx", {}).get("error", error["msg"])
    return InputError(f"{key or 'settings'} = {brief(error['input'])}: {reason}")


def parse_changes(assignments: Iterable[str]) -> dict[str, Any]:
    """`KEY=VALUE` texts as a mapping. A value is TOML, or failing that, plain text."""
    changes = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--set {brief(assignment)}: must be KEY=VALUE, such as seats=9")
        try:
            (changes[key],) = tomllib.loads(f"value = {text}").values()
        except (ValueError, RecursionError):
            changes[key] = text
    return changes


def list_configs() -> list[dict[str, str]]:
    """The presets: each one's name and description."""
    return [{"name": name, "description": load_settings(name).description} for name in presets()]
