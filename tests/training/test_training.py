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
import arena_agents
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
    expected = network(seen)[0].detach()
    *hidden, last = layers = network.export()
    values = seen.numpy()
    for matrix, biases in hidden:
        values = np.maximum(values @ matrix + biases, 0)
    found = torch.tensor(values @ last[0] + last[1])
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)
    heir = ActorCritic(layout, [16, 8], 1)
    heir.standardise(seen / 2)
    heir.adopt(layers)
    torch.testing.assert_close(heir(seen)[0], expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    "how",
    [
        "self past random",
        "--self-play --mix heads-up,cash6 --spot level=0 --entropy 0.02 --optimiser muon"
        " --weight-decay 0.1 --magnet-average 0.2 --bluffed-hands 0.3 --street-weight 1",
    ],
)
def test_a_run_that_is_stopped_and_resumed_equals_one_that_is_not(command, how):
    words = f"train {how} --set stack=200 --steps 40000 --envs 16 --hidden 8 --seed 1"
    line = [sys.executable, "-m", "arena", *words.split(), "--workers", "1", "--out", "cut"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        next(news for news in child.stderr if " steps, " in news)
        child.send_signal(signal.SIGINT)
        assert "arena train --resume --out cut" in child.communicate()[0]
    assert child.returncode == 130
    assert json.loads(Path("cut/training.json").read_text())["steps"] < 40000
    with pytest.raises(arena.InputError, match=r"entropy was 0.02 and is now 0.5"):
        arena.train(out="cut", resume=True, entropy=0.5)
    resumed = arena.train(out="cut", resume=True, progress=False)
    assert resumed.workers == 1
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
        ({"self_play": True, "opponents": "tag"}, "no opponents"),
        ({"self_play": True, "average": 0}, "average must be above 0"),
        ({"self_play": True, "reward": "prize"}, "needs credit"),
        ({"mix": "sng6,sgn9"}, "part 2 of the mix.*did you mean"),
        ({"mix": [{"config": "sng6", "shares": 2}]}, "did you mean 'share'"),
        ({"optimiser": "sgd"}, "adam"),
        ({"optimiser": "muon", "network": lambda layout: None}, "built-in network"),
        ({"magnet_average": 0.1}, "magnet must be above 0"),
        ({"mix": [{"opponent": "tag"}]}, "only with --self-play"),
        ({"self_play": True, "mix": [{"opponent": "tagg"}]}, "part 1 of the mix.*did you mean"),
        ({"self_play": True, "mix": [{"opponent": 3}]}, "must name a house bot"),
        ({"mix": "missing.toml"}, "cannot read"),
        ({"spots": {"players": 7}}, "players"),
        ({"start": "ppo", "layout": 2}, "cannot go with start"),
        ({"layout": Layout(seats=2)}, "does not fit"),
        ({"network": lambda layout: torch.nn.Linear(layout.size, 3)}, "must return logits"),
        ({"mix": [{"share": 1000}, {}], "envs": 16}, "every part of the mix"),
        ({"spots": {"stacks": [0, 500, 500]}}, "the learner's"),
        ({"resume": True}, "training.json"),
    ],
)
def test_bad_input_leaves_no_folder(arguments, says):
    with pytest.raises(arena.InputError, match=says):
        arena.train(out="out", **arguments)
    assert not Path("out").exists()


def test_tournaments_go_on_across_checkpoints():
    """In a slow structure the late game comes after more than one checkpoint's steps."""

    class Watcher(arena.Agent):
        def act(self, view):
            return arena.helpers.check_or_fold(view)

        def on_hand_end(self, hand):
            hands.append(hand.hand_number)

    hands, slow = [], {"stack": 10**7, "betting": "fixed-limit", "hands_per_level": 10_000}
    options = TINY | {"steps": 3 * 16 * 32, "envs": 1, "settings": slow | {"hand_limit": 2000}}
    result = arena.train(Watcher, "heads-up", evaluate="call", **options)
    # Were the tournament begun anew in each of the three intervals, it would have a third of them.
    assert len(result.curve) == 4 and hands[-1] > 0.9 * len(hands) > 500


