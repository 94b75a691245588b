import json
import os
import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import naive
import numpy as np
import pytest
from table import Table

import arena
import arena_agents
from arena import Action, Agent, helpers
from arena.bot.card import cards_in, mask_of
from arena.seats.lineup.player import load_line_up, load_player
from arena_agents import reads


def quiet(*arguments, **options):
    options = {"seed": 1, "progress": False, "out": False, "workers": 1, **options}
    return arena.run(*arguments, **options)


def heuristic(view, params, memory):
    """Uses every helper that does not roll dice."""
    score = helpers.preflop_percentile(view) + helpers.pot_odds(view) + helpers.outs(view)
    score += helpers.hand_rank(view) % 7 + helpers.hand_category(view) + helpers.position(view)
    score += helpers.players_behind(view) + helpers.opponents(view) + helpers.icm_equity(view)
    score += helpers.effective_stack(view) + helpers.hand_strength(view) + view.pot + view.to_call
    score += helpers.sampled_equity(view, samples=5) + helpers.equity_against(view, 0.3)
    score += helpers.in_range(view, "22+,A2s+") + helpers.has_card(view, 14, 3)
    score += helpers.chart_index(view) + helpers.bubble_factors(view, view.seat)[1]
    score += helpers.bubble_factor(view, view.seat) + view.stacks[view.seat] + view.big_blind
    score += (view.game == "holdem") + (view.game != "stud")
    score += len(view.stacks) + len(view.payouts) + min(view.stacks) + view.players[-1]
    score += view.history[-1].amount if len(view.history) else 0
    for move in view.history:
        score += (move.kind in ("bet", "raise")) * move.amount
    if int(score) % 3 == 0:
        return helpers.bet_pot(view, 0.5)
    return Action.call() if int(score) % 3 == 1 else helpers.check_or_fold(view)


class Heuristic(Agent):
    def act(self, view):
        return heuristic(view, None, None)


def test_a_bot_plays_the_same_compiled_or_not():
    fast, slow = (
        quiet([bot, "tag"], tournaments=10) for bot in (arena.compiled(heuristic), Heuristic)
    )
    assert fast.fingerprint == slow.fingerprint


def view_of(hole, board="", seats=2):
    table = Table(stacks=[1000] * seats)
    table.hand.hole[table.hand.seat], table.hand.board = mask_of(hole), mask_of(board)
    return table.view


@pytest.mark.parametrize(
    ("hole", "board", "count"),
    [
        ("AhKh", "2h7h9c", 9),
        ("8c9d", "6h7sKc", 8),
        ("8c9d", "5h7sKc", 4),
        ("8h9h", "6h7hKc", 15),
        ("7c7d", "7h2sKc", 7),
        ("2c2d", "8h9hThKh", 0),  # the board's flush is nobody's out
        ("AhKh", "2h7h9c3d4s", 0),
    ],
)
def test_outs(hole, board, count):
    assert helpers.outs(view_of(hole, board)) == count


def test_outs_are_those_found_by_trying_every_card():
    def category(cards):
        return naive.best_five(naive.high, cards)[0] if len(cards) >= 5 else 0

    rng, table, found = random.Random(1), Table(stacks=[1000, 1000]), set()
    deck = cards_in(int(table.hand.rules.deck))
    for _ in range(300):
        ranks = rng.sample(range(2, 15), rng.randint(4, 13))  # few ranks make pairs and runs
        cards = rng.sample([card for card in deck if card.rank in ranks], rng.choice([5, 6]))
        hole, board = cards[:2], cards[2:]
        table.hand.hole[table.hand.seat], table.hand.board = mask_of(hole), mask_of(board)
        now, count = category(cards), 0
        for card in set(deck) - set(cards) if now < helpers.FULL_HOUSE else ():
            shared = [*board, card]
            quads = len({each.rank for each in shared}) == 1
            on_board = helpers.FULL_HOUSE + 1 if quads else category(shared)
            count += category([*cards, card]) > max(now, on_board, helpers.STRAIGHT - 1)
        assert helpers.outs(table.view) == count, cards
        found.add(count)
    assert found >= {0, 4, 7, 8, 9, 10}


