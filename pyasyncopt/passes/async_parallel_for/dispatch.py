"""The two ways to start a task for each block but the first, which the caller runs itself."""

from __future__ import annotations

from pyasyncopt.dialects import arith, async_, func, scf
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.types import INDEX
from pyasyncopt.passes.async_parallel_for.loop import Loop, binary, branches_of, call


def dispatch_in_a_loop(builder: Builder, loop: Loop, compute: Operation, size: Value, count: Value) -> None:
    zero, one = arith.constant_index(builder, 0), arith.constant_index(builder, 1)
    group = _group_for_the_rest(builder, count, one)
    body = scf.for_loop(builder, one, count, one).body
    _start_task(Builder.ahead_of(body.terminator), group, compute, [body.arguments[0], size, *loop.context])
    call(builder, compute, [zero, size, *loop.context])
    builder.create(async_.AWAIT_ALL, [group], [])


def dispatch_by_halving(builder: Builder, loop: Loop, compute: Operation, size: Value, count: Value) -> None:
    """Tasks start one another, so that no one thread starts them all."""
    halve = _halving_function(loop, compute)
    zero, one = arith.constant_index(builder, 0), arith.constant_index(builder, 1)
    alone, shared = branches_of(builder, arith.compare(builder, "eq", count, one))
    call(alone, compute, [zero, size, *loop.context])
    group = _group_for_the_rest(shared, count, one)
    call(shared, halve, [group, zero, count, size, *loop.context])
    shared.create(async_.AWAIT_ALL, [group], [])


def _group_for_the_rest(builder: Builder, count: Value, one: Value) -> Value:
    return builder.create(async_.CREATE_GROUP, [binary(builder, arith.SUBI, count, one)]).result


def _start_task(builder: Builder, group: Value, function: Operation, operands: list[Value]) -> None:
    task = builder.create(async_.EXECUTE, [], [async_.TOKEN])
    inside = Builder.at_end(task.regions[0].add_block(), builder.location)
    call(inside, function, operands)
    inside.create(async_.YIELD, [], [])
    builder.create(async_.ADD_TO_GROUP, [task.result, group])


def _halving_function(loop: Loop, compute: Operation) -> Operation:
    """`(group, first block, end block, block size, context...)` hands upper halves to tasks until one block is left."""
    function = loop.add_function("async_dispatch_fn", [async_.GROUP, INDEX, INDEX, INDEX])
    builder = loop.rewriter
    group, first, end, *passed_on = function.body.arguments
    one, two = arith.constant_index(builder, 1), arith.constant_index(builder, 2)
    halving = builder.create(scf.WHILE, [first, end], [INDEX, INDEX])
    test, body = (region.add_block([INDEX, INDEX], builder.location) for region in halving.regions)

    builder.move_to_end(test)
    length = binary(builder, arith.SUBI, test.arguments[1], test.arguments[0])
    builder.create(scf.CONDITION, [arith.compare(builder, "sgt", length, one), *test.arguments], [])

    builder.move_to_end(body)
    low, high = body.arguments
    half = binary(builder, arith.DIVSI, binary(builder, arith.SUBI, high, low), two)
    middle = binary(builder, arith.ADDI, low, half)
    _start_task(builder, group, function, [group, middle, high, *passed_on])
    builder.create(scf.YIELD, [low, middle], [])

    builder.move_after(halving)
    call(builder, compute, [first, *passed_on])
    builder.create(func.RETURN, [], [])
    return function
