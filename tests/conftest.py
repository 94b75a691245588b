import gc
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The kernel has no bounds checks of its own, so the tests turn Numba's on. Child processes
# inherit this, and share the compiled code.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of them would parse the package again
# A shell's background job ignores Ctrl-C, and so would the processes that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
gc.set_threshold(100_000)  # compiling makes many objects, and little garbage

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    """Other people's hands and tables, which are not part of this project."""
    if not SHARED.is_dir():
        pytest.skip("the folder ../shared/data is not here")
    return SHARED


@pytest.fixture(scope="session")
def table(shared):
    return lambda name: json.loads((shared / "tables" / f"{name}.json").read_text())


@pytest.fixture
def command():
    """Run `arena ...` in a real process. Its exit status must be `status`."""

    def run(*words, status=0, **options):
        line = [sys.executable, "-m", "arena", *map(str, words)]
        done = subprocess.run(line, capture_output=True, text=True, timeout=600, **options)
        assert done.returncode == status, done.stderr
        return done

    return run
