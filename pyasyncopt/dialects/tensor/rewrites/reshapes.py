"""Merges reshapes with each other, with casts, and with the ops that make their source."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import tensor
from pyasyncopt.dialects.common.extents import are_compatible
from pyasyncopt.dialects.common.merging_reshapes import Reshapes, output_shape
from pyasyncopt.dialects.common.mixed_indices import constant_size, static_values
from pyasyncopt.dialects.common.reassociation import groups_of
from pyasyncopt.dialects.common.tensor_casts import before_forgetting, cast_to, replace_casting
from pyasyncopt.dialects.tensor.dialect import tensor_type, with_shape
from pyasyncopt.dialects.tensor.reshapes import collapsed_type
from pyasyncopt.dialects.tensor.rewrites.elements import splat_as
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import TensorType
from pyasyncopt.rewrite.retyping import would_verify
from pyasyncopt.rewrite.rewriter import Rewriter

RESHAPES: Final = Reshapes(tensor.EXPAND_SHAPE, tensor.COLLAPSE_SHAPE, tensor.CAST, lambda source: True)


@tensor.EXPAND_SHAPE.folder
@tensor.COLLAPSE_SHAPE.folder
def fold_regrouping(op: Operation, constants: list[Attribute | None]) -> Attribute | Value | None:
    constant, type = constants[0], tensor_type(op.result)
    if (
        isinstance(constant, DenseElementsAttr)
        and type.has_static_shape
        and type.element_count == constant.type.element_count
    ):
        return DenseElementsAttr.get(type, list(constant.values))
    return RESHAPES.fold_round_trip(op, constants)


@tensor.EXPAND_SHAPE.canonicalization
def make_expansion_static(op: Operation, rewriter: Rewriter) -> bool:
    """The groups that the source of a cast has a static size for take their constant sizes into the type."""
    source, groups, sizes = op.value("src"), groups_of(op), output_shape(op)
    known = tensor_type(before_forgetting(source))
    if known is source.type:
        return False
    for group, size in zip(groups, known.shape, strict=True):
        for dim in group if size != DYNAMIC else ():
            sizes[dim] = constant_size(sizes[dim])
    type = with_shape(tensor_type(op.result), static_values(sizes))
    needed = with_shape(known, collapsed_type(type, groups).shape)
    if sizes == output_shape(op) or not are_compatible(needed.shape, tensor_type(source).shape):
        return False
    expanded = RESHAPES.expanded(rewriter, cast_to(rewriter, source, needed), groups, sizes, type)
    return replace_casting(rewriter, op, [expanded])


@tensor.EXPAND_SHAPE.canonicalization
@tensor.COLLAPSE_SHAPE.canonicalization
def make_in_new_shape(op: Operation, rewriter: Rewriter) -> bool:
    source = op.value("src")
    maker = source.defined_by(tensor.SPLAT) or source.defined_by(tensor.FROM_ELEMENTS)
    old, new = tensor_type(source), tensor_type(op.result)
    if maker is None or not (old.has_static_shape and new.has_static_shape and old.element_count == new.element_count):
        return False
    rewriter.replace_with_new(op, maker.definition, maker.operands.copy())
    return True


@tensor.COLLAPSE_SHAPE.canonicalization
def bypass_cast_of_collapsed(op: Operation, rewriter: Rewriter) -> bool:
    source, groups = before_forgetting(op.value("src")), groups_of(op)
    if source is op.value("src"):
        return False
    type = with_shape(tensor_type(op.result), collapsed_type(tensor_type(source), groups).shape)
    if type is op.result.type:
        rewriter.set_operand(op, 0, source)
        return True
    return replace_casting(rewriter, op, [RESHAPES.collapsed(rewriter, source, groups, type)])


@tensor.RESHAPE.folder
def fold_reshape(op: Operation, constants: list[Attribute | None]) -> Attribute | Value | Operation | None:
    source, type = op.value("source"), op.result.type
    splat, inner = splat_as(constants[0], type), source.defined_by(tensor.RESHAPE)
    if splat is not None:
        return splat
    if inner is not None and would_verify(op, [inner.value("source").type, op.value("shape").type], [type]):
        op.set_operand(0, inner.value("source"))
        return op
    if source.type is not type or not isinstance(type, TensorType):
        return None
    if type.rank < 2:
        return source
    listed = op.value("shape").defined_by(tensor.FROM_ELEMENTS)
    is_same = listed is not None and all(_is_size(size, source, dim) for dim, size in enumerate(listed.operands))
    return source if is_same else None


def _is_size(size: Value, of: Value, dim: int) -> bool:
    query = size.defined_by(tensor.DIM)
    if query is not None:
        return query.value("source") is of and query.value("index").constant_int == dim
    return size.constant_int == tensor_type(of).shape[dim]