def test_self_play_makes_kuhn_less_exploitable():
    short_run = {"average": 0.1, "magnet": 0.15, "learning_rate": 0.005, "entropy_decay": 0.7}
    options = {"steps": 300_000, "hidden": [32], "evaluate": "call", **short_run, **QUIET}
    result = arena.train(config="kuhn", self_play=True, **options)
    files = sorted(Path(result.out, "checkpoints").glob("*.npz"))
    first, early, last = (
        arena.exploitability(file, "kuhn").exploitability for file in (*files[:2], files[-1])
    )
    assert first == pytest.approx(11 / 24) and first > early > last and last < 0.1


def test_a_mix_trains_one_policy_for_all_its_games():
    Path("mix.toml").write_text(
        '[[part]]\nconfig = "draw"\nshare = 2\n'
        '[[part]]\nconfig = "sng9"\nepisode = "hand"\nplayers = [2, 9]\ndepth = [1, 200]\n'
    )
    noise = {"odd_bets": 0.5, "scripted_hands": 0.5, "settings": None}
    result = arena.train(self_play=True, mix="mix.toml", evaluate="call", **TINY | noise)
    assert result.settings["game"] == "draw" and "--mix mix.toml" in result.command
    for config in ("draw", "sng9"):
        assert arena.run([result.policy, "call"], config, tournaments=2, **QUIET).tournaments == 2


@pytest.mark.parametrize(("written", "shown"), [("2", "2"), ('"1"', "'1'")])
def test_a_mix_of_another_version_is_refused_with_what_was_written(written, shown):
    Path("mix.toml").write_text(f'version = {written}\n[[part]]\nconfig = "draw"\n')
    with pytest.raises(arena.InputError, match=f"version must be the number 1, not {shown};"):
        arena.train(self_play=True, mix="mix.toml", **TINY)


def test_a_users_module_is_trained_logged_and_saved_as_onnx():
    pytest.importorskip("onnxscript", reason="the extra onnx is not installed")
    events = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")

    class Linear(torch.nn.Module):
        def __init__(self, layout):
            super().__init__()
            self.layer = torch.nn.Linear(layout.size, layout.actions + 1)

        def forward(self, observations):
            outputs = self.layer(observations)
            return outputs[:, 1:], outputs[:, 0]

    seen, options = [], TINY | {"network": Linear, "tensorboard": True, "out": "a,b"}
    result = arena.train("call", "heads-up", layout=2, callback=seen.append, **options)
    assert [each.steps for each in seen] == [0, 1024] and result.policy.endswith("policy.onnx")
    logs = events.EventAccumulator("a,b/tensorboard").Reload()
    assert [event.step for event in logs.Scalars("roi/call")] == [0, 1024]
    with pytest.raises(arena.InputError, match="the same network"):
        arena.train(out="a,b", resume=True, steps=2000)
    resumed = arena.train(out="a,b", resume=True, steps=1500, network=Linear, progress=False)
    assert [event.step for event in logs.Reload().Scalars("roi/call")] == [0, 1024, resumed.steps]


def test_a_response_starts_from_the_champion_with_more_bet_sizes():
    result = arena.exploit("call", "heads-up", steps=500, tournaments=20, **QUIET)
    ours, theirs = (arena.load_policy(result.policy).training.layout, arena_agents.champion)
    assert result.options["start"] == "champion" and result.trend == "unclear"
    assert set(ours.bet_sizes) > set(theirs.training.layout.bet_sizes)
    assert result.best_steps in [point.steps for point in result.curve] and len(result.attacks) == 8
    first = arena.load_policy(min(Path(result.out, "checkpoints").glob("*.npz")))
    assert "--tournaments 20" in result.command
    assert arena.exploit(out=result.out, resume=True, progress=False).result == result.result
    kept = [ours.action_names.index(name) for name in theirs.training.layout.action_names]
    np.testing.assert_allclose(first.layers[-1][0][:, kept], theirs.layers[-1][0], atol=1e-5)
