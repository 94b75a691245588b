"""From a spot as a player describes it to the view of the seat that must decide."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from arena.bot.action import Action
from arena.bot.card import Card, spell
from arena.bot.view import View
from arena.calculators.icm import typed_amounts
from arena.charts.cells import STREET_NAMES
from arena.charts.situation import POSITIONS, STUD, seat_positions, seats_named
from arena.config.arguments import read_argument, read_int, refused
from arena.config.games import GamePlan
from arena.config.load import Config
from arena.config.numerals import exact_number
from arena.config.settings import read_stacks
from arena.config.structure import MID_GAME, Structure, load_structure
from arena.config.values import plain
from arena.errors import InputError, brief
from arena.search.action_values import offered_actions
from arena.search.hand_state import HandState
from arena.search.node import CHANCE
from arena.search.spot_cards import SpotCards, check_cards, parse_cards, stud_name

Amounts = str | Iterable[float]

_BIG_BLINDS = re.compile(r"\s*bbs?\b", re.IGNORECASE)
_DRAW = re.compile(
    r"(?:stands? )?pat|(?:draws?|discards?) (?:(?P<count>\d)(?: cards?)?|(?P<cards>.+))", re.I
)
_BETWEEN_ACTIONS = re.compile(r"[;|\n]|(?<!\d)[,/]|[,/](?!\d)")  # not in 1,200 or 1/2 pot


def _in_big_blinds(stacks: Amounts) -> list[float]:
    """Return the stacks of text such as `12bb,8bb`, or [] if they are in chips."""
    if not isinstance(stacks, str) or not _BIG_BLINDS.search(stacks):
        return []
    *items, rest = _BIG_BLINDS.split(stacks)
    numbers = [exact_number(item.strip(",; ")) for item in items]
    if rest.strip(",; ") or not all(numbers) or any("," in item.strip(",; ") for item in items):
        raise refused("stacks", stacks, "give all in chips, or all as in 12bb,7.5bb,20bb")
    return [float(number or 0) for number in numbers]


def read_table(
    config: Config,
    settings: Mapping[str, Any] | None,
    stacks: Amounts,
    level: int | str | None,
    blinds: str | None,
    payouts: Amounts | None,
) -> tuple[Structure, list[int], int]:
    """Return a spot's structure, its stacks in chips, and its level counted from 0."""
    depths = _in_big_blinds(stacks)
    chips = [] if depths else read_argument("stacks", stacks, read_stacks)
    players, changes = len(depths or chips), dict(settings or {})
    if blinds is not None and level is not None:
        raise InputError("give the level or the blinds, not both")
    changes |= {} if blinds is None else {"levels": [blinds]}
    given = load_structure(config, changes).settings
    if payouts is not None:
        if given.is_cash:
            raise refused("payouts", payouts, "a cash game has none")
        prizes = typed_amounts("payouts", payouts) if isinstance(payouts, str) else list(payouts)
        seats = max(given.seats, players)
        changes |= {"prizes": prizes[:players], "seats": seats, "entrants": seats}
    structure = load_structure(config, changes | dict.fromkeys(MID_GAME))
    if structure.settings.openers != "anyone":
        raise InputError("a spot cannot describe a game with openers; use arena.HandState")
    if players > (most := min(structure.settings.seats, structure.entrants)):
        raise InputError(
            f"there are {players} stacks, and this config's table has {most} players; "
            "give the payouts, or choose a config with more seats"
        )
    if players <= structure.stop_at:
        raise InputError(
            f"there are {players} stacks, and this config is over when {structure.stop_at} are "
            "left; give the payouts, as in 100,100 for two equal tickets"
        )
    last = len(structure.schedule.hands)
    number = read_int("level", level, 1, last, given.start_level or 1) - 1
    big_blind = structure.schedule.stakes[number][0].big_blind
    return structure, chips or [max(round(depth * big_blind), 1) for depth in depths], number


