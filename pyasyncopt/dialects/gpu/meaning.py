"""What the `gpu` ops order, allocate and touch."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.dialects import gpu
from pyasyncopt.dialects.gpu.tokens import DEPENDENCIES
from pyasyncopt.interfaces.control import Function
from pyasyncopt.interfaces.inlining import Movable
from pyasyncopt.interfaces.memory import (
    Access,
    Accesses,
    Allocates,
    Allocation,
    Frees,
    Release,
    Span,
    Storage,
    allocation,
)
from pyasyncopt.interfaces.order import DEVICE, Asynchronous, Awaitable
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.families import DialectType
from pyasyncopt.ir.operation import Operation, Value

gpu.DIALECT.implements(Movable())
gpu.FUNC.implements(Function())

gpu.DIALECT.types["async.token"].implements(Awaitable(DEVICE))
for _definition in gpu.DIALECT.ops.values():
    if DEPENDENCIES in _definition.groups:
        _definition.implements(Asynchronous(after=DEPENDENCIES, token="asyncToken", on=DEVICE))


def _allocation(op: Operation) -> Sequence[Allocation]:
    storage = Storage.MANAGED if "hostShared" in op.attributes else Storage.DEVICE
    return [allocation(op.value("memref"), op.group("dynamicSizes"), storage, op.group("symbolOperands"))]


gpu.ALLOC.implements(Allocates(_allocation))
gpu.DEALLOC.implements(Frees(lambda op: [Release(op.value("memref"), Storage.DEVICE)]))
for _definition in (gpu.WAIT, gpu.HOST_REGISTER, gpu.HOST_UNREGISTER):
    _definition.implements(Accesses(lambda op: []))


def _tile(op: Operation, kind: int, memref: str, matrix: Value) -> Sequence[Access]:
    assert isinstance(matrix.type, DialectType)
    rows, columns = matrix.type.parameters[:2]
    lead = op.integer("leadDimension")
    row_step, column_step = (1, lead) if "transpose" in op.attributes else (lead, 1)
    spans = [Span(rows, flat=row_step), Span(columns, flat=column_step)]
    return [Access(kind, op.value(memref), op.group("indices"), spans)]


gpu.SUBGROUP_MMA_LOAD_MATRIX.implements(Accesses(lambda op: _tile(op, READ, "srcMemref", op.result)))
gpu.SUBGROUP_MMA_STORE_MATRIX.implements(Accesses(lambda op: _tile(op, WRITE, "dstMemref", op.value("src"))))
