"""What a person is asked at the table, and reading what they type."""

from collections import defaultdict

from arena.bot.action import Action
from arena.bot.action_text import raise_sizes
from arena.bot.agent import Agent, checked_strategy
from arena.bot.view import View
from arena.errors import InputError
from arena.search.spot import action_text

LEAST_SHOWN = 0.01  # of the chances in a piece of advice
HELP = """\
  f            fold
  c            call, or check (k only checks)
  r 120        bet, or raise to, 120 chips on this street; r alone is the least allowed
  2.5bb, 3x    a raise in big blinds, or as a multiple of the bet
  pot, 75%     a bet or raise as a part of the pot
  a            all in, or as much as the limit allows
  d As 7c      in a draw, discard these; d 4 5 discards your fourth and fifth cards
  p            in a draw, stand pat
  y, n         take or refuse a rebuy or an add-on
  hint         what the champion would do in your place
  q            leave the table, and save the game so far"""


class Mistake(Exception):
    """What was typed cannot be played. The person is told why, and asked again."""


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
            f"{'[r]aise to' if view.to_call or any(view.bets) else '[b]et'} {raise_sizes(view)}"
        )
        choices += ["[a]ll in"] * (view.max_raise_to == view.stack + view.bets[view.seat])
    return ", ".join(choices)


def advice(advisor: Agent, name: str, view: View) -> str:
    """Say what a bot would do in the person's place, and how often."""
    if view.offer:
        return f"{name} has no advice on a {view.offer}."
    chances: dict[str, float] = defaultdict(float)
    for move, chance in checked_strategy(advisor.strategy(view)).items():
        chances[action_text(move, view)] += chance
    likely = sorted(chances, key=lambda text: -chances[text])
    shown = [f"{text} {chances[text]:.0%}" for text in likely if chances[text] >= LEAST_SHOWN]
    return f"{name} would play: {', '.join(shown)}."


def _read_offer(view: View, typed: str) -> bool:
    if typed not in ("y", "yes", "n", "no"):
        raise Mistake("Answer y or n.")
    return typed.startswith("y")


def read_answer(view: View, typed: str) -> Action | bool:
    """Return a legal answer, or else raise a Mistake."""
    if not (typed := typed.strip()):
        raise Mistake("Type an action; ? lists them.")
    if view.offer:
        return _read_offer(view, typed.lower())
    try:
        return Action.parse(typed, view)
    except InputError as error:
        raise Mistake(str(error)) from None
