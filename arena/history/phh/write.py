"""Writing hands in the Poker Hand History format (https://github.com/uoftcprg/phh-std)."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import repeat
from typing import Any

from arena.history.phh.site_fields import amounts_text, site_lines, toml_string
from arena.history.phh.variant_codes import code_for
from arena.history.record import CARD_NAMES, UNKNOWN_STACK, HandAction, HandRecord

_VERBS = {
    "deal": "d dh p{}",
    "board": "d db",
    "fold": "p{} f",
    "call": "p{} cc",
    "bring-in": "p{} pb",
    "raise": "p{} cbr",
    "discard": "p{} sd",
    "show": "p{} sm",
    "muck": "p{} sm",
    "comment": "",
}


def toml(value: object) -> str:
    """Write a value as inline TOML, whose strings and numbers are those of JSON."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return toml_string(value) if isinstance(value, str) else json.dumps(value)


@lru_cache(maxsize=2**15)  # keeping hands writes a great many actions, and most of them recur
def _action_text(action: HandAction, scale: int = 1) -> str:
    kind, player, total, cards = action
    text = _VERBS[kind].format(player + 1)
    if cards:
        return f"{text} {''.join([CARD_NAMES[card] for card in cards])}"
    if kind == "raise":
        return f"{text} {amounts_text(total, scale)}"
    return f"{text} -" if kind == "show" else text


@lru_cache(maxsize=2**12)
def _name_with_id(name: str, player: int) -> str:
    """PHH has no field for a player's id, so in a run's files it follows the bot's name."""
    return toml(f"{name} #{player}")


def _stacks(stacks: list[int], scale: int) -> str:
    text = amounts_text(stacks, scale)
    return text.replace(str(UNKNOWN_STACK), "inf") if UNKNOWN_STACK in stacks else text


def phh_text(hand: HandRecord) -> str:
    """Write a hand as a PHH document, in whole chips, or in a site's own money."""
    plan, scale = hand.game.variant.plan, hand.scale if hand.site else 1
    text = partial(amounts_text, scale=scale)
    fixed = plan.betting == "fixed-limit"
    order = -1 if len(hand.antes) == 2 else 1  # heads-up, PHH lists the forced bets in reverse
    blinds = hand.blinds
    if hand.posts:
        blinds = [blind or -post for blind, post in zip(blinds, hand.posts, strict=True)]
    with_ids = map(_name_with_id, hand.names, hand.players)
    names = map(toml_string, hand.names) if hand.tournament is None else with_ids
    actions = '", "'.join(map(_action_text, hand.actions, repeat(scale)))
    lines: list[Any] = [  # a field that does not apply leaves a false value
        f'variant = "{code_for(hand.game)}"',
        f"ante_trimming_status = {'false' if hand.dead_antes else 'true'}",
        f"antes = {text(hand.antes[::order])}",
        f"bring_in = {text(hand.bring_in)}"
        if plan.has_bring_in
        else f"blinds_or_straddles = {text(blinds[::order])}",
        f"{'small_bet' if fixed else 'min_bet'} = {text(hand.small_bet)}",
        fixed and f"big_bet = {text(hand.big_bet)}",
        f"starting_stacks = {_stacks(hand.starting_stacks, scale)}",
        f'actions = ["{actions}"]',
        hand.finishing_stacks and f"finishing_stacks = {_stacks(hand.finishing_stacks, scale)}",
        hand.names and f"players = [{', '.join(names)}]",
        hand.seats and f"seats = {hand.seats}",
        hand.seat_count and f"seat_count = {hand.seat_count}",
        f"table = {hand.table}\nhand = {(hand.site or hand).number}\nlevel = {hand.level}",
        hand.tournament is not None and f"_tournament = {hand.tournament}",
        hand.seats and hand.button not in hand.seats and f"_dead_button = {hand.button}",
        (fixed or hand.raise_cap) and f"_raise_cap = {hand.raise_cap}",
        hand.dead_small_blind and f"_dead_small_blind = {text(hand.dead_small_blind)}",
        hand.carried and f"_carried = {text(hand.carried)}\n_dues = {hand.dues}",
        hand.game.settings and f"_settings = {toml(hand.game.settings)}",
        hand.max_bet and f"_max_bet = {hand.max_bet}",
        hand.openers and f"_openers = {hand.openers}",
        hand.play_out and "_play_out = true",
        hand.site and site_lines(hand.site, scale),
    ]
    return "\n".join(filter(None, lines)) + "\n"


def phh_sections(hands: Iterable[HandRecord]) -> Iterator[str]:
    """Write each hand under a numbered heading, as in a `.phhs` file."""
    return (f"[{index}]\n{phh_text(hand)}" for index, hand in enumerate(hands, 1))
