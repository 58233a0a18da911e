"""`-gpu-launch-sink-index-computations`: copies cheap ops into each `gpu.launch`, so that it captures fewer values."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith, gpu, memref
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import CONSTANT
from pyasyncopt.passes.context import PassContext

_INDEX_COMPUTATIONS: Final = (memref.DIM, arith.SELECT, arith.CMPI)


def run(op: Operation, context: PassContext) -> None:
    for launch in op.walk(post_order=True):
        if launch.definition is gpu.LAUNCH:
            _sink_into(launch)


def _sink_into(launch: Operation) -> None:
    region = launch.regions[0]
    users = region.walk()
    builder = Builder.at_start(launch.body, launch.location)
    copies: dict[Value, Value] = {}
    for op in _worth_sinking(region.captured_values()):
        builder.clone(op, copies)
    for user in users:
        for index, operand in enumerate(user.operands):
            if operand in copies:
                user.set_operand(index, copies[operand])


def _worth_sinking(captured: list[Value]) -> list[Operation]:
    """The index computations behind `captured` that need only captured values and one another, operands first."""
    available = set(captured)
    sunk: list[Operation] = []
    visited: set[Operation] = set()
    for value in captured:
        stack = [value.op] if value.op is not None and _is_candidate(value.op, visited) else []
        while stack:
            op = stack[-1]
            visited.add(op)
            for operand in op.operands:
                if operand.op is not None and _is_candidate(operand.op, visited):
                    stack.append(operand.op)
                    break
                if operand not in available:
                    stack.pop()
                    break
            else:
                sunk.append(stack.pop())
                available.update(op.results)
    return sunk


def _is_candidate(op: Operation, visited: set[Operation]) -> bool:
    return op not in visited and (op.has(CONSTANT) or op.definition in _INDEX_COMPUTATIONS)
