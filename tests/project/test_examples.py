"""The example scripts run, and do what they say."""

import re
import runpy
import sys
from pathlib import Path

import pytest

import arena

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def example(monkeypatch, capsys):
    def run(name, *arguments, needs=()):
        for package in needs:
            pytest.importorskip(package, reason=f"the optional package {package} is not installed")
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(EXAMPLES / f"{name}.py"))
        return capsys.readouterr().out

    return run


def test_random_loop(example):
    assert "place 1, prize 39.00, reward +2.90" in example("random_loop")


@pytest.mark.slow
def test_a_clone_agrees_with_tag_far_more_than_a_constant_guess_does(example):
    printed = example("clone_tag", "--tournaments=60", needs=["torch"])
    clone, constant = map(float, re.findall(r"on ([\d.]+)%", printed))
    assert 100 - clone < (100 - constant) / 2 and "Clone: ROI" in printed


@pytest.mark.slow
def test_the_recurrent_policy_plays_in_a_run_and_carries_its_state(example, command):
    printed = example("recurrent_policy", "--tournaments=12", needs=["onnxscript", "torch"])
    assert "recurrent: ROI" in printed and arena.load_agent("recurrent.onnx").memory_size == 64
    assert "recurrent" in command("run", "recurrent.onnx", "tag", "--tournaments", "2").stdout


@pytest.mark.slow
def test_maskable_ppo(example):
    arguments = "--steps=1", "--tournaments=12"
    assert "Trained: ROI" in example(
        "maskable_ppo", *arguments, needs=["sb3_contrib", "onnxscript"]
    )


@pytest.mark.slow
def test_tianshou_self_play(example):
    arguments = "--steps=600", "--hands=20"
    assert "Trained: ROI" in example("tianshou_self_play", *arguments, needs=["tianshou"])
