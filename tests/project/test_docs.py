"""The manual's examples work."""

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
]


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, command, monkeypatch):
    if page in ("champion", "training"):
        pytest.importorskip("torch", reason="the extra train is not installed")
    text = (ROOT / "docs" / f"{page}.md").read_text()
    blocks = re.findall(r"```(python|toml|sh)\n(.*?)```", text, re.DOTALL)
    assert blocks
    for chart, name in re.findall(r"```csv\n(# (\S+\.csv)\n.*?)```", text, re.DOTALL):
        Path(name).write_text(chart)
    script = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    for language, code in blocks:
        if language == "python":
            exec(code, vars(script))
        elif language == "toml":
            assert arena.run(config=tomllib.loads(code), tournaments=2).tournaments == 2
        else:
            for line in code.splitlines():
                assert command(*shlex.split(line)[1:]).stdout


def test_example_files():
    bots = [ROOT / "examples" / "shover.py", f"{ROOT}/examples/raiser.py,width=0.3"]
    for config in ("sng6", ROOT / "examples" / "five-card-stud.toml"):
        result = arena.run(bots, config, tournaments=3, workers=1)
        assert arena.verify(result.out).passed == result.hands


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page, target)
