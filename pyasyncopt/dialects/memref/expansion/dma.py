"""A DMA as a loop that copies where it starts, so that nothing is left to wait for."""

from __future__ import annotations

from typing import Final

from pyasyncopt.conversion.converter import Converter
from pyasyncopt.conversion.patterns import Patterns
from pyasyncopt.dialects import arith, async_, memref
from pyasyncopt.dialects.arith.building import binary
from pyasyncopt.dialects.common.transfers import stride_is_the_sources
from pyasyncopt.dialects.memref.dma import dma_operands
from pyasyncopt.dialects.memref.expansion.metadata import memory_from
from pyasyncopt.dialects.memref.layout import is_strided, ranked_type
from pyasyncopt.dialects.scf.builders import for_loop
from pyasyncopt.ir.operation import Operation, Value

TO_COPIES: Final = Patterns()


@TO_COPIES.converts(memref.DMA_START)
def _start(op: Operation, operands: list[Value], converter: Converter) -> bool:
    (source, *start), (target, *end), count, _, strided = dma_operands(op)
    if not is_strided(source.type) or not is_strided(target.type):
        return False
    if ranked_type(source).element is not ranked_type(target).element:
        return False
    origin, destination = memory_from(converter, source, start), memory_from(converter, target, end)
    body = for_loop(converter, arith.constant_index(converter, 0), count, arith.constant_index(converter, 1)).body
    converter.move_before(body.terminator)
    dense = spread = body.arguments[0]
    if strided:
        stride, chunk = strided
        chunk_start = binary(converter, arith.MULI, binary(converter, arith.DIVUI, dense, chunk), stride)
        spread = binary(converter, arith.ADDI, chunk_start, binary(converter, arith.REMUI, dense, chunk))
    read_at, write_at = (spread, dense) if stride_is_the_sources(source, target) else (dense, spread)
    element = converter.create(memref.LOAD, [origin, [read_at]]).result
    converter.create(memref.STORE, [element, destination, [write_at]])
    return converter.erase(op)


@TO_COPIES.converts(memref.DMA_WAIT)
def _wait(op: Operation, operands: list[Value], converter: Converter) -> bool:
    return converter.erase(op)


def waits_between_tasks(root: Operation) -> list[Operation]:
    """The waits whose transfer another task may start. They order the two, and so cannot be dropped."""
    waits = [op for op in root.walk() if op.definition is memref.DMA_WAIT]
    shared = {tag for tag in {wait.value("tagMemRef") for wait in waits} if not _stays_in_one_task(tag)}
    return [wait for wait in waits if wait.value("tagMemRef") in shared]


def _stays_in_one_task(tag: Value) -> bool:
    if tag.op is None or tag.op.definition not in (memref.ALLOC, memref.ALLOCA):
        return False
    users = [user for user in tag.users() if user.definition is not memref.DEALLOC]
    is_only_a_tag = all(user.definition in (memref.DMA_START, memref.DMA_WAIT) for user in users)
    return is_only_a_tag and len({_task_of(user) for user in users}) == 1


def _task_of(op: Operation) -> Operation | None:
    outer = op.parent_op
    while outer is not None and outer.definition is not async_.EXECUTE:
        outer = outer.parent_op
    return outer
