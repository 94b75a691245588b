"""A result folder as one entrant, or the public, may see it.

Pages and exports are built from a `ResultFolder`. Given one of these in its place, they leave out
the seed, and the cards, output and build logs of every bot but the entrant.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from arena.errors import unknown
from arena.jobs.results.reader import ResultFolder

NO_DETAIL = "Only its team and the organiser see the details."
NO_REASON = "it could not be unpacked, built or started"  # the real one may quote its output


class SharedFolder(ResultFolder):
    """What `bot` may see of a folder, or with no bot, what everybody may."""

    is_shared = True

    def __init__(self, whole: ResultFolder, bot: str | None = None) -> None:
        if bot is not None and bot not in whole.names:
            raise unknown("player", bot, whole.names)
        vars(self).update(vars(whole))
        self.bot = bot
        self.build_logs = {name: log for name, log in whole.build_logs.items() if name == bot}
        self.cannot_play = {
            name: reason if name == bot else NO_REASON for name, reason in whole.cannot_play.items()
        }
        self.summary, self.figures = self._redacted(whole.summary), self._redacted(whole.figures)
        if bot is None:  # a fault's text may hold the bot's cards, or whatever it printed
            self.faults = [replace(f, detail=NO_DETAIL, view=None, stderr="") for f in whole.faults]
        else:
            self.faults = [fault for fault in whole.faults if fault.bot == bot]

    def _redacted(self, summary: dict[str, Any]) -> dict[str, Any]:
        """Blank the secrets in `run.json`, so that no reader of it can give one away."""
        cannot_play = [{"name": name, "reason": why} for name, why in self.cannot_play.items()]
        changed: dict[str, Any] = {"build_logs": self.build_logs, "cannot_play": cannot_play}
        if "agents" in summary:  # a chart's rules are its source code
            changed["agents"] = [
                each if each["name"] == self.bot else each | {"rules": None}
                for each in summary["agents"]
            ]
        return summary | changed | {"seed": "0", "salt": ""}

    @property
    def seed_is_secret(self) -> bool:
        return True

    def shows_secrets_of(self, bot: str) -> bool:
        return bot == self.bot

    def shows_play(self, tournament: int, bots: Collection[str]) -> bool:
        """An entrant sees its own tables, and the public sees one playing of each deal.

        A card that stays hidden in one playing may be shown in another.
        """
        if self.bot is not None:
            return self.bot in bots
        return self.command != "league" or tournament % self.structure.entrants == 0
