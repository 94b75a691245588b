"""Policies as bots: `.npz` files, `.onnx` files, and the shipped ones. None needs PyTorch."""

import json
import re
import shutil
import subprocess
import sys
from functools import partial
from itertools import pairwise
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from entrants import SHORT, write

import arena
from arena.envs import Layout
from arena.seats.lineup.policies.file_format import Training, policy_bytes

QUIET = {"seed": 1, "workers": 1, "out": False, "progress": False}
FOLD, CALL = 0, 1


def random_layers(layout, widths=(24, 16), seed=0):
    rng, sizes = np.random.default_rng(seed), [layout.size, *widths, layout.actions]
    return [
        (rng.normal(0, 0.3, (a, b)).astype("f4"), rng.normal(0, 0.3, b).astype("f4"))
        for a, b in pairwise(sizes)
    ]


def constant_layers(layout, logits):
    return [(np.zeros((layout.size, layout.actions), "f4"), np.array(logits, "f4"))]


def save_npz(name, layout, layers, games=("holdem",)):
    Path(name).write_bytes(policy_bytes(Training(layout, games), layers))
    return name


def save_onnx(name, layout, layers, says_layout=True, last=None, beside=False):
    onnx = pytest.importorskip("onnx", reason="the extra onnx is not installed")
    from onnx import helper, numpy_helper

    nodes, tensors, value = [], [], "observation"
    for i, (weights, biases) in enumerate(layers):
        tensors += [numpy_helper.from_array(weights, f"w{i}")]
        tensors += [numpy_helper.from_array(biases, f"b{i}")]
        nodes.append(helper.make_node("Gemm", [value, f"w{i}", f"b{i}"], [f"sum{i}"]))
        step = "Relu" if i < len(layers) - 1 else last or "Identity"
        nodes.append(helper.make_node(step, [f"sum{i}"], [value := f"out{i}"]))
    ports = [
        [helper.make_tensor_value_info(port, onnx.TensorProto.FLOAT, ["batch", width])]
        for port, width in (("observation", layout.size), (value, layout.actions))
    ]
    graph = helper.make_graph(nodes, "policy", *ports, tensors)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    if says_layout:
        helper.set_model_props(model, {"poker_arena_layout": json.dumps(layout.to_dict())})
    onnx.save(model, name, save_as_external_data=beside, location=f"{name}.data")
    return name


def in_numpy(layout_, layers):
    class Plain(arena.BatchedAgent):
        layout = layout_

        def act_batch(self, observations, masks):
            values = observations.astype(float)
            for weights, biases in layers[:-1]:
                values = np.maximum(values @ weights + biases, 0)
            return np.where(masks, values @ layers[-1][0] + layers[-1][1], -np.inf).argmax(1)

    return Plain


def fingerprint(bot, config="sng6", tournaments=12, **params):
    line_up = [{"bot": bot, "name": "x", **params}, "random"]
    result = arena.run(line_up, config, settings={"stack": 300}, tournaments=tournaments, **QUIET)
    assert result["x"].faults == 0
    return result.fingerprint


@pytest.mark.parametrize(("config", "game"), [("sng6", "holdem"), ("draw", "draw")])
def test_a_policy_plays_as_its_layers_do_in_numpy(config, game):
    layout = Layout.of(config, bet_sizes=[0.4, 1.5], history=5)
    layers = random_layers(layout)
    file = save_npz("a policy.npz", layout, layers, (game,))
    assert fingerprint(file, config, temperature=0) == fingerprint(in_numpy(layout, layers), config)
    assert fingerprint(file, config, temperature=0) != fingerprint(file, config)


