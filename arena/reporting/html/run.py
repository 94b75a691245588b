"""The report of a run or a league."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pydantic import TypeAdapter

from arena.jobs.results.league_result import Standing
from arena.jobs.results.reader import ResultFolder
from arena.jobs.results.result import AgentResult
from arena.reporting.html import charts
from arena.reporting.html.charts import Bots
from arena.reporting.html.page import (
    ROI,
    WIN_RATE,
    Block,
    Cell,
    Code,
    Column,
    Interval,
    Page,
    Section,
    Table,
    counted,
    interval_columns,
    intervals_drawing,
    number_column,
    text_column,
)
from arena.reporting.html.replayer import kept_tournaments, replayer_of
from arena.reporting.html.reproduce import play_words, reproduce_section
from arena.reporting.narration import format_name
from arena.reporting.terminal.luck import HEADINGS
from arena.review.opening_ranges import openings_of
from arena.review.replay import TournamentReplay
from arena.review.trends import trends_of
from arena.statistics.tracker import RATES

MAX_CHARTED = 100  # bots
MAX_UNFOLDED = 12  # bots in a table that is not the main one
FAULTS_EACH, MAX_FAULTS = 3, 150  # that are given in full
LONGEST_FAULT = 4000  # characters
ENDINGS = {
    "running": "has not finished: it is still playing, or it was killed",
    "interrupted": "was interrupted",
    "stopped": "was stopped by a bot's fault",
}


def unfinished(folder: ResultFolder, what: str, of: str = "of") -> list[str]:
    """How far it got, unless that was all the way."""
    if folder.status == "finished":
        return []
    played, planned = folder.figures["tournaments"], counted(folder.planned, "tournament")
    return [f"This {what} {ENDINGS[folder.status]}. It got through {played:,} {of} {planned}."]


def _score(bot: AgentResult, cash: bool) -> Interval:
    if cash:
        return bot.bb_per_100, bot.bb_per_100_low, bot.bb_per_100_high
    return bot.roi, bot.roi_low, bot.roi_high


def _adjusted(bot: AgentResult, cash: bool) -> Interval:
    if cash:
        return bot.adjusted_bb_per_100, bot.adjusted_bb_low, bot.adjusted_bb_high
    return bot.adjusted_roi, bot.adjusted_low, bot.adjusted_high


def _is_clear(first: AgentResult, second: AgentResult, cash: bool) -> bool:
    """Intervals that do not overlap are clear however the two results are correlated."""
    if isinstance(first, Standing):
        return bool(first.clear_of_next)
    low, high = _score(first, cash)[1], _score(second, cash)[2]
    return low is not None and high is not None and low > high


def _answer(bots: Bots, cash: bool, finished: bool) -> tuple[str, str]:
    if not bots:
        return "There are no results yet.", ""
    unit, best = WIN_RATE if cash else ROI, bots[0]
    claim = unit.claim(*_score(best, cash))
    if len(bots) == 1:
        return f"{best.name} played only itself, and made {claim}.", ""
    second = f"{bots[1].name}, with {unit.claim(*_score(bots[1], cash))}"
    verb = "did best" if finished else "leads"
    if _is_clear(best, bots[1], cash):
        return f"{best.name} {verb}, with {claim}.", f"It is clear of the next, {second}."
    return (
        f"{best.name} {verb}, with {claim}, but is not clear of {bots[1].name}.",
        f"Next is {second}. It would take more play to be sure of their order.",
    )


def _name_column(bots: Bots, charted: Sequence[str]) -> Column:
    places = {name: place for place, name in enumerate(charted)}
    return Column("Bot", [Cell(bot.name, bot.name, bot=places.get(bot.name)) for bot in bots])


def _league_columns(bots: Sequence[Standing]) -> list[Column]:
    chances = [bot.rank_chances[bot.rank - 1] if bot.rank_chances else None for bot in bots]
    return [
        number_column("This rank", chances, ".0%", "The chance that this is its true rank"),
        number_column("Rating", [b.rating for b in bots], ".0f", "From finishing order, as Elo"),
    ]


def _standings(bots: Bots, charted: Sequence[str], cash: bool) -> list[Block]:
    def column(title: str, key: str, form: str, hint: str = "") -> list[Column]:
        values = [getattr(bot, key) for bot in bots]
        return [number_column(title, values, form, hint)] if any(values) else []

    def table(name: str, intervals: list[Interval], more: list[Column], note: str) -> Table:
        ranks = number_column("#", range(1, len(bots) + 1), "d")
        figures = interval_columns(unit.name, unit, intervals)
        label = f"{unit.name}, with 95% intervals"
        drawing = intervals_drawing(label, unit, charted, intervals[: len(charted)])
        columns = [ranks, _name_column(bots, charted), *figures, *more]
        return Table(name, columns, note, drawing, name != "Standings" and len(bots) > MAX_UNFOLDED)

    unit = WIN_RATE if cash else ROI
    ranked = [bot for bot in bots if isinstance(bot, Standing)]
    more = _league_columns(ranked) if ranked else []
    more += column("In the money", "itm", ".1%") + column("Wins", "wins", ".1%")
    more += [] if ranked else column("Bubble", "bubble", ".1%", "One place short of the money")
    more += column("Bounties", "bounties", ",.2f")
    more += column("Hands", "hands", ",") if cash else column("Entries", "entries", ",")
    more += column("Faults", "faults", ",")
    note = "Big blinds won in 100 hands." if cash else "ROI is profit, as a share of what was paid."
    note += " Click a heading to sort, or a bot's dot to colour it in the charts."
    blocks: list[Block] = [table("Standings", [_score(bot, cash) for bot in bots], more, note)]
    if any(bot.adjusted_roi is not None for bot in bots):
        cut = column("Variance cut", "variance_cut", ",.1f", "Raw variance over adjusted variance")
        note = "The same quantity, measured more sharply by taking out the luck of the cards."
        blocks.append(table("Without luck", [_adjusted(bot, cash) for bot in bots], cut, note))
    if any(bot.mean_multiplier_roi is not None for bot in bots):
        at_mean: list[Interval] = [
            (b.mean_multiplier_roi, b.mean_multiplier_low, b.mean_multiplier_high) for b in bots
        ]
        note = "As if every prize pool had been the mean one. Rare jackpots swamp the raw ROI."
        blocks.append(table("At the mean multiplier", at_mean, [], note))
    return blocks


def _tracker(bots: Bots, charted: Sequence[str]) -> list[Block]:
    tracked = [(bot, bot.stats) for bot in bots if bot.stats]
    columns = [
        _name_column([bot for bot, _ in tracked], charted),
        text_column("Style", [stats.style or "" for _, stats in tracked]),
        *(
            number_column(heading, [stats.lines[0].rates[key] for _, stats in tracked], ".1%")
            for heading, key in zip(HEADINGS, RATES, strict=True)
        ),
    ]
    return (
        [Table("Tracker statistics", columns, folded=len(bots) > MAX_UNFOLDED)] if tracked else []
    )


def _faults(
    folder: ResultFolder, bots: Bots, charted: Sequence[str], told: list[TournamentReplay]
) -> list[Block]:
    if not (faulty := [bot for bot in bots if bot.faults_by_kind or bot.sat_out_from is not None]):
        return ["No bot crashed, ran out of time or acted illegally."] if bots else []
    kinds = sorted({kind for bot in faulty for kind in bot.faults_by_kind})
    columns = [
        _name_column(faulty, charted),
        *(
            number_column(kind.capitalize(), [b.faults_by_kind.get(kind, 0) for b in faulty], ",")
            for kind in kinds
        ),
        number_column("Sat out from", [b.sat_out_from for b in faulty], ",", "A tournament"),
    ]
    note = "After a fault, the house checks or folds for the bot. Each one's first few follow."
    blocks: list[Block] = [Table("Faults by kind", columns, note)]
    hands = {
        (each.tournament, each.hands[h.hand].number, each.players[h.player].bot): h.hand
        for each in told
        for h in each.highlights
        if h.kind == "fault"
    }
    given = Counter[str]()
    for fault in folder.faults:
        given[fault.bot] += 1
        if given[fault.bot] <= FAULTS_EACH and len(blocks) <= MAX_FAULTS:
            hand = f", hand {fault.hand}" if fault.hand else ""
            title = f"{fault.bot}: {fault.kind} in tournament {fault.tournament}{hand}"
            parts = [fault.detail, fault.view and f"It saw {fault.view}"]
            parts += [f"Its standard error ends:\n{fault.stderr}"] * bool(fault.stderr)
            text = "\n\n".join(part[-LONGEST_FAULT:] for part in parts if part)
            index = hands.get((fault.tournament, fault.hand or 0, fault.bot))
            where = None if index is None else (fault.tournament, index)
            blocks.append(Code(title, text, folded=True, hand=where))
    return blocks


def _replays(folder: ResultFolder, told: list[TournamentReplay]) -> list[Block]:
    others = "arena replay FOLDER --tournament N --browser shows any of them."
    if not told:
        return [f"No hands are in this page. With the result folder, {others}"]
    if len(told) == folder.figures["tournaments"]:
        return [replayer_of(told)]
    held = f"{len(told):,} of the {folder.figures['tournaments']:,} played"
    return [replayer_of(told), f"This page holds {held}. With the result folder, {others}"]


def _sections(folder: ResultFolder, bots: Bots, most_hands: int) -> list[Section]:
    structure, cash, drawn = (
        folder.structure,
        folder.structure.settings.is_cash,
        bots[:MAX_CHARTED],
    )
    charted = [bot.name for bot in drawn]
    with ThreadPoolExecutor(1) as pool:  # reading and adding up can go on while the engine loads
        pending = pool.submit(trends_of, folder, charted)
        told, trends = kept_tournaments(folder, most_hands), pending.result()
    cut = [f"The charts show the top {len(drawn)} bots."] * (len(drawn) < len(bots))
    results = [
        *charts.places_chart(drawn, structure),
        *charts.winnings_chart(trends, structure),
        *charts.equity_chart(drawn, structure),
    ]
    meetings = charts.head_to_head_chart(drawn, trends, WIN_RATE if cash else ROI, cash)
    style = [*charts.style_chart(drawn), *charts.ranges_chart(drawn, openings_of(folder))]
    return [
        Section("Standings", [*_standings(bots, charted, cash), *cut]),
        Section("Results", results),
        Section("Head to head", [*meetings, *charts.rank_chart(drawn)]),
        Section("Style", [*style, *_tracker(bots, charted)]),
        Section("Replay", _replays(folder, told)),
        Section("Faults", _faults(folder, bots, charted, told)),
    ]


def run_page(folder: ResultFolder, most_hands: int) -> Page:
    figures, cash = folder.figures, folder.structure.settings.is_cash
    league = folder.command == "league"
    kind: Any = list[Standing] if league else list[AgentResult]
    bots = [bot for bot in TypeAdapter(kind).validate_python(figures["agents"]) if bot.entries]
    bots.sort(key=lambda bot: -(_score(bot, cash)[0] or 0))
    facts = {
        "Sittings" if cash else "Tournaments": f"{figures['tournaments']:,}",
        "Hands": f"{figures['hands']:,}",
        "Bots": f"{len(folder.names):,}",
    }
    if not cash:
        facts["Prize money"] = f"{figures['prize_pool']:,.0f}"
    words = None if folder.command == "play" else play_words(folder)
    sections = _sections(folder, bots, most_hands) if bots else []
    return Page(
        f"{'League: ' * league}{format_name(folder.structure)}",
        *_answer(bots, cash, folder.status == "finished"),
        notices=unfinished(folder, "league" if league else "run"),
        facts=facts,
        sections=[*sections, reproduce_section(folder, words)],
        bots=[bot.name for bot in bots[:MAX_CHARTED]],
    )
