"""The Independent Chip Model (Malmuth-Harville), exactly.

First place goes to each player in proportion to chips, then second among the rest, and so on.
Players without chips share the last places. Prizes below the last player's place are ignored:
they have been paid already.
"""

import math
from typing import Any

import numpy as np

from arena.bot.records import Array
from arena.bot.view_record import MAX_SEATS
from arena.jit.decorator import kernel
from arena.jit.intrinsics import lowest_bit, scratch
from arena.jit.vectors import at_least, ones_below, store_vector, vector_loader

NEGLIGIBLE = 1e-17
CASES = 8  # sets of stacks that `icm_of_cases` values together
ZEROS: Any = np.zeros(CASES)

subset_scratch = scratch(float, 1 << MAX_SEATS)
subset_cases, load_cases = scratch(float, CASES << MAX_SEATS), vector_loader(float, CASES)
seat_cases = scratch(float, CASES * MAX_SEATS)


@kernel
def pay_the_broke(stacks: Array[float], prizes: Array[float], equities: Array[float]) -> int:
    """Give players without chips the last prizes, and the others 0. Returns the others' count."""
    players, alive = len(stacks), 0
    for stack in stacks:
        alive += stack > 0
    last_places = 0.0
    for place in range(alive, min(players, len(prizes))):
        last_places += prizes[place]
    for i in range(players):
        equities[i] = 0.0 if stacks[i] > 0 else last_places / (players - alive)
    return alive


@kernel(inline=True)
def fill_cases(stacks: Array[float], row: int, chips: float) -> None:
    """Give the player whose row starts at `row` the same chips in every case."""
    store_vector(stacks, row, load_cases(ZEROS, 0) + chips)


@kernel(inline=True)
def pay_the_broke_of_cases(
    stacks: Array[float], prizes: Array[float], equities: Array[float]
) -> None:
    """Do as `pay_the_broke` does, for each column of `icm_of_cases`."""
    players = len(stacks) // CASES
    broke = last_places = load_cases(ZEROS, 0)
    for row in range(0, len(stacks), CASES):
        broke += ones_below(load_cases(stacks, row), NEGLIGIBLE)
    alive = load_cases(ZEROS, 0) + float(players) - broke
    for place in range(min(players, len(prizes))):
        last_places += ones_below(alive, place + 1.0) * prizes[place]
    each = last_places / at_least(broke, 1.0)
    for row in range(0, len(stacks), CASES):
        store_vector(equities, row, ones_below(load_cases(stacks, row), NEGLIGIBLE) * each)


@kernel
def next_with_as_many_bits(subset: int) -> int:
    carried = subset + (subset & -subset)
    return carried | (subset ^ carried) >> (lowest_bit(subset) + 2)


@kernel(inline=True)
def chance_on_top(placed: int, stacks: Array[float], per_chip: Array[float]) -> float:
    """Return the chance that these players take the top places, in any order."""
    chance, players = 0.0, placed
    while players:
        last = lowest_bit(players)
        players &= players - 1
        chance += per_chip[placed ^ 1 << last] * stacks[last]
    return chance


@kernel(inline=True)
def chips_of(players: int, stacks: Array[float]) -> float:
    chips = 0.0
    while players:
        chips += stacks[lowest_bit(players)]
        players &= players - 1
    return chips


@kernel(separate=True)
def icm_at_one_table(stacks: Array[float], prizes: Array[float], equities: Array[float]) -> None:
    """Work out exact ICM equities for up to ten players.

    For each set of players that may take the places above a prize, smallest sets first, share that
    prize among the others by their chips.
    """
    places = min(len(prizes), pay_the_broke(stacks, prizes, equities))
    everybody = (1 << len(stacks)) - 1
    per_chip = subset_scratch()  # the set's chance, divided by the chips that the others hold
    for place in range(places):
        placed = (1 << place) - 1
        while placed <= everybody:
            others = everybody ^ placed
            chance = chance_on_top(placed, stacks, per_chip) if place else 1.0
            per_chip[placed] = chance / chips_of(others, stacks)
            worth = per_chip[placed] * prizes[place]
            while others:
                equities[lowest_bit(others)] += worth * stacks[lowest_bit(others)]
                others &= others - 1
            placed = next_with_as_many_bits(placed) if place else everybody + 1


