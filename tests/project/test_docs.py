"""The manual's examples work."""

import glob
import re
import shlex
import sys
import tomllib
from pathlib import Path
from types import ModuleType

import pytest

import arena

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PAGES = [
    "bots",
    "calculators",
    "champion",
    "charts",
    "comparing",
    "datasets",
    "games",
    "histories",
    "importing",
    "leaks",
    "luck",
    "observations",
    "reports",
    "results",
    "rollouts",
    "settings",
    "spots",
    "tracker",
    "training",
    "tutorials/improve-a-heuristic",
    "tutorials/run-a-competition",
    "tutorials/train-an-agent",
]
NEED_TORCH = ("champion", "training", "tutorials/train-an-agent")


def run_line(command, line):
    """Run a line as a shell would. Its comment may give the status, as in `# exits with 1`."""
    program, *words = shlex.split(line, comments=True)
    assert program == "arena", "a block that cannot run here must be marked as text"
    words = [name for word in words for name in sorted(glob.glob(word)) or [word]]
    status = re.search(r"# exits with (\d)", line)
    assert command(*words, status=int(status[1]) if status else 0).stdout


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, command, monkeypatch):
    if page in NEED_TORCH:
        pytest.importorskip("torch", reason="the extra train is not installed")
    text = (ROOT / "docs" / f"{page}.md").read_text()
    blocks = re.findall(r"```(python|toml|sh|csv)\n(.*?)```", text, re.DOTALL)
    assert blocks
    script = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    for language, code in blocks:
        if named := re.match(r"# (\S+\.(csv|py))\n", code):  # a file for the reader to save
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(code)
        elif language == "python":
            exec(code, vars(script))
        elif language == "toml":
            assert arena.run(config=tomllib.loads(code), tournaments=2).tournaments == 2
        elif language == "sh":
            for line in code.splitlines():
                run_line(command, line)


def test_example_files():
    bots = [ROOT / "examples" / "shover.py", f"{ROOT}/examples/raiser.py,width=0.3"]
    for config in ("sng6", ROOT / "examples" / "five-card-stud.toml"):
        result = arena.run(bots, config, tournaments=3, workers=1)
        assert arena.verify(result.out).passed == result.hands


def test_the_reference_has_every_public_name():
    listed = re.findall(r"^::: (\S+)", (ROOT / "docs" / "api.md").read_text(), re.MULTILINE)
    names = [f"{each.__name__}.{name}" for each in (arena, arena.envs) for name in each.__all__]
    assert set(listed) == set(names) - {"arena.envs"}


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page, target)
