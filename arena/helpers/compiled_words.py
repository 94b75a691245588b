"""`view.game == "stud"` and `move.kind in ("bet", "raise")` in compiled bots.

There those fields are numbers. Left alone, Numba would find that a number never equals a string,
and say nothing, so the words are swapped for their numbers before it looks.
"""

from collections.abc import Callable
from typing import Any

from numba.core import ir
from numba.core.ir_utils import get_definition, guard
from numba.core.rewrites import Rewrite, register_rewrite

from arena.bot.layout import GAMES, KINDS, OFFERS

WORDS = {"game": GAMES, "kind": KINDS, "offer": OFFERS}
bot_functions: set[Callable[..., Any]] = set()  # nobody else's code is touched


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
        if function.func_id.func not in bot_functions:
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
