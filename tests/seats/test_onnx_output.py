"""The chances that an ONNX policy gives its actions, however its graph ends."""

from pathlib import Path

import numpy as np
import pytest

import arena
from arena.seats.lineup.policies.onnx import load_onnx

onnx = pytest.importorskip("onnx", reason="the extra onnx is not installed")

HALF, BRAIN = onnx.TensorProto.FLOAT16, onnx.TensorProto.BFLOAT16
LOGITS = np.random.default_rng(0).normal(0, 2, (50, 7)).astype("f4")
MASKS = np.tile(np.array([1, 1, 0, 1, 1, 0, 1], np.int8), (50, 1))


def policy(ending, output="float"):
    """Load a network whose logits, `x`, are the first seven numbers of its observation."""
    text = f"""
        <ir_version: 8, opset_import: ["" : 17, "own" : 1]>
        policy (float[N, 8] observation, float[N, 7] mask) => ({output}[N, 7] y)
        <int64[1] start = {{0}}, int64[1] stop = {{7}}, int64[1] axis = {{1}}, float zero = {{0}}>
        {{ x = Slice(observation, start, stop, axis) {ending} }}
        <domain: "own", opset_import: ["" : 17]>
        Head (a) => (b) {{ b = Softmax(a) }}
    """
    onnx.save(onnx.parser.parse_model(text), "p.onnx")
    return load_onnx(Path("p.onnx"))()


@pytest.mark.parametrize(
    ("ending", "output"),
    [
        ("y = Identity(x)", "float"),
        ("y = LogSoftmax(x)", "float"),
        ("p = Softmax(x) y = Log(p)", "float"),
        ("p = Softmax(x) y = Add(x, zero)", "float"),
        (f"h = Cast<to={HALF}>(x) y = Softmax(h)", "float16"),
        (f"h = Cast<to={HALF}>(x) y = LogSoftmax(h)", "float16"),
        (f"p = Softmax(x) h = Cast<to={HALF}>(p) y = Cast<to=1>(h)", "float"),
        (f"p = Softmax(x) h = Cast<to={BRAIN}>(p) y = Cast<to=1>(h)", "float"),
        (f"p = Softmax(x) q = Abs(p) y = Cast<to={HALF}>(q)", "float16"),  # known by its sum
        ("p = Softmax(x) y = Mul(p, mask)", "float"),
        ("p = own.Head(x) y = Mul(p, mask)", "float"),
        ("p = Softmax(x) ok = Greater(mask, zero) y = Where(ok, p, zero)", "float"),
        ("l = LogSoftmax(x) p = Exp(l) q = Mul(p, mask) s = Shape(x) y = Reshape(q, s)", "float"),
    ],
)
def test_every_ending_gives_the_softmax_of_the_allowed_logits(ending, output):
    weights = policy(ending, output).act_batch(np.pad(LOGITS, [(0, 0), (0, 1)]), MASKS)
    right = np.exp(LOGITS) * MASKS
    np.testing.assert_allclose(
        weights / weights.sum(1, keepdims=True), right / right.sum(1, keepdims=True), atol=0.005
    )


def test_a_softmax_that_only_gates_the_logits_leaves_them_logits():
    bot = policy("p = Softmax(x) y = Mul(p, x)")
    weights = bot.act_batch(np.array([[3, *[0] * 7]], "f4"), np.ones((1, 7), np.int8))[0]
    assert np.log(weights[0] / weights[1]) == pytest.approx(3 * np.e**3 / (np.e**3 + 6))


def test_a_bfloat16_output_is_refused():
    with pytest.raises(arena.InputError, match=r"is bfloat16.*float32 or float16"):
        policy(f"p = Softmax(x) y = Cast<to={BRAIN}>(p)", "bfloat16")
