"""The equity of every player left: exact ICM up to two tables, and a linear-time model past that.

Draw chips at random, with replacement, and rank the players by when a chip of theirs first comes
up: that is ICM. After d draws a player with a share s of the chips has come up with the chance
1 - (1 - s)^d. The model takes this as the chance of finishing in the top m, where m is the number
of players expected to have come up by then. It keeps one weight for each of d = 1, 2, 3, 4, 6,
8, 12, ..., so that a stack's equity is a short sum, and all the equities add up to the pool.
"""

from arena.bot.records import Array
from arena.bot.view_record import CURVE_POINTS, Field
from arena.jit.decorator import kernel
from arena.jit.intrinsics import part, zero_bytes
from arena.tournament.icm import icm
from arena.tournament.state import (
    Setup,
    Tournament,
    entries_of,
    equities_of,
    prizes_of,
    tables_of,
    work_of,
)

EXACT_TABLES = 2


@kernel
def curve_equity(field: Field, stack: float) -> float:
    """A stack's equity under the model, in the units of the weights."""
    if stack <= 0:
        return field.assured
    missed = 1 - stack / field.chips  # the chance of not having come up, after 1, 2, 4, ... draws
    equity = field.assured + field.weights[0] * (1 - missed)
    for point in range(1, field.points, 2):
        twice = missed * missed
        equity += field.weights[point] * (1 - twice) + field.weights[point + 1] * (
            1 - twice * missed
        )
        missed = twice
    return equity + field.weights[CURVE_POINTS - 1]


@kernel
def list_stacks(tournament: Tournament) -> int:
    """Put the stacks of those still in at the start of the work space. Returns their number."""
    stacks, count = work_of(tournament), 0
    for number in range(tournament.tables_left):
        hand = tables_of(tournament)[number].hand
        for seat in range(hand.seats):
            stacks[count] = hand.stacks[seat]
            count += hand.players[seat] >= 0
    return count


@kernel(vectors=True)
def double_draws(missed: Array[float]) -> tuple[float, float]:
    """Go from d draws to 2d. Returns the players expected to be up after 2d, and after 3d."""
    at_double, at_treble = 0.0, 0.0
    for i in range(len(missed)):
        twice = missed[i] * missed[i]
        twice = twice if twice > 1e-100 else 0.0
        at_double += 1 - twice
        at_treble += 1 - twice * missed[i]
        missed[i] = twice
    return at_double, at_treble


@kernel(separate=True, vectors=True)
def fit_curve(setup: Setup, tournament: Tournament) -> None:
    """Set the field's weights, in money, from the stacks as they stand."""
    field, prizes = tournament.field, prizes_of(tournament)
    missed = work_of(tournament)[: list_stacks(tournament)]
    players, weights = len(missed), field.weights
    for i in range(players):
        missed[i] = 1 - missed[i] / field.chips
    for point in range(CURVE_POINTS):
        weights[point] = 0.0
    paid = min(players, setup.paid_places)
    field.assured = prizes[players - 1] / 100 if paid == players else 0.0
    # Finishing in the top `place` is worth that prize less the next. Share each such step
    # between the two points on either side of it. The last point stands for endless draws.
    point, lower, upper, following = 0, 0.0, 1.0, 0.0
    for place in range(1, min(paid + 1, players)):
        while upper < place:
            point, lower = point + 1, upper
            if point == CURVE_POINTS - 1:
                upper = players
            elif point % 2:
                upper, following = double_draws(missed)
            else:
                upper = following
        cents = prizes[place - 1] - (prizes[place] if place < paid else 0)
        if cents:
            step, share = cents / 100, (place - lower) / (upper - lower)
            weights[point] += step * share
            weights[max(point - 1, 0)] += step * (1 - share)
    field.points = min(point + 1, CURVE_POINTS - 1)


@kernel(separate=True)
def value_stacks(setup: Setup, tournament: Tournament, exact: bool) -> None:
    """Between hands, set each entry's equity: what its chips are worth in prizes, in cents."""
    entries, equities, work = entries_of(tournament), equities_of(tournament), work_of(tournament)
    if not exact and tournament.tables_left > EXACT_TABLES:
        fit_curve(setup, tournament)
        zero_bytes(equities, 8 * setup.entrants)
        for table in tables_of(tournament)[: tournament.tables_left]:
            for player in table.hand.players:
                if player >= 0:
                    equities[player] = 100 * curve_equity(tournament.field, entries[player].stack)
        return
    players = 0
    for entry in entries:
        work[players] = entry.stack
        players += entry.place == 0
    paid = min(players, setup.paid_places)
    prizes, values = part(work, players, paid), part(work, 2 * players, players)
    for place in range(paid):
        prizes[place] = prizes_of(tournament)[place]
    icm(part(work, 0, players), prizes, values)
    for player in range(setup.entrants - 1, -1, -1):
        still_in = entries[player].place == 0
        players -= still_in
        equities[player] = still_in * values[players * still_in]


@kernel(separate=True)
def value_entries(setup: Setup, tournament: Tournament) -> None:
    """Between hands, set each entry's equity to all that it has won and can expect to win."""
    entries, equities = entries_of(tournament), equities_of(tournament)
    if setup.cash or tournament.players_left == 0:
        for player in range(setup.entrants):
            equities[player] = entries[player].prize + 100 * entries[player].stack * setup.cash
        return
    value_stacks(setup, tournament, False)
    heads = 0
    if setup.bounty:
        for entry in entries:
            heads += entry.bounty
    for player in range(setup.entrants):  # bounties still to be won go with the chips
        entry = entries[player]
        to_be_won = heads * (entry.stack / tournament.field.chips) if heads else 0.0
        equities[player] += entry.prize + to_be_won
