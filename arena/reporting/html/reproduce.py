"""The settings and the command that play a result folder's tournaments again."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from arena.config.load import PRIZE_KEYS, load_settings, presets
from arena.config.settings import Settings
from arena.errors import InputError
from arena.history.phh.write import toml
from arena.jobs.arguments import read_keep
from arena.jobs.command import command_line, config_words, limit_words, option_words
from arena.jobs.results.reader import ResultFolder
from arena.reporting.html.page import Block, Code, Section
from arena.review.rerun import was_isolated
from arena.seats.isolation.limits import read_limits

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


def _shortest_config(settings: Settings) -> list[str]:
    """Write the nearest preset with its changes, or else name the file that the page offers."""
    wanted, ways = _plain(settings), []
    for name, preset in _presets().items():
        changes = {key: value for key, value in wanted.items() if preset.get(key) != value}
        if changes.keys() & PRIZE_KEYS:  # one of those replaces all the others
            changes |= {key: wanted[key] for key in PRIZE_KEYS if key in wanted}
        sets = config_words(None, changes)
        try:
            if len("".join(sets)) <= LONGEST_CHANGES and load_settings(name, changes) == settings:
                ways.append(["--config", name, *sets])
        except InputError:
            continue
    return min(ways, key=lambda way: len("".join(way)), default=["--config", SETTINGS_FILE])


def bot_words(folder: ResultFolder) -> list[str]:
    """Return the line-up as it was given, with any repeats."""
    return [str(bot["spec"] or bot["name"]) for bot in folder.summary["line_up"]]


def _isolation_words(folder: ResultFolder) -> list[str]:
    """Write the options that say how the bots were run, and within what limits."""
    summary, isolated, is_league = folder.summary, was_isolated(folder), folder.command == "league"
    words = option_words(
        trusted=is_league and not isolated and any(summary["bot_files"].values()),
        isolate=isolated and not is_league,
        no_sandbox=isolated and not summary["sandbox"],
        install_requirements=bool(summary.get("installed_requirements")),
    )
    return words + limit_words(read_limits(summary["limits"]))


def play_words(folder: ResultFolder) -> list[str]:
    """Write a run's or a league's bots and its own options."""
    summary, usual_keep = folder.summary, read_keep(None, folder.structure, folder.planned)
    goes_on = folder.command != "league" and summary["on_fault"] == "continue"
    return bot_words(folder) + option_words(
        first=folder.first or None,
        late_entries=summary.get("late_entries"),
        adjust=summary["adjust"],
        stats=summary["stats"],
        keep=None if summary["keep"] == usual_keep else summary["keep"],
        on_fault="continue" if goes_on else None,
    )


def reproduce_section(folder: ResultFolder, words: Sequence[str] | None) -> Section:
    """Build the "Reproduce" section. `words` follow the command's name, or are None if unknown."""
    summary, figures, settings = folder.summary, folder.figures, folder.structure.settings
    blocks: list[Block] = []
    if words is not None and not folder.is_shared:  # it needs the seed, and gives the bots' specs
        config = _shortest_config(settings)
        line = command_line(
            folder.command,
            [*words, *_isolation_words(folder), *config],
            # A comparison's intervals depend on whether this was given.
            tournaments=folder.planned if summary.get("last_look", True) else None,
            seed=None if folder.seed_is_secret else folder.seed,
        )
        blocks.append(Code("The command", line))
        if SETTINGS_FILE in config:
            blocks.append(f"First save the settings below as {SETTINGS_FILE}.")
        if objects := [name for name, spec in folder.specs.items() if spec is None]:
            blocks.append(f"Given as Python objects, and so only named here: {', '.join(objects)}.")
        if folder.status != "finished" and (
            folder.command in ("run", "league") or "compared" in summary
        ):
            blocks.append("To finish this one, add --resume and --out with its folder.")
    if not figures["reproducible"]:
        blocks.append("Because of the faults, the same seed may not give the same results again.")
    facts = {"seed": "a secret" if folder.seed_is_secret else folder.seed}
    if "seed_hash" in summary:
        facts["seed hash"] = summary["seed_hash"]
        facts |= {} if folder.seed_is_secret else {"salt": summary["salt"]}
    facts |= {"fingerprint": figures["fingerprint"], **summary["versions"]}
    record = "\n".join(f"{key:12} {value}" for key, value in facts.items())
    return Section("Reproduce", [*blocks, Code("The record", record), settings_block(settings)])
