"""Calling a compiled bot by its address, so that the loop is the same code for any line-up."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from arena.bot.action import NO_ACTION
from arena.bot.records import Array
from arena.bot.view_record import ViewRecord
from arena.jit.intrinsics import call_address, numba_type

VIEW, MEMORY = numba_type(ViewRecord), numba_type(Array[float])


def bot_signature(params: Any) -> Any:
    return types.int64(VIEW, params, MEMORY)


def _call_bot(typing: Any, address: Any, view: Any, params: Any, memory: Any, stop: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, view, params, memory, stop = values
        # Each bot has its own type of params, but any record is passed as a bare pointer.
        data = context.make_array(MEMORY)(context, builder, params).data
        arguments = (view, builder.bitcast(data, view.type), memory)
        status, result = call_address(context, builder, address, bot_signature(VIEW), arguments)
        with builder.if_then(builder.and_(status.is_error, stop), likely=False):
            context.call_conv.return_status_propagate(builder, status)
        return builder.select(status.is_error, result.type(NO_ACTION), result)

    return types.int64(types.int64, VIEW, MEMORY, MEMORY, types.boolean), codegen


# call_bot(address, view, params, memory, stop): the bot's action. If the bot raises an exception,
# that is passed on when `stop` is set, and otherwise the result is NO_ACTION.
call_bot: Callable[[int, ViewRecord, Array[float], Array[float], bool], int] = intrinsic(_call_bot)
