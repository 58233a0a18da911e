"""Works out what is known of a memref's rank, sizes, strides and offset."""

from __future__ import annotations

from pyasyncopt.dialects import arith, memref
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, static_values
from pyasyncopt.dialects.common.slices import slice_lists
from pyasyncopt.dialects.memref.cast_folding import bypass_casts
from pyasyncopt.dialects.memref.layout import memref_type, ranked_type, strides_of, with_strides
from pyasyncopt.dialects.memref.rewrites.retyping import replace_casting_if_needed, replace_view
from pyasyncopt.ir.attributes import DYNAMIC, IntegerAttr
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import INDEX
from pyasyncopt.rewrite.rewriter import Rewriter


@memref.RANK.folder
def fold_rank(op: Operation, constants: list[Attribute | None]) -> Attribute | None:
    type = memref_type(op.operands[0])
    return IntegerAttr.get(INDEX, type.rank) if type.has_rank else None


@memref.DIM.folder
def fold_dim(op: Operation, constants: list[Attribute | None]) -> Attribute | Value | Operation | None:
    source, dim = op.operands[0], op.operands[1].constant_int
    shape = memref_type(source).shape
    if dim is None or not 0 <= dim < len(shape):
        return None
    if shape[dim] != DYNAMIC:
        return IntegerAttr.get(INDEX, shape[dim])
    sizes = _dynamic_sizes(source)
    return sizes[shape[:dim].count(DYNAMIC)] if sizes else bypass_casts(op, None)


def _dynamic_sizes(value: Value) -> list[Value]:
    """Those that the memref was made with, where its op tells. A subview drops only static dimensions."""
    op = value.op
    if op is not None and op.definition in (memref.ALLOC, memref.ALLOCA):
        return op.group("dynamicSizes")
    if op is not None and op.definition in (memref.VIEW, memref.SUBVIEW):
        return op.group("sizes")
    return []


@memref.DIM.canonicalization
def load_dim_of_reshape(op: Operation, rewriter: Rewriter) -> bool:
    """The load goes right behind the reshape, ahead of any store to the shape."""
    reshape, index = op.operands[0].defined_by(memref.RESHAPE), op.operands[1]
    if reshape is None or not _is_available_at(index, reshape, op):
        return False
    rewriter.move_after(reshape)
    size = rewriter.create(memref.LOAD, [reshape.operands[1], index]).result
    if size.type is not INDEX:
        size = rewriter.create(arith.INDEX_CAST, [size], [INDEX]).result
    rewriter.replace(op, [size])
    return True


def _is_available_at(value: Value, op: Operation, later_user: Operation) -> bool:
    """A cheap, cautious test that `value` dominates `op`, given that both dominate `later_user`."""
    block = value.defining_block
    assert block is not None
    if block is op.block:
        return value.op is None or not op.is_before(value.op)
    return later_user.block is op.block or (block.region is not op.block.region and block.region.contains(op.block))


def _extents_of(type: MemRefType) -> list[int]:
    """The offset, the sizes and the strides."""
    strides, offset = strides_of(type)
    return [offset, *type.shape, *strides]


def _known_extents(type: MemRefType, given: list[Mixed]) -> list[Mixed]:
    """What is `given` for each extent of `type`, or its value where the type or a constant tells."""
    pairs = zip(_extents_of(type), given, strict=True)
    return [constant_folded(entry) if extent == DYNAMIC else extent for extent, entry in pairs]


@memref.EXTRACT_STRIDED_METADATA.folder
def fold_static_metadata(op: Operation, constants: list[Attribute | None]) -> Operation | None:
    """Only some results may be known, so this folder makes their constants itself, in mlir-opt's order."""
    changed: Operation | None = None
    for extent, result in zip(_extents_of(ranked_type(op.operands[0])), op.results[1:], strict=True):
        if extent != DYNAMIC and result.is_used:
            result.replace_uses(arith.constant_index(Builder.ahead_of(op), extent))
            changed = op
    return bypass_casts(op, None) or changed


def _given_extents(cast: Operation) -> list[Mixed]:
    return [entry for entries in slice_lists(cast) for entry in entries]


@memref.REINTERPRET_CAST.folder
def fold_reinterpret_cast(op: Operation, constants: list[Attribute | None]) -> Value | Operation | None:
    source = op.operands[0]
    inner = source.op
    if inner is not None and inner is not op and _starts_where_its_source_does(inner):
        op.set_operand(0, inner.operands[0])
        return op
    type = ranked_type(op.result)
    is_same = source.type is type and DYNAMIC not in _extents_of(type) and op.integers("static_offsets") == [0]
    return source if is_same else None


def _starts_where_its_source_does(view: Operation) -> bool:
    if view.definition is memref.SUBVIEW:
        return all(constant_folded(offset) == 0 for offset in slice_lists(view)[0])
    return view.definition in (memref.REINTERPRET_CAST, memref.CAST)


@memref.REINTERPRET_CAST.canonicalization
def bypass_base_buffer(op: Operation, rewriter: Rewriter) -> bool:
    """A memref serves as well as its base buffer, and putting its own metadata back together gives it again."""
    extraction = op.operands[0].defined_by(memref.EXTRACT_STRIDED_METADATA)
    if extraction is None:
        return False
    source = extraction.operands[0]
    extracted = _known_extents(ranked_type(source), list(extraction.results[1:]))
    if extracted == _known_extents(ranked_type(op.result), _given_extents(op)):
        replace_casting_if_needed(rewriter, op, source)
    else:
        rewriter.set_operand(op, 0, source)
    return True


@memref.REINTERPRET_CAST.canonicalization
def move_constant_extents_into_type(op: Operation, rewriter: Rewriter) -> bool:
    type, given = ranked_type(op.result), _given_extents(op)
    known = _known_extents(type, given)
    offsets, sizes, strides = known[:1], known[1 : 1 + type.rank], known[1 + type.rank :]
    if known == given or any(isinstance(extent, int) and extent < 0 for extent in offsets + sizes):
        return False
    refined = with_strides(type, static_values(sizes), static_values(strides), static_values(offsets)[0])
    replace_view(rewriter, op, op.operands[0], [offsets, sizes, strides], refined)
    return True
