"""Simplifies `bufferization.dealloc`, and cancels a clone against a release."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith, bufferization, memref
from pyasyncopt.dialects.memref.cast_folding import fold_cast_operands, only_forgets
from pyasyncopt.dialects.memref.casts import can_cast
from pyasyncopt.ir.declarations import FREE, WRITE
from pyasyncopt.ir.effects import own_effects
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import I1
from pyasyncopt.rewrite.rewriter import Rewriter

_FARTHEST_RELEASE: Final = 128  # in ops after the clone
_WHOLE_VIEWS: Final = (memref.CAST, memref.RESHAPE, memref.EXPAND_SHAPE, memref.COLLAPSE_SHAPE, memref.ASSUME_ALIGNMENT)

bufferization.CLONE.folder(fold_cast_operands)


def _viewed(buffer: Value) -> Value:
    """The memref that `buffer` shows all of."""
    seen: set[Value] = set()  # a graph region may have a cycle of views
    while buffer.op is not None and buffer.op.definition in _WHOLE_VIEWS and buffer not in seen:
        seen.add(buffer)
        buffer = buffer.op.operands[0]
    return buffer


def _releases_of(buffer: Value) -> list[Operation]:
    return [
        user
        for user in buffer.users()
        if not user.results and any(kind & FREE and on is buffer for kind, on in own_effects(user) or ())
    ]


def _may_change(op: Operation, buffers: list[Value]) -> bool:
    """Whether it may write or free one of them. Any memref may be a view of one, except for another allocation."""
    for inner in op.walk():
        effects = own_effects(inner)
        if effects is None:
            return True
        for target in [on and _viewed(on) for kind, on in effects if kind & (WRITE | FREE)]:
            if target is None or target in buffers or not (_is_allocation(target) and _is_allocation(buffers[0])):
                return True
    return False


def _stay_alike(clone: Operation, release: Operation) -> bool:
    """Whether `release` follows `clone` with nothing between them that may change the original or the copy."""
    between, buffers = clone.next, [_viewed(clone.value("input")), clone.result]
    for _ in range(_FARTHEST_RELEASE):
        if between is None or between is release or _may_change(between, buffers):
            break
        between = between.next
    return between is release


def _is_allocation(buffer: Value) -> bool:
    return buffer.op is not None and buffer.op.definition in (memref.ALLOC, memref.ALLOCA, bufferization.CLONE)


def _cast_holds(source: Type, target: Type) -> bool:
    """For a memref that has the sizes of `target`."""
    if not can_cast(source, target) or not isinstance(source, MemRefType):
        return False
    return not isinstance(target, MemRefType) or source.layout is target.layout or only_forgets(source, target)


@bufferization.CLONE.canonicalization
def share_instead_of_clone(op: Operation, rewriter: Rewriter) -> bool:
    """One of the two buffers is freed further down the block, so one can do for both."""
    source, type = op.value("input"), op.result.type
    if source.type is not type and not _cast_holds(source.type, type):
        return False
    found = [_releases_of(op.result), _releases_of(_viewed(source))]
    here = [release for releases in found for release in releases if release.parent is op.parent]
    if any(len(releases) > 1 for releases in found) or len(here) != 1 or here[0].definition is not memref.DEALLOC:
        return False
    if not _stay_alike(op, here[0]):
        return False
    rewriter.erase(here[0])
    rewriter.replace(op, [source if source.type is type else rewriter.create(memref.CAST, [source], [type]).result])
    return True


def _set_releases(rewriter: Rewriter, op: Operation, releases: list[tuple[Value, Value]]) -> bool:
    """Says whether these memrefs and conditions are other than the op's."""
    if [buffer for buffer, _ in releases] == op.group("memrefs"):
        return False
    op.set_group("memrefs", [buffer for buffer, _ in releases])
    op.set_group("conditions", [condition for _, condition in releases])
    rewriter.modified(op)
    return True


def _releases(op: Operation) -> list[tuple[Value, Value]]:
    return list(zip(op.group("memrefs"), op.group("conditions"), strict=True))


@bufferization.DEALLOC.canonicalization
def merge_repeated_releases(op: Operation, rewriter: Rewriter) -> bool:
    merged: dict[Value, Value] = {}
    for buffer, condition in _releases(op):
        if merged.setdefault(buffer, condition) is not condition:
            merged[buffer] = rewriter.create(arith.ORI, [merged[buffer], condition]).result
    return _set_releases(rewriter, op, list(merged.items()))


@bufferization.DEALLOC.canonicalization
def merge_repeated_retained(op: Operation, rewriter: Rewriter) -> bool:
    retained = op.group("retained")
    distinct = list(dict.fromkeys(retained))
    if distinct == retained:
        return False
    new = rewriter.create(op.definition, [op.group("memrefs"), op.group("conditions"), distinct], [I1] * len(distinct))
    rewriter.replace(op, [new.results[distinct.index(buffer)] for buffer in retained])
    return True


@bufferization.DEALLOC.canonicalization
def drop_idle_releases(op: Operation, rewriter: Rewriter) -> bool:
    if not op.group("memrefs"):
        rewriter.replace(op, [arith.constant_int(rewriter, I1, 0)] * len(op.results) if op.results else [])
        return True
    return _set_releases(rewriter, op, [release for release in _releases(op) if release[1].constant_int != 0])


def _allocation_behind(buffer: Value) -> Value:
    metadata = buffer.defined_by(memref.EXTRACT_STRIDED_METADATA)
    return metadata.operands[0] if metadata is not None and _is_allocation(metadata.operands[0]) else buffer


@bufferization.DEALLOC.canonicalization
def release_allocations_directly(op: Operation, rewriter: Rewriter) -> bool:
    return _set_releases(rewriter, op, [(_allocation_behind(buffer), when) for buffer, when in _releases(op)])


@bufferization.DEALLOC.canonicalization
def drop_unused_allocations(op: Operation, rewriter: Rewriter) -> bool:
    used = [each for each in _releases(op) if not (each[0].has_one_use and each[0].defined_by(memref.ALLOC))]
    return _set_releases(rewriter, op, used)
