import json
from itertools import product

import numba
import numpy as np
import pytest
from table import Table

import arena
from arena import Action, helpers
from arena.bot.card import cards_in
from arena.calculators.push_fold.all_ins import COMBOS, DEALT, HANDS, all_ins
from arena.calculators.push_fold.game import PushFoldGame
from arena.calculators.push_fold.table import PushFoldTable
from arena.cards.high import rank_high
from arena.cards.ranges import parse_range
from arena_agents import nash

HOLES = [next(iter(parse_range(hand))) for hand in HANDS]
CARDS = np.array([1 << 16 * suit + rank for suit in range(4) for rank in range(13)])


def chart_at(chart, action, depth):
    gaps = chart["push_gaps"] if action == "push" else {}
    return np.array(
        [
            depth <= chart[action][hand]
            and not (hand in gaps and gaps[hand][0] < depth < gaps[hand][1])
            for hand in HANDS
        ]
    )


def agreement(plays, others):
    return 1 - np.abs(np.array(plays, float) - others) @ DEALT


@pytest.mark.parametrize("depth", range(3, 16))
def test_heads_up_ranges_are_the_published_ones(table, depth):
    chart, solution = table("nash_push_fold"), arena.solve([depth, depth])
    for spot, action in zip(solution.spots, ("push", "call"), strict=True):
        assert agreement(list(spot.range.values()), chart_at(chart, action, depth)) >= 0.97


@pytest.mark.parametrize(
    ("stacks", "options"),
    [
        ([10, 10, 10], {}),
        ([2.5, 31, 7], {"payouts": [65, 35], "big_blind_ante": 1}),
        ([25, 4, 12, 9], {"payouts": [1, 1, 1], "ante": 0.125}),
        ([0.1, 6, 14, 0.4, 0.9], {"payouts": [50, 30, 20], "ante": 0.2}),
        ([3, 20, 7, 15, 9, 30], {"payouts": [40, 25, 15, 10, 6, 4], "small_blind": 0}),
    ],
)
def test_solutions_are_equilibria(stacks, options):
    solution = arena.solve(stacks, **options)
    assert 0 <= solution.exploitability < 0.0005
    error = 2e-4 if min(stacks) > 1 else 3e-3  # pots of four and five are rough
    assert sum(seat.value for seat in solution.seats) == pytest.approx(solution.pool, rel=error)
    # The certificate is for the very ranges that are given.
    lost = sum(
        spot.chance * share * (max(gain, 0) - spot.range[hand] * gain)
        for spot in solution.spots
        for share, (hand, gain) in zip(DEALT, spot.gains.items(), strict=True)
    )
    assert lost / solution.pool == pytest.approx(solution.exploitability, rel=0.3)


def test_a_best_response_wins_what_the_certificate_says():
    game = PushFoldGame(PushFoldTable([8, 15, 5, 11], [50, 30, 20], 0.5, 0.1, 0))
    strategy = game.strategy_of(np.tile(all_ins().shares @ DEALT > 0.55, (len(game.choices), 1)))
    review = game.review(strategy)
    for seat, turn in enumerate(game.turns):
        better, rows = strategy.copy(), turn.nodes.start + turn.choices
        better[rows] = review.gains[rows] > 0
        won = game.review(better).equities[seat] - review.equities[seat]
        assert won > 0.001 and won == pytest.approx(review.regrets[seat], rel=0.03)


