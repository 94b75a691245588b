"""A network that was trained elsewhere, as a bot. docs/training.md says what its file must hold."""

import hashlib
import json
import math
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.config.structure import Structure
from arena.encoding.layout import Layout, layout_for
from arena.errors import InputError, brief
from arena.seats.lineup.batched import BatchedAgent
from arena.seats.lineup.bot_files import read_bot_file
from arena.seats.lineup.policies.file_format import Training
from arena.seats.lineup.policies.onnx_output import Output, read_output
from arena.seats.lineup.policies.onnx_rows import Network, Port

LAYOUT_KEY = "poker_arena_layout"
LAYOUT_ADVICE = (
    "store its layout in the file: "
    f'onnx.helper.set_model_props(model, {{"{LAYOUT_KEY}": json.dumps(env.layout.to_dict())}})'
)
NEXT = "next_"  # an input is a state if there is an output with this before its name
STATE_ADVICE = f"A recurrent state, such as 'hidden', needs a later output called '{NEXT}hidden'"


class OnnxPolicy(BatchedAgent):
    """A bot that plays an ONNX network. `load_onnx` makes a subclass for each file."""

    path: Path
    observation: Port
    mask: Port | None
    states: tuple[Port, ...]  # they lie one after another in an entry's memory
    output: Output

    def __init__(self, temperature: float = 1.0) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3  # errors only
        self.session = onnxruntime.InferenceSession(self.path, options, ["CPUExecutionProvider"])
        self.temperature = temperature
        inputs = [port for port in (self.observation, self.mask, *self.states) if port]
        outputs: dict[str, int | None] = {self.session.get_outputs()[0].name: 0}
        outputs |= {NEXT + port.name: port.batch_axis for port in self.states}
        network = Network(self.session, inputs, outputs)
        # A policy without states goes row by row, so that it keeps the results of 0.1.0.
        self._run = (
            network.run_blocks if self.states and network.takes_blocks() else network.run_rows
        )

    @classmethod
    def _check_fit(cls, structure: Structure, params: Mapping[str, Any]) -> None:
        temperature = params.get("temperature", 0)
        if isinstance(temperature, int | float) and not temperature >= 0:
            raise InputError(f"temperature = {temperature:g}: must be 0 or more")
        if cls.layout is None and len(structure.variants) > 1:
            raise InputError(f"to play a mix of games, {LAYOUT_ADVICE}")
        layout = cls._layout_for(layout_for(structure))
        Training(layout, games=()).check_fit(structure)
        for port, width in ((cls.observation, layout.size), (cls.mask, layout.actions)):
            if port and port.shape[-1] != width:
                advice = "choose the --config that it was trained on, or " * (cls.layout is None)
                raise InputError(
                    f"its input {brief(port.name)} takes {port.shape[-1]} numbers, and the layout "
                    f"gives {width}; {advice}{LAYOUT_ADVICE}" + f". {STATE_ADVICE}" * bool(cls.mask)
                )

    @classmethod
    def _layout_for(cls, needed: Layout) -> Layout:
        """Return the file's layout, or else the game's, with hand strengths if the width fits."""
        strong = replace(needed, hand_strength=True)
        return cls.layout or (strong if cls.observation.shape[-1] == strong.size else needed)

    def act_batch(
        self,
        observations: NDArray[np.float32],
        masks: NDArray[np.int8],
        memory: NDArray[np.float32] | None = None,
    ) -> Any:
        """Return the weights of the network's actions, or the actions that it chooses."""
        outputs = self._forward(observations, masks, memory)
        if outputs.dtype.kind in "iu" and outputs.shape[1] == 1:
            return outputs[:, 0]
        if outputs.shape != masks.shape:
            raise InputError(
                f"the network gave {outputs.shape[1]} numbers, and there are {masks.shape[1]} "
                f"actions; {LAYOUT_ADVICE}"
            )
        return self.output.weights(outputs.astype(float), masks != 0, self.temperature)

    def _forward(self, observations: Any, masks: Any, memory: Any) -> NDArray[Any]:
        """Return the first output for each row, and write the next states to `memory`."""
        ends = np.cumsum([math.prod(port.shape) for port in self.states])
        parts = np.hsplit(memory, ends[:-1]) if self.states else []
        first, *nexts = self._run([observations, *[masks] * bool(self.mask), *parts])
        for port, part, values in zip(self.states, parts, nexts, strict=True):
            if values.shape != part.shape:
                raise InputError(
                    f"its state {brief(port.name)} has {part.shape[1]} numbers, and its next state "
                    f"{values.shape[1]}; a state must keep its size"
                )
            part[:] = values
        return first


