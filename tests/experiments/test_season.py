"""Next stages, reused leagues and secret seeds."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from entrants import PLAYS_BY_CHANCE, SHORT, SHORT_WORDS, bot, write

import arena
from arena.experiments.league import LeagueRun
from arena.history.phh.read import read_hands
from arena.jobs.results.reader import ResultFolder
from arena.reporting.html.reproduce import play_words

SEED = 271828182845904523536028747135
QUIET = {"workers": 1, "progress": False}
# The bot notes each process that asks it, in a file that only a trusted bot can write.
COUNTED = "open(__file__ + '.asked', 'a').write('.')\n" + PLAYS_BY_CHANCE
HOOK_THAT_FAILS = """
    from arena import Action, Agent
    class Bot(Agent):
        def act(self, view):
            if view.rng.random() < 0.02:
                return Action.raise_to(1) if view.rng.random() < 0.5 else 1 / 0
            return Action.call()
        def on_tournament_end(self, end):
            assert end.place == 1
"""


def seated(folder):
    """Return each tournament's bots, by seat."""
    tournaments = {}
    for row in pq.read_table(Path(folder, "entries")).to_pylist():
        tournaments.setdefault(row["tournament"], []).append(row["agent"])
    return tournaments


def without(folder, *names):
    return sum(not set(names) & set(bots) for bots in seated(folder).values())


def assert_same(reusing, fresh):
    assert reusing.fingerprint == fresh.fingerprint
    assert reusing.head_to_head == fresh.head_to_head
    assert (reusing.hands, reusing.agents) == (fresh.hands, fresh.agents)
    for file in Path(fresh.out, "hands").iterdir():
        assert Path(reusing.out, "hands", file.name).read_text() == file.read_text()


def trusted(bots, out, **options):
    return arena.league(bots, out=out, trusted=True, **QUIET | options)


@pytest.mark.parametrize(
    "game",
    [
        {"config": "heads-up"},
        {"config": "heads-up", "settings": {"entrants": 3, "rebuys": 1, "rebuy_levels": 2}},
    ],
    ids=["one table", "two tables and rebuys"],
)
def test_reuse_gives_the_league_played_afresh_and_asks_only_the_bots_that_it_must(game):
    bots = [*(bot(f"{name}.py", COUNTED) for name in "abc"), "tag", "maniac"]
    first = trusted(bots, "first", tournaments=120, seed=SEED, **game)
    bot("b.py", COUNTED + "\nif view.street: return Action.all_in()")
    asked = Path("a.py.asked")
    asked.unlink()
    reusing = trusted(bots, "second", reuse=first, stats=True)  # the first had no statistics
    times_asked = len(asked.read_text())
    asked.unlink()
    fresh = trusted(bots, "fresh", tournaments=120, seed=SEED, stats=True, **game)
    assert_same(reusing, fresh)
    assert reusing.fingerprint != first.fingerprint
    assert 0 < reusing.reused == without("first", "b") and fresh.reused == 0
    rows = pq.read_table("second/entries").to_pylist()
    with_b = {number for number, names in seated("second").items() if "b" in names}
    own = [row for row in rows if row["agent"] == "a" and row["tournament"] in with_b]
    assert 0 < times_asked == sum(row["decisions"] for row in own) < len(asked.read_text())

    asked.unlink()
    third = trusted(None, "third", reuse="second", stats=True)  # its bots, of which none changed
    assert_same(third, fresh)
    assert third.reused == third.tournaments and not asked.exists()


@pytest.mark.parametrize("names", ["abcde", "abc", "dcba", "abxd", "bcde"])
def test_reuse_gives_the_league_played_afresh_whoever_joins_or_leaves(names):
    for index, name in enumerate("abcdex"):
        bot(f"{name}.py", f"if view.rng.random() < 0.{index + 1}: return Action.all_in()")
    options = {"config": "heads-up", "tournaments": 125}
    trusted([f"{name}.py" for name in "abcd"], "first", seed=SEED, **options)
    bots = [f"{name}.py" for name in names]
    reusing = trusted(bots, "second", reuse="first")
    assert_same(reusing, trusted(bots, "fresh", seed=SEED, **options))
    then, now = seated("first"), seated("second")
    assert reusing.reused == sum(then.get(number) == now[number] for number in now)


def test_with_late_entries_only_the_tournaments_of_who_joins_or_leaves_are_played_again(capsys):
    for index, name in enumerate("abcdex"):
        bot(f"{name}.py", f"if view.rng.random() < 0.{index + 1}: return Action.all_in()")
    options = {"config": "heads-up", "tournaments": 80, "seed": SEED, "late_entries": True}
    trusted([f"{name}.py" for name in "abcde"], "first", **options)
    bots = [f"{name}.py" for name in "dxcba"]
    reusing = trusted(bots, "second", reuse="first")
    assert "x is new, e has left.\nwarning" in capsys.readouterr().err
    assert_same(reusing, trusted(bots, "fresh", **options))
    then, now = seated("first"), seated("second")
    untouched = sum("e" not in then[number] and "x" not in now[number] for number in now)
    assert 0 < reusing.reused == untouched
    assert "--late-entries" in play_words(ResultFolder("second"))
    trusted(bots, "balanced", config="heads-up", tournaments=2)
    with pytest.raises(arena.InputError, match="without --late-entries"):
        trusted(bots, "third", reuse="balanced", late_entries=True)


