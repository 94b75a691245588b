"""One command in the sandbox, as a submission's build is run."""

import sys
import time
from pathlib import Path

import pytest
from entrants import needs_proc, needs_sandbox, write

from arena.seats.isolation import process
from arena.seats.isolation.run_command import run_command


def shell(line, **options):
    Path("work").mkdir(exist_ok=True)
    return run_command(["sh", "-c", line], Path("work"), **{"seconds": 60, "memory": 64} | options)


@pytest.mark.parametrize("sandbox", [True, False])
def test_its_files_and_both_its_outputs_are_kept(sandbox):
    assert shell("echo one; echo two >&2; echo 3 > made", sandbox=sandbox) == ("", "one\ntwo\n")
    assert Path("work/made").read_text() == "3\n"


def test_a_failure_is_described():
    assert shell("echo no; exit 3") == ("its process ended with exit status 3.", "no\n")
    assert shell("sleep 600", seconds=0.3).failure == "it took more than 0.3 s."
    assert "wrote more than" in shell("yes").failure


@pytest.mark.parametrize("status", [0, 3])
def test_its_exit_status_is_kept_if_it_ends_between_two_waits(monkeypatch, status):
    def let_it_end(pids):
        Path("work/go").touch()
        time.sleep(0.3)
        return 0

    monkeypatch.setattr(process, "resident_bytes", let_it_end)
    failure = shell(f"until [ -e go ]; do sleep 0.05; done; exit {status}").failure
    assert failure == ("its process ended with exit status 3." if status else "")


@needs_proc
def test_its_memory_is_limited():
    hoard = f"{sys.executable} -c 'import time; x = b\"x\" * 2**27; time.sleep(600)'"
    assert shell(hoard).failure == "it needed more than 64 MB."


@needs_sandbox
def test_it_can_import_its_packages_but_change_nothing_outside_its_folder():
    packages = Path(write("packages/extra.py", "print('imported')")).parent.absolute()
    line = f"{sys.executable} -c 'import extra'; touch $PYTHONPATH/new {Path.cwd()}/new"
    assert shell(line, packages=str(packages)).output.startswith("imported\n")
    assert not list(Path().rglob("new"))
