"""Where an episode starts: its stacks, level and button, either given or drawn at random."""

import math

from arena.bot.records import Array
from arena.bot.view_record import Rng
from arena.cards.streams import philox, random_fraction, random_word, scale
from arena.config.values import MAX_CHIPS
from arena.engine.state import NOBODY, has, next_seat
from arena.envs.kernel.state import BY_DEPTH, StartRecord
from arena.jit.decorator import kernel
from arena.jit.intrinsics import count_bits, scratch
from arena.tournament.button import previous_seat
from arena.tournament.rounds import finish_round
from arena.tournament.seating import draw_number
from arena.tournament.state import (
    Setup,
    Tournament,
    entries_of,
    games_of,
    level_hands_of,
    stakes_of,
    tables_of,
    work_of,
)

START_STREAM = -101  # in the place of a table's number, like the streams of `tournament.seating`
# Stacks are in proportion to exponential draws, raised to a power in this range. At a power of 1,
# every way of splitting the chips is as likely as any other.
MOST_EVEN, LEAST_EVEN = 0.02, 1.5

one_rng = scratch(Rng, 1)


@kernel
def draw_between(rng: Rng, least: int, most: int) -> int:
    return least + scale(random_word(rng), most - least + 1)


@kernel
def big_blind_at(setup: Setup, level: int) -> int:
    return stakes_of(setup)[level * len(games_of(setup))].big_blind


@kernel
def nearest_level(setup: Setup, big_blind: float) -> int:
    """Return the level whose big blind is nearest to this one, as a ratio."""
    for level in range(len(level_hands_of(setup)) - 1):
        if float(big_blind_at(setup, level)) * big_blind_at(setup, level + 1) > big_blind**2:
            return level
    return len(level_hands_of(setup)) - 1


@kernel
def draw_stacks(
    rng: Rng, shares: Array[float], players: int, learner: int, chips: float, stacks: Array[int]
) -> None:
    """Share out the chips among some players chosen at random, of whom `learner` is one."""
    power = MOST_EVEN + (LEAST_EVEN - MOST_EVEN) * random_fraction(rng)
    wanted, others, total = players - 1, len(stacks) - 1, 0.0
    for player in range(len(stacks)):
        plays = player == learner
        if not plays:
            plays = scale(random_word(rng), others) < wanted
            wanted, others = wanted - plays, others - 1
        shares[player] = (1e-9 - math.log1p(-random_fraction(rng))) ** power if plays else 0.0
        total += shares[player]
    spare, given, so_far = max(int(chips + 0.5) - players, 0), 0, 0.0
    for player in range(len(stacks)):  # each has a chip, and the running total is rounded
        so_far += shares[player]
        due = int(spare * (so_far / total) + 0.5)
        stacks[player], given = (shares[player] > 0) + due - given, due


@kernel(separate=True)
def draw_start(
    setup: Setup,
    tournament: Tournament,
    start: StartRecord,
    first_learner: int,
    learners: int,
    stacks: Array[int],
) -> tuple[int, int]:
    """Draw what a start leaves to chance. Returns the level, and the hands left in it."""
    rng = one_rng()[0]
    rng.state = philox(tournament.card_key, tournament.deal, START_STREAM, 0, 0)[0]
    level = draw_between(rng, max(start.first_level, 0), max(start.last_level, 0))
    if start.most_players:
        players = draw_between(rng, start.fewest_players, start.most_players)
        chips = float(setup.stack * (players if setup.cash else setup.entrants))
        if start.deepest:
            depth = start.shallowest * (start.deepest / start.shallowest) ** random_fraction(rng)
            if start.first_level == BY_DEPTH:
                level = nearest_level(setup, chips / (players * depth))
            chips = min(players * depth * big_blind_at(setup, level), MAX_CHIPS)
        learner = first_learner + scale(random_word(rng), learners)
        draw_stacks(rng, work_of(tournament), players, learner, chips, stacks)
    hands = level_hands_of(setup)[level]
    level_is_drawn = start.first_level == BY_DEPTH or start.first_level < start.last_level
    return level, draw_between(rng, 1, hands) if level_is_drawn and not setup.cash else hands


@kernel(separate=True)
def set_stacks(setup: Setup, tournament: Tournament, stacks: Array[int]) -> None:
    """Hand out the stacks. Players without chips leave as if they had just bust."""
    for table in tables_of(tournament):
        for seat in range(setup.seats):
            if has(table.occupied, seat):
                player = table.hand.players[seat]
                table.hand.stacks[seat] = stacks[player]
                if stacks[player] == 0:
                    entries_of(tournament)[player].bounty = 0
    tournament.hand_number = -1  # a hand limit of 0 means none, and must not be reached
    finish_round(setup, tournament)
    tournament.hand_number = tournament.game_hands_left = 0


@kernel
def set_level(setup: Setup, tournament: Tournament, level: int, hands_left: int) -> None:
    tournament.level, tournament.level_hands_left = level, hands_left
    tournament.buying = level < setup.rebuy_levels and tournament.players_left >= setup.paid_places


@kernel(separate=True)
def set_button(tournament: Tournament, player: int) -> None:
    """Place the button so that the first hand moves it to a player; for NOBODY, to a random one."""
    table = tables_of(tournament)[0]
    hand, seat = table.hand, 0
    for _ in range(1 + draw_number(tournament, count_bits(table.occupied))):
        seat = next_seat(table.occupied, seat)
    while player != NOBODY and hand.players[seat] != player:
        seat = next_seat(table.occupied, seat)
    hand.button = previous_seat(table.occupied, seat)