def test_the_published_standings_do_not_quote_a_bot_that_cannot_play():
    bots = [write("broken.py", "raise ValueError('our secret')"), "tag"]
    result = trusted(bots, "first", config="heads-up", tournaments=2)
    published = Path("first/standings.json").read_text()
    assert "our secret" in result.cannot_play[0]["reason"] and "our secret" not in published
    assert [bot["name"] for bot in json.loads(published)["cannot_play"]] == ["broken"]


def test_a_league_that_reuses_can_be_resumed_and_then_reused_itself(monkeypatch):
    bots = [bot("a.py", PLAYS_BY_CHANCE), bot("b.py"), "tag"]
    options = {"config": "heads-up", "tournaments": 120, "seed": SEED}
    trusted(bots, "first", **options)
    bot("b.py", PLAYS_BY_CHANCE)
    record = LeagueRun.record

    def interrupt(work, outcome):
        record(work, outcome)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(arena.Interrupted) as caught:
        patch.setattr(LeagueRun, "record", interrupt)
        trusted(bots, "second", reuse="first")
    assert 0 < caught.value.result.tournaments < 120
    resumed, fresh = (
        trusted(bots, "second", reuse="first", resume=True),
        trusted(bots, "fresh", **options),
    )
    assert_same(resumed, fresh)
    third = trusted(bots, "third", reuse="second")
    assert (resumed.reused, third.reused, third.fingerprint) == (40, 120, fresh.fingerprint)


def test_the_faults_of_reused_tournaments_are_kept():
    bots = [write("shaky.py", HOOK_THAT_FAILS), bot("b.py"), "tag"]
    options = {"config": "heads-up", "tournaments": 36, "seed": SEED}
    trusted(bots, "first", keep=1, **options)
    bot("b.py", PLAYS_BY_CHANCE)
    reusing = trusted(bots, "second", reuse="first", keep=1)
    assert_same(reusing, trusted(bots, "fresh", keep=1, **options))
    assert reusing.reused == 12 and set(reusing["shaky"].faults_by_kind) == {"exception", "illegal"}
    for file in "faults.jsonl", "faults.phhs":
        second, fresh = (Path(out, file).read_text().splitlines() for out in ("second", "fresh"))
        assert sorted(second) == sorted(fresh)


def test_a_chart_over_a_python_bot_is_reused_and_keeps_the_hands_of_its_faults():
    write("chart.csv", "position,facing,hands,action\nBTN,nothing,22+,all-in\nBB,,Kx,call\n")
    bots = [f"chart.csv,base={write('shaky.py', HOOK_THAT_FAILS)}", bot("b.py"), "tag"]
    first = trusted(bots, "first", config="heads-up", tournaments=18, seed=SEED, keep=0)
    faults = {(fault.tournament, fault.hand) for fault in ResultFolder(first).faults if fault.hand}
    kept = {(hand.tournament, hand.number) for hand in read_hands(Path("first/faults.phhs"))}
    assert kept == faults and len(faults) > 2
    second = trusted(bots, "second", reuse=first, keep=0)
    assert (second.reused, second.agents) == (18, first.agents)
    shared = [Path("first/standings.json"), arena.report(first, public=True)]
    assert "Kx: call" in arena.report(first).read_text()
    assert not any("Kx: call" in path.read_text() for path in shared)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"PAR1")])
def test_tournaments_whose_answers_are_lost_are_played_again(damage):
    bots = [bot("a.py", PLAYS_BY_CHANCE), "tag", "call"]
    first = trusted(bots, "first", config="heads-up", tournaments=36)
    for path in Path("first/answers").iterdir():
        damage(path)
    second = trusted(bots, "second", reuse="first")
    assert (second.fingerprint, second.reused) == (first.fingerprint, without("first", "a"))


def test_answers_that_do_not_give_the_stored_result_are_refused():
    bots = [bot("a.py", PLAYS_BY_CHANCE), "tag"]
    for seed in 1, 2:
        trusted(bots, f"seed{seed}", config="heads-up", tournaments=4, seed=seed)
    shutil.copytree("seed2/answers", "seed1/answers", dirs_exist_ok=True)
    with pytest.raises(arena.InputError, match="do not give its stored result"):
        trusted(bots, "second", reuse="seed1")


def test_a_league_of_the_first_release_is_played_again_on_its_seed():
    shutil.copytree(Path(__file__).parents[1] / "releases" / "0.1.0" / "league", "old")
    old = json.loads(Path("old/run.json").read_text())
    again = arena.league(reuse="old", out=False, **QUIET)
    assert (again.fingerprint, again.reused) == (old["fingerprint"], 0)
    final = arena.league(from_league="old", top=2, out=False, **QUIET)
    assert {each.name for each in final.agents} == {each["name"] for each in old["agents"][:2]}


