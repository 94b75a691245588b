"""`arena.leaks`: winnings by group, and decisions priced from the player's view."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from witness import SHORT, Witness

import arena
from arena import InputError
from arena.bot.card import BY_INDEX
from arena.config.structure import load_structure
from arena.encoding.layout import encode
from arena.envs import Layout
from arena.history.phh.read import read_hands
from arena.jobs.results.reader import ResultFolder
from arena.review.leaks.analysis import Analysis
from arena.review.leaks.own_play import own_play
from arena.review.leaks.pricing import Pricer, _chances_of_drawing
from arena.review.leaks.recorded import Prizes, RecordViewer
from arena.review.leaks.simulated import SimulatedPlay
from arena.review.leaks.yardstick import Yardsticks

RELEASE = Path(__file__).parents[1] / "releases" / "0.1.0"
PRESETS = sorted(path.stem for path in Path(__file__).parents[2].glob("configs/*.toml"))
RUN = {"seed": 3, "workers": 1, "progress": False, "out": "out"}
QUICK = {"effort": 0.02, "workers": 1}
GROUPINGS = ("by_position", "by_depth", "by_street", "by_hand")


def records_in(folder):
    files = sorted(Path(folder, "hands").iterdir())
    return [record for file in files for record in read_hands(file)]


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        ("sng6", SHORT),
        ("spin", {}),
        ("sng6", {"stacks": [1500] * 6, "start_level": 6}),
        ("heads-up", {"stack": 45}),  # the blinds often leave nobody a decision
        ("pko", SHORT | {"entrants": 30}),
        ("rebuy", SHORT | {"entrants": 14}),
        ("cash6", {"hands": 20}),
    ],
)
def test_the_groups_add_up_to_the_result(config, settings):
    result = arena.run(["tag", "maniac"], config, settings=settings, tournaments=4, **RUN)
    report, bot = arena.leaks(result, "maniac", **QUICK), result["maniac"]
    stored = json.loads(Path("out/run.json").read_text())["settings"]
    for rows in (getattr(report, name) for name in GROUPINGS):
        assert sum(row.hands for row in rows) == report.hands == bot.hands
        if config == "cash6":
            assert sum(row.result for row in rows) == pytest.approx(bot.bb_per_100)
        elif config == "spin":  # its first equity depends on the multiplier
            assert sum(row.chips for row in rows) % stored["stack"] == 0
        else:  # the fee is lost before the first hand
            won = bot.prize - bot.paid + bot.entries * stored.get("fee", 0)
            assert sum(row.equity for row in rows) == pytest.approx(won, abs=0.05 * bot.entries)
            assert sum(row.result for row in rows) == pytest.approx(won / bot.paid, abs=0.005)


def test_heads_up_every_hand_is_worth_its_chips():
    result = arena.run(["tag", "call"], "heads-up", settings={"stack": 45}, tournaments=30, **RUN)
    report, pool = arena.leaks(result, "call", **QUICK), sum(x.prize for x in result.agents) / 30
    for row in (*report.by_hand, *report.worst_hands):
        assert row.equity == pytest.approx(row.chips * pool / 90, abs=1e-6)
    losses = [
        hand.finishing_stacks[i] - hand.starting_stacks[i]
        for hand in records_in("out")
        for i in [hand.names.index("call")]
    ]
    assert [hand.chips for hand in report.worst_hands] == sorted(losses)[:20]


def exact_value(state, bots, seat):
    if state.to_act is None:
        return state.payoffs()[seat]
    if state.to_act == arena.CHANCE:
        chances = dict.fromkeys(state.actions(), 1 / len(state.actions()))
    else:
        chances = bots[state.to_act].strategy(state.view())
    total = 0.0
    for move, chance in chances.items():
        after = state.clone()
        after.apply(move)
        total += chance * exact_value(after, bots, seat)
    return total


@pytest.mark.slow
def test_the_total_cost_is_the_exact_loss_in_a_small_game():
    arena.equilibrium("kuhn", iterations=1000).save("solved.npz")
    solved, caller = (arena.load_agent(bot, config="kuhn") for bot in ("solved.npz", "call"))
    root = arena.HandState("kuhn")
    loss = -(exact_value(root, [caller, solved], 0) + exact_value(root, [solved, caller], 1)) / 2
    result = arena.run(["call", "solved.npz"], "kuhn", tournaments=3, keep="all", **RUN)
    report = arena.leaks(result, "call", yardstick="solved.npz", effort=0.5, workers=1)
    margin = (report.high - report.low) / 2
    assert report.unit == "bb/100" and margin < 30 * loss
    assert report.cost == pytest.approx(100 * loss, abs=1.5 * margin)
    assert {leak.kind for leak in report.leaks[:2]} == {"too loose", "too passive"}
    # Calling with the worst card loses exactly the bet.
    assert (report.mistakes[0].better, report.mistakes[0].cost) == ("fold", 1)


@pytest.mark.slow
def test_a_planted_leak_comes_first_and_the_champion_has_no_large_one():
    Path("wide.csv").write_text("position,facing,action\nBB,all-in,call\n")
    line_up = ["wide.csv,base=champion,name=wide", "champion"]
    result = arena.run(line_up, "hyper6", tournaments=100, **RUN)
    report = arena.leaks(result, "wide", effort=0.4, workers=2)
    first, costs = report.leaks[0], [leak.cost for leak in report.leaks]
    assert first.text == "calls all-ins too wide in the big blind"
    assert (first.position, first.facing, first.kind) == ("BB", "all-in", "too loose")
    assert first.frequency == 1 > first.yardstick_frequency and first.clear
    assert costs == sorted(costs, reverse=True)
    own = arena.leaks(result, "champion", effort=0.4).leaks
    assert not any(leak.clear or leak.cost > first.cost / 3 for leak in own)


def with_other_hidden_cards(record, index):
    """The same hand, if the others had held other cards and the board's last card had differed."""
    used = {card for move in record.actions for card in move.cards}
    spare = iter(
        [card.bit for card in BY_INDEX.values() if card.rank <= 14 and card.bit not in used]
    )
    last = max(i for i, move in enumerate(record.actions) if move.kind in ("fold", "call", "raise"))
    actions = []
    for i, move in enumerate(record.actions):
        if (move.kind == "deal" and move.player != index) or (move.kind == "board" and i > last):
            move = move._replace(cards=tuple(next(spare) for _ in move.cards))
        actions += [move] * (move.kind not in ("show", "muck"))
    return replace(record, actions=actions, finishing_stacks=record.finishing_stacks[::-1])


