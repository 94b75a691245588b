"""From a spot as a player describes it to the view of the seat that must decide."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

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
    found = re.fullmatch(r"([2-9TJQKA])(?:\1|([2-9TJQKA])([SO]))", str(hole).strip().upper())
    if not found:
        return hole
    return f"{found[1]}s{found[2] or found[1]}{'s' if found[3] == 'S' else 'd'}"


def read_cards(structure: Structure, hole: Cards, board: Cards) -> tuple[list[Card], list[Card]]:
    """Return the player's cards and the board, or say which card is impossible."""
    variant, shared = structure.variants[0], _read_cards("board", board)
    if any(street.up or street.down for street in variant.plan.streets[1:]):
        raise InputError("a spot cannot describe the cards of a stud game; use arena.HandState")
    if shared and _example_of(hole) != hole:
        raise refused("hole", hole, "with a board the suits matter, so name them, as in AsJd")
    held, deck = _read_cards("hole", _example_of(hole)), cards_in(int(variant.rules.deck))
    if len(held) != variant.plan.streets[0].down:
        raise refused("hole", hole, f"must be {variant.plan.streets[0].down} cards in this game")
    for card in [*held, *shared]:
        if card not in deck:
            raise InputError(f"{card} is not in this game's deck")
        if card in held and card in shared:
            raise InputError(f"{card} cannot be both in your hand and on the board")
        if [*held, *shared].count(card) > 1:
            raise InputError(f"{card} is given twice")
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


def _deal(
    state: HandState, seat: int, hole: list[Card], board: list[Card], known: set[Card]
) -> None:
    """Deal until somebody must act, taking cards from `hole` for one seat and from `board`."""
    while state.to_act == CHANCE:
        if state.dealing_to is None and not board:
            view = state.view(0)
            street = STREET_NAMES[view.street] if view.street < len(STREET_NAMES) else "next street"
            raise InputError(
                f"the actions reach the {street}, so the board needs more than "
                f"{len(view.board)} cards"
            )
        wanted = board if state.dealing_to is None else hole if state.dealing_to == seat else []
        state.apply(wanted.pop(0) if wanted else next(c for c in state.actions() if c not in known))


def _play(
    state: HandState, seat: int, hole: list[Card], board: list[Card], actions: list[str]
) -> View:
    """Play the actions, with `hole` dealt to one seat, and return the view of whoever is next."""
    held, to_come, known = list(hole), list(board), {*hole, *board}
    for number, text in enumerate([*actions, ""], 1):
        if not _has_decision_left(state):
            played = (
                f"after action {number - 1}, {brief(actions[number - 2])}" if number > 1 else ""
            )
            raise InputError(
                f"nobody has a decision {played or 'in this hand'}; "
                "list only the actions that come before your own"
            )
        _deal(state, seat, held, to_come, known)
        view = state.view()
        if view.drawing:
            raise InputError("the actions reach the draw, and a spot must come before it")
        if text:
            try:
                state.apply(Action.parse(_without_position(text, view), view))
            except InputError as error:
                position = seat_positions(view)[view.seat]
                raise InputError(f"action {number}, by {position}: {error}") from None
    if to_come:
        raise InputError(
            f"the board has {len(board)} cards, but the actions stop when {len(view.board)} are "
            f"out, so {to_come[0]} has not come; list every action from the start of the hand"
        )
    return view


def _has_decision_left(state: HandState) -> bool:
    state = state.clone()
    while state.to_act == CHANCE:
        state.apply(state.actions()[0])
    return state.to_act is not None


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
    seat = _play(start.clone(), 0, hole, board, moves).seat
    return _play(start, seat, hole, board, moves)