@pytest.mark.parametrize("save", [save_npz, save_onnx])
@pytest.mark.parametrize(("temperature", "calls"), [(1, 1 / 10), (2, 1 / 4)])
def test_actions_are_drawn_by_the_softmax(save, temperature, calls):
    layout = Layout.of("heads-up")
    layers = constant_layers(layout, [np.log(9), 0, *[-50] * 5])
    file = save(f"p.{save.__name__[5:]}", layout, layers)
    bots = [f"{file},temperature={temperature},name=x", "allin"]
    result = arena.run(bots, "heads-up", settings={"hand_limit": 1}, tournaments=2000, **QUIET)
    assert result["x"].vpip == pytest.approx(calls, abs=0.03)


@pytest.mark.slow
def test_workers_and_isolation_change_nothing():
    layout = Layout.of("heads-up")
    file = save_npz("net.npz", layout, random_layers(layout))
    wrapped = write("net.py", "import arena\nbot = arena.load_policy('net.npz')") + ":bot,name=net"
    options = {"tournaments": 8, "seed": 1, "out": False, **SHORT}
    found = {
        arena.league([bot, "random"], workers=workers, **options).fingerprint
        for bot, workers in [(file, 1), (file, 2), (arena.load_policy(file), 1), (wrapped, 1)]
    }
    assert len(found) == 1


def test_a_policy_can_be_an_opponent_in_an_environment():
    layout = Layout.of("sng6")
    file = save_npz("calls.npz", layout, constant_layers(layout, [0, 99, 0, 0, 0, 0, 0]))
    make = partial(gymnasium.make, "arena.envs:Tournament-v0")
    ours, house = [make(opponents=[bot]) for bot in (file, "call")]
    np.testing.assert_equal(ours.reset(seed=1)[0], house.reset(seed=1)[0])
    for _ in range(10):
        np.testing.assert_equal(ours.step(CALL)[:3], house.step(CALL)[:3])
    with pytest.raises(arena.InputError, match="does not fit"):
        make(config="sng9", opponents=[file])


@pytest.mark.parametrize("save", [save_npz, save_onnx])
@pytest.mark.slow
def test_nan_is_a_fault(save):
    layout = Layout.of("heads-up")
    file = save(f"p.{save.__name__[5:]}", layout, constant_layers(layout, [np.nan] * 7))
    with pytest.raises(arena.BotError, match="NaN"):
        arena.run([file, "call"], "heads-up", tournaments=2, **QUIET)
    result = arena.league([file, "call"], tournaments=4, seed=1, workers=1, out=False, **SHORT)
    assert result["p"].faults > 0 and result["call"].faults == 0


@pytest.mark.parametrize(
    ("bot", "config", "says"),
    [
        ("ppo", "sng9", "seats = 6, and this game needs 9; choose a --config"),
        ("ppo", "draw", "draw_cards = 0, and this game needs 5"),
        ("ppo", "omaha", "trained on holdem, not omaha.*any_game=true"),
        ("ppo-draw", "stud", "does not fit this game"),
        ("ppo,temperature=-1", "sng6", "must be 0 or more"),
    ],
)
def test_a_policy_that_does_not_fit_is_refused_before_there_is_a_folder(bot, config, says):
    for play in (arena.run, arena.league):
        with pytest.raises(arena.InputError, match=says):
            play([bot, "tag"], config, out="out")
    assert not Path("out").exists()


