"""What a report says, of folders that are finished, unfinished and damaged."""

import html
import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from witness import SHORT

import arena
from arena.cli.main import app
from arena.config.load import load_settings
from arena.jobs.results.reader import ResultFolder
from arena.review.opening_ranges import PLAYED, RAISED_FIRST_IN, openings_of
from arena.review.trends import trends_of

QUICK = {"settings": SHORT, "seed": 987654321, "workers": 1}


def text_of(result, hands=0):
    return html.unescape(arena.report(result, hands=hands).read_text())


def answer_in(text):
    return re.search(r"<h1>(.*)</h1>", text)[1].replace("\N{MINUS SIGN}", "-")


def edit_summary(folder, change):
    path = Path(folder, "run.json")
    summary = json.loads(path.read_text())
    change(summary)
    path.write_text(json.dumps(summary))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return arena.run(tournaments=300, keep=2, out=tmp_path_factory.mktemp("run"), **QUICK)


def test_the_answer_claims_no_more_than_is_known():
    clear = arena.run(["tag", "random"], "heads-up", tournaments=300, keep=0, **QUICK)
    tag = clear["tag"]
    assert answer_in(text_of(clear)) == (
        f"tag did best, with {tag.roi:+.1%} ROI "
        f"(95% interval {tag.roi_low:+.1%} to {tag.roi_high:+.1%})."
    )
    for count in (1, 40):
        close = arena.run(["tag", "tag,name=twin"], "heads-up", tournaments=count, keep=0, **QUICK)
        assert "but is not clear of" in answer_in(text_of(close))


def test_curves_and_meetings_agree_with_the_entries(finished):
    names = [bot.name for bot in finished.agents]
    trends = trends_of(ResultFolder(finished), names)
    rows = pq.read_table(Path(finished.out, "entries")).to_pylist()
    for name, curve in zip(names, trends.winnings, strict=True):
        running = np.cumsum([0, *(r["prize"] - r["paid"] for r in rows if r["agent"] == name)])
        assert curve / 100 == pytest.approx(running[trends.played])
    first, second = (np.array([r["place"] for r in rows if r["agent"] == n]) for n in names[:2])
    ahead = np.mean((first < second) + (first == second) / 2)
    assert trends.head_to_head["ahead"][0][1] == pytest.approx(ahead, abs=1e-6)


@pytest.mark.slow
def test_the_adjusted_curve_is_smoother_and_ends_near_the_standings():
    result = arena.run(tournaments=250, keep=0, adjust=True, **QUICK)
    trends = trends_of(ResultFolder(result), [bot.name for bot in result.agents])
    for bot, raw, adjusted in zip(result.agents, trends.winnings, trends.adjusted, strict=True):
        assert np.diff(adjusted).var() < np.diff(raw).var() / 1.5
        assert bot.adjusted_low < adjusted[-1] / 100 / bot.paid < bot.adjusted_high
    assert "Luck-adjusted" in text_of(result)


class SuitedAces(arena.Agent):
    def act(self, view):
        high, low = view.hole
        if high.rank == 14 and high.suit == low.suit and view.can_raise:
            return arena.Action.raise_to(view.min_raise_to)
        return arena.Action.fold() if view.to_call else arena.Action.call()


def test_opening_ranges():
    settings = {"hands": 400, "seats": 2}
    result = arena.run([SuitedAces, "call"], "cash6", settings=settings, tournaments=1, seed=1)
    counts = openings_of(ResultFolder(result)).counts
    chances, times = counts["SuitedAces"][RAISED_FIRST_IN]
    assert chances.sum() == 200  # on the button: the other bot always limps
    assert (times[1:13] == chances[1:13]).all() and times.sum() == times[1:13].sum() > 0
    for bot in result.agents:
        chances, times = counts[bot.name][PLAYED]
        assert times.sum() / chances.sum() == pytest.approx(bot.vpip)


@pytest.mark.parametrize(
    "play",
    [
        lambda: arena.run(["tag,name=it's $HOME", "rock"], "spin", tournaments=9, first=4, **QUICK),
        lambda: arena.run(config={"game": "razz", "prizes": [40, 20]}, tournaments=3, seed=1),
        lambda: arena.league(["tag", "rock", "call"], tournaments=12, keep=1, **QUICK),
        lambda: arena.compare("tag", "call", field="rock", tournaments=600, adjust=False, **QUICK),
        lambda: arena.compare("tag", "tag", adjust=False, **QUICK),
        lambda: arena.sweep("tag", {"open": [0.1, 0.3]}, tournaments=1300, **QUICK),
    ],
)
def test_the_command_reproduces_the_result(play, monkeypatch):
    monkeypatch.setattr("arena.jobs.runner.available_cores", lambda: 1)
    result = play()
    line, _, settings = re.findall(r"<pre>(.*?)</pre>", text_of(result), re.DOTALL)
    Path("settings.toml").write_text(settings)
    assert load_settings("settings.toml") == ResultFolder(result).structure.settings
    app([*shlex.split(line)[1:], "--out", "again"], standalone_mode=False)
    before, after = ResultFolder(result).summary, ResultFolder("again").summary
    assert before.keys() == after.keys()
    differing = {key for key in before if before[key] != after[key]}
    assert differing <= {"out", "plot", "play_seconds", "salt", "seed_hash"}