def report_on(records, pricer=Pricer):
    analysis = Analysis(Yardsticks(None, None, None), pricer(0, 1, False), 0.05)
    viewers = [RecordViewer(record, 0) for record in records]
    analysis.read(own_play(x.record, 0, x.first_view, x.decisions()) for x in viewers)
    return analysis.report("maniac", [], [])


def test_prices_owe_nothing_to_hidden_cards_later_cards_or_results():
    arena.run("maniac", "cash6", settings={"hands": 60}, tournaments=1, **RUN)
    records = records_in("out")
    real, other = report_on(records), report_on([with_other_hidden_cards(x, 0) for x in records])
    assert real.worst_hands != other.worst_hands
    assert real.mistakes and real.leaks
    assert (real.mistakes, real.leaks, real.cost) == (other.mistakes, other.leaks, other.cost)


class InflatingPricer(Pricer):
    """Overrates everything in the first pricing, by which leaks and mistakes are chosen."""

    factor = 64

    def prices(self, deviations, most):
        factor, self.factor = self.factor, 1
        found = super().prices(deviations, most)
        return [x._replace(gain=factor * x.gain, cost=factor * x.cost) for x in found]


def test_the_prices_that_chose_a_leak_or_a_mistake_are_not_the_ones_shown():
    arena.run("maniac", "cash6", settings={"hands": 60}, tournaments=1, **RUN)
    real, inflated = (report_on(records_in("out"), each) for each in (Pricer, InflatingPricer))
    assert inflated.cost == pytest.approx(64 * real.cost) and real.mistakes and real.leaks
    assert (inflated.mistakes, inflated.leaks) == (real.mistakes, real.leaks)


@pytest.mark.parametrize("config", ["sng6", "draw"])
def test_a_record_alone_gives_the_views_that_the_player_had(config):
    Witness.views.clear()
    settings = SHORT | {"hands_per_level": 1}
    arena.run(Witness, config, settings=settings, tournaments=1, **RUN)
    layout, views = Layout.of(config, version=2), Witness.views
    prizes, rebuilt = Prizes(views[0].payouts, views[0].buy_in), {}
    for record in records_in("out"):
        for index, player in enumerate(record.players):
            for view, _ in RecordViewer(record, index, prizes).decisions():
                rebuilt[record.number, player, len(view.history)] = view
    assert len(rebuilt) == len(views) > 20
    for view in views:
        again = rebuilt[view.hand_number, view.players[view.seat], len(view.history)]
        seen = [encode(layout, each._data, np.zeros(1, np.int64))[0] for each in (view, again)]
        assert np.count_nonzero(~np.isclose(*seen)) == 1  # the hands to the next level


