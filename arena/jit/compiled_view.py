"""Making a compiled bot's view read as a Python bot's does, where it would otherwise be misread.

`view.game` and `move.kind` would be bare numbers, and `view.history[-1]` would be the last of a
fixed array's unused places. A bot's code is rewritten before Numba works out its types.
"""

from types import CodeType
from typing import Any

from numba import types
from numba.core import errors, ir
from numba.core.ir_utils import get_definition, guard
from numba.core.rewrites import Rewrite, register_rewrite
from numba.extending import intrinsic

from arena.bot.view_record import GAMES, KINDS, OFFERS, MoveRecord, ViewRecord
from arena.jit.intrinsics import make_array, numba_type
from arena.jit.words import Word

WORDS = {
    "game": (ViewRecord, Word("game", GAMES)),
    "offer": (ViewRecord, Word("offer", OFFERS)),
    "kind": (MoveRecord, Word("kind", KINDS)),
}
BY_SEAT = (
    "stacks",
    "bets",
    "committed",
    "starting_stacks",
    "folded",
    "up_cards",
    "drawn",
    "players",
    "bounties",
)
LENGTHS = {"history": "history_length", "payouts": "paid_places", **dict.fromkeys(BY_SEAT, "seats")}
bot_code: set[CodeType] = set()  # nobody else's code is touched


def _field_type(typing: Any, owner: Any, field: str) -> Any:
    """Return the type that a bot sees for a field of ours, or None if it is somebody else's."""
    if field in WORDS:
        record, word = WORDS[field]
        return word if owner == numba_type(record) else None
    if owner != numba_type(ViewRecord):
        return None
    item = types.boolean if field == "folded" else typing.resolve_getattr(owner, field).dtype
    return types.Array(item, 1, "C")


def _reader(field: str) -> Any:
    """Make an intrinsic that gets a field: as a word, or as much of an array as is in use."""

    def typer(typing: Any, owner: Any) -> Any:
        stored, seen = typing.resolve_getattr(owner, field), _field_type(typing, owner, field)
        if stored is None:
            raise errors.TypingError(f"{owner} has no attribute {field!r}")

        def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def get(name: str) -> Any:
                return context.get_getattr(owner, name)(context, builder, owner, values[0], name)

            if seen is None:
                return get(field)
            if isinstance(seen, Word):
                return context.cast(builder, get(field), stored, types.int64)
            counted = owner.typeof(LENGTHS[field])
            length = context.cast(builder, get(LENGTHS[field]), counted, types.intp)
            room = length.type(stored.shape[0])
            length = builder.select(builder.icmp_unsigned("<", length, room), length, room)
            data = context.make_array(stored)(context, builder, get(field)).data
            return make_array(context, builder, seen, data, length)

        return (stored if seen is None else seen)(owner), codegen

    return intrinsic(typer)


READERS = {field: _reader(field) for field in (*WORDS, *LENGTHS)}


def _is_constant(function: Any, variable: Any) -> bool:
    """Return whether a variable is a global or a part of one, which no view is."""
    definition = guard(get_definition, function, variable)
    if isinstance(definition, ir.Expr) and definition.op == "getattr":
        return _is_constant(function, definition.value)
    return isinstance(definition, ir.Global | ir.FreeVar)


@register_rewrite("before-inference")
class ReadAsPythonDoes(Rewrite):  # type: ignore[misc]
    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        if function.func_id.code not in bot_code:
            return False
        gets = [get for get in block.find_exprs("getattr") if get.attr in READERS]
        self.block, self.gets = block, [g for g in gets if not _is_constant(function, g.value)]
        return bool(self.gets)

    def apply(self) -> Any:
        body = []
        for statement in self.block.body:
            if any(getattr(statement, "value", None) is get for get in self.gets):
                get, where = statement.value, statement.loc
                reader = self.block.scope.redefine("$field_reader", where)
                body.append(ir.Assign(ir.Global(get.attr, READERS[get.attr], where), reader, where))
                statement.value = ir.Expr.call(reader, [get.value], (), where)
            body.append(statement)
        self.block.body = body
        return self.block
