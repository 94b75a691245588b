"""Copying a bot's function with all that it uses, as things stand now.

Numba compiles a function once, and keeps the values that its globals had then. A copy is new to
Numba, so it is compiled with today's values. It also pickles whole, so a worker gets those values
rather than the ones that importing a module would give.
"""

from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.typing.templates import builtin_registry
from numba.experimental.jitclass.base import JitClassType
from numba.extending import is_jitted

from arena.jit.dependencies import LIBRARIES, compiled_forms, globals_of, names_in, package_of


def is_users(value: Any) -> bool:
    """Return whether a value is a function or a module of neither the arena nor a library."""
    if not isinstance(value, FunctionType | ModuleType) or value in compiled_forms:
        return False
    return package_of(value) != "arena" and package_of(value) not in LIBRARIES


def extension_code(value: Any) -> list[Any]:
    """Return the functions behind a value that Numba compiles by itself, and that cannot be copied.

    That is a user's `jitclass`, `overload`, `vectorize`, `cfunc`, or `njit` with a signature.
    """
    if isinstance(value, JitClassType):
        kind = value.class_type
        accessors = [each for pair in kind.jit_props.values() for each in pair.values()]
        return [*kind.jit_methods.values(), *kind.jit_static_methods.values(), *accessors]
    if is_jitted(value):
        return [] if value._can_compile else [value.py_func]
    if type(value).__module__.startswith("numba."):
        inner = getattr(getattr(value, "_dispatcher", None), "py_func", None)
        return list(filter(is_users, (inner, getattr(value, "_pyfunc", None))))
    if not is_users(value):
        return []
    kinds = [kind for known, kind in builtin_registry.globals if known is value]
    bodies = [getattr(each, "_overload_func", None) for kind in kinds for each in kind.templates]
    return list(filter(is_users, bodies))


class ModuleCopy(ModuleType):
    """The part of a user's module that one function reads."""

    def __reduce__(self) -> tuple[Any, ...]:
        return ModuleCopy, (self.__name__,), vars(self)


class Snapshot:
    """Makes the copies. `jit_options` are added to those of a user's `numba.njit` functions."""

    def __init__(self, **jit_options: Any) -> None:
        self.jit_options = jit_options
        self.copies: dict[Any, Any] = {}
        self.plain_functions: list[FunctionType] = []

    def of(self, function: Any) -> Callable[..., Any]:
        """Return the copy of a function, or of a function that `numba.njit` has wrapped."""
        if function in self.copies:
            return self.copies[function]  # type: ignore[no-any-return]
        plain = function.py_func if is_jitted(function) else function
        code, names = plain.__code__, names_in(plain.__code__)
        cells = tuple(CellType() for _ in code.co_freevars)
        copy = FunctionType(code, {"__name__": plain.__module__}, plain.__name__, None, cells)
        copy.__qualname__, copy.__module__ = plain.__qualname__, plain.__module__
        copy.__defaults__, copy.__kwdefaults__ = plain.__defaults__, plain.__kwdefaults__
        # The copy is listed before it is filled in, since a function may refer to itself.
        if plain is function:
            self.copies[function] = copy
            self.plain_functions.append(copy)
        else:
            options = function.targetoptions | self.jit_options
            self.copies[function] = numba.jit(locals=function.locals, **options)(copy)
        for cell, original in zip(cells, plain.__closure__ or (), strict=True):
            cell.cell_contents = self._value(original.cell_contents, names)
        for name, value in globals_of(plain).items():
            copy.__globals__[name] = self._value(value, names)
        return self.copies[function]  # type: ignore[no-any-return]

    def _value(self, value: Any, names: tuple[str, ...]) -> Any:
        if isinstance(value, np.ndarray):  # a large one is built in by its address
            if id(value) not in self.copies:
                self.copies[id(value)] = value.copy("K")
            return self.copies[id(value)]
        if isinstance(value, tuple):
            items = [self._value(item, names) for item in value]
            changed = any(new is not old for new, old in zip(items, value, strict=True))
            return tuple.__new__(type(value), items) if changed else value
        if isinstance(value, ModuleType):
            return self._module(value, names) if is_users(value) else value
        if is_users(value.py_func if is_jitted(value) else value) and not extension_code(value):
            return self.of(value)
        return value

    def _module(self, module: ModuleType, names: tuple[str, ...]) -> Any:
        if (module, names) not in self.copies:
            copy = self.copies[module, names] = ModuleCopy(module.__name__)
            for name in names:
                if hasattr(module, name):
                    setattr(copy, name, self._value(getattr(module, name), names))
        return self.copies[module, names]