def test_a_damaged_policy_is_refused():
    layout = Layout.of("sng6")
    layers = random_layers(layout, [2])
    data = Path(save_npz("whole.npz", layout, layers)).read_bytes()
    flipped = data[:900] + bytes([data[900] ^ 255]) + data[901:]
    for i, damaged in enumerate([b"", b"text", data[: len(data) // 2], flipped]):
        Path(f"bytes{i}.npz").write_bytes(damaged)
    np.savez("other.npz", x=np.zeros(3))
    np.savez("pickled.npz", header=np.array({}, object))
    save_npz("narrow.npz", Layout.of("heads-up"), layers)
    save_npz("headless.npz", layout, layers[:1])
    save_npz("empty.npz", layout, [])
    for file in set(Path().glob("*.npz")) - {Path("whole.npz")}:
        with pytest.raises(arena.InputError, match=f"{file} is damaged.*copy it again"):
            arena.run([file, "tag"], **QUIET)
    np.savez("future.npz", header=np.array(json.dumps({"format_version": 99})))
    with pytest.raises(arena.InputError, match=r"format 99.*upgrade"):
        arena.load_policy("future.npz")


def test_resuming_notices_a_changed_policy():
    layout, options = Layout.of("sng6"), {**QUIET, "out": "out", "tournaments": 4}
    arena.run([save_npz("p.npz", layout, random_layers(layout)), "call"], **options)
    save_npz("p.npz", layout, random_layers(layout, seed=1))
    with pytest.raises(arena.InputError, match=r"p\.npz"):
        arena.run(["p.npz", "call"], resume=True, **options)


def test_onnx_plays_as_npz_does():
    layout = Layout.of("sng6", hand_strength=True)
    layers = random_layers(layout)
    files = [
        save_npz("p.npz", layout, layers),
        save_onnx("logits.onnx", layout, layers),
        save_onnx("silent.onnx", layout, layers, says_layout=False),
        save_onnx("probabilities.onnx", layout, layers, last="Softmax"),
    ]
    for temperature in (0, 1):
        assert len({fingerprint(file, temperature=temperature) for file in files}) == 1


@pytest.mark.slow
def test_onnx_is_isolated_in_a_league_with_its_weights():
    layout = Layout.of("heads-up")
    file = save_onnx("net.onnx", layout, random_layers(layout), beside=True)
    options = {"tournaments": 4, "seed": 1, "workers": 1, "out": False, **SHORT}
    separate, trusted = [
        arena.league([file, "random"], trusted=t, **options) for t in (False, True)
    ]
    assert separate.fingerprint == trusted.fingerprint and separate["net"].faults == 0


def test_bad_onnx_files_are_refused_and_sit_out_of_a_league():
    layout = Layout.of("sng6", history=3)
    save_onnx("silent.onnx", layout, random_layers(layout), says_layout=False)
    save_onnx("six.onnx", layout, random_layers(layout))
    Path("cut.onnx").write_bytes(Path("six.onnx").read_bytes()[:999])
    Path("empty.onnx").touch()
    for file, config, says in [
        ("silent.onnx", "sng6", "takes .* numbers.*store its layout"),
        ("six.onnx", "sng9", "does not fit"),
        ("cut.onnx", "sng6", "is damaged.*export it again"),
        ("empty.onnx", "sng6", "is damaged"),
    ]:
        with pytest.raises(arena.InputError, match=says):
            arena.run([file, "tag"], config, out=False)
        league = arena.league([file, "tag", "call"], config, tournaments=1, workers=1, out=False)
        (entrant,) = league.cannot_play
        assert re.search(says, entrant["reason"])


def without(modules, *words):
    """Run the command as if these were not installed."""
    code = f"import sys; sys.modules.update(dict.fromkeys({modules}))\nimport arena.__main__"
    return subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True)


@pytest.mark.slow
def test_missing_extras_are_named():
    Path("net.onnx").touch()
    for words, extra in [("run net.onnx", "onnx"), ("train", "train")]:
        done = without(["torch", "onnx"], *words.split())
        assert done.returncode == 2 and f'pip install ".[{extra}]"' in done.stderr


@pytest.mark.parametrize(("bot", "config"), [("ppo", "sng6"), ("ppo-draw", "draw")])
def test_the_shipped_policies_beat_tag_without_pytorch(bot, config):
    import arena_agents

    file = shutil.copy(Path(arena_agents.__file__).with_name(f"{bot}.npz"), ".")
    assert Path(file).stat().st_size < 2_000_000
    options = f"--config {config} --tournaments 400 --seed 1 --workers 1 --keep 0 --json"
    done = without(["torch"], "run", bot, *["tag"] * 5, *options.split())
    agents = {agent["name"]: agent for agent in json.loads(done.stdout)["agents"]}
    assert agents[bot]["roi_low"] > 0.1
