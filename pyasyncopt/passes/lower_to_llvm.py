"""`-lower-to-llvm`: the whole chain for a CPU. It leaves only ops of `llvm`, or fails at an op that it cannot lower."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.casts import CAST, reconcile_inside
from pyasyncopt.conversion.driver import convert
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.conversion.target import Target
from pyasyncopt.dialects import arith, async_, func, memref
from pyasyncopt.dialects.arith.expansion.narrow_floats import NARROW_CASTS
from pyasyncopt.dialects.common.functions import function_type
from pyasyncopt.dialects.llvm.lowering import TO_LLVM, convert_to_llvm
from pyasyncopt.dialects.llvm.lowering.type_converter import llvm_types
from pyasyncopt.dialects.memref.expansion import EXPANSIONS
from pyasyncopt.dialects.memref.lowering.allocation import inline_scope
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import is_tensor
from pyasyncopt.passes.context import PassContext

_DEVICE_DIALECTS: Final = ("gpu", "nvgpu", "nvvm", "xegpu")
_FLOAT_CASTS: Final = [arith.EXTF, arith.TRUNCF, arith.SCALING_EXTF, arith.SCALING_TRUNCF]
_EXPANDED: Final = [memref.SUBVIEW, memref.EXPAND_SHAPE, memref.COLLAPSE_SHAPE, memref.REALLOC, memref.ALLOCA_SCOPE]


def run(module: Operation, context: PassContext) -> None:
    chain = _Chain(module, context)
    chain.refuse_device_code()
    chain.run("linalg", "convert-linalg-to-loops")
    chain.run("vector", "convert-vector-to-scf")
    chain.expand_complex()
    chain.expand_math()
    chain.expand_narrow_floats()
    chain.expand_memrefs()
    chain.run("affine", "lower-affine")
    chain.lower_async()
    chain.run("scf", "convert-scf-to-cf")
    chain.run("vector", "convert-vector-to-llvm{force-32bit-vector-indices=false}")
    # A fold may leave a constant of `arith` behind, which the next round takes.
    convert_to_llvm(module, TO_LLVM, {})
    reconcile_inside(module)
    if _leftovers(module):
        convert_to_llvm(module, TO_LLVM, {})
        reconcile_inside(module)
    _refuse_leftovers(module)


class _Chain:
    """Skips the steps that would find nothing to do."""

    def __init__(self, module: Operation, context: PassContext) -> None:
        self._module = module
        self._context = context
        self._kinds: set[OpDef] = set()
        self._survey()

    def _survey(self) -> None:
        self._kinds = {op.definition for op in self._module.walk()}

    def _has(self, dialect: str) -> bool:
        return any(_dialect_of(kind) == dialect for kind in self._kinds)

    def run(self, dialect: str, name: str) -> None:
        if self._has(dialect):
            self._context.run_pipeline(name, self._module)
            self._survey()

    def refuse_device_code(self) -> None:
        if any(map(self._has, _DEVICE_DIALECTS)):
            op = next(op for op in self._module.walk() if _dialect_of(op.definition) in _DEVICE_DIALECTS)
            raise _cannot_lower(op).note(op.location, "-lower-to-llvm is for CPU code; mlir-opt compiles device code")

    def expand_complex(self) -> None:
        if self._has("complex"):
            from pyasyncopt.dialects.complex.lowering import expand_formulas

            expand_formulas(self._module)
            self._survey()

    def expand_math(self) -> None:
        if self._has("math"):
            # Imported here, as they bring the dialect with them.
            from pyasyncopt.dialects.math.expansion import expand_all_but_intrinsics

            expand_all_but_intrinsics(self._module)
            self._survey()

    def expand_narrow_floats(self) -> None:
        if self._kinds.intersection(_FLOAT_CASTS):
            convert(self._module, Target(unknown=_FLOAT_CASTS, others=True), NARROW_CASTS)

    def expand_memrefs(self) -> None:
        """Scopes go before the async passes, as a coroutine cannot suspend inside one."""
        if self._kinds.intersection(_EXPANDED):
            scopes = Patterns()
            scopes.add(memref.ALLOCA_SCOPE, inline_scope)
            target = Target(unknown=_EXPANDED, others=True)
            convert(self._module, target, Patterns(EXPANSIONS, scopes))
            self._survey()

    def lower_async(self) -> None:
        """A program that is at the runtime's level, and counts its references already, is left to do so."""
        if not self._has("async") and not _mentions_async_types(self._module):
            return
        is_counted = async_.RUNTIME_DROP_REF in self._kinds and not self._kinds & {async_.EXECUTE, async_.FUNC}
        self.run("async", "async-func-to-async-runtime")
        self.run("async", "async-to-async-runtime")
        if not is_counted:
            self._context.run_pipeline("async-runtime-ref-counting", self._module)
            self._context.run_pipeline("async-runtime-ref-counting-opt", self._module)
        from pyasyncopt.dialects.async_.lowering import lower_runtime_ops

        lower_runtime_ops(self._module, is_whole_program=True)
        self._survey()


def _dialect_of(kind: OpDef) -> str:
    return kind.name.partition(".")[0]


def _mentions_async_types(module: Operation) -> bool:
    signatures = [function_type(op) for op in module.walk() if op.definition is func.FUNC]
    return any(async_.is_ref_counted(type) for each in signatures for type in each.inputs + each.results)


def _leftovers(module: Operation) -> list[Operation]:
    return [
        op for op in module.walk() if _dialect_of(op.definition) != "llvm" and op.definition is not module.definition
    ]


def _cannot_lower(op: Operation) -> DiagnosticError:
    return op.error("cannot be lowered to the llvm dialect")


def _refuse_leftovers(module: Operation) -> None:
    """A cast is only the sign of another op that is left, if there is one."""
    left = _leftovers(module)
    if not left:
        return
    op = next((op for op in left if op.definition is not CAST), left[0])
    error, converter = _cannot_lower(op), llvm_types(module, {})
    types = op.operand_types + op.result_types
    if op.definition is func.FUNC:
        types = function_type(op).inputs + function_type(op).results
    for type in types:
        if converter.convert(type) is None:
            advice = ": bufferize it with mlir-opt first" if is_tensor(type) else ""
            raise error.note(op.location, f"'{type}' has no LLVM type{advice}")
    raise error