def on_the_engine(stacks, ante=0, big_blind_ante=0, **settings):
    """Stacks are in big blinds and in order of play. Gives the engine's seats in that order too."""
    seats = [(seat + 2) % len(stacks) for seat in range(len(stacks))] if stacks[2:] else [1, 0]
    chips = [round(600 * stacks[seats.index(seat)]) for seat in range(len(stacks))]
    levels = [[300, 600, round(600 * (ante or big_blind_ante))]]
    settings |= {"levels": levels, "big_blind_ante": bool(big_blind_ante)}
    return Table(stacks=chips, stack=sum(chips) // len(chips), **settings), seats


@pytest.mark.parametrize(
    ("stacks", "ante", "big_blind_ante"),
    [
        ([7, 4], 0.1, 0),
        ([7, 0.4], 0, 0),
        ([7, 0.8, 0.7], 0, 0),
        ([9, 3, 14, 6], 0, 1),
        ([0.7, 5, 9, 1.5], 0, 1),
        ([4, 0.1, 8, 0.9], 0.2, 0),
    ],
)
def test_every_ending_pays_as_the_engine_does(stacks, ante, big_blind_ante):
    table = PushFoldTable(stacks, None, 0.5, ante, big_blind_ante)
    game = PushFoldGame(table)
    for seed, ending in enumerate(game.nodes[game.size :] * 2):
        engine, seats = on_the_engine(stacks, ante, big_blind_ante, seed=seed)
        holes = engine.hand.hole[seats].tolist()
        while not engine.over:
            goes_in = seats.index(engine.hand.seat) in ending.all_in
            assert engine.allows(Action.all_in() if goes_in else Action.fold())
        values = [rank_high(holes[seat] | int(engine.hand.board)) for seat in ending.all_in]
        places = [sum(other > value for other in set(values)) for value in values]
        expected = 600 * np.array(table.stacks_after(ending.all_in, places))
        assert np.array(engine.stacks)[seats] == pytest.approx(expected, abs=1)


@numba.njit
def deal(rng, hand_of, strategy, if_in, if_out, seats, deals):
    """From a real deck: how often each ending comes, with each order of the seats' hands."""
    counts, deck = np.zeros((if_out.max() + 1, seats**seats), np.int64), np.arange(52)
    values = np.zeros(seats, np.int64)
    for _ in range(deals):
        for i in range(2 * seats + 5):
            j = i + int(rng.random() * (52 - i))
            deck[i], deck[j] = deck[j], deck[i]
        board = node = order = 0
        for i in range(5):
            board |= CARDS[deck[2 * seats + i]]
        for seat in range(seats):
            a, b = deck[2 * seat], deck[2 * seat + 1]
            values[seat] = rank_high(board | CARDS[a] | CARDS[b])
            node = if_in[node] if rng.random() < strategy[node, hand_of[a, b]] else if_out[node]
        for value in values:
            order *= seats
            for other in values:
                order += other > value
        counts[node, order] += 1
    return counts


def values_when_dealt(game, strategy, deals):
    """Each seat's mean equity after the hand, and its standard error."""
    table, index = game.table, {hole: i for i, h in enumerate(HANDS) for hole in parse_range(h)}
    hand_of = np.array([[index.get(int(a | b), 0) for b in CARDS] for a in CARDS])
    if_in = np.concatenate([turn.if_in for turn in game.turns])
    if_out = np.concatenate([turn.if_out for turn in game.turns])
    counts = deal(np.random.default_rng(1), hand_of, strategy, if_in, if_out, table.seats, deals)
    orders, values = list(product(range(table.seats), repeat=table.seats)), []
    for ending, order in zip(*counts.nonzero(), strict=True):
        all_in = game.nodes[ending].all_in
        values.append(table.worth(table.stacks_after(all_in, [orders[order][s] for s in all_in])))
    spread = np.cov(values, rowvar=False, fweights=counts[counts > 0]).diagonal()
    return np.average(values, axis=0, weights=counts[counts > 0]), np.sqrt(spread / deals)


@pytest.mark.parametrize(
    "table",
    [
        PushFoldTable([10, 10], None, 0.5, 0, 0),
        PushFoldTable([3, 4, 2.5], None, 0.5, 0.2, 0),
        PushFoldTable([8, 15, 5, 11], [50, 30, 20], 0.5, 0, 1),
    ],
)
@pytest.mark.slow
def test_values_are_those_of_hands_from_a_real_deck(table):
    game = PushFoldGame(table)
    strategy, review = game.equilibrium(1e-5)
    values, errors = values_when_dealt(game, strategy, 3_000_000)
    assert errors.max() < 2e-4 * table.pool
    removal = 1e-4 * table.pool * (table.seats > 2)  # only heads-up is it exact
    assert (np.abs(values - review.equities * table.pool) < 3 * errors + removal).all()


def test_the_table_of_all_ins_is_exact_two_ways():
    for first, second in [("AA", "KK"), ("AKs", "QQ"), ("72o", "A2s")]:
        i, j = HANDS.index(first), HANDS.index(second)
        equity = arena.equity([first, second], exact=True).equities[0]
        assert all_ins().shares[i, j] / all_ins().removal[i, j] == pytest.approx(equity, abs=1e-6)
    assert all_ins().removal[0, 0] == pytest.approx((1 / 1225) / (COMBOS[0] / 1326))


def test_of_those_who_bust_together_the_bigger_stack_finishes_higher():
    table = PushFoldTable([4, 9, 4, 6], [40, 30, 20, 10], 0.5, 0, 0)
    assert table.worth([0, 23, 0, 0]) == pytest.approx([15, 40, 15, 30])


def test_a_bubble_narrows_calls_and_widens_pushes():
    chips, bubble = arena.solve([10] * 4), arena.solve([10] * 4, [50, 30, 20])
    assert bubble["BB call SB"].width < chips["BB call SB"].width / 1.5
    assert bubble["SB push"].width > 1.5 * chips["SB push"].width
    assert chips.seats[0].bubble_factors == [None, 1, 1, 1]
    doubled = arena.icm([20, 0, 10, 10], [50, 30, 20])[0]
    assert bubble.seats[0].bubble_factors[1] == pytest.approx(25 / (doubled - 25))


def test_the_limit_on_a_pot_is_reported():
    assert arena.solve([2] * 3).shut_out == 0
    assert arena.solve([15] * 4).shut_out < 0.002 < 0.02 < arena.solve([2] * 4).shut_out


@pytest.mark.slow
def test_the_command(command):
    result = json.loads(command("solve", "--stacks", "10,10,10", "--json").stdout)
    names = ["BTN push", "SB push", "SB call BTN", "BB call BTN", "BB call SB", "BB call BTN+SB"]
    assert [spot["name"] for spot in result["spots"]] == names
    assert all(tuple(spot["range"]) == HANDS for spot in result["spots"])
    assert all(spot["range"]["AA"] == 1 and spot["range"]["72o"] == 0 for spot in result["spots"])
    assert result["exploitability"] < 0.0005
    text = command("solve", "--stacks", "9,5,12,7", "--payouts", "65,35", "--chart", "sb").stdout
    assert text.count("AA  ") == 4 and "SB call CO+BTN" in text and "Bubble factors" in text
    error = command("solve", "--stacks", "10,10", "--chart", "SB posh", status=2).stderr
    assert "did you mean 'SB push'" in error


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stacks": [10]}, "from 2 to 9"),
        ({"stacks": [10] * 10}, "from 2 to 9"),
        ({"stacks": "10,10"}, "list of numbers"),
        ({"stacks": [10, 0]}, "from 0.01"),
        ({"stacks": [10, float("nan")]}, "nan"),
        ({"stacks": [1500, 1500]}, "rather than chips"),
        ({"payouts": [20, 30, 50]}, "first place first"),
        ({"payouts": [1, 1, 1, 1]}, "nothing is at stake"),
        ({"payouts": [0]}, "nothing is at stake"),
        ({"ante": -1}, "ante = -1"),
        ({"ante": float("nan")}, "ante = nan"),
        ({"small_blind": 2}, "from 0 to 1"),
        ({"ante": 0.1, "big_blind_ante": 1}, "not both"),
        ({"stacks": [5] * 6, "ante": 10}, "6 seats all in"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(arena.InputError, match=message):
        arena.solve(**{"stacks": [10, 10, 10], **options})


def range_of_nash(stacks, spot, **settings):
    engine, seats = on_the_engine(stacks, **settings)
    for seat in range(spot.seat):
        assert engine.allows(Action.all_in() if seat in spot.against else Action.fold())
    bot, plays = arena.load_agent(nash), []
    for index, hole in enumerate(HOLES):
        engine.hand.hole[seats[spot.seat]] = hole
        view = engine.view
        assert view.hole == cards_in(hole) and helpers.chart_index(view) == index
        plays.append(bot.act(view) == Action.all_in())
    return plays


@pytest.mark.parametrize(
    ("stacks", "options", "least"),
    [
        *(([depth, depth + 5], {}, 0.96) for depth in (3, 6, 10, 15)),
        ([12, 7, 9], {"ante": 0.125}, 0.94),
        ([14, 4, 9, 11], {"payouts": [50, 30, 20]}, 0.9),  # bubbles are fitted least well
        ([8, 12, 5, 10, 14, 7], {"payouts": [65, 35], "big_blind_ante": 1}, 0.94),
    ],
)
@pytest.mark.slow
def test_nash_plays_the_solved_ranges(stacks, options, least):
    spots = [spot for spot in arena.solve(stacks, **options).spots if spot.chance > 0.02]
    agreed = [
        agreement(range_of_nash(stacks, spot, **options), list(spot.range.values()))
        for spot in spots
    ]
    assert np.average(agreed, weights=[spot.chance for spot in spots]) >= least


def test_both_bubble_factors_are_the_solvers():
    stacks, payouts = [14, 4, 9, 11], [50, 30, 20]
    engine, seats = on_the_engine(stacks, payouts=payouts)
    factors = PushFoldTable(stacks, payouts, 0.5, 0, 0).bubble_factors()
    for rival in (1, 2, 3):
        expected = factors[0][rival], factors[rival][0]
        assert helpers.bubble_factors(engine.view, seats[rival]) == pytest.approx(expected)


def test_nash_is_tag_unless_it_is_short_in_holdem():
    def same(params, config):
        options = {"tournaments": 30, "seed": 1, "progress": False, "out": False, "workers": 1}
        line_ups = [[f"{bot},name=x{params}", "maniac"] for bot in ("nash", "tag")]
        return len({arena.run(bots, config, **options).fingerprint for bots in line_ups}) == 1

    assert same(",short=0", "sng6") and same("", "limit-holdem") and not same("", "sng6")


def test_nash_plays_the_same_with_any_number_of_workers():
    options = {"tournaments": 200, "seed": 1, "progress": False, "out": False}
    one, two = (arena.run(["nash", "tag"], "hyper6", workers=n, **options) for n in (1, 2))
    assert one.fingerprint == two.fingerprint
