"""A chart over a base bot: reading its spec, and playing both inside the loop."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from arena.bot.records import Array, Record, Span, dtype_of, new_block
from arena.bot.view_record import ViewRecord
from arena.cards.range_weights import check_hand_size
from arena.charts.chart_file import ChartFile
from arena.charts.counts import RuleCount
from arena.charts.rules import MAX_RULES, NO_RULE, Rule, Rulebook, follow_rules, new_rulebook
from arena.config.structure import Structure
from arena.engine.view import copy_view
from arena.errors import InputError, unknown
from arena.jit.bot_call import call_bot
from arena.jit.decorator import kernel, prepare
from arena.jit.intrinsics import copy_bytes, part, scratch, span_reader
from arena.seats.lineup.compiled import CompiledBot
from arena.seats.lineup.registry import find, is_chart_file, is_house
from arena.seats.lineup.spec import parse_spec, spec_text

DEFAULT_BASE = "tag"
OWN_MEMORY = 1  # the word that says whether the base's parameters have been copied yet


@dataclass(frozen=True)
class Chart:
    """A chart's rules with its parameters set. If its base is a chart, those rules follow."""

    rules: tuple[Rule, ...]
    files: tuple[ChartFile, ...] = field(compare=False)
    params: Mapping[str, Any] = field(compare=False)  # the chart's own, and `base`
    base_spec: str | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if len(self.rules) > MAX_RULES:
            path = self.files[0].path
            raise InputError(f"{path} has {len(self.rules):,} rules; the limit is {MAX_RULES:,}")

    def __deepcopy__(self, memo: object) -> "Chart":
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_rulebook"}

    @cached_property
    def _rulebook(self) -> Any:
        return new_rulebook(self.rules)

    def new_words(self) -> Any:
        """Return the rules as an array that kernels take for a `Rulebook`, with counts of 0."""
        return np.frombuffer(bytearray(self._rulebook.tobytes()), np.int64)

    def counts(self, words: Any) -> list[RuleCount]:
        """Read the counts from a `Rulebook` that has been played."""
        records = np.frombuffer(words, self._rulebook.dtype, count=1)["rules"][0]
        pairs = zip(self.rules, records[["reached", "fired"]].tolist(), strict=True)
        return [RuleCount(rule.file, rule.line, rule.text, *counts) for rule, counts in pairs]

    def check_fit(self, structure: Structure) -> None:
        """Refuse a range that speaks of more cards than any of the games deals."""
        most = max(int(variant.rules.hole_cards) for variant in structure.variants)
        for rule in self.rules:
            try:
                check_hand_size(rule.hands or "random", most)
            except InputError as error:
                raise InputError(f"{rule.file}, line {rule.line}, column hands: {error}") from None


def is_chart(source: object) -> bool:
    """Return whether the first part of a spec is a chart's file name, or its stored text."""
    return isinstance(source, ChartFile) or (isinstance(source, str) and is_chart_file(source))


def _check_passed_on(file: ChartFile, base: object, params: Mapping[str, Any]) -> None:
    """Refuse a parameter that a house base lacks too, in words that also name the chart's own."""
    if not (params and isinstance(base, str) and is_house(base)):
        return
    bot = find(base)[0]
    if not isinstance(bot, CompiledBot):
        return
    known = [*file.defaults, "base", *bot.defaults, "name", "stream"]
    if wrong := [key for key in params if key not in known]:
        raise InputError(
            f"{file.path} over {base}: {unknown('parameter', wrong[0], known)}. "
            "A chart marks its own in its cells, as in raise {size=2}bb"
        )


@dataclass(frozen=True)
class ChartSpec:
    """What a spec such as `open.csv,size=3,base=tag,cbet=0.5` says."""

    chart: Chart
    base: dict[str, Any]  # the base bot, with the parameters that are not the chart's
    short_name: str
    spec: str | None  # None if the base was given as an object

    @staticmethod
    def read(source: str | ChartFile, params: Mapping[str, Any]) -> "ChartSpec":
        file = source if isinstance(source, ChartFile) else ChartFile.read(source)
        own = {key: value for key, value in params.items() if key in file.defaults}
        rest = {key: value for key, value in params.items() if key not in (*own, "base", "name")}
        base = params.get("base", DEFAULT_BASE)
        _check_passed_on(file, base, rest)
        if not file.rows and isinstance(source, str):
            logging.getLogger("arena").warning(f"note: {source} has no rules, so its base plays")
        chart = Chart(file.rules(own), (file,), own | {"base": base})
        spec = spec_text(file.path, params) if isinstance(base, str | os.PathLike) else None
        base = dict(base) if isinstance(base, Mapping) else {"bot": base}
        return ChartSpec(chart, base | rest, Path(file.path).stem, spec)


