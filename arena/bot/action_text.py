"""Reading an action as people type it: `call`, `raise 2.5bb`, `75%` or `discard 7c 2d`."""

import re
from fractions import Fraction

from arena.bot.card import SUIT_SYMBOLS, Card, split_cards
from arena.bot.view import View
from arena.errors import InputError, brief

MAX_LENGTH = 100
EXAMPLES = "write fold, check, call, raise 400, 2.5bb, 3x, pot, 75% or all-in"

_VERBS = {
    **dict.fromkeys(("f", "fold", "folds"), "fold"),
    **dict.fromkeys(("c", "call", "calls", "limp", "limps", "bring", "bringin"), "call"),
    **dict.fromkeys(("k", "x", "check", "checks"), "check"),
    **dict.fromkeys(("r", "raise", "raises", "reraise", "open", "opens", "complete"), "raise"),
    **dict.fromkeys(("b", "bet", "bets", "3bet", "4bet", "5bet", ""), "raise"),
    **dict.fromkeys(("min", "minraise", "minbet", "raisemin", "betmin"), "raise"),
    **dict.fromkeys(("a", "all", "allin", "shove", "shoves", "jam", "jams", "push"), "all-in"),
    **dict.fromkeys(("max", "maxraise", "raisemax", "raiseallin", "betallin"), "all-in"),
}
_PAT = ("p", "pat", "stand", "stand pat", "stands pat", "s", "none", "0", "discard none", "draw 0")
_BET = re.compile(
    r"(?P<verb>[345]-?bet|(?:[a-z](?:[ -]?[a-z])*?)??) ?(?:(?P<how>to|by) ?)?"
    r"(?:(?P<number>[0-9][0-9,]*(?:\.[0-9]+)?|\.[0-9]+|[0-9]+/[1-9][0-9]*|half) ?)?"
    r"(?P<unit>(?:[%x] ?|-)?(?:of )?(?:the )?pot|(?<=[0-9]) ?(?:bbs?|big blinds?|[%xk]|chips))?"
)


def raise_sizes(view: View) -> str:
    """Write the totals that a seat may raise to, as in `40-1,500`."""
    least, most = view.min_raise_to, view.max_raise_to
    return f"{least:,}" if least == most else f"{least:,}-{most:,}"


def tidy(text: str) -> str:
    """Return typed text in lower case with single spaces, or raise if it cannot be an action."""
    if not isinstance(text, str) or not text.strip() or len(text) > MAX_LENGTH:
        raise InputError(f"{brief(text)} is not an action; {EXAMPLES}")
    return " ".join(text.translate(SUIT_SYMBOLS).lower().replace("\u00d7", "x").split())


def _refusal(text: str, reason: str) -> InputError:
    return InputError(f"{brief(text)} cannot be played. {reason}")


def read_discards(text: str, view: View) -> list[Card]:
    """Return the cards that the text throws away. It names them, or counts them from 1."""
    typed, hole = tidy(text), view.hole
    if typed in _PAT:
        return []
    named = re.sub(r"^(discards?|draw|d)(?![a-z])[ ,]*|^d(?=[2-9tjqkax][cdhs])", "", typed)
    # `draw 2` could mean two cards or the second card, so it is refused.
    if re.fullmatch(r"[1-9][1-9 ,]*", named) and not re.fullmatch(r"draw \d", typed):
        places = [int(digit) for digit in re.findall(r"\d", named)]
        if max(places) > len(hole):
            raise _refusal(text, f"Count your cards from 1 to {len(hole)}.")
        cards = [hole[place - 1] for place in places]
    else:
        try:
            cards = list(map(Card.parse, split_cards(named)))
        except InputError:
            cards = []
    if not cards:
        raise _refusal(text, f"Name the cards to discard, as in discard {hole[-1]}; or stand pat.")
    if missing := [card for card in cards if card not in hole]:
        raise _refusal(text, f"You have no {missing[0]} face down.")
    if len(set(cards)) < len(cards):
        raise _refusal(text, "Name each card once.")
    if len(cards) > view.max_discards:
        raise _refusal(text, f"You may discard at most {view.max_discards}.")
    return cards


def _number(text: str, number: str) -> Fraction:
    if number == "half":
        return Fraction(1, 2)
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?|[^,]*", number):
        return Fraction(number.replace(",", ""))
    if re.fullmatch(r"\d+,\d\d?", number):
        return Fraction(number.replace(",", "."))
    raise _refusal(text, "Write the number as in 1,200 or 2.5.")


def _chips(text: str, view: View, number: Fraction, unit: str) -> int:
    """Return an amount that is given in chips or in big blinds."""
    if unit.startswith("b"):
        return int(number * view.big_blind)
    chips = number * (1000 if unit == "k" else 1)
    if chips.denominator > 1:
        raise _refusal(text, "Give a whole number of chips, or add a unit, as in 2.5bb or 2.5x.")
    return int(chips)


def _raise_total(text: str, view: View, number: Fraction, unit: str, by: bool) -> int:
    """Return the street's total that a size stands for. Parts of a chip are dropped."""
    called, everything = view.bets[view.seat] + view.to_call, view.bets[view.seat] + view.stack
    if unit == "%" or unit.endswith("pot"):
        pots = number / 100 if "%" in unit else number
        if pots == 1 and view.betting == "pot-limit":  # its rules say what counts as the pot
            return view.max_raise_to
        return min(called + int(pots * (view.pot + view.to_call)), everything)
    if unit == "x":
        return min(by * called + int(number * (called or view.big_blind)), everything)
    return by * called + _chips(text, view, number, unit)


def read_bet(text: str, view: View) -> tuple[str, int]:
    """Return `fold`, `call`, `all-in` or `raise`, and the total of a raise. The move is legal."""
    found = _BET.fullmatch(tidy(text))
    verb = _VERBS.get(re.sub("[ -]", "", found["verb"])) if found else None
    if not found or verb is None:
        raise InputError(f"{brief(text)} is not an action; {EXAMPLES}")
    unit = (found["unit"] or "").strip()
    number = _number(text, found["number"]) if found["number"] else Fraction(1)
    sized = bool(found["number"] or unit)
    if (sized and verb not in ("raise", "call")) or (
        not sized and (found["how"] or not found["verb"])
    ):
        raise InputError(f"{brief(text)} is not an action; {EXAMPLES}")
    if verb == "check" and view.to_call:
        raise _refusal(text, f"You cannot check: it is {view.to_call:,} to call.")
    if verb == "call" and sized and _chips(text, view, number, unit) != view.to_call:
        raise _refusal(text, f"It is {view.to_call:,} to call.")
    if verb != "raise":
        return "call" if verb == "check" else verb, 0
    if not view.can_raise:
        raise _refusal(text, "You may not raise here.")
    by = found["how"] == "by"
    total = _raise_total(text, view, number, unit, by) if sized else view.min_raise_to
    if not view.min_raise_to <= total <= view.max_raise_to:
        comes_to = f"That is {total:,}. " if unit or by else ""
        raise _refusal(text, f"{comes_to}Give your total for this street: {raise_sizes(view)}.")
    return "raise", total
