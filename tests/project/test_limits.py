"""At every limit the kernel stays inside its arrays and counters, and past it we refuse.

Bounds checks are on, so an index out of range raises here.
"""

import itertools
import math
from pathlib import Path

import numpy as np
import pytest
from entrants import program
from table import Table

import arena
from arena import Action, Agent, helpers
from arena.bot import view_record
from arena.config import settings as limits
from arena.config.payouts import MAX_BUY_INS
from arena.config.structure import load_structure
from arena.config.values import MAX_BUY_IN, MAX_CHIPS, MAX_ENTRANTS, MAX_HANDS
from arena.engine.betting import MAX_MOVES
from arena.engine.state import MAX_EVENTS
from arena.jobs.workers.batches import MAX_ROWS
from arena.tournament.batch import EQUITY_UNITS


def quiet(bots, config, play=arena.run, **options):
    usual = {"seed": 1, "tournaments": 1, "progress": False, "out": False, "workers": 1}
    return play(bots, config, **usual | options)


class Folder(Agent):
    def act(self, view):
        return Action.fold()

    def buy(self, view):
        return True


class MinRaiser(Agent):
    def act(self, view):
        return Action.raise_to(view.min_raise_to) if view.can_raise else Action.call()


@pytest.mark.parametrize(
    "config",
    [
        {"seats": 10},
        {"seats": 2, "betting": "fixed-limit"},  # the last two entrants have no cap
        {"seats": 3, "game": "stud8", "raise_cap": 0},
    ],
)
def test_a_hand_of_thousands_of_minimum_raises(config):
    config = {"stack": 5000, "levels": [[1, 2]], "hand_limit": 1, **config}
    result = quiet(MinRaiser, config, out="long", stats=True)
    assert result.decisions > 2 * view_record.MAX_HISTORY
    assert arena.verify("long").passed == result.hands == 1


