"""The tracker's counts against ones taken from exported hands."""

import json
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import pytest

import arena
from arena.statistics.tracker import ALL, RATES
from arena.tournament.buckets import DEPTHS

SIX_HANDED = ("small blind", "big blind", "early", "middle", "cutoff", "button")


def after_bets(stacks, bets):
    called = sorted(bets)[-2]
    return [stack - min(bet, called) for stack, bet in zip(stacks, bets, strict=True)]


def count_hand(hand):
    """Yields (player, statistic, whether it was done), from a no-limit hold'em hand in PHH."""
    players = range(len(hand["players"]))
    blinds = hand["blinds_or_straddles"][:: -1 if len(players) == 2 else 1]
    behind = [max(s - a, 0) for s, a in zip(hand["starting_stacks"], hand["antes"], strict=True)]
    bets = [min(blind, stack) for blind, stack in zip(blinds, behind, strict=True)]
    street, live, saw_flop, top = 0, set(players), set(), max(blinds)
    raisers, checked, first_moves = defaultdict(list), set(), defaultdict(set)
    step, faced = top, {}
    for who, verb, *rest in map(str.split, hand["actions"]):
        if verb == "db":
            behind = after_bets(behind, bets)
            street, bets, top, checked = street + 1, [0] * len(players), 0, set()
            step, faced, saw_flop = max(blinds), {}, saw_flop or set(live)
        if verb not in ("f", "cc", "cbr"):
            continue
        p, raised, so_far = int(who[1:]) - 1, verb == "cbr", raisers[street]
        called = verb == "cc" and top > bets[p]
        if not called and all(behind[q] == bets[q] for q in live - {p}) and verb == "cc":
            continue  # PHH has a check for a player with nobody left to bet against
        reopened = p not in faced or top - faced[p] >= step
        may_raise = reopened and behind[p] > top and any(behind[q] > top for q in live - {p})
        if street == 0:
            first_moves[p] |= {"raise" if raised else "call" if called else "neither"}
            if len(so_far) == 1 and may_raise:
                yield p, "three_bet", raised
        elif verb != "cc" or called:
            yield p, "aggression", raised
        if street and p in checked and may_raise:
            yield p, "check_raise", raised
        if street == 1 and not so_far and raisers[0][-1:] == [p]:
            yield p, "cbet", raised
        if street == 1 and so_far and so_far == raisers[0][-1:]:
            yield p, "fold_to_cbet", verb == "f"
        checked = checked | {p} if verb == "cc" and not called else checked - {p}
        if raised:
            step, top = max(step, int(rest[0]) - top), int(rest[0])
            so_far.append(p)
        if verb == "f":
            live.remove(p)
        else:
            bets[p], faced[p] = min(top, behind[p]), top
    for p, moves in first_moves.items():
        yield p, "vpip", moves != {"neither"}
        yield p, "pfr", "raise" in moves
    for p in saw_flop:
        yield p, "went_to_showdown", p in live and len(live) > 1
    for p in live if len(live) > 1 else ():
        yield p, "won_at_showdown", hand["finishing_stacks"][p] > after_bets(behind, bets)[p]


def depth_in(hand, player):
    stacks = hand["starting_stacks"]
    blinds = min(stacks[player], max(stacks[:player] + stacks[player + 1 :])) / hand["min_bet"]
    return DEPTHS[sum(blinds >= step for step in (10, 20, 40))]


@pytest.mark.parametrize(
    ("config", "settings"), [("sng6", {}), ("cash6", {"hands": 60, "stack": 60})]
)
def test_counts_match_the_exported_hands(config, settings):
    result = arena.run(
        None, config, settings=settings, tournaments=30, seed=1, keep="all", stats=True, workers=1
    )
    chances, times, cash = Counter(), Counter(), config == "cash6"
    for file in Path(result.out).glob("hands/*.phhs"):
        for hand in tomllib.loads(file.read_text()).values():
            for p, stat, done in count_hand(hand):
                name = hand["players"][p].split(" #")[0]
                for position in (ALL, SIX_HANDED[p]) if cash else (ALL,):
                    for depth in (ALL, depth_in(hand, p)):
                        chances[name, position, depth, stat] += 1
                        times[name, position, depth, stat] += done
    tracked = {
        (agent.name, line.position, line.depth, stat): (count, round(line.rates[stat] * count))
        for agent in result.agents
        for line in agent.stats.lines
        for stat, count in line.chances.items()
        if count and (cash or line.position == ALL)
    }
    assert tracked == {key: (count, times[key]) for key, count in chances.items()}
    assert {key[-1] for key, count in times.items() if count} == set(RATES)


def test_house_bots_have_their_styles():
    result = arena.run(tournaments=200, seed=2, stats=True, out=False, workers=1)
    assert [result[name].stats.style for name in ("tag", "rock", "station", "maniac")] == [
        "tight-aggressive",
        "tight-passive",
        "loose-passive",
        "loose-aggressive",
    ]
    tag = result["tag"].stats
    assert tag.line("button").rates["pfr"] > tag.line("early").rates["pfr"]
    assert (tag.line().hands, tag.line().rates["vpip"]) == (result["tag"].hands, result["tag"].vpip)
    table = result.stats_table()
    assert table.num_rows == sum(len(agent.stats.lines) for agent in result.agents)
    assert table["three_bet"][0].as_py() == tag.line().rates["three_bet"]


def test_statistics_are_only_kept_on_request():
    result = arena.run(tournaments=2, seed=2, out=False, workers=1)
    assert result["tag"].stats is None
    with pytest.raises(arena.InputError, match="stats=True"):
        result.stats_table()


@pytest.mark.slow
def test_a_league_prints_and_publishes_them(command):
    words = ["league", "tag", "rock", "--tournaments", 12, "--workers", 1, "--stats", "--adjust"]
    printed = command(*words, "--out", "here").stdout
    assert "By position" in printed and "Variance cut" in printed
    best = json.loads(Path("here/standings.json").read_text())["agents"][0]
    assert best["stats"]["lines"][0]["hands"] == best["hands"]
    assert "adjusted_roi" in Path("here/standings.csv").read_text()
