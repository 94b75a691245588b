"""A job loses nothing to a file that cannot be read, or to output that nobody reads."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from entrants import SHORT, SHORT_WORDS, bot

import arena

pytestmark = pytest.mark.slow

OPTIONS = SHORT | {"tournaments": 200, "workers": 1, "seed": 1, "adjust": False}
JOBS = {
    "run": lambda **more: arena.run(["tag", "call"], **OPTIONS, **more),
    "league": lambda **more: arena.league(["tag", "call"], **OPTIONS, **more),
    "compare": lambda **more: arena.compare("tag", "call", **OPTIONS, **more),
    "sweep": lambda **more: arena.sweep("tag", {"open": [0, 1]}, **OPTIONS, **more),
}
FIRST_PART = "entries/0000000000.parquet"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("kind", JOBS)
def test_a_folder_whose_name_is_not_utf_8_is_resumed_and_read(kind):
    out = os.fsdecode(b"r\xe9sultats")
    first = JOBS[kind](out=out)
    written = Path(out, FIRST_PART).stat().st_mtime_ns
    assert JOBS[kind](out=out, resume=True).fingerprint == first.fingerprint
    assert Path(out, FIRST_PART).stat().st_mtime_ns == written
    assert arena.report(out).stat().st_size and arena.export(out, "csv").stat().st_size
    assert arena.bankroll(out).agents


@pytest.mark.parametrize("kind", JOBS)
def test_a_read_error_changes_nothing(kind, monkeypatch):
    monkeypatch.setattr("arena.jobs.results.store.PART_ROWS", 1)
    first = JOBS[kind](out="out")
    part = Path("out", FIRST_PART)
    part.rename("elsewhere")
    part.symlink_to("/a/disk/that/is/not/mounted")
    before = contents("out")
    with pytest.raises(arena.InputError, match=r"cannot read .*nothing was changed"):
        JOBS[kind](out="out", resume=True)
    assert contents("out") == before
    Path("elsewhere").replace(part)
    assert JOBS[kind](out="out", resume=True).fingerprint == first.fingerprint


def test_the_files_after_a_damaged_one_are_set_aside(monkeypatch, capsys):
    monkeypatch.setattr("arena.jobs.results.store.PART_ROWS", 1)
    first = JOBS["run"](out="out")
    Path("out", FIRST_PART).write_bytes(b"torn")
    before = contents("out/entries")
    assert JOBS["run"](out="out", resume=True).agents == first.agents
    assert len(before) > 1
    assert sorted(contents("out/set-aside/1").values()) == sorted(before.values())
    assert "damaged or missing at tournament 0" in capsys.readouterr().err


def finishes(line, how):
    """Run Python with its output closed or unread, and return whether the job in `out` finished."""
    reader, writer = os.pipe()
    os.close(reader)
    closed = {"no stdout": [1], "no stderr": [2], "no streams": [0, 1, 2], "no reader": []}[how]
    output = subprocess.DEVNULL if closed else writer
    done = subprocess.run(
        [sys.executable, *map(str, line)],
        stdout=output,
        stderr=output,
        preexec_fn=lambda: [os.close(descriptor) for descriptor in closed],
        timeout=600,
    )
    os.close(writer)
    assert done.returncode == 0
    return json.loads(Path("out/run.json").read_text())["status"] == "finished"


@pytest.mark.parametrize(
    ("words", "how"),
    [
        (["run", "a.py", "tag", "--workers", 1], "no stdout"),
        (["run", "a.py", "tag", "--workers", 2], "no reader"),
        (["league", "a.py", "tag", "--workers", 1], "no streams"),
        (["compare", "a.py", "tag", "--workers", 1, "--no-adjust", "--json"], "no reader"),
        (["sweep", "tag", "open=0,1", "--workers", 1], "no stderr"),
    ],
)
def test_a_command_finishes_though_nobody_reads_its_output(words, how):
    bot("a.py", "print('thinking', flush=True)")
    size = 160 if words[0] in ("compare", "sweep") else 20
    line = ["-m", "arena", *words, *SHORT_WORDS, "--tournaments", size, "--out", "out"]
    assert finishes(line, how)


@pytest.mark.parametrize("how", ["no stderr", "no reader"])
def test_a_program_finishes_though_nobody_reads_its_progress(how):
    program = "import arena; arena.league(['tag', 'call'], 'hyper6', tournaments=12, out='out')"
    assert finishes(["-c", program], how)
