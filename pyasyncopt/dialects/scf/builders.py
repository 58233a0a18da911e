"""Makes `scf` ops with their blocks and terminators in place."""

from __future__ import annotations

from pyasyncopt.dialects.scf.ops import FOR, IF, PARALLEL, REDUCE, YIELD
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value, types_of


def for_loop(builder: Builder, lower: Value, upper: Value, step: Value, inits: list[Value] | None = None) -> Operation:
    """Its body yields the carried values unchanged: build ahead of `body.terminator`, then set its operands."""
    loop = builder.create(FOR, [lower, upper, step, inits], types_of(inits or []))
    body = loop.regions[0].add_block([lower.type], builder.location)
    for init in inits or []:
        body.add_argument(init.type, init.location)
    Builder.at_end(body, builder.location).create(YIELD, [body.arguments[1:]])
    return loop


def parallel_loop(builder: Builder, ranges: list[tuple[Value, Value, Value]]) -> Operation:
    """Without reductions. Each range is a lower bound, an upper bound and a step."""
    lowers, uppers, steps = map(list, zip(*ranges, strict=True))
    loop = builder.create(PARALLEL, [lowers, uppers, steps, None], [])
    body = loop.regions[0].add_block(types_of(lowers), builder.location)
    body.append(Operation(REDUCE, builder.location, [], [], {}))
    return loop


def if_then(
    builder: Builder, condition: Value, result_types: list[Type] | None = None, with_else: bool = False
) -> Operation:
    """Each branch yields nothing until its terminator is given operands. With results there is always an else."""
    op = builder.create(IF, [condition], result_types or [])
    for region in op.regions if with_else or result_types else op.regions[:1]:
        Builder.at_end(region.add_block(), builder.location).create(YIELD, [])
    return op
