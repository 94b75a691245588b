"""Dealing again all the cards that one player cannot see, for search."""

from arena.bot.view_record import Rng
from arena.cards.streams import random_word
from arena.engine.redeal import redeal_hand
from arena.envs.kernel.state import EnvState, account_of
from arena.jit.decorator import kernel
from arena.tournament.state import Tournament, tables_of


@kernel
def redeal(env_state: EnvState, tournament: Tournament, env: int, player: int, rng: Rng) -> None:
    """Redeal every table. Later hands are hidden too, so the tournament gets a new key."""
    account = account_of(env_state, env, player)
    tournament.card_key.low, tournament.card_key.high = random_word(rng), random_word(rng)
    for table in tables_of(tournament):
        deck = table.hand.deck
        deck.key, deck.words_left, deck.cards_in_word = tournament.card_key, 0, 0
        if table.playing:
            redeal_hand(table.hand, rng, player, account.discarded)
