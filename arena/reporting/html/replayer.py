"""Tournaments as the replayer reads them. Every stack, bet and pot in it comes from the engine."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any
from urllib.parse import urlencode

import numpy as np
from numpy.typing import NDArray

from arena.history.finishes import HandFinishes
from arena.history.steps import HandStep, HandSteps
from arena.reporting.html.page import Page, Replayer, Section, counted
from arena.reporting.money import in_money
from arena.reporting.narration import highlight_text, phrase, provenance, replay_title, stakes_text
from arena.review.chip_history import ChipHistory
from arena.review.replay import Entrant, TournamentReplay
from arena.wording import ordinal


class _Words(dict[str, int]):
    """Numbers each distinct text, so that the page holds it only once."""

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))


def _step(step: HandStep, words: _Words) -> list[Any]:
    """Pack a step for `unpack` in templates/steps.js, without empty fields at the end."""
    fields: list[Any] = [words[step.kind], step.player, words[phrase(step)], step.stack]
    fields += [step.total, "".join(step.cards), "".join(step.up), step.pots]
    while len(fields) > 4 and fields[-1] in (None, "", 0):
        fields.pop()
    return fields


def _hand(hand: HandSteps, bounties: HandFinishes | None, words: _Words) -> dict[str, Any]:
    same = ("number", "table", "level", "players", "seats", "button", "stacks", "carried")
    packed = {key: getattr(hand, key) for key in same} | {
        "stakes": words[stakes_text(hand)],
        "steps": [_step(step, words) for step in hand.steps],
        "net": [end - start for start, end in zip(hand.stacks, hand.finishing_stacks, strict=True)],
    }
    if bounties:  # in cents
        packed["bounties"] = bounties.bounties
        packed["knockouts"] = [
            [knockout.victim, share.player, share.paid, share.added]
            for knockout in bounties.knockouts
            for share in knockout.shares
        ]
    return packed


def _line(values: NDArray[Any]) -> list[Any]:
    """Pack a line for `unpackLine` in templates/course.js.

    It is the index of the first known value, and the values from there until they stop changing.
    """
    start = int(np.argmin(np.isnan(values)))
    changes = np.flatnonzero(values[start + 1 :] != values[start:-1])
    kept = values[start : start + 2 + changes.max(initial=-1)].round(2).tolist()
    return [start, [None if math.isnan(value) else value for value in kept]]


def _course(course: ChipHistory, players: Sequence[int]) -> dict[str, Any]:
    chips = course.chips
    return {
        "rounds": course.hands,
        "average": (chips.sum(axis=1) // np.maximum((chips > 0).sum(axis=1), 1)).tolist(),
        "lines": {
            player: {"chips": _line(chips[:, player]), "equity": _line(course.equity[:, player])}
            for player in players
        },
    }


def _place(player: Entrant) -> str:
    return ordinal(player.place) if player.place else ""


def _tournament(told: TournamentReplay, words: _Words) -> dict[str, Any]:
    players, seen = told.players, {player for hand in told.hands for player in hand.players}
    best = sorted(seen, key=lambda player: (players[player].place or math.inf, player))
    # An imported sitting may have thousands of players, who each stay for a hand.
    charted = [p for i, p in enumerate(best) if not told._title or i < 10 or p == told.viewer]
    settings = told._structure.settings
    return {
        "number": told.tournament,
        "table": {"seats": settings.seats, "cash": settings.is_cash},
        "cut": told.cut,
        "viewer": told.viewer,
        "entrants": len(players),
        "players": {
            p: {"name": players[p].name, "bot": players[p].bot, "place": _place(players[p])}
            for p in best
        },
        "order": best,
        "hands": [_hand(*each, words) for each in zip_longest(told.hands, told._bounties)],
        "course": _course(told.course, charted) if told.course.hands else None,
        "highlights": [
            {"kind": h.kind, "hand": h.hand, "text": highlight_text(told, h)}
            | ({} if h.step is None else {"step": h.step, "player": h.player})
            for h in told.highlights
        ],
    }


def replayer_of(tournaments: Sequence[TournamentReplay]) -> Replayer:
    """Return the replayer of some tournaments, each of which has at least one hand."""
    words, structure = _Words(), tournaments[0]._structure
    packed = [_tournament(in_money(told), words) for told in tournaments]
    return Replayer({"tables": structure.tables, "tournaments": packed, "words": list(words)})


def hand_link(tournament: int, hand: HandSteps, player: int, step: int) -> str:
    """Return the link to a step of a hand, as a player saw it. templates/links.js reads it."""
    place = {"tournament": tournament, "hand": hand.number, "table": hand.table}
    return "#" + urlencode(place | {"player": player, "step": step})


def replay_page(told: TournamentReplay) -> Page:
    winners = [player.name for player in told.players if player.place == 1]
    name = f"{'Sitting' if told._structure.settings.is_cash else 'Tournament'} {told.tournament:,}"
    who = winners[0] if len(winners) == 1 else counted(len(winners), "player")
    hands = counted(told.course.hands[-2], "hand")
    return Page(
        title=f"{name} \N{MIDDLE DOT} {replay_title(told)}",
        answer=f"{who} came first, after {hands}." if winners else f"It has {hands}.",
        notices=[text for text in [provenance(told)] if text],
        sections=[Section("Replay", [replayer_of([told])])],
    )