def test_the_workers_and_keeping_change_nothing_but_the_seed_does():
    options = RUN | {"settings": SHORT, "tournaments": 3}
    kept = arena.run(["maniac", "tag"], **options)
    unkept = arena.run(["maniac", "tag"], **options | {"keep": 0, "out": "unkept"})
    first = arena.leaks(kept, "maniac", **QUICK)
    again = arena.leaks(unkept, "maniac", effort=0.02, workers=3)
    assert replace(again, notes=[]) == first and "played them again" in again.notes[0]
    assert arena.leaks(kept, "maniac", seed=1, **QUICK).cost != first.cost
    assert "covers 2 of the 3" in arena.leaks(kept, "maniac", tournaments=2, **QUICK).notes[0]


@pytest.mark.parametrize("kind", ["run", "league", "compare", "sweep"])
def test_a_folder_of_the_first_release_has_leaks(kind):
    folder = shutil.copytree(RELEASE / kind, kind)
    name = json.loads(Path(folder, "run.json").read_text())["line_up"][0]["name"]
    report = arena.leaks(folder, name, tournaments=2, **QUICK)
    assert report.tournaments == 2 and report.decisions and report.cost is not None


def test_a_game_with_no_champion_asks_for_a_yardstick():
    result = arena.run(["call", "tag"], "limit-holdem", settings=SHORT, tournaments=1, **RUN)
    report = arena.leaks(result, "call", **QUICK)
    assert report.by_hand and not (report.yardstick or report.leaks or report.mistakes)
    assert "--yardstick" in report.notes[0] and report.cost is None
    priced = arena.leaks(result, "call", yardstick="tag", opponents="rock", **QUICK)
    assert priced.yardstick == "tag" and priced.leaks and "as rock would" in priced.assumptions[1]


def test_a_bounty_makes_a_call_worth_more():
    Path("timid.csv").write_text("facing,action\nall-in,fold\n")
    result = arena.run(
        ["timid.csv", "allin"], "hyper6", settings={"bounty": 5}, tournaments=6, **RUN
    )
    play, costs = SimulatedPlay(ResultFolder(result), "timid", None), []
    for bounties in (None, play.bounties):
        analysis = Analysis(Yardsticks("call", "allin", bounties), Pricer(0, 1, False), 0.05)
        analysis.read(play)
        costs.append((report := analysis.report("timid", [], [])).cost)
    assert costs[1] > costs[0] and "with the bounties" in report.assumptions[2]


def test_a_person_who_left_the_table_early_is_reviewed_by_default(monkeypatch):
    typed = iter("cccccq")
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed, "q"))
    arena.play("rock", seed=3, out="out")
    report = arena.leaks("out", **QUICK)
    assert report.player == "Hero" and report.decisions >= 5 and report.cost is not None


def test_a_chart_is_a_yardstick_and_finds_nothing_in_itself():
    Path("mine.csv").write_text("position,facing,action\nBB,all-in,call\n")
    spec = "mine.csv,base=call"
    result = arena.run([spec, "maniac"], settings=SHORT, tournaments=2, **RUN)
    report = arena.leaks(result, "mine", yardstick=spec, **QUICK)
    assert report.player == "mine,base=call"
    assert report.decisions and (report.cost, report.leaks, report.mistakes) == (0, [], [])


@pytest.mark.slow
def test_a_league_is_reviewed_without_its_bots_and_faults_are_noted():
    Path("clumsy.py").write_text(
        "import arena\n\nclass Clumsy(arena.Agent):\n    def act(self, view):\n"
        "        return arena.Action.call() if view.hand_number > 1 else 1 / 0\n"
    )
    options = RUN | {"settings": SHORT, "tournaments": 4, "sandbox": False}
    result = arena.league(["clumsy.py", "tag"], "heads-up", **options)
    Path("clumsy.py").unlink()
    report = arena.leaks(result, next(x.name for x in result.agents if x.name != "tag"), **QUICK)
    assert report.decisions and "checks and folds for it" in report.notes[0]


@pytest.mark.parametrize("count", [1, 3, 10, 99])
def test_decisions_are_drawn_in_proportion_to_their_importance(count):
    sizes = np.random.default_rng(1).pareto(0.7, 100)
    chances = _chances_of_drawing(sizes, count)
    assert chances.sum() == pytest.approx(count) and chances.max() <= 1
    assert np.ptp((chances / sizes)[chances < 1]) < 1e-9


