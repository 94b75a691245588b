"""Building submissions, installing their requirements, and sitting out."""

import json
import os
from pathlib import Path

import pytest
from entrants import SHORT, SHORT_WORDS, needs_sandbox
from handing_in import crlf, folder, needs, only_these_wheels, python_bot, starter, wheel, zipped

import arena
from arena.experiments.check_bot import check_bot
from arena.experiments.league import plan_league
from arena.seats.isolation import build

BOT = python_bot()
GAME = {"config": SHORT["config"], "settings": SHORT["settings"]}
SMALL = {**SHORT, "tournaments": 2, "seed": 1, "workers": 1}


@pytest.fixture(autouse=True)
def _no_earlier_builds(tmp_path_factory, monkeypatch):
    builds = tmp_path_factory.mktemp("builds")
    monkeypatch.setattr(build, "builds_folder", lambda: builds)


def reasons(result):
    return {bot["name"]: bot["reason"] for bot in result.cannot_play}


def faults(result):
    return {bot.name: bot.faults for bot in result.agents if bot.faults}


def built_by(command, code=BOT):
    return {"bot.toml": f"build = '''{command}'''", "bot.py": code}


@pytest.mark.parametrize("options", [{}, {"sandbox": False}, {"trusted": True}], ids=str)
def test_a_bot_starts_in_its_own_copy_of_its_whole_folder(options):
    top = "assert open('data/' + 'odds' + '.txt').read() == 'ours'"
    code = python_bot("print(view.pot, file=open('logs/bot.log', 'a'))", top)
    folder("rats", {"bot.py": code, "data/odds.txt": "ours"})
    os.mkdir("rats/logs")
    result = arena.league(["rats/", "call"], **SMALL, **options)
    assert {bot.name for bot in result.agents} == {"rats", "call"}
    assert not reasons(result) and not faults(result) and not os.listdir("rats/logs")


def test_a_build_runs_once_for_a_dry_run_a_league_and_a_replay(monkeypatch):
    runs, run_command = [], build.run_command
    monkeypatch.setattr(
        build, "run_command", lambda *a, **k: runs.append(a) or run_command(*a, **k)
    )
    code = python_bot(top="assert open('made.txt').read() == 'made\\n'")
    folder("rats", built_by("echo made | tee made.txt", code))
    assert not plan_league(["rats", "call"], **GAME, tournaments=2, workers=1).cannot_play
    result = arena.league(["rats", "call"], **SMALL, keep=0)
    assert not reasons(result) and arena.replay(result.out, tournament=1)
    assert len(runs) == 1 and not Path("rats/made.txt").exists()
    assert "\nmade\n" in json.loads(Path(result.out, "run.json").read_text())["build_logs"]["rats"]
    Path("rats/notes.txt").write_text("Any change is a new build.")
    arena.league(["rats", "call"], **SMALL)
    assert len(runs) == 2


@needs_sandbox
def test_a_build_neither_reads_nor_writes_outside_its_folder(tmp_path):
    folder("rival", {"bot.py": BOT})
    folder("reads", built_by(f"cp {tmp_path}/rival/bot.py theirs.py"))
    folder("writes", built_by(f"touch {tmp_path}/rival/mark"))
    peeks = python_bot(top="open('theirs.py')")
    folder("links", built_by(f"ln -s {tmp_path}/rival/bot.py theirs.py", peeks))
    out = reasons(arena.league(["reads", "writes", "links", "rival"], **SMALL))
    assert sorted(out) == ["links", "reads", "writes"] and os.listdir("rival") == ["bot.py"]
    assert "build failed" in out["reads"] and "FileNotFoundError" in out["links"]


def test_a_build_that_never_ends_is_stopped():
    folder("slow", built_by("sleep 1000"))
    out = reasons(arena.league(["slow", "call"], **SMALL, startup_time=0.5))
    assert out == {"slow": "its build failed: it took more than 0.5 s."}


@needs("cc", "make")
def test_a_makefile_replaces_the_program_that_was_handed_in():
    makefile = crlf("player: src/main.c\n\t$(CC) -o player src/main.c\n")
    files = {"Makefile": makefile, "src/main.c": starter("bot.c"), "player": b"\xcf\xfa\xed\xfe\0"}
    check = check_bot(zipped("rats.zip", files, "rats/"), **GAME, tournaments=2)
    assert check.passed and check.decisions and "-o player" in check.build_log


