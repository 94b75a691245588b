"""One player's hands and decisions, in the form that the rest of this package reads."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena import helpers
from arena.bot.action import Action
from arena.bot.card import RANKS, spell
from arena.bot.view import View
from arena.charts.cells import STREET_NAMES
from arena.charts.situation import SHORT_TABLE, situation_of
from arena.config.variants import Variant
from arena.history.record import HandRecord
from arena.history.steps import street_name
from arena.tournament.buckets import DEPTH_STEPS, DEPTHS

# Other games have too many starting hands to list, so theirs are grouped by strength.
HAND_BANDS = {0.1: "best 10%", 0.25: "10-25%", 0.5: "25-50%", 1.0: "worst 50%"}
HEADS_UP_BUTTON = "SB and BTN"  # a leak there is reported under one of its names
TWO_CARD_GAMES = ("holdem", "short-deck")


@dataclass(slots=True, eq=False)
class OwnHand:
    """The player's part in one hand."""

    tournament: int
    number: int
    player: int
    position: str
    depth: str
    players: int  # dealt in
    street: str  # of its last decision
    street_number: int
    cards: str  # its first ones
    starting_hand: str
    chips: int
    big_blind: int
    equity: float | None = None  # the change in its prize money, unless chips are counted
    stake: float = 0.01  # its share of what results are divided by: the money paid, or 100 hands

    def score(self, value: float) -> float:
        """Convert prize money or chips, whichever this hand counts, to what `stake` divides."""
        return value / self.big_blind if self.equity is None else value

    @property
    def won(self) -> float:
        return self.score(self.chips if self.equity is None else self.equity)


class Spot(NamedTuple):
    """A kind of decision, in the words of a chart."""

    street: str
    is_first_street: bool
    facing: str
    position: str  # or HEADS_UP_BUTTON


class Decision(NamedTuple):
    """What the player saw, and what it did. The pricing reads nothing else of the cards."""

    hand: OwnHand
    spot: Spot
    view: View
    action: Action


class OwnPlay(NamedTuple):
    """The player's part in one hand, and its decisions there."""

    hand: OwnHand
    decisions: list[Decision]


def cards_text(view: View) -> str:
    """Write the viewer's own cards, with any that are face up."""
    return spell((*view.hole, *view.up_cards[view.seat]))


def starting_hand(view: View) -> str:
    """Name the viewer's starting hand, such as `AJo`, or its band of strength in other games."""
    cards = view.hole
    if view.game not in TWO_CARD_GAMES or len(cards) != 2 or cards[0].rank > len(RANKS) + 1:
        percentile = min(helpers.preflop_percentile(view), 1.0)
        return next(name for most, name in HAND_BANDS.items() if percentile <= most)
    high, low = cards
    suits = "" if high.rank == low.rank else "s" if high.suit == low.suit else "o"
    return RANKS[high.rank - 2] + RANKS[low.rank - 2] + suits


def _street_word(variant: Variant, street: int) -> str:
    """Name a street as a chart does, or in a game without a flop as a replay does."""
    name = street_name(variant, street).lower()
    return STREET_NAMES[0] if name == "pre-flop" else name


def own_play(
    record: HandRecord,
    index: int,
    first_view: View,
    moves: Sequence[tuple[View, Action]],
    cards_known: bool = True,
) -> OwnPlay:
    """Describe the play of the player at `index` in a record, from its views and actions.

    Without its cards no decision can be priced, so none is listed.
    """
    variant, last_street = record.game.variant, moves[-1][0].street if moves else 0
    position, _, depth, players = situation_of(first_view)
    if position == "LJ" and first_view.seats <= SHORT_TABLE:  # a chart takes either name there
        position = "UTG"
    hand = OwnHand(
        tournament=record.tournament or 0,
        number=record.number,
        player=record.players[index],
        position=position,
        depth=DEPTHS[bisect(DEPTH_STEPS, depth)],
        players=players,
        street=_street_word(variant, last_street),
        street_number=last_street,
        cards=cards_text(first_view) if cards_known else "",
        starting_hand=starting_hand(first_view) if cards_known else "unknown",
        chips=record.finishing_stacks[index] - record.starting_stacks[index],
        big_blind=first_view.big_blind,
    )
    decisions, both_names = [], position == "SB" and players == 2
    for view, action in moves if cards_known else ():
        street, facing = _street_word(variant, view.street), situation_of(view).facing
        spot = Spot(street, view.street == 0, facing, HEADS_UP_BUTTON if both_names else position)
        decisions.append(Decision(hand, spot, view, action))
    return OwnPlay(hand, decisions)
