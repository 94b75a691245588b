"""Builds the report of an imported folder."""

import sys
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate

from arena.jobs.results.reader import reading
from arena.reporting.html.leaks import leaks_section
from arena.reporting.html.page import Block, Chart, Page, Section, counted, score_text, typeset
from arena.reporting.html.replayer import replayer_of
from arena.reporting.imported_tables import (
    amount_text,
    sessions_table,
    skipped_table,
    stats_tables,
    winnings_tables,
)
from arena.review.imported.folder import CHIPS, ICM, ImportedFolder, ImportedSession, ImportResult
from arena.review.imported.tracker import Tracker
from arena.review.imported.winnings import Gain, gains_in
from arena.review.leaks.find import leaks as find_leaks
from arena.review.leaks.result import LeakReport
from arena.review.leaks.saved import cited_hands, saved_leaks
from arena.review.replay import TournamentReplay, session_replay
from arena.statistics.units import BB_PER_100

MAX_ROWS = 500  # of sessions, and of skipped hands
MAX_POINTS = 500  # in a line

Kind = tuple[str, bool, str]  # a hero, whether it is in tournaments, and the unit


def _answer(result: ImportResult) -> tuple[str, str]:
    """Return the page's headline, and the sentence under it."""
    if not result.winnings:
        return f"{counted(result.imported, 'hand')} were imported.", ""
    row = result.winnings[0]
    unit = {CHIPS: "chips", ICM: "in prize money, by ICM,"}.get(row.unit, f"({row.unit})")
    won, adjusted = (typeset(amount_text(x, row.unit)) for x in (row.won, row.adjusted))
    rate = score_text(BB_PER_100.score(row, adjusted=True), BB_PER_100)
    return (
        f"{row.player} is {won} {unit} after {counted(row.hands, f'{row.format} hand')}.",
        f"With all-ins at their expectation that is {adjusted}. In big blinds, it is {rate}.",
    )


def _winnings_chart(gains: dict[Kind, list[Gain]]) -> list[Block]:
    views = {}
    for (hero, in_tournaments, unit), own in sorted(gains.items(), key=lambda x: -len(x[1])):
        # Blinds rise through a tournament, so its chips are added up as big blinds.
        fields = ("big_blinds", "adjusted_big_blinds") if unit == CHIPS else ("won", "adjusted")
        x = [*range(0, len(own), -(-len(own) // MAX_POINTS)), len(own)]
        series = []
        for name, field in zip(("Won", "All-in adjusted"), fields, strict=True):
            totals = [0, *accumulate(getattr(gain, field) for gain in own)]
            series.append({"name": name, "y": [round(totals[hands], 2) for hands in x]})
        label = "Big blinds" if unit == CHIPS else unit
        look = {"xLabel": "Hands", "yLabel": label, "style": "+", "baseline": 0, "legend": True}
        title = f"{hero}, {'tournaments' if in_tournaments else 'cash'}, {label}"
        views[title] = {"type": "lines", "x": x, "series": series, **look}
    return [Chart("Cumulative winnings", views)] if views else []


def _replays(
    folder: ImportedFolder, most_hands: int, leaks: list[LeakReport]
) -> list[TournamentReplay]:
    """Replay the latest sessions, up to `most_hands`, and each hand that the page links to."""
    linked: dict[int, set[int]] = defaultdict(set)  # by session
    for report in leaks:
        for cited in cited_hands(report):
            linked[cited.tournament].add(cited.hand)
    told, room = [], most_hands
    for session in reversed(folder.sessions) if most_hands else ():
        if room or session.number in linked:
            hands, own = folder.hands(session), linked.get(session.number, ())
            chosen = [x for x in hands if x.number > len(hands) - room or x.number in own]
            each = session_replay(folder, session, hands, chosen, with_course=room > 0)
            names = [player.name for player in each.players]
            told.append(replace(each, viewer=names.index(session.hero) if session.hero else None))
            room = max(room - len(hands), 0)
    return told[::-1]


def _replay_blocks(result: ImportResult, replays: list[TournamentReplay]) -> list[Block]:
    blocks: list[Block] = [replayer_of(replays)] if replays else []
    if (shown := sum(len(each.hands) for each in replays)) < result.imported:
        blocks.append(
            f"This page holds {shown:,} of the {result.imported:,} hands. With the folder, "
            "arena replay FOLDER --tournament N --browser shows any of them."
        )
    return blocks


def _kind(session: ImportedSession) -> Kind:
    return session.hero or "", bool(session.tournament), session.unit


def imported_page(folder: ImportedFolder, max_hands: int) -> Page:
    """Return the page of an imported folder, with up to `max_hands` in its replayer."""
    result, tracker = folder.result, Tracker(folder.result.regulars)
    gains: dict[Kind, list[Gain]] = defaultdict(list)
    for session in folder.sessions:
        with reading(folder.file_of(session)):
            for hand in (hands := folder.hands(session)):
                tracker.add(hand)
            if session.hero:
                gains[_kind(session)] += gains_in(hands, session.hero, folder.payouts_of(session))
    leaks = saved_leaks(folder.path)
    if not leaks and result.hero:
        leaks = [find_leaks(folder.path, progress=sys.stderr.isatty())]
    replays = _replays(folder, max_hands, leaks)
    tournaments = sum(bool(session.tournament) for session in folder.sessions)
    counts = {
        "Hands": result.imported,
        "Tournaments": tournaments,
        "Cash sittings": len(folder.sessions) - tournaments,
        "Skipped": len(result.skipped),
    }
    sessions, skipped = folder.sessions[-MAX_ROWS:], result.skipped[:MAX_ROWS]
    more = [f"import.json lists all, and this table {MAX_ROWS}."]
    winnings = [*winnings_tables(result.winnings), *_winnings_chart(gains), *result.notes]
    sections = [
        Section("Winnings", winnings),
        Section("Style", stats_tables(tracker.stats(), result.hero)),
        Section("Sessions", [sessions_table(sessions), *more * (sessions != folder.sessions)]),
        leaks_section(leaks, replays),
        Section("Replay", _replay_blocks(result, replays)),
    ]
    if skipped:
        sections += [
            Section("Skipped", [skipped_table(skipped), *more * (skipped != result.skipped)])
        ]
    sites = " and ".join(sorted({session.site for session in folder.sessions}))
    facts = {name: f"{count:,}" for name, count in counts.items() if count}
    return Page(f"Hands from {sites}", *_answer(result), facts=facts, sections=sections)