@pytest.mark.parametrize("trusted", [False, True])
def test_no_entrant_stops_a_league(trusted):
    files = {
        "typo.py": "def (",
        "nested.py": f"{BOT}x = {'-' * 100_000}1",
        "quits.py": "raise SystemExit(3)",
        "empty.py": "",
        "needy.py": f"{BOT}    def __init__(self, size): pass",
        "cut.zip": b"PK\3\4",
        "weights.npz": "",
        "rules.csv": "position,action\nnowhere,fold",
        "essay/report.pdf": "",
        "ruby/bot.toml": 'run = "no-such-language bot.rb"',
        "unbuilt/bot.toml": 'run = "./bot"',
    }
    folder("in", files | {"fine.py": BOT})
    result = arena.league([*sorted(Path("in").iterdir()), "call"], **SMALL, trusted=trusted)
    expected = {
        "typo": "SyntaxError",
        "nested": "cannot load nested.py",
        "quits": "SystemExit",
        "empty": "has no bot",
        "needy": "size has no default",
        "cut": "is not a zip archive",
        "weights": "weights.npz",
        "rules": "nowhere",
        "essay": "it holds report.pdf, and no bot",
        "ruby": "no-such-language, which is not installed",
        "unbuilt": "./bot, which is not among its files",
    }
    out = reasons(result)
    assert result.status == "finished" and out.keys() == expected.keys()
    assert {name: out[name] for name, words in expected.items() if words not in out[name]} == {}


def test_a_trusted_bot_that_does_not_compile_sits_out():
    code = "import arena\n@arena.compiled\ndef bot(view, params, memory): return open('x')"
    Path("untyped.py").write_text(code)
    out = reasons(arena.league(["untyped.py", "call"], **SMALL, trusted=True))
    assert list(out) == ["untyped"] and "cannot compile" in out["untyped"]


def test_outside_a_league_a_file_with_no_bot_is_an_error():
    Path("empty.py").write_text("")
    with pytest.raises(arena.InputError, match="has no bot"):
        arena.run(["empty.py", "call"], **SMALL, isolate=True, on_fault="continue")
    with pytest.raises(arena.InputError, match="has no bot"):
        check_bot("empty.py", **GAME)


@pytest.mark.slow
def test_a_dry_run_finds_who_would_sit_out_or_fault_and_stores_nothing(command):
    folder("in", {"cut.zip": "", "fails.py": python_bot("1 / 0"), "fine.py": BOT})
    words = ["league", *sorted(Path("in").iterdir()), *SHORT_WORDS, "--dry-run", "--workers", 1]
    said = command(*words, "--tournaments", 6).stdout
    assert "cut would sit out: it is damaged" in said and "fails had faults in a trial" in said
    assert "It should take about" in said and os.listdir() == ["in"]


@pytest.mark.slow
def test_the_estimate_counts_the_time_that_bots_take():
    folder("slow", {"bot.py": python_bot("time.sleep(0.01)", "import time")})
    plan = plan_league(["slow", "call"], **GAME, tournaments=100_000, workers=1)
    # It makes a decision or more in each of a tournament's six hands.
    assert plan.seconds > 100_000 * 6 * 0.01 and not plan.faults


@pytest.mark.slow
def test_each_team_gets_its_own_requirements_and_only_with_the_flag(monkeypatch):
    only_these_wheels(monkeypatch, "wheels")
    wheel("wheels", "oddsdata", "1", "")
    for version in "12":
        wheel("wheels", "oddskit", version, f"import oddsdata\nVERSION = {version}", ["oddsdata"])
    uses = "import oddskit\nassert oddskit.VERSION == {}"
    old = {
        "requirements.txt": "numpy==1.19\noddskit==1\n",
        "bot.py": python_bot(top=uses.format(1)),
    }
    new = {"bot.toml": 'requirements = ["oddskit"]', "bot.py": python_bot(top=uses.format(2))}
    bots = [folder("old", old), folder("new", new), folder("none", {"bot.py": new["bot.py"]})]
    without = reasons(arena.league(bots, **SMALL))
    assert len(without) == 3 and "--install-requirements" in without["old"]
    result = arena.league(bots, **SMALL, install_requirements=True)
    assert list(reasons(result)) == ["none"] and "oddskit" in reasons(result)["none"]
    assert not arena.league(from_league=result.out, top=2, **SMALL).cannot_play


@pytest.mark.slow
def test_a_requirement_that_is_not_a_wheel_runs_no_code(monkeypatch, tmp_path):
    only_these_wheels(monkeypatch, "wheels")
    setup = {"setup.py": f"open({str(tmp_path / 'ran')!r}, 'w')"}
    source = tmp_path / zipped("wheels/oddskit-1.zip", setup, "oddskit-1/")
    lines = {
        "source": "--no-binary :all:\noddskit",
        "plain": "oddskit",
        "address": f"oddskit @ {source.as_uri()}",
        "path": str(source),
        "editable": "-e .",
    }
    bots = [folder(name, {"bot.py": BOT, "requirements.txt": lines[name]}) for name in lines]
    out = reasons(arena.league(bots, **SMALL, install_requirements=True))
    assert out.keys() == lines.keys() and all("as wheels" in reason for reason in out.values())
    assert not Path("ran").exists()


@pytest.mark.slow
def test_a_submission_plays_in_a_run():
    zipped("rats.zip", {"bot.py": BOT})
    options = {**SHORT, "tournaments": 4, "seed": 1, "workers": 1, "out": False}
    theirs, ours = (
        arena.run([f"{bot},name=rats", "tag"], **options) for bot in ("rats.zip", "call")
    )
    assert theirs.fingerprint == ours.fingerprint
