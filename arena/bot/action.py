"""What a bot can do, and the one integer that carries it into the kernel."""

import numbers
from collections.abc import Iterable

from arena.bot.action_text import read_bet, read_discards
from arena.bot.card import Card, cards_in, mask_of, spell
from arena.bot.view import View, checked_view

# Bits 61 and 62 say what sort of action it is. The rest hold an amount or a mask of cards.
# Small integers are no action at all, so a bot that fails or returns a bare number is at fault.
PAYLOAD = (1 << 61) - 1
PLAIN, RAISE_TO, DISCARD = 1 << 61, 2 << 61, 3 << 61
FOLD, CALL, ALL_IN = PLAIN + 1, PLAIN + 2, PLAIN + 3
NO_ACTION, CODES_END = 0, 1 << 63
HUGE = 1 << 59  # more than any stack; amounts are clipped to plus or minus this


class ActionType(type):
    """The metaclass by which the compiler recognises `Action` in a compiled bot."""


class Action(metaclass=ActionType):
    """A bot's decision. Make one with `fold`, `call`, `raise_to`, `all_in` or `discard`."""

    __slots__ = ("_code",)

    def __init__(self, code: int) -> None:
        if type(code) is not int or not -CODES_END <= code < CODES_END:
            raise TypeError(
                "to make an Action, use Action.call(), Action.raise_to(total) and so on"
            )
        self._code = code

    @staticmethod
    def fold() -> "Action":
        """Give up the hand."""
        return _FOLD

    @staticmethod
    def call() -> "Action":
        """Call the bet, or check when there is none."""
        return _CALL

    @staticmethod
    def all_in() -> "Action":
        """Bet the most that the rules allow, or call if raising is not allowed."""
        return _ALL_IN

    @staticmethod
    def raise_to(total: float) -> "Action":
        """Bet or raise, so as to have `total` chips in front of you on this street."""
        if type(total) is not int and (not isinstance(total, numbers.Real) or total % 1 != 0):
            raise ValueError(f"raise_to needs a whole number of chips, not {total!r}")
        return Action(RAISE_TO | max(-HUGE, min(int(total), HUGE)) & PAYLOAD)

    @staticmethod
    def discard(cards: str | int | Card | Iterable[Card | str] = ()) -> "Action":
        """Throw these cards away and draw as many. With none, stand pat."""
        if isinstance(cards, int | numbers.Integral):
            return Action(DISCARD | int(cards) & PAYLOAD)
        return Action(DISCARD | mask_of([cards] if isinstance(cards, Card) else cards))

    @staticmethod
    def parse(text: str, view: View) -> "Action":
        """Read an action as people type it, or raise an InputError if it is not legal in the view.

        A size is the street's total in chips (`raise 400`) or big blinds (`2.5bb`), a multiple of
        the bet (`3x`), or a part of the pot after calling (`pot`, `75%`). The last two kinds stop
        at the whole stack. In a draw, write `discard 7c 2d` or `stand pat`.
        """
        if checked_view(view).drawing:
            return Action.discard(read_discards(text, view))
        verb, total = read_bet(text, view)
        return {"fold": _FOLD, "call": _CALL, "all-in": _ALL_IN}.get(verb) or Action.raise_to(total)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and self._code == other._code

    def __hash__(self) -> int:
        return hash(self._code)

    def __repr__(self) -> str:
        sort, payload = self._code & ~PAYLOAD, self._code & PAYLOAD
        if sort == RAISE_TO:
            return f"Action.raise_to({payload if payload <= HUGE else payload - PAYLOAD - 1})"
        if sort == DISCARD:
            return f"Action.discard({spell(cards_in(payload))!r})"
        names = {FOLD: "Action.fold()", CALL: "Action.call()", ALL_IN: "Action.all_in()"}
        return names.get(self._code, f"{self._code} (not an Action)")


_FOLD, _CALL, _ALL_IN = Action(FOLD), Action(CALL), Action(ALL_IN)
