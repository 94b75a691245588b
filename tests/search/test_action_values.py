"""`action_values`: rollouts from a view."""

from pathlib import Path

import numpy as np
import pytest
from table import Table
from witness import SHORT, witnessed

import arena
from arena import Action, InputError, helpers
from arena.bot.card import mask_of
from arena.bot.view import Context, Stream, View
from arena.engine.view import view_for, view_size
from arena.search import narrowing
from arena.search.action_values import _record_of_decision
from arena.search.rewind import Rewinder

EXAMPLE = Path(__file__).parents[2] / "examples" / "rollout_bot.py"
FOLD, CALL, ALL_IN = Action.fold(), Action.call(), Action.all_in()
JACK, KING = mask_of("Js"), mask_of("Ks")


def spot(hole, script="", stacks=(200, 200, 200), config="sng6", **settings):
    """The view of the seat to act after a script. Blinds are 10 and 20."""
    table = Table(config, stacks=list(stacks), **settings)
    table.play(script)
    table.hand.hole[table.hand.seat] = mask_of(hole)
    table.tournament["field"]["chips"] = sum(stacks)
    return table.view


def holds(estimate, truth, slack=0.0):
    return estimate.low - slack <= truth <= estimate.high + slack


def agrees(estimate, truth):
    """Whether the truth is in a 99.9% interval, since each test makes several comparisons."""
    return holds(estimate, truth, slack=0.34 * (estimate.high - estimate.low))


def weighted(chart):
    return ",".join(f"{hand}:{chance}" for hand, chance in chart.items())


@pytest.mark.parametrize(("hand", "hole"), [("AJo", "AsJd"), ("22", "2c2d"), ("T8s", "Th8h")])
@pytest.mark.parametrize("payouts", [None, [65, 35]])
def test_calls_agree_with_the_push_fold_solver(hand, hole, payouts):
    solution = arena.solve([12, 8, 10], payouts)
    view = spot(hole, "2:240 0:fold", (160, 200, 240), payouts=payouts or [100])
    unit = "icm" if payouts else "chips"
    scale = helpers.icm_equity(view) / solution.seats[2].equity if payouts else 20
    ranges = {2: weighted(solution["BTN push"].range)}
    values = arena.action_values(view, ranges=ranges, samples=40_000, unit=unit, seed=1)
    truth = scale * solution["BB call BTN"].gains[hand]
    gain = values.gain(CALL, over=FOLD)
    assert agrees(gain, truth) and gain.high - gain.low < 0.01 * scale * solution.seats[2].equity


@arena.compiled(hands="random")
def shover(view, params, memory):
    return Action.all_in() if helpers.in_range(view, params.hands) else Action.fold()


def test_pushes_agree_with_the_push_fold_solver():
    solution = arena.solve([10, 10])
    caller = {"bot": shover, "hands": weighted(solution["BB call SB"].range)}
    for hand, hole in (("K4o", "Ks4d"), ("72o", "7s2d")):
        values = arena.action_values(
            spot(hole, stacks=(200, 200)), caller, samples=20_000, unit="chips"
        )
        assert values[FOLD].value == -10
        assert agrees(values.gain(ALL_IN, FOLD), 20 * solution["SB push"].gains[hand])


def test_intervals_cover_an_all_ins_exact_value():
    view = spot("AsKs", "1:200", (200, 200))
    truth = 400 * arena.equity(["AsKs", "QQ,72o:0.25"]).equities[0] - 200
    options = {"ranges": {1: "QQ,72o:0.25"}, "samples": 60, "unit": "chips"}
    estimates = [arena.action_values(view, seed=seed, **options)[CALL] for seed in range(200)]
    assert 180 <= sum(holds(estimate, truth) for estimate in estimates) <= 198
    assert np.std([estimate.value for estimate in estimates]) < 10  # one runout each would give 26


def test_the_bigger_stack_takes_the_better_prize_when_two_bust():
    table = Table(stacks=[100, 200, 900], payouts=[65, 35])
    table.play("2:call 0:call 1:call" + " 0:call 1:call 2:call" * 2 + " 0:80")
    table.hand.board_order[:5] = [
        mask_of(c).bit_length() - 1 for c in ("2c", "7d", "8h", "3s", "Jc")
    ]
    table.hand.board, table.hand.hole[1] = mask_of("2c7d8h3sJc"), mask_of("KsKd")
    view = table.view
    values = arena.action_values(view, "call", ranges={0: "QQ", 2: "AA"}, samples=5)
    second = 0.35 * sum(table.hand.payouts)
    assert values[ALL_IN].value == pytest.approx(second - helpers.icm_equity(view))


