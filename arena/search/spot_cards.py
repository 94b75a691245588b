"""Reading and checking the cards of a spot."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from arena.bot.card import Card, cards_in, split_cards
from arena.config.arguments import refused
from arena.config.structure import Structure
from arena.errors import InputError

Cards = str | Iterable[Card | str]


class SpotCards(NamedTuple):
    """The cards that the player can see, each list in the order of the deal."""

    hole: list[Card]
    board: list[Card]
    up: list[list[Card]]  # by seat, in a stud game


def stud_name(seat: int) -> str:
    """Name a seat in stud, which has no positions, by its place among the stacks."""
    return f"P{seat + 1}"


def parse_cards(name: str, given: Cards) -> list[Card]:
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


def check_cards(structure: Structure, cards: SpotCards, discards: Iterable[Card] = ()) -> None:
    """Refuse a card that the deck lacks, or that is given twice."""
    places: Mapping[str, Iterable[Card]] = {
        "in your hand": cards.hole,
        "on the board": cards.board,
        "among your discards": discards,
        **{f"shown by {stud_name(seat)}": shown for seat, shown in enumerate(cards.up)},
    }
    deck = cards_in(int(structure.variants[0].rules.deck))
    seen: dict[Card, str] = {}
    for place, card in ((place, card) for place, held in places.items() for card in held):
        if card not in deck:
            raise InputError(f"{card} is not in this game's deck")
        if seen.get(card) == place:
            raise InputError(f"{card} is given twice")
        if card in seen:
            raise InputError(f"{card} cannot be both {seen[card]} and {place}")
        seen[card] = place


def _read_up_cards(
    structure: Structure, given: str | Iterable[Cards], players: int
) -> list[list[Card]]:
    listed = re.split("[,;/|]", given) if isinstance(given, str) else given
    up = [shown for each in listed if (shown := parse_cards("up_cards", each))]
    streets = structure.variants[0].plan.streets
    if up and not any(street.up for street in streets):
        raise refused("up_cards", given, "this game deals no player a card face up")
    if len(up) != players and (up or streets[0].up):
        raise InputError(
            f"give the up cards of all {players} players, in the order of the stacks and with a "
            "comma between players, as in --up-cards 'Kh7d, 2c, 9sTs'"
        )
    return up


def read_cards(
    structure: Structure, hole: Cards, board: Cards, up_cards: str | Iterable[Cards], players: int
) -> SpotCards:
    """Return the cards of a spot, or say which one is impossible."""
    shared, up = parse_cards("board", board), _read_up_cards(structure, up_cards, players)
    if (shared or up) and _example_of(hole) != hole:
        raise refused("hole", hole, "with other cards out, suits matter; name them, as in AsJd")
    if re.fullmatch("[2-9TJQKA]{2}", str(_example_of(hole)).strip().upper()):
        raise refused("hole", hole, "say whether they are suited, as in AJs, AJo or AsJd")
    cards = SpotCards(parse_cards("hole", _example_of(hole)), shared, up)
    check_cards(structure, cards)
    return cards
