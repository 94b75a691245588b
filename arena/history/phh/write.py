"""Writing hands in the Poker Hand History format (https://github.com/uoftcprg/phh-std)."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from arena.bot.card import cards_in, spell
from arena.bot.view_record import BET, BROUGHT_IN, CALLED, CHECKED, DREW, FOLDED, RAISED
from arena.config.structure import Structure
from arena.engine import state as event
from arena.history.events import PlayedHand
from arena.history.phh.variant_codes import EXTENSION, describe

_BARE = {
    FOLDED: "f",
    CHECKED: "cc",
    CALLED: "cc",
    BROUGHT_IN: "pb",
    event.UNOPPOSED: "cc",
    event.MUCKED: "sm",
}


@lru_cache(maxsize=8192)
def _cards(mask: int) -> str:
    return spell(cards_in(mask))


def toml(value: Any) -> str:
    """Inline TOML. JSON's strings and numbers are TOML's too."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _actions(hand: PlayedHand, names: dict[int, str]) -> list[str]:
    actions: list[str] = []
    deals: dict[int, str] = {}  # held back, to be written in the players' order
    last = 0
    for amount, _, _, street, seat, kind in hand.rows:
        if kind == event.DEALT_DOWN or kind == event.DEALT_UP:
            if deals and street != last:
                actions += _flush(deals, names)
            deals[seat], last = deals.get(seat, "") + _cards(amount), street
            continue
        if deals:
            actions += _flush(deals, names)
        if kind in _BARE:
            actions.append(f"{names[seat]} {_BARE[kind]}")
        elif kind == RAISED or kind == BET:
            actions.append(f"{names[seat]} cbr {amount}")
        elif kind == event.DEALT_BOARD:
            if street == last and actions[-1].startswith("d db"):
                actions[-1] += _cards(amount)
            else:
                actions.append(f"d db {_cards(amount)}")
            last = street
        elif kind == event.SHOWED:
            actions.append(f"{names[seat]} sm {_cards(amount)}")
        elif kind == DREW:
            actions.append(f"{names[seat]} sd {_cards(amount)}".rstrip())
    return actions


def _flush(deals: dict[int, str], names: dict[int, str]) -> list[str]:
    return [f"d dh {name} {deals.pop(seat)}" for seat, name in names.items() if seat in deals]


class PhhWriter:
    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.games = [describe(structure.settings, variant) for variant in structure.variants]

    def text(self, hand: PlayedHand, quoted_names: Sequence[str]) -> str:
        """A hand as a PHH document. `quoted_names` has each player's name as a TOML string."""
        found: list[dict[int, int]] = [{} for _ in range(event.END_OF_HAND)]
        for amount, _, _, _, seat, kind in hand.rows:
            found[kind][seat] = amount
        notes, players = found[event.NOTE], found[event.SEATED]
        # PHH numbers the players from the left of the button.
        seats = sorted(players, key=lambda seat: (seat <= hand.button, seat))

        def column(kind: int, forced: bool = False) -> list[int]:
            """Heads-up, PHH lists the forced bets the other way round."""
            values = [found[kind].get(seat, 0) for seat in seats]
            return values[::-1] if forced and len(seats) == 2 else values

        variant = self.structure.variants[notes[event.NOTE_GAME]]
        stakes = self.structure.schedule.stakes[notes[event.NOTE_LEVEL]][notes[event.NOTE_GAME]]
        code, settings = self.games[notes[event.NOTE_GAME]]
        lines = [
            f'variant = "{code}"',
            f"ante_trimming_status = {'false' if len(found[event.ANTE]) == 1 else 'true'}",
            f"antes = {column(event.ANTE, forced=True)}",
        ]
        if variant.plan.has_bring_in:
            lines.append(f"bring_in = {stakes.bring_in}")
        else:
            lines.append(f"blinds_or_straddles = {column(event.BLIND, forced=True)}")
        if variant.plan.betting == "fixed-limit":
            lines += [f"small_bet = {stakes.small_bet}", f"big_bet = {stakes.big_bet}"]
        else:
            lines.append(f"min_bet = {stakes.small_bet}")
        actions = _actions(hand, {seat: f"p{i}" for i, seat in enumerate(seats, 1)})
        lines += [
            f"starting_stacks = {column(event.STACK)}",
            'actions = ["' + '", "'.join(actions) + '"]',
            f"finishing_stacks = {column(event.END_STACK)}",
            f"players = [{', '.join([quoted_names[players[seat]] for seat in seats])}]",
            f"seats = {[seat + 1 for seat in seats]}",
            f"seat_count = {self.structure.settings.seats}",
            f"table = {hand.table + 1}",
            f"hand = {hand.number}",
            f"level = {notes[event.NOTE_LEVEL] + 1}",
            f"_tournament = {hand.tournament}",
        ]
        if hand.button not in players:
            lines.append(f"_dead_button = {hand.button + 1}")
        if variant.plan.betting == "fixed-limit" or notes[event.NOTE_RAISE_CAP]:
            lines.append(f"_raise_cap = {notes[event.NOTE_RAISE_CAP]}")
        if variant.plan.betting == "pot-limit" and notes[event.NOTE_DEAD_BLIND]:
            lines.append(f"_dead_small_blind = {notes[event.NOTE_DEAD_BLIND]}")
        if notes[event.NOTE_CARRIED]:
            lines += [f"_carried = {notes[event.NOTE_CARRIED]}", f"_dues = {column(event.DUES)}"]
        if code == EXTENSION:
            lines.append(f"_settings = {toml(settings)}")
            extras = {
                "_max_bet": stakes.max_bet * (variant.plan.betting == "spread-limit"),
                "_openers": notes[event.NOTE_OPENERS],
                "_play_out": not notes[event.NOTE_MAY_CARRY],
            }
            lines += [f"{key} = {toml(value)}" for key, value in extras.items() if value]
        return "\n".join(lines) + "\n"