def compiled_view_of(table):
    hand = table.hand
    history = hand.history[: hand.history_length].view(np.recarray)
    public = {"hand_number": hand.hand_number, "players": hand.players}
    return SimpleNamespace(history=history, history_length=len(history), **public)


def test_a_house_bot_counts_what_its_rivals_do():
    table, memory = Table(stacks=[5000] * 3), np.zeros(reads.MEMORY)
    for moves in ("2:60 0:fold", "1:call 1:call 2:100", "1:300"):
        table.play(moves)
        reads.watch(compiled_view_of(table), memory)
    assert [reads.raising_range(memory, seat) for seat in range(3)] == [1 / 6, 1 / 6, 2 / 6]
    assert [reads.betting_range(memory, seat) for seat in range(3)] == [0.35, 2.75 / 7, 2.75 / 6]
    assert [reads.fold_rate(memory, seat) for seat in range(3)] == [4.25 / 6, 3.25 / 6, 0.65]


def test_helpers_on_a_known_spot():
    table = Table(stacks=[5000, 3000, 2000], payouts=[50, 30, 20])
    assert [helpers.position(table.view), helpers.players_behind(table.view)] == [0, 2]
    table.play("2:60")
    assert [helpers.position(table.view), helpers.players_behind(table.view)] == [2, 1]
    assert helpers.pot_odds(table.view) == 50 / 140
    assert helpers.icm_equity(table.view) == pytest.approx(0.38393 * 30, abs=1e-3)
    now, won, lost = (arena.icm(s, [50, 30, 20])[0] for s in ([5, 3, 2], [8, 0, 2], [2, 6, 2]))
    assert helpers.bubble_factor(table.view, 1) == pytest.approx((now - lost) / (won - now))
    with pytest.raises(ValueError, match="no player"):
        helpers.bubble_factor(table.view, 7)
    assert helpers.preflop_percentile(view_of("AsAd")) == 6 / 1326
    assert helpers.sampled_equity(view_of("AsAd"), 20_000) == pytest.approx(0.852, abs=0.01)
    assert helpers.hand_category(view_of("AsAd", "AhKsKd")) == helpers.FULL_HOUSE
    assert [helpers.in_range(view_of(h), "AKs,TT+") for h in ("AsKs", "AsKd", "TcTd")] == [1, 0, 1]


@pytest.mark.parametrize(
    ("game", "hole", "thrown"),
    [
        ("draw", "KsKd9c7h4h", "9c7h4h"),
        ("draw", "KhQh9h7h4c", "4c"),
        ("draw", "9s8d7c6h2h", "2h"),
        ("draw", "9s8d7c6h5h", ""),
        ("draw-wild", "XcAsKd9c4h", "Kd9c4h"),
        ("draw-wild", "Qs9d7c5h3h", "7c5h3h"),
        ("triple-draw", "Ks7d4c3h2h", "Ks"),
        ("triple-draw", "As7d4c3h2h", "As"),
        ("triple-draw", "6s5d4c3h2h", "6s"),
        ("single-draw", "9s7d4c3h2h", ""),
        ("badugi", "As2d3c9c", "9c"),
        ("badugi", "As2d3c8h", ""),
    ],
)
def test_best_discard(game, hole, thrown):
    table = Table(game, stacks=[1000, 1000])
    while not table.view.drawing:
        table.allows(Action.call())
    table.hand.hole[table.hand.seat] = mask_of(hole)
    assert helpers.best_discard(table.view) == Action.discard(thrown)


def test_strength_reads_up_cards_and_values_lows():
    def strength(game, theirs):
        table = Table(game, stacks=[1000, 1000])
        hand, seat = table.hand, table.hand.seat
        hand.hole[seat], hand.up_cards[seat] = mask_of("As2d"), mask_of("3c7h")
        hand.up_cards[1 - seat] = mask_of(theirs)
        return helpers.sampled_equity(table.view, 2000)

    assert strength("razz", "KsKd") > 0.85 > 0.8 > strength("razz", "4s5d")
    assert strength("stud", "KsKd") < 0.25 < 0.35 < strength("stud", "9s4d")
    assert strength("stud8", "KsKd") > strength("stud", "KsKd") + 0.15