def with_stored_charts(spec: str, texts: Mapping[str, str]) -> dict[str, Any]:
    """Return a spec as a table, in which each chart is the text that a result folder kept."""
    parsed = parse_spec(spec)
    if parsed.source not in texts:
        return {"bot": spec}
    given: dict[str, Any] = {"bot": ChartFile(parsed.source, texts[parsed.source]), **parsed.params}
    return given | ({"base": with_stored_charts(given["base"], texts)} if "base" in given else {})


def base_source(spec: str) -> str:
    """Return the source of the bot that a spec names, or of its base if it is a chart."""
    parsed = parse_spec(spec)
    charted = is_chart(parsed.source)
    return base_source(parsed.params.get("base", DEFAULT_BASE)) if charted else parsed.source


class ChartOverBot(Record):
    """How to call a chart's base. The `Rulebook` and the base's parameters follow."""

    act_address: int
    buy_address: int
    trusted: bool
    copied_words: int  # of the parameters, if the base needs a copy that it may change
    memory_size: int
    rulebook: Span
    params: Span


rulebook_of = span_reader(ChartOverBot, "rulebook", Rulebook)
base_params_of = span_reader(ChartOverBot, "params", float)
spare_view = scratch(ViewRecord, 1)


@kernel(separate=True)
def play_chart(view: ViewRecord, chart: ChartOverBot, memory: Array[float]) -> int:
    """Follow the rules, or else call the base as the loop would have called it."""
    code = follow_rules(view, rulebook_of(chart)[0])
    if code != NO_RULE:
        return code
    address = chart.buy_address if view.offer else chart.act_address
    base_memory = part(memory, OWN_MEMORY + chart.copied_words, chart.memory_size)
    if chart.trusted:
        return call_bot(address, view, base_params_of(chart), base_memory, True)
    params, shown = part(memory, OWN_MEMORY, chart.copied_words), spare_view()[0]
    if memory[0] == 0:
        memory[0] = 1
        copy_bytes(params, base_params_of(chart), 8 * chart.copied_words)
    copy_view(shown, view)
    code = call_bot(address, shown, params, base_memory, True)
    view.seat_rng.state = shown.seat_rng.state
    return code


class ChartBot(CompiledBot):
    """A chart over a compiled bot or a policy, which is itself a compiled bot.

    It counts as trusted, so all its seats share one copy of the rules, where they add up their
    counts. `base` is the base's `Player`, whose parameters are already set.
    """

    def __init__(self, chart: Chart, base: Any) -> None:
        super().__init__(cast(Any, play_chart), 0, {})
        self.chart, self.base, self.params_dtype = chart, base, dtype_of(ChartOverBot)
        copied = 0 if base.bot.trusted else len(base.bot.pack(base.params)) // 8
        self.memory = OWN_MEMORY + copied + base.bot.memory

    def pack(self, params: Mapping[str, Any]) -> bytes:
        """Return the rules, with the address that the base has in this process."""
        base, words = self.base.kernel_bot(), self.chart.new_words()
        size = len(base.params) // 8
        block = new_block(ChartOverBot, 1, rulebook=(int, len(words)), params=(int, size))
        head, block["rulebook"] = block["head"], words
        block["params"] = np.frombuffer(base.params, np.int64)
        head["act_address"], head["buy_address"] = base.address, base.buy_address
        head["trusted"], head["copied_words"] = base.trusted, base.copied_words
        head["memory_size"] = base.memory
        return bytes(block.tobytes())

    def rulebook_in(self, params: Any) -> Any:
        """Return the `Rulebook` in some 64-bit words that start with the result of `pack`."""
        head = np.frombuffer(params, self.params_dtype, count=1)[0]
        return params[head["rulebook"]["offset"] // 8 :]

    @property
    def code(self) -> tuple[Any, Any]:
        code = prepare(play_chart)
        return code, code if self.base.bot.buy_function else None

    def __eq__(self, other: object) -> bool:
        same_chart = isinstance(other, ChartBot) and self.chart == other.chart
        return same_chart and self.base.bot == cast(ChartBot, other).base.bot

    def __hash__(self) -> int:
        return hash(self.chart)

    def __reduce__(self) -> tuple[Any, ...]:
        return ChartBot, (self.chart, self.base)

    def __repr__(self) -> str:
        return f"<chart over {self.base.name}>"
