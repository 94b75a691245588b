"""`HandState`: a hand as a game tree, from a config or from a view."""

import copy
import pickle
import random
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from table import Table, any_legal_action

import arena
from arena import CHANCE, Action, Card, HandState, InputError
from arena.bot.card import cards_in, spell
from arena.bot.view_record import MAX_HISTORY
from arena.config.load import load_settings, presets
from arena.engine import state as engine
from arena.engine.hand import act, proceed
from arena.helpers.helper import record_of

QUICK = ("sng6", "leduc", "stud8", "triple-draw", "draw-jacks")
EVERY_PRESET = [
    pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in presets()
]
FOLD, CALL, ALL_IN = Action.fold(), Action.call(), Action.all_in()


def played(state, *moves):
    for move in moves:
        state.apply(move)
    return state


def dealt(state, rng):
    while state.to_act == CHANCE:
        state.apply(rng.choice(state.actions()))
    return state


def uneven_table(preset, seed):
    rng, settings = random.Random(seed), load_settings(preset)
    stacks = [rng.randint(2, settings.stack) for _ in range(settings.seats)]
    plain = {"format": "tournament"} if settings.format == "satellite" else {}
    return Table(preset, stacks=stacks, seed=seed, entrants=len(stacks), **plain), rng


def play_and_list_cards(hand, action):
    """Play an action at a real table, and return the cards that are dealt after it."""
    hand.recording, hand.event_count = True, 0
    assert act(hand, action._code)
    proceed(hand)
    deals = (engine.DEALT_DOWN, engine.DEALT_UP, engine.DEALT_BOARD)
    events = [event for event in hand.events[: hand.event_count] if event["kind"] in deals]
    return [card for event in events for card in cards_in(int(event["amount"]))]


def without_random_numbers(view):
    record = record_of(view)
    record["seat_rng"] = (0,)
    return record.tobytes()


def true_ranges(table):
    others = set(range(table.seats)) - {table.hand.seat}
    return {seat: spell(table.hole(seat)) for seat in others if table.hole(seat)}


def stay_and_draw_many(view, rng):
    """Keep everybody in and drawing, so that the stub runs dry."""
    if not view.drawing:
        return CALL
    return Action.discard(rng.sample(view.hole, rng.randint(3, len(view.hole))))


@pytest.mark.parametrize(
    ("preset", "play"),
    [
        *(pytest.param(*each.values, any_legal_action, marks=each.marks) for each in EVERY_PRESET),
        ("triple-draw", stay_and_draw_many),
    ],
)
def test_a_rebuilt_state_shows_the_view_and_plays_on_as_the_table_does(preset, play):
    finished = 0
    for seed in range(8):
        table, rng = uneven_table(preset, seed)
        hand, states = table.hand, []
        while not table.over:
            view = table.view
            rebuilt = HandState.from_view(view)
            assert rebuilt.view(view.seat) == view
            if states:
                assert without_random_numbers(states[0].view()) == without_random_numbers(view)
                assert states[0].key() == rebuilt.key()
            states.append(HandState.from_view(view, true_ranges(table)))
            action = play(view, rng)
            cards = play_and_list_cards(hand, action)
            states = [played(state, action, *cards) for state in states]
        for state in states:
            assert state.payoffs() == (hand.stacks - hand.starting_stacks)[: table.seats].tolist()
            finished += 1
    assert finished


@pytest.mark.parametrize("preset", EVERY_PRESET)
def test_random_hands_keep_their_chips_and_hide_the_others_cards(preset):
    rng, root = random.Random(preset), HandState(preset)
    for _ in range(8):
        state = dealt(root.clone(), rng)
        while state.to_act is not None:
            view, actions = state.view(), state.actions()
            other = HandState.from_view(view, rng=np.random.default_rng(rng.randrange(10**9)))
            assert (other.view(), other.key(), other.actions()) == (view, state.key(), actions)
            one, two = (
                HandState.from_view(s.view(), rng=np.random.default_rng(1)) for s in (state, other)
            )
            assert pickle.dumps(one) == pickle.dumps(two)
            while other.to_act is not None:
                other.apply(rng.choice(other.actions()))
            state.apply(CALL if CALL in actions and rng.random() < 0.7 else rng.choice(actions))
            dealt(state, rng)
        carried = preset.startswith("draw-") and max(state.payoffs()) <= 0
        assert sum(state.payoffs()) == 0 or carried


