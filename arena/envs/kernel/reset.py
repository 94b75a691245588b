"""Opening an episode: who sits where, and with what."""

from arena.bot.records import Array
from arena.cards.streams import philox, scale
from arena.engine.state import NOBODY, has, next_seat
from arena.envs.kernel.rewards import open_accounts
from arena.envs.kernel.state import (
    LEARNER,
    RUNNING,
    EnvState,
    Episode,
    episodes_of,
    opponents_of,
    pool_of,
    stacks_of,
)
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits
from arena.tournament.button import previous_seat
from arena.tournament.loop import Slots
from arena.tournament.rounds import finish_round, open_tournament
from arena.tournament.seating import draw_number, rotate_line_up
from arena.tournament.state import Setup, Tournament, entries_of, level_hands_of, tables_of

POOL_STREAM = -100  # in the place of a table's number, like the streams of `tournament.seating`


@kernel
def opponent_for(setup: Setup, env_state: EnvState, tournament: Tournament, rival: int) -> int:
    """Return the bot for one of the learner's rivals. If there are too many, they take turns."""
    opponents, pool = opponents_of(env_state), pool_of(env_state)
    if len(pool) and rival >= len(opponents):
        word = philox(tournament.card_key, tournament.deal, POOL_STREAM, rival, 0)[0]
        return pool[scale(word, len(pool))]
    turn = tournament.deal if len(opponents) >= setup.entrants else 0
    return opponents[(rival + turn) % len(opponents)]


@kernel(separate=True)
def seat_learner(
    setup: Setup, env_state: EnvState, tournament: Tournament, episode: Episode
) -> None:
    """Give each entry its bot. The learner comes first in the line-up, which rotates as it does in
    `arena run`. Given stacks are in the line-up's order, so with them it does not rotate."""
    if not env_state.stacks_given:
        rotate_line_up(setup, tournament)  # the setup's line-up holds the places 0, 1, 2, ...
    for player in range(setup.entrants):
        entry = entries_of(tournament)[player]
        place = player if env_state.stacks_given else entry.agent
        if place == 0:
            entry.agent, episode.first_learner = LEARNER, player
        else:
            entry.agent = opponent_for(setup, env_state, tournament, place - 1)


@kernel(separate=True)
def set_stacks(setup: Setup, env_state: EnvState, tournament: Tournament) -> None:
    """Hand out the given stacks. Players without chips leave as if they had just bust."""
    for table in tables_of(tournament):
        for seat in range(setup.seats):
            if has(table.occupied, seat):
                player = table.hand.players[seat]
                table.hand.stacks[seat] = stacks_of(env_state)[player]
                if table.hand.stacks[seat] == 0:
                    entries_of(tournament)[player].bounty = 0
    tournament.hand_number = -1  # a hand limit of 0 means none, and must not be reached
    finish_round(setup, tournament)
    tournament.hand_number = tournament.game_hands_left = 0


@kernel
def set_level(setup: Setup, tournament: Tournament, level: int) -> None:
    tournament.level, tournament.level_hands_left = level, level_hands_of(setup)[level]
    tournament.buying = level < setup.rebuy_levels and tournament.players_left >= setup.paid_places


@kernel(separate=True)
def set_button(env_state: EnvState, tournament: Tournament) -> None:
    """Place the button so that the first hand moves it to the given player, or to a random one."""
    table = tables_of(tournament)[0]
    hand, seat = table.hand, 0
    for _ in range(1 + draw_number(tournament, count_bits(table.occupied))):
        seat = next_seat(table.occupied, seat)
    while env_state.button != NOBODY and hand.players[seat] != env_state.button:
        seat = next_seat(table.occupied, seat)
    hand.button = previous_seat(table.occupied, seat)


@kernel(separate=True)
def open_episode(setup: Setup, env_state: EnvState, tournament: Tournament, env: int) -> None:
    episode, everybody_learns = episodes_of(env_state)[env], env_state.learners == setup.entrants
    tournament.card_key, tournament.bot_key = episode.card_key, episode.bot_key
    tournament.number, tournament.deal = episode.number, episode.deal
    episode.number += len(episodes_of(env_state))
    episode.deal += env_state.deal_step
    if not everybody_learns:
        seat_learner(setup, env_state, tournament, episode)
    open_tournament(setup, tournament)
    if env_state.stacks_given:
        set_stacks(setup, env_state, tournament)
    set_level(setup, tournament, env_state.level)
    # Where the same player would always start in the same position, the button is drawn.
    if (
        env_state.stacks_given or (env_state.one_hand and everybody_learns)
    ) and tournament.tables_left == 1:
        set_button(env_state, tournament)
    open_accounts(setup, env_state, tournament, env)
    episode.state, episode.stepped = RUNNING, False


@kernel
def open_episodes(
    setups: Array[Setup], env_states: Array[EnvState], slots: Slots, envs: Array[int]
) -> None:
    for env in envs:
        open_episode(setups[0], env_states[0], slots[env], env)
