"""What a league takes from the earlier leagues of its season: their bots, settings and seed."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from arena.config.arguments import read_int
from arena.config.load import Config
from arena.config.seeds import read_seed
from arena.config.structure import Structure, load_structure
from arena.errors import InputError
from arena.experiments.reuse import Reuse
from arena.jobs.command import unusual_limits
from arena.jobs.results.reader import ResultFolder, Source, reading
from arena.seats.isolation.limits import Limits, read_limits
from arena.seats.lineup.player import BotLike, LineUp, bots_or_default, listed
from arena.wording import printable

Bots = BotLike | Iterable[BotLike] | None

DEFAULT_CONFIG = "sng6"
MAX_BOTS = 500
MAX_NAMED = 8  # bots in one message


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr)


def _open_league(source: Source | None) -> ResultFolder | None:
    if source is None:
        return None
    folder = ResultFolder(source)
    if folder.command != "league":
        raise InputError(
            f"{folder.path} holds the result of `arena {folder.command}`, not a league"
        )
    return folder


def _has_late_entries(folder: ResultFolder) -> bool:
    return bool(folder.summary.get("late_entries"))


def _qualifiers(folder: ResultFolder, top: int | str | None) -> list[str]:
    """Return the names of a league's best bots, best first."""
    if folder.status != "finished":
        raise InputError(f"the league in {folder.path} has not finished; --resume it first")
    if top is None:
        raise InputError("--from needs --top N, the number of bots that go through")
    with reading(folder.file):
        # A bot that only checks and folds can outlast others, and so be ranked above them.
        bots = [bot for bot in folder.figures["agents"] if bot["name"] not in folder.cannot_play]
        names, clear = [bot["name"] for bot in bots], [bot["clear_of_next"] for bot in bots]
    count = read_int("top", top, 1, len(names), 0)
    if count < len(names) and clear[count - 1] is False:
        _tell(
            f"warning: {names[count - 1]} goes through and {names[count]} does not, though "
            f"{folder.path} could not tell them apart"
        )
    return names[:count]


def _specs(folder: ResultFolder, names: list[str]) -> list[str]:
    for name in names:
        if folder.specs[name] is None:
            raise InputError(
                f"{name!r} entered {folder.path} as a Python object, so it cannot be loaded from "
                "there; give the bots yourself"
            )
    return [str(folder.specs[name]) for name in names]


