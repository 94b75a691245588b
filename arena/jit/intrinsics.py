"""Machine operations that Numba lacks. They work in compiled code only."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np import arrayobj

from arena.bot.action import Action
from arena.bot.records import CACHE_LINE, Array, Record, dtype_of, offset_of

T = TypeVar("T")

BYTE_POINTER = ir.IntType(8).as_pointer()
PREFETCH_TO_WRITE = (1, 2, 1)  # LLVM's arguments: for writing, to be kept close, and data


def _numba_type(kind: Any) -> Any:
    """Return the compiler's type for an annotation. An array may be "readonly" or "strided"."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is None or kind is type(None):
        return types.none
    if kind is Action:  # compiled code handles an action as its integer
        return types.int64
    if origin is tuple:
        return types.Tuple([numba_type(item) for item in arguments])
    if origin is Array:
        return types.Array(numba_type(arguments[0]), 1, "C")
    if origin is Annotated and arguments[1] == "readonly":
        return numba_type(arguments[0]).copy(readonly=True)
    if origin is Annotated and arguments[1] == "strided":
        return numba_type(arguments[0]).copy(layout="A")
    return numba.from_dtype(dtype_of(kind))


numba_type: Callable[[Any], Any] = cache(_numba_type)


def _operation(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Declare an operation on numbers by the function that emits its instructions."""

    def declare(emit: Callable[..., Any]) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(builder, *values)

        if len(arguments) == 1:
            return intrinsic(lambda typing, a: (result(*arguments), codegen))
        return intrinsic(lambda typing, a, b: (result(*arguments), codegen))

    return declare


def _high_product(builder: Any, a: Any, b: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(a, wide), builder.zext(b, wide))
    return builder.trunc(builder.lshr(product, wide(64)), a.type)


_on_bits = _operation(types.int64, types.int64)
count_bits: Callable[[int], int] = _on_bits(lambda builder, x: builder.ctpop(x))
lowest_bit: Callable[[int], int] = _on_bits(lambda builder, x: builder.cttz(x, cgutils.false_bit))
highest_bit: Callable[[int], int] = _on_bits(
    lambda builder, x: builder.sub(x.type(63), builder.ctlz(x, cgutils.false_bit))
)
# The upper 64 bits of a 128-bit product.
high_product: Callable[[np.uint64, np.uint64], np.uint64] = _operation(
    types.uint64, types.uint64, types.uint64
)(_high_product)


def make_array(context: Any, builder: Any, array_type: Any, data: Any, length: Any) -> Any:
    array = context.make_array(array_type)(context, builder)
    size = context.get_constant(types.intp, arrayobj.get_itemsize(context, array_type))
    data = builder.bitcast(data, array.data.type)
    arrayobj.populate_array(array, data, [length], [size], size, meminfo=None)
    return array._getvalue()


def _address(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        value = context.make_array(kind)(context, builder, value).data
    return builder.bitcast(value, BYTE_POINTER)


def _copy_bytes(typing: Any, target: Any, source: Any, size: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> None:
        to = _address(context, builder, target, values[0])
        start = _address(context, builder, source, values[1])
        cgutils.raw_memcpy(builder, to, start, values[2], 1)

    return types.none(target, source, types.intp), codegen


def _zero_bytes(typing: Any, target: Any, size: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cgutils.memset(builder, _address(context, builder, target, values[0]), values[1], 0)

    return types.none(target, types.intp), codegen


# These work on the first `size` bytes of records or arrays.
copy_bytes: Callable[[object, object, int], None] = intrinsic(_copy_bytes)
zero_bytes: Callable[[object, int], None] = intrinsic(_zero_bytes)


def prefetcher(*offsets: int, load: bool = False) -> Callable[[object, int], None]:
    """Make a function that prefetches memory. It takes a record or an array and a number
    of bytes into it, and fetches the cache line at each of these `offsets` from there.

    The processor may ignore that, and any address will do. With `load` it reads the
    lines instead, so they must exist.
    """

    def typer(typing: Any, owner: Any, start: Any) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, values: Any) -> None:
            base = builder.gep(_address(context, builder, owner, values[0]), [values[1]])
            kind = ir.FunctionType(ir.VoidType(), [BYTE_POINTER, *[cgutils.int32_t] * 3])
            function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            for offset in offsets:
                address = builder.gep(base, [cgutils.intp_t(offset)])
                if load:  # atomic, or the optimiser would drop a read that nothing uses
                    builder.load_atomic(address, "monotonic", 1)
                else:
                    builder.call(function, [address, *map(cgutils.int32_t, PREFETCH_TO_WRITE)])

        return types.none(owner, types.intp), codegen

    return cast(Callable[[object, int], None], intrinsic(typer))


def lines(start: int, stop: int) -> list[int]:
    """List the cache lines that these bytes touch, in a record that starts one."""
    return list(range(start - start % CACHE_LINE, stop, CACHE_LINE))


def _part(typing: Any, array: Any, start: Any, length: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return make_array(context, builder, array, builder.gep(data, [values[1]]), values[2])

    return array(array, types.intp, types.intp), codegen


if TYPE_CHECKING:

    def part(array: Array[T], start: int, length: int) -> Array[T]:
        """`array[start : start + length]`, without the cost of clipping it to the array."""
        raise NotImplementedError
else:
    part = intrinsic(_part)


def scratch(kind: type[T], length: int) -> Callable[[], Array[T]]:
    """Make a function that returns an uninitialised array on its caller's stack."""

    def typer(typing: Any) -> Any:
        array_type = types.Array(numba_type(kind), 1, "C")

        def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            words = -(-dtype_of(kind).itemsize * length // 8)
            with builder.goto_entry_block():
                data = builder.alloca(ir.IntType(64), size=words)
            return make_array(context, builder, array_type, data, cgutils.intp_t(length))

        return array_type(), codegen

    return cast(Callable[[], Array[T]], intrinsic(typer))


def span_reader(head: type[Record], name: str, kind: type[T]) -> Callable[[Any], Array[T]]:
    """Make a function that returns the array which a record's `Span` points to. See `new_block`."""

    def typer(typing: Any, record: Any) -> Any:
        array_type = types.Array(numba_type(kind), 1, "C")

        def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            start = builder.bitcast(values[0], BYTE_POINTER)
            span = builder.gep(start, [cgutils.intp_t(offset_of(head, name))])
            span = builder.bitcast(span, ir.IntType(64).as_pointer())
            offset, length = (builder.load(builder.gep(span, [cgutils.intp_t(i)])) for i in (0, 1))
            for word in (offset, length):  # no kernel moves a span, so it need be read only once
                word.set_metadata("invariant.load", builder.module.add_metadata([]))
            return make_array(context, builder, array_type, builder.gep(start, [offset]), length)

        return array_type(numba_type(head)), codegen

    return cast(Callable[[Any], Array[T]], intrinsic(typer))


def part_reader(whole: type[Record], field: str, kind: type[T]) -> Callable[[Any], T]:
    """Make a function that reads a record, from one of its fields on, as another kind."""

    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = builder.bitcast(values[0], BYTE_POINTER)
        start = builder.gep(start, [cgutils.intp_t(offset_of(whole, field))])
        return builder.bitcast(start, context.get_value_type(signature.return_type))

    def typer(typing: Any, record: Any) -> Any:
        return numba_type(kind)(numba_type(whole)), codegen

    return cast(Callable[[Any], T], intrinsic(typer))


def call_address(context: Any, builder: Any, address: Any, signature: Any, values: Any) -> Any:
    """Emit a call to compiled code at an address. Returns its status and its result."""
    convention = context.call_conv
    function_type = convention.get_function_type(signature.return_type, signature.args)
    function = builder.inttoptr(address, function_type.as_pointer())
    return convention.call_function(
        builder, function, signature.return_type, signature.args, values
    )
