"""Levels in minutes, rounded payouts, and runs that start in the middle of a tournament."""

from pathlib import Path

import pytest

import arena
from arena import InputError
from arena.config.structure import load_structure

BUBBLE = {"stacks": "3000,1500,4500", "start_level": 5}


def hands(settings):
    return load_structure("sng6", settings).schedule.hands[:3]


def test_minutes_become_hands():
    assert hands({"minutes_per_level": 8, "hands_per_hour": 75}) == [10, 10, 10]
    levels = [{"big_blind": 20, "minutes": 1, "hands": 7}, {"big_blind": 40, "minutes": "1h 30m"}]
    assert hands({"levels": levels, "hands_per_hour": 31}) == [7, 47, 47]
    with pytest.raises(InputError, match="minutes need hands_per_hour"):
        hands({"minutes_per_level": 8})


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [
        ("Minutes", "20", "10"),
        ("Minutes", "2.0E+01", "1.0E+01"),
        ("Duration", "20 min", "10 minutes"),
        ("Duration (mins)", "20", "10.0"),
        ("Duration (seconds)", "1200", "600"),
        ("durationSeconds", "1200", "600"),
        ("Length", "0:20:00", "00:10"),
        ("Time", "20:00", "10:00"),
    ],
)
def test_minutes_in_a_sheet_count_only_with_hands_per_hour(heading, first, second, caplog):
    Path("blinds.csv").write_text(f"SB,BB,{heading}\n10,20,{first}\nBreak,,5\n20,40,{second}\n")
    assert hands({"levels": "blinds.csv", "hands_per_hour": 45}) == [15, 8, 8] and not caplog.text
    assert hands({"levels": "blinds.csv"}) == [10, 10, 10] and "set hands_per_hour" in caplog.text


def test_a_level_without_minutes_is_noted(caplog):
    Path("blinds.csv").write_text("SB,BB,Minutes\n10,20,20\n20,40,\n")
    assert hands({"levels": "blinds.csv", "hands_per_hour": 45}) == [15, 10, 10]
    assert "line 3: a level without a length" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Minutes\n10,20,soon", "line 2: minutes = 'soon': must be above 0"),
        ("Duration\n10,20,1:00", "could be read in two ways; write 60 min or 1 min"),
        ("Time\n10,20,19:00\n20,40,19:20", "may be when the levels start"),
    ],
)
def test_unclear_minutes_are_refused(rows, message):
    Path("blinds.csv").write_text(f"SB,BB,{rows}\n")
    with pytest.raises(InputError, match=message):
        hands({"levels": "blinds.csv", "hands_per_hour": 30})


@pytest.mark.parametrize("payouts", [[33.33] * 3, "33%, 33%, 33%", [0.333] * 3])
def test_payouts_that_miss_by_rounding_are_scaled(payouts, caplog):
    settings = load_structure("sng6", {"payouts": payouts}).settings
    assert settings.payouts == pytest.approx([100 / 3] * 3) and "scaled" in caplog.text
    assert load_structure(settings).settings == settings and caplog.text.count("scaled") == 1


@pytest.mark.parametrize("payouts", [[50, 30, 19], [50.5, 30, 19], [65, 35.5], [33.3, 33.3, 33.2]])
def test_other_misses_are_refused(payouts):
    with pytest.raises(InputError, match="must add up to 100"):
        load_structure("sng6", {"payouts": payouts})


@pytest.mark.parametrize("stacks", [[900, 700], [3000, 1500, 4500], [500, 600, 700, 800, 900]])
def test_a_run_starts_from_stacks_in_order_of_play(stacks):
    firsts = []

    class Witness(arena.Agent):
        def on_tournament_start(self, start):
            assert start.stack == stacks[start.player] and start.payouts == (39, 21)

        def act(self, view):
            firsts.append(view)
            return arena.Action.all_in()

    settings = {"stacks": stacks, "start_level": 5}
    result = arena.run(Witness, settings=settings, tournaments=2, workers=1, seed=1)
    first = firsts[0]
    assert (first.seat, first.level, first.starting_stacks[: len(stacks)]) == (0, 4, tuple(stacks))
    assert first.bets[len(stacks) - 2 : len(stacks)] == (75, 150)
    assert result.prize_pool == 120 and arena.verify(result.out).passed == result.hands


def test_each_bot_gets_each_stack_and_only_the_prizes_left_are_played_for():
    settings = {"stacks": [9000, 3000], "start_level": 3}
    result = arena.run(["tag", "rock"], "sng9", settings=settings, tournaments=40, keep=0, seed=1)
    assert result.prize_pool == 40 * (45 + 27)
    assert [bot.icm_by_level[2] for bot in result.agents] == pytest.approx([36, 36])
    assert arena.replay(result, tournament=3).matches and arena.report(result).exists()


def test_a_comparison_starts_on_the_bubble():
    result = arena.compare("pushfold", "call", settings=BUBBLE, seed=1, workers=1, out=False)
    assert result.comparisons[0].low > 0


@pytest.mark.parametrize(
    ("config", "settings", "message"),
    [
        ("sng6", {"stacks": [100] * 7}, "more than the 6 entrants"),
        ("sng6", {"stacks": [100]}, "two or more players"),
        ("sng6", {"start_level": 150}, "the last level is"),
        ("cash6", {"stacks": [100, 200]}, "not for cash games"),
    ],
)
def test_an_impossible_start_is_refused(config, settings, message):
    with pytest.raises(InputError, match=message):
        load_structure(config, settings)
