"""What a person is asked at the table, and reading what they type."""

import re
from collections.abc import Callable

from arena.bot.action import Action
from arena.bot.card import Card, split_cards
from arena.bot.view import View
from arena.errors import InputError, brief

HELP = """\
  f            fold
  c            call, or check (k only checks)
  r 120        bet, or raise to, 120 chips on this street; r alone is the least allowed
  a            all in, or as much as the limit allows
  d As 7c      in a draw, discard these; d 4 5 discards your fourth and fifth cards
  p            in a draw, stand pat
  y, n         take or refuse a rebuy or an add-on
  q            leave the table"""

_VERBS = {
    **dict.fromkeys(("f", "fold"), "fold"),
    **dict.fromkeys(("c", "call", "bring", "bringin"), "call"),
    **dict.fromkeys(("k", "x", "check"), "check"),
    **dict.fromkeys(("r", "raise", "raiseto", "b", "bet", "complete", ""), "raise"),
    **dict.fromkeys(("a", "all", "allin", "shove", "jam", "max"), "all in"),
}
_PAT = ("p", "pat", "stand", "stand pat", "s", "none", "0")


class Mistake(Exception):
    """What was typed cannot be played. The person is told why, and asked again."""


def _sizes(view: View) -> str:
    least, most = view.min_raise_to, view.max_raise_to
    return f"{least:,}" if least == most else f"{least:,}-{most:,}"


def question(view: View, brings_in: bool) -> str:
    """`brings_in`: nobody has yet paid stud's bring-in."""
    if view.offer:
        return f"Take the {view.offer}? [y]es, [n]o"
    if view.drawing:
        return f"[d]iscard up to {min(view.max_discards, len(view.hole))} cards, or stand [p]at"
    call = f"[c]all {view.to_call:,}" if view.to_call else "[c]heck"
    choices = ["[f]old"] * bool(view.to_call) + [call]
    if brings_in:
        choices = ["[f]old"] * bool(view.history) + [f"[c] bring it in for {view.to_call:,}"]
    if view.can_raise:
        choices.append(
            f"{'[r]aise to' if view.to_call or any(view.bets) else '[b]et'} {_sizes(view)}"
        )
        choices += ["[a]ll in"] * (view.max_raise_to == view.stack + view.bets[view.seat])
    return ", ".join(choices)


def _read_offer(view: View, typed: str) -> bool:
    if typed not in ("y", "yes", "n", "no"):
        raise Mistake("Answer y or n.")
    return typed.startswith("y")


def _read_discard(view: View, typed: str) -> Action:
    if typed in _PAT:
        return Action.discard()
    named = re.sub(r"^(discard|draw|d)(?![a-z])[\s,]*|^d(?=[2-9tjqkax][cdhs])", "", typed)
    if re.fullmatch(r"[1-9][1-9\s,]*", named):
        places = [int(digit) for digit in re.findall(r"\d", named)]
        if max(places) > len(view.hole):
            raise Mistake(f"Count your cards from 1 to {len(view.hole)}.")
        cards = [view.hole[place - 1] for place in places]
    else:
        try:
            cards = list(map(Card.parse, split_cards(named)))
        except InputError:
            cards = []
    if not cards:
        raise Mistake(f"Name the cards to discard, as in d {view.hole[-1]}; or p to stand pat.")
    if missing := [card for card in cards if card not in view.hole]:
        raise Mistake(f"You have no {missing[0]} face down.")
    if len(set(cards)) < len(cards):
        raise Mistake("Name each card once.")
    if len(cards) > view.max_discards:
        raise Mistake(f"You may discard at most {view.max_discards}.")
    return Action.discard(cards)


def _read_bet(view: View, typed: str) -> Action:
    found = re.fullmatch(r"([a-z -]*?)\s*(?:to\s+)?([0-9][0-9,]{0,24})?", typed)
    verb = _VERBS.get(re.sub(r"[ -]", "", found[1])) if found else None
    if not found or verb is None or (found[2] and verb not in ("raise", "call")):
        raise Mistake(f"{brief(typed)} is not an action; ? lists them.")
    amount = int(found[2].replace(",", "")) if found[2] else None
    if verb == "check" and view.to_call:
        raise Mistake(f"You cannot check: it is {view.to_call:,} to call.")
    if verb == "call" and amount not in (None, view.to_call):
        raise Mistake(f"It is {view.to_call:,} to call.")
    if verb != "raise":
        return {"fold": Action.fold(), "all in": Action.all_in()}.get(verb, Action.call())
    if not view.can_raise:
        raise Mistake("You may not raise here.")
    total = view.min_raise_to if amount is None else amount
    if not view.min_raise_to <= total <= view.max_raise_to:
        raise Mistake(f"Give your total for this street: {_sizes(view)}.")
    return Action.raise_to(total)


def read_answer(view: View, typed: str) -> Action | bool:
    """A legal answer, or else a Mistake."""
    read: Callable[[View, str], Action | bool]
    read = _read_offer if view.offer else _read_discard if view.drawing else _read_bet
    if not (typed := typed.strip().lower()):
        raise Mistake("Type an action; ? lists them.")
    return read(view, typed)
