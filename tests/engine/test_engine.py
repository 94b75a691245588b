"""Properties that hold in any hand of any game."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from table import Table, any_legal_action

from arena import Action
from arena.bot.records import dtype_of, offset_of
from arena.bot.view_record import MAX_HISTORY, Shown, ViewRecord
from arena.config.games import PLANS
from arena.engine.hand import start_betting
from arena.engine.state import Hand, Hidden

PINEAPPLE = [{"down": 3}, {"board": 3}, {"board": 1}, {"board": 1}]
FIVE_STUD = [{"down": 1, "up": 1}, {"up": 1}, {"up": 1}, {"up": 1}]
GAMES = [
    *({"game": name} for name in PLANS if name != "custom"),
    {"straddle": True, "big_blind_ante": True},
    {"betting": "pot-limit", "straddle": True},
    {"betting": "fixed-limit", "straddle": True},
    {"betting": "spread-limit", "small_raises": True},
    {"game": "short-deck", "blinds": "button"},
    {"game": "stud", "betting": "no-limit"},
    {"game": "stud8", "betting": "pot-limit"},
    {"game": "razz", "betting": "spread-limit", "levels": [{"ante": 1}]},
    {"game": "draw", "jokers": 2, "wild": "2", "draws": 3},
    {"game": "draw", "openers": "progressive", "all_check": "carry", "first_after_draw": "opener"},
    {"game": "draw", "blinds": "blind-opening", "first_raise": "last-blind", "pot_cap": 300},
    {"game": "draw", "betting": "none"},
    {"game": "custom", "streets": PINEAPPLE, "low_ranking": "eight-or-better"},
    {"game": "custom", "streets": FIVE_STUD, "ranking": "deuce-to-seven"},
]


def every_card(table):
    hand = table.hand
    live = [seat for seat in range(table.seats) if not hand.folded[seat]]
    return [int(hand.board), *(int(m[seat]) for seat in live for m in (hand.hole, hand.up_cards))]


def check_cards(table):
    piles, deck = every_card(table), table.hand.deck
    piles += [1 << int(card) for card in deck.cards[: deck.left]] + [int(table.hand.muck)]
    union = 0
    for pile in piles:
        assert not union & pile
        union |= pile
    assert not union & ~int(table.hand.rules.deck)


def check_limits(table, view):
    if view.can_raise:
        assert max(view.bets) < view.min_raise_to <= view.max_raise_to
        assert view.max_raise_to <= view.stack + view.bets[view.seat]
    if not view.drawing:
        assert not table.allows(Action.raise_to(view.max_raise_to + 1))
        assert not table.allows(Action.raise_to(max(view.bets)))
        assert not table.allows(Action.discard())
    assert table.view == view


def check_secrets(table, view):
    """Change every card that the seat cannot see."""
    hand, saved = table.hand, table.block.tobytes()
    for seat in range(table.seats):
        if seat != view.seat:
            hand.hole[seat] = hand.discards[seat] = 0x1F
    hand.deck.cards[:] = hand.deck.board[:] = hand.muck = hand.opening_cards = 7
    assert table.view == view
    table.block.view("u1")[:] = memoryview(saved)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: "-".join(map(str, game.values()))[:40])
@settings(max_examples=25)
@given(
    stacks=st.lists(st.integers(1, 60) | st.integers(1, 2000), min_size=2, max_size=10),
    ante=st.sampled_from([0, 3, 25]),
    seed=st.integers(0, 2**32),
)
def test_any_hand(game, stacks, ante, seed):
    stacks = stacks[: PLANS[game.get("game", "holdem")].max_seats]
    table = Table(stacks=stacks, seed=seed, **{"levels": [[10, 20, ante]], **game})
    rng = random.Random(seed)
    for _ in range(2000):
        check_cards(table)
        assert sum(table.stacks) + table.hand.pot + table.hand.carried == sum(stacks)
        assert min(table.stacks) >= 0
        if table.over:
            break
        view = table.view
        check_limits(table, view)
        check_secrets(table, view)
        assert table.allows(any_legal_action(view, rng))
    assert table.over
    assert table.hand.pot == 0
    if not game.get("big_blind_ante"):  # nobody wins more from a player than they put in
        for own, after in zip(stacks, table.stacks, strict=True):
            assert after <= sum(min(own, other) for other in stacks)


@pytest.mark.parametrize(("game", "seats"), [("triple-draw", 6), ("draw", 8), ("badugi", 8)])
def test_a_draw_never_runs_dry_or_gives_a_card_back(game, seats):
    for seed in range(10):
        table, thrown = Table(game=game, stacks=[500] * seats, seed=seed), {}
        while not table.over:
            view = table.view
            if view.drawing:
                thrown[view.seat] = set(view.hole)
            else:
                assert len(view.hole) == view.max_discards
                assert not thrown.get(view.seat, set()) & set(view.hole)
            table.allows(Action.discard(view.hole) if view.drawing else Action.call())
            if not table.view.drawing:
                check_cards(table)


def test_cards_do_not_depend_on_the_betting_or_on_who_is_left():
    full = Table(stacks=[1000] * 6, seed=5)
    full.play("2:call 3:call 4:call 5:call 0:call 1:call")
    short = Table(stacks=[1000] * 6, seed=5, entrants=3)
    short.play("2:100 0:fold 1:call")
    assert full.view.board == short.view.board
    assert [full.hole(seat) for seat in range(3)] == [short.hole(seat) for seat in range(3)]


def test_every_card_is_as_likely_as_another():
    table, counts = Table(stacks=[10**6] * 2, hands_per_level=10**6), {}
    for _ in range(2600):
        for card in (*table.hole(0), *table.hole(1)):
            counts[card] = counts.get(card, 0) + 1
        table.allows(Action.fold())
        table.next_hand()
    chi_squared = sum((count - 200) ** 2 / 200 for count in counts.values())
    assert len(counts) == 52
    assert 25 < chi_squared < 85  # 51 degrees of freedom


def test_thousands_of_minimum_raises():
    table = Table(stacks=[50_000, 50_000])
    raises = 0
    while table.view.can_raise:
        table.allows(Action.raise_to(table.view.min_raise_to))
        raises += 1
    view = table.view
    assert raises == 2499
    assert MAX_HISTORY // 2 <= len(view.history) <= MAX_HISTORY
    assert view.history[-1].amount == 50_000


def test_a_raise_that_covers_everybody_counts_as_a_full_one():
    table = Table(stacks=[70, 1000])
    table.play("1:call 0:60")
    assert not table.allows(Action.raise_to(69))
    table.play("1:70")
    assert table.view.history[-1].amount == 100


def test_published_pot_limits(table):
    for example in table("pot_limit_examples")["examples"]:
        others, own = example["other_bets_this_street"], example["own_bet_this_street"]
        bets = [own, *others, 0]
        game = Table(betting="pot-limit", stacks=[10**8] * len(bets), levels=[[1, 1]])
        hand = game.hand
        hand.bets[: len(bets)], hand.bet = bets, max(bets)
        hand.pot = example["pot_from_earlier_streets"] + sum(bets)
        start_betting(hand, 0)
        assert game.view.max_raise_to == example["max_to"]


@pytest.mark.parametrize(("counted", "most"), [(False, 70), (True, 85)])
def test_antes_in_the_first_pot_limit(counted, most):
    game = {"betting": "pot-limit", "antes_in_pot_limit": counted, "levels": [[10, 20, 5]]}
    assert Table(stacks=[1000] * 3, **game).view.max_raise_to == most


def test_a_straddle_acts_last_and_doubles_the_minimum_raise():
    table = Table(stacks=[1000] * 4, straddle=True)
    assert (table.view.to_call, table.view.min_raise_to) == (40, 80)
    table.play("3:call 0:call 1:call 2:call")
    assert (table.view.street, table.view.min_raise_to) == (1, 20)


def test_the_limit_cap_is_lifted_for_the_last_two():
    table = Table("limit-holdem", stacks=[1000] * 2)
    table.play("1:40 0:60 1:80 0:100 1:120")
    table = Table("limit-holdem", stacks=[1000] * 3)
    table.play("2:fold 0:40 1:60 0:80")
    assert not table.view.can_raise


def test_the_bring_in_cannot_fold_but_may_complete():
    table = Table("stud", stacks=[1000] * 3)
    assert (table.view.to_call, table.view.min_raise_to) == (5, 20)
    table.allows(Action.fold())
    assert table.view.history[0][2:] == ("bring-in", 5)


def test_a_hand_is_laid_out_as_a_view_after_its_hidden_part():
    start = offset_of(Hand, "ante")
    in_hand = {name: offset_of(Hand, name) - start for name in dtype_of(Hand).names}
    shown = {name: in_hand["to_seat"] + offset_of(Shown, name) for name in dtype_of(Shown).names}
    for name in dtype_of(ViewRecord).names:
        assert offset_of(ViewRecord, name) == (in_hand | shown)[name]
    assert all(in_hand[name] < 0 for name in dtype_of(Hidden).names)
