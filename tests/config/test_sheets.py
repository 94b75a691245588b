"""Blind schedules as people keep them: with breaks, words in cells, and as JSON."""

import json
from pathlib import Path

import pytest

import arena
from arena.config.load import load_settings, parse_changes

TWO = [[10, 20], [20, 40]]
NO_ANTE = [[10, 20, 0], [20, 40, 5]]
TIMED = [{"small_blind": small, "big_blind": big, "hands": 30} for small, big in TWO]


def read(text, key="levels"):
    name = "table.json" if text.lstrip()[0] in "[{" else "table.csv"
    Path(name).write_text(text, "utf-8")
    return getattr(load_settings("sng6", {key: name}), key)


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("level,smallBlind,bigBlind,isBreak\n1,10,20,false\n2,0,0,true\n3,20,40,false", TWO),
        ("SB,BB,Is break\n10,20,0\n15,30,1\n20,40,0", TWO),
        ("SB,BB,Break?\n10,20,\n,,x\n20,40,No", TWO),
        ("SB,BB,Break\n10,20,no\n10,20,YES\n20,40,no", TWO),
        ("SB,BB,Break\n10,20,10 min\n0,0,5\n20,40,", TWO),
        ("Level,Type,SB,BB\n1,level,10,20\n1,break,10,20\n2,level,20,40", TWO),
        ("Level,SB,BB,Notes\n1,10,20,break follows\n2,0,0,Dinner break\n3,20,40,", TWO),
        ("Level,Blinds,Ante\n1,10/20,No Ante\n2,20/40,5", NO_ANTE),
        ("Blinds,Ante\n10/20,no\n20/40,5 ante", NO_ANTE),
        ("Blinds\n10/20 (no\xa0ante)\n20/40 ante 5", NO_ANTE),
        ("Blinds\n10/20/20\n20/40/50", [[10, 20, 20], [20, 40, 50]]),
        ("SB,BB,Duration\n10,20,30 hands\nBreak,,5 min\n20,40,30\xa0Hands", TIMED),
        ("SB,BB,Duration (hands)\n10,20,30\n20,40,30", TIMED),
        ("SB,BB,Hands,Time\n10,20,30 hands,19:00\n20,40,30,19:20", TIMED),
        ("SB,BB,Duration,Time\n10,20,30,19:00\n20,40,30 min,19:30", TWO),
        ('[{"small_blind": 10, "big_blind": 20}, {"small_blind": 20, "big_blind": 40}]', TWO),
        ('[{"sb": 10, "bb": 20, "ante": null}, {"isBreak": true}, {"sb": 20, "bb": 40.0}]', TWO),
        ('{"name": "Friday", "chips": [5], "levels": [[10, 20], "20/40"]}', TWO),
    ],
)
def test_a_schedule_reads_as_its_clean_form(text, clean):
    assert read(text) == load_settings("sng6", {"levels": clean}).levels


def test_json_payouts_and_typed_json():
    assert read('[{"place": 1, "pct": 62.125}, {"place": 2, "pct": 37.875}]', "payouts") == [
        62.125,
        37.875,
    ]
    levels = [{"small_blind": 5, "big_blind": 10}]
    assert parse_changes([f"levels={json.dumps(levels)}"]) == {"levels": levels}


def test_minutes_are_left_out_with_a_note(caplog):
    read("SB,BB,Duration\n10,20,15")
    assert "not using 'Duration'" in caplog.text


@pytest.mark.parametrize(
    "date",
    [
        "5/10/2025",
        "5/10/25",
        "05/10",
        "10-May",
        "Oct-20",
        "2025-05-10",
        "5/10/2025 0:00",
        "5.10.25",
    ],
)
def test_a_date_is_not_blinds(date):
    with pytest.raises(arena.InputError, match=r"line 2: .*looks like a date"):
        read(f"Level,Blinds\n1,{date}\n2,25/50")
    with pytest.raises(arena.InputError, match=r"item 1: .*looks like a date"):
        read(json.dumps([date, "25/50"]))


def test_typed_levels_keep_their_antes_unless_they_have_a_full_year():
    for typed in ("5/10/2025", ["5/10/2025", "25/50"], "2/4, 10/20/2026"):
        with pytest.raises(arena.InputError, match="looks like a date"):
            load_settings("sng6", {"levels": typed})
    typed = ["5/10/25", "10/20/2000", [5, 10, 2025], "1000/2000/2025"]
    levels = load_settings("sng6", {"levels": typed}).levels
    assert [level.ante for level in levels] == [25, 2000, 2025, 2025]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SB,BB,Break\n10,20,no\n20,40,yes", "line 3: is marked as a break but has stakes"),
        ("SB,BB,Duration\n10,20,30 hands\n20,40,15 min", "line 3: duration = '15 min'"),
        ("SB,BB,Is break\n0,0,true", "has only breaks"),
        ('[{"sb": 10, "bb": 20}, {"sb": 20}]', "item 2: has one blind"),
        ('[{"sb": 10, "bb": 20},]', "not valid JSON"),
        ('{"sb": 10, "bb": 20}', "must hold a list"),
    ],
)
def test_an_unclear_schedule_is_refused(text, cause):
    with pytest.raises(arena.InputError, match=cause):
        read(text)
