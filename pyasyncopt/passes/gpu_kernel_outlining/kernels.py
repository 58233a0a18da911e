"""Makes a kernel out of the body of a `gpu.launch`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import gpu
from pyasyncopt.ir.attributes import UNIT, IntegerAttr, StringAttr, TypeAttr, i32_array, wrap_integer
from pyasyncopt.ir.builder import Builder, make_op
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.symbols import SYMBOL_NAME
from pyasyncopt.ir.types import I32, I64, FunctionType

# What gives each three arguments of the launch's body, in their order.
_INDEX_OPS: Final = (gpu.BLOCK_ID, gpu.THREAD_ID, gpu.GRID_DIM, gpu.BLOCK_DIM, gpu.CLUSTER_ID, gpu.CLUSTER_DIM)


def extract_kernel(launch: Operation, name: str, captured: list[Value]) -> Operation:
    """A detached kernel that takes the `captured` values. The body of `launch` moves into it."""
    kernel = make_op(gpu.FUNC, launch.location, [], [], _kernel_attributes(launch, name, captured))
    body = launch.body
    parameters = captured + gpu.workgroup_attributions(launch) + gpu.private_attributions(launch)
    entry = kernel.regions[0].add_block(types_of(parameters), launch.location)
    replacements = dict(zip(parameters, entry.arguments, strict=True))
    builder = Builder.at_end(entry, launch.location)
    for index, argument in enumerate(body.arguments[: gpu.leading_argument_count(launch)]):
        dimension = gpu.DIMENSION.get("xyz"[index % 3])
        replacements[argument] = builder.create(_INDEX_OPS[index // 3], [], None, {"dimension": dimension}).result
    for value, replacement in replacements.items():
        replacement.name = value.name

    entry.take_ops(body)
    body.detach()
    kernel.regions[0].take_blocks(launch.regions[0])
    for op in kernel.regions[0].walk():
        for index, operand in enumerate(op.operands):
            if operand in replacements:
                op.set_operand(index, replacements[operand])
        if op.definition is gpu.TERMINATOR:
            Builder.ahead_of(op).create(gpu.RETURN, [])
            op.erase()
    return kernel


def _kernel_attributes(launch: Operation, name: str, captured: list[Value]) -> dict[str, Attribute]:
    attributes: dict[str, Attribute] = {
        SYMBOL_NAME: StringAttr.get(name),
        "function_type": TypeAttr.get(FunctionType.get(types_of(captured), [])),
        gpu.KERNEL: UNIT,
        gpu.WORKGROUP_COUNT: IntegerAttr.get(I64, len(gpu.workgroup_attributions(launch))),
    }
    for hint, sizes in (("known_block_size", gpu.block_size(launch)), ("known_grid_size", gpu.grid_size(launch))):
        constants = [size.constant_int for size in sizes]
        known = [wrap_integer(I32, size) for size in constants if size is not None and 0 <= size < 1 << 32]
        if len(known) == len(sizes):
            attributes[hint] = i32_array(known)
    return attributes