@kernel(separate=True)
def icm_of_cases(stacks: Array[float], prizes: Array[float], equities: Array[float]) -> None:
    """Do as `icm_at_one_table` does for CASES sets of stacks at once, in about the same time.

    Both arrays have a row of CASES numbers for each player. The results are the same to the bit.
    """
    players = len(stacks) // CASES
    pay_the_broke_of_cases(stacks, prizes, equities)
    everybody, per_chip = (1 << players) - 1, subset_cases()
    nothing = load_cases(ZEROS, 0)
    for place in range(min(len(prizes), players)):
        placed = (1 << place) - 1
        while placed <= everybody:
            chance, chips, rest = nothing + (0.0 if place else 1.0), nothing, placed
            while rest:
                last = lowest_bit(rest)
                rest &= rest - 1
                before = load_cases(per_chip, CASES * (placed ^ 1 << last))
                chance += before * load_cases(stacks, CASES * last)
            others = rest = everybody ^ placed
            while rest:
                chips += load_cases(stacks, CASES * lowest_bit(rest))
                rest &= rest - 1
            # Where the others have no chips, any finite number will do: it is multiplied by zero.
            chance = chance / at_least(chips, NEGLIGIBLE)
            store_vector(per_chip, CASES * placed, chance)
            worth = chance * prizes[place]
            while others:
                row = CASES * lowest_bit(others)
                others &= others - 1
                won = worth * load_cases(stacks, row)
                store_vector(equities, row, load_cases(equities, row) + won)
            placed = next_with_as_many_bits(placed) if place else everybody + 1


@kernel(vectors=True)
def expected_prizes(
    done: Array[float], prizes: Array[float], store: Array[float], expected: Array[float]
) -> None:
    """Each player's expected prize, if each other one is ahead of them with the chance `done`.

    Going backwards, row i of `store` gets the expected prize given how many of the players
    before i are ahead. Going forwards, `ahead` has the chance of each such number.
    """
    players, paid = len(done), len(prizes)
    width = paid + 1
    row = store[(players - 1) * width :]
    for r in range(width):
        row[r] = prizes[r] if r < paid else 0.0
    for i in range(players - 1, 0, -1):
        row, earlier, p = store[i * width :], store[(i - 1) * width :], done[i]
        for r in range(min(paid, i)):
            value = row[r] + p * (row[r + 1] - row[r])
            earlier[r] = value if value > 1e-200 else 0.0  # denormal numbers are very slow
        earlier[paid] = 0.0
    ahead, following = store[players * width :], store[(players + 1) * width :]
    for r in range(width):
        ahead[r] = following[r] = 0.0
    ahead[0] = 1.0
    for i in range(players):
        row, p, most = store[i * width :], done[i], min(paid, i + 1)
        total = 0.0
        for r in range(most):
            total += ahead[r] * row[r]
        expected[i] = total
        following[0] = ahead[0] * (1 - p)
        for r in range(most):
            value = ahead[r + 1] + p * (ahead[r] - ahead[r + 1])
            following[r + 1] = value if value > 1e-200 else 0.0
        ahead, following = following, ahead


@kernel(separate=True, allocates=True, vectors=True)
def icm_of_a_field(stacks: Array[float], prizes: Array[float], equities: Array[float]) -> None:
    """Work out ICM equities for a field of any size, by numerical integration.

    Give each player a clock that rings at a rate of their stack: the order of ringing has ICM's
    odds. Integrate over the time at which a player's clock rings, by the trapezoid rule.
    """
    alive = pay_the_broke(stacks, prizes, equities)
    who = np.empty(alive, np.int64)
    total, count = 0.0, 0
    for i in range(len(stacks)):
        if stacks[i] > 0:
            who[count] = i
            total, count = total + stacks[i], count + 1
    paid = min(alive, len(prizes))
    store = np.empty((alive + 2) * (paid + 1))
    done, expected = np.empty(alive), np.empty(alive)
    # The integrand has features about 1 / sqrt(paid) wide in log time. Before the first clock is
    # likely to ring it has none, and the change of variable races through that part.
    step = min(0.2, 0.7 / math.sqrt(paid))
    x = -3.75
    while True:
        time = math.exp(x - math.exp(-x)) / (4 * total)
        weight = step * time * (1 + math.exp(-x))
        for k in range(alive):
            done[k] = -math.expm1(-stacks[who[k]] * time)
        expected_prizes(done, prizes[:paid], store, expected)
        still_to_ring, rung = 0.0, 0.0
        for k in range(alive):
            waiting = math.exp(-stacks[who[k]] * time)
            equities[who[k]] += weight * stacks[who[k]] * waiting * expected[k]
            still_to_ring, rung = still_to_ring + waiting, rung + done[k]
        # Stop once every clock has rung, or surely more than there are prizes.
        if still_to_ring < NEGLIGIBLE or rung - 9 * math.sqrt(rung) > paid + 1:
            return
        x += step


@kernel
def icm(stacks: Array[float], prizes: Array[float], equities: Array[float]) -> None:
    """Fill `equities`. At least one stack must be above zero."""
    if len(stacks) <= MAX_SEATS:
        icm_at_one_table(stacks, prizes, equities)
    else:
        icm_of_a_field(stacks, prizes, equities)
