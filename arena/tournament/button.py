"""Where the button and the blinds go, and what each seat must post."""

from arena.engine.state import SEAT_BYTES, has, next_seat
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, highest_bit, zero_bytes
from arena.tournament.state import (
    BLIND_OPENING,
    BUTTON_BLIND,
    STANDARD_BLINDS,
    Game,
    Table,
)


@kernel
def previous_seat(seats: int, before: int) -> int:
    earlier = seats & ((1 << before) - 1)
    return highest_bit(earlier if earlier else seats)


@kernel
def between(after: int, before: int) -> int:
    """The seats passed on the way round from one seat to another, without those two."""
    later, earlier = -2 << after, (1 << before) - 1
    return later & earlier if after < before else later | earlier


@kernel
def place_blinds(table: Table, button: int) -> None:
    """Put the button on a player, and the blinds on the next two. Heads-up it is the small one."""
    heads_up = count_bits(table.occupied) == 2
    table.hand.button = button
    table.small_blind = button if heads_up else next_seat(table.occupied, button)
    table.big_blind = next_seat(table.occupied, table.small_blind)


@kernel
def move_dead_button(table: Table) -> None:
    """Move the blinds and the button by the dead-button rule.

    The big blind moves on one player. The small blind and button follow it, even onto empty seats
    (TDA 34). A newcomer between those two sits out a hand (TDA 11).
    """
    hand = table.hand
    hand.button, table.small_blind = table.small_blind, table.big_blind
    table.big_blind = next_seat(table.occupied, table.big_blind)
    playing = table.occupied & ~between(hand.button, table.small_blind)
    if has(between(table.big_blind, table.small_blind), hand.button) and count_bits(playing) >= 3:
        hand.dealt = playing
    else:  # the table has just been heads-up, or is too short to leave anybody out
        hand.button = previous_seat(table.occupied, table.small_blind)


@kernel
def move_button(table: Table, moving: bool) -> None:
    """Move the button and the blinds for the next hand, and decide who is dealt in."""
    hand, last_big_blind = table.hand, table.big_blind
    hand.dealt = table.occupied
    if table.fresh:
        place_blinds(table, next_seat(table.occupied, hand.button))
        table.fresh = False
    elif count_bits(table.occupied) == 2:  # nobody has the big blind twice running (TDA 36-C)
        place_blinds(table, next_seat(table.occupied, next_seat(table.occupied, last_big_blind)))
    elif moving:
        place_blinds(table, next_seat(table.occupied, hand.button))
        if table.big_blind == last_big_blind:
            place_blinds(table, table.small_blind)
    else:
        move_dead_button(table)


@kernel
def set_forced_bets(table: Table, game: Game) -> None:
    """Set the ante and the blind that each seat owes for the next hand."""
    hand = table.hand
    zero_bytes(hand.blinds, SEAT_BYTES)
    zero_bytes(hand.antes, SEAT_BYTES)
    if hand.ante and not game.big_blind_ante:
        for seat in range(hand.seats):
            hand.antes[seat] = hand.ante * has(hand.dealt, seat)
    hand.last_blind, hand.dead_blind, hand.dead_antes = hand.button, 0, False
    if game.blinds == STANDARD_BLINDS:
        if has(hand.dealt, table.small_blind):
            hand.blinds[table.small_blind] = hand.small_blind
        else:
            hand.dead_blind = hand.small_blind
        hand.blinds[table.big_blind] = hand.big_blind
        hand.last_blind = table.big_blind
        if game.straddle and count_bits(hand.dealt) > 2:
            hand.last_blind = next_seat(hand.dealt, table.big_blind)
            hand.blinds[hand.last_blind] = 2 * hand.big_blind
        if game.big_blind_ante:
            hand.antes[table.big_blind] = hand.ante
    elif game.blinds == BUTTON_BLIND:
        hand.blinds[hand.button] = hand.big_blind
    elif game.blinds == BLIND_OPENING:
        antes = hand.ante * count_bits(hand.dealt)
        first = next_seat(hand.dealt, hand.button)
        hand.last_blind = next_seat(hand.dealt, first)
        hand.blinds[first], hand.blinds[hand.last_blind] = 2 * antes, 4 * antes
    hand.blind_step = hand.blinds[hand.last_blind]  # a raise must double a straddle
