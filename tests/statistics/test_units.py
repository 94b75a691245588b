"""The units agree with the fields of a result, and with sums worked out by hand."""

import pytest

import arena
from arena.config.structure import load_structure
from arena.statistics.units import BB_PER_100, ROI, UNITS, unit_of


@pytest.mark.parametrize(("preset", "expected"), [("heads-up", ROI), ("cash6", BB_PER_100)])
def test_a_score_is_net_winnings_over_the_stake(preset, expected):
    result = arena.run(["tag", "call"], preset, tournaments=4, seed=1, workers=1, out=False)
    unit, bot = unit_of(result.settings["format"]), result["tag"]
    assert unit is expected
    stake = {"paid": 100 * bot.paid, "hands": bot.hands}[unit.stake]
    stake_cents = unit.stake_cents(load_structure(result.settings))
    value, low, high = unit.score(bot)
    assert value == pytest.approx(100 * (bot.prize - bot.paid) / stake / stake_cents)
    assert low < value < high
    assert unit.score(bot, adjusted=True) == (None, None, None)


def test_the_names_that_results_store():
    assert UNITS == {"roi": ROI, "bb/100": BB_PER_100, "bb_per_100": BB_PER_100}
