"""A result folder as one entrant, or the public, may see it.

Pages and exports are built from a `ResultFolder`. Given one of these in its place, they leave out
the seed, and the cards, output and build logs of every bot but the entrant.
"""

import sys
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from arena.config.seeds import is_guessable
from arena.config.structure import load_structure
from arena.errors import unknown
from arena.jobs.results.league_result import NO_REASON
from arena.jobs.results.reader import ResultFolder

NO_DETAIL = "Only its team and the organiser see the details."


class SharedFolder(ResultFolder):
    """What `bot` may see of a folder, or with no bot, what everybody may.

    A league plays each deal in every rotation, so the cards that are hidden in one playing are a
    bot's own, or are shown, in another. Only the first is shared, unless `every_playing` is set.
    """

    is_shared = True

    def __init__(
        self, whole: ResultFolder, bot: str | None = None, every_playing: bool = False
    ) -> None:
        if bot is not None and bot not in whole.names:
            raise unknown("player", bot, whole.names)
        vars(self).update(vars(whole))
        self.bot, self.every_playing = bot, every_playing
        self.build_logs = {name: log for name, log in whole.build_logs.items() if name == bot}
        self.cannot_play = {
            name: reason if name == bot else NO_REASON for name, reason in whole.cannot_play.items()
        }
        self.summary, self.figures = self._redacted(whole.summary), self._redacted(whole.figures)
        if whole.structure.settings.agents:
            self.structure = load_structure(self.summary["settings"])
        self.own_fault_hands: dict[int, set[int]] = defaultdict(set)  # by tournament
        for fault in whole.faults:
            if fault.bot == bot and fault.hand:
                self.own_fault_hands[fault.tournament].add(fault.hand)
        if bot is None:  # a fault's text may hold the bot's cards, or whatever it printed
            self.faults = [replace(f, detail=NO_DETAIL, view=None, stderr="") for f in whole.faults]
        else:
            self.faults = [fault for fault in whole.faults if fault.bot == bot]

    def _redacted(self, summary: dict[str, Any]) -> dict[str, Any]:
        """Blank the secrets in `run.json`, so that no reader of it can give one away."""
        cannot_play = [{"name": name, "reason": why} for name, why in self.cannot_play.items()]
        changed: dict[str, Any] = {"build_logs": self.build_logs, "cannot_play": cannot_play}
        # A config may list its bots, with their commands and parameters.
        changed["settings"] = {k: v for k, v in summary["settings"].items() if k != "agents"}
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

    def shows_playing(self, tournament: int) -> bool:
        """Return whether a tournament is a playing of its deal that is shared."""
        is_first = self.command != "league" or tournament % self.structure.entrants == 0
        return is_first or self.every_playing

    def shows_play(self, tournament: int, bots: Collection[str], hand: int | None = None) -> bool:
        """An entrant sees only its own tables, and of other playings the hands of its faults."""
        if self.bot is not None and self.bot not in bots:
            return False
        faulty = self.own_fault_hands.get(tournament, ())
        return self.shows_playing(tournament) or (bool(faulty) if hand is None else hand in faulty)


def warn_if_seed_is_known(folder: ResultFolder) -> None:
    """Warn that hiding cards is of no use, if the readers may come by the seed."""
    if is_guessable(folder.seed):
        why = "this one is small enough to guess; leave out --seed to have one drawn"
    elif folder.command == "league" and not folder.seed_is_secret:
        why = "this league's is in its standings.json; --secret-seed keeps it back"
    else:
        return
    print(f"warning: every hidden card follows from the seed, and {why}", file=sys.stderr)
