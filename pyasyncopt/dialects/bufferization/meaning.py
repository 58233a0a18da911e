"""What the `bufferization` ops touch, allocate and free."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.dialects import bufferization
from pyasyncopt.interfaces import terms
from pyasyncopt.interfaces.inlining import Movable
from pyasyncopt.interfaces.memory import Access, Accesses, Allocates, Allocation, Frees, Release
from pyasyncopt.ir.declarations import READ
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType


def _clone(op: Operation) -> Sequence[Allocation]:
    source = op.value("input")
    is_ranked = isinstance(source.type, MemRefType) and isinstance(op.result.type, MemRefType)
    return [Allocation(op.result, terms.sizes(source), copy_of=source)] if is_ranked else []


def _certain_releases(op: Operation) -> Sequence[Release]:
    """Which of several memrefs are of one buffer is known only in a run."""
    memrefs = op.group("memrefs")
    is_certain = len(memrefs) == 1 and op.group("conditions")[0].constant_int and not op.group("retained")
    return [Release(memrefs[0])] if is_certain else []


_NO_ACCESSES = Accesses(lambda op: [])

bufferization.DIALECT.implements(Movable())
bufferization.CLONE.implements(Accesses(lambda op: [Access(READ, op.value("input"))]), Allocates(_clone))
bufferization.DEALLOC.implements(_NO_ACCESSES, Frees(_certain_releases))
bufferization.ALLOC_TENSOR.implements(_NO_ACCESSES)
bufferization.DEALLOC_TENSOR.implements(_NO_ACCESSES)
