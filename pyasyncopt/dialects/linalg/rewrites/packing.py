"""Simplifies `linalg.pack` and `linalg.unpack`."""

from __future__ import annotations

from pyasyncopt.dialects import linalg, tensor
from pyasyncopt.dialects.common.extents import are_compatible
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, set_mixed_values
from pyasyncopt.dialects.common.slices import resliced, slice_lists
from pyasyncopt.dialects.common.tensor_casts import (
    Destinations,
    before_forgetting,
    cast_to,
    destination_of,
    replace_casting,
    with_operands,
)
from pyasyncopt.dialects.linalg.packing import (
    has_partial_tile,
    outer_order,
    packed_shape,
    plain_and_packed,
    tiles_of,
)
from pyasyncopt.dialects.linalg.rewrites.fills import fill_packed
from pyasyncopt.dialects.tensor.dialect import tensor_type, with_shape
from pyasyncopt.dialects.tensor.rewrites.elements import splat_as
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.rewrite.rewriter import Rewriter


def fold_splat(op: Operation, constants: list[Attribute | None]) -> Attribute | None:
    source = constants[0]
    padding = op.optional("padding_value") if op.definition is linalg.PACK else None
    splat = splat_as(source, op.result.type)
    if isinstance(splat, DenseElementsAttr) and splat.is_splat and padding is not None:
        return splat if padding.constant is splat.element(0) else None
    return splat


def absorb_casts(op: Operation, rewriter: Rewriter) -> bool:
    """The tiles that the packed type then shows become static."""
    operands = [before_forgetting(operand) for operand in op.operands]
    if operands == op.operands:
        return False
    source, dest = tensor_type(operands[0]), tensor_type(operands[1])
    plain, packed = (source, dest) if op.definition is linalg.PACK else (dest, source)
    static = list(packed.shape[plain.rank :])
    if 0 in static or not are_compatible(packed_shape(op, plain.shape, static), packed.shape):
        return False
    if op.definition is linalg.PACK and not op.group("padding_value") and has_partial_tile(op, plain, packed):
        return False
    new = with_operands(rewriter, op, operands)
    tiles = [tile if size == DYNAMIC else size for tile, size in zip(tiles_of(op), static, strict=True)]
    set_mixed_values(new, "inner_tiles", "static_inner_tiles", tiles)
    return replace_casting(rewriter, op, new.results)


def _tiling(op: Operation) -> tuple[list[int], list[int], list[Mixed]]:
    return op.integers("inner_dims_pos"), outer_order(op), [constant_folded(tile) for tile in tiles_of(op)]


def undo_inverse(op: Operation, rewriter: Rewriter) -> bool:
    inner = op.value("source").defined_by(linalg.UNPACK if op.definition is linalg.PACK else linalg.PACK)
    if inner is None or inner.value("source").type is not op.result.type or _tiling(inner) != _tiling(op):
        return False
    if (op if op.definition is linalg.PACK else inner).group("padding_value"):
        return False
    rewriter.replace(op, [inner.value("source")])
    return True


def drop_needless_padding(op: Operation, rewriter: Rewriter) -> bool:
    shape = plain_and_packed(op)[0].shape
    sizes = [shape[dim] for dim in op.integers("inner_dims_pos")] + op.integers("static_inner_tiles")
    if not op.group("padding_value") or DYNAMIC in sizes or has_partial_tile(op, *plain_and_packed(op)):
        return False
    op.set_group("padding_value", [])
    rewriter.modified(op)
    return True


def skip_overwritten_destination(op: Operation, rewriter: Rewriter) -> bool:
    earlier = destination_of(op.value("dest"))
    if earlier is not None:
        rewriter.set_operand(op, 1, earlier)
    return earlier is not None


def unpack_only_slice(op: Operation, rewriter: Rewriter) -> bool:
    """Its one user cuts off no more than part of each last tile, which unpacking can do itself."""
    cut = op.result.users()[0] if op.result.has_one_use else None
    if cut is None or cut.definition is not tensor.EXTRACT_SLICE or len(cut.operands) > 1:
        return False
    shape, tiles = list(tensor_type(cut.result).shape), op.integers("static_inner_tiles")
    if slice_lists(cut) != [[0] * len(shape), shape, [1] * len(shape)] or DYNAMIC in tiles:
        return False
    if packed_shape(op, shape, tiles) != list(tensor_type(op.value("source")).shape):
        return False
    dest = resliced(rewriter, cut, [op.value("dest")], slice_lists(cut), cut.result_types)
    rewriter.replace(cut, with_operands(rewriter, op, [op.value("source"), dest.result]).results)
    rewriter.erase(op)
    return True


def share_untiled_sizes(op: Operation, rewriter: Rewriter) -> bool:
    plain, packed = [list(type.shape) for type in plain_and_packed(op)]
    for position, dim in enumerate(outer_order(op)):
        if dim not in op.integers("inner_dims_pos"):
            plain[dim] = packed[position] = max(plain[dim], packed[position])
    operands = op.operands.copy()
    for index, shape in enumerate([plain, packed] if op.definition is linalg.PACK else [packed, plain]):
        operands[index] = cast_to(rewriter, operands[index], with_shape(tensor_type(operands[index]), shape))
    return operands != op.operands and replace_casting(rewriter, op, with_operands(rewriter, op, operands).results)


for _definition in (linalg.PACK, linalg.UNPACK):
    _definition.implements(Destinations("dest"))
    _definition.folder(fold_splat)
linalg.PACK.patterns += [absorb_casts, fill_packed, undo_inverse, drop_needless_padding, share_untiled_sizes]
linalg.UNPACK.patterns += [
    absorb_casts,
    undo_inverse,
    skip_overwritten_destination,
    unpack_only_slice,
    share_untiled_sizes,
]
