"""What a league gives back, and the files in which it is published."""

import csv
import io
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from arena.jobs.results.output_files import write_atomically
from arena.jobs.results.result import AgentResult, RunResult
from arena.jobs.results.store import FORMAT_VERSION
from arena.seats.fault_log import KINDS
from arena.statistics.units import ROI, unit_of

FORMULA_STARTS = ("=", "+", "-", "@")
COLUMNS = (
    *("rank", "name", "roi", "roi_low", "roi_high", "clear_of_next", "rating", "run_off_rank"),
    *("entries", "prize", "paid", "itm", "wins", "faults", "sat_out_from"),
)
SECRETS = ("seed", "salt")
NO_REASON = "it could not be unpacked, built or started"  # the real one may quote its code
NASH_COLUMNS = ("nash_rank", "nash_average", "nash_weight")


@dataclass(frozen=True, kw_only=True)
class Standing(AgentResult):
    rank: int  # by ROI; in a cash game, by big blinds won
    clear_of_next: bool | None  # whether it can be told from the next one down; None for the last
    rank_chances: list[float]  # first rank first; empty until every bot has played two deals
    rating: float  # from finishing order, on Elo's scale
    run_off_rank: int
    # Nash averaging. These are None for a bot that has not played, and in a league of 0.1.0.
    nash_weight: float | None = None  # its share of the mixture of bots that no bot beats
    nash_average: float | None = None  # its edge over that mixture, which is at most zero
    nash_rank: int | None = None  # by that edge; all the bots in the mixture are first


@dataclass(frozen=True, kw_only=True)
class LeagueResult(RunResult):
    """`agents` are `Standing`s, best first, and the matrices are in that order too."""

    seed_hash: str
    salt: str
    # `names`; `meetings`; `ahead`, the share of them in which the row finished ahead of the column;
    # and `edge`, the row's ROI (or big blinds a hundred) less the column's in those tournaments.
    head_to_head: dict[str, Any]
    reused: int = 0  # tournaments that were taken from an earlier league
    # The `name` and `reason` of each bot that could not be unpacked, built or started.
    cannot_play: list[dict[str, str]] = field(default_factory=list)
    secret_seed: bool = False  # the seed and salt are kept out of all that is printed or published

    @property
    def standings(self) -> list[Standing]:
        return [agent for agent in self.agents if isinstance(agent, Standing)]

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON's fields. The big tables are shared, for a copy can take seconds."""
        small = RunResult.to_dict(replace(self, agents=[], head_to_head={}))
        agents = [
            vars(bot)
            | {"stats": bot.stats and asdict(bot.stats)}
            | {"rules": None if bot.rules is None else [asdict(rule) for rule in bot.rules]}
            for bot in self.agents
        ]
        withheld = dict.fromkeys(SECRETS if self.secret_seed else ())
        return small | {"agents": agents, "head_to_head": self.head_to_head} | withheld

    def __str__(self) -> str:
        text = super().__str__()
        return text.replace(f"seed {self.seed}", "a secret seed", 1) if self.secret_seed else text


def as_text(value: Any) -> Any:
    """Escape a cell that a spreadsheet would otherwise run as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _write_csv(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    write_atomically(path, text.getvalue().encode())


def publish(result: LeagueResult, folder: Path) -> None:
    """Write the standings files, which hold the seed only if the league is over and reveals it."""
    unit = unit_of(result.settings["format"])
    columns = dict.fromkeys(COLUMNS + unit.fields)  # ROI is given whatever the unit, but only once
    if any(bot.adjusted_roi is not None for bot in result.agents):
        columns |= dict.fromkeys((*ROI.adjusted_fields, "variance_cut", *unit.adjusted_fields))
    rows = [
        [getattr(bot, key) for key in columns]
        + [bot.faults_by_kind.get(kind, 0) for kind in KINDS]
        + [getattr(bot, key) for key in NASH_COLUMNS]
        for bot in result.standings
    ]
    titles = [*columns, *(f"faults_{kind}" for kind in KINDS), *NASH_COLUMNS]
    _write_csv(folder / "standings.csv", [titles, *rows])
    names = result.head_to_head["names"]
    chances = [bot.rank_chances for bot in result.standings]
    for file, headings, matrix in (
        ("head_to_head.csv", names, result.head_to_head["edge"]),
        ("rank_chances.csv", range(1, len(names) + 1), chances),
    ):
        named = ([name, *row] for name, row in zip(names, matrix, strict=True))
        _write_csv(folder / file, [["name", *headings], *named])
    withheld = (
        ("out",) if result.status == "finished" and not result.secret_seed else ("out", *SECRETS)
    )
    document = {key: value for key, value in result.to_dict().items() if key not in withheld}
    # A chart's rules are its team's source code.
    document["agents"] = [bot | {"rules": None} for bot in document["agents"]]
    document["cannot_play"] = [bot | {"reason": NO_REASON} for bot in result.cannot_play]
    text = json.dumps({"format_version": FORMAT_VERSION, **document})
    write_atomically(folder / "standings.json", text.encode() + b"\n")