def test_a_range_is_narrowed_by_how_the_bot_has_acted():
    view, bot = spot("KsKd", "1:200", (200, 200)), {"bot": shover, "hands": "AA,QQ:0.5"}

    def call(opponent, **options):
        return arena.action_values(view, opponent, samples=3000, unit="chips", **options)[CALL]

    def truth(hands):
        return 400 * arena.equity(["KsKd", hands], samples=300_000).equities[0] - 200

    assert holds(call({"bot": shover, "hands": "AA,QQ"}), truth("AA,QQ"), slack=1)
    assert holds(call(bot), truth("AA,QQ:0.5"), slack=1)
    assert holds(call(bot, narrow=False), truth("random"), slack=1)
    assert holds(call(bot, ranges={1: "JJ"}), truth("JJ"), slack=1)
    assert holds(call("call"), truth("random"), slack=1)  # it never raises, so nothing is learnt


@arena.compiled(bluff=0.0)
def bluffer(view, params, memory):
    """In Kuhn poker, bets a king and sometimes a jack."""
    jack, king = view.hole == JACK, view.hole == KING
    return (
        Action.all_in() if king or (jack and helpers.roll(view) < params.bluff) else Action.call()
    )


@pytest.mark.parametrize("bluff", [0.02, 1 / 3])
def test_intervals_cover_the_error_of_narrowing_a_bot_that_mixes(bluff):
    state = arena.HandState("kuhn")
    for move in ("Ks", "Qs", ALL_IN):
        state.apply(move)
    bot = arena.load_agent({"bot": bluffer, "bluff": bluff})
    truth = (2 * bluff - 2) / (1 + bluff)
    estimates = [arena.action_values(state.view(), bot, seed=seed)[CALL] for seed in range(200)]
    assert 180 <= sum(holds(estimate, truth) for estimate in estimates) <= 198
    assert np.mean([estimate.value for estimate in estimates]) == pytest.approx(truth, abs=0.015)


@pytest.mark.slow
def test_intervals_cover_the_error_of_narrowing_a_sample_of_omaha_hands(monkeypatch):
    monkeypatch.setattr(narrowing, "MOST_HANDS", 1000)  # about thirty fit, for 1,000 deals
    state = arena.HandState("omaha", stacks=[60, 60])
    for move in (*"2c 7d 8h 3s Ac Ad 4h 9s".split(), ALL_IN):
        state.apply(move)
    view, bot = state.view(), arena.load_agent({"bot": shover, "hands": "KKxx"})
    options = {"actions": [CALL], "unit": "chips"}
    exact = arena.action_values(view, bot, ranges={1: "KKxx"}, samples=100_000, **options)[CALL]
    estimates = [arena.action_values(view, bot, seed=seed, **options)[CALL] for seed in range(100)]
    assert sum(holds(estimate, exact.value) for estimate in estimates) >= 88


def test_the_champion_can_be_asked_and_rolled_out():
    view, champion = spot("AsAd", "1:200", (200, 200)), arena.load_agent("champion", "sng6")
    strategy = champion.strategy(view)
    assert champion.act(view) in strategy and sum(strategy.values()) == pytest.approx(1)
    assert arena.action_values(view, "champion", champion, samples=50, seed=1).best == CALL


def test_narrowed_ranges_that_exclude_each_other_are_dropped():
    view, bot = spot("AsAd", "2:200 0:call"), {"bot": shover, "hands": "AA"}
    narrowed, plain = (arena.action_values(view, bot, narrow=n, seed=1) for n in (True, False))
    assert narrowed == plain


