"""What the tables saw at the end of a round: the cards shown, and the chips won."""

from arena.bot.card import SUIT_BITS
from arena.bot.view_record import MAX_BOARD, MAX_SEATS
from arena.encoding.numbers import FIRST_JOKER, RANKS
from arena.engine.house_rules import qualifying_cards
from arena.engine.showdown import show_hands
from arena.engine.state import NOBODY, Hand, has, next_seat, several
from arena.envs.kernel.state import (
    NO_CARD,
    EnvState,
    boards_of,
    episodes_of,
    seating_of,
    shown_of,
    won_of,
)
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, lowest_bit, part
from arena.tournament.state import Tournament, tables_of


@kernel
def card_number(bit: int) -> int:
    """Return a card's number as version 1 of the observation has it, from its bit in a mask."""
    suit, rank = divmod(bit, SUIT_BITS)
    return suit * RANKS + rank if rank < RANKS else FIRST_JOKER + suit


@kernel(separate=True)
def note_seating(env_state: EnvState, tournament: Tournament, env: int) -> None:
    """Remember who sits where, since players leave and move as soon as the round ends."""
    tables = tables_of(tournament)
    for number in range(len(tables)):
        seating = part(seating_of(env_state), (env * len(tables) + number) * MAX_SEATS, MAX_SEATS)
        for seat in range(MAX_SEATS):
            seating[seat] = tables[number].hand.players[seat]


@kernel
def show_down(hand: Hand) -> None:
    """Fill in `hand.shown`, which the engine does only for a hand that is being recorded."""
    paid = 0
    for seat in range(hand.seats):
        paid += hand.won[seat]
    if paid and several(hand.live) and not hand.recording:
        show_hands(hand)
    opener = hand.pot_opener
    if hand.openers and opener != NOBODY and hand.won[opener]:
        hand.shown[opener] |= qualifying_cards(hand, hand.opening_cards)


@kernel
def clear_row(env_state: EnvState, row: int) -> None:
    won_of(env_state)[row] = 0
    for i in range(env_state.most_shown):
        shown_of(env_state)[row * env_state.most_shown + i] = NO_CARD
    for i in range(MAX_BOARD):
        boards_of(env_state)[row * MAX_BOARD + i] = NO_CARD


@kernel
def write_row(env_state: EnvState, hand: Hand, seat: int, row: int) -> None:
    won_of(env_state)[row] = hand.won[seat]
    cards = hand.shown[seat] | hand.up_cards[seat]
    for i in range(min(count_bits(cards), env_state.most_shown)):
        shown_of(env_state)[row * env_state.most_shown + i] = card_number(lowest_bit(cards))
        cards &= cards - 1
    for i in range(count_bits(hand.board)):
        boards_of(env_state)[row * MAX_BOARD + i] = card_number(hand.board_order[i])


@kernel(separate=True)
def keep_results(env_state: EnvState, tournament: Tournament, env: int) -> None:
    """Write a row for each player of the round that has just ended.

    A lone learner gets only its own table: its own row, and then the players to its left.
    """
    episode, tables, rows = (
        episodes_of(env_state)[env],
        tables_of(tournament),
        env_state.result_rows,
    )
    first, alone = env * rows, env_state.accounts_each == 1
    for row in range(first, first + rows):
        clear_row(env_state, row)
    for number in range(len(tables)):
        players = part(seating_of(env_state), (env * len(tables) + number) * MAX_SEATS, MAX_SEATS)
        hand, seated, learner = tables[number].hand, 0, NOBODY
        for seat in range(hand.seats):
            seated |= (players[seat] != NOBODY) << seat
            learner = seat if players[seat] == episode.first_learner else learner
        if not several(seated) or (alone and learner == NOBODY):
            continue
        show_down(hand)
        seat = learner if alone else lowest_bit(seated)
        for i in range(count_bits(seated)):
            if has(hand.dealt, seat):
                write_row(env_state, hand, seat, first + (i if alone else players[seat]))
            seat = next_seat(seated, seat)
    episode.has_results = True