def test_a_guessed_discard_can_be_dealt_but_a_known_card_cannot():
    state = HandState("triple-draw", settings={"seats": 2, "payouts": [100]}, seed=1)
    played(state, *"2c 3c 4c 5c 7d 2d 3d 4d 5d Kh".split(), CALL, CALL, Action.discard("2c3c"))
    state = played(HandState.from_view(state.view(), {0: "4c5c7d"}), Action.discard("Kh"))
    guess = state.view(0).discarded
    assert len(guess) == 2 and not set(guess) & set(state.actions())
    for known in ("Kh", "2d", "4c"):
        with pytest.raises(InputError, match="already been dealt"):
            state.apply(known)
    view = played(state, guess[0]).view(0)
    assert guess[0] in view.hole and guess[0] not in view.discarded and len(view.discarded) == 2
    assert not {*view.hole, *view.discarded} & set(state.actions())
    with pytest.raises(InputError, match="already been dealt"):
        state.apply(guess[0])


def test_a_hand_of_leduc():
    state = HandState("leduc")
    assert (state.to_act, state.dealing_to, spell(state.actions())) == (CHANCE, 0, "KsKhQsQhJsJh")
    played(state, "Js", Card.parse("Kh"))
    assert (state.to_act, state.actions()) == (0, [CALL, Action.raise_to(2)])
    played(state, Action.raise_to(2), Action.raise_to(4))
    assert state.actions() == [FOLD, CALL]
    played(state, CALL, "Jh", CALL)
    assert state.key(1) == "100,100 1/0/2 | p1 Kh | Jh | r2 r4 c / x"
    assert played(state, ALL_IN, CALL).payoffs() == [9, -9]
    assert (state.to_act, state.actions()) == (None, [])


def test_stacks_level_button_and_icm():
    stacks = [3000, 1500, 4500]
    state = HandState("sng6", stacks=stacks, level=4, button=0)
    played(state, "Ks", "Kd", "As", "Ad", "Qs", "Qd")
    view = state.view(0)
    assert (state.to_act, spell(view.hole), view.bets) == (0, "QsQd", (0, 75, 150))
    sizes = [Action.raise_to(total) for total in (300, 525, 3000)]
    assert state.actions(bet_sizes=[1]) == [FOLD, CALL, *sizes]
    before, after = (arena.icm(chips, view.payouts) for chips in (stacks, [3000, 1425, 4575]))
    folded = played(state.clone(), FOLD, FOLD)
    assert folded.payoffs("icm") == pytest.approx(np.subtract(after, before))
    played(state, ALL_IN, CALL, CALL, "2c", "7d", "8h", "3s", "Jc")
    assert state.payoffs() == [-3000, -1500, 4500]
    # Of the two who bust, the bigger stack takes second place.
    assert state.payoffs(unit="icm") == pytest.approx(np.subtract([21, 0, 39], before))


@pytest.mark.parametrize("entrants", [12, 60])
def test_icm_in_a_larger_field(entrants):
    rng = random.Random(0)
    state = dealt(HandState("sng6", settings={"entrants": entrants, "payouts": [50, 30, 20]}), rng)
    played(state, Action.raise_to(700), CALL, Action.raise_to(1400), *[FOLD] * 5)
    stacks, prizes = [1500 + chips for chips in state.payoffs()], state.view(0).payouts
    exact = np.array(arena.icm(stacks + [1500] * (entrants - 6), prizes)[:6]) - 10
    assert state.payoffs("icm") == pytest.approx(exact, abs=1e-6 if entrants == 12 else 0.1)


def test_keys_recall_the_order_of_cards():
    two, keys = {"seats": 2, "payouts": [100]}, set()
    for door, fourth in (("3c", "4c"), ("4c", "3c")):
        state = played(HandState("stud", settings=two), "As", "Ks", door, "Qd", "Jd", "9h")
        keys.add(played(state, CALL, CALL, fourth, "9d").key(1))
    for first, second in (("2c", "3c"), ("3c", "2c")):
        state = HandState("triple-draw", settings=two)
        played(state, *"2c 3c 4c 5c 7d 2d 3d 4d 5d 7h".split(), CALL, CALL)
        played(state, Action.discard(first), Action.discard(), "9s", CALL, CALL)
        keys.add(played(state, Action.discard(second), Action.discard(), "8s").key(0))
    assert len(keys) == 4


def test_keys_outlast_the_history():
    keys = set()
    for opening in (40, 41):
        state = dealt(HandState("heads-up", stacks=[10**6] * 2), random.Random(0))
        played(state, Action.raise_to(opening), Action.raise_to(100), Action.raise_to(200))
        for _ in range(MAX_HISTORY + 5):
            state.apply(Action.raise_to(state.view().min_raise_to))
        assert state.view().history[-1].amount == max(state.view().bets)
        keys.add(state.key())
    assert len(keys) == 2