def split_actions(actions: str | Iterable[str]) -> list[str]:
    """Split text such as `raise 1,200, call / check` into actions."""
    listed = _BETWEEN_ACTIONS.split(actions) if isinstance(actions, str) else map(str, actions)
    return [text.strip() for text in listed if text.strip()]


def seat_names(view: View) -> dict[int, str]:
    """Return what a spot calls each seat: its position, or in stud its number."""
    return {
        seat: stud_name(seat) if position == POSITIONS[STUD] else position
        for seat, position in seat_positions(view).items()
    }


def seats_called(view: View, word: str) -> list[int]:
    """Return the seats that a position, or the name of a seat in stud, stands for."""
    if seat_positions(view)[view.seat] != POSITIONS[STUD]:
        return seats_named(view, word)
    names = seat_names(view)
    if seats := [seat for seat, name in names.items() if plain(name) == plain(word)]:
        return seats
    raise InputError(f"stud has no positions; the players are {', '.join(names.values())}")


def _without_player(text: str, view: View) -> str:
    """Return an action without the position that may start it, which must be the one to act."""
    words = text.split()
    for length in (3, 2, 1):  # as in "under the gun", "small blind" and "CO"
        try:
            seats = seats_called(view, " ".join(words[:length]))
        except InputError:
            continue
        if view.seat not in seats:
            raise InputError("it is not that position's turn; list every action, folds too")
        return " ".join(words[length:])
    return text


def may_fold(view: View) -> bool:
    """Say whether a player faces a bet and can give up, which stud's bring-in cannot."""
    return Action.fold() in offered_actions(view)


def _read_draw(text: str) -> tuple[int, list[Card]]:
    """Return how many cards a draw takes, and the discards if it names them."""
    found = _DRAW.fullmatch(" ".join(text.split()))
    if not found:
        raise InputError(f"{brief(text)} is not a draw; write draw 2, discard 7c 2d or stand pat")
    named = parse_cards("discards", found["cards"] or "")
    return int(found["count"] or len(named)), named


class _Draw(NamedTuple):
    """One player's draw. `number` is its place among the actions."""

    number: int
    seat: int
    size: int
    discards: list[Card]  # empty unless they were named


