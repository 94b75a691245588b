"""Dealing an episode's first hand with some of its cards chosen."""

from arena.bot.records import Array
from arena.cards.streams import philox, random_cards
from arena.engine.dealer import deal_starting_cards, turn_over
from arena.engine.hand import first_to_act, start_betting
from arena.engine.redeal import card_numbers, swap_cards, swapped
from arena.engine.state import DEALT_DOWN, DEALT_UP, NOBODY, Hand, has
from arena.envs.kernel.starts import START_STREAM, one_rng
from arena.envs.kernel.state import StartRecord
from arena.jit.decorator import kernel
from arena.jit.intrinsics import lowest_bit
from arena.tournament.rounds import start_round, start_table
from arena.tournament.state import Setup, Tournament, tables_of


@kernel
def exchange(hand: Hand, card: int, other: int) -> None:
    """Let two cards change places, in a hand that has just been dealt."""
    becomes = card_numbers()
    for each in range(len(becomes)):
        becomes[each] = each
    becomes[card], becomes[other] = other, card
    swap_cards(hand, becomes, NOBODY)
    for seat in range(hand.seats):
        hand.up_cards[seat] = swapped(hand.up_cards[seat], becomes)
    for i in range(hand.event_count):
        event = hand.events[i]
        if event.kind == DEALT_DOWN or event.kind == DEALT_UP:
            event.amount = swapped(event.amount, becomes)


@kernel(separate=True)
def deal_given_cards(
    setup: Setup, tournament: Tournament, start: StartRecord, holes: Array[int]
) -> None:
    """Deal the only table's first hand. Each given card changes places with a random one of those
    that its player was dealt, so all the other cards are still dealt fairly."""
    table, rng = tables_of(tournament)[0], one_rng()[0]
    rng.state = philox(tournament.card_key, tournament.deal, START_STREAM, 1, 0)[0]
    start_round(setup, tournament)
    start_table(setup, tournament, table)
    hand = table.hand
    deal_starting_cards(hand)
    for seat in range(hand.seats):
        given, placed = holes[hand.players[seat]] if has(hand.dealt, seat) else 0, 0
        while placed != given:
            card = lowest_bit(given ^ placed)
            exchange(hand, card, lowest_bit(random_cards(rng, hand.hole[seat] ^ placed, 1)))
            placed |= 1 << card
    for i in range(start.board_count):
        exchange(hand, start.board[i], hand.deck.board[i])
    for i in range(hand.board_owed):
        turn_over(hand, hand.deck.board[i])
    start_betting(hand, first_to_act(hand))
