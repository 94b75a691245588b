"""The settings and the command that play a result folder's tournaments again."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from arena.config.load import PRIZE_KEYS, load_settings, presets
from arena.config.settings import Settings
from arena.errors import InputError
from arena.history.phh.write import toml
from arena.jobs.arguments import read_keep
from arena.jobs.results.reader import ResultFolder
from arena.reporting.html.page import Block, Code, Section
from arena.review.rerun import was_isolated
from arena.seats.isolation.limits import Limits

SETTINGS_FILE = "settings.toml"
LONGEST_CHANGES = 200  # characters; past that, a file of settings is easier to read


def _plain(settings: Settings, exclude_defaults: bool = False) -> dict[str, Any]:
    return settings.model_dump(mode="json", exclude_none=True, exclude_defaults=exclude_defaults)


def settings_block(settings: Settings) -> Code:
    lines = []
    for key, value in _plain(settings, exclude_defaults=True).items():
        text = toml(value)
        if isinstance(value, list) and len(text) > 80:
            text = "[\n" + "".join(f"    {toml(item)},\n" for item in value) + "]"
        lines.append(f"{key} = {text}\n")
    text = f"version = {settings.version}\n{''.join(lines)}"
    return Code("Settings, where they are not the defaults", text, SETTINGS_FILE, folded=True)


@cache
def _presets() -> dict[str, dict[str, Any]]:
    return {name: _plain(load_settings(name)) for name in presets()}


def config_words(settings: Settings) -> list[str]:
    """The nearest preset, with changes; or else the file that the page offers."""
    wanted, ways = _plain(settings), []
    for name, preset in _presets().items():
        changes = {key: value for key, value in wanted.items() if preset.get(key) != value}
        if changes.keys() & PRIZE_KEYS:  # one of those replaces all the others
            changes |= {key: wanted[key] for key in PRIZE_KEYS if key in wanted}
        sets = [
            word for key, value in changes.items() for word in ("--set", f"{key}={toml(value)}")
        ]
        try:
            if len("".join(sets)) <= LONGEST_CHANGES and load_settings(name, changes) == settings:
                ways.append(["--config", name, *sets])
        except InputError:
            continue
    return min(ways, key=lambda way: len("".join(way)), default=["--config", SETTINGS_FILE])


def bot_words(folder: ResultFolder) -> list[str]:
    """The line-up as it was given, repeats and all."""
    return [str(bot["spec"] or bot["name"]) for bot in folder.summary["line_up"]]


def _limit_words(limits: dict[str, Any]) -> list[str]:
    usual = asdict(Limits())
    changed = [key for key in usual if limits[key] != usual[key]]
    changed += ["time_bank"] * ("move_time" in changed)  # whose default depends on it
    flags = {f"--{key.replace('_', '-')}": str(limits[key]) for key in changed}
    return [word for pair in flags.items() for word in pair]


def play_words(folder: ResultFolder) -> list[str]:
    """What a run's or a league's command has, apart from its settings, size and seed."""
    summary, words = folder.summary, bot_words(folder)
    words += ["--first", str(folder.first)] * bool(folder.first)
    words += ["--adjust"] * summary["adjust"] + ["--stats"] * summary["stats"]
    if summary["keep"] != read_keep(None, folder.structure, folder.planned):
        words += ["--keep", str(summary["keep"])]
    isolated = was_isolated(folder)
    if folder.command == "league":
        has_users_bots = any(summary["bot_files"].values())
        words += ["--trusted"] * (has_users_bots and not isolated)
    else:
        words += ["--on-fault", "continue"] * (summary["on_fault"] == "continue")
        words += ["--isolate"] * isolated
    words += ["--no-sandbox"] * (isolated and not summary["sandbox"])
    return words + _limit_words(summary["limits"])


def reproduce_section(folder: ResultFolder, words: Sequence[str] | None) -> Section:
    """`words` follow the command's name. With none, the command is not known."""
    summary, figures, settings = folder.summary, folder.figures, folder.structure.settings
    blocks: list[Block] = []
    if words is not None:
        line = ["arena", folder.command, *words, *config_words(settings)]
        if summary.get("last_look", True):  # a comparison's intervals depend on having this
            line += ["--tournaments", str(folder.planned)]
        line += ["--seed", str(folder.seed)] * (not folder.seed_is_secret)
        blocks.append(Code("The command", shlex.join(line)))
        if SETTINGS_FILE in line:
            blocks.append(f"First save the settings below as {SETTINGS_FILE}.")
        if objects := [name for name, spec in folder.specs.items() if spec is None]:
            blocks.append(f"Given as Python objects, and so only named here: {', '.join(objects)}.")
        if folder.status != "finished" and folder.command in ("run", "league"):
            blocks.append("To finish this one, add --resume and --out with its folder.")
    if not figures["reproducible"]:
        blocks.append("Because of its faults, the same seed may not give the same results again.")
    facts = {"seed": "a secret until the league ends" if folder.seed_is_secret else folder.seed}
    if "seed_hash" in summary:
        facts["seed hash"] = summary["seed_hash"]
        facts |= {} if folder.seed_is_secret else {"salt": summary["salt"]}
    facts |= {"fingerprint": figures["fingerprint"], **summary["versions"]}
    record = "\n".join(f"{key:12} {value}" for key, value in facts.items())
    return Section("Reproduce", [*blocks, Code("The record", record), settings_block(settings)])