def test_a_policys_range_is_narrowed_by_its_exact_strategy():
    table, policy = Table(stacks=[200, 200]), arena.load_agent("ppo")
    chances = {}
    for hand in filter(
        lambda hand: not hand & mask_of("9s9d"), arena.cards.ranges.parse_range("100%")
    ):
        table.hand.hole[1] = hand
        text = "".join(map(repr, table.view.hole))
        chances[text] = f"{policy.strategy(table.view).get(Action.raise_to(200), 0):.6f}"
    view, options = spot("9s9d", "1:200", (200, 200)), {"samples": 8000, "unit": "chips", "seed": 1}
    narrowed = arena.action_values(view, policy, **options)[CALL]
    given = arena.action_values(view, policy, ranges={1: weighted(chances)}, **options)[CALL]
    uniform = arena.action_values(view, policy, narrow=False, **options)[CALL]
    assert holds(given, narrowed.value, slack=1) and not holds(uniform, narrowed.value, slack=1)


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        ("sng6", {}),
        ("sng6", {"straddle": True}),
        ("freezeout", {"entrants": 20}),
        pytest.param("horse", {"hands_per_game": 1}, marks=pytest.mark.slow),
        pytest.param("short-deck", {}, marks=pytest.mark.slow),
        pytest.param("draw-jacks", {}, marks=pytest.mark.slow),
        pytest.param("triple-draw", {}, marks=pytest.mark.slow),
    ],
)
def test_every_spot_of_a_tournament_can_be_rewound_and_rolled_out(config, settings):
    views = witnessed(config, False, **SHORT, **settings)[1][:300]
    public = ("seat", "stacks", "bets", "board", "up_cards", "to_call", "min_raise_to", "history")
    seen = {}
    for number, view in enumerate(views):
        hand = (view.hand_number, view.players)
        seen[hand, len(view.history)] = view
        rewinder = Rewinder(_record_of_decision(view))
        assert rewinder.find_forced_bets()
        for place in {0, len(view.history) // 2}:
            before = rewinder.before_move(place)
            record = view_for(before, before.seat, np.uint64(0))
            again = View(record.tobytes()[: view_size(record)], Context(Stream(0), ()))
            for name in public:
                if not (view.openers and name == "min_raise_to"):  # that depends on hidden cards
                    assert getattr(again, name) == getattr(seen[hand, place], name), name
        if number % 20 == 0:
            values = arena.action_values(view, "random", "call", samples=4)
            assert all(v.low <= v.value <= v.high < 1e6 for v in values.values())


def test_seeds_seats_and_named_actions():
    view = spot("AsJd", stacks=(1500,) * 3)
    values = arena.action_values(view, samples=50, seed=1)
    assert list(values) == [FOLD, CALL, *map(Action.raise_to, (40, 45, 70, 120, 1500))]
    assert values == arena.action_values(view, {0: "tag", 1: "tag"}, samples=50, seed=1)
    assert values != arena.action_values(view, ["tag", "call", None], samples=50, seed=1)
    named = arena.action_values(view, actions=["3.5bb", ALL_IN], samples=50, seed=1)
    assert list(named.values()) == [values[Action.raise_to(70)], values[ALL_IN]]


@arena.compiled
def cheat(view, params, memory):
    return Action.raise_to(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ranges": {0: "AsKs"}}, "'AsKs' has no hand left"),
        ({"ranges": {0: "KsKd", 1: "KsKh"}}, "same cards"),
        ({"ranges": {2: "KK"}}, "seat 2 has no hidden cards"),
        ({"actions": [CALL, Action.raise_to(25)]}, r"raise_to\(25\) is not legal"),
        ({"actions": []}, "must be a list"),
        ({"opponents": {0: "tag"}}, "seat 1 is in the hand"),
        ({"opponents": {7: "tag"}}, "7 is not a seat"),
        ({"opponents": str(EXAMPLE)}, "cannot play rollouts"),
        ({"hero": "ppo-draw"}, "trained on draw"),
        ({"samples": 1}, "samples"),
        ({"unit": "bb"}, "unit"),
        ({"bet_sizes": [-1]}, "bet_sizes"),
    ],
)
def test_bad_input_changes_nothing(options, message):
    view = spot("AsJd")
    with pytest.raises(InputError, match=message):
        arena.action_values(view, **options)
    assert view.rng.random() == spot("AsJd").rng.random()


def test_an_illegal_bot_is_named():
    with pytest.raises(arena.BotError, match="'cheat' acted illegally"):
        arena.action_values(spot("AsJd"), cheat)


def test_the_example_beats_the_bot_that_it_rolls_out():
    bots = [f"{EXAMPLE},base=rock,samples=40,name=hero", *["rock"] * 5]
    assert arena.run(bots, tournaments=12, seed=1, workers=1, out=False)["hero"].roi_low > 0


@pytest.mark.slow
def test_an_isolated_bot_rolls_out_within_its_clock():
    bots, options = [f"{EXAMPLE},samples=20", "tag"], {"tournaments": 1, "seed": 1, "workers": 1}
    apart = arena.run(bots, "hyper6", isolate=True, **options)
    assert apart.fingerprint == arena.run(bots, "hyper6", **options).fingerprint
    assert not apart.agents[0].faults


@pytest.mark.parametrize(("kind", "paid"), [("regular", 4), ("progressive", 2)])
@pytest.mark.parametrize("script", ["2:100 0:fold", "2:call 0:fold 1:call 1:call 2:80"])
def test_a_knockout_is_worth_its_bounty(kind, paid, script):
    table = Table("sng6", stacks=[200, 300, 100])
    table.hand.bounties[:3] = 3, 5, 4
    table.play(script)
    table.hand.hole[table.hand.seat], table.hand.average_stack = mask_of("AsAh"), 200
    table.hand.players_left = 3
    options = {"actions": [FOLD, CALL], "narrow": False, "samples": 300, "seed": 1}
    chips = arena.action_values(table.view, unit="chips", **options)
    plain = arena.action_values(table.view, **options)
    values = arena.action_values(table.view, bounties=kind, **options)
    # The 12 of bounties go with the 600 chips. A win takes 110 chips, and a loss gives 100.
    assert values[FOLD].value - plain[FOLD].value == pytest.approx(12 * -20 / 600)
    wins = (chips[CALL].value + 100) / 210
    win, loss = paid + (12 - paid) * 410 / 600 - 6, 12 * -100 / 600
    expected = wins * win + (1 - wins) * loss
    assert values[CALL].value - plain[CALL].value == pytest.approx(expected, abs=0.01)
