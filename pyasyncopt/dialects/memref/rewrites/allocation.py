"""Simplifies allocations and the scopes that free them."""

from __future__ import annotations

from pyasyncopt.dialects import memref
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.dialects.memref.rewrites.retyping import replace_with_cast, with_constant_sizes
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import ALLOCATION_SCOPE, FOREIGN, LOOP, NO_EFFECTS, RECURSIVE_EFFECTS, TERMINATOR
from pyasyncopt.rewrite.rewriter import Rewriter


@memref.ALLOC.canonicalization
@memref.ALLOCA.canonicalization
def move_constant_sizes_into_type(op: Operation, rewriter: Rewriter) -> bool:
    type, sizes = with_constant_sizes(ranked_type(op.result), op.group("dynamicSizes"))
    if type is op.result.type:
        return False
    kept = {name: attribute for name, attribute in op.attributes.items() if name == "alignment"}
    allocation = rewriter.create(op.definition, [sizes, op.group("symbolOperands")], [type], kept)
    replace_with_cast(rewriter, op, allocation.result)
    return True


@memref.ALLOC.canonicalization
@memref.ALLOCA.canonicalization
@memref.REALLOC.canonicalization
def erase_unread_allocation(op: Operation, rewriter: Rewriter) -> bool:
    """Memory that is only stored to and freed need not exist."""
    use = op.result.first_use
    while use is not None:
        user = use.owner.definition
        if user is not memref.DEALLOC and (user is not memref.STORE or use.index == 0):
            return False
        use = use.next
    for dead in op.result.users():
        rewriter.erase(dead)
    rewriter.erase(op)
    return True


@memref.ALLOCA_SCOPE.canonicalization
def inline_scope(op: Operation, rewriter: Rewriter) -> bool:
    """A scope is needless if it allocates nothing, or ends together with the scope around it."""
    parent = op.parent_op
    ends_with_parent = parent is not None and parent.has(ALLOCATION_SCOPE) and _ends_its_region(op)
    if not ends_with_parent and _may_allocate_within(op):
        return False
    if _bounds_stack_of_loop(op) and not (ends_with_parent and parent is not None and not parent.has(LOOP)):
        return False
    terminator = op.body.terminator
    rewriter.inline_block_before(op.body, op)
    rewriter.replace(op, terminator.operands.copy())
    rewriter.erase(terminator)
    return True


@memref.ALLOCA_SCOPE.canonicalization
def hoist_stack_allocations(op: Operation, rewriter: Rewriter) -> bool:
    """Moves them out to the scope around this one, where nothing runs between the ends of the two."""
    inner, outermost = op, op.parent_op
    if outermost is None or outermost.has(ALLOCATION_SCOPE) or not _ends_its_region(op):
        return False
    while True:
        around = outermost.parent_op
        if around is None or not _ends_its_region(outermost):
            return False
        if around.has(ALLOCATION_SCOPE) and around.has(LOOP):
            return False
        if around.has(ALLOCATION_SCOPE):
            break
        inner, outermost = outermost, around
    region = inner.block.region
    hoistable = [
        alloca
        for alloca in op.walk(post_order=True)
        if alloca.definition is memref.ALLOCA
        and not any(region.contains(operand.defining_block) for operand in alloca.operands)
    ]
    rewriter.move_before(outermost)
    for alloca in hoistable:
        rewriter.replace(alloca, rewriter.clone(alloca, {}).results)
    return bool(hoistable)


def _bounds_stack_of_loop(scope: Operation) -> bool:
    """A loop is a scope in name only: once lowered, it frees nothing between its iterations."""
    may_repeat = scope.enclosing(LOOP) is not None or not scope.block.region.has_one_block
    return may_repeat and any(op.definition is memref.ALLOCA and _real_scope(op) is scope for op in scope.walk())


def _real_scope(op: Operation) -> Operation | None:
    scope = op.enclosing(ALLOCATION_SCOPE)
    while scope is not None and scope.has(LOOP):
        scope = scope.enclosing(ALLOCATION_SCOPE)
    return scope


def _ends_its_region(op: Operation) -> bool:
    last = op.next
    return last is not None and last.next is None and last.has(TERMINATOR | FOREIGN) and op.block.region.has_one_block


def _may_allocate_within(op: Operation) -> bool:
    """Whether an op inside may allocate on the stack, other than within a scope of its own."""
    for region in op.regions:
        for block in region.blocks:
            for inner in block.ops:
                has_unknown_effects = inner.definition.effects is None and not inner.has(NO_EFFECTS | RECURSIVE_EFFECTS)
                if has_unknown_effects or inner.definition is memref.ALLOCA:
                    return True
                if not inner.has(ALLOCATION_SCOPE) and _may_allocate_within(inner):
                    return True
    return False
