"""Finding the numbered action that comes nearest to an exact one."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from arena import helpers
from arena.bot import action
from arena.bot.records import Array
from arena.bot.view_record import ViewRecord
from arena.encoding.plan import CALL, FOLD
from arena.encoding.views import spare_view
from arena.engine.view import HISTORY_OFFSET
from arena.jit.decorator import kernel
from arena.jit.intrinsics import copy_bytes, part

NO_NUMBER = -1


@kernel
def number_of_code(codes: Array[int], code: int) -> int:
    for number in range(len(codes)):
        if codes[number] == code:
            return number
    return NO_NUMBER


@kernel
def nearest_raise(view: ViewRecord, codes: Array[int], total: int) -> int:
    """Return the allowed raise that is nearest in chips, or the call if there is none.

    Chips that no opponent can match do not count. A tie goes to the smaller raise.
    """
    most = helpers.effective_stack(view)
    nearest, least_gap = CALL, action.PAYLOAD
    for number in range(len(codes)):
        if codes[number] & ~action.PAYLOAD == action.RAISE_TO:
            gap = abs(min(codes[number] & action.PAYLOAD, most) - min(total, most))
            if gap < least_gap:
                nearest, least_gap = number, gap
    return nearest


@kernel
def nearest_number(view: ViewRecord, codes: Array[int], code: int) -> int:
    """Return the number of the allowed action that is nearest to `code`, or NO_NUMBER."""
    sort, total = code & ~action.PAYLOAD, code & action.PAYLOAD
    if sort == action.DISCARD:
        return number_of_code(codes, code)
    if sort != action.RAISE_TO and not action.FOLD <= code <= action.ALL_IN:
        return NO_NUMBER
    if view.drawing:  # any betting action stands pat
        return number_of_code(codes, action.DISCARD)
    if sort == action.RAISE_TO:  # a total above HUGE is a negative one
        return nearest_raise(view, codes, total if total <= action.HUGE else 0)
    if code == action.ALL_IN:
        return nearest_raise(view, codes, view.max_raise_to)
    return FOLD if code == codes[FOLD] else CALL


@kernel
def fill_nearest(
    data: Annotated[Array[np.uint8], "readonly"],
    starts: Array[int],
    codes: Array[int],
    exact: Array[int],
    numbers: Array[int],
) -> None:
    view = spare_view()[0]
    for i in range(len(starts)):
        actions = len(codes) // len(starts)
        copy_bytes(view, part(data, starts[i], HISTORY_OFFSET), HISTORY_OFFSET)
        numbers[i] = nearest_number(view, part(codes, i * actions, actions), exact[i])


def nearest_numbers(
    data: bytes, starts: Any, codes: NDArray[np.int64], exact: Sequence[int] | NDArray[np.int64]
) -> NDArray[np.int64]:
    """Return the nearest number to each exact code, given the views and `encode`'s codes."""
    numbers = np.empty(len(starts), np.int64)
    arrays: list[Any] = [
        np.frombuffer(data, np.uint8),
        starts,
        codes.ravel(),
        np.array(exact),
        numbers,
    ]
    fill_nearest(*arrays)
    return numbers