class _Replay:
    """Plays a spot's actions, dealing the hole cards to one seat and any others to the rest."""

    def __init__(self, state: HandState, plan: GamePlan, seat: int, cards: SpotCards) -> None:
        self.state, self.plan, self.seat, self.board = state.clone(), plan, seat, cards.board
        self.hole_to_come, self.board_to_come = list(cards.hole), list(cards.board)
        self.up_to_come = {number: list(shown) for number, shown in enumerate(cards.up)}
        self.known = {*cards.hole, *cards.board, *(card for shown in cards.up for card in shown)}
        self.dealt: Counter[tuple[int, int]] = Counter()  # cards, by street and seat
        self.draws: list[_Draw] = []

    def _card_for(self, seat: int, street: int) -> Card:
        """Return a player's next card. A street's face-down cards come before its up cards."""
        self.dealt[street, seat] += 1
        deals = self.plan.streets[street]
        if deals.up and self.dealt[street, seat] > deals.down:
            if not self.up_to_come.get(seat):
                raise InputError(
                    f"the actions reach betting round {street + 1}, so {stud_name(seat)} needs "
                    "another up card"
                )
            return self.up_to_come[seat].pop(0)
        if seat == self.seat and self.hole_to_come:
            return self.hole_to_come.pop(0)
        spare: list[Card] = [card for card in self.state.actions() if card not in self.known]
        if not spare:
            raise InputError("the actions use up the deck, which a spot cannot describe")
        return spare[0]

    def _next_card(self) -> Card:
        street = self.state.view(0).street
        if self.state.dealing_to is not None:
            return self._card_for(self.state.dealing_to, street)
        if not self.board_to_come:
            name = STREET_NAMES[street] if street < len(STREET_NAMES) else "next street"
            raise InputError(
                f"the actions reach the {name}, so the board needs more than "
                f"{len(self.board)} cards"
            )
        return self.board_to_come.pop(0)

    def _next_view(self, played: list[str]) -> View:
        """Deal until somebody must act, and return that player's view."""
        if not _has_decision_left(self.state):
            when = f"after action {len(played)}, {brief(played[-1])}" if played else "in this hand"
            raise InputError(
                f"nobody has a decision {when}; list only the actions that come before your own"
            )
        while self.state.to_act == CHANCE:
            self.state.apply(self._next_card())
        return self.state.view()

    def _action(self, number: int, text: str, view: View) -> Action:
        if not view.drawing:
            action = Action.parse(text, view)
            if action == Action.fold() and view.to_call and not may_fold(view):
                raise InputError("the bring-in cannot fold; start with bring-in or complete")
            return action
        size, named = _read_draw(text)
        if size > (most := min(view.max_discards, len(view.hole))):
            raise InputError(f"{brief(text)} cannot be played: the most to draw is {most}")
        self.draws.append(_Draw(number, view.seat, size, named))
        return Action.discard(named if named and set(named) <= set(view.hole) else view.hole[:size])

    def play(self, actions: list[str]) -> View:
        """Play the actions, and return the view of whoever is next."""
        for number, text in enumerate(actions, 1):
            view = self._next_view(actions[: number - 1])
            try:
                self.state.apply(self._action(number, _without_player(text, view), view))
            except InputError as error:
                player = seat_names(view)[view.seat]
                raise InputError(f"action {number}, by {player}: {error}") from None
        view = self._next_view(actions)
        if self.board_to_come:
            raise InputError(
                f"the board has {len(self.board)} cards, but the actions stop when "
                f"{len(view.board)} are out, so {self.board_to_come[0]} has not come; "
                "list every action from the start of the hand"
            )
        for seat, left in self.up_to_come.items():
            if left:
                raise InputError(
                    f"{stud_name(seat)} has not been dealt {left[0]} by the end of the actions; "
                    "list every action from the start of the hand"
                )
        return view


def _has_decision_left(state: HandState) -> bool:
    state = state.clone()
    while state.to_act == CHANCE:
        state.apply(state.actions()[0])
    return state.to_act is not None


def _discards_of(seat: int, draws: list[_Draw]) -> list[Card]:
    """Return the cards that the player threw away. No opponent can hold them, so they matter."""
    own = [draw for draw in draws if draw.seat == seat]
    for draw in own:
        if len(draw.discards) < draw.size:
            raise InputError(
                f"action {draw.number} is your own draw, so name the cards, as in discard 7c 2d"
            )
    return [card for draw in own for card in draw.discards]


def view_of_spot(
    structure: Structure,
    stacks: list[int],
    level: int,
    cards: SpotCards,
    actions: str | Iterable[str],
) -> View:
    """Return the view of the player whose turn it is after the actions."""
    moves = split_actions(actions)
    has_blinds = structure.variants[0].blinds in ("standard", "blind-opening")
    # The stacks are in order of play, so any blinds are last, and the button is before them.
    button = max(len(stacks) - 3, 0) if has_blinds else len(stacks) - 1
    start = HandState(structure.settings, stacks=stacks, level=level, button=button, seed=0)
    # No hidden card decides whose turn it is, so a first playing finds the player's seat.
    plan = structure.variants[0].plan
    trial = _Replay(start, plan, 0, cards._replace(hole=[]))
    view = trial.play(moves)
    if len(cards.hole) != len(view.hole):
        raise refused("hole", spell(cards.hole), f"must be {len(view.hole)} cards in this spot")
    discards = _discards_of(view.seat, trial.draws)
    check_cards(structure, cards, discards)
    dealt = cards._replace(hole=[*discards, *cards.hole])
    return _Replay(start, plan, view.seat, dealt).play(moves)
