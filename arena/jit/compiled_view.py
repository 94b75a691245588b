"""Making a compiled bot's view read as a Python bot's does, where it would otherwise be misread.

`view.game` and `move.kind` are numbers, which Numba would find never equal to a word, and
`view.history[-1]` would be the last of a fixed array's unused places. A bot's code is rewritten
before Numba works out its types.
"""

from types import CodeType
from typing import Any

from numba import types
from numba.core import ir
from numba.core.ir_utils import get_definition, guard
from numba.core.rewrites import Rewrite, register_rewrite
from numba.extending import intrinsic

from arena.bot.view_record import GAMES, KINDS, OFFERS, ViewRecord
from arena.jit.intrinsics import make_array, numba_type

WORDS = {"game": GAMES, "kind": KINDS, "offer": OFFERS}
BY_SEAT = (
    "stacks",
    "bets",
    "committed",
    "starting_stacks",
    "folded",
    "up_cards",
    "drawn",
    "players",
)
LENGTHS = {"history": "history_length", "payouts": "paid_places", **dict.fromkeys(BY_SEAT, "seats")}
bot_code: set[CodeType] = set()  # nobody else's code is touched


def _numbered(value: Any, words: tuple[str, ...]) -> Any:
    if isinstance(value, tuple):
        return tuple(_numbered(item, words) for item in value)
    return (words.index(value) if value in words else -1) if isinstance(value, str) else value


def _constants(function: Any, definition: Any) -> list[Any]:
    items = [definition]
    if isinstance(definition, ir.Expr) and definition.op == "build_tuple":
        items = [guard(get_definition, function, item) for item in definition.items]
    return [item for item in items if isinstance(item, ir.Const | ir.Global)]


@register_rewrite("before-inference")
class WordsToNumbers(Rewrite):  # type: ignore[misc]
    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        self.block, self.swaps = block, []
        if function.func_id.code not in bot_code:
            return False
        for comparison in block.find_exprs("binop"):
            sides = [guard(get_definition, function, v) for v in (comparison.lhs, comparison.rhs)]
            for field, word in (sides, sides[::-1]):
                is_field = isinstance(field, ir.Expr) and field.op == "getattr"
                if is_field and field.attr in WORDS:
                    for constant in _constants(function, word):
                        number = _numbered(constant.value, WORDS[field.attr])
                        if number != constant.value:
                            self.swaps.append((constant, number))
        return bool(self.swaps)

    def apply(self) -> Any:
        for word, number in self.swaps:
            word.value = number
        return self.block


def _part_in_use(field: str) -> Any:
    """An intrinsic that gets this field: of a view, only as much of it as is in use."""

    def typer(typing: Any, owner: Any) -> Any:
        whole, is_view = typing.resolve_getattr(owner, field), owner == numba_type(ViewRecord)
        result = types.Array(whole.dtype, 1, "C") if is_view else whole

        def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def get(name: str) -> Any:
                return context.get_getattr(owner, name)(context, builder, owner, values[0], name)

            if not is_view:
                return get(field)
            counted = owner.typeof(LENGTHS[field])
            length = context.cast(builder, get(LENGTHS[field]), counted, types.intp)
            room = length.type(whole.shape[0])
            length = builder.select(builder.icmp_unsigned("<", length, room), length, room)
            data = context.make_array(whole)(context, builder, get(field)).data
            return make_array(context, builder, result, data, length)

        return result(owner), codegen

    return intrinsic(typer)


PARTS_IN_USE = {field: _part_in_use(field) for field in LENGTHS}


@register_rewrite("before-inference")
class OnlyWhatIsInUse(Rewrite):  # type: ignore[misc]
    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        self.block, gets = block, block.find_exprs("getattr")
        self.gets = [get for get in gets if get.attr in LENGTHS]
        return bool(self.gets) and function.func_id.code in bot_code

    def apply(self) -> Any:
        body = []
        for statement in self.block.body:
            if any(getattr(statement, "value", None) is get for get in self.gets):
                get, where = statement.value, statement.loc
                reader = self.block.scope.redefine("$part_in_use", where)
                body.append(
                    ir.Assign(ir.Global(get.attr, PARTS_IN_USE[get.attr], where), reader, where)
                )
                statement.value = ir.Expr.call(reader, [get.value], (), where)
            body.append(statement)
        self.block.body = body
        return self.block
