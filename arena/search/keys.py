"""The text that names what a seat knows, such as `100,100 1/0/2 | p0 Ks | Qh | r2 c / x`.

It gives the stacks and the ante and blinds, the seat's position and cards, the open cards, and the
moves. Seats count from the left of the button, so a key does not depend on where that is.
"""

from functools import lru_cache
from struct import Struct

from arena.bot.card import BY_INDEX, cards_in, spell
from arena.bot.view_record import BET, DREW, MAX_SEATS, MAX_STREETS, RAISED
from arena.engine.state import DEALING
from arena.search.fields import hand_fields, node_fields
from arena.search.node import HISTORY_START

LETTERS = "?fxcrrid"  # by kind of move: a bet and a raise are both r, and the bring-in is i
MOVE = Struct("=qbxb5x")

_read_table = hand_fields("ante", "small_blind", "big_blind", "button", "seats", "dealt")
_read_extras = hand_fields("dead", "blinds_missing", "openers")
_read_stacks = hand_fields("starting_stacks")
_read_holes = hand_fields("hole")
_read_cards = hand_fields("board", "phase", "later_cards", "board_order")
_read_pasts = hand_fields("pasts")
_read_up_cards = hand_fields("up_cards")
_read_up_before = hand_fields("up_before")
_read_cards_due = node_fields("cards_due")


@lru_cache(maxsize=4096)
def _cards(mask: int) -> str:
    return spell(cards_in(mask))


@lru_cache(maxsize=4096)
def _board(order: tuple[int, ...]) -> str:
    return spell(BY_INDEX[index] for index in order)


@lru_cache(maxsize=4096)
def moves_text(history: bytes) -> str:
    """Write the moves of a history. Who made each one follows from the rules."""
    words, last_street = [], 0
    for amount, street, kind in MOVE.iter_unpack(history):
        words += ["/"] * (street - last_street)
        words.append(LETTERS[kind] + (str(amount) if kind in (BET, RAISED, DREW) else ""))
        last_street = street
    return " ".join(words)


class Keys:
    """Writes the keys of one hand. It holds the part that stays the same throughout."""

    def __init__(self, node: bytearray) -> None:
        ante, small_blind, big_blind, button, seats, dealt = _read_table(node)
        around = [(button + 1 + i) % seats for i in range(seats)]
        self.order = [seat for seat in around if dealt >> seat & 1]
        stacks = _read_stacks(node)
        table = f"{','.join(str(stacks[s]) for s in self.order)} {ante}/{small_blind}/{big_blind}"
        for name, value in zip(("dead", "missing", "openers"), _read_extras(node), strict=True):
            table += f" {name}={value}" if value else ""
        self.starts = [f"{table} | out " for _ in range(MAX_SEATS)]
        for position, seat in enumerate(self.order):
            self.starts[seat] = f"{table} | p{position} "

    def key(self, node: bytearray, seat: int, forgotten: str) -> str:
        """Return a seat's key. `forgotten` has the moves that the history has had to drop."""
        fields, up_cards = _read_cards(node), _read_up_cards(node)
        board, phase, later_cards = fields[:3]
        own, shown = _cards(_read_holes(node)[seat]), _board(fields[3 : 3 + board.bit_count()])
        if later_cards:
            before = _read_pasts(node)[seat * MAX_STREETS :][:MAX_STREETS]
            own = ">".join([*(_cards(cards) for cards in before if cards), own])
        if any(up_cards):
            earlier = [cards for cards in _read_up_before(node) if cards]
            for other in self.order:
                shown += f" [{self._in_order(up_cards[other], earlier)}]"
        moves = forgotten + moves_text(bytes(node[HISTORY_START:]))
        due = f" +{_read_cards_due(node)[0]}" if phase == DEALING else ""
        return f"{self.starts[seat]}{own} | {shown} | {moves}{due}"

    @staticmethod
    def _in_order(up_cards: int, earlier: list[int]) -> str:
        text, written = "", 0
        for cards in (*earlier, -1):
            text, written = text + _cards(up_cards & cards & ~written), written | cards
        return text
