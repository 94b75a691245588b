"""Drawing again all that one player cannot know, for search."""

from arena.bot.view_record import Rng
from arena.cards.streams import random_word
from arena.engine.redeal import redeal_hand
from arena.jit.decorator import kernel
from arena.tournament.state import Tournament, entries_of, tables_of


@kernel
def redeal(tournament: Tournament, player: int, rng: Rng) -> None:
    """Redeal every table, and renew the key of later hands and the other players' streams."""
    tournament.card_key.low, tournament.card_key.high = random_word(rng), random_word(rng)
    for table in tables_of(tournament):
        deck = table.hand.deck
        deck.key, deck.words_left, deck.cards_in_word = tournament.card_key, 0, 0
        if table.playing:
            redeal_hand(table.hand, rng, player)
    for entry in entries_of(tournament):
        if entry.seat != player:
            entry.stream = random_word(rng)
