"""Builds the page of one entrant's feedback: its result, its hands and its faults."""

from dataclasses import replace

from pydantic import TypeAdapter

from arena.jobs.results.league_result import Standing
from arena.jobs.results.result import AgentResult
from arena.jobs.results.shared_folder import SharedFolder
from arena.reporting.html.faults import fault_blocks
from arena.reporting.html.page import Block, Page, Section, score_text
from arena.reporting.html.replayer import replayer_of
from arena.reporting.html.run import unfinished
from arena.reporting.narration import format_name
from arena.review.excerpts import replays_for_report
from arena.review.replay import TournamentReplay
from arena.statistics.units import unit_of
from arena.wording import ordinal

MAX_HANDS = 1000


def _from_own_seat(told: TournamentReplay, folder: SharedFolder) -> TournamentReplay:
    own = (player for player in told.hands[0].players if told.players[player].bot == folder.bot)
    # Hands at other tables, or after it went out, do not count as left out.
    whole = told.course.hands and told.hands[0].number == 1
    cut = not (whole and folder.shows_playing(told.tournament))
    return replace(told, viewer=next(own), cut=cut)


def team_page(folder: SharedFolder, name: str) -> Page:
    """Return the page for the bot to which the folder is shown."""
    unit = unit_of(folder.structure.settings.format)
    kind = Standing if folder.command == "league" else AgentResult
    figures = next(each for each in folder.figures["agents"] if each["name"] == name)
    bot = TypeAdapter(kind).validate_python(figures)
    answer = f"{name} made {score_text(unit.score(bot), unit)}."
    if name in folder.cannot_play:
        answer = f"{name} sat out: {folder.cannot_play[name]}"
    facts = {"Entries": f"{bot.entries:,}", "Hands": f"{bot.hands:,}", "Faults": f"{bot.faults:,}"}
    if isinstance(bot, Standing):
        facts = {"Rank": f"{ordinal(bot.rank)} of {len(folder.names):,}", **facts}
    replays = [_from_own_seat(told, folder) for told in replays_for_report(folder, MAX_HANDS)]
    replay: Block = replayer_of(replays) if replays else "The organiser kept none of its hands."
    faults = fault_blocks(folder, [bot], replays) if bot.faults else ["It had no faults."]
    notices = unfinished(folder, folder.command)
    if bot.sat_out_from is not None and name not in folder.cannot_play:
        notices.append(
            f"Its faults made it sit out from tournament {bot.sat_out_from:,}. The house checked "
            "or folded for it wherever it did not play."
        )
    return Page(
        f"{name} \N{MIDDLE DOT} {format_name(folder.structure)}",
        answer,
        notices=notices,
        facts=facts,
        sections=[Section("Replay", [replay]), Section("Faults", faults)],
    )
