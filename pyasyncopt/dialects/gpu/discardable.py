"""Checks the `gpu.*` attributes of other ops, and so the launches in a container module.

This runs before any of those ops is verified, so it takes nothing about them for granted.
"""

from __future__ import annotations

from pyasyncopt.dialects.gpu.launch_func import CONTAINER_MODULE, LAUNCH_FUNC
from pyasyncopt.dialects.gpu.modules import BINARY, FUNC, KERNEL, MODULE, SIZE_HINTS, is_kernel
from pyasyncopt.ir.attributes import UNIT, DenseArrayAttr, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.definition import SEGMENT_SIZES
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables, may_be_symbol_table
from pyasyncopt.ir.traits import FOREIGN, FUNCTION
from pyasyncopt.ir.types import I32, FunctionType


def verify_attribute(op: Operation, name: str, attribute: Attribute) -> None:
    if name.removeprefix("gpu.") in SIZE_HINTS:
        if not isinstance(attribute, DenseArrayAttr) or attribute.element is not I32:
            raise op.error(f"{name} must be a dense i32 array")
        if len(attribute.values) != 3:
            raise op.error(f"{name} must contain exactly 3 elements")
    elif name == CONTAINER_MODULE and attribute is UNIT:
        if op.name != "builtin.module":
            raise op.plain_error(f"expected '{CONTAINER_MODULE}' attribute to be attached to 'builtin.module'")
        tables = SymbolTables()
        # As in mlir-opt, only the launches directly in a function are looked at.
        for function in _children(op):
            for launch in _children(function):
                reference = launch.attributes.get("kernel") if launch.definition is LAUNCH_FUNC else None
                if isinstance(reference, SymbolRefAttr):
                    _verify_launch(launch, reference, op, tables)


def _children(op: Operation) -> list[Operation]:
    return [child for region in op.regions for block in region.blocks for child in block.ops]


def _verify_launch(launch: Operation, reference: SymbolRefAttr, host: Operation, tables: SymbolTables) -> None:
    kernel = container = tables.symbols(host).get(reference.root)
    if container is None:
        raise launch.error(f"kernel container '{reference.root}' is undefined")
    if container.definition is BINARY or container.has(FOREIGN):
        return
    if container.definition is not MODULE:
        raise launch.error(f"kernel module '{reference.root}' is undefined")
    for name in reference.path[1:]:
        is_table = kernel is not None and bool(kernel.regions) and may_be_symbol_table(kernel)
        kernel = tables.symbols(kernel).get(name) if kernel is not None and is_table else None
    if kernel is None:
        raise launch.error(f"kernel function '{reference}' is undefined")
    if not kernel.has(FUNCTION | FOREIGN):
        error = launch.error(f"referenced kernel '{reference}' is not a function")
        raise error.note(kernel.location, "see the kernel definition here")
    if not is_kernel(kernel):
        raise launch.error(f"kernel function is missing the '{KERNEL}' attribute")
    if kernel.definition is FUNC:  # any other may be lowered already, and so have other types
        _verify_operands(launch, kernel.attributes.get("function_type"))


def _verify_operands(launch: Operation, signature: Attribute | None) -> None:
    sizes = launch.integers(SEGMENT_SIZES)
    if min(sizes) < 0 or sum(sizes) != len(launch.operands):
        return
    if not isinstance(signature, TypeAttr) or not isinstance(signature.value, FunctionType):
        return
    operands, inputs = launch.group("kernelOperands"), signature.value.inputs
    if len(operands) != len(inputs):
        raise launch.error(f"got {len(operands)} kernel operands but expected {len(inputs)}")
    for index, operand in enumerate(operands):
        if operand.type is not inputs[index]:
            raise launch.error(f"type of function argument {index} does not match")
