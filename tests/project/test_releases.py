"""The promises of a release: its programs keep working, and its files keep opening.

Each folder in `releases` was written by that release, and is never made again.
"""

import json
import shutil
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


@pytest.fixture(params=sorted(path.name for path in RELEASES.iterdir() if path.is_dir()))
def release(request):
    shutil.copytree(RELEASES / request.param, ".", dirs_exist_ok=True)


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
