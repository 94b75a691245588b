"""The start of a hand's tree: a config's table, with the forced bets posted and nothing dealt."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from arena.bot.records import Array, offset_of
from arena.bot.view_record import MAX_SEATS
from arena.config.arguments import refused, whole_number
from arena.config.structure import Structure, refuse_mid_game
from arena.config.values import MAX_CHIPS
from arena.engine.dealer import fresh_deck
from arena.engine.state import NOBODY, Hand, has
from arena.jit.decorator import kernel, unchecked
from arena.jit.intrinsics import copy_bytes, highest_bit
from arena.search.fields import Memory
from arena.search.node import HISTORY_START, Node, advance
from arena.seats.kernel_setup import KernelBot, new_setup, new_tournaments
from arena.tournament.button import previous_seat
from arena.tournament.rounds import open_tournament, start_round, start_table
from arena.tournament.state import Setup, Tournament, level_hands_of, tables_of

HAND_BYTES = offset_of(Hand, "history")


@kernel
def make_final_table(tournament: Tournament, stacks: Array[int]) -> None:
    """Leave a tournament with one table that has these stacks. A seat without chips is empty."""
    table = tables_of(tournament)[0]
    table.hand.seats, table.occupied = len(stacks), 0
    tournament.tables_left, tournament.players_left, tournament.field.chips = 1, 0, 0
    for seat in range(MAX_SEATS):
        chips = stacks[seat] if seat < len(stacks) else 0
        table.hand.stacks[seat], table.hand.players[seat] = chips, seat if chips else NOBODY
        table.occupied |= (chips > 0) << seat
        tournament.players_left += chips > 0
        tournament.field.chips += chips


@kernel
def open_node(
    node: Node, setup: Setup, tournament: Tournament, stacks: Array[int], level: int, button: int
) -> bool:
    """Start a tournament's first hand in `node`. Returns False if the button's seat is empty."""
    open_tournament(setup, tournament)
    if len(stacks):
        make_final_table(tournament, stacks)
    tournament.level, tournament.level_hands_left = level, level_hands_of(setup)[level]
    table = tables_of(tournament)[0]
    button = highest_bit(table.occupied) if button == NOBODY else button
    if not has(table.occupied, button):
        return False
    table.hand.button = previous_seat(table.occupied, button)  # each hand moves it on
    start_round(setup, tournament)
    start_table(setup, tournament, table)
    copy_bytes(node.hand, table.hand, HAND_BYTES)
    deck = node.hand.deck
    fresh_deck(deck, node.hand.rules.deck)
    for i in range(node.hand.rules.board_cards):
        deck.left -= 1
        deck.board[i] = deck.cards[deck.left]
    advance(node)
    return True


def _read_stacks(structure: Structure, given: Any) -> list[int]:
    if not isinstance(given, Iterable) or isinstance(given, str | bytes | Mapping):
        raise refused("stacks", given, "must be a list of chip counts, by seat")
    stacks = [whole_number(f"stacks[{i}]", chips, 0, MAX_CHIPS) for i, chips in enumerate(given)]
    most, fewest = min(structure.settings.seats, structure.entrants), structure.stop_at + 1
    if len(stacks) > most or sum(map(bool, stacks)) < fewest:
        raise refused("stacks", given, f"must have at most {most}, and at least {fewest} above 0")
    if sum(stacks) > MAX_CHIPS:
        raise refused("stacks", given, f"must add up to at most {MAX_CHIPS:,}")
    return stacks


def first_node(
    structure: Structure, stacks: Iterable[int] | None, level: int, button: int | None
) -> tuple[Memory, tuple[float, ...]]:
    """Check a user's table, and return the memory of its first `Node` and the prizes in money."""
    chips = np.array([] if stacks is None else _read_stacks(structure, stacks), np.int64)
    level = whole_number("level", level, 0, len(structure.schedule.hands) - 1)
    refuse_mid_game(structure, "give HandState its own stacks= and level=")
    last_seat = (len(chips) or structure.settings.seats) - 1
    seat = NOBODY if button is None else whole_number("button", button, 0, last_seat)
    setup = new_setup(structure, [KernelBot()], [0], True, 0)
    tournament = new_tournaments(structure, setup, 1)
    node: Any = Memory(HISTORY_START)
    arguments: Any = (node, setup["head"][0], tournament["head"][0], chips, level, seat)
    if not unchecked(open_node)(*arguments):
        raise refused("button", button, "that seat is empty")
    return node, tuple(cents / 100 for cents in tournament["prizes"][0].tolist() if cents)
