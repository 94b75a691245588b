"""Vectors of floats, for kernels whose arithmetic must run several lanes at a time.

Each lane is rounded exactly as a lone float would be, and nothing is reordered or fused. So a
result is the same on every processor, however wide its own vector instructions are.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol, cast

import llvmlite.binding as llvm
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from arena.bot.records import Array
from arena.jit.intrinsics import numba_type


def _has_wide_vectors() -> bool:
    try:
        return bool(llvm.get_host_cpu_features().get("avx512vpopcntdq"))
    except RuntimeError:  # LLVM cannot tell on every system
        return False


# Whether the processor has vectors of 512 bits, and can count the bits of their lanes. This may
# choose between two ways to the same result.
WIDE_VECTORS = _has_wide_vectors()


class Vector(Protocol):
    """Some floats in registers. A number to the right of an operator goes into every lane."""

    def __add__(self, other: "Vector | float", /) -> "Vector": ...
    def __sub__(self, other: "Vector | float", /) -> "Vector": ...
    def __mul__(self, other: "Vector | float", /) -> "Vector": ...
    def __truediv__(self, other: "Vector | float", /) -> "Vector": ...


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        super().__init__(f"vector({dtype}, {lanes})")
        self.dtype, self.lanes = dtype, lanes


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        lane = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(lane, kind.lanes))


def _pointer(context: Any, builder: Any, kind: Any, array_type: Any, array: Any, start: Any) -> Any:
    """Return the address of the vector at `array[start]`."""
    array = context.make_array(array_type)(context, builder, array)
    if config.BOUNDSCHECK:
        for index in (start, builder.add(start, start.type(kind.lanes - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    first = builder.gep(array.data, [start])
    return builder.bitcast(first, context.get_value_type(kind).as_pointer())


def _in_every_lane(context: Any, builder: Any, kind: Any, number_type: Any, number: Any) -> Any:
    number = context.cast(builder, number, number_type, kind.dtype)
    zeros = context.get_value_type(kind)(None)
    first = builder.insert_element(zeros, number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, zeros, ir.VectorType(cgutils.int32_t, kind.lanes)(None))


def vector_loader(kind: type[float], lanes: int) -> Callable[[Array[float], int], Vector]:
    """Make a function of an array and a start, which reads that many floats from there."""

    def typer(typing: Any, array: Any, start: Any) -> Any:
        vector = _VectorType(numba_type(kind), lanes)

        def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_pointer(context, builder, vector, array, *values), align=1)

        return (vector(array, types.intp), codegen) if array.dtype == vector.dtype else None

    return cast(Callable[[Array[float], int], Vector], intrinsic(typer))


def _store(typing: Any, array: Any, start: Any, vector: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _pointer(context, builder, vector, array, *values[:2]), align=1)

    return (types.none(array, types.intp, vector), codegen) if array.dtype == vector.dtype else None


def _at_least(typing: Any, vector: Any, floor: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        floors = _in_every_lane(context, builder, vector, floor, values[1])
        return builder.select(builder.fcmp_ordered("<", values[0], floors), floors, values[0])

    return vector(vector, floor), codegen


def _ones_below(typing: Any, vector: Any, limit: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        limits = _in_every_lane(context, builder, vector, limit, values[1])
        return builder.uitofp(builder.fcmp_ordered("<", values[0], limits), limits.type)

    return vector(vector, limit), codegen


def _sum_lanes(typing: Any, vector: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, half = values[0], vector.lanes // 2
        while half:
            swap = ir.VectorType(cgutils.int32_t, vector.lanes)
            swapped = builder.shuffle_vector(
                sums, sums, swap([lane ^ half for lane in range(vector.lanes)])
            )
            sums, half = builder.fadd(sums, swapped), half // 2
        return builder.extract_element(sums, cgutils.int32_t(0))

    return vector.dtype(vector), codegen


def _nonzero_lanes(typing: Any, vector: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags = builder.fcmp_unordered("!=", values[0], values[0].type(None))
        return builder.zext(builder.bitcast(flags, ir.IntType(vector.lanes)), ir.IntType(64))

    return types.int64(vector), codegen


# store_vector(array, start, vector)
store_vector: Callable[[Array[float], int, Vector], None] = intrinsic(_store)
# Raises each lane to a floor. A NaN stays as it is.
at_least: Callable[[Vector, float], Vector] = intrinsic(_at_least)
# Puts 1 in each lane that is below a limit, and 0 in the others.
ones_below: Callable[[Vector, float], Vector] = intrinsic(_ones_below)
# Adds up the lanes, whose number must be a power of two.
sum_lanes: Callable[[Vector], float] = intrinsic(_sum_lanes)
# Returns a mask with a bit for each lane that is not zero.
nonzero_lanes: Callable[[Vector], int] = intrinsic(_nonzero_lanes)


def _define_operator(operation: Any, instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        fits = isinstance(left, _VectorType) and (right == left or isinstance(right, types.Float))
        return left if fits else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (vector, other), (left, right) = signature.args, values
        if other != vector:
            right = _in_every_lane(context, builder, vector, other, right)
        return getattr(builder, instruction)(left, right)

    type_callable(operation)(lambda typing: typer)
    lower_builtin(operation, _VectorType, types.Any)(lower)


_define_operator(operator.add, "fadd")
_define_operator(operator.iadd, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
