"""Builds the report of a run or a league."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pydantic import TypeAdapter

from arena.jobs.results.league_result import Standing
from arena.jobs.results.reader import ResultFolder
from arena.jobs.results.result import AgentResult
from arena.reporting.html import charts
from arena.reporting.html.faults import fault_blocks
from arena.reporting.html.leaks import leaks_section
from arena.reporting.html.page import Block, Page, Section, counted, score_text
from arena.reporting.html.replayer import replayer_of
from arena.reporting.html.reproduce import play_words, reproduce_section
from arena.reporting.league_tables import close_calls, matrix_tables, nash_tables, reuse_text
from arena.reporting.narration import format_name
from arena.reporting.result_tables import (
    MAX_CHARTED,
    MAX_IN_DETAIL,
    Bots,
    luck_tables,
    ranked,
    rule_tables,
    standings_table,
    tracker_tables,
)
from arena.review.excerpts import replays_for_report
from arena.review.leaks.saved import saved_leaks
from arena.review.opening_ranges import openings_of
from arena.review.replay import TournamentReplay
from arena.review.trends import trends_of
from arena.statistics.units import Unit, unit_of

Replays = list[TournamentReplay]

ENDINGS = {
    "running": "has not finished: it is still playing, or it was killed",
    "interrupted": "was interrupted",
    "stopped": "was stopped by a bot's fault",
}


def unfinished(folder: ResultFolder, what: str, of: str = "of") -> list[str]:
    """Return a notice of how far the job got, or no notice if it finished."""
    if folder.status == "finished":
        return []
    played, planned = folder.figures["tournaments"], counted(folder.planned, "tournament")
    return [f"This {what} {ENDINGS[folder.status]}. It got through {played:,} {of} {planned}."]


def _is_clear(first: AgentResult, second: AgentResult, unit: Unit) -> bool:
    """Return whether the first bot is surely better than the second.

    Intervals that do not overlap are clear however the two results are correlated.
    """
    if isinstance(first, Standing):
        return bool(first.clear_of_next)
    low, high = unit.score(first)[1], unit.score(second)[2]
    return low is not None and high is not None and low > high


def _answer(bots: Bots, unit: Unit, finished: bool) -> tuple[str, str]:
    """Return the page's headline, and the sentence under it."""
    if not bots:
        return "There are no results yet.", ""
    best = bots[0]
    claim = score_text(unit.score(best), unit)
    if len(bots) == 1:
        return f"{best.name} played only itself, and made {claim}.", ""
    second = f"{bots[1].name}, with {score_text(unit.score(bots[1]), unit)}"
    verb = "did best" if finished else "leads"
    if _is_clear(best, bots[1], unit):
        return f"{best.name} {verb}, with {claim}.", f"It is clear of the next, {second}."
    return (
        f"{best.name} {verb}, with {claim}, but is not clear of {bots[1].name}.",
        f"Next is {second}. It would take more play to be sure of their order.",
    )


def _replay_blocks(folder: ResultFolder, replays: Replays) -> list[Block]:
    others = "With the result folder, arena replay FOLDER --tournament N --browser shows any."
    if folder.is_shared:
        others = "A card that was never shown stays face down."
    if not replays:
        return ["No hands are in this page." + f" {others}" * (not folder.is_shared)]
    whole = sum(not told.cut for told in replays)
    if whole == folder.figures["tournaments"]:
        return [replayer_of(replays)]
    held = f"{whole:,} of the {folder.figures['tournaments']:,} played in full"
    held += f", and some hands of {len(replays) - whole:,}" * (whole < len(replays))
    return [replayer_of(replays), f"This page holds {held}. {others}"]


def review_sections(folder: ResultFolder, max_hands: int) -> tuple[list[Section], Replays]:
    """Return the sections on leaks and with the replayer, and the replayer's tournaments."""
    # Leaks name a player's hidden cards, and are counted from them.
    leaks = [] if folder.is_shared else saved_leaks(folder.path)
    replays = replays_for_report(folder, max_hands, leaks)
    sections = [] if folder.is_shared else [leaks_section(leaks, replays)]
    return [*sections, Section("Replay", _replay_blocks(folder, replays))], replays


