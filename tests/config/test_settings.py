import contextlib
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.config.load import load_settings, parse_changes
from arena.config.settings import Settings
from arena.config.structure import load_structure


def custom(*streets, **more):
    return {"game": "custom", "streets": list(streets), **more}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seets": 6}, "unknown setting 'seets' = 6 .did you mean 'seats'"),
        ({"game": "holdme"}, "game = 'holdme': must be one of .*did you mean 'holdem'"),
        ({"stack": 0}, "stack = 0: must be a whole number from 1"),
        ({"stack": True}, "stack = True"),
        ({"stack": "1.500"}, "two ways"),
        ({"stack": 10**15}, "the limit is"),
        ({"buy_in": 1.005}, "whole cents"),
        ({"buy_in": float("nan")}, "buy_in = nan"),
        ({"payouts": [60, 30]}, "must add up to 100 or to 1, not 90"),
        ({"payouts": [35, 65]}, "first place"),
        ({"payouts": [40, 30, 30], "seats": 2}, "pays 3 places, but there are 2 entrants"),
        ({"payouts": [100], "prizes": [5]}, "both set"),
        ({"entrants": 10_001}, "from 2 to 10,000"),
        ({"levels": []}, "list of 1 to 200"),
        ({"levels": [[10, 20], [30, 20]]}, r"levels\[2\]: small_blind = 30 must not be above"),
        ({"levels": [[10, -20]]}, r"levels\[1\].big_blind = -20"),
        ({"levels": [{"antes": 1}]}, "did you mean 'ante'"),
        ({"levels": [{"hands": 1}]}, "no stakes"),
        ({"version": 2}, "newer"),
        ({"game": "stud", "seats": 9}, "at most 8 in stud"),
        ({"game": "horse", "seats": 9}, "at most 8 in razz"),
        ({"game": "draw", "deck": 36, "seats": 7}, "at most 6 in draw and leave enough for a draw"),
        ({"game": "omaha", "deck": 36, "seats": 8}, "at most 7"),
        ({"openers": "jacks"}, "openers = 'jacks': needs a draw game"),
        ({"game": "draw", "openers": "jacks", "blinds": "standard"}, "a blind opens the pot"),
        ({"game": "badugi", "openers": "jacks"}, "played for high"),
        ({"game": "stud", "levels": [{"bring_in": 30, "small_bet": 20}]}, "bring_in = 30 must not"),
        ({"game": "stud", "straddle": True}, "needs standard blinds"),
        ({"game": "razz", "jokers": 1}, "high-only"),
        ({"deck": 36, "wild": "2"}, "below a six"),
        ({"deck": "Js Qs Ks"}, "3 cards can serve at most 0"),
        ({"deck": "Js Qs Js"}, "Js is given twice"),
        ({"deck": ["Js", "Q"]}, "'Q' is not a card"),
        ({"deck": "Js Qs Xc"}, "cannot list jokers"),
        ({"deck": 40}, "must be 52, 36"),
        ({"deck": "Js Qs Ks", "wild": "2"}, "the deck has no 2"),
        ({"streets": [{"down": 2}]}, 'needs game = "custom"'),
        (custom({"board": 3}), "must deal cards to the players"),
        (custom({"down": 2, "first": "bring-in"}), "before any card is face up"),
        (custom({"down": 6}, {"board": 5}), "at most 9 cards"),
        (custom({"down": 2}, {"board": 1}, use_hole=2), "cannot make five"),
        ({"format": "cash", "rebuys": 1}, "not for cash games"),
        ({"hands": 50}, "hand_limit"),
        ({"format": "satellite", "ticket": 100}, "the pool pays 0"),
        ({"bounty": 11}, "part of the buy_in"),
        ({"rebuys": 1, "prizes": [50]}, "grow the pool"),
    ],
)
def test_refused(changes, message):
    with pytest.raises(arena.InputError, match=message) as refused:
        load_structure("sng6", changes)
    assert "\n" not in str(refused.value)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("betting=No Limit", {"betting": "no-limit"}),
        ("Game=Texas Hold'em", {"game": "holdem"}),
        ("game=holdem,razz", {"game": ["holdem", "razz"]}),
        ("stack=1,500", {"stack": 1500}),
        ("buy-in=$5.50", {"buy_in": 5.5}),
        ("payouts=[0.7, 0.3]", {"payouts": [70, 30]}),
        ("payouts=70%,30%", {"payouts": [70, 30]}),
        ("levels=10/20,25/50/5", {"levels": [[10, 20], [25, 50, 5]]}),
        ("straddle=yes", {"straddle": True}),
    ],
)
def test_as_people_type_them(typed, clean):
    assert load_settings("sng6", parse_changes([typed])) == load_settings("sng6", clean)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_as_editors_save_them(encoding):
    Path("ma partie é.toml").write_bytes('description = "café"\r\nseats = 4\r\n'.encode(encoding))
    assert load_settings("ma partie é.toml") == load_settings({"description": "café", "seats": 4})


def test_saved_settings_load_again():
    for preset in arena.list_configs():
        structure = load_structure(preset["name"])
        saved = json.loads(
            json.dumps(structure.settings.model_dump(mode="json", exclude_none=True))
        )
        assert load_structure(saved).schedule == structure.schedule
        assert preset["description"]


def test_the_blinds_keep_rising():
    levels = [
        stakes[0].big_blind for stakes in load_structure({"levels": [[1, 2]]}).schedule.stakes
    ]
    assert levels[:6] == [2, 3, 5, 8, 12, 18]
    assert levels[-1] >= 9000


def test_every_setting_is_documented():
    text = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    assert set(Settings.model_fields) <= set(re.findall(r"`(\w+)`", text))


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=5,
)


@settings(max_examples=400)
@given(st.dictionaries(st.sampled_from(list(Settings.model_fields)), junk, max_size=2))
def test_any_value_is_taken_or_refused(changes):
    with contextlib.suppress(arena.InputError):
        assert load_structure("sng6", changes).entrants >= 2


streets = st.fixed_dictionaries(
    {},
    optional={
        "down": st.integers(0, 4),
        "up": st.integers(0, 2),
        "board": st.integers(0, 3),
        "draw": st.booleans(),
        "betting": st.booleans(),
    },
)


@settings(max_examples=150)
@given(
    st.fixed_dictionaries(
        {
            "streets": st.tuples(
                st.integers(1, 5), st.integers(0, 1), st.lists(streets, max_size=3)
            ).map(lambda parts: [{"down": parts[0], "up": parts[1]}, *parts[2]]),
            "seats": st.integers(2, 10),
            "betting": st.sampled_from(["no-limit", "pot-limit", "fixed-limit", "spread-limit"]),
        },
        optional={
            "ranking": st.sampled_from(["high", "ace-to-five", "deuce-to-seven", "badugi"]),
            "low_ranking": st.sampled_from(["eight-or-better", "badugi"]),
            "use_hole": st.integers(0, 3),
            "deck": st.just(36),
        },
    )
)
def test_any_variant_that_is_accepted_can_be_played(tmp_path_factory, variant):
    config = {"game": "custom", "stack": 100, "hand_limit": 3, **variant}
    try:
        load_structure(config)
    except arena.InputError:
        return
    out = tmp_path_factory.mktemp("variant")
    bots = ["call", "random", "station", "tag", "call"]
    result = arena.run(bots, config, tournaments=1, seed=0, out=out, progress=False)
    verified = arena.verify(out)
    assert (verified.failures, verified.passed) == ([], result.hands)
