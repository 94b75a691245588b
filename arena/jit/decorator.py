"""The @kernel decorator: the one way in which this project compiles code.

A kernel's signature comes from its annotations, and it is compiled on first use. Called by
another kernel it becomes part of that one, unless it is marked `separate`. A `separate` kernel is
compiled and cached on its own, the first time that play reaches it, and is called by address:
so hold'em never waits for badugi to compile.

Kernels release the GIL. They have no bounds checks (NUMBA_BOUNDSCHECK=1 turns those on), and no
negative indexes. A global is a constant: it keeps the value that it had at the kernel's first use.
"""

import atexit
import ctypes
import functools
import hashlib
import inspect
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, TypeVar, cast, get_type_hints, overload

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
from numba.extending import overload as numba_overload

from arena.jit import cache
from arena.jit.compiler import InlinedLibrary, LinkedLibrary, VectorLibrary, compile_function
from arena.jit.dependencies import compiled_forms, dependencies, describe
from arena.jit.intrinsics import call_address, numba_type
from arena.jit.progress import count_functions, showing_progress

F = TypeVar("F", bound=Callable[..., Any])

WORD = ir.IntType(64)


def _copy(function: Any, name: str) -> Callable[..., Any]:
    """Return a copy of a function under a new name, with its globals as they are now."""
    scope = dict(function.__globals__)
    copy = FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
    copy.__qualname__, copy.__module__ = name, function.__module__
    return copy


class Contents(NamedTuple):
    """A hash of one function's own code and constants, and the kernels that it calls."""

    digest: bytes
    callees: list["Kernel"]

    @classmethod
    def of(cls, values: list[Any]) -> "Contents":
        digest = hashlib.sha256()
        for value in values:
            digest.update(b"kernel" if isinstance(value, Kernel) else describe(value))
            digest.update(b"\0")
        return cls(digest.digest(), [value for value in values if isinstance(value, Kernel)])

    def key(self) -> str:
        """Return the cache's key. Of a separate callee, only the way to call it is built in."""
        digest = hashlib.sha256(cache.compiler_key() + self.digest)
        waiting = list(self.callees)
        numbers: dict[Kernel, int] = {}
        while waiting:
            callee = waiting.pop()
            if callee not in numbers:
                numbers[callee] = len(numbers)
                if callee.separate:
                    digest.update(f"{callee.symbol}{callee.interface}".encode())
                else:
                    digest.update(callee.contents.digest)
                    waiting += callee.contents.callees
            digest.update(b"%d," % numbers[callee])
        return digest.hexdigest()


def compile_whole(
    function: Callable[..., Any], signature: Any, key: str, save: bool = True, **flags: Any
) -> Any:
    """Return a function as machine code, from the cache if it is there under `key`."""
    name = f"{function.__module__}.{function.__qualname__}"
    with global_compiler_lock:
        started = time.perf_counter()
        compiled = cache.load(name, key)
        if compiled is None:
            library = VectorLibrary if flags.get("fastmath") else LinkedLibrary
            # Machine code is found by its name, which two bots may share.
            unique = _copy(function, f"{function.__qualname__}_{key[:16]}")
            with showing_progress(function.__name__):
                compiled = compile_function(unique, signature, library, release_gil=True, **flags)
            if save:
                cache.save(name, key, compiled)
        Kernel.seconds_loading += time.perf_counter() - started
        return compiled


def address_of(compiled: Any) -> int:
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def dispatcher_for(function: Callable[..., Any], compiled: Any) -> Callable[..., Any]:
    """Wrap compiled code as a Python function that checks the types of its arguments."""
    dispatcher = numba.njit(function)
    dispatcher.add_overload(compiled)
    dispatcher.disable_compile()
    return cast(Callable[..., Any], dispatcher)


