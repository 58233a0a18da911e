"""`-lower-to-llvm`: the whole chain for a CPU. It leaves only ops of `llvm`, or fails at an op that it cannot lower.

Each step brings its dialects with it, so it is imported only if it has something to do.
"""

from __future__ import annotations

from typing import Final, final

from pyasyncopt.conversion.casts import reconcile_inside
from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import arith, async_, func, memref
from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.dialects.llvm.lowering import TO_LLVM, convert_to_llvm
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext
from pyasyncopt.passes.lower_to_llvm.leftovers import (
    dialect_of,
    leftovers,
    refusal,
    refuse_device_code,
    refuse_leftovers,
)
from pyasyncopt.passes.lower_to_llvm.stack import lower_scopes, move_unsized_allocas_to_the_heap

_FLOAT_CASTS: Final = [arith.EXTF, arith.TRUNCF, arith.SCALING_EXTF, arith.SCALING_TRUNCF]
_EXPANDED: Final = [memref.SUBVIEW, memref.EXPAND_SHAPE, memref.COLLAPSE_SHAPE, memref.REALLOC]
_DMA: Final = [memref.DMA_START, memref.DMA_WAIT]
_OPTIONS: Final = {"flush-before-abort": "true"}


def run(module: Operation, context: PassContext) -> None:
    refuse_device_code(module)
    chain = _Chain(module, context)
    chain.run("linalg", "convert-linalg-to-loops")
    chain.expand_softmax()
    chain.expand_strided_gathers()
    chain.run("vector", "convert-vector-to-scf")
    chain.expand_complex()
    chain.expand_math()
    chain.expand_narrow_floats()
    chain.expand_memrefs()
    chain.run("affine", "lower-affine")
    chain.expand_dma()
    chain.lower_stack()
    chain.lower_async()
    chain.run("scf", "convert-scf-to-cf")
    chain.run("vector", "convert-vector-to-llvm{force-32bit-vector-indices=false}")
    _convert(module)
    if leftovers(module):  # such as a loop that stood in a region of one block, or that a plugin's pattern made
        chain.survey()
        chain.run("affine", "lower-affine")
        chain.run("scf", "convert-scf-to-cf")
        _convert(module)
    refuse_leftovers(module)


def _convert(module: Operation) -> None:
    convert_to_llvm(module, TO_LLVM, _OPTIONS)
    reconcile_inside(module)


@final
class _Chain:
    def __init__(self, module: Operation, context: PassContext) -> None:
        self._module = module
        self._context = context
        self._kinds: set[OpDef] = set()
        self.survey()

    def survey(self) -> None:
        self._kinds = {op.definition for op in self._module.walk()}

    def _has(self, dialect: str) -> bool:
        return any(dialect_of(kind) == dialect for kind in self._kinds)

    def run(self, dialect: str, name: str) -> None:
        if self._has(dialect):
            self._context.run_pipeline(name, self._module)
            self.survey()

    def expand_softmax(self) -> None:
        if self._has("linalg"):
            from pyasyncopt.dialects.linalg.expansion import EXPANSIONS

            convert(self._module, Target(unknown=["linalg"], others=True), EXPANSIONS)
            self.survey()

    def expand_strided_gathers(self) -> None:
        if self._has("vector"):
            from pyasyncopt.dialects.vector.lowering.strided import scale_strided_indices

            scale_strided_indices(self._module)

    def expand_dma(self) -> None:
        if self._kinds.intersection(_DMA):
            from pyasyncopt.dialects.memref.expansion.dma import TO_COPIES, waits_between_tasks

            for wait in waits_between_tasks(self._module) if self._has("async") else []:
                raise refusal(wait, "its tag may be shared with another task: give each task its own")
            convert(self._module, Target(unknown=_DMA, others=True), TO_COPIES)
            self.survey()

    def expand_complex(self) -> None:
        if self._has("complex"):
            from pyasyncopt.dialects.complex.lowering import expand_formulas

            expand_formulas(self._module)
            self.survey()

    def expand_math(self) -> None:
        if self._has("math"):
            from pyasyncopt.dialects.math.expansion import expand_all_but_intrinsics
            from pyasyncopt.passes.lower_to_llvm.namesakes import rename_namesakes

            rename_namesakes(self._module, self._context)
            expand_all_but_intrinsics(self._module)
            self.survey()

    def expand_narrow_floats(self) -> None:
        if self._kinds.intersection(_FLOAT_CASTS):
            from pyasyncopt.dialects.arith.expansion.narrow_floats import NARROW_CASTS

            convert(self._module, Target(unknown=_FLOAT_CASTS, others=True), NARROW_CASTS)

    def expand_memrefs(self) -> None:
        if self._kinds.intersection(_EXPANDED):
            from pyasyncopt.dialects.memref.expansion import EXPANSIONS

            convert(self._module, Target(unknown=_EXPANDED, others=True), EXPANSIONS)
            self.survey()

    def lower_stack(self) -> None:
        if memref.ALLOCA in self._kinds and self._has("async"):
            move_unsized_allocas_to_the_heap(self._module)
        if memref.ALLOCA_SCOPE in self._kinds:
            lower_scopes(self._module)

    def lower_async(self) -> None:
        """A program that is at the runtime's level, and counts its references already, is left to do so."""
        if not self._has("async") and not _passes_async_types(self._module):
            return
        from pyasyncopt.dialects.async_.lowering import lower_runtime_ops

        is_counted = async_.RUNTIME_DROP_REF in self._kinds and not self._kinds & {async_.EXECUTE, async_.FUNC}
        self.run("async", "async-func-to-async-runtime")
        self.run("async", "async-to-async-runtime")
        if not is_counted:
            self._context.run_pipeline("async-runtime-ref-counting", self._module)
            self._context.run_pipeline("async-runtime-ref-counting-opt", self._module)
        lower_runtime_ops(self._module, is_whole_program=True)
        self.survey()


def _passes_async_types(module: Operation) -> bool:
    signatures = [function_type(op) for op in module.walk() if op.definition is func.FUNC]
    return any(async_.is_ref_counted(type) for each in signatures for type in each.inputs + each.results)
