"""The compiler for bots. Where Numba would quietly differ from Python, it stops with the reason."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils, ir, lowering
from numba.core.compiler_machinery import register_pass
from numba.core.ir_utils import get_definition, guard
from numba.core.rewrites import Rewrite, register_rewrite

from arena.errors import InputError
from arena.jit.compiled_view import bot_code
from arena.jit.compiler import KernelCompiler, KernelLowering
from arena.jit.words import STRINGS, Word

CHECKED_BY = {
    operator.add: "sadd_with_overflow",
    operator.sub: "ssub_with_overflow",
    operator.mul: "smul_with_overflow",
}
# The low bits of their results depend only on the low bits of their operands.
KEEP_LOW_BITS = (*CHECKED_BY, operator.xor, operator.or_, operator.and_)
WRAP_AROUND = "to wrap around, write every operand as np.uint64(...), constants too"
TOO_BIG = (
    "a compiled bot's integers are signed and have 64 bits: use a float, or keep the low bits in "
    f"the same expression, as in (a * b + c) % 2**32; {WRAP_AROUND}"
)
NEGATIVE_POWER = "in a compiled bot, a negative power needs a float: write 2.0 ** n"


def _operation(value: Any) -> Any:
    """Return the operator of an expression such as `a + b` or `a += b`, or else None."""
    if isinstance(value, ir.Expr) and value.op in ("binop", "inplace_binop"):
        return value.fn if value.op == "binop" else value.immutable_fn
    return None


def _members(kind: Any) -> list[Any]:
    """Return the types of what a container holds, or else the type itself."""
    if isinstance(kind, types.BaseTuple):
        return [member for item in kind for member in _members(item)]
    if isinstance(kind, types.Optional):
        # Numba compares these by itself, and would take a word for its number.
        return [types.int64] if isinstance(kind.type, Word) else _members(kind.type)
    return _members(kind.dtype) if isinstance(kind, types.List | types.Set) else [kind]


def _is_constant_words(kind: Any) -> bool:
    is_tuple = isinstance(kind, types.BaseTuple)
    return is_tuple and all(isinstance(item, types.StringLiteral) for item in kind)


def _never_true(operation: Any, left: Any, right: Any) -> str:
    """Return why a comparison of these types could be true in Python but not here, or ""."""
    for ours, theirs in ((left, right), (right, left)):
        if operation in (operator.is_, operator.is_not):
            if isinstance(ours, types.Integer) and isinstance(theirs, (types.Boolean, *STRINGS)):
                return "`is` compares a number with True, False or a string: use =="
        elif operation in (operator.eq, operator.ne, operator.contains):
            if not all(isinstance(kind, STRINGS) for kind in _members(ours) or [None]):
                continue
            others = [kind for kind in _members(theirs) if not isinstance(kind, Word)]
            if any(isinstance(kind, types.EnumMember) for kind in others):
                return "a string is compared with a member of an enum: compare its .value"
            if any(isinstance(kind, types.Number | types.Array) for kind in others):
                return (
                    "a string is compared with a number or a range; a word such as view.game "
                    "becomes a number in an array, or in a variable that also holds numbers or None"
                )
    return ""


def _difference(target: Any, value: Any, typemap: Any) -> str:
    """Return why an assignment would not mean what it means in Python, or ""."""
    if isinstance(value, ir.Expr) and value.op == "binop":
        return _never_true(value.fn, typemap[value.lhs.name], typemap[value.rhs.name])
    is_unsigned = isinstance(value, ir.Var) and typemap[value.name] == types.uint64
    if is_unsigned and isinstance(typemap[target.name], types.Float):
        return (
            f"a variable holds an np.uint64 and other numbers, so would be a float: {WRAP_AROUND}"
        )
    return ""


@register_rewrite("after-inference")
class RefuseDifferences(Rewrite):  # type: ignore[misc]
    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        for each in block.find_insts(ir.Assign) if function.func_id.code in bot_code else ():
            if reason := _difference(each.target, each.value, typemap):
                raise InputError(f"{reason} ({each.loc.filename}, line {each.loc.line})")
        return False


class BotLower(lowering.Lower):  # type: ignore[misc]
    def lower_binop(self, result_type: Any, expr: Any, op: Any) -> Any:
        left, right = self.typeof(expr.lhs.name), self.typeof(expr.rhs.name)
        if op is operator.contains and isinstance(right, Word) and _is_constant_words(left):
            return self._is_one_of(expr.rhs, [right.number(each.literal_value) for each in left])
        integers = all(isinstance(kind, types.Integer) for kind in (left, right))
        if not integers or self.fndesc.calltypes[expr].return_type != types.int64:
            if any(map(self._is_huge_constant, (expr.lhs, expr.rhs))):
                self._raise_if(cgutils.true_bit, OverflowError, TOO_BIG)
            return super().lower_binop(result_type, expr, op)
        a, b = (self._cast_var(side, types.int64) for side in (expr.lhs, expr.rhs))
        self._check_unsigned(expr, a, b)
        result = self._checked(expr, a, b)
        if result is None:
            return super().lower_binop(result_type, expr, op)
        return self.context.cast(self.builder, result, types.int64, result_type)

    def _is_one_of(self, word: Any, numbers: list[int]) -> Any:
        """Emit `word in ("bet", "raise")` as comparisons of numbers, which is the faster way."""
        value, found = self.loadvar(word.name), cgutils.false_bit
        for number in numbers:
            is_it = self.builder.icmp_signed("==", value, value.type(number))
            found = self.builder.or_(found, is_it)
        return found

    def _constant(self, variable: Any) -> int | None:
        """Return a variable's value, if it is a whole number that is known before the bot runs."""
        source = guard(get_definition, self.func_ir, variable)
        is_constant = isinstance(source, ir.Const | ir.Global | ir.FreeVar)
        return source.value if is_constant and isinstance(source.value, int) else None

    def _is_huge_constant(self, variable: Any) -> bool:
        return (self._constant(variable) or 0) >= 2**63

    def _check_unsigned(self, expr: Any, a: Any, b: Any) -> None:
        """Emit a fault for an operand of 2**63 or more, which Numba takes to be negative."""
        operation = _operation(expr)
        unsigned = [
            value
            for side, value in ((expr.lhs, a), (expr.rhs, b))
            if self.typeof(side.name) == types.uint64 or self._is_huge_constant(side)
        ]
        if not unsigned or self._is_mask(expr):
            return
        if operation in KEEP_LOW_BITS and self._is_masked(expr):
            return
        for value in [self.builder.and_(a, b)] if operation is operator.and_ else unsigned:
            is_negative = self.builder.icmp_signed("<", value, value.type(0))
            self._raise_if(is_negative, OverflowError, TOO_BIG)

    def _checked(self, expr: Any, a: Any, b: Any) -> Any:
        """Emit an integer operation's checks. Returns its result, or None to leave it to Numba."""
        builder, operation, number = self.builder, _operation(expr), a.type
        if operation in CHECKED_BY and not self._is_masked(expr):
            pair = getattr(builder, CHECKED_BY[operation])(a, b)
            self._raise_if(builder.extract_value(pair, 1), OverflowError, TOO_BIG)
            return builder.extract_value(pair, 0)
        if operation is operator.pow:
            self._raise_if(builder.icmp_signed("<", b, number(0)), ValueError, NEGATIVE_POWER)
            if not self._is_masked(expr):
                signature = types.boolean(types.int64, types.int64)
                too_big = self.context.compile_internal(builder, _power_is_big, signature, (a, b))
                self._raise_if(too_big, OverflowError, TOO_BIG)
        if operation in (operator.lshift, operator.rshift):
            negative = builder.icmp_signed("<", b, number(0))
            self._raise_if(negative, ValueError, "negative shift count")
            is_short = builder.icmp_signed("<", b, number(64))
            count = builder.select(is_short, b, number(63))
            if operation is operator.rshift:
                return builder.ashr(a, count)
            result = builder.select(is_short, builder.shl(a, count), number(0))
            if not self._is_masked(expr):
                lost_bits = builder.icmp_signed("!=", builder.ashr(result, count), a)
                self._raise_if(lost_bits, OverflowError, TOO_BIG)
            return result
        return None

    def _is_masked(self, expr: Any) -> bool:
        """Return whether only a result's low bits are used, as in `(a * b + c) % 2**32`.

        Those bits are right even after an overflow.
        """
        body = [statement for block in self.blocks.values() for statement in block.body]
        while True:
            name = next(s.target for s in body if getattr(s, "value", None) is expr).name
            uses = [s for s in body if name in (variable.name for variable in s.list_vars())]
            uses = [s for s in uses if getattr(s, "value", None) is not expr]
            # A name without a $ is the bot's own variable, which a loop may lead back to.
            if len(uses) != 1 or not name.startswith("$"):
                return False
            expr = getattr(uses[0], "value", None)
            if self._is_mask(expr):
                return True
            if _operation(expr) not in KEEP_LOW_BITS:
                return False

    def _is_mask(self, expr: Any) -> bool:
        """Return whether an expression is like `x & 0xFFFF`, `x % 2**32` or `np.uint64(x)`."""
        if isinstance(expr, ir.Expr) and expr.op == "call":
            return bool(self.typeof(expr.func.name) == types.NumberClass(types.uint64))
        if _operation(expr) not in (operator.and_, operator.mod):
            return False
        limit = self._constant(expr.rhs)
        if limit is None or not 0 < limit < 2**63:
            return False
        return _operation(expr) is operator.and_ or limit.bit_count() == 1

    def _raise_if(self, condition: Any, kind: type[Exception], message: str) -> None:
        with self.builder.if_then(condition, likely=False):
            self.return_exception(kind, (message,), loc=self.loc)


def _power_is_big(base: int, power: int) -> bool:
    return abs(float(base)) ** power >= 2.0**63


@register_pass(mutates_CFG=True, analysis_only=False)
class _BotLowering(KernelLowering):
    _name = "bot_lowering"
    lowering_class = BotLower


class BotCompiler(KernelCompiler):
    lowering_pass = _BotLowering
