"""Writing the command that reproduces a job."""

import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from arena.config.load import Config
from arena.history.phh.write import toml
from arena.seats.isolation.limits import Limits, read_limits


def option_words(**options: Any) -> list[str]:
    """Write keywords as options. True is a flag, None and False are left out, a list repeats."""
    words = []
    for key, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words += [f"--{key.replace('_', '-')}", *[str(value)] * (value is not True)]
    return words


def config_words(config: Config | None, settings: Mapping[str, Any] | None = None) -> list[str]:
    """Write a preset or file as `--config`, and any changes to it as `--set`."""
    name = os.fspath(config) if isinstance(config, str | os.PathLike) else None
    changes = {**(config if isinstance(config, Mapping) else {}), **(settings or {})}
    return option_words(config=name, set=[f"{key}={toml(value)}" for key, value in changes.items()])


def unusual_limits(limits: Limits) -> dict[str, Any]:
    """Return the limits that are not at their defaults."""
    usual = asdict(read_limits({"move_time": limits.move_time}))  # the time bank follows it
    usual["move_time"] = Limits.move_time
    return {key: value for key, value in asdict(limits).items() if value != usual[key]}


def limit_words(limits: Limits) -> list[str]:
    """Write the limits that are not at their defaults."""
    return option_words(**unusual_limits(limits))


def command_line(command: str, words: Iterable[str], **options: Any) -> str:
    """Return an `arena` command, quoted for a shell."""
    return shlex.join(["arena", command, *words, *option_words(**options)])