GAME_PRESETS = [
    *("sng6", "limit-holdem", "short-deck", "omaha", "omaha8", "stud", "stud8", "razz", "horse"),
    *("draw", "draw-home", "draw-wild", "draw-jacks", "single-draw", "triple-draw", "badugi"),
]


@pytest.mark.parametrize("preset", [config["name"] for config in arena.list_configs()])
def test_house_bots_play_legally_and_their_hands_verify(preset):
    heuristics = [name for name in arena_agents.__all__ if not name.startswith(("ppo", "champion"))]
    bots = [name if name != "equity" else "equity,samples=10" for name in heuristics]
    small = {"entrants": 12} if preset in ("freezeout", "rebuy", "bounty", "pko", "zoom") else {}
    result = quiet(bots, preset, settings=small, tournaments=10, keep=1, out="r")
    verified = arena.verify(result.out)
    assert (verified.failures, verified.unfinished) == ([], 0)


@pytest.mark.parametrize("opponent", ["random", "call"])
@pytest.mark.parametrize("preset", GAME_PRESETS)
def test_tag_wins_in_every_game(preset, opponent):
    result = quiet(
        ["tag", *[opponent] * 5], preset, settings={"seats": 6}, tournaments=100, workers=2
    )
    assert result["tag"].roi_low > 0


def test_styles():
    result = quiet(["rock", "tag", "station", "maniac"], "cash6", tournaments=200)
    rock, tag, station, maniac = result.agents
    assert quiet("tag", "cash6", tournaments=200).agents[0].vpip < 0.3
    assert max(rock.vpip, tag.vpip) < 0.4 < 0.45 < min(station.vpip, maniac.vpip)
    assert max(rock.aggression, station.aggression) < min(tag.aggression, maniac.aggression)
    loose = quiet(["tag,open=0.4", "rock"], "cash6", tournaments=200).agents[0]
    assert loose.pfr > 1.4 * quiet(["tag", "rock"], "cash6", tournaments=200).agents[0].pfr


class Tunable(Agent):
    def __init__(self, size=2, hands="AA", bluff: float = 0, tight=False, label: str | None = None):
        self.given = (size, hands, bluff, tight, label)

    def act(self, view):
        return Action.call()


def test_specs():
    player = load_player(
        "test_bots:Tunable,hands=AKs,TT+,size=2.5,bluff=1,tight=yes,label=7,stream=3"
    )
    assert player.new_agent().given == (2.5, "AKs,TT+", 1.0, True, "7")
    assert player.stream == 3
    table = load_player({"bot": "tag", "open": 0.3, "name": "loose"})
    assert (table.name, table.params) == ("loose", {"open": 0.3})
    assert load_line_up(["tag", "tag,open=0.3", "tag"]).order == [0, 1, 0]
    assert quiet(config={"agents": ["call", {"bot": "tag", "open": 0.3}]}, tournaments=1)[
        "tag,open=0.3"
    ]


@pytest.mark.parametrize(
    ("specs", "message"),
    [
        (["tag,opne=0.3"], "did you mean 'open'"),
        (["tag,open=wide"], "open = 'wide': must be a number"),
        (["tag,open=nan"], "must be a number"),
        (["tag,open=1,open=2"], "twice"),
        (["equity,samples=2.5"], "whole number"),
        (["tag,name=\x1b[2J"], "printable"),
        (["tag,name=x", "rock,name=x"], "two different bots"),
        (["missing.py"], "cannot read"),
        (["two.py"], "several bots"),
        (["two.py:C"], "choose from A, B"),
        (["broken.py"], "broken.py, line 1"),
        (["no.such:Bot"], "cannot load"),
        ([3], "not a bot"),
    ],
)
def test_bad_specs(specs, message):
    Path("two.py").write_text("import arena\nclass A(arena.Agent):\n  act = print\nclass B(A): ...")
    Path("broken.py").write_text("import nothing_here")
    with pytest.raises(arena.InputError, match=message):
        load_line_up(specs)


