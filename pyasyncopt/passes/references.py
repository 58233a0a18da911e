"""What the three reference-counting passes share: which values are counted, and what each use does to a count."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, final

from pyasyncopt.dialects import async_
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Block, Operation, Use, Value
from pyasyncopt.ir.traits import CALL, FOREIGN, ISOLATED, NO_EFFECTS, NO_TERMINATOR, TERMINATOR
from pyasyncopt.ir.types import I64

_ONE: Final = IntegerAttr.get(I64, 1)


@final
class Scope:
    """What is inside `root`, short of the isolated ops there. No value crosses those, so each is a scope of its own.

    `values` are the tokens, values and groups: all the block arguments, then all the results, each in post-order.
    """

    def __init__(self, root: Operation) -> None:
        self.root = root
        self.values: list[Value] = []
        self.adds_references = False
        self._results: list[Value] = []
        self.inner: list[Operation] = []
        self._high_level: Operation | None = None
        self._scan_regions(root)
        self.values += self._results

    def _scan_regions(self, owner: Operation) -> None:
        for region in owner.regions:
            block = region.first
            while block is not None:
                op = block.first
                while op is not None:
                    self._scan(op)
                    op = op.next
                block = block.next
        for region in owner.regions:
            block = region.first
            while block is not None:
                _add_counted(block.arguments, self.values)
                block = block.next

    def _scan(self, op: Operation) -> None:
        definition = op.definition
        if definition.traits & ISOLATED:
            self.inner.append(op)
        elif op.regions:
            self._scan_regions(op)
        for index in range(op.result_count):
            if async_.is_ref_counted(op.result_at(index).type):
                self._results.append(op.result_at(index))
        if definition is async_.RUNTIME_ADD_REF:
            self.adds_references = True
        elif definition.dialect is async_.DIALECT and self._high_level is None and _is_high_level(definition):
            self._high_level = op

    def require_lowered(self) -> None:
        if self._high_level is not None:
            raise self._high_level.plain_error("async operations must be lowered to async runtime operations")


def scopes(root: Operation) -> Iterator[Scope]:
    """One at a time, so that a function is still in the processor's cache when it is worked on."""
    pending = [root]
    while pending:
        scope = Scope(pending.pop())
        pending += reversed(scope.inner)
        yield scope


def _add_counted(values: list[Value], counted: list[Value]) -> None:
    for value in values:
        if async_.is_ref_counted(value.type):
            counted.append(value)


def _is_high_level(definition: OpDef) -> bool:
    return (
        definition is async_.EXECUTE
        or definition is async_.AWAIT
        or definition is async_.AWAIT_ALL
        or definition is async_.YIELD
    )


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
    if op is None or not op.has(NO_EFFECTS) or len(op.operands) != 3:
        return op is not None and op.definition is async_.RUNTIME_LOAD
    from pyasyncopt.interfaces.control import Selects  # Most programs never get here.

    return op.definition.interface(Selects) is not None


def count_op(definition: OpDef, value: Value) -> Operation:
    """A detached `add_ref` or `drop_ref` of one reference."""
    attributes: dict[str, Attribute] = {"count": _ONE}
    return Operation(definition, value.location, [value], [], attributes)


def insert_after_definition(value: Value, definition: OpDef) -> None:
    block = value.defining_block
    assert block is not None
    block.insert(count_op(definition, value), block.first if value.op is None else value.op.next)
