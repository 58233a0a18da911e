"""What the `vector` ops touch: exactly their lanes, less those that are masked or clipped."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.dialects.vector.dialect import DIALECT, vector_type
from pyasyncopt.dialects.vector.masks import masking_op
from pyasyncopt.dialects.vector.transfers import (
    base_axes,
    base_type,
    in_bounds,
    mask_axes,
    permutation_map,
    transferred,
)
from pyasyncopt.interfaces.control import RunsOnce
from pyasyncopt.interfaces.inlining import Movable
from pyasyncopt.interfaces.memory import (
    TOUCHES_NOTHING,
    Access,
    Accesses,
    LaneFormulas,
    Layout,
    MaskBounds,
    Span,
    View,
    Views,
    along,
)
from pyasyncopt.interfaces.terms import row_major
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType, is_memref

DIALECT.implements(Movable())
vector.MASK.implements(RunsOnce())
vector.PRINT.implements(TOUCHES_NOTHING)
vector.CREATE_MASK.implements(MaskBounds(lambda op: op.operands))
vector.CONSTANT_MASK.implements(MaskBounds(lambda op: op.integers("mask_dim_sizes")))


def _broadcast_lanes(op: Operation) -> list[Value]:
    return [] if isinstance(op.operands[0].type, VectorType) else op.operands * vector_type(op.result).element_count


vector.STEP.implements(LaneFormulas(lambda op: range(vector_type(op.result).element_count)))
vector.BROADCAST.implements(LaneFormulas(_broadcast_lanes))


def _kind(op: Operation) -> int:
    return WRITE if "valueToStore" in op.definition.groups else READ


def _moved(op: Operation) -> VectorType:
    return vector_type(op.value("valueToStore") if _kind(op) == WRITE else op.result)


def _masked(op: Operation, access: Access) -> Access:
    """With the op's own mask, or else that of the `vector.mask` around it."""
    masks: list[Value] = op.group("mask") if "mask" in op.definition.groups else []
    around = masking_op(op)
    if around is not None:
        masks = [*masks, around.value("mask")]
    return access._replace(mask=masks[0], at_most=len(masks) > 1) if masks else access


def box_access(op: Operation) -> Access:
    """The innermost dimensions of the base are the vector's. A memref of vectors gives one element."""
    base = base_type(op)
    shape = () if isinstance(base.element, VectorType) else _moved(op).shape
    first = base.rank - len(shape)
    spans = [along(first + axis, size) if first + axis >= 0 else Span(size) for axis, size in enumerate(shape)]
    return _masked(op, Access(_kind(op), op.value("base"), op.group("indices"), spans))


def packed_access(op: Operation) -> Access:
    """As many elements as the mask has lanes set. Those are its first lanes only if it is made from bounds."""
    access, mask = box_access(op), op.value("mask")
    if len(access.spans) == 1 and mask.op is not None and mask.op.definition.interface(MaskBounds) is not None:
        return access
    return access._replace(spans=[Span(_moved(op).element_count, flat=1)], mask=None, at_most=True)


def scattered_access(op: Operation) -> Access:
    spans = [Span(size) for size in _moved(op).shape]
    return _masked(op, Access(_kind(op), op.value("base"), op.group("offsets"), spans, offsets=op.value("indices")))


def transfer_access(op: Operation) -> Access:
    """The block is laid out as the base is, like the mask, and lacks the dimensions along which the vector repeats."""
    map, shape, is_inside = permutation_map(op), vector_type(transferred(op)).shape, in_bounds(op)
    axes = base_axes(map)
    spans = [along(axes[axis] or 0, shape[axis], is_clipped=not is_inside[axis]) for axis in mask_axes(map)]
    return _masked(op, Access(_kind(op), op.value("base"), op.group("indices"), spans or [Span(1)]))


def _on_memrefs(access: Access) -> Sequence[Access]:
    return [access] if is_memref(access.memref.type) else []


for _definition in (vector.LOAD, vector.STORE, vector.MASKEDLOAD, vector.MASKEDSTORE):
    _definition.implements(Accesses(lambda op: [box_access(op)]))
for _definition in (vector.EXPANDLOAD, vector.COMPRESSSTORE):
    _definition.implements(Accesses(lambda op: [packed_access(op)]))
for _definition in (vector.GATHER, vector.SCATTER):
    _definition.implements(Accesses(lambda op: _on_memrefs(scattered_access(op))))
for _definition in (vector.TRANSFER_READ, vector.TRANSFER_WRITE):
    _definition.implements(Accesses(lambda op: _on_memrefs(transfer_access(op))))


def _retyped(op: Operation) -> Sequence[View]:
    sizes = ranked_type(op.result).shape
    return [View(op.result, op.operands[0], Layout(0, sizes, row_major(sizes)), byte_shift=0)]


vector.TYPE_CAST.implements(Views(_retyped))
