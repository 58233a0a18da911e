"""What the three reference-counting passes share: which values are counted, and what each use does to a count."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import async_
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Block, Operation, Use, Value
from pyasyncopt.ir.traits import CALL, FOREIGN, NO_TERMINATOR, TERMINATOR
from pyasyncopt.ir.types import I64

_ONE: Final = IntegerAttr.get(I64, 1)
_HIGH_LEVEL: Final = (async_.EXECUTE, async_.AWAIT, async_.AWAIT_ALL, async_.YIELD)


def require_lowered(ops: list[Operation]) -> None:
    for op in ops:
        if op.definition.dialect is async_.DIALECT and op.definition in _HIGH_LEVEL:
            raise op.plain_error(
                "All high level async operations must be lowered to async runtime operations before reference counting"
            )


def counted_values(ops: list[Operation]) -> list[Value]:
    """The tokens, values and groups that `ops` define: all the block arguments, then all the results."""
    arguments: list[Value] = []
    results: list[Value] = []
    for op in ops:
        for region in op.regions:
            for block in region.blocks:
                arguments += [argument for argument in block.arguments if async_.is_ref_counted(argument.type)]
        for result in op.results:
            if async_.is_ref_counted(result.type):
                results.append(result)
    return arguments + results


def is_exit(op: Operation) -> bool:
    """Whether `op` ends its block and leaves its region."""
    return op.next is None and not op.successors and op.has(TERMINATOR | FOREIGN) and not _is_graph(op.block)


def _is_graph(block: Block) -> bool:
    owner = block.parent_op
    return owner is not None and owner.has(NO_TERMINATOR)


def consumes(use: Use) -> bool:
    """Whether the use takes a reference with it: to a callee, into a region or out of one, or into a value's storage.

    Branches do too, but on each edge by itself.
    """
    op = use.owner
    if op.definition is async_.RUNTIME_STORE:
        return use.index == 0
    return op.has(CALL) or is_exit(op) or (len(op.regions) > 0 and not op.has(FOREIGN))


def is_second_name(value: Value) -> bool:
    """Whether `value` comes without a reference: its op only passes on an object that something else holds."""
    op = value.op
    return op is not None and (op.definition is async_.RUNTIME_LOAD or op.name == "arith.select")


def count_op(definition: OpDef, value: Value) -> Operation:
    """A detached `add_ref` or `drop_ref` of one reference."""
    attributes: dict[str, Attribute] = {"count": _ONE}
    return Operation(definition, value.location, [value], [], attributes)


def insert_after_definition(value: Value, definition: OpDef) -> None:
    block = value.defining_block
    assert block is not None
    block.insert(count_op(definition, value), block.first if value.op is None else value.op.next)
