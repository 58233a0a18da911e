"""Simplifies `tensor.pad`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import tensor
from pyasyncopt.dialects.common.extents import are_compatible
from pyasyncopt.dialects.common.mixed_indices import (
    Mixed,
    constant_folded,
    mixed_values,
    set_mixed_values,
    static_values,
)
from pyasyncopt.dialects.common.slices import resliced, slice_lists
from pyasyncopt.dialects.common.tensor_casts import before_forgetting, is_as_static, rebuilt, replace_casting
from pyasyncopt.dialects.tensor.assembly import padded_type
from pyasyncopt.dialects.tensor.dialect import tensor_type, with_shape
from pyasyncopt.dialects.tensor.reshapes import can_cast
from pyasyncopt.dialects.tensor.rewrites.slices import is_in_bounds
from pyasyncopt.ir.affine_expr import ADD, AffineExpr
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import TensorType
from pyasyncopt.rewrite.rewriter import Rewriter

_SIDES: Final = ("low", "high")


def margins(op: Operation) -> list[list[Mixed]]:
    """The low and the high ones."""
    return [mixed_values(op, side, f"static_{side}") for side in _SIDES]


def padding_value(op: Operation) -> Value | None:
    """What a pad yields, if that is the same everywhere."""
    value = op.body.terminator.operands[0]
    return value if value.constant is not None or value.defining_block is not op.body else None


def crops(op: Operation) -> bool:
    """Whether some margin is known to be negative, and so drops elements."""
    return any(isinstance(entry, int) and entry < 0 for side in margins(op) for entry in map(constant_folded, side))


def sum_of(rewriter: Rewriter, terms: list[Mixed]) -> Mixed:
    from pyasyncopt.dialects.affine.rewrites.building import apply_folded  # few files need `affine` for this

    total = AffineExpr.symbol(0)
    for position in range(1, len(terms)):
        total = AffineExpr.binary(ADD, total, AffineExpr.symbol(position))
    return apply_folded(rewriter, total, terms)


def _refined_type(op: Operation, source: Value, sides: list[list[Mixed]]) -> TensorType | None:
    """The result type with all that these operands tell. None if they contradict it, or it could not be."""
    old, new = tensor_type(op.result), padded_type(tensor_type(source), *map(static_values, sides))
    if not are_compatible(old.shape, new.shape) or any(DYNAMIC < size < 0 for size in new.shape):
        return None
    return with_shape(old, [max(sizes) for sizes in zip(old.shape, new.shape, strict=True)])


def _repad(rewriter: Rewriter, op: Operation, source: Value, sides: list[list[Mixed]], type: TensorType) -> bool:
    new = rebuilt(rewriter, op, [source, *op.operands[1:]], [type])
    for side, entries in zip(_SIDES, sides, strict=True):
        set_mixed_values(new, side, f"static_{side}", entries)
    return replace_casting(rewriter, op, new.results)


@tensor.PAD.folder
def fold_pad(op: Operation, constants: list[Attribute | None]) -> Value | None:
    source = op.value("source")
    is_same = source.type is op.result.type and tensor_type(source).has_static_shape
    return source if is_same and "nofold" not in op.attributes else None


@tensor.PAD.canonicalization
def remove_empty_padding(op: Operation, rewriter: Rewriter) -> bool:
    source = op.value("source")
    if "nofold" in op.attributes or any(constant_folded(entry) for side in margins(op) for entry in side):
        return False
    return can_cast(source.type, op.result.type) and replace_casting(rewriter, op, [source])


@tensor.PAD.canonicalization
def pad_cast_source(op: Operation, rewriter: Rewriter) -> bool:
    source = before_forgetting(op.value("source"))
    type = None if source is op.value("source") else _refined_type(op, source, margins(op))
    if type is op.result.type:
        rewriter.set_operand(op, 0, source)
        return True
    return type is not None and _repad(rewriter, op, source, margins(op), type)


@tensor.PAD.canonicalization
def absorb_result_cast(op: Operation, rewriter: Rewriter) -> bool:
    cast = op.result.users()[0] if op.result.has_one_use else None
    if cast is None or cast.definition is not tensor.CAST or not is_as_static(cast.result.type, op.result.type):
        return False
    new = rebuilt(rewriter, op, op.operands.copy(), cast.result_types)
    rewriter.replace(op, new.results)
    rewriter.replace(cast, new.results)
    return True


def _high_padded_slice(op: Operation) -> Operation | None:
    """The slice that `op` pads only at the high end, if it has unit strides and drops no dimension."""
    extraction = op.value("source").defined_by(tensor.EXTRACT_SLICE)
    if extraction is None or any(constant_folded(entry) for entry in margins(op)[0]):
        return None
    strides = [constant_folded(stride) for stride in slice_lists(extraction)[2]]
    return extraction if strides == [1] * tensor_type(op.result).rank else None


@tensor.PAD.canonicalization
def merge_padded_slices(op: Operation, rewriter: Rewriter) -> bool:
    """Two rounds of slicing and padding become one, where each works on its own dimensions."""
    later = _high_padded_slice(op)
    inner = None if later is None else later.value("source").defined_by(tensor.PAD)
    earlier = None if inner is None else _high_padded_slice(inner)
    if later is None or inner is None or earlier is None or "nofold" in inner.attributes:
        return False
    ours, theirs = padding_value(op), padding_value(inner)
    if ours is None or theirs is None or ours.constant is None or ours.constant is not theirs.constant:
        return False
    (offsets, sizes, strides), (earlier_offsets, earlier_sizes, _) = slice_lists(later), slice_lists(earlier)
    low, high = margins(op)
    for dim, margin in enumerate(margins(inner)[1]):
        is_untouched = constant_folded(high[dim]) == 0 and constant_folded(offsets[dim]) == 0
        if constant_folded(margin) != 0:
            if not is_untouched or constant_folded(sizes[dim]) != tensor_type(inner.result).shape[dim]:
                return False
            sizes[dim], high[dim] = earlier_sizes[dim], margin
        if is_untouched:
            offsets[dim] = earlier_offsets[dim]
        elif constant_folded(earlier_offsets[dim]) != 0:
            return False
    whole, lists = earlier.value("source"), [offsets, sizes, strides]
    if not is_in_bounds(whole, lists):
        return False
    merged = resliced(rewriter, later, [whole], lists, [with_shape(tensor_type(later.result), static_values(sizes))])
    return _repad(rewriter, op, merged.result, [low, high], tensor_type(op.result))


@tensor.PAD.canonicalization
def make_padding_static(op: Operation, rewriter: Rewriter) -> bool:
    sides = [[constant_folded(entry) for entry in side] for side in margins(op)]
    type = _refined_type(op, op.value("source"), sides)
    return type is not None and type is not op.result.type and _repad(rewriter, op, op.value("source"), sides, type)


@tensor.PAD.canonicalization
def merge_pads(op: Operation, rewriter: Rewriter) -> bool:
    inner, value = op.value("source").defined_by(tensor.PAD), padding_value(op)
    if inner is None or value is None or padding_value(inner) is not value:
        return False
    if crops(inner) or "nofold" in op.attributes or "nofold" in inner.attributes:
        return False
    high, low = [
        [sum_of(rewriter, list(pair)) for pair in zip(margins(op)[side], margins(inner)[side], strict=True)]
        for side in (1, 0)
    ]
    type = _refined_type(op, inner.value("source"), [low, high])
    return type is not None and _repad(rewriter, op, inner.value("source"), [low, high], type)
