"""What rendering shows: the table as the learner to act sees it, or the result."""

from dataclasses import dataclass

import numpy as np

from arena.bot.card import Card
from arena.bot.view import Move, View
from arena.envs.episodes import Episodes
from arena.envs.kernel.state import LEARNER, TURN

RESULTS_SHOWN = 10
MOVES_SHOWN = 12


@dataclass(frozen=True)
class SceneSeat:
    number: int
    name: str
    stack: int
    cards: tuple[Card, ...]  # those that can be seen
    note: str
    has_button: bool
    to_act: bool


@dataclass(frozen=True)
class Scene:
    title: str
    lines: list[str]
    size: int = 0  # of the table
    seats: tuple[SceneSeat, ...] = ()
    board: tuple[Card, ...] = ()
    pot: int = 0

    def text(self) -> str:
        rows = [self.title]
        if self.seats:
            rows.append(f"Pot {self.pot:,}  {_spaced(self.board)}".rstrip())
        width = max((len(seat.name) for seat in self.seats), default=0)
        for seat in self.seats:
            marks = (">" if seat.to_act else " ") + ("D" if seat.has_button else " ")
            row = f"{marks} {seat.name:<{width}} {seat.stack:>9,}  {seat.note:<12}"
            rows.append(f"{row} {_spaced(seat.cards)}".rstrip())
        return "\n".join(rows + self.lines)


def _spaced(cards: tuple[Card, ...]) -> str:
    return " ".join(map(str, cards))


def _name(episodes: Episodes, env: int, player: int) -> str:
    if not episodes.alone and player < episodes.learners:
        return f"player_{player}"
    return f"{episodes.driver.players[episodes.entries(env)['agent'][player]].name} #{player}"


def _note(view: View, seat: int) -> str:
    if view.folded[seat]:
        return "folded"
    bet = f" {view.bets[seat]:,}" if view.bets[seat] else ""
    return f"all in{bet}" if view.stacks[seat] == 0 else bet and f"bet{bet}"


def _told(move: Move, name: str) -> str:
    kind = "raise to" if move.kind == "raise" else move.kind
    return f"{name}: {kind} {move.amount:,}" if move.amount or kind == "draw" else f"{name}: {kind}"


def _result(episodes: Episodes, env: int) -> Scene:
    entries = episodes.entries(env)
    finished = entries["place"] > 0
    if episodes.alone:
        finished &= entries["agent"] == LEARNER
    players = sorted(np.flatnonzero(finished).tolist(), key=lambda player: entries["place"][player])
    lines = [
        f"{_name(episodes, env, player)}: place {entries['place'][player]}, "
        f"prize {entries['prize'][player] / 100:,.2f}"
        for player in players[:RESULTS_SHOWN]
    ]
    return Scene("Finished", lines)


def scene_of(episodes: Episodes, env: int) -> Scene:
    episodes.require_reset()
    if episodes.states[env] != TURN:
        return _result(episodes, env)
    view = episodes.view(env, int(episodes.players[env]))
    names = {
        s: _name(episodes, env, player) for s, player in enumerate(view.players) if player >= 0
    }
    seats = tuple(
        SceneSeat(
            number=seat,
            name=name,
            stack=view.stacks[seat],
            cards=(view.hole if seat == view.seat else ()) + view.up_cards[seat],
            note=_note(view, seat),
            has_button=seat == view.button,
            to_act=seat == view.seat,
        )
        for seat, name in names.items()
    )
    stakes = (
        f"{view.small_blind:,}/{view.big_blind:,}" if view.small_blind else f"{view.big_blind:,}"
    )
    ante = f" ante {view.ante:,}" if view.ante else ""
    title = (
        f"Hand {view.hand_number}, {view.game} {stakes}{ante}, {view.players_left:,} players left"
    )
    moves = [_told(move, names[move.seat]) for move in view.history[-MOVES_SHOWN:]]
    return Scene(title, moves, view.seats, seats, view.board, view.pot)
