"""What may be inlined, and where to, by asking the interfaces of the ops."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeVar, final

from pyasyncopt.interfaces.inlining import HostsInlining, Immovable, InlinableCall, Movable, UsesStack
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Block, Operation, Region
from pyasyncopt.ir.traits import ALLOCATION_SCOPE, FUNCTION, LOOP, NO_EFFECTS, RECURSIVE_EFFECTS, SINGLE_BLOCK
from pyasyncopt.syntax.token_parser import MAX_NESTING

Interface = TypeVar("Interface")

# The output has to be readable again, and the types and attributes of the innermost op count towards the limit.
_MAX_REGION_DEPTH: Final = MAX_NESTING // 2
_ANYWHERE: Final = Movable()


@final
class BodySummary:
    """What the rules need to know about the body of a callee."""

    def __init__(self, function: Operation) -> None:
        self.size = 0
        self.depth = 0
        self.can_move = True
        self.conditions: list[tuple[Movable, Operation]] = []  # of the ops that cannot go just anywhere
        self.enclose_stack: Callable[[Block], None] | None = None  # set if it allocates on the function's stack
        self._scan(function.regions[0], 1, False)

    def _scan(self, region: Region, depth: int, is_scoped: bool) -> None:
        self.depth = max(self.depth, depth)
        for block in region.blocks:
            for op in block.ops:
                self.size += 1
                movable = _movable(op.definition)
                if movable is None:
                    self.can_move = False
                elif movable != _ANYWHERE:
                    self.conditions.append((movable, op))
                if not is_scoped and (stack := op.definition.interface(UsesStack)) is not None:
                    self.enclose_stack = stack.enclose
                for inner in op.regions:
                    self._scan(inner, depth + 1, is_scoped or (op.has(ALLOCATION_SCOPE) and not op.has(LOOP)))


def _of_op_or_dialect(definition: OpDef, interface: type[Interface]) -> Interface | None:
    own = definition.interface(interface)
    return own if own is not None or definition.dialect is None else definition.dialect.interface(interface)


def _movable(definition: OpDef) -> Movable | None:
    if _of_op_or_dialect(definition, Immovable) is not None:
        return None
    is_pure = definition.traits & (NO_EFFECTS | RECURSIVE_EFFECTS) and not definition.effects
    return _of_op_or_dialect(definition, Movable) or (_ANYWHERE if is_pure else None)


def is_legal(call: Operation, callee: Operation, body: BodySummary) -> bool:
    host, inlinable = call.parent_op, call.definition.interface(InlinableCall)
    if host is None or inlinable is None or callee.definition is not inlinable.function or not body.can_move:
        return False
    hosts = _of_op_or_dialect(host.definition, HostsInlining)
    if hosts is None or not inlinable.accepts(call, callee) or _depth(call) + body.depth > _MAX_REGION_DEPTH:
        return False
    needs_one_block = host.has(SINGLE_BLOCK) or host.definition.implicit_terminator != ""
    if (needs_one_block or needs_stack_scope(call, body)) and not is_straight_line(callee.regions[0], call):
        return False
    return hosts.accepts(call, callee) and all(movable.to(op, call) for movable, op in body.conditions)


def needs_stack_scope(call: Operation, body: BodySummary) -> bool:
    """A return frees the callee's stack. Inlined into a loop as it is, each iteration would take more."""
    if body.enclose_stack is None:
        return False
    op: Operation | None = call
    while op is not None and not op.has(FUNCTION):
        hosts = _of_op_or_dialect(op.definition, HostsInlining)
        if op.has(LOOP) or (hosts is not None and hosts.repeats) or (op.parent is not None and _is_in_cycle(op.parent)):
            return True
        op = op.parent_op
    return False


def _is_in_cycle(block: Block) -> bool:
    seen: set[Block] = set()
    pending = list(block.successors) if block.incoming else []
    while pending and block not in seen:
        reached = pending.pop()
        if reached not in seen:
            seen.add(reached)
            pending += reached.successors
    return block in seen


def inlining_of(call: Operation) -> InlinableCall:
    inlinable = call.definition.interface(InlinableCall)
    assert inlinable is not None
    return inlinable


def is_straight_line(body: Region, call: Operation) -> bool:
    """Whether `body` needs no branch back. As in mlir-opt, a `ub.unreachable` that owes no results falls through."""
    return body.has_one_block and (body.entry.terminator.definition is inlining_of(call).returns or not call.results)


def _depth(op: Operation) -> int:
    depth = 0
    outer = op.parent_op
    while outer is not None:
        depth += 1
        outer = outer.parent_op
    return depth
