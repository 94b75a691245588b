"""Driving Numba's compiler, with its own steps replaced where that was measured to pay."""

import functools
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import compiler, config, lowering, typed_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target

from arena.jit.progress import count_functions

# Numba spells out its arguments' types at every step, and ours have hundreds of fields.
types.Record.__repr__ = functools.cache(types.Record.__repr__)


class InlinedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A function inside another. Numba would optimise and assemble it again for every caller up
    the chain. Leaving both to the outermost one makes the first run several times shorter."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class LinkedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A function with all its parts, which are made private so that they are inlined freely."""

    # A loop over ten seats is slower when it is unrolled or uses vector instructions.
    vectors = False

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr and not function.is_declaration:
                # Not `internal`: the loader would keep its name, and give this copy, whose calling
                # convention the optimiser may change, to other code that calls the same function.
                function.linkage = llvm.Linkage.private
        tuning = llvm.create_pipeline_tuning_options(speed_level=int(config.OPT))
        tuning.loop_vectorization = tuning.loop_unrolling = self.vectors
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


class VectorLibrary(LinkedLibrary):
    vectors = True


class _Lower(lowering.Lower):  # type: ignore[misc]
    """Kernels never index from the end of an array, so they skip Python's test for that."""

    def _unsigned(self, signature: Any) -> Any:
        array, index, *rest = signature.args
        if isinstance(array, types.Array) and isinstance(index, types.Integer):
            return signature.replace(args=(array, types.uintp, *rest))
        return signature

    def lower_getitem(self, result: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(result, expr, array, index, self._unsigned(signature))

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(array, index, value, self._unsigned(signature))


@register_pass(mutates_CFG=True, analysis_only=False)
class KernelLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "kernel_lowering"
    lowering_class: type = _Lower

    def run_pass(self, state: Any) -> bool:
        count_functions(1)
        if state.library is not None or not state.flags.no_cpython_wrapper:
            return bool(super().run_pass(state))
        # This is a plain function that a bot calls. It becomes a part of the bot, and needs no
        # machine code of its own. Numba finds it by its entry point, so any new built-in will do.
        state.library = InlinedLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        state.flags.no_compile = state.flags.no_cfunc_wrapper = True
        super().run_pass(state)
        state.cr = state.cr._replace(cfunc=object().__sizeof__)
        state.targetctx.insert_user_function(state.cr.cfunc, state.cr.fndesc, [state.library])
        return True


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    lowering_pass: type = KernelLowering

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (self.lowering_pass if step is typed_passes.NativeLowering else step, name)
            for step, name in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pause the collector, which would search the compiler's many objects again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def compile_function(
    function: Callable[..., Any],
    signature: Any,
    library_class: type,
    pipeline: type = KernelCompiler,
    **options: Any,
) -> Any:
    flags = compiler.Flags()
    flags.no_cfunc_wrapper = True
    flags.error_model = "numpy"
    for name, value in options.items():
        setattr(flags, name, value)
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = library_class(target.codegen(), function.__qualname__)
    library.enable_object_caching()
    arguments, result = signature.args, signature.return_type
    compiled = compiler.compile_extra(
        typing, target, function, arguments, result, flags, {}, library, pipeline
    )
    if not flags.no_compile:  # a part that prints needs its Python constants, as the whole does
        for environment in compiled._find_referenced_environments():
            library.codegen.set_env(environment.env_name, environment)
    return compiled
