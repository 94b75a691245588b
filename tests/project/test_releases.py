"""The promises of a release: its programs keep working, and its files keep opening.

Each folder in `releases` was written by that release, and is never made again.
`scripts/release_files.py` writes the next one.
"""

import json
import shutil
import zipfile
from pathlib import Path

import interface
import pytest

import arena

RELEASES = Path(__file__).parents[1] / "releases"
QUIET = {"seed": 1, "workers": 1, "out": False, "progress": False}


def test_the_public_names_commands_and_flags_are_those_listed():
    listed, present = (
        set((RELEASES / "interface.txt").read_text().splitlines()),
        set(interface.lines()),
    )
    assert not listed - present, "these were promised"
    assert not present - listed, (
        "make these private, or list them as tests/support/interface.py says"
    )


def test_every_type_that_a_public_function_returns_can_be_imported():
    public = {getattr(module, name) for module in (arena, arena.envs) for name in module.__all__}
    assert len(returned := interface.returned_types()) > 25
    assert not returned - public


VERSIONS = sorted(path.name for path in RELEASES.iterdir() if path.is_dir())
since_0_2 = pytest.mark.parametrize("release", VERSIONS[1:], indirect=True)


@pytest.fixture(params=VERSIONS)
def release(request):
    shutil.copytree(RELEASES / request.param, ".", dirs_exist_ok=True)


def test_this_release_has_its_files():
    assert arena.__version__ in VERSIONS


def stored(folder, name="run.json"):
    return json.loads(Path(folder, name).read_text())


@pytest.mark.parametrize("folder", ["run", "league"])
def test_a_result_folder_opens_whole(release, folder):
    summary = stored(folder)
    best = max(summary["agents"], key=lambda agent: agent["roi"])
    assert best["name"] in Path(arena.report(folder)).read_text()
    rows = Path(arena.export(folder)).read_text().splitlines()[1:]
    assert len(rows) == sum(agent["entries"] for agent in summary["agents"])
    assert len(arena.bankroll(folder).agents) == len(summary["agents"])
    kept, again = arena.replay(folder, 0), arena.replay(folder, summary["tournaments"] - 1)
    assert kept.kept and not again.kept and again.matches
    checked = arena.verify(f"{folder}/hands")
    assert checked.passed == checked.hands >= len(kept.hands) > 0


def test_a_run_resumes_to_its_stored_result(release):
    summary = stored("run")
    options = {**QUIET, "out": "run", "tournaments": 36, "keep": 1, "stats": True}
    found = arena.run(["tag", "call", "random"], "config.toml", resume=True, **options).to_dict()
    assert found["fingerprint"] == summary["fingerprint"]
    for now, then in zip(json.loads(json.dumps(found))["agents"], summary["agents"], strict=True):
        for key, value in then.items():
            assert now[key] == (pytest.approx(value) if isinstance(value, float) else value)


@pytest.mark.parametrize("folder", ["compare", "sweep", "train"])
def test_other_folders_get_their_reports(release, folder):
    summary = stored(folder, "training.json" if folder == "train" else "run.json")
    assert f"--seed {summary['seed']}" in Path(arena.report(folder)).read_text()


def test_a_config_means_what_it_did(release):
    settings = arena.run("call", "config.toml", tournaments=1, **QUIET).settings
    assert settings | stored("run")["settings"] == settings


def test_a_policy_plays_as_it_did(release):
    found = arena.run(["train/policy.npz", "call"], "config.toml", tournaments=12, **QUIET)
    assert found.fingerprint == Path("policy-fingerprint.txt").read_text().strip()


@pytest.mark.slow
def test_training_resumes(release):
    pytest.importorskip("torch", reason="the extra train is not installed")
    result = arena.train(out="train", resume=True, steps=1500, workers=1, progress=False)
    assert [point.steps for point in result.curve] == [0, 1024, 1536]


@since_0_2
@pytest.mark.parametrize(
    ("name", "bot", "config"),
    [
        ("self-play", "self-play/policy.npz", "config.toml"),
        ("chart", "chart.csv", "config.toml"),
        ("equilibrium", "equilibrium.npz", "kuhn"),
    ],
)
def test_a_bot_that_is_a_file_plays_as_it_did(release, name, bot, config):
    found = arena.run([bot, "call"], config, tournaments=12, **QUIET)
    assert found.fingerprint == Path(f"{name}-fingerprint.txt").read_text().strip()


@since_0_2
@pytest.mark.parametrize("folder", ["self-play", "exploit"])
def test_later_kinds_of_folder_get_their_reports(release, folder):
    summary = stored(folder, "training.json")
    assert f"--seed {summary['seed']}" in Path(arena.report(folder)).read_text()


@since_0_2
def test_a_game_that_a_person_played_opens(release):
    assert "Hero" in Path(arena.report("play")).read_text()
    assert len(arena.replay("play", 0).hands) == stored("play")["hands"]


@since_0_2
def test_a_run_keeps_its_chart_and_its_leaks(release):
    Path("chart.csv").unlink()
    assert arena.replay("reviewed", 35).matches
    (saved,) = Path("reviewed/leaks").glob("*.json")
    worst = json.loads(saved.read_text())["worst_hands"][0]
    page = Path(arena.report("reviewed")).read_text()
    assert f"tournament={worst['tournament']}&amp;hand={worst['hand']}" in page


@since_0_2
def test_an_adjusted_run_resumes(release):
    then = stored("reviewed")["agents"][0]
    options = {**QUIET, "out": "reviewed", "tournaments": 36, "keep": 1, "adjust": True}
    now = arena.run(["chart.csv", "call"], "config.toml", resume=True, **options)["chart"]
    assert now.adjusted_roi == pytest.approx(then["adjusted_roi"])
    assert [rule.fired for rule in now.rules] == [rule["fired"] for rule in then["rules"]]


@since_0_2
def test_a_league_gives_its_teams_their_feedback(release):
    with zipfile.ZipFile(Path(arena.export("season", "teams", player="team"), "team.zip")) as files:
        assert b"a pair" in files.read("prints.txt")
        faults = files.read("faults.jsonl").splitlines()
    (team,) = (agent for agent in stored("season")["agents"] if agent["name"] == "team")
    assert len(faults) == team["faults"] > 0


@since_0_2
@pytest.mark.slow
def test_a_league_is_reused(release):
    summary = stored("season")
    again = arena.league(reuse="season", workers=1, out=False, progress=False)
    assert again.fingerprint == summary["fingerprint"]
    # Another release plays every tournament afresh.
    assert again.reused == 36 * (summary["versions"]["poker-arena"] == arena.__version__)


@since_0_2
def test_imported_hands_open(release):
    summary = stored("imported", "import.json")
    assert len(arena.replay("imported", 0).hands) == summary["imported"] > 0
    assert arena.verify(arena.export("imported", "phh")).passed == summary["imported"]


@since_0_2
@pytest.mark.slow
def test_imported_hands_get_their_report(release):
    assert '<section id="replay">' in Path(arena.report("imported")).read_text()


@since_0_2
@pytest.mark.slow
def test_self_play_resumes(release):
    pytest.importorskip("torch", reason="the extra train is not installed")
    before = stored("self-play", "training.json")
    result = arena.train(out="self-play", resume=True, steps=1500, workers=1, progress=False)
    assert result.self_play and result.mix == before["mix"] and result.steps >= 1500
    assert [point.steps for point in result.curve[:-1]] == [
        each["steps"] for each in before["curve"]
    ]
