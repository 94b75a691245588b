"""Driving Numba's compiler, with its own steps replaced where that was measured to pay."""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import compiler, config, lowering, typed_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target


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
class _KernelLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "kernel_lowering"
    lowering_class = _Lower


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    lowering_pass: type = _KernelLowering

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (self.lowering_pass if step is typed_passes.NativeLowering else step, name)
            for step, name in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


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
    return compiler.compile_extra(
        typing, target, function, arguments, result, flags, {}, library, pipeline
    )
