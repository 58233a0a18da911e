"""What the `memref` ops touch, view and allocate."""

from __future__ import annotations

from collections.abc import Sequence

from pyasyncopt.dialects import memref
from pyasyncopt.dialects.common.reassociation import groups_of
from pyasyncopt.dialects.common.transfers import transfer_accesses
from pyasyncopt.dialects.memref.atomics import ATOMIC_RMW_KIND
from pyasyncopt.dialects.memref.dialect import DIALECT
from pyasyncopt.dialects.memref.dma import dma_operands
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.dialects.memref.slices import dropped_dims
from pyasyncopt.interfaces import terms
from pyasyncopt.interfaces.control import RunsOnce
from pyasyncopt.interfaces.inlining import HostsInlining, Movable, UsesStack
from pyasyncopt.interfaces.memory import (
    TOUCHES_NOTHING,
    Access,
    Accesses,
    Allocates,
    Allocation,
    Commutes,
    Formulas,
    Frees,
    Layout,
    NamesBuffer,
    Release,
    Storage,
    View,
    Views,
    allocation,
    along,
)
from pyasyncopt.interfaces.order import EndsTransfer, StartsTransfer
from pyasyncopt.interfaces.terms import Number, Offset, Stride, filled_in, multiply, row_major
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.declarations import READ, WRITE
from pyasyncopt.ir.operation import Block, Operation
from pyasyncopt.ir.shaped import MemRefType

DIALECT.implements(Movable(), HostsInlining())
memref.ALLOCA_SCOPE.implements(RunsOnce())

# Accesses


def _element(kind: int) -> Accesses:
    return Accesses(lambda op: [Access(kind, op.value("memref"), op.group("indices"))])


def _commuting_kind(op: Operation) -> object:
    """Floats round differently in another order."""
    kind = ATOMIC_RMW_KIND.keyword(op.attributes["kind"])
    return None if op.is_used or kind in ("assign", "addf", "mulf") else kind


memref.LOAD.implements(_element(READ))
memref.STORE.implements(_element(WRITE))
memref.ATOMIC_RMW.implements(_element(READ | WRITE), Commutes(_commuting_kind))
memref.GENERIC_ATOMIC_RMW.implements(_element(READ | WRITE))
memref.PREFETCH.implements(TOUCHES_NOTHING)  # its declared write only keeps it from being erased


def _transferred(op: Operation) -> Sequence[Access]:
    (source, *start), (target, *end), count, _, stride = dma_operands(op)
    return transfer_accesses(Access(READ, source, start), Access(WRITE, target, end), count, stride)


def _started_tag(op: Operation) -> Access:
    tag, *indices = dma_operands(op)[3]
    return Access(WRITE, tag, indices)


memref.DMA_START.implements(Accesses(_transferred), StartsTransfer(_started_tag))
memref.DMA_WAIT.implements(
    TOUCHES_NOTHING, EndsTransfer(lambda op: Access(READ, op.value("tagMemRef"), op.group("tagIndices")))
)

# Allocation


def _allocates(storage: Storage) -> Allocates:
    return Allocates(lambda op: [allocation(op.result, op.group("dynamicSizes"), storage, op.group("symbolOperands"))])


def _reallocation(op: Operation) -> Sequence[Allocation]:
    return [allocation(op.result, op.group("dynamicResultSize"))._replace(copy_of=op.value("source"))]


def _enclose_in_scope(block: Block) -> None:
    *ops, last = block.ops
    scope = Builder.ahead_of(last).create(memref.ALLOCA_SCOPE, [], last.operand_types)
    inner = scope.regions[0].add_block()
    for op in ops:
        op.detach()
        inner.append(op)
    Builder.at_end(inner, last.location).create(memref.ALLOCA_SCOPE_RETURN, [last.operands])
    last.set_operands(scope.results.copy())


memref.GET_GLOBAL.implements(
    NamesBuffer("name", lambda table: table.attributes.get("initial_value") if "constant" in table.attributes else None)
)
memref.ALLOC.implements(_allocates(Storage.HEAP))
memref.ALLOCA.implements(_allocates(Storage.STACK), UsesStack(_enclose_in_scope))
memref.REALLOC.implements(Allocates(_reallocation), Frees(lambda op: [Release(op.value("source"))]))

# Views


def _same_elements(op: Operation) -> Sequence[View]:
    return [View(result, source, is_whole=True) for result, source in zip(op.results, op.operands, strict=True)]