def test_bad_arguments_are_named():
    result = arena.run(["tag", "rock"], settings=SHORT, tournaments=1, **RUN)
    for options, message in [
        ({}, "name the bot with --player; this folder has tag, rock"),
        ({"player": "tagg"}, "did you mean"),
        ({"player": "tag", "yardstick": Witness}, "cannot play rollouts"),
        ({"player": "tag", "yardstick": "champion-draw"}, "was trained"),
        ({"player": "tag", "effort": 0}, "effort = 0"),
        ({"player": "tag", "tournaments": "some"}, "tournaments = 'some'"),
    ]:
        with pytest.raises(InputError, match=message):
            arena.leaks(result, **options)


@pytest.mark.slow
def test_the_command_prints_the_same_as_the_library(command):
    result = arena.run(["maniac", "tag"], settings=SHORT, tournaments=3, **RUN)
    report, words = arena.leaks(result, "maniac", **QUICK), ("leaks", "out", "--effort", "0.02")
    printed = json.loads(command(*words, "--player", "maniac", "--json").stdout)
    assert printed == report.to_dict()
    assert {"tournament", "hand", "chips", "equity"} <= printed["worst_hands"][0].keys()
    assert {"street", "position", "action", "better", "low"} <= printed["mistakes"][0].keys()
    text = command(*words, "--player", "maniac").stdout
    assert report.leaks[0].text in text.lower() and report.assumptions[0] in text


def imported(result, player, out, **options):
    """A bot's hands, written as a poker site would show them to it, and imported."""
    text = arena.export(result, "pokerstars", player=player, out=f"{out}-text")
    return arena.import_hands(text, out, **options)


@pytest.mark.slow
def test_imported_hands_are_priced_as_the_tournaments_themselves_are():
    result = arena.run(["maniac", *["tag"] * 5], "hyper6", tournaments=12, **RUN)
    own = arena.leaks(result, "maniac", effort=0.2)
    site = imported(result, "maniac", "icm", payouts=[39, 21])
    real = arena.leaks(site, effort=0.2)
    assert (real.unit, real.hands, real.decisions) == ("roi", own.hands, own.decisions)
    assert [(x.name, x.chips) for x in real.by_position] == [
        (x.name, x.chips) for x in own.by_position
    ]
    assert sum(x.equity for x in real.by_hand) == pytest.approx(site.winnings[0].won)
    assert real.cost == pytest.approx(own.cost, rel=0.3)

    in_chips = arena.leaks(imported(result, "maniac", "chips"), **QUICK)
    assert in_chips.unit == "bb/100" and in_chips.worst_hands[0].equity is None
    assert in_chips.mistakes and "priced as cash games" in in_chips.assumptions[-1]
    with pytest.raises(InputError, match="is in none of these hands"):
        arena.leaks(site, "nobody")
    other = next(name for name in records_in("icm")[0].names if name != site.hero)
    unseen = arena.leaks(site, other, **QUICK)
    assert [row.name for row in unseen.by_hand] == ["unknown"] and not unseen.mistakes
    assert "not dealt in view" in unseen.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("yardstick", [None, "tag"])
def test_every_hero_of_the_sites_samples_can_be_reviewed(yardstick, shared):
    site = arena.import_hands(shared / "sites", "real")
    for hero in {session.hero for session in site.sessions} - {None}:
        report = arena.leaks(site, hero, yardstick=yardstick, effort=0.1, workers=1)
        assert report.decisions and report.hands == sum(row.hands for row in report.by_street)


def test_bounties_in_imported_hands_are_said_to_be_left_out():
    result = arena.run(["maniac", *["tag"] * 5], "hyper6", tournaments=1, **RUN)
    text = Path(arena.export(result, "pokerstars", player="maniac", out="text"))
    assert not arena.leaks(arena.import_hands(text, "plain"), **QUICK).notes
    for file in [text] if text.is_file() else list(text.rglob("*.txt")):
        file.write_text(file.read_text().replace(" in chips)", " in chips, $2.50 bounty)"))
    notes = arena.leaks(arena.import_hands(text, "knockout"), **QUICK).notes
    assert "Bounties are in neither" in notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("config", PRESETS)
def test_every_preset_has_leaks(config):
    settings = load_structure(config).settings
    small = {"hands": 12} if settings.is_cash else {"hands_per_level": 1}
    if (settings.entrants or 0) > 2 * settings.seats:
        small["entrants"] = 2 * settings.seats
    result = arena.run(["station", "tag"], config, settings=small, tournaments=1, **RUN)
    report = arena.leaks(result, "station", yardstick="tag", effort=0.01, workers=1)
    assert report.hands == result["station"].hands and report.low <= report.cost <= report.high
    assert all(row.low <= row.cost <= row.high for row in (*report.leaks, *report.mistakes))
    json.dumps(report.to_dict(), allow_nan=False)