def killed(summary):
    """As a run that was killed leaves it: with nothing that is written at the end."""
    for key in list(summary)[list(summary).index("status") + 1 :]:
        del summary[key]
    summary.update(status="running", planned=5000)


def test_a_killed_run_says_how_far_it_got(finished):
    shutil.copytree(finished.out, "run")
    edit_summary("run", killed)
    text = text_of("run", hands=10)
    assert "It got through 300 of 5,000 tournaments" in text and finished.fingerprint in text
    assert answer_in(text) == answer_in(text_of(finished)).replace("did best", "leads")
    shutil.rmtree("run/entries")
    assert "It got through 0 of 5,000" in text_of("run")


def test_an_unfinished_league_keeps_its_secret():
    result = arena.league(["tag", "rock", "call"], tournaments=12, **QUICK)
    assert "987654321" in text_of(result)
    edit_summary(result.out, killed)
    text = text_of(result)
    assert "987654321" not in text and result.salt not in text and result.seed_hash in text
    shutil.rmtree(Path(result.out, "entries"))
    assert answer_in(text_of(result)) == "There are no results yet."


def test_a_comparison_that_a_bot_stopped():
    class Broken(arena.Agent):
        def act(self, view):
            raise ValueError

    with pytest.raises(arena.BotError):
        arena.compare("tag", Broken, adjust=False, out="run", **QUICK)
    assert "This comparison was stopped by a bot's fault" in text_of("run")


def flipped(data):
    return data[:300] + bytes(byte ^ 0xFF for byte in data[300:-1500]) + data[-1500:]


@pytest.mark.parametrize(
    ("file", "damage"),
    [
        ("run.json", lambda data: data[:200]),
        ("run.json", lambda data: b"[]"),
        ("run.json", lambda data: data.replace(b'"roi": ', b'"roi": "x", "was": ')),
        ("run.json", lambda data: data.replace(b'"limits"', b'"gone"')),
        ("run.json", lambda data: data.replace(b'"format_version": 1', b'"format_version": 2')),
        ("entries/0000000000.parquet", lambda data: data[:-10]),
        ("entries/0000000000.parquet", flipped),
        ("entries/0000000000.parquet", None),
        ("hands/0000001.phhs", lambda data: data[: data.rindex(b"\n[")]),
        ("hands/0000001.phhs", lambda data: data[: len(data) // 2]),
        ("hands/0000000.phhs", lambda data: data.replace(b" f", b" cc", 1)),
        ("hands/0000000.phhs", lambda data: b"\xff\x00"),
        ("faults.jsonl", lambda data: b'{"bot": 1}'),
    ],
)
def test_damage_names_the_file(finished, file, damage):
    path = Path(shutil.copytree(finished.out, "run"), file)
    path.touch()
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with pytest.raises(arena.InputError, match=re.escape(str(path))):
        arena.report("run", "page.html")
    assert not Path("page.html").exists()


def test_saved_leaks_are_shown_for_a_comparison_too_and_damage_names_their_file():
    result = arena.compare("maniac", "call", tournaments=64, adjust=False, **QUICK)
    assert 'id="leaks"' not in text_of(result)
    leaks = arena.leaks(result, "maniac", yardstick="tag", tournaments=2, effort=0.01, workers=1)
    worst = leaks.worst_hands[0]
    assert f'href="#tournament={worst.tournament}&hand={worst.hand}&' in text_of(result, hands=1)
    assert 'id="leaks"' not in arena.report(result, public=True).read_text()
    (path,) = Path(result.out).glob("leaks/*.json")
    for text, words in [('{"format_version": 1}', "is damaged"), ('{"format_version": 2}', "has")]:
        path.write_text(text)
        with pytest.raises(arena.InputError, match=f"{path.name} {words}"):
            arena.report(result)


def test_a_run_prints_the_line_that_makes_its_report(command, capsys):
    app(["run", "--tournaments", "2", "--workers", "1", "--out", "my run"], standalone_mode=False)
    line = capsys.readouterr().out.splitlines()[-1].partition(": arena ")[2]
    said = command(*shlex.split(line), "--hands", 0, "--json").stdout
    assert json.loads(said) == {"path": "my run/report.html"}
    with pytest.raises(arena.InputError, match="try my run"):
        arena.report(".")


def test_training_needs_no_pytorch(monkeypatch):
    from arena.training.folder import write_summary
    from arena.training.result import Checkpoint, Evaluation, TrainResult

    monkeypatch.setitem(sys.modules, "torch", None)
    found = Evaluation("tag", 500, 0.25, 0.125, 0.375)
    curve = [
        Checkpoint(0, 0.0, None, None, None, [found]),
        Checkpoint(9, 1.0, float("nan"), 1, 0, [found]),
    ]
    start = ("exploit", "interrupted", ".", "", "arena exploit tag", {}, 1, {}, ["tag"], ["tag"])
    write_summary(TrainResult(*start, "cpu", 9, 50, 1.0, "roi", curve, "tag", found))
    text = text_of(".")
    assert "makes +25.0% ROI (95% interval +12.5% to +37.5%)" in answer_in(text)
    assert "It got through 9 of 50 steps" in text
    Path("training.json").write_text('{"format_version": 1, "status": "finished"}')
    with pytest.raises(arena.InputError, match=r"training\.json is damaged"):
        arena.report(".")