@arena.compiled(hands="AA")
def shover(view, params, memory):
    return Action.all_in() if helpers.in_range(view, params.hands) else Action.fold()


def test_a_range_as_a_compiled_parameter():
    bots = [{"bot": shover, "hands": "22+"}, "call"]
    assert quiet(bots, "cash6", tournaments=200).agents[0].pfr == pytest.approx(78 / 1326, abs=0.01)


def live_stacks(view):
    return [stack for stack in view.stacks if stack > 0]


@pytest.mark.parametrize(
    "bot",
    [
        lambda view, p, m: Action.call() if len(live_stacks(view)) else Action.fold(),
        lambda view, p, m: Action.call() if np.sort(view.stacks)[-1] else Action.fold(),
    ],
)
def test_a_compiled_bot_may_make_lists_and_arrays(bot):
    ours, theirs = (quiet(player, tournaments=5) for player in (arena.compiled(bot), "call"))
    assert ours.fingerprint == theirs.fingerprint


def test_streams():
    def fingerprint(spec):
        return quiet([spec, "call"], tournaments=20).fingerprint

    assert fingerprint("random") == fingerprint("random,name=x") != fingerprint("random,stream=1")


@arena.compiled(step=1)
def vandal(view, params, memory):
    """Calls, unless something that it changed has lasted."""
    clean = view.stack < 10**6 and view.stacks[0] < 10**6 and memory[0] == params.step - 1
    clean = clean and (view.hand_number > 1 or memory[0] < 4)
    memory[0] += 1
    params.step += 1
    view.stack = view.stacks[0] = view.pot = view.rules.deck = 10**9
    return Action.call() if clean else Action.fold()


def test_a_compiled_bot_changes_only_its_own_copies():
    assert quiet(vandal, tournaments=50).fingerprint == quiet("call", tournaments=50).fingerprint


class Diarist(Agent):
    diaries = []  # noqa: RUF012

    def on_tournament_start(self, start):
        self.start, self.hands, self.views = start, [], []

    def act(self, view):
        self.views.append((view, repr(view), view.history))
        return Action.call()

    def on_hand_end(self, hand):
        self.hands.append(hand)

    def on_tournament_end(self, end):
        self.diaries.append((self, end))


def test_hooks_tell_what_is_public():
    result = quiet([Diarist, "call", "rock"], tournaments=3)
    assert sum(end.prize for _, end in Diarist.diaries) == result["Diarist"].prize
    assert sum(len(bot.hands) for bot, _ in Diarist.diaries) == result["Diarist"].hands
    mucked = 0
    for bot, _ in Diarist.diaries:
        assert bot.start.payouts == bot.views[0][0].payouts == (39, 21)
        assert all((repr(view), view.history) == tuple(then) for view, *then in bot.views)
        for hand in bot.hands:
            assert hand.players[hand.seat] == bot.start.player
            assert sum(hand.stacks) == sum(hand.starting_stacks) == 9000
            folded = {move.seat for move in hand.history if move.kind == "fold"}
            assert not any(hand.shown[seat] for seat in folded)
            stayed = [s for s, player in enumerate(hand.players) if player >= 0 and s not in folded]
            assert len(stayed) == 1 or all(hand.shown[s] for s in stayed if hand.won[s])
            mucked += len(stayed) > 1 and not all(hand.shown[seat] for seat in stayed)
    assert mucked
    with pytest.raises(AttributeError):
        bot.views[0][0].stack = 5


def python_bot(**methods):
    return type("Bot", (Agent,), {"act": lambda self, view: Action.call(), **methods})


