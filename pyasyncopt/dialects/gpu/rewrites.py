"""The folds and canonicalization patterns of `gpu`."""

from __future__ import annotations

from pyasyncopt.dialects import arith, gpu, memref
from pyasyncopt.dialects.memref.cast_folding import fold_cast_operands
from pyasyncopt.ir.attributes import DYNAMIC, UNIT
from pyasyncopt.ir.declarations import ALLOCATE, FREE
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.rewrite.rewriter import Rewriter


def _is_ready(token: Value) -> bool:
    """A `gpu.wait async` of nothing is complete from the start."""
    wait = token.op
    return wait is not None and wait.definition is gpu.WAIT and not wait.operands


@gpu.WAIT.canonicalization
def drop_ready_dependencies(op: Operation, rewriter: Rewriter) -> bool:
    for token in op.operands:
        if _is_ready(token):
            op.set_operands([token for token in op.operands if not _is_ready(token)])
            rewriter.modified(op)
            return True
    return False


@gpu.WAIT.canonicalization
def erase_needless_wait(op: Operation, rewriter: Rewriter) -> bool:
    """One that blocks on nothing, or whose token is unused or only another name for its one dependency."""
    if op.results and len(op.operands) == 1:
        original = _original_token(op.operands[0])
        if original is not op.result:  # as it can be in a graph region
            rewriter.replace(op, [original])
            return True
    if op.is_used or (op.operands and not op.results):
        return False
    rewriter.erase(op)
    return True


def _original_token(token: Value) -> Value:
    """Looks through waits that only rename it, and points them at it, or else uses would move up link by link."""
    wait = token.defined_by(gpu.WAIT)
    if wait is None:
        return token
    renamings: dict[Operation, None] = {}
    while wait is not None and len(wait.operands) == 1 and not _is_ready(wait.operands[0]) and wait not in renamings:
        renamings[wait] = None
        token = wait.operands[0]
        wait = token.defined_by(gpu.WAIT)
    for renaming in renamings:
        renaming.set_operand(0, token)
    return token


def _only_effect_on(op: Operation, value: Value, kind: int) -> bool:
    kinds = 0
    for effect in op.definition.effects or []:
        if effect.target and value in op.group(effect.target):
            kinds |= effect.kind
    return kinds == kind


@gpu.MEMCPY.canonicalization
def erase_unread_copy(op: Operation, rewriter: Rewriter) -> bool:
    """A copy into a new buffer that is otherwise only freed. Its one dependency, if any, stands in for its token."""
    target = op.operands[-2]
    if len(op.operands) - 2 != op.result_count or target.op is None:
        return False
    use = target.first_use
    while use is not None:
        if use.owner is not op and not _only_effect_on(use.owner, target, FREE):
            return False
        use = use.next
    if not _only_effect_on(target.op, target, ALLOCATE):
        return False
    rewriter.replace(op, gpu.dependencies(op))
    return True


gpu.MEMCPY.folder(fold_cast_operands)
gpu.MEMSET.folder(fold_cast_operands)


@memref.DIM.canonicalization
def forward_allocated_size(op: Operation, rewriter: Rewriter) -> bool:
    """A dynamic size of a `gpu.alloc` is the operand that gave it."""
    source, axis = op.operands[0], op.operands[1].constant_int
    alloc, type = source.defined_by(gpu.ALLOC), source.type
    if alloc is None or axis is None or not isinstance(type, MemRefType):
        return False
    if not 0 <= axis < type.rank or type.shape[axis] != DYNAMIC:
        return False
    rewriter.replace(op, [alloc.group("dynamicSizes")[type.shape[:axis].count(DYNAMIC)]])
    return True


@gpu.LAUNCH.canonicalization
def zero_ids_of_unit_sizes(op: Operation, rewriter: Rewriter) -> bool:
    """Along a dimension of size 1, the block or thread id is 0."""
    sizes = gpu.grid_size(op) + gpu.block_size(op)
    ids = [id for id, size in zip(op.body.arguments, sizes, strict=False) if id.is_used and size.constant_int == 1]
    if not ids:
        return False
    rewriter.move_to_start(op.body)
    zero = arith.constant_index(rewriter, 0)
    for id in ids:
        rewriter.replace_uses(id, zero)
    return True


@gpu.BARRIER.canonicalization
def erase_repeated_barrier(op: Operation, rewriter: Rewriter) -> bool:
    if op.next is None or op.next.definition is not gpu.BARRIER:
        return False
    rewriter.erase(op)
    return True


@gpu.ALL_REDUCE.folder
def mark_uniform(op: Operation, constants: list[Attribute | None]) -> Operation | None:
    """Every thread runs the entry block of a launch."""
    launch = op.parent_op
    if "uniform" in op.attributes or launch is None or launch.definition is not gpu.LAUNCH or not op.block.is_entry:
        return None
    op.attributes["uniform"] = UNIT
    return op


@gpu.SUBGROUP_REDUCE.folder
def fold_subgroup_reduce(op: Operation, constants: list[Attribute | None]) -> Operation | Value | None:
    if "cluster_size" in op.attributes and op.integer("cluster_size") == 1:
        return op.operands[0]
    return mark_uniform(op, constants)


@gpu.SUBGROUP_BROADCAST.folder
def fold_repeated_broadcast(op: Operation, constants: list[Attribute | None]) -> Value | None:
    """After one broadcast, all lanes have the same value."""
    source = op.operands[0]
    return source if source.op is not op and source.defined_by(gpu.SUBGROUP_BROADCAST) else None
