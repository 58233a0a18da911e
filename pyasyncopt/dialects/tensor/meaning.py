"""What the engines need to know of the `tensor` ops, none of which touches memory."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.dialects import tensor
from pyasyncopt.dialects.tensor.dialect import DIALECT
from pyasyncopt.interfaces import terms
from pyasyncopt.interfaces.inlining import HostsInlining, Movable
from pyasyncopt.interfaces.memory import Accesses, Formulas
from pyasyncopt.interfaces.region_flow import UpdatesSharedOutput
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import TensorType


def _dim(op: Operation) -> Sequence[terms.Number | None]:
    source, axis = op.value("source"), op.value("index").constant_int
    is_known = isinstance(source.type, TensorType) and axis is not None and 0 <= axis < source.type.rank
    return [terms.size(source, axis or 0) if is_known else None]


DIALECT.implements(Movable(), HostsInlining(lambda call, callee: callee.regions[0].has_one_block, repeats=True))
tensor.DIM.implements(Formulas(_dim))
tensor.PARALLEL_INSERT_SLICE.implements(UpdatesSharedOutput("dest"), Accesses(lambda op: []))