class Kernel:
    """A function that is compiled on first use, as a part of its callers or as a whole."""

    seconds_loading = 0.0  # spent so far in this process, compiling or reading the cache

    def __init__(self, function: Callable[..., Any], separate: bool, **flags: Any) -> None:
        self.function, self.separate, self.flags = function, separate, flags
        self.name = f"{function.__module__}.{function.__qualname__}"
        if separate:
            self.slot = ctypes.c_int64()  # holds its address, once it has one
            namesakes = sum(other.name == self.name for other in _by_slot.values())
            self.symbol = f"{self.name}.{namesakes}"
            llvm.add_symbol(self.symbol, ctypes.addressof(self.slot))
            _by_slot[ctypes.addressof(self.slot)] = self

    @functools.cached_property
    def typed(self) -> dict[str, Any]:
        """The compiler's type for each argument, and for "return"."""
        hints, code = get_type_hints(self.function, include_extras=True), self.function.__code__
        names = [*code.co_varnames[: code.co_argcount], "return"]
        if missing := [name for name in names if name not in hints]:
            raise TypeError(f"the kernel {self.name} needs annotations for: {', '.join(missing)}")
        return {name: numba_type(hints[name]) for name in names}

    @functools.cached_property
    def signature(self) -> Any:
        *arguments, result = self.typed.values()
        return result(*arguments).replace(pysig=inspect.signature(self.function))

    @functools.cached_property
    def interface(self) -> str:
        """All that a caller needs to know, as text."""
        names = {name: kind.name for name, kind in self.typed.items()}
        return repr((names, self.function.__defaults__))

    @functools.cached_property
    def frozen(self) -> Callable[..., Any]:
        """The function with fixed globals, so that its key and its code agree."""
        return _copy(self.function, self.function.__qualname__)

    @functools.cached_property
    def contents(self) -> Contents:
        return Contents.of([*dependencies(self.frozen), self.interface, repr(self.flags)])

    @functools.cached_property
    def key(self) -> str:
        return self.contents.key()

    @functools.cached_property
    def part(self) -> Any:
        flags = {"no_compile": True, "no_cpython_wrapper": True, **self.flags}
        return compile_function(self.frozen, self.signature, InlinedLibrary, **flags)

    @functools.cached_property
    def whole(self) -> Any:
        compiled = compile_whole(self.frozen, self.signature, self.key, **self.flags)
        loaded_kernels.append(self)
        return compiled

    @functools.cached_property
    def dispatcher(self) -> Callable[..., Any]:
        return dispatcher_for(self.function, self.whole)

    def accepts(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
        try:
            given = self.signature.pysig.bind(*arguments, **keywords).arguments
        except TypeError:
            return False
        convert = cpu_target.typing_context.can_convert
        return all(convert(kind, self.typed[name]) is not None for name, kind in given.items())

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
        compiled_forms[name] = kernel = self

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
        """Call it without checking types. Any array of enough bytes passes for a record."""
        try:
            return self.whole.entry_point(*arguments)
        finally:
            if _failures:
                raise _failures.pop()


def _external_word(builder: Any, symbol: str) -> Any:
    return builder.module.globals.get(symbol) or ir.GlobalVariable(builder.module, WORD, symbol)


loaded_kernels: list[Kernel] = []  # those that this process has as wholes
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
    """Compile a kernel now, rather than when it is first called. Returns its machine code."""
    return compiled_forms[function].whole


@contextmanager
def compiling_meanwhile(function: Callable[..., Any]) -> Iterator[None]:
    """Have another process compile a kernel into the cache, while this one runs the block.

    Numba compiles one function at a time, so threads would not help. If the process fails, the
    kernel is simply compiled here when it is needed.
    """
    wanted, process = compiled_forms[function], None
    is_ready = wanted in loaded_kernels or cache.find(wanted.name, wanted.key)
    if not is_ready and cache.folders()[1]:
        module, name = function.__module__, function.__name__
        script = f"import {__name__} as jit, {module} as home; jit.prepare(home.{name})"
        with suppress(OSError):
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", script],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
    if process is None:
        yield
        return
    atexit.register(process.kill)  # Ctrl-C abandons this thread
    try:
        yield
        with showing_progress(function.__name__):
            while process.poll() is None:
                time.sleep(0.05)
                count_functions(0)
    finally:
        process.kill()
        process.wait()


def unchecked(function: F) -> F:
    """Return a kernel that skips the check of types, which takes microseconds for records."""
    return cast(F, compiled_forms[function].unchecked)


def load_with_callees(kernels: Iterable[Kernel], other_code: bytes) -> dict[str, bytes]:
    """Load kernels, and all that they or `other_code` call by address. Returns their files."""

    def called_by(code: bytes) -> list[Kernel]:
        return [callee for callee in _by_slot.values() if callee.symbol.encode() in code]

    waiting = [*kernels, *called_by(other_code)]
    files: dict[str, bytes] = {}
    while waiting:
        loading = waiting.pop()
        _ = loading.dispatcher
        path = cache.find(loading.name, loading.key)
        if path and path.name not in files:
            files[path.name] = path.read_bytes()
            waiting += called_by(files[path.name])
    return files


def accept_text(function: Any, target: Any, parse: Any, sources: Iterable[Path]) -> None:
    """Make compiled calls of `function(view, hands)` run the kernel `target`. A constant string is
    turned into an array while compiling, by `parse`, whose code and data are in `sources`."""
    compiled_forms[function] = (
        target,
        hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest(),
    )

    @numba_overload(function, prefer_literal=True, strict=False)  # type: ignore[untyped-decorator]
    def choose(view: Any, hands: Any) -> Callable[..., Any] | None:
        if isinstance(hands, types.StringLiteral):
            parsed = parse(hands.literal_value)
            return lambda view, hands: target(view, parsed)
        if isinstance(hands, types.Array):
            return lambda view, hands: target(view, hands[:])
        return None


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

    separate: call it by address, and compile it only if play reaches it.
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
        return call

    return decorate if function is None else decorate(function)