@pytest.mark.slow
def test_isolated_bots_are_reused_beside_one_that_cannot_start_and_one_that_sat_out(capsys):
    bots = [bot("a.py", PLAYS_BY_CHANCE, top="print('a is here')"), bot("b.py"), "tag"]
    bots.append(write("broken.py", "import nothing_of_this_name"))
    options = {**SHORT, "tournaments": 24, "seed": SEED, "workers": 2}
    arena.league(bots, out="first", **options)
    bot("b.py", PLAYS_BY_CHANCE)
    reusing = arena.league(bots, out="second", reuse="first", workers=2, progress=False)
    fresh = arena.league(bots, out="fresh", **options)
    assert (reusing.fingerprint, reusing.reused) == (fresh.fingerprint, 12)
    assert reusing["broken"].sat_out_from == fresh["broken"].sat_out_from is not None
    assert "first: b has changed." in capsys.readouterr().err

    bot("b.py", "1 / 0")
    arena.league(bots, out="third", reuse="second", max_faults=2, **QUIET)
    assert arena.league(out="fourth", reuse="third", **QUIET).reused == 12
    assert "b had too many faults" in capsys.readouterr().err
    final = arena.league(from_league="second", top=3, out=False, **QUIET)
    assert {each.name for each in final.agents} == {"a", "b", "tag"}


def test_the_next_stage_has_the_best_bots_by_their_names_and_new_cards(capsys):
    bots = [bot("x/bot.py", "return Action.fold()"), bot("y/bot.py", PLAYS_BY_CHANCE)]
    bots += ["tag,open=0.3", "nash,name=N"]
    first = trusted(bots, "first", config="heads-up", tournaments=240, seed=1, move_time=3)
    bot("y/bot.py")
    final = trusted(None, "final", from_league="first", top=3)
    assert {each.name for each in final.agents} == {"N", "tag,open=0.3", "y/bot"}
    assert (final.settings, final.tournaments) == (first.settings, 240) and final.seed != 1
    assert json.loads(Path("final/run.json").read_text())["limits"]["move_time"] == 3
    assert "y/bot has changed since" in capsys.readouterr().err
    assert arena.replay("final", 239).matches
    other = trusted(["call"], False, from_league=first, top=2, config="sng6", tournaments=6)
    assert len(other.agents) == 3 and other.settings["seats"] == 6


def test_a_cut_between_bots_that_cannot_be_told_apart_gets_a_warning(capsys):
    twins = [f"allin,name={name}" for name in "abc"]
    arena.league(twins, "heads-up", tournaments=12, out="first", **QUIET)
    arena.league(from_league="first", top=2, out=False, **QUIET)
    assert "could not tell them apart" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"top": 2}, "--top needs --from"),
        ({"from_league": "first"}, "--from needs --top"),
        ({"from_league": "first", "top": 4}, "top = 4"),
        ({"from_league": "first", "top": 1}, "from 2 to 500 different bots"),
        ({"from_league": "absent", "top": 2}, "is not a result folder"),
        ({"from_league": "stopped", "top": 2}, "has not finished"),
        ({"reuse": "run"}, "`arena run`, not a league"),
        ({"reuse": "first", "seed": 2}, "with another seed"),
        ({"reuse": "first", "settings": {"stack": 999}}, "other settings (stack)"),
        ({"reuse": "first", "out": "first"}, "is not empty"),
    ],
)
def test_a_season_that_cannot_be_played_gets_one_line_and_no_folder(options, words):
    arena.league(["tag", "call", "rock"], "heads-up", tournaments=6, seed=1, out="first", **QUIET)
    arena.run("tag", "heads-up", tournaments=2, out="run", **QUIET)
    summary = json.loads(Path("first/run.json").read_text())
    write("stopped/run.json", json.dumps(summary | {"status": "interrupted"}))
    with pytest.raises(arena.InputError) as caught:
        arena.league(**QUIET | options)
    assert words in str(caught.value) and "\n" not in str(caught.value)
    assert not Path("results").exists()


def test_a_secret_seed_stays_in_run_json_until_it_is_revealed(command):
    words = ["league", "tag", "call", *SHORT_WORDS, "--tournaments", 8]
    first = command(*words, "--secret-seed", "--out", "first")
    second = command("league", "--reuse", "first", "--out", "second", "--json")
    assert "fair only if that seed has stayed secret" in second.stderr
    assert json.loads(second.stdout)["reused"] == 8
    resumed = arena.league(["tag", "call"], **SHORT, tournaments=8, out="first", resume=True)
    arena.report("first"), arena.report("second")
    shared = [first.stdout, first.stderr, second.stdout, second.stderr, str(resumed)]
    files = [path for path in Path().rglob("*.*") if path.name != "run.json"]
    shared += [path.read_text(errors="replace") for path in files]
    assert not any(str(resumed.seed) in text or resumed.salt in text for text in shared)
    assert str(resumed.seed) in str(replace(resumed, secret_seed=False))

    revealed = command(*words, "--out", "first", "--resume", "--reveal-seed")
    assert f"Seed {resumed.seed}, salt {resumed.salt}" in revealed.stdout
    assert json.loads(Path("first/standings.json").read_text())["seed"] == str(resumed.seed)
