"""`gpu.launch_func`, which runs a kernel of a `gpu.module` on a grid."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.gpu.launch import cluster_size, size_operands, verify_cluster_size
from pyasyncopt.dialects.gpu.tokens import async_op, dependencies
from pyasyncopt.ir.attributes import UNIT
from pyasyncopt.ir.constraints import ANY_TYPE, I32_TYPE, I64_TYPE, INDEX_TYPE, SYMBOL_REF_ATTR, any_of
from pyasyncopt.ir.declarations import Optional, Variadic
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.rules import all_types_match
from pyasyncopt.ir.types import INDEX
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import Operand, OpState

CONTAINER_MODULE: Final = "gpu.container_module"


def _parse_size_type(parser: Parser, state: OpState, cluster_x: Operand | None) -> tuple[Type | None, ...]:
    type = parser.type() if parser.accept(":") else INDEX
    return (type, None, None, None) if cluster_x is None else (type, type, type, type)


def _print_size_type(printer: Printer, op: Operation, type: Type, *cluster: object) -> None:
    if type is not INDEX:
        printer.write(": ")
        printer.type(type)


# kernel-operands ::= (`args` `(` (ssa-use `:` type),* `)`)?
def _parse_kernel_operands(parser: Parser, state: OpState) -> tuple[list[Operand], list[Type]]:
    operands: list[Operand] = []
    types: list[Type] = []
    more = parser.accept("args") and parser.open_list("(", " in argument list")
    while more:
        operands.append(parser.operand())
        types.append(parser.colon_type())
        more = parser.continue_list(")", " in argument list")
    return operands, types


def _print_kernel_operands(printer: Printer, op: Operation, operands: list[Value], types: list[Type]) -> None:
    for index, operand in enumerate(operands):
        printer.write(f"{', ' if index else 'args('}{operand.label} : ")
        printer.type(operand.type)
    if operands:
        printer.write(")")


define_directive("LaunchSizeType", _parse_size_type, _print_size_type)
define_directive("KernelOperands", _parse_kernel_operands, _print_kernel_operands)

LAUNCH_FUNC: Final = async_op(
    "launch_func",
    "Runs a kernel function in each thread of a grid",
    """(`<` $asyncObject^ `:` type($asyncObject) `>`)? $kernel
    (`clusters` `in` ` ` `(` $clusterSizeX^ `,` $clusterSizeY `,` $clusterSizeZ `)`)?
    `blocks` `in` ` ` `(` $gridSizeX `,` $gridSizeY `,` $gridSizeZ `)`
    `threads` `in` ` ` `(` $blockSizeX `,` $blockSizeY `,` $blockSizeZ `)`
    custom<LaunchSizeType>(type($gridSizeX), ref($clusterSizeX),
                           type($clusterSizeX), type($clusterSizeY), type($clusterSizeZ))
    (`dynamic_shared_memory_size` $dynamicSharedMemorySize^)?
    custom<KernelOperands>($kernelOperands, type($kernelOperands)) attr-dict""",
    operands={
        **size_operands(any_of([INDEX_TYPE, I32_TYPE, I64_TYPE])),
        "kernelOperands": Variadic(ANY_TYPE),
        "asyncObject": Optional(ANY_TYPE),
    },
    properties={"kernel": SYMBOL_REF_ATTR},
    rules=[all_types_match("gridSizeX", "gridSizeY", "gridSizeZ", "blockSizeX", "blockSizeY", "blockSizeZ")],
)


@LAUNCH_FUNC.verifier
def verify_launch_func(op: Operation) -> None:
    module = op.parent_op
    while module is not None and module.name != "builtin.module":
        module = module.parent_op
    if module is None:
        raise op.error("expected to belong to a module")
    if module.attributes.get(CONTAINER_MODULE) is not UNIT:
        raise op.error(f"expected the closest surrounding module to have the '{CONTAINER_MODULE}' attribute")
    verify_cluster_size(op)
    if len({size.type for size in cluster_size(op)}) > 1:
        raise op.error("expects types of the cluster dimensions must be the same")
    if op.group("asyncObject") and dependencies(op):
        raise op.error("cannot be ordered both by async dependencies and by a stream")
