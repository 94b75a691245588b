import math
from collections import Counter

import numpy as np
import pytest

from arena.experiments.round_robin import make_lottery, make_schedule


def everything(schedule):
    return schedule.seating(range(schedule.tournaments))


@pytest.mark.parametrize(("bots", "seats"), [(2, 2), (5, 2), (6, 6), (8, 6), (11, 9)])
def test_every_combination_plays_equally_often_when_that_fits(bots, seats):
    schedule = make_schedule(bots, seats, 1000, seed=1)
    tables = Counter(frozenset(row) for row in everything(schedule)[1].tolist())
    assert schedule.complete and 500 < schedule.tournaments <= 1000
    assert len(tables) == math.comb(bots, seats) and len(set(tables.values())) == 1


@pytest.mark.parametrize(
    ("bots", "seats", "budget"), [(20, 6, 10_000), (40, 9, 2000), (100, 2, 3000), (500, 6, 10_000)]
)
def test_a_balanced_design_evens_out_seats_and_meetings(bots, seats, budget):
    schedule = make_schedule(bots, seats, budget, seed=2)
    agents = everything(schedule)[1]
    assert not schedule.complete and budget - seats < len(agents) <= budget
    by_seat = np.array([np.bincount(column, minlength=bots) for column in agents.T])
    assert (by_seat == by_seat[0]).all() and np.ptp(by_seat) <= 1
    present = np.zeros((schedule.sets, bots))
    np.put_along_axis(present, agents[::seats], 1, axis=1)
    assert (present.sum(axis=1) == seats).all()
    meetings = (present.T @ present)[np.triu_indices(bots, 1)]
    assert abs(meetings - meetings.mean()).max() <= max(3, 0.06 * meetings.mean())


@pytest.mark.parametrize("bots", [2, 4, 5])
def test_fewer_bots_than_seats_share_the_extra_seats(bots):
    agents = everything(make_schedule(bots, 6, 600, seed=3))[1]
    assert all(len(set(row)) == bots for row in agents.tolist())
    assert np.ptp(np.bincount(agents.ravel())) == 0


def test_a_deal_is_played_in_every_rotation_however_it_is_batched():
    schedule = make_schedule(20, 6, 6000, seed=4)
    deals, agents = everything(schedule)
    assert (deals == np.arange(6000) // 6).all()
    assert all((agents[turn::6] == np.roll(agents[::6], -turn, axis=1)).all() for turn in range(6))
    assert (schedule.seating(range(2999, 3300, 6))[1] == agents[2999:3300:6]).all()


def test_too_small_a_budget_still_lets_everybody_play():
    assert set(everything(make_schedule(50, 6, 1, seed=5))[1].ravel()) == set(range(50))


def named_line_ups(names, seats=6, budget=1800):
    agents = everything(make_lottery(names, seats, budget, seed=6))[1]
    return [[names[bot] for bot in row] for row in agents.tolist()]


@pytest.mark.parametrize(("bots", "seats"), [(2, 2), (6, 6), (30, 6)])
def test_in_a_lottery_a_bot_that_joins_changes_only_its_own_deals(bots, seats):
    names = [f"team{number}" for number in range(bots)]
    then, now = named_line_ups(names, seats), named_line_ups(["late", *names[::-1]], seats)
    assert [old != new for old, new in zip(then, now, strict=True)] == ["late" in n for n in now]
    assert all(len(set(row)) == seats for row in now)
    share, deals = seats / (bots + 1), len(now) // seats
    for count in Counter(name for row in now[::seats] for name in row).values():
        assert abs(count - share * deals) < 4 * math.sqrt(deals * share * (1 - share))


def test_a_lottery_seats_everybody_however_it_is_batched():
    assert all(len(set(row)) == 4 for row in named_line_ups(list("abcd")))
    lottery = make_lottery([str(number) for number in range(50)], 6, 1, seed=7)
    agents = everything(lottery)[1]
    assert len(set(agents[:-6].ravel())) < len(set(agents.ravel())) == 50
    assert (lottery.seating(range(17, 50, 6))[1] == agents[17:50:6]).all()
