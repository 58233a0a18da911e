"""What `affine` loads, stores and reduces under `-run`. Its maps, bounds and conditions are in its meaning."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pyasyncopt.dialects import affine
from pyasyncopt.dialects.memref import ATOMIC_RMW_KIND
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.ir.attributes import ArrayAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, VectorType
from pyasyncopt.runtime.arithmetic import combiner, identity_of
from pyasyncopt.runtime.assembler import Assembler
from pyasyncopt.runtime.code import Fault
from pyasyncopt.runtime.elementwise import Elementwise
from pyasyncopt.runtime.registry import does_nothing, prepares
from pyasyncopt.runtime.statements.accesses import Block, load, only_access, store
from pyasyncopt.runtime.statements.loops import Reductions, parallel_loop
from pyasyncopt.runtime.transfers import start_dma
from pyasyncopt.runtime.values import as_value, fixed_shape

if TYPE_CHECKING:
    from pyasyncopt.runtime.lanes.groups import Group

prepares(affine.LOAD)(load)
prepares(affine.STORE)(lambda assembler, op: store(assembler, op, op.value("value")))
prepares(affine.DMA_START)(start_dma)
does_nothing(affine.PREFETCH)


def _box(assembler: Assembler, op: Operation, vector: Value) -> Block:
    memref = op.value("memref").type
    assert isinstance(vector.type, VectorType) and isinstance(memref, MemRefType)
    if len(fixed_shape(vector.type)) > memref.rank or memref.element is not vector.type.element:
        raise Fault(f"cannot run an access to a '{vector.type}' in a '{memref}'")
    return Block(assembler, only_access(op))


def _indices(group: Group, corner: Sequence[Any], shape: tuple[int, ...]) -> list[Any]:
    """Of each lane's box in the last dimensions."""
    steps = [*[0] * (len(corner) - len(shape)), *np.indices(shape, sparse=True)]
    return [group.along(index, len(shape)) + step for index, step in zip(corner, steps, strict=True)]


@prepares(affine.VECTOR_LOAD)
def _vector_load(assembler: Assembler, op: Operation) -> None:
    box = _box(assembler, op, op.result)
    shape, rank = fixed_shape(op.result.type), ranked_type(op.value("memref")).rank

    def in_lanes(group: Group, view: Any, *numbers: Any) -> Any:
        return group.gather(box.site, view, _indices(group, numbers[:rank], shape), shape)

    assembler.compute(box.read, box.inputs, assembler.register(op.result), lanes=in_lanes)


@prepares(affine.VECTOR_STORE)
def _vector_store(assembler: Assembler, op: Operation) -> None:
    box = _box(assembler, op, op.value("value"))
    stored, rank = op.value("value"), ranked_type(op.value("memref")).rank

    def in_lanes(group: Group, value: Any, view: Any, *numbers: Any) -> None:
        indices = _indices(group, numbers[:rank], fixed_shape(stored.type))
        group.scatter(box.site, group.spread(stored.type, value), view, indices)

    assembler.add(box.write, [assembler.register(stored), *box.inputs], [], lanes=in_lanes)


@prepares(affine.PARALLEL)
def _parallel(assembler: Assembler, op: Operation) -> None:
    keywords = [ATOMIC_RMW_KIND.keyword(kind) for kind in op.attribute("reductions", ArrayAttr).values]
    kinds = list(zip(keywords, op.result_types, strict=True))
    combiners, totals = [combiner(*kind) for kind in kinds], assembler.registers(op.results)

    def reduce(terminator: Operation) -> None:
        for combine, total, value in zip(combiners, totals, assembler.registers(terminator.operands), strict=True):
            assembler.apply(combine, [total, value], [total])

    def fold(combine: Elementwise, result: Value) -> Any:
        return lambda scope, total, values: as_value(result.type, combine.reduce(total, values))

    assembler.move([assembler.temporary(identity_of(*kind)) for kind in kinds], totals)
    parallel_loop(assembler, op, reduce, Reductions(list(map(fold, combiners, op.results)), (), 0))
