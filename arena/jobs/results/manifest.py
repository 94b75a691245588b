"""What a result folder says was being played, and whether that is what is asked for now."""

import json
import os
import platform
import sys
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import numpy as np

import arena
from arena.errors import InputError, brief
from arena.jobs.job import Job
from arena.jobs.results.reader import RUN, read_summary, reading
from arena.seats.isolation.sandbox import why_missing
from arena.seats.lineup.bot_files import still_has_digest

Out = str | os.PathLike[str] | Literal[False] | None

MAX_NAMED = 8  # changes in one message
# These follow from other keys, or change no result.
NOT_COMPARED = (
    *("seed_hash", "digests", "cannot_play", "build_logs"),
    *("budget", "secret_seed", "acpc_rules"),
)
LABELS = {  # for the keys that are not named after an argument
    "planned": "tournaments",
    "compared": "the number of bots compared",
    "last_look": "the number of deals set by tournaments",
}


def describe(command: str, job: Job, numbers: range, **more: Any) -> dict[str, Any]:
    """Return all that decides a job's results, as `run.json` has it."""
    players = [job.line_up.players[i] for i in job.line_up.order]
    charts = {file.path: file.text for p in players if p.chart for file in p.chart.files}
    return {
        "command": command,
        "settings": job.structure.settings.model_dump(mode="json", exclude_none=True),
        "line_up": [{"name": player.name, "spec": player.spec} for player in players],
        "bot_files": {player.name: player.bot_files.digests() for player in job.line_up.players},
        "digests": {player.name: player.digest() for player in job.line_up.players},
        "cannot_play": job.line_up.cannot_play(),
        "build_logs": {bot.name: bot.build_log for bot in job.line_up.players if bot.build_log},
        **({"charts": charts} if charts else {}),
        "installed_requirements": [
            p.name for p in players if p.is_process and p.bot.installs_requirements
        ]
        or None,
        "seed": str(job.seed),
        "first": numbers.start,
        "planned": len(numbers),
        "on_fault": "stop" if job.stop_on_fault else "continue",
        "keep": max(job.keep_below - numbers.start, 0),
        "isolated": [player.name for player in job.line_up.players if player.is_process],
        "sandbox": job.wants_sandbox and not why_missing(),
        "limits": asdict(job.limits),
        "adjust": job.adjust,
        "stats": job.track,
        **more,
        "versions": {
            "poker-arena": arena.__version__,
            "python": platform.python_version(),
            "numba": version("numba"),
            "numpy": np.__version__,
        },
    }


def read_earlier(out: Path) -> dict[str, Any]:
    """Read the `run.json` of the job to resume."""
    if not os.path.exists(file := Path(out, RUN)):
        raise InputError(f"out = {str(out)!r}: has no run.json to resume; leave out --resume")
    stored = read_summary(file)
    with reading(file):
        int(stored["seed"])
    return stored


def _keys_changed(old: Any, new: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    old = old if isinstance(old, dict) else {}
    for key in {**old, **new}:
        if old.get(key) != new.get(key):
            yield key, old.get(key), new.get(key)


def _bots_changed(old: Any, new: list[dict[str, Any]]) -> str:
    before, after = ([bot["spec"] or bot["name"] for bot in bots] for bots in (old or [], new))
    changes = [f"{brief(bot)} is gone" for bot in before if bot not in after]
    changes += [f"{brief(bot)} is new" for bot in after if bot not in before]
    return f"the bots changed ({', '.join(changes[:MAX_NAMED]) or 'their order or number'})"


def _changes(stored: dict[str, Any], wanted: dict[str, Any]) -> Iterator[str]:
    same_bots = stored.get("line_up") == wanted["line_up"]
    for key, old, new in _keys_changed({key: stored.get(key) for key in wanted}, wanted):
        if key in NOT_COMPARED or key == "versions":
            continue
        if key == "line_up":
            yield _bots_changed(old, new)
        elif key == "bot_files":
            for bot, then, now in _keys_changed(old, new) if same_bots else ():
                for file, digest, found in _keys_changed(then, now or {}):
                    # A file that has only appeared may be the bot's own output.
                    if digest and (found or not still_has_digest(file, digest)):
                        yield f"{file} of the bot {bot!r} changed"
        elif key == "charts":
            changed = _keys_changed(old, new) if same_bots else ()
            yield from (f"the chart {file} changed" for file, _, _ in changed)
        elif key == "seed":  # a league's is still a secret
            yield "seed is not the one that it began with"
        elif isinstance(new, dict):
            for name, then, now in _keys_changed(old, new):
                yield f"{name} was {brief(then)} and is now {brief(now)}"
        elif key != "isolated" or same_bots:
            yield f"{LABELS.get(key, key)} was {brief(old)} and is now {brief(new)}"


def _check_release(folder: Path, stored: dict[str, Any]) -> None:
    """Refuse a job that a later release began, and warn of one that an earlier release began."""
    from packaging.version import Version

    with reading(folder / RUN):
        began = Version(stored["versions"]["poker-arena"])
    if began > Version(arena.__version__):
        raise InputError(f"cannot resume {folder}: poker-arena {began} began it, so upgrade")
    if began < Version(arena.__version__):
        print(
            f"warning: poker-arena {began} began this, and its tournaments are kept as they were "
            "played; the changelog lists the results that have been corrected since",
            file=sys.stderr,
        )


def refuse_changes(folder: Path, description: dict[str, Any]) -> None:
    """Raise an InputError that names each difference from the job that the folder holds."""
    stored, wanted = read_earlier(folder), json.loads(json.dumps(description))
    if stored.get("command") != wanted["command"]:
        wanted = {"command": wanted["command"], "line_up": stored.get("line_up")}
    elif "compared" in wanted and "compared" not in stored:
        raise InputError(
            f"cannot resume {folder}: poker-arena 0.1.0 kept too little of a {wanted['command']} "
            f"to go on with it; play it again in a new folder, with --seed {stored['seed']}"
        )
    with reading(folder / RUN):
        # Release 0.1.0 stored its default limit on faults as a number, and today's is None.
        if stored["versions"]["poker-arena"] == "0.1.0" and "limits" in wanted:
            if (stored["limits"]["max_faults"], wanted["limits"]["max_faults"]) == (20, None):
                stored["limits"]["max_faults"] = None
    changes = list(_changes(stored, wanted))
    if changes:
        more = f"; and {len(changes) - MAX_NAMED} more" if len(changes) > MAX_NAMED else ""
        raise InputError(f"cannot resume {folder}: {'; '.join(changes[:MAX_NAMED])}{more}")
    _check_release(folder, stored)
