"""`Action.parse`: actions as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from table import Table

from arena import Action, InputError


@pytest.fixture(scope="module")
def view():
    """The small blind faces a raise to 60, with blinds of 10 and 20."""
    table = Table(stacks=[1500, 1500, 1500])
    table.play("2:60")
    return table.view


@pytest.mark.parametrize(
    ("texts", "action"),
    [
        ("fold|F| Folds ", Action.fold()),
        ("call|c|call 50|calls 2.5bb", Action.call()),
        ("all-in|All In|allin|shove|jam|a", Action.all_in()),
        ("raise 400|r400|400|raises to 400|raise by 340|20bb|3-bet 20 BB", Action.raise_to(400)),
        ("raise 1,200|1.2k|bet 1200 chips", Action.raise_to(1200)),
        ("raise 7.5bb|7,5bb|2.5x|raise 2.5 x", Action.raise_to(150)),
        ("pot|raise pot|100%|1 pot|bet the pot", Action.raise_to(200)),
        ("75%|3/4 pot|raise 75% of the pot|0.75 pot|.75x pot", Action.raise_to(165)),
        ("half pot|half-pot|bet 50% pot", Action.raise_to(130)),
        ("raise|min raise|min-raise|r", Action.raise_to(100)),
        ("100x|20 pot", Action.raise_to(1500)),
    ],
)
def test_spellings(view, texts, action):
    assert {Action.parse(text, view) for text in texts.split("|")} == {action}


@pytest.mark.parametrize(
    "text",
    "check|call 60|raise 99|raise 1501|2bb|80bb|raise 200.5|1.5x|5%|fold 3|raise -200|1/0 pot|"
    "raise 1,2,3|raise to|bb|half|discard As|nonsense|-|call pot".split("|"),
)
def test_a_refusal_quotes_what_was_typed(view, text):
    with pytest.raises(InputError, match=repr(text)):
        Action.parse(text, view)


@given(st.text("0123456789.,/ -%abeiknoprstx", max_size=12) | st.text() | st.none())
def test_any_text_is_legal_or_refused(view, text):
    try:
        action = Action.parse(text, view)
    except InputError:
        return
    raises = map(Action.raise_to, range(view.min_raise_to, view.max_raise_to + 1))
    assert action in (Action.fold(), Action.call(), Action.all_in(), *raises)


def test_discards():
    table = Table("draw", stacks=[1500, 1500])
    while not table.view.drawing:
        table.allows(Action.call())
    view = table.view
    *_, fourth, fifth = view.hole
    for text in (f"discard {fourth} {fifth}", f"{fifth}{fourth}".upper(), "d 4, 5"):
        assert Action.parse(text, view) == Action.discard([fourth, fifth])
    assert Action.parse("Stand pat", view) == Action.discard()
    for text in (
        "call",
        "draw 2",
        "d 6",
        f"d {fifth} {fifth}",
        f"d {table.hole(1 - view.seat)[0]}",
    ):
        with pytest.raises(InputError, match="cannot be played"):
            Action.parse(text, view)
