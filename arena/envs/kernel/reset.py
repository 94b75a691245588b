"""Opening an episode: who sits where, and with what."""

from arena.bot.records import Array
from arena.cards.streams import philox, scale
from arena.envs.kernel.given_cards import deal_given_cards
from arena.envs.kernel.rewards import open_accounts
from arena.envs.kernel.starts import draw_start, set_button, set_level, set_stacks
from arena.envs.kernel.state import (
    LEARNER,
    RUNNING,
    EnvState,
    Episode,
    episodes_of,
    holes_of,
    opponents_of,
    pool_odds_of,
    pool_of,
    stacks_of,
    starts_of,
)
from arena.jit.decorator import kernel
from arena.jit.intrinsics import part
from arena.tournament.loop import Slots
from arena.tournament.rounds import open_tournament
from arena.tournament.seating import draw_seats, rotate_line_up
from arena.tournament.state import Setup, Tournament, entries_of, level_hands_of

POOL_STREAM = -100  # in the place of a table's number, like the streams of `tournament.seating`


@kernel
def draw_from_pool(env_state: EnvState, tournament: Tournament, rival: int) -> int:
    pool, odds = pool_of(env_state), pool_odds_of(env_state)
    word = philox(tournament.card_key, tournament.deal, POOL_STREAM, rival, 0)[0]
    if len(odds) == 0:
        return pool[scale(word, len(pool))]
    drawn, fraction = 0, scale(word, 1 << 53) / (1 << 53)
    while fraction >= odds[drawn]:
        drawn += 1
    return pool[drawn]


@kernel
def opponent_for(setup: Setup, env_state: EnvState, tournament: Tournament, rival: int) -> int:
    """Return the bot for one of the learners' rivals. If there are too many, they take turns."""
    opponents = opponents_of(env_state)
    if len(pool_of(env_state)) and rival >= len(opponents):
        return draw_from_pool(env_state, tournament, rival)
    turn = tournament.deal if len(opponents) > setup.entrants - env_state.learners else 0
    return opponents[(rival + turn) % len(opponents)]


@kernel(separate=True)
def give_bots(
    setup: Setup, env_state: EnvState, tournament: Tournament, episode: Episode, rotates: bool
) -> None:
    """Give each entry its bot. The learners come first in the line-up, which is in the order of
    the players' ids unless it `rotates` as it does in `arena run`."""
    if rotates:
        rotate_line_up(setup, tournament)  # the setup's line-up holds the places 0, 1, 2, ...
    for player in range(setup.entrants):
        entry = entries_of(tournament)[player]
        place = entry.agent if rotates else player
        if place == 0:
            episode.first_learner = player
        rival = place - env_state.learners
        entry.agent = LEARNER if rival < 0 else opponent_for(setup, env_state, tournament, rival)


@kernel(separate=True)
def open_episode(setup: Setup, env_state: EnvState, tournament: Tournament, env: int) -> None:
    episode, start = episodes_of(env_state)[env], starts_of(env_state)[env]
    stacks = part(stacks_of(env_state), env * setup.entrants, setup.entrants)
    alone, has_bots = env_state.accounts_each == 1, env_state.learners < setup.entrants
    tournament.card_key, tournament.bot_key = episode.card_key, episode.bot_key
    tournament.number, tournament.deal = episode.number, episode.deal
    episode.number += len(episodes_of(env_state))
    episode.deal += start.deal_step
    if has_bots:
        give_bots(setup, env_state, tournament, episode, alone and not start.in_order)
    open_tournament(setup, tournament)
    if has_bots and not (alone or start.in_order) and tournament.tables_left == 1:
        draw_seats(setup, tournament)  # the ids are fixed, and it matters who sits on your left
    if start.most_players or start.first_level != start.last_level:
        first, learners = episode.first_learner, env_state.learners
        level, hands_left = draw_start(setup, tournament, start, first, learners, stacks)
    else:
        level, hands_left = start.first_level, level_hands_of(setup)[start.first_level]
    own_stacks = start.stacks_given or start.most_players > 0
    if own_stacks:
        set_stacks(setup, tournament, stacks)
    set_level(setup, tournament, level, hands_left)
    # Where the same player would always start in the same position, the button is drawn.
    same_seats = env_state.one_hand and not alone
    if (own_stacks or start.in_order or same_seats) and tournament.tables_left == 1:
        set_button(tournament, start.button)
    open_accounts(setup, env_state, tournament, env)
    if start.cards_given:
        holes = part(holes_of(env_state), env * setup.entrants, setup.entrants)
        deal_given_cards(setup, tournament, start, holes)
    episode.state, episode.stepped = RUNNING, False


@kernel
def open_episodes(
    setups: Array[Setup], env_states: Array[EnvState], slots: Slots, envs: Array[int]
) -> None:
    for env in envs:
        open_episode(setups[0], env_states[0], slots[env], env)
