"""Settings from a preset, a file or a mapping, with changes on top."""

import json
import os
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from arena.config.game_names import game_settings
from arena.config.numerals import toml_float
from arena.config.settings import Level, Multiplier, Settings, StreetSettings, TomlTable, tidy_key
from arena.config.sheets import SHEET_KEYS, is_sheet, read_sheet
from arena.errors import InputError, brief, did_you_mean, unknown
from arena.text_files import read_toml

Config = str | os.PathLike[str] | Mapping[str, Any] | Settings

MAX_CONFIG_BYTES = 2**20
PRIZE_KEYS = ("payouts", "prizes", "ticket", "multipliers")  # each replaces the others
LENGTH_KEYS = ("hands_per_level", "minutes_per_level")  # likewise
_TABLES: dict[str, type[TomlTable]] = {
    "levels": Level,
    "streets": StreetSettings,
    "multipliers": Multiplier,
}


def presets() -> dict[str, Path]:
    """Return each preset's file, by name."""
    paths = (Path(str(item)) for item in files("arena_configs").iterdir())
    return {path.stem: path for path in sorted(paths) if path.suffix == ".toml"}


def _read(config: Config) -> tuple[dict[str, Any], Path]:
    """Return the settings as written, and the folder that their file names are relative to."""
    if isinstance(config, Settings):
        return config.model_dump(exclude_unset=True), Path()
    if isinstance(config, Mapping):
        return dict(config), Path()
    if not isinstance(config, str | os.PathLike):
        raise InputError(f"config = {brief(config)}: must be a preset's name, a file or a mapping")
    path = Path(os.path.expanduser(config))
    if isinstance(config, str) and config.lower() in presets():
        path = presets()[config.lower()]
    elif not config or not (os.path.exists(path) or path.suffix or len(path.parts) > 1):
        raise unknown("config", str(config), presets())
    elif path.suffix.lower() == ".csv":
        raise InputError(f"{path} is not a config; give it as a setting: levels, payouts or prizes")
    data = read_toml(path, MAX_CONFIG_BYTES, partial(tomllib.loads, parse_float=toml_float))
    if not data:  # as a failed `arena configs NAME > FILE` leaves it
        raise InputError(f"{path} has no settings in it; for the defaults, write version = 1")
    return data, path.parent


def _spelled_out(data: Mapping[str, Any], folder: Path, timed: bool) -> dict[str, Any]:
    """Return the settings with spreadsheets read in, and names such as `PLO` expanded.

    A sheet's minutes are read only if the levels are `timed`, which takes `hands_per_hour`.
    """
    spelled = dict(data)
    for key, value in data.items():
        if key in SHEET_KEYS and is_sheet(value):
            implied = read_sheet(key, folder / os.path.expanduser(value), timed)
        elif key == "game":
            implied = game_settings(value)
        else:
            continue
        for other in implied.keys() - {key}:
            if data.get(other) is not None and not _agree(other, data[other], implied[other]):
                raise InputError(
                    f"{key} = {brief(value)} does not go with {other} = {brief(data[other])}"
                )
        spelled |= implied
    return spelled


def _agree(key: str, one: Any, other: Any) -> bool:
    return checked_settings({key: one}) == checked_settings({key: other})


def _tidy(data: Mapping[str, Any]) -> dict[str, Any]:
    tidy: dict[str, Any] = {}
    for key, value in data.items():
        if tidy_key(key) in tidy:
            raise InputError(f"{brief(tidy_key(key))} is set twice, in different spellings")
        tidy[tidy_key(key)] = value
    return tidy


def load_settings(config: Config = "sng6", changes: Mapping[str, Any] | None = None) -> Settings:
    """Read and check each setting alone. `arena.config.structure` checks them together."""
    data, folder = _read(config)
    if not isinstance(changes, Mapping | None):
        raise InputError(f'settings = {brief(changes)}: must be a mapping, such as {{"seats": 9}}')
    data, changes = _tidy(data), _tidy(changes or {})
    timed = (data | changes).get("hands_per_hour") is not None
    changes = _spelled_out(changes, Path(), timed)
    replaced = set(changes).union(*(k for k in (PRIZE_KEYS, LENGTH_KEYS) if changes.keys() & k))
    kept = {key: value for key, value in data.items() if key not in replaced}
    return checked_settings(_spelled_out(kept, folder, timed) | changes)


def checked_settings(data: Mapping[str, Any]) -> Settings:
    """Validate a mapping as Settings. It opens no file, whatever the values say."""
    try:
        return Settings.model_validate(data)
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
    """Parse `KEY=VALUE` texts into a mapping. A value is TOML, a JSON list, or plain text."""
    changes = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--set {brief(assignment)}: must be KEY=VALUE, such as seats=9")
        try:
            (value,) = tomllib.loads(f"value = {text}", parse_float=toml_float).values()
        except (ValueError, RecursionError):
            value = text.strip()
            with suppress(ValueError, RecursionError):
                value = json.loads(value, parse_float=toml_float) if value[:1] == "[" else value
        changes[tidy_key(key)] = value
    return changes


def list_configs() -> list[dict[str, str]]:
    """Return each preset's name and description."""
    return [{"name": name, "description": load_settings(name).description} for name in presets()]