def load_onnx(path: Path) -> type[OnnxPolicy]:
    """Read and check an ONNX file, without running it, and return its bot class."""
    if not (find_spec("onnx") and find_spec("onnxruntime")):
        raise InputError(f'the bot {path} needs ONNX Runtime: in a clone, pip install ".[onnx]"')
    digest = hashlib.sha256(read_bot_file(path)).digest()
    try:
        return _policy_of(Path(os.path.abspath(path)), digest)
    except InputError as error:
        raise InputError(f"cannot use the policy {path}: {error}") from None
    except Exception as error:  # neither protobuf nor onnx has one type for a bad file
        raise InputError(
            f"the policy {path} is damaged, or is not ONNX ({brief(str(error))}); export it again"
        ) from None


@lru_cache(maxsize=1024)
def _policy_of(path: Path, digest: bytes) -> type[OnnxPolicy]:
    """Build a file's bot class. The cache makes a file that is named twice one bot."""
    import onnx

    model = onnx.load(path, format="protobuf", load_external_data=False)
    onnx.checker.check_model(path)
    for end in (*model.graph.input, *model.graph.output):
        if end.type.tensor_type.elem_type == onnx.TensorProto.BFLOAT16:
            raise InputError(
                f"{brief(end.name)} is bfloat16, which ONNX Runtime cannot exchange with NumPy; "
                "export it with float32 or float16 inputs and outputs"
            )
    weights = {tensor.name for tensor in model.graph.initializer}
    inputs = [given for given in model.graph.input if given.name not in weights]
    outputs = [end.name for end in model.graph.output[1:]]
    states = tuple(_state_port(given) for given in inputs if NEXT + given.name in outputs)
    inputs = [given for given in inputs if NEXT + given.name not in outputs]
    if not 1 <= len(inputs) <= 2:
        raise InputError(
            f"it has {len(inputs)} inputs; it must take an observation, and may a mask. "
            + STATE_ADVICE
        )
    ports = list(map(_port, inputs))
    observation, *others = sorted(ports, key=lambda port: -port.shape[-1])
    mask = others[0] if others else None
    stored = {entry.key: entry.value for entry in model.metadata_props}.get(LAYOUT_KEY)
    layout = Layout.from_dict(json.loads(stored)) if stored else None
    fields = {"path": path, "observation": observation, "mask": mask, "layout": layout}
    fields |= {"states": states, "memory_size": sum(math.prod(port.shape) for port in states)}
    fields["output"] = read_output(model, observation.name)
    return type(path.stem, (OnnxPolicy,), fields)


def _port(given: Any) -> Port:
    import onnx

    tensor = given.type.tensor_type
    *batch, width = [dimension.dim_value for dimension in tensor.shape.dim] or [0]
    if batch not in ([], [0], [1]) or not width:
        raise InputError(
            f"its input {brief(given.name)} must have the shape (batch, N), with N fixed and a "
            f"batch of 1 or of any size; export it again. {STATE_ADVICE}"
        )
    dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    return Port(given.name, dtype, (1, width) if batch else (width,), 0 if batch == [0] else None)


def _state_port(given: Any) -> Port:
    """Describe a state. An axis of any size is taken for the batch's, wherever it comes."""
    import onnx

    tensor = given.type.tensor_type
    sizes = [dimension.dim_value for dimension in tensor.shape.dim]
    dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    if dtype not in (np.float32, np.float16) or not sizes or sizes.count(0) > 1:
        raise InputError(
            f"its state {brief(given.name)} must be float32 or float16, with a fixed size on every "
            "axis but the batch's; export it again"
        )
    batch_axis = sizes.index(0) if 0 in sizes else None
    return Port(given.name, dtype, tuple(size or 1 for size in sizes), batch_axis)
