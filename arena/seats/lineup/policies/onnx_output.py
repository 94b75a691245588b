"""Telling whether an ONNX network gives logits or probabilities, and weighing actions by them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAKE_PROBABILITIES = {"Softmax", "Exp"}
# Probabilities are still weights after these, which convert, reshape, mask, mix or rescale them.
KEEP_PROBABILITIES = {
    *("Identity", "Cast", "CastLike", "QuantizeLinear", "DequantizeLinear", "Dropout"),
    *("Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose", "Expand"),
    *("Slice", "Split", "Gather", "Concat", "Pad"),
    *("Where", "Clip", "Relu", "Min", "Max", "Mul", "Div", "Add", "Sum", "Mean", "Pow"),
    *("ReduceSum", "ReduceMean", "Reciprocal", "LpNormalization"),
}
# These give a shape or a mask, even when they are worked out from the observation.
MAKE_NO_SCORES = {"Shape", "Size", "Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual"}

# How far from 1 a sum of rounded probabilities may be: some four steps of the number format.
FLOAT32_ERROR, FLOAT16_ERROR, BFLOAT16_ERROR = 1e-4, 2**-8, 2**-5


class Output(NamedTuple):
    """What a network's graph shows about its first output."""

    is_probabilities: bool  # if not, a row that adds up to 1 is still taken for probabilities
    sum_error: float

    def weights(
        self, rows: NDArray[np.float64], allowed: NDArray[np.bool_], temperature: float
    ) -> Any:
        """Return the weight of each action, or at a temperature of 0 the likeliest action."""
        with np.errstate(all="ignore"):
            if self.is_probabilities:
                shares = ((rows >= 0) | ~allowed).all(1, keepdims=True)
            else:
                adds_up = abs(rows.sum(1, keepdims=True) - 1) < self.sum_error
                shares = (rows >= 0).all(1, keepdims=True) & adds_up
            logits = np.where(allowed, np.where(shares, np.log(rows), rows), -np.inf)
        best = logits.max(1, keepdims=True)
        if not np.isfinite(best).all():
            raise FloatingPointError(
                "the policy's output is NaN or infinite, or gives no allowed action a chance"
            )
        if temperature == 0:
            return logits.argmax(1)
        return np.exp((logits - best) / temperature)


def read_output(model: Any, observation: str) -> Output:
    """Describe the first output of an ONNX model, given the name of its observation."""
    import onnx.inliner

    graph = (onnx.inliner.inline_local_functions(model) if model.functions else model).graph
    return Output(graph.output[0].name in _probabilities(graph, observation), _sum_error(graph))


def _probabilities(graph: Any, observation: str) -> set[str]:
    """Return the names of the values that are probabilities, though they may not add up to 1."""
    scores: set[str] = {observation}  # whatever else is computed from the observation
    probabilities: set[str] = set()
    for node in graph.node:  # ONNX lists each node after those that it reads
        reads_scores = not scores.isdisjoint(node.input)
        reads_probabilities = not probabilities.isdisjoint(node.input)
        keeps = node.op_type in KEEP_PROBABILITIES and reads_probabilities and not reads_scores
        if keeps or node.op_type in MAKE_PROBABILITIES:
            probabilities.update(filter(None, node.output))
        elif (reads_scores or reads_probabilities) and node.op_type not in MAKE_NO_SCORES:
            scores.update(filter(None, node.output))
    return probabilities


def _sum_error(graph: Any) -> float:
    """Return the rounding to allow for, by the coarsest number format that the graph uses."""
    from onnx import TensorProto

    formats = {port.type.tensor_type.elem_type for port in (*graph.input, *graph.output)}
    formats |= {tensor.data_type for tensor in graph.initializer}
    formats |= {each.i for node in graph.node for each in node.attribute if each.name == "to"}
    if TensorProto.BFLOAT16 in formats:
        return BFLOAT16_ERROR
    return FLOAT16_ERROR if TensorProto.FLOAT16 in formats else FLOAT32_ERROR
