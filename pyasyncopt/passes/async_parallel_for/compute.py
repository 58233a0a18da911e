"""The function that runs one block of a parallel loop's iterations."""

from __future__ import annotations

from pyasyncopt.dialects import arith, func, scf
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import INDEX
from pyasyncopt.passes.async_parallel_for.loop import Loop, binary


def compute_function(loop: Loop, aligned_loops: int) -> Operation:
    """`(block index, block size, context...)`. Each block must hold the innermost `aligned_loops` whole."""
    name = "parallel_compute_fn_with_aligned_loops" if aligned_loops else "parallel_compute_fn"
    function = loop.add_function(name, [INDEX, INDEX])
    builder: Builder = loop.rewriter
    block_index, block_size, *context = function.body.arguments
    rank = len(loop.steps)
    zero, one = arith.constant_index(builder, 0), arith.constant_index(builder, 1)
    trip_counts = _constants_or(builder, loop.trip_counts, context)
    lower_bounds = _constants_or(builder, loop.lower_bounds, context[rank:])
    steps = _constants_or(builder, loop.steps, context[3 * rank :])

    total = trip_counts[0]
    for count in trip_counts[1:]:
        total = binary(builder, arith.MULI, total, count)
    first_index = binary(builder, arith.MULI, block_index, block_size)
    end_index = binary(builder, arith.MINSI, binary(builder, arith.ADDI, first_index, block_size), total)
    last_index = binary(builder, arith.SUBI, end_index, one)
    first, last = _coordinates(builder, first_index, trip_counts), _coordinates(builder, last_index, trip_counts)
    ends = [binary(builder, arith.ADDI, coordinate, one) for coordinate in last]

    # An inner loop runs in full, except while all the loops around it are at the block's first or last coordinates.
    mapping = dict(zip(loop.captures, context[4 * rank :], strict=True))
    start, end = first[0], ends[0]
    at_first = at_last = zero
    for axis in range(rank):
        body = scf.for_loop(builder, start, end, one).body
        builder, position = Builder.ahead_of(body.terminator), body.arguments[0]
        offset = binary(builder, arith.MULI, position, steps[axis])
        mapping[loop.op.body.arguments[axis]] = binary(builder, arith.ADDI, lower_bounds[axis], offset)
        is_first = arith.compare(builder, "eq", position, first[axis])
        is_last = arith.compare(builder, "eq", position, last[axis])
        at_first = binary(builder, arith.ANDI, is_first, at_first) if axis else is_first
        at_last = binary(builder, arith.ANDI, is_last, at_last) if axis else is_last
        if axis + 1 < rank:
            start, end = zero, trip_counts[axis + 1]
        if axis + 1 < rank - aligned_loops:
            start = builder.create(arith.SELECT, [at_first, first[axis + 1], start], [INDEX]).result
            end = builder.create(arith.SELECT, [at_last, ends[axis + 1], end], [INDEX]).result
    for op in loop.constants + loop.op.body.ops[:-1]:
        builder.clone(op, mapping)
    loop.rewriter.create(func.RETURN, [], [])
    return function


def _constants_or(builder: Builder, originals: list[Value], arguments: list[Value]) -> list[Value]:
    known = [original.constant_int for original in originals]
    return [
        arguments[index] if value is None else arith.constant_index(builder, value) for index, value in enumerate(known)
    ]


def _coordinates(builder: Builder, index: Value, trip_counts: list[Value]) -> list[Value]:
    coordinates: list[Value] = []
    for count in reversed(trip_counts):
        coordinates.insert(0, binary(builder, arith.REMSI, index, count))
        index = binary(builder, arith.DIVSI, index, count)
    return coordinates
