"""Tournaments as the replayer reads them. Every stack, bet and pot in it comes from the engine."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.history.steps import HandStep, HandSteps
from arena.jobs.results.reader import ResultFolder
from arena.reporting.html.page import Page, Replayer, Section, counted
from arena.reporting.narration import format_name, highlight_text, phrase, provenance, stakes_text
from arena.review.replay import TournamentReplay, kept_record
from arena.wording import ordinal

MAX_LINES = 10  # in the chart of chips: those who finish best
MAX_TOURNAMENTS = 1000  # that are considered for a report
MAX_BYTES = 8 * 2**20  # of one tournament's hands that a report reads


class _Words(dict[str, int]):
    """Numbers each distinct text, so that the page holds it only once."""

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))


def _step(step: HandStep, words: _Words) -> list[Any]:
    """Pack a step for `unpack` in templates/replayer.js, without empty fields at the end."""
    fields: list[Any] = [words[step.kind], step.player, words[phrase(step)], step.stack]
    fields += [step.total, "".join(step.cards), "".join(step.up), step.pots]
    while len(fields) > 4 and fields[-1] in (None, "", 0):
        fields.pop()
    return fields


def _hand(hand_steps: HandSteps, words: _Words) -> dict[str, Any]:
    same = ("number", "table", "level", "players", "seats", "button", "stacks", "carried")
    return {key: getattr(hand_steps, key) for key in same} | {
        "stakes": words[stakes_text(hand_steps)],
        "steps": [_step(step, words) for step in hand_steps.steps],
    }


def _tournament(told: TournamentReplay, words: _Words) -> dict[str, Any]:
    chip_history, players = told.course, told.players
    seen = {player for hand in told.hands for player in hand.players}
    best = sorted(seen, key=lambda player: (player != told.viewer, players[player].place))
    equity = np.where(np.isnan(chip_history.equity), np.array(None), chip_history.equity.round(2))
    return {
        "number": told.tournament,
        "cut": told.cut,
        "viewer": told.viewer,
        "players": {
            player: {"name": players[player].name, "place": ordinal(players[player].place)}
            for player in best
        },
        "order": best,
        "hands": [_hand(hand_steps, words) for hand_steps in told.hands],
        "rounds": chip_history.hands,
        "lines": [
            {
                "player": p,
                "chips": chip_history.chips[:, p].tolist(),
                "equity": equity[:, p].tolist(),
            }
            for p in best[:MAX_LINES]
        ],
        "highlights": [[h.kind, h.hand, highlight_text(told, h)] for h in told.highlights],
    }


def replayer_of(tournaments: Sequence[TournamentReplay]) -> Replayer:
    words, settings = _Words(), tournaments[0]._structure.settings
    packed = [_tournament(told, words) for told in tournaments]
    table = {"seats": settings.seats, "cash": settings.is_cash}
    return Replayer(table | {"tournaments": packed, "words": list(words)})


def kept_tournaments(folder: ResultFolder, most_hands: int) -> list[TournamentReplay]:
    """Replay as many tournaments as fit: each bot's first with a fault, then the run's first."""
    kept, told = folder.kept(MAX_TOURNAMENTS), list[TournamentReplay]()
    faulty = {f.bot: f.tournament for f in reversed(folder.faults) if f.tournament in kept}
    entries = folder.entries(kept)
    for number in dict.fromkeys([*sorted(faulty.values()), *kept]) if most_hands else ():
        record = kept_record(folder, number, entries[number], kept[number], MAX_BYTES)
        if told and len(record.hands) > most_hands:
            break
        told.append(record.replay(most=most_hands))
        if not (most_hands := most_hands - len(told[-1].hands)):
            break
    return sorted(told, key=lambda each: each.tournament)


def replay_page(told: TournamentReplay) -> Page:
    winners = [player.name for player in told.players if player.place == 1]
    name = f"{'Sitting' if told._structure.settings.is_cash else 'Tournament'} {told.tournament:,}"
    who = winners[0] if len(winners) == 1 else counted(len(winners), "player")
    return Page(
        title=f"{name} \N{MIDDLE DOT} {format_name(told._structure)}",
        answer=f"{who} came first, after {counted(told.course.hands[-2], 'hand')}.",
        notices=[text for text in [provenance(told)] if text],
        sections=[Section("Replay", [replayer_of([told])])],
    )
