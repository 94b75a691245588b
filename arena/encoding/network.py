"""A trained network as a bot inside the loop.

Each decision is worked out alone, and its sums always run in the same order. So unlike a matrix
product, it gives the same answer to the last bit whatever else is being played.
"""

import math
from typing import Annotated

from arena.bot.records import Array, Float32, Int32, Record, Span
from arena.bot.view_record import MAX_BOARD, ViewRecord
from arena.cards.streams import random_fraction
from arena.encoding.actions import list_actions
from arena.encoding.numbers import UNKNOWN
from arena.encoding.observation import observe
from arena.encoding.plan import FIRST_BET_SIZE, MAX_BET_SIZES, Plan
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, part, scratch, span_reader

MAX_LAYERS = 8
MAX_WIDTH = 10_000  # of any layer; the longest observation is shorter
MAX_ACTIONS = FIRST_BET_SIZE + MAX_BET_SIZES + 1 + 2**MAX_BOARD


class Network(Record):
    """Dense layers with ReLU between them, from an observation to a logit for each action."""

    plan: Plan
    temperature: float  # 0: always the likeliest action
    layers: int
    widths: Annotated[Array[int], MAX_LAYERS + 1]
    numbers: Span  # for each layer: its biases, then a row of weights for each input


numbers_of = span_reader(Network, "numbers", Float32)
spare_layer, spare_places = scratch(Float32, MAX_WIDTH), scratch(Int32, MAX_WIDTH)
spare_codes, spare_weights = scratch(int, MAX_ACTIONS), scratch(float, MAX_ACTIONS)


@kernel(vectors=True)
def pass_layer(numbers: Array[Float32], inputs: Array[Float32], outputs: Array[Float32]) -> None:
    """Compute one dense layer. Most inputs are zero, and their rows of weights are skipped."""
    width, active, count = len(outputs), spare_places(), 0
    for i in range(len(inputs)):
        active[count] = i
        count += inputs[i] != 0
    copy_bytes(outputs, numbers, 4 * width)
    for i in part(active, 0, count):
        row, value = part(numbers, (i + 1) * width, width), inputs[i]
        for j in range(width):
            outputs[j] += value * row[j]


@kernel
def choose(logits: Array[Float32], codes: Array[int], temperature: float, uniform: float) -> int:
    """Draw one of the allowed actions, by the softmax of their logits."""
    best = -1
    for i in range(len(codes)):
        if codes[i]:
            if not math.isfinite(logits[i]):
                raise FloatingPointError("the policy's output is NaN or infinite")
            best = i if best < 0 or logits[i] > logits[best] else best
    if temperature == 0:
        return codes[best]
    sums, total = spare_weights(), 0.0
    for i in range(len(codes)):
        total += math.exp((logits[i] - logits[best]) / temperature) if codes[i] else 0.0
        sums[i] = total
    for i in range(len(codes)):
        if sums[i] > uniform * total:
            return codes[i]
    return codes[best]


@kernel(separate=True, vectors=True)
def forward(network: Network, values: Array[Float32], spare: Array[Float32]) -> None:
    """Turn the observation in `values` into the logits."""
    start = 0
    for layer in range(network.layers):
        inputs, outputs = network.widths[layer], network.widths[layer + 1]
        size = (inputs + 1) * outputs
        numbers = part(numbers_of(network), start, size)
        pass_layer(numbers, part(values, 0, inputs), part(spare, 0, outputs))
        hidden = layer < network.layers - 1
        for j in range(outputs):
            values[j] = 0 if hidden & (spare[j] < 0) else spare[j]
        start += size


@kernel(separate=True)
def play_network(view: ViewRecord, network: Network, memory: Array[float]) -> int:
    """Choose a network's action. The loop calls it as it calls a compiled bot.

    The network's plan must fit the view's game.
    """
    plan, values = network.plan, spare_layer()
    codes = part(spare_codes(), 0, plan.actions)
    observe(plan, view, UNKNOWN, values)
    list_actions(plan, view, codes)
    forward(network, values, spare_layer())
    return choose(values, codes, network.temperature, random_fraction(view.seat_rng))
