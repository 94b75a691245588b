"""The @kernel decorator: the one way in which this project compiles code.

A kernel's signature comes from its annotations, and it is compiled on first use. Called by
another kernel it becomes part of that one, unless it is marked `separate`. An `separate` kernel is
compiled and cached on its own, the first time that play reaches it, and is called by address:
so hold'em never waits for badugi to compile.

Kernels release the GIL. They have no bounds checks (NUMBA_BOUNDSCHECK=1 turns those on), and no
negative indexes.
"""

import ctypes
import functools
import inspect
import time
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast, get_type_hints, overload

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.cpu_options import FastMathOptions
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from arena.jit import cache
from arena.jit.compiler import InlinedLibrary, LinkedLibrary, VectorLibrary, compile_function
from arena.jit.intrinsics import call_address, numba_type

F = TypeVar("F", bound=Callable[..., Any])

WORD = ir.IntType(64)


def _renamed(function: Any, name: str) -> Callable[..., Any]:
    """Machine code is found by its name, which must differ between functions that were compiled
    in different processes, such as two bots that are both called `bot`."""
    twin = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    twin.__qualname__, twin.__module__ = name, function.__module__
    return twin


def compile_whole(function: Callable[..., Any], signature: Any, key: str, **flags: Any) -> Any:
    """A function as machine code, from the cache if it is there under `key`."""
    name = f"{function.__module__}.{function.__qualname__}"
    with global_compiler_lock:
        started = time.perf_counter()
        compiled = cache.load(name, key)
        if compiled is None:
            cache.announce_compiling()
            library = VectorLibrary if flags.get("fastmath") else LinkedLibrary
            unique = _renamed(function, f"{function.__qualname__}_{key[:16]}")
            compiled = compile_function(unique, signature, library, release_gil=True, **flags)
            cache.save(name, key, compiled)
        Kernel.seconds_loading += time.perf_counter() - started
        return compiled


def address_of(compiled: Any) -> int:
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def dispatcher_for(function: Callable[..., Any], compiled: Any) -> Callable[..., Any]:
    """Compiled code as a Python function that checks the types of its arguments."""
    dispatcher = numba.njit(function)
    dispatcher.add_overload(compiled)
    dispatcher.disable_compile()
    return cast(Callable[..., Any], dispatcher)


