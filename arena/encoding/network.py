"""A trained network as a bot inside the loop.

Each decision is worked out alone, and its sums always run in the same order. So unlike a matrix
product, it gives the same answer to the last bit whatever else is being played.
"""

import math
from collections.abc import Callable
from typing import Annotated

from arena.bot.records import Array, Float32, Record, Span
from arena.bot.view_record import MAX_BOARD, ViewRecord
from arena.cards.streams import random_fraction
from arena.encoding.actions import list_actions
from arena.encoding.numbers import UNKNOWN
from arena.encoding.observation import observe
from arena.encoding.plan import FIRST_BET_SIZE, MAX_BET_SIZES, Plan
from arena.jit.decorator import kernel
from arena.jit.intrinsics import lowest_bit, part, scratch, span_reader
from arena.jit.vectors import WIDE_VECTORS, at_least, nonzero_lanes, store_vector, vector_loader

MAX_LAYERS = 8
MAX_WIDTH = 10_000  # of any layer; the longest observation is shorter
# So many outputs are computed together. MAX_WIDTH is a multiple of NARROW.
WIDEST, WIDE, NARROW = 128, 64, 16
MAX_ACTIONS = FIRST_BET_SIZE + MAX_BET_SIZES + 1 + 2**MAX_BOARD


class Network(Record):
    """Dense layers with ReLU between them, from an observation to a logit for each action."""

    plan: Plan
    temperature: float  # 0: always the likeliest action
    layers: int
    widths: Annotated[Array[int], MAX_LAYERS + 1]
    numbers: Span  # for each layer: its biases, then each input's weights; all padded to NARROW


numbers_of = span_reader(Network, "numbers", Float32)
spare_layer = scratch(Float32, MAX_WIDTH)
spare_codes, spare_weights = scratch(int, MAX_ACTIONS), scratch(float, MAX_ACTIONS)
load_narrow = vector_loader(Float32, NARROW)


@kernel(inline=True)
def padded(width: int) -> int:
    return (width + NARROW - 1) & -NARROW


@kernel(inline=True)
def nonzero_inputs(values: Array[Float32], first: int, inputs: int) -> int:
    """Return a mask of the inputs that are not zero, among the 64 from `first` on."""
    mask, count = 0, min(inputs - first, 64)
    for offset in range(0, count, NARROW):
        mask |= nonzero_lanes(load_narrow(values, first + offset)) << offset
    return mask & ~(-2 << (count - 1))


def output_computer(lanes: int) -> Callable[..., None]:
    """Make a kernel that computes this many of a layer's outputs, with their sums in registers."""
    load = vector_loader(Float32, lanes)

    @kernel(inline=True)
    def compute_outputs(
        numbers: Array[Float32],
        width: int,
        start: int,
        values: Array[Float32],
        inputs: int,
        outputs: Array[Float32],
    ) -> None:
        sums = load(numbers, start)
        for first in range(0, inputs, 64):
            active = nonzero_inputs(values, first, inputs)  # about half are zero
            while active:
                i = first + lowest_bit(active)
                active &= active - 1
                sums += load(numbers, (i + 1) * width + start) * values[i]
        store_vector(outputs, start, sums)

    return compute_outputs


compute_widest, compute_wide, compute_narrow = map(output_computer, (WIDEST, WIDE, NARROW))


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


@kernel(separate=True)
def forward(network: Network, values: Array[Float32], spare: Array[Float32]) -> None:
    """Turn the observation in `values` into the logits. Both arrays hold MAX_WIDTH numbers."""
    used = 0
    for layer in range(network.layers):
        inputs, width = network.widths[layer], padded(network.widths[layer + 1])
        numbers = part(numbers_of(network), used, (inputs + 1) * width)
        used += len(numbers)
        in_widest = width & -WIDEST if WIDE_VECTORS else 0  # or its sums would not fit registers
        for start in range(0, in_widest, WIDEST):
            compute_widest(numbers, width, start, values, inputs, spare)
        for start in range(in_widest, width & -WIDE, WIDE):
            compute_wide(numbers, width, start, values, inputs, spare)
        for start in range(width & -WIDE, width, NARROW):
            compute_narrow(numbers, width, start, values, inputs, spare)
        floor = 0.0 if layer < network.layers - 1 else -math.inf
        for start in range(0, width, NARROW):
            store_vector(values, start, at_least(load_narrow(spare, start), floor))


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
