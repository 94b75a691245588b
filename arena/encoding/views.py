"""Encoding many views in one call."""

from typing import Annotated

import numpy as np

from arena.bot.records import Array, Float32
from arena.bot.view_record import ViewRecord
from arena.cards.streams import random_fraction
from arena.encoding.actions import list_actions
from arena.encoding.numbers import UNKNOWN
from arena.encoding.observation import observe
from arena.encoding.plan import Plan
from arena.engine.view import HISTORY_OFFSET, view_size
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, part, scratch

spare_view = scratch(ViewRecord, 1)


@kernel
def encode_views(
    plan: Plan,
    data: Annotated[Array[np.uint8], "readonly"],
    starts: Array[int],
    observations: Array[Float32],
    codes: Array[int],
    uniforms: Array[float],
) -> None:
    """Fill in each view's observation, the code of each action, and one random number.

    The views begin at `starts` in `data`. The random number comes from the seat's own stream.
    """
    view = spare_view()[0]
    for i in range(len(starts)):
        source = part(data, starts[i], HISTORY_OFFSET)
        copy_bytes(view, source, HISTORY_OFFSET)
        copy_bytes(view, source, view_size(view))
        observe(plan, view, UNKNOWN, part(observations, i * plan.size, plan.size))
        list_actions(plan, view, part(codes, i * plan.actions, plan.actions))
        uniforms[i] = random_fraction(view.seat_rng)
