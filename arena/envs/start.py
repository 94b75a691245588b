"""Opening an episode: who sits where, and with what."""

from arena.bot.records import Array
from arena.cards.streams import philox, scale
from arena.engine.state import NOBODY, has, next_seat
from arena.envs.rewards import open_accounts
from arena.envs.state import (
    LEARNER,
    RUNNING,
    Episode,
    Room,
    episodes_of,
    opponents_of,
    pool_of,
    stacks_of,
)
from arena.intrinsics import count_bits
from arena.jit import kernel
from arena.tournament.button import previous_seat
from arena.tournament.loop import Slots
from arena.tournament.rounds import finish_round, open_tournament
from arena.tournament.seating import draw_lot, rotate_line_up
from arena.tournament.state import Setup, Tournament, entries_of, level_hands_of, tables_of

POOL_STREAM = -100  # in the place of a table's number, like the streams of `tournament.seating`


@kernel
def opponent_for(setup: Setup, room: Room, tournament: Tournament, rival: int) -> int:
    """The bot for one of the learner's rivals. If there are too many, they sit out in turn."""
    opponents, pool = opponents_of(room), pool_of(room)
    if len(pool) and rival >= len(opponents):
        word = philox(tournament.card_key, tournament.deal, POOL_STREAM, rival, 0)[0]
        return pool[scale(word, len(pool))]
    turn = tournament.deal if len(opponents) >= setup.entrants else 0
    return opponents[(rival + turn) % len(opponents)]


@kernel(apart=True)
def seat_learner(setup: Setup, room: Room, tournament: Tournament, episode: Episode) -> None:
    """The learner comes first in the line-up, which goes round as it does in `arena run`. Given
    stacks are in the line-up's order, so then it stays put."""
    if not room.stacks_given:
        rotate_line_up(setup, tournament)  # the setup's line-up holds the places 0, 1, 2, ...
    for player in range(setup.entrants):
        entry = entries_of(tournament)[player]
        place = player if room.stacks_given else entry.agent
        if place == 0:
            entry.agent, episode.first_learner = LEARNER, player
        else:
            entry.agent = opponent_for(setup, room, tournament, place - 1)


@kernel(apart=True)
def set_stacks(setup: Setup, room: Room, tournament: Tournament) -> None:
    """Players without chips leave by the usual rules, as if they had bust before the first hand."""
    for table in tables_of(tournament):
        for seat in range(setup.seats):
            if has(table.occupied, seat):
                player = table.hand.players[seat]
                table.hand.stacks[seat] = stacks_of(room)[player]
                if table.hand.stacks[seat] == 0:
                    entries_of(tournament)[player].head = 0
    tournament.hand_number = -1  # a hand limit of 0 means none, and must not be reached
    finish_round(setup, tournament)
    tournament.hand_number = tournament.game_hands_left = 0


@kernel
def set_level(setup: Setup, tournament: Tournament, level: int) -> None:
    tournament.level, tournament.level_hands_left = level, level_hands_of(setup)[level]
    tournament.buying = level < setup.rebuy_levels and tournament.players_left >= setup.paid_places


@kernel(apart=True)
def set_button(room: Room, tournament: Tournament) -> None:
    """On the player given, or else at random. It moves on one player before the first hand."""
    table = tables_of(tournament)[0]
    hand, seat = table.hand, 0
    for _ in range(1 + draw_lot(tournament, count_bits(table.occupied))):
        seat = next_seat(table.occupied, seat)
    while room.button != NOBODY and hand.players[seat] != room.button:
        seat = next_seat(table.occupied, seat)
    hand.button = previous_seat(table.occupied, seat)


@kernel(apart=True)
def open_episode(setup: Setup, room: Room, tournament: Tournament, env: int) -> None:
    episode, everybody_learns = episodes_of(room)[env], room.learners == setup.entrants
    tournament.card_key, tournament.bot_key = episode.card_key, episode.bot_key
    tournament.number, tournament.deal = episode.number, episode.deal
    episode.number += len(episodes_of(room))
    episode.deal += room.deal_step
    if not everybody_learns:
        seat_learner(setup, room, tournament, episode)
    open_tournament(setup, tournament)
    if room.stacks_given:
        set_stacks(setup, room, tournament)
    set_level(setup, tournament, room.level)
    # Where the same player would always start in the same position, the button is drawn.
    if (room.stacks_given or (room.one_hand and everybody_learns)) and tournament.tables_left == 1:
        set_button(room, tournament)
    open_accounts(setup, room, tournament, env)
    episode.state, episode.stepped = RUNNING, False


@kernel
def open_episodes(setups: Array[Setup], rooms: Array[Room], slots: Slots, envs: Array[int]) -> None:
    for env in envs:
        open_episode(setups[0], rooms[0], slots[env], env)