@pytest.mark.parametrize(
    "duplicate", [HandState.clone, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_is_equal_and_separate(duplicate):
    state = played(HandState("leduc"), "Js", "Kh", CALL)
    other, key = duplicate(state), state.key()
    assert (other.key(), other.view(), other.actions()) == (key, state.view(), state.actions())
    assert played(other, ALL_IN, FOLD).payoffs() == [-1, 1]
    assert (state.key(), state.to_act) == (key, 1)


def test_hidden_cards_follow_their_weights():
    view = played(HandState("sng6", stacks=[1500] * 3, seed=1), *"2c 2d 3c 3d As Ks".split()).view()
    counts = defaultdict(Counter)
    for _ in range(1500):
        state = HandState.from_view(view, ranges={0: "AA,QQ:0.25"})
        for seat in (0, 1):
            counts[seat].update(card.rank for card in state.view(seat).hole)
    assert counts[0].keys() == {12, 14}
    assert counts[0][14] / 3000 == pytest.approx(3 / (3 + 6 / 4), abs=0.04)
    assert counts[1][5] / 3000 == pytest.approx(4 / 48, abs=0.02)


@pytest.mark.parametrize(
    ("before", "move", "reason"),
    [
        (["Js"], "Js", "already been dealt"),
        ([], "As", "not in this game's deck"),
        ([], "Zz", "not a card"),
        ([], 7, "not a card"),
        ([], Card(99, "q"), "not a card"),
        ([], CALL, "chance is to act"),
        (["Js", "Qs"], "Ks", "seat 0 is to act"),
        (["Js", "Qs"], None, "seat 0 is to act"),
        (["Js", "Qs"], Action.raise_to(3), "not legal"),
        (["Js", "Qs"], Action.raise_to(-2), "not legal"),
        (["Js", "Qs"], Action.discard("Js"), "not legal"),
        (["Js", "Qs"], Action(-1), "not legal"),
        (["Js", "Qs", ALL_IN, FOLD], CALL, "hand is over"),
    ],
)
def test_a_bad_move_changes_nothing(before, move, reason):
    state = played(HandState("leduc"), *before)
    untouched = state.clone()
    with pytest.raises(InputError, match=reason):
        state.apply(move)
    for seat in (0, 1):
        assert (state.view(seat), state.key(seat)) == (untouched.view(seat), untouched.key(seat))
    assert (state.to_act, state.actions()) == (untouched.to_act, untouched.actions())


def test_other_bad_input():
    state = played(HandState("sng6", stacks=[1500, 0, 1500], seed=3), "As", "Ad", "Ah", "Kc")
    view, over = state.view(), played(state.clone(), FOLD)
    stream = view.rng.bit_generator.state
    ranges = ({0: "AhAs"}, {1: "AA"}, {2: "AA"}, {0: "AsAdKs"}, {0: "?"}, {0: 5}, "AA")
    for bad in (
        *(lambda s=s: HandState(stacks=s) for s in ([5], [5] * 7, [5, -1], [2.5, 3], "55", 5)),
        lambda: HandState(level=10**6),
        lambda: HandState(stacks=[5, 0, 5], button=1),
        lambda: HandState(button=6),
        lambda: HandState(bet_sizes=[0]),
        lambda: HandState(seed=-1),
        lambda: state.actions(bet_sizes="pot"),
        *(lambda s=s: state.view(s) for s in (-1, 3, "0", True)),
        lambda: over.key(),
        lambda: state.payoffs(),
        lambda: over.payoffs("euros"),
        lambda: HandState.from_view("AsKd"),
        lambda: HandState.from_view(state.view(0)),
        lambda: HandState.from_view(view, rng=5),
        *(lambda r=r: HandState.from_view(view, r) for r in ranges),
    ):
        with pytest.raises(InputError):
            bad()
    assert view.rng.bit_generator.state == stream


SEARCHER = """
import arena

class Searcher(arena.Agent):
    def act(self, view):
        rival = next(s for s in range(view.seats) if s != view.seat and not view.folded[s])
        state = arena.HandState.from_view(view, {rival: "30%"})
        assert state.view() == view and state.key()
        while state.to_act is not None:
            moves = state.actions()
            state.apply(moves[view.rng.integers(len(moves))])
        won = state.payoffs("icm")[view.seat] > 0
        return arena.Action.all_in() if won else arena.Action.call()
"""


@pytest.mark.slow
def test_an_isolated_bot_searches_without_a_fault():
    Path("searcher.py").write_text(SEARCHER)
    options = {"tournaments": 3, "seed": 1, "workers": 1, "out": False}
    isolated = arena.run(["searcher.py", "call"], isolate=True, **options)
    assert isolated["searcher"].faults == 0
    assert isolated.fingerprint == arena.run(["searcher.py", "call"], **options).fingerprint
