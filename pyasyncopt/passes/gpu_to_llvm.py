"""`-gpu-to-llvm`: turns the host's GPU ops into calls of LLVM's GPU runtime, and the code around them into `llvm`.

The calls order the device's work exactly as the tokens did, and destroy each stream and event once.
"""

from __future__ import annotations

from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import async_, gpu
from pyasyncopt.dialects.gpu.lowering.host import HOST
from pyasyncopt.dialects.gpu.lowering.library import declare_called
from pyasyncopt.dialects.gpu.lowering.sparse import SPARSE
from pyasyncopt.dialects.gpu.lowering.tokens import lower_tokens
from pyasyncopt.dialects.gpu.tokens import takes_dependencies, token_of
from pyasyncopt.dialects.llvm.lowering import TO_LLVM, convert_to_llvm
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.passes.context import PassContext
from pyasyncopt.rewrite.greedy import GreedyConfig, Pattern, rewrite_greedily


def run(op: Operation, context: PassContext) -> None:
    names = {inner.name for inner in op.walk()}
    rewrite_greedily(op, GreedyConfig(top_down=False, region_simplify="aggressive", patterns=_first_patterns(names)))
    lower_tokens(op)
    options = {**context.options, "use-bare-ptr-memref-call-conv": context.text("use-bare-pointers-for-host")}
    convert_to_llvm(op, Patterns(HOST, SPARSE, TO_LLVM), options)
    for left in op.walk():
        if takes_dependencies(left) and token_of(left) is not None:
            raise left.error("cannot be lowered to LLVM's GPU runtime").note(left.location, _advice(left))
    declare_called(op)
    if async_.EXECUTE.name in names:
        from pyasyncopt.dialects.async_.lowering.payloads import lower_payloads

        lower_payloads(op, options)


def _first_patterns(names: set[str]) -> dict[OpDef, list[Pattern]]:
    """The few that mlir-opt applies while it folds."""
    if not any(name.startswith("vector.") for name in names):
        return {}
    from pyasyncopt.dialects.vector.lowering import AROUND_KERNELS

    return AROUND_KERNELS


def _advice(op: Operation) -> str:
    if op.definition is gpu.LAUNCH:
        return "run -gpu-kernel-outlining first"
    if op.definition is gpu.MEMSET:
        return "it fills only contiguous memrefs of 16-bit or 32-bit numbers"
    return "it takes only contiguous memrefs, in numbered memory spaces, of types that LLVM has"
