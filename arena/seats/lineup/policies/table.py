"""A table with a strategy for each decision of a small game, as a bot. docs/search.md gives its
file's format. It is only numbers, so it is safe inside the loop."""

import io
import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from arena.bot import action
from arena.bot.action import Action
from arena.bot.records import Array, Record, Span, dtype_of, new_block
from arena.bot.view_record import ViewRecord
from arena.cards.streams import random_fraction
from arena.config.structure import Structure
from arena.encoding.information import information_hash
from arena.errors import InputError, brief
from arena.jit.decorator import kernel, prepare
from arena.jit.intrinsics import span_reader
from arena.seats.lineup.compiled import CompiledBot
from arena.seats.lineup.kinds import DataKind

FORMAT, FORMAT_VERSION = "strategy-table", 1


class Rows(NamedTuple):
    """A row for each action of each decision, in the order of the decisions' hashes."""

    hashes: Any
    codes: Any
    probabilities: Any


class Lookup(Record):
    """The rows, as the kernel reads them."""

    hashes: Span
    codes: Span
    probabilities: Span


hashes_of, codes_of = span_reader(Lookup, "hashes", int), span_reader(Lookup, "codes", int)
probabilities_of = span_reader(Lookup, "probabilities", float)


@kernel
def rows_for(view: ViewRecord, lookup: Lookup) -> tuple[int, int]:
    """Return where the rows of a view's decision start and stop."""
    hashes, wanted = hashes_of(lookup), information_hash(view)
    start, stop = 0, len(hashes)
    while start < stop:
        middle = (start + stop) >> 1
        start, stop = (middle + 1, stop) if hashes[middle] < wanted else (start, middle)
    while stop < len(hashes) and hashes[stop] == wanted:
        stop += 1
    return start, stop


@kernel(separate=True)
def play_table(view: ViewRecord, lookup: Lookup, memory: Array[float]) -> int:
    """Draw an action from the table. At a decision that it lacks, check or fold."""
    code, left = action.FOLD if view.to_call else action.CALL, random_fraction(view.seat_rng)
    start, stop = rows_for(view, lookup)
    for row in range(start, stop):
        if left >= 0:
            code, left = codes_of(lookup)[row], left - probabilities_of(lookup)[row]
    if code & ~action.PAYLOAD != action.RAISE_TO:
        return code
    # Later in a tournament, the stacks and stakes are no longer those that were solved.
    total = min(max(code & action.PAYLOAD, view.min_raise_to), view.max_raise_to)
    return action.RAISE_TO | total if view.can_raise else action.CALL


def sorted_rows(hashes: Sequence[int], strategies: Sequence[Mapping[Action, float]]) -> Rows:
    """Make the rows for some decisions, leaving out the actions that are never played."""
    rows = [
        (information, chosen._code, probability)
        for information, strategy in zip(hashes, strategies, strict=True)
        for chosen, probability in strategy.items()
        if probability > 0
    ]
    table = np.array(sorted(rows), "i8,i8,f8")
    return Rows(table["f0"].copy(), table["f1"].copy(), table["f2"].copy())


def game_of(structure: Structure) -> dict[str, Any]:
    """Describe all that decides the tree of a config's hands, as plain values."""
    settings, variant = structure.settings, structure.variants[0]
    own = ["deck", "wild", "pot_cap", "betting", "ranking", "low_ranking", "use_hole"]
    own += ["max_discards", "small_raises", "redeal", "carry_checked", "blind_raises_first"]
    return {
        "format": settings.format,
        "games": len(structure.variants),
        "seats": min(settings.seats, structure.entrants),
        "stack": settings.stack,
        "top_up": settings.top_up,
        "stakes": structure.schedule.stakes[0][0]._asdict(),
        "blinds": [variant.blinds, settings.straddle, settings.big_blind_ante],
        "raise_cap": variant.raise_cap,
        "openers": list(variant.openers),
        "streets": [vars(street) for street in variant.plan.streets],
        **{name: int(getattr(variant.rules, name)) for name in own},
    }


class StrategyTable(CompiledBot, DataKind):
    """A bot that looks up each decision in a table."""

    def __init__(self, game: dict[str, Any], rows: Rows, name: str, about: str = "") -> None:
        super().__init__(cast(Any, play_table), 0, {})
        self.game, self.rows, self.params_dtype = game, rows, dtype_of(Lookup)
        self.__name__, self.__doc__ = name, about

    def _check_fit(self, structure: Structure, params: Mapping[str, Any]) -> None:
        for key, value in game_of(structure).items():
            if self.game.get(key) != value:
                raise InputError(
                    f"it was solved for another game, which differs in its {key}; choose the "
                    "--config that it was solved for, or solve this one"
                )

    def pack(self, params: Mapping[str, Any]) -> bytes:
        arrays = self.rows._asdict()
        spans = {name: (array.dtype.type, len(array)) for name, array in arrays.items()}
        block = new_block(Lookup, 1, **spans)
        for name, array in arrays.items():
            block[name] = array
        return bytes(block.tobytes())

    @cached_property
    def code(self) -> tuple[Any, Any]:
        return prepare(play_table), None

    def strategy_at(self, information: int) -> dict[Action, float]:
        """Return the strategy for a decision's hash. It is empty if the table lacks it."""
        hashes, codes, probabilities = self.rows
        rows = slice(hashes.searchsorted(information), hashes.searchsorted(information, "right"))
        actions = map(Action, codes[rows].tolist())
        return dict(zip(actions, probabilities[rows].tolist(), strict=True))

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the table to a `.npz` file, whose name is then a spec. Returns its path."""
        if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() != ".npz":
            raise InputError(f"path = {brief(path)}: must be a file's name that ends in .npz")
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "game": self.game}
        file = io.BytesIO()
        np.savez_compressed(file, header=np.array(json.dumps(header)), **self.rows._asdict())
        try:
            Path(path).write_bytes(file.getvalue())
        except (OSError, ValueError) as error:
            raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
        return Path(path)

    def __eq__(self, other: object) -> bool:
        """Compare by contents, so that a file that is named twice is one bot."""
        same_game = isinstance(other, StrategyTable) and self.game == other.game
        return same_game and self.pack({}) == cast(StrategyTable, other).pack({})

    def __hash__(self) -> int:
        return hash(self.pack({}))

    def __reduce__(self) -> tuple[Any, ...]:
        return StrategyTable, (self.game, self.rows, self.__name__, self.__doc__)

    def __repr__(self) -> str:
        return f"<strategy table {self.__name__}>"


def read_table(file: Mapping[str, Any]) -> tuple[dict[str, Any], Rows]:
    """Check the arrays of a table's file, which the kernel trusts, and return its game and rows."""
    header = json.loads(file["header"].item())
    if header["format_version"] != FORMAT_VERSION:
        raise InputError(
            f"it has format {brief(header['format_version'])}, and this release reads "
            f"{FORMAT_VERSION}; upgrade poker-arena"
        )
    rows = Rows(*(file[name] for name in Rows._fields))
    kinds = [(array.dtype, array.shape) for array in rows]
    if kinds != [(np.dtype(kind), (rows.hashes.size,)) for kind in ("i8", "i8", "f8")]:
        raise ValueError("its arrays have the wrong types or lengths")
    if (rows.hashes[1:] < rows.hashes[:-1]).any():
        raise ValueError("its rows are out of order")
    sums = np.bincount(np.unique(rows.hashes, return_inverse=True)[1], rows.probabilities)
    if not ((rows.probabilities > 0).all() and np.allclose(sums, 1)):
        raise ValueError("its probabilities do not add up to 1")
    return dict(header["game"]), rows