class Season:
    """Fills in a league's arguments from the stage before it, or from the league that it reuses.

    With neither, the arguments have their usual defaults. Whether bots are trusted is never taken
    from a folder.
    """

    def __init__(
        self,
        from_league: Source | None,
        top: int | str | None,
        reuse: Source | None,
        late_entries: bool,
    ) -> None:
        if top is not None and from_league is None:
            raise InputError("--top needs --from DIR, the league whose best bots go through")
        self.stage_before, self.reused = _open_league(from_league), _open_league(reuse)
        self.qualifiers = _qualifiers(self.stage_before, top) if self.stage_before else []
        self.earlier = self.reused or self.stage_before
        self.late_entries = _has_late_entries(self.reused) if self.reused else bool(late_entries)
        if self.reused and late_entries and not self.late_entries:
            raise InputError(
                f"{self.reused.path} was played without --late-entries, which changes every "
                "line-up; leave out either that or --reuse"
            )

    def structure(self, config: Config | None, changes: Mapping[str, Any] | None) -> Structure:
        """Load the settings. Those of a reused league cannot be changed."""
        if config is None:
            config = self.earlier.summary["settings"] if self.earlier else DEFAULT_CONFIG
        structure = load_structure(config, changes)
        if self.reused:
            then, now = (dict(each.settings) for each in (self.reused.structure, structure))
            if changed := [key for key in now if key != "agents" and now[key] != then[key]]:
                raise InputError(
                    f"cannot reuse {self.reused.path}, which was played with other settings "
                    f"({', '.join(changed)}); leave out --config and --set to use the same"
                )
        return structure

    def budget(self, given: int | str | None) -> int | str | None:
        """Return the budget of tournaments, or None for the default."""
        if given is not None or not self.earlier:
            return given
        budget: int | None = self.earlier.summary.get("budget", self.earlier.planned)
        return budget

    def limits(self, given: Mapping[str, Any]) -> Limits:
        """Read the limits that were given, and take the others from the earlier league."""
        inherited = {}
        if self.earlier:
            with reading(self.earlier.file):
                inherited = unusual_limits(read_limits(self.earlier.summary["limits"]))
        given = {key: value for key, value in given.items() if value is not None}
        return read_limits(inherited | given)

    def installs_requirements(self, given: bool) -> bool:
        """Return whether to install requirements. Without them, a finalist would sit out."""
        return bool(given or (self.earlier and self.earlier.summary.get("installed_requirements")))

    def seed(self, given: int | str | None) -> int | str | None:
        """Return the seed of a reused league, or else the one given. A next stage has its own."""
        if self.reused and given is not None and read_seed(given) != self.reused.seed:
            raise InputError(f"cannot reuse {self.reused.path} with another seed; leave out --seed")
        return self.reused.seed if self.reused else given

    def line_up(self, bots: Bots, structure: Structure, load: Callable[[Any], LineUp]) -> LineUp:
        """Load the qualifiers and the bots given. With neither, load those of a reused league."""
        if self.stage_before:
            folder, names = self.stage_before, self.qualifiers
        elif self.reused and bots is None:
            folder, names = self.reused, self.reused.names
        elif bots is None and not structure.settings.agents:
            raise InputError(
                f"a league needs from 2 to {MAX_BOTS} bots, as in: arena league bots/*.py"
            )
        else:
            return load(bots_or_default(bots, structure, ()))
        specs, others = _specs(folder, names), [] if bots is None else listed(bots)
        try:
            line_up = load([*specs, *others])
        except InputError as error:
            hint = f"the paths of the bots in {folder.path} start from where it was played"
            raise InputError(f"{error} ({hint})") from None
        # A name such as `alice/bot` depends on who else is playing, and should last the season.
        players = list(line_up.players)
        for index, name in zip(line_up.order, names, strict=False):
            players[index] = replace(players[index], name=name)
        if len({player.name for player in players}) < len(players):
            raise InputError(f"a bot has the name of one in {folder.path}; give it a ,name=")
        for player in players[: len(self.qualifiers)]:
            if folder.digests.get(player.name) not in (None, player.digest()):
                _tell(f"warning: {player.name} has changed since it played in {folder.path}")
        return replace(line_up, players=players)


def announce_reuse(reuse: Reuse, names: list[str], planned: int) -> None:
    """Say how much is reused and why not more, and warn that the cards are not new."""
    folder = reuse.folder
    why = [f"{name} {reason}" for name, reason in reuse.reasons.items()]
    why += [f"{name} has left" for name in folder.names if name not in names]
    why[MAX_NAMED:] = [f"and {len(why) - MAX_NAMED} more"] * (len(why) > MAX_NAMED)
    count = f"Reusing {reuse.count(planned):,} of {planned:,} tournaments from {folder.path}"
    _tell(f"{count}: {', '.join(why) or 'no bot has changed'}.")
    pairs = zip(names, folder.names, strict=False)
    moved = any(name in folder.names and name != then for name, then in pairs)
    if (moved or len(names) != len(folder.names)) and not _has_late_entries(folder):
        _tell(
            "The number or order of the bots has changed, so most tournaments have new line-ups. "
            "A league that is played with --late-entries avoids that."
        )
    where = (
        "That league kept it back, but its run.json has it"
        if folder.seed_is_secret
        else "That league printed it, and put it in standings.json and its report"
    )
    _tell(
        f"warning: this deals the cards of {folder.path} again, so it is fair only if that seed "
        f"has stayed secret: whoever knows it can work out every card. {where}. Hands that were "
        "shared from it also give away the cards of their deals."
    )