def _league_standings(folder: ResultFolder) -> list[Standing]:
    """Return all of a league's bots by rank, with any that has not played; or else none."""
    agents = folder.figures["agents"] if folder.command == "league" else []
    return TypeAdapter(list[Standing]).validate_python(agents)


def _standings(folder: ResultFolder, bots: Bots, unit: Unit) -> list[Block]:
    league = _league_standings(folder)
    return [
        standings_table(bots, unit),
        *([" ".join(close_calls(league))] if league else []),
        *luck_tables(bots, unit),
        *nash_tables(bots, unit),
    ]


def _notices(folder: ResultFolder, bots: Bots) -> list[str]:
    """Return what a reader must know before trusting the standings."""
    notices = unfinished(folder, "league" if folder.command == "league" else "run")
    if out := [bot.name for bot in bots if bot.sat_out_from is not None]:
        who = ", ".join(out) if len(out) <= MAX_IN_DETAIL else counted(len(out), "bot")
        notices.append(
            f"Sat out some or all of the play: {who}. The house checks or folds for such a bot, "
            "which still pays its buy-ins. The section on faults says why."
        )
    if reused := folder.figures.get("reused"):
        notices.append(reuse_text(reused))
    return notices


def _sections(folder: ResultFolder, bots: Bots, max_hands: int) -> list[Section]:
    structure, drawn = folder.structure, bots[:MAX_CHARTED]
    unit = unit_of(structure.settings.format)
    charted, league = [bot.name for bot in drawn], _league_standings(folder)
    with ThreadPoolExecutor(1) as pool:  # reading and adding up can go on while the engine loads
        pending = pool.submit(trends_of, folder, charted)
        (review, replays), trends = review_sections(folder, max_hands), pending.result()
    cut = [f"The charts show the top {len(drawn)} bots."] * (len(drawn) < len(bots))
    results = [
        *charts.places_chart(drawn, structure),
        *charts.winnings_chart(trends, structure, unit),
        *charts.equity_chart(drawn, structure),
    ]
    head_to_head = charts.head_to_head_chart(drawn, trends, structure, unit)
    matrices = matrix_tables(league, trends.head_to_head, unit) if league else []
    style = [*charts.style_chart(drawn), *charts.ranges_chart(drawn, openings_of(folder))]
    return [
        Section("Standings", [*_standings(folder, bots, unit), *cut]),
        Section("Results", results),
        Section("Head to head", [*head_to_head, *charts.rank_chart(drawn), *matrices]),
        Section("Style", [*style, *tracker_tables(bots), *rule_tables(bots)]),
        *review,
        Section("Faults", fault_blocks(folder, bots, replays)),
    ]


def run_page(folder: ResultFolder, max_hands: int) -> Page:
    """Return the page of a run or a league, with up to `max_hands` in its replayer."""
    figures, unit = folder.figures, unit_of(folder.structure.settings.format)
    league = folder.command == "league"
    kind: Any = list[Standing] if league else list[AgentResult]
    bots = ranked(TypeAdapter(kind).validate_python(figures["agents"]), unit)
    facts = {
        unit.games.capitalize(): f"{figures['tournaments']:,}",
        "Hands": f"{figures['hands']:,}",
        "Bots": f"{len(folder.names):,}",
    }
    if not folder.structure.settings.is_cash:
        facts["Prize money"] = f"{figures['prize_pool']:,.0f}"
    if league:
        facts["Played in"] = f"{figures['play_seconds']:,.1f} s"
    words = None if folder.command == "play" else play_words(folder)
    sections = _sections(folder, bots, max_hands) if bots else []
    return Page(
        f"{'League: ' * league}{format_name(folder.structure)}",
        *_answer(bots, unit, folder.status == "finished"),
        notices=_notices(folder, bots),
        facts=facts,
        sections=[*sections, reproduce_section(folder, words)],
        bots=[bot.name for bot in bots[:MAX_CHARTED]],
    )