@arena.compiled(kind=0, memory=4)
def faulty(view, params, memory):
    if params.kind == 0:
        memory[view.stack] = 1
    if params.kind == 1:
        return Action.raise_to(view.big_blind // view.street)
    if params.kind == 2:
        return Action.raise_to(view.big_blind + 0.5)
    return 100 if params.kind == 3 else Action.raise_to(-5)


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (python_bot(act=lambda self, view: Action.raise_to(21)), "between 40 and 1500"),
        (python_bot(act=lambda self, view: Action.raise_to(10**30)), "between 40 and 1500"),
        (python_bot(act=lambda self, view: Action.raise_to(40.5)), "whole number"),
        (python_bot(act=lambda self, view: Action.discard(view.hole)), "not legal"),
        (python_bot(act=lambda self, view: "call"), "not an Action"),
        (python_bot(act=lambda self, view: sys.exit()), "SystemExit"),
        (python_bot(__init__=lambda self: 1 / 0), "ZeroDivisionError"),
        (python_bot(on_hand_end=lambda self, hand: 1 / 0), "ZeroDivisionError"),
        ({"bot": faulty, "kind": 0}, r"(?s)memory\[view.stack\] = 1.*IndexError"),
        ({"bot": faulty, "kind": 1}, "ZeroDivisionError"),
        ({"bot": faulty, "kind": 2}, "whole number"),
        ({"bot": faulty, "kind": 3}, "not an Action"),
        ({"bot": faulty, "kind": 4}, r"raise_to\(-5\) is not legal"),
    ],
)
def test_faults(bot, message):
    with pytest.raises(arena.BotError, match=message):
        quiet([bot, "call"], tournaments=2, out="r")
    assert json.loads(Path("r/run.json").read_text())["status"] == "stopped"
    bad, good = quiet([bot, "call"], tournaments=2, on_fault="continue").agents
    assert bad.faults > 0 == good.faults
    assert bad.prize + good.prize == 120


def test_discarding_a_card_not_held_is_a_fault():
    thief = python_bot(
        act=lambda self, view: Action.discard("Xc") if view.drawing else Action.call()
    )
    with pytest.raises(arena.BotError, match="must discard at most 5 of"):
        quiet([thief, "call"], "draw", tournaments=1)
    forgiven = quiet([thief, "call"], "draw", tournaments=3, on_fault="continue")
    assert forgiven.fingerprint == quiet([python_bot(), "call"], "draw", tournaments=3).fingerprint


def test_a_bot_that_does_not_compile_is_told_where():
    with pytest.raises(arena.InputError, match=r"no field 'stak' .did you mean 'stack'"):
        quiet(arena.compiled(lambda view, params, memory: view.stak), tournaments=1)
    with pytest.raises(arena.InputError, match=r"test_bots.py, line \d+") as refused:
        quiet(arena.compiled(lambda view, params, memory: view.hole[0].rank), tournaments=1)
    assert len(str(refused.value)) < 300


@pytest.mark.parametrize(
    "bot", [lambda view, p, m: view.rng.random(), lambda view, p, m: np.random.random()]
)
def test_a_compiled_bot_is_sent_to_its_own_dice(bot):
    with pytest.raises(arena.InputError, match=r"helpers\.roll"):
        quiet(arena.compiled(bot), tournaments=1)


def test_every_public_name_is_there():
    assert all(getattr(arena, name) for name in arena.__all__)


def test_a_bot_from_an_entry_point(command):
    Path("site/theirs-1.dist-info").mkdir(parents=True)
    Path("site/theirs-1.dist-info/METADATA").write_text("Name: theirs\nVersion: 1\n")
    Path("site/theirs-1.dist-info/entry_points.txt").write_text(
        "[arena.agents]\nlimp = theirs:Limp"
    )
    Path("site/theirs.py").write_text(
        'import arena\nclass Limp(arena.Agent):\n    "Limps."\n'
        "    act = lambda s, v: arena.Action.call()"
    )
    listed = json.loads(
        command("agents", "--json", env={**os.environ, "PYTHONPATH": "site"}).stdout
    )
    assert {"name": "limp", "description": "Limps.", "params": {}} in listed
    assert {bot["name"].replace("-", "_") for bot in listed} == {"limp", *arena_agents.__all__}


def test_a_plain_bot_does_not_load_numba():
    code = (
        "import sys; from arena import Action, Agent, Card, View; sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
