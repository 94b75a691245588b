"""The base class of Python bots, and the arguments of its hooks."""

from dataclasses import dataclass

from arena.bot.action import Action
from arena.bot.card import Card
from arena.bot.view import Move, View


@dataclass(frozen=True, slots=True)
class TournamentStart:
    """What `Agent.on_tournament_start` receives."""

    player: int  # your id, as in `View.players`
    entrants: int
    stack: int
    payouts: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class HandEnd:
    """A finished hand, as the whole table saw it. Tuples are by seat."""

    hand_number: int
    seat: int  # your own
    button: int
    players: tuple[int, ...]
    board: tuple[Card, ...]
    history: tuple[Move, ...]
    shown: tuple[tuple[Card, ...], ...]  # up cards and tabled hands; never a mucked hand
    won: tuple[int, ...]  # taken from the pot
    starting_stacks: tuple[int, ...]
    stacks: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class TournamentEnd:
    """What `Agent.on_tournament_end` receives: your place, and your prize in money."""

    place: int
    prize: float


class Agent:
    """A bot. Each seat gets a new instance for every tournament.

    Write `act`. The hooks are optional. Keyword arguments of `__init__` can be set in a spec,
    as in `my_bot.py,bluff=0.2`.
    """

    def act(self, view: View) -> Action:
        """Return your action in the spot that the view shows."""
        raise NotImplementedError(f"{type(self).__name__} must define act(self, view)")

    def buy(self, view: View) -> bool | None:
        """Whether to take the rebuy, re-entry or add-on in `view.offer`.

        None leaves it to the house: yes, if the chips on offer are ten big blinds or more.
        """
        return None

    def on_tournament_start(self, start: TournamentStart) -> None:
        """Called before the first hand."""

    def on_hand_end(self, hand: HandEnd) -> None:
        """Called after each hand that you were dealt into."""

    def on_tournament_end(self, end: TournamentEnd) -> None:
        """Called when the tournament is over."""
