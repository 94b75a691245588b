"""`arena train` and `arena exploit`, with real but short training."""

import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from entrants import bot

import arena
from arena.envs import Layout

pytestmark = pytest.mark.slow

torch = pytest.importorskip("torch", reason="the extra train is not installed")

QUIET = {"seed": 1, "workers": 1, "progress": False}
TINY = {"steps": 1000, "hidden": [8], "envs": 16, "settings": {"stack": 200}, **QUIET}


def weights(result):
    return arena.load_policy(result if isinstance(result, str) else result.policy).layers


def test_it_learns(command):
    words = "exploit call --config heads-up --set stack=200 --steps 100000 --hidden 32 --seed 1"
    found = json.loads(command(*words.split(), "--workers", 1, "--out", "x", "--json").stdout)
    assert json.loads(Path("x/training.json").read_text()) == {"format_version": 1, **found}
    before, after = [
        arena.run([f"{file},name=x", "call"], found["settings"], out=False, **QUIET)["x"]
        for file in (min(Path("x/checkpoints").glob("*.npz")), "x/policy.npz")
    ]
    assert after.roi_low > before.roi_high + 0.2
    assert after.roi == pytest.approx(found["result"]["value"], abs=0.04)


@pytest.mark.parametrize("config", ["sng6", "draw"])
def test_the_saved_layers_are_the_network_that_was_trained(config):
    from arena.training.network import ActorCritic

    layout = Layout.of(config)
    torch.manual_seed(1)
    network, seen = ActorCritic(layout, [16, 8], 1), torch.rand(50, layout.size)
    torch.nn.init.normal_(network.actor.weight)
    network.standardise(seen)
    masks, kinds = torch.ones(50, layout.actions, dtype=bool), torch.zeros(50, dtype=int)
    expected = network(seen, masks, kinds)[0].detach()
    *hidden, last = layers = network.export()
    values = seen.numpy()
    for matrix, biases in hidden:
        values = np.maximum(values @ matrix + biases, 0)
    found = torch.tensor(values @ last[0] + last[1]).log_softmax(1)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)
    heir = ActorCritic(layout, [16, 8], 1)
    heir.standardise(seen / 2)
    heir.adopt(layers)
    torch.testing.assert_close(heir(seen, masks, kinds)[0], expected, atol=1e-4, rtol=0)


def test_a_run_that_is_stopped_and_resumed_equals_one_that_is_not(command):
    words = "train self past random --set stack=200 --steps 40000 --envs 16 --hidden 8 --seed 1"
    line = [sys.executable, "-m", "arena", *words.split(), "--workers", "1", "--out", "cut"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        next(news for news in child.stderr if " steps, " in news)
        child.send_signal(signal.SIGINT)
        assert "arena train --resume --out cut" in child.communicate()[0]
    assert child.returncode == 130
    assert json.loads(Path("cut/training.json").read_text())["steps"] < 40000
    with pytest.raises(arena.InputError, match=r"entropy was 0.02 and is now 0.5"):
        arena.train(out="cut", resume=True, entropy=0.5)
    resumed = arena.train(out="cut", resume=True, workers=1, progress=False)
    command(*shlex.split(resumed.command)[1:], "--out", "whole")
    np.testing.assert_equal(weights(resumed), weights("whole/policy.npz"))
    assert resumed.status == "finished" and resumed.to_arrow().num_rows == len(resumed.curve)


@pytest.mark.parametrize(
    ("config", "settings"),
    [("cash6", {"hands": 5}), ("horse", {}), ("rebuy", {"entrants": 20}), ("spin", {})],
)
def test_any_config_can_be_trained_on(config, settings):
    options = TINY | {"settings": {"stack": 200} | settings}
    result = arena.train(["random", "self"], config, **options)
    assert result.steps >= 1000 and result.unit == ("bb_per_100" if config == "cash6" else "roi")
    played = arena.run([result.policy, "random"], result.settings, tournaments=2, **QUIET)
    assert played["policy"].faults == 0


def test_seeds_and_starting_policies():
    one, same, other = [arena.train("random", **TINY | {"seed": seed}) for seed in (1, 1, 2)]
    np.testing.assert_equal(weights(one), weights(same))
    assert not np.array_equal(weights(one)[0][0], weights(other)[0][0])
    heir = arena.train("random", start=one.policy, learning_rate=0, **TINY | {"hidden": None})
    for ours, theirs in zip(weights(heir), weights(one), strict=True):
        np.testing.assert_allclose(np.vstack(ours), np.vstack(theirs), atol=1e-4)


def test_any_kind_of_bot_can_be_exploited():
    program = f"cmd:{sys.executable} {Path(__file__).parents[2] / 'examples/protocol/bot.py'}"
    for target in (bot("caller.py"), program):
        result = arena.exploit(target, "heads-up", tournaments=20, **TINY)
        assert result.result.tournaments == 20 and result.result.opponent == result.target


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"steps": 0}, "steps"),
        ({"stepz": 5}, "did you mean"),
        ({"hidden": "64,x"}, "hidden"),
        ({"learning_rate": "nan"}, "learning_rate"),
        ({"bet_sizes": "1,1"}, "twice"),
        ({"device": "abacus"}, "try cpu"),
        ({"start": "tag"}, "must be a policy"),
        ({"start": "ppo", "config": "stud"}, "does not fit"),
        ({"evaluate": "self"}, "must be bots"),
        ({"opponents": "tagg"}, "did you mean"),
        ({"resume": True}, "training.json"),
    ],
)
def test_bad_input_leaves_no_folder(arguments, says):
    with pytest.raises(arena.InputError, match=says):
        arena.train(out="out", **arguments)
    assert not Path("out").exists()