def test_a_raising_war_between_huge_stacks_ends():
    config = {"seats": 2, "stack": MAX_CHIPS // 2, "levels": [[1, 2]], "hand_limit": 1}
    result = quiet(MinRaiser, config, out="war")
    assert result.decisions == MAX_MOVES + 7  # a call, and then both check three streets
    assert arena.verify("war").passed == 1


def test_an_acpc_client_hears_all_of_a_very_long_hand():
    client = program(
        "raiser",
        r"""
        import socket, sys
        link = socket.create_connection((sys.argv[1], int(sys.argv[2]))).makefile("rw", newline="")
        print("VERSION:2.0.0", file=link, flush=True)
        for heard, line in enumerate(link):
            _, position, _, betting, _ = line.split(":")
            totals = [2, *map(int, betting.rstrip("c/").split("r")[1:])]
            if "c" not in betting:
                assert totals == list(range(2, 2 * heard + 3, 2))
                if (heard + 1) % 2 == int(position):
                    action = f"r{totals[-1] + 2}" if totals[-1] < 2100 else "c"
                    print(f"{line.strip()}:{action}", file=link, flush=True)
        """,
        "acpc",
        "{host} {port}",
    )
    config = {"format": "cash", "seats": 2, "stack": 2100, "levels": [[1, 2]], "hands": 1}
    result = quiet([client, MinRaiser], config, move_time=30)
    assert (result.decisions, result["raiser"].faults) == (1050, 0)


@pytest.mark.parametrize("betting", ["no-limit", "pot-limit", "fixed-limit"])
def test_the_largest_stacks(betting):
    config = {"seats": 10, "stack": MAX_CHIPS // 10, "betting": betting, "hands_per_level": 1}
    config["levels"] = [[10**n, 2 * 10**n] for n in range(0, 13, 3)]
    result = quiet(["allin", "random", "maniac", "tag"], config, out="deep")
    assert result.prize_pool == 100
    assert arena.verify("deep").passed == result.hands


def test_the_largest_blinds_and_raises():
    stakes = ("small_blind", "big_blind", "ante", "small_bet", "big_bet", "max_bet")
    config = {"seats": 10, "stack": MAX_CHIPS // 10, "levels": [dict.fromkeys(stakes, MAX_CHIPS)]}
    assert quiet("maniac", config | {"straddle": True}).prize_pool == 100
    table = Table(stacks=[MAX_CHIPS // 2] * 2)
    for total in (-(10**30), -1, MAX_CHIPS, 2**61 + 40, 2**64 + 40, 1e300):
        assert not table.allows(Action.raise_to(total))
    assert table.allows(Action.raise_to(MAX_CHIPS // 2))


def test_the_most_money():
    cash = {"format": "cash", "seats": 2, "stack": MAX_CHIPS // 2, "hands": 1}
    result = quiet(["allin", "call"], cash, tournaments=200)  # more cents than 64 bits hold
    assert result.prize_pool == sum(agent.paid for agent in result.agents) >= 200 * MAX_CHIPS
    rich = {"buy_in": MAX_BUY_IN, "fee": MAX_BUY_IN, "bounty": MAX_BUY_IN}
    assert quiet("allin", rich).prize_pool == 6 * MAX_BUY_IN
    lottery = quiet("allin", {"buy_in": 0.01, "prizes": [MAX_BUY_INS / 100]}, tournaments=50)
    assert lottery.agents[0].icm_by_level[0] == pytest.approx(MAX_BUY_INS / 600)


@pytest.mark.parametrize(
    "config",
    [
        {},
        {"seats": 2, "entrants": 5, "stack": MAX_CHIPS // 5},
        {"entrants": 13, "big_blind_ante": True, "straddle": True},
        {"game": "horse"},
        {"game": "draw", "openers": "progressive", "all_check": "carry"},
        {"rebuys": 100, "rebuy_levels": 200, "add_on_chips": 1},
    ],
)
def test_a_tournament_of_bots_that_only_fold_ends(config):
    result = quiet(Folder, {"hands_per_level": 1, **config}, out="folds")
    assert result.prize_pool == result.agents[0].paid
    assert arena.verify("folds").passed == result.hands


def test_the_largest_field():
    result = quiet("allin", {"entrants": MAX_ENTRANTS, "seats": 2})
    assert result.prize_pool == 10 * MAX_ENTRANTS
    assert sum(result.agents[0].places) == pytest.approx(1)


def test_the_busiest_hand_fits_its_events():
    streets = [{"down": 1, "up": 1}, *[{"down": 1}] * 2, *[{"board": 1}] * 5]
    config = {"game": "custom", "streets": streets, "seats": 10, "low_ranking": "ace-to-five"}
    table = Table(config, stacks=range(1, 11), levels=[[1000, 1000, 1000]])
    table.block["tables"]["hand"]["recording"] = True
    table.hand.stacks[:] = range(1, 11)
    table._deal()
    assert table.over and 100 < table.hand.event_count <= MAX_EVENTS - view_record.MAX_SEATS - 1


def test_the_limits_fit_the_kernels_integers():
    slowest = {"levels": [[1, 1]] * limits.MAX_LEVELS, "hands_per_level": MAX_HANDS}
    schedule = load_structure(slowest | {"seats": 2, "stack": MAX_CHIPS // 2}).schedule
    assert 2 * sum(schedule.hands) < np.iinfo(np.int32).max  # a hand's number
    assert MAX_ENTRANTS < np.iinfo(np.int16).max  # players, tables and bots
    assert 100 * MAX_CHIPS < np.iinfo(np.int64).max  # a cash game, in cents
    assert 2 * MAX_BUY_INS * EQUITY_UNITS * MAX_ROWS < np.iinfo(np.int64).max  # a batch's equity


class Curious(Agent):
    """Asks every helper at every turn, even when it has no cards, and with wild arguments."""

    def act(self, view):
        for name in ("hand_rank", "hand_category", "outs", "position", "players_behind"):
            assert getattr(helpers, name)(view) >= 0
        for name in ("hand_strength", "preflop_percentile", "pot_odds"):
            assert 0 <= getattr(helpers, name)(view) <= 1
        assert 0 <= helpers.sampled_equity(view, 2) <= 1 and helpers.icm_equity(view) >= 0
        assert not helpers.has_card(view, 2**62, -1)
        for number in (-1e300, 0.5, math.inf, math.nan):
            helpers.equity_against(view, number), helpers.bet_pot(view, number)
        for seat in (-1, 10, 2**62):
            with pytest.raises(ValueError, match="no player"):
                helpers.bubble_factor(view, seat)
        return helpers.best_discard(view) if view.drawing else Action.all_in()

    def buy(self, view):
        self.act(view)
        return True


@pytest.mark.parametrize("game", ["holdem", "omaha8", "stud", "triple-draw"])
def test_helpers_at_any_moment(game):
    config = {"game": game, "entrants": 13, "stack": 60, "rebuys": 1, "add_on_chips": 60}
    result = quiet([Curious, "random"], config | {"rebuy_levels": 1, "hands_per_level": 3})
    assert result.agents[0].buy_ins > result.agents[0].entries


@pytest.mark.parametrize("code", [2**63, 2**70, 1.5, "call"])
def test_an_action_made_by_hand_is_a_fault(code):
    class Forger(Agent):
        def act(self, view):
            return Action(code)

    with pytest.raises(arena.BotError, match=r"use Action\.call"):
        quiet(Forger, {})


@pytest.mark.parametrize(
    ("config", "limit"),
    [
        ({"seats": 11}, "2 to 10"),
        ({"entrants": 10**100}, "10,000"),
        ({"stack": MAX_CHIPS // 6 + 1}, "the limit is"),
        ({"stack": MAX_CHIPS // 600, "rebuys": 100}, "the limit is"),
        ({"stack": MAX_CHIPS // 6, "format": "cash"}, "the limit is"),
        ({"add_on_chips": MAX_CHIPS}, "the limit is"),
        ({"levels": [[1, MAX_CHIPS + 1]]}, "1,000,000,000,000,000"),
        ({"levels": [[1, 2]] * 201}, "1 to 200"),
        ({"levels": itertools.repeat([1, 2])}, "more than 10,000"),
        ({"prizes": range(10**18)}, "more than 10,000"),
        ({"hands_per_level": MAX_HANDS + 1}, "1,000,000"),
        ({"buy_in": MAX_BUY_IN + 1}, "1,000,000"),
        ({"buy_in": 0.01, "prizes": [10_001]}, "1,000,000 buy-ins"),
        ({"buy_in": 0.01, "add_on_chips": 1, "add_on_cost": 10**6}, "100 buy-ins"),
        ({"rebuys": 101}, "0 to 100"),
        ({"game": ["razz"] * 17}, "1 to 16"),
        ({"game": "custom", "streets": [{"down": 1}] * 9}, "1 to 8"),
    ],
)
def test_past_a_limit(config, limit):
    with pytest.raises(arena.InputError, match=limit):
        quiet("call", config)


def test_a_league_whose_sums_would_overflow():
    config = {"format": "cash", "entrants": 1000, "stack": MAX_CHIPS // 1000, "hands": 1}
    with pytest.raises(arena.InputError, match="rotations of a deal"):
        quiet(["call", "allin"], config, arena.league)


def test_icm_stops_reading_at_its_limit():
    with pytest.raises(arena.InputError, match="10,000"):
        arena.icm(itertools.count(1), [1])


@pytest.mark.parametrize(
    ("name", "megabytes", "read"),
    [
        ("a.toml", 1, load_structure),
        ("a.csv", 1, lambda name: load_structure({"levels": name})),
    ],
)
def test_a_file_that_is_too_large(name, megabytes, read):
    with Path(name).open("wb") as file:
        file.truncate(megabytes * 2**20 + 1)
    with pytest.raises(arena.InputError, match=f"the limit is {megabytes} MB"):
        read(name)


@pytest.mark.parametrize("end", ["", "\n"])
def test_a_message_that_is_too_large(end):
    talker = f"""
        import json, os, sys
        for line in sys.stdin:
            if "id" in (message := json.loads(line)):
                reply = {{"id": message["id"], "action": "call", "notes": "x" * 2000}}
                os.write(1, (json.dumps(reply) + {end!r}).encode())
            elif message["type"] == "hello":
                print('{{"protocol": 1}}', flush=True)
    """
    bots = [program("talker.py", talker), "call"]
    config = {"seats": 2, "hand_limit": 1}
    result = quiet(bots, config, output=1, move_time=30, max_faults=1, on_fault="continue")
    assert result["talker"].faults_by_kind.get("output") == 1
