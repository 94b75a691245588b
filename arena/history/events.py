"""The kernel's events, gathered into hands."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from arena.bot.agent import HandEnd
from arena.bot.card import Card, cards_in
from arena.bot.view import Move
from arena.bot.view_record import DREW, KINDS
from arena.engine import state as event

# As `Logged` records come out of NumPy: amount, tournament, table, street, seat, kind.
Row = tuple[int, int, int, int, int, int]


@dataclass(slots=True)
class PlayedHand:
    """One hand's events, hidden cards and all."""

    tournament: int
    table: int
    number: int
    button: int
    rows: list[Row] = field(default_factory=list)

    def by_seat(self, kind: int) -> dict[int, int]:
        """Return the amounts of all the events of one kind, by seat."""
        return {row[4]: row[0] for row in self.rows if row[5] == kind}

    def public_ends(self, seats: int) -> Iterator[tuple[int, HandEnd]]:
        """Yield each player who was dealt in, and what they are told of the hand."""
        shown = [0] * seats
        board: list[Card] = []
        history = []
        amounts = {
            kind: [-1 if kind == event.SEATED else 0] * seats
            for kind in (event.SEATED, event.WON, event.STACK, event.END_STACK)
        }
        for amount, _, _, street, seat, kind in self.rows:
            if kind <= DREW:
                size = amount.bit_count() if kind == DREW else amount
                history.append(Move(street, seat, KINDS[kind], size))
            elif kind in amounts:
                amounts[kind][seat] = amount
            elif kind == event.DEALT_BOARD:
                board += cards_in(amount)
            elif kind in (event.DEALT_UP, event.SHOWED, event.SHOWED_OPENERS):
                shown[seat] |= amount
        players, won, before, after = map(tuple, amounts.values())
        public = (self.button, players, tuple(board), tuple(history), tuple(map(cards_in, shown)))
        for seat, player in enumerate(players):
            if player >= 0:
                yield player, HandEnd(self.number, seat, *public, won, before, after)


class HandLog:
    """Gathers events into hands. Tables come mixed together, and a hand may span buffers."""

    def __init__(self, in_play: Iterable[PlayedHand] = ()) -> None:
        self._open = {(hand.tournament, hand.table): hand for hand in in_play}

    def in_play(self) -> list[PlayedHand]:
        return list(self._open.values())

    def abandon(self, tournament: int, tables: int) -> None:
        """Forget the unfinished hands of a tournament that will not go on."""
        for table in range(tables):
            self._open.pop((tournament, table), None)

    def read(self, rows: Iterable[Row]) -> Iterator[PlayedHand | Row]:
        """Yield each hand as it ends, and the rows that start and end tournaments."""
        # A table's events come in runs, so its hand is looked up only when the table changes.
        tournament, table, hand_rows = -1, -1, list[Row]()
        new_hand, end_of_hand = event.NEW_HAND, event.END_OF_HAND
        for row in rows:
            kind = row[5]
            if kind < end_of_hand and kind != new_hand:
                if row[1] != tournament or row[2] != table:
                    tournament, table, hand_rows = row[1], row[2], self._open[row[1:3]].rows
                hand_rows.append(row)
            elif kind == new_hand:
                tournament, table, hand_rows = row[1], row[2], []
                self._open[row[1:3]] = PlayedHand(tournament, table, row[0], row[4], hand_rows)
            elif kind == end_of_hand:
                yield self._open.pop(row[1:3])
            else:
                yield row