class Kernel:
    seconds_loading = 0.0  # spent so far in this process, compiling or reading the cache

    def __init__(self, function: Callable[..., Any], separate: bool, **flags: Any) -> None:
        self.function, self.separate, self.flags = function, separate, flags
        self.key = cache.source_key(function.__module__)
        if separate:
            self.slot = ctypes.c_int64()  # holds its address, once it has one
            self.symbol = f"{function.__module__}.{function.__qualname__}"
            llvm.add_symbol(self.symbol, ctypes.addressof(self.slot))
            _by_slot[ctypes.addressof(self.slot)] = self

    @functools.cached_property
    def signature(self) -> Any:
        hints = get_type_hints(self.function, include_extras=True)
        result = numba_type(hints.pop("return"))
        typed = result(*map(numba_type, hints.values()))
        return typed.replace(pysig=inspect.signature(self.function))

    @functools.cached_property
    def part(self) -> Any:
        flags = {"no_compile": True, "no_cpython_wrapper": True, **self.flags}
        return compile_function(self.function, self.signature, InlinedLibrary, **flags)

    @functools.cached_property
    def whole(self) -> Any:
        return compile_whole(self.function, self.signature, self.key, **self.flags)

    @functools.cached_property
    def dispatcher(self) -> Callable[..., Any]:
        return dispatcher_for(self.function, self.whole)

    def accepts(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
        try:
            given = self.signature.pysig.bind(*arguments, **keywords).arguments
        except TypeError:
            return False
        wanted = dict(zip(self.signature.pysig.parameters, self.signature.args, strict=True))
        convert = cpu_target.typing_context.can_convert
        return all(convert(kind, wanted[name]) is not None for name, kind in given.items())

    def emit_call(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if not self.separate:
            context.add_linking_libs([self.part.library])
            return context.call_internal(builder, self.part.fndesc, self.signature, values)
        slot = _external_word(builder, self.symbol)
        with builder.if_then(cgutils.is_null(builder, builder.load(slot)), likely=False):
            fill = builder.load(_external_word(builder, "arena.jit.decorator.fill_slot"))
            fill = builder.inttoptr(fill, ir.FunctionType(ir.VoidType(), [WORD]).as_pointer())
            builder.call(fill, [builder.ptrtoint(slot, WORD)])
            with builder.if_then(cgutils.is_null(builder, builder.load(slot)), likely=False):
                context.call_conv.return_user_exc(builder, RuntimeError, ("not compiled",))
        status, result = call_address(context, builder, builder.load(slot), self.signature, values)
        with builder.if_then(status.is_error, likely=False):
            context.call_conv.return_status_propagate(builder, status)
        return result

    def stand_for(self, name: Callable[..., Any]) -> None:
        """Make compiled calls of the Python function `name` run this kernel."""
        kernel = self

        class Template(AbstractTemplate):  # type: ignore[misc]
            key = name

            def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
                return kernel.signature if kernel.accepts(arguments, keywords) else None

        infer_global(name, types.Function(Template))
        lower_builtin(name, types.VarArg(types.Any))(self.emit_call)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        try:
            return self.dispatcher(*arguments, **keywords)
        finally:
            if _failures:
                raise _failures.pop()

    def unchecked(self, *arguments: Any) -> Any:
        """As a call, but any array passes for a record. The caller answers for its size."""
        try:
            return self.whole.entry_point(*arguments)
        finally:
            if _failures:
                raise _failures.pop()


def _external_word(builder: Any, symbol: str) -> Any:
    return builder.module.globals.get(symbol) or ir.GlobalVariable(builder.module, WORD, symbol)


_by_function: dict[Callable[..., Any], Kernel] = {}
_by_slot: dict[int, Kernel] = {}
_failures: list[BaseException] = []


@ctypes.CFUNCTYPE(None, ctypes.c_int64)  # type: ignore[untyped-decorator]
def _fill_slot(slot: int) -> None:
    try:
        kernel = _by_slot[slot]
        kernel.slot.value = address_of(kernel.whole)
    except BaseException as failure:  # nothing can be raised through C: `Kernel.__call__` does it
        _failures.append(failure)


_fill_slot_address = ctypes.cast(_fill_slot, ctypes.c_void_p)
llvm.add_symbol("arena.jit.decorator.fill_slot", ctypes.addressof(_fill_slot_address))


def prepare(function: Callable[..., Any]) -> Any:
    """Compile a kernel now, rather than when it is first called. Gives its machine code."""
    return _by_function[function].whole


def unchecked(function: F) -> F:
    """A kernel, for a caller that answers for its arguments' types. To check an array of records
    takes Numba microseconds."""
    return cast(F, _by_function[function].unchecked)


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(
    *,
    separate: bool = False,
    inline: bool = False,
    allocates: bool = False,
    vectors: bool = False,
    disjoint: bool = False,
) -> Callable[[F], F]: ...
def kernel(
    function: Any = None,
    /,
    *,
    separate: bool = False,
    inline: bool = False,
    allocates: bool = False,
    vectors: bool = False,
    disjoint: bool = False,
) -> Any:
    """Compile a function, for Python and for other kernels to call.

    apart: call it by address, and compile it only if play reaches it.
    inline: always copy it into its callers.
    allocates: it makes NumPy arrays. Such a kernel must be `separate`.
    vectors: its loops are long, and its sums may be reordered to use vector instructions.
        The `separate` kernel that it is a part of must say so too.
    disjoint: its arguments never share memory, so a write to one does not make it reread the rest.
    """

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        fastmath = FastMathOptions({"reassoc"} if vectors else False)
        flags = {"nrt": allocates, "forceinline": inline, "noalias": disjoint}
        compiled = Kernel(function, separate, fastmath=fastmath, **flags)

        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            return compiled(*arguments, **keywords)

        compiled.stand_for(call)
        _by_function[call] = compiled
        return call

    return decorate if function is None else decorate(function)
