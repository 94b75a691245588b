"""From a spot as a player describes it to the view of the seat that must decide."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from arena.bot.action import Action
from arena.bot.card import Card, cards_in, split_cards
from arena.bot.view import View
from arena.calculators.icm import typed_amounts
from arena.charts.cells import STREET_NAMES
from arena.charts.situation import read_positions, seat_positions, seats_named
from arena.config.arguments import read_argument, read_int, refused
from arena.config.load import Config
from arena.config.numerals import exact_number
from arena.config.settings import read_stacks
from arena.config.structure import MID_GAME, Structure, load_structure
from arena.errors import InputError, brief
from arena.search.hand_state import HandState
from arena.search.node import CHANCE

Cards = str | Iterable[Card | str]
Amounts = str | Iterable[float]

_BIG_BLINDS = re.compile(r"\s*bbs?\b", re.IGNORECASE)
_DRAW = re.compile(
    r"(?:stands? )?pat|(?:draws?|discards?) (?:(?P<count>\d)(?: cards?)?|(?P<cards>.+))", re.I
)
_BETWEEN_ACTIONS = re.compile(r"[;|\n]|\s/\s|(?<!\d),|,(?!\d)")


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


def _read_cards(name: str, given: Cards) -> list[Card]:
    try:
        words = split_cards(given) if isinstance(given, str) else given
        return [Card.parse(str(word)) for word in words]
    except InputError as error:
        raise refused(name, given, f"{error}; name each card, as in AsJd") from None


def _example_of(hole: Cards) -> Cards:
    """Give suits to a class of hands, such as `AJo`. Any other text is returned as it is."""
    typed = str(hole).strip().upper().replace("10", "T")
    found = re.fullmatch(r"([2-9TJQKA])(?:\1|([2-9TJQKA])([SO]))", typed)
    if not found:
        return hole
    return f"{found[1]}s{found[2] or found[1]}{'s' if found[3] == 'S' else 'd'}"


def _check_cards(structure: Structure, places: Mapping[str, list[Card]]) -> None:
    """Refuse a card that the deck lacks, or that is given twice."""
    deck = cards_in(int(structure.variants[0].rules.deck))
    seen: dict[Card, str] = {}
    for place, card in ((place, card) for place, cards in places.items() for card in cards):
        if card not in deck:
            raise InputError(f"{card} is not in this game's deck")
        if seen.get(card) == place:
            raise InputError(f"{card} is given twice")
        if card in seen:
            raise InputError(f"{card} cannot be both {seen[card]} and {place}")
        seen[card] = place


def read_cards(structure: Structure, hole: Cards, board: Cards) -> tuple[list[Card], list[Card]]:
    """Return the player's cards and the board, or say which card is impossible."""
    streets, shared = structure.variants[0].plan.streets, _read_cards("board", board)
    if streets[0].up or any(street.up or street.down for street in streets[1:]):
        raise InputError("a spot cannot describe the cards of a stud game; use arena.HandState")
    if structure.settings.openers != "anyone":
        raise InputError("a spot cannot describe a game with openers; use arena.HandState")
    if shared and _example_of(hole) != hole:
        raise refused("hole", hole, "with a board the suits matter, so name them, as in AsJd")
    if re.fullmatch("[2-9TJQKA]{2}", str(_example_of(hole)).strip().upper()):
        raise refused("hole", hole, "say whether they are suited, as in AJs, AJo or AsJd")
    held = _read_cards("hole", _example_of(hole))
    if len(held) != streets[0].down:
        raise refused("hole", hole, f"must be {streets[0].down} cards in this game")
    _check_cards(structure, {"in your hand": held, "on the board": shared})
    return held, shared


def split_actions(actions: str | Iterable[str]) -> list[str]:
    """Split text such as `raise 1,200, call / check` into actions."""
    listed = _BETWEEN_ACTIONS.split(actions) if isinstance(actions, str) else map(str, actions)
    return [text.strip() for text in listed if text.strip()]


def _without_position(text: str, view: View) -> str:
    """Return an action without the position that may start it, which must be the one to act."""
    word, _, rest = text.partition(" ")
    try:
        read_positions(word)
    except InputError:
        return text
    if view.seat not in seats_named(view, word):
        raise InputError("it is not that position's turn; list every action, folds too")
    return rest


def _read_draw(text: str) -> tuple[int, list[Card]]:
    """Return how many cards a draw takes, and the discards if it names them."""
    found = _DRAW.fullmatch(" ".join(text.split()))
    if not found:
        raise InputError(f"{brief(text)} is not a draw; write draw 2, discard 7c 2d or stand pat")
    named = _read_cards("discards", found["cards"] or "")
    return int(found["count"] or len(named)), named


class _Draw(NamedTuple):
    """One player's draw. `number` is its place among the actions."""

    number: int
    seat: int
    size: int
    discards: list[Card]  # empty unless they were named


class _Replay:
    """Plays a spot's actions, dealing `cards` to one seat and any other cards to the rest."""

    def __init__(self, state: HandState, seat: int, cards: list[Card], board: list[Card]) -> None:
        self.state, self.seat, self.board = state.clone(), seat, board
        self.cards_to_come, self.board_to_come = list(cards), list(board)
        self.known = {*cards, *board}
        self.draws: list[_Draw] = []

    def _next_card(self) -> Card:
        state = self.state
        if state.dealing_to == self.seat and self.cards_to_come:
            return self.cards_to_come.pop(0)
        if state.dealing_to is not None:
            spare: list[Card] = [card for card in state.actions() if card not in self.known]
            if not spare:
                raise InputError("the draws use up the deck, which a spot cannot describe")
            return spare[0]
        if not self.board_to_come:
            street = state.view(0).street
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
            return Action.parse(text, view)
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
                self.state.apply(self._action(number, _without_position(text, view), view))
            except InputError as error:
                position = seat_positions(view)[view.seat]
                raise InputError(f"action {number}, by {position}: {error}") from None
        view = self._next_view(actions)
        if self.board_to_come:
            raise InputError(
                f"the board has {len(self.board)} cards, but the actions stop when "
                f"{len(view.board)} are out, so {self.board_to_come[0]} has not come; "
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
    hole: list[Card],
    board: list[Card],
    actions: str | Iterable[str],
) -> View:
    """Return the view of the player whose turn it is after the actions, holding `hole`."""
    moves = split_actions(actions)
    has_blinds = structure.variants[0].blinds in ("standard", "blind-opening")
    # The stacks are in order of play, so any blinds are last, and the button is before them.
    button = max(len(stacks) - 3, 0) if has_blinds else len(stacks) - 1
    start = HandState(structure.settings, stacks=stacks, level=level, button=button, seed=0)
    # Whose turn it is does not depend on the cards, so a first playing finds the player's seat.
    trial = _Replay(start, 0, [], board)
    seat = trial.play(moves).seat
    discards = _discards_of(seat, trial.draws)
    places = {"in your hand": hole, "on the board": board, "among your discards": discards}
    _check_cards(structure, places)
    return _Replay(start, seat, [*discards, *hole], board).play(moves)
