"""A scripted hand for each of five-card draw's house rules. Seat 0 is left of the dealer."""

import pytest
from table import Table

from arena import Action
from arena.engine import state

JUNK = ("2c4d6h8sTc", "3c5d7h9sJc", "2d4h6s8cQd")
PATS = "0:pat 1:pat 2:pat"
CHECKS = "0:call 1:call 2:call"
ANTE = [{"ante": 5, "small_bet": 10}]


def three(*hands, stacks=(1000, 1000, 1000), **settings):
    table = Table("draw", stacks=stacks, **{"blinds": "none", "levels": ANTE, **settings})
    if hands:
        table.give(*hands)
    return table


def winner_of(*hands, **settings):
    table = three(*hands, **settings)
    table.play(f"{CHECKS} {PATS} {CHECKS}")
    return [seat for seat, stack in enumerate(table.stacks) if stack > 995]


def test_blinds_or_antes():
    view = Table("draw", stacks=[1000] * 3).view
    assert (view.seat, view.bets, view.to_call) == (2, (10, 20, 0), 20)
    view = three().view
    assert (view.seat, view.pot, view.to_call, view.big_blind) == (0, 15, 0, 10)


def test_discards_are_capped_counted_and_must_be_held():
    table = three(max_discards=3)
    table.play(CHECKS)
    hole = table.view.hole
    assert not table.allows(Action.discard(hole[:4]))
    assert not table.allows(Action.discard(table.hole(1)[:1]))
    assert table.allows(Action.discard(hole[:3]))
    table.play("1:fold 2:call")  # a bot that knows nothing of draws stands pat
    assert (table.view.drawn, table.view.folded) == ((3, 0, 0), (False,) * 3)
    assert len(table.view.hole) == 5
    assert set(table.view.hole) & set(hole) == set(hole[3:])


def test_more_than_one_draw():
    table = three(draws=2)
    table.play(f"{CHECKS} {PATS} {CHECKS} {PATS} {CHECKS}")
    assert table.over


def test_wild_cards():
    wild = {"jokers": 2, "wild": ["2"]}
    assert winner_of("AsKsQsJsTs", "3c3d3hXc2h", JUNK[1], **wild) == [1]  # five of a kind
    assert winner_of("KsKc9d7h4h", "KdXd9c7s4s", JUNK[1], **wild) == [0, 1]  # wild ties natural
    assert winner_of("AsXc9s7s4s", "AhKhTh5h3h", JUNK[1], **wild) == [1]  # no flush with two aces


def test_a_36_card_deck():
    table = Table("draw", stacks=[1000] * 6, deck=36)
    assert min(card.rank for seat in range(6) for card in table.hole(seat)) == 6
    assert winner_of("AsAdAhKsKd", "6c7c8cTcQc", "6d7h8s9dAc", deck=36) == [1]


def test_jacks_or_better():
    table = three("TsTdAh4c3c", "JsJd7h4d3d", JUNK[2], openers="jacks")
    table.hand.recording = True
    assert not table.view.can_raise
    table.play("0:call 1:10 2:fold 0:call")  # having passed, it may still call
    table.play("0:pat 1:pat 0:call 1:10 0:fold")
    events = table.hand.events[: table.hand.event_count].tolist()
    (shown,) = [amount for amount, _, _, kind in events if kind == state.SHOWED_OPENERS]
    assert Action.discard(shown) == Action.discard("JsJd")


def test_nobody_opens_and_play_goes_on():
    table = three(*JUNK, openers="jacks")
    table.play(CHECKS)
    assert table.view.drawing


def test_progressive_openers_and_the_carried_pot():
    table, minimums = three(openers="progressive"), []
    for deal in range(8):
        view = table.view
        minimums.append(view.openers)
        assert (view.pot, view.seat) == (15 * (deal + 1), deal % 3)
        while not table.over:
            table.allows(Action.call())
        table.next_hand()
    assert minimums == [11, 12, 13, 13, 13, 12, 11, 12]
    table.give(JUNK[0], JUNK[1], "QsQd7c4c3d")
    assert not table.view.can_raise  # it now takes kings
    table.give(JUNK[0], JUNK[1], "KsKd7c4c3d")
    table.play("2:10 0:fold 1:fold")
    assert table.stacks == [955, 955, 1090]
    table.next_hand()
    assert table.view.openers == 11


def test_a_pot_is_not_carried_past_an_all_in_ante():
    table = three(stacks=[1000, 1000, 8], openers="progressive")
    table.play(CHECKS)
    table.next_hand()
    table.give(JUNK[0], JUNK[1], "AsAd7c4c3d")
    table.play("1:call 0:call 1:pat 2:pat 0:pat 1:call 0:call")
    assert table.stacks[2] == 15 + 3 * 3  # all that was carried, and three chips from each
    assert sum(table.stacks) == 2008


def test_the_last_hand_is_played_out():
    table = three(*JUNK, openers="progressive", hand_limit=1)
    table.play(f"{CHECKS} {PATS} {CHECKS}")
    assert table.stacks == [995, 995, 1010]


def test_blind_opening():
    table = three(*JUNK, blinds="blind-opening", openers="jacks", first_after_draw="opener")
    assert (table.view.bets, table.view.can_raise) == ((30, 60, 0), True)
    table.play(f"2:call 0:120 1:call 2:call {PATS}")
    assert table.view.seat == 2  # left of the last blind, not the raiser


def test_only_the_last_blind_may_raise_first():
    table = three(blinds="blind-opening", first_raise="last-blind")
    assert not table.view.can_raise
    table.play("2:call 0:call 1:120 2:240")


@pytest.mark.parametrize(("first", "seat"), [("left-of-dealer", 0), ("opener", 1)])
def test_first_after_the_draw(first, seat):
    table = three(first_after_draw=first)
    table.play(f"0:call 1:10 2:20 0:call 1:call {PATS}")
    assert table.view.seat == seat


def test_all_check_and_those_who_folded_pay_the_difference():
    table = three(all_check="carry")
    table.play("0:40 1:call 2:fold 0:pat 1:pat 0:call 1:call")
    assert table.stacks == [955, 955, 995]
    table.next_hand()
    assert (table.stacks, table.view.pot) == ([950] * 3, 150)


def test_pot_cap():
    table = three(pot_cap=105)
    assert table.view.max_raise_to == 30
    table.play("0:30")
    assert not table.view.can_raise
    table.play(f"1:call 2:call {PATS}")
    assert table.over


def test_no_betting():
    table = three(betting="none")
    assert table.view.drawing
    table.play(PATS)
    assert table.over
    assert max(table.stacks) > 995


def test_a_round_of_draw_home():
    table = Table("draw-home", stacks=[200] * 4)
    assert (table.view.pot, table.view.min_raise_to, table.view.max_raise_to) == (4, 1, 10)
    table.play("0:2 1:3 2:5 3:fold")
    assert (table.view.to_call, table.view.min_raise_to, table.view.max_raise_to) == (3, 6, 15)
    table.play("0:call 1:fold")
    assert (table.view.drawing, table.view.pot) == (True, 4 + 13)