def _slice(op: Operation) -> list[list[Number]]:
    return [filled_in(op.integers(f"static_{name}"), op.group(name)) for name in ("offsets", "sizes", "strides")]


def _subview(op: Operation) -> Sequence[View]:
    source, (offsets, sizes, steps), dropped = op.value("source"), _slice(op), dropped_dims(op)
    kept = [axis for axis in range(len(sizes)) if axis not in dropped]
    offset = Offset(source) + terms.total(map(multiply, offsets, terms.strides(source)))
    layout = Layout(offset, [sizes[axis] for axis in kept], [Stride(source, axis) * steps[axis] for axis in kept])
    return [View(op.result, source, layout, window=(offsets, [along(axis, sizes[axis], steps[axis]) for axis in kept]))]


def _reinterpret_cast(op: Operation) -> Sequence[View]:
    offsets, sizes, strides = _slice(op)
    return [View(op.result, op.value("source"), Layout(offsets[0], sizes, strides))]


def _view(op: Operation) -> Sequence[View]:
    sizes = filled_in(ranked_type(op.result).shape, op.group("sizes"))
    return [View(op.result, op.value("source"), Layout(0, sizes, row_major(sizes)), op.value("byte_shift"))]


def _rearranged(op: Operation, sizes: Sequence[Number], strides: Sequence[Number]) -> Sequence[View]:
    return [View(op.result, op.operands[0], Layout(Offset(op.operands[0]), sizes, strides), is_whole=True)]


def _transpose(op: Operation) -> Sequence[View]:
    source = op.value("in")
    axes = [result.value for result in op.attribute("permutation", AffineMapAttr).value.results]
    return _rearranged(op, [terms.size(source, axis) for axis in axes], [Stride(source, axis) for axis in axes])


def _collapse_shape(op: Operation) -> Sequence[View]:
    source, sizes, strides = op.value("src"), [], []
    for group in groups_of(op):
        sizes.append(terms.product(terms.size(source, axis) for axis in group))
        stride: Number = Stride(source, group[0])
        for axis in group[1:]:  # That of the innermost axis that has more than one element.
            is_unit = terms.is_equal(terms.size(source, axis), 1)
            stride = terms.add(multiply(is_unit, stride), Stride(source, axis) * terms.subtract(1, is_unit))
        strides.append(stride)
    return _rearranged(op, sizes, strides)


def _expand_shape(op: Operation) -> Sequence[View]:
    sizes = filled_in(op.integers("static_output_shape"), op.group("output_shape"))
    strides = [
        stride
        for axis, group in enumerate(groups_of(op))
        for stride in row_major([sizes[member] for member in group], Stride(op.value("src"), axis))
    ]
    return _rearranged(op, sizes, strides or row_major(sizes))


def _reshape(op: Operation) -> Sequence[View]:
    """Sizes that are in memory have no terms, so only `-run` follows them."""
    type = op.result.type
    if not isinstance(type, MemRefType) or DYNAMIC in type.shape:
        return []
    return _rearranged(op, type.shape, row_major(type.shape))


def _metadata(op: Operation) -> Sequence[Number | None]:
    source = op.value("source")
    return [None, Offset(source), *terms.sizes(source), *terms.strides(source)]


def _dim(op: Operation) -> Sequence[Number | None]:
    source, axis = op.value("source"), op.value("index").constant_int
    is_known = isinstance(source.type, MemRefType) and axis is not None and 0 <= axis < source.type.rank
    return [terms.size(source, axis or 0) if is_known else None]


for _cast in (memref.CAST, memref.MEMORY_SPACE_CAST, memref.ASSUME_ALIGNMENT, memref.DISTINCT_OBJECTS):
    _cast.implements(Views(_same_elements))
memref.SUBVIEW.implements(Views(_subview))
memref.REINTERPRET_CAST.implements(Views(_reinterpret_cast))
memref.VIEW.implements(Views(_view))
memref.TRANSPOSE.implements(Views(_transpose))
memref.COLLAPSE_SHAPE.implements(Views(_collapse_shape))
memref.EXPAND_SHAPE.implements(Views(_expand_shape))
memref.RESHAPE.implements(Views(_reshape))
memref.EXTRACT_STRIDED_METADATA.implements(
    Views(lambda op: [View(op.value("base_buffer"), op.value("source"), Layout(0, [], []))]), Formulas(_metadata)
)
memref.DIM.implements(Formulas(_dim))
