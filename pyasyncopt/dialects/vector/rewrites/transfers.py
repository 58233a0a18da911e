"""Folds and patterns of transfers: bounds that are known, and tensors that are read or written again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from pyasyncopt.dialects import vector
from pyasyncopt.dialects.common.tensor_casts import Destinations, absorb_operand_casts, before_forgetting
from pyasyncopt.dialects.memref.cast_folding import bypass_casts
from pyasyncopt.dialects.vector import building
from pyasyncopt.dialects.vector.dialect import vector_type, with_axes
from pyasyncopt.dialects.vector.masks import masking_op
from pyasyncopt.dialects.vector.rewrites.matching import mask_state
from pyasyncopt.dialects.vector.transfers import (
    base_axes,
    base_type,
    in_bounds,
    in_bounds_attr,
    is_minor_identity,
    permutation_map,
    transferred,
)
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import is_tensor
from pyasyncopt.rewrite.folding import Constants, Folded
from pyasyncopt.rewrite.rewriter import Rewriter

_MOST_WRITES_PASSED: Final = 256  # or the time for an unrolled loop would be quadratic


class _Box(NamedTuple):
    corner: list[int | None]
    extents: dict[int, tuple[int, bool]]


def _corner(op: Operation) -> list[int | None]:
    return [index.constant_int for index in op.group("indices")]


def _extents(op: Operation) -> dict[int, tuple[int, bool]]:
    """The size of the box along each dimension of the base that it runs along, and whether that is scalable."""
    type, axes = vector_type(transferred(op)), base_axes(permutation_map(op))
    return {along: (type.shape[axis], type.scalable[axis]) for axis, along in enumerate(axes) if along is not None}


def _is_plain(op: Operation) -> bool:
    """It touches the whole of its box."""
    return all(in_bounds(op)) and not op.group("mask") and masking_op(op) is None


def _is_alike(op: Operation, other: Operation) -> bool:
    """The same lanes stand for the same elements."""
    return (
        op.group("indices") == other.group("indices")
        and transferred(op).type is transferred(other).type
        and permutation_map(op) is permutation_map(other)
    )


def _is_apart(first: _Box, second: _Box) -> bool:
    for axis, (ours, theirs) in enumerate(zip(first.corner, second.corner, strict=True)):
        if ours is not None and theirs is not None:
            size, is_scalable = (first if ours <= theirs else second).extents.get(axis, (1, False))
            if not is_scalable and abs(ours - theirs) >= size:
                return True
    return False


def _earlier_writes(op: Operation) -> Iterator[Operation]:
    """Those that made its tensor, latest first, as far as the first that may touch its elements."""
    write = op.value("base").defined_by(vector.TRANSFER_WRITE)
    if write is None:
        return
    box, type, map = _Box(_corner(op), _extents(op)), transferred(op).type, permutation_map(op)
    for _ in range(_MOST_WRITES_PASSED):
        if write is None or write is op:
            return
        yield write
        extents = box.extents if permutation_map(write) is map else _extents(write)
        is_passed = write.operands[0].type is type and _is_apart(box, _Box(_corner(write), extents))
        write = write.operands[1].defined_by(vector.TRANSFER_WRITE) if is_passed else None


def _note_bounds(op: Operation) -> bool:
    before, axes, sizes = in_bounds(op), base_axes(permutation_map(op)), base_type(op).shape
    flags, extents, indices = before.copy(), _extents(op), op.group("indices")
    for axis, along in enumerate(axes):
        start = None if along is None else indices[along].constant_int
        if along is not None and start is not None and sizes[along] != DYNAMIC and not extents[along][1]:
            flags[axis] |= start + extents[along][0] <= sizes[along]
    if all(flag or along is None for flag, along in zip(flags, axes, strict=True)):
        flags = [True] * len(flags)
    if flags != before:
        op.attributes["in_bounds"] = in_bounds_attr(flags)
    return flags != before


def _simplify_in_place(op: Operation) -> Operation | None:
    if _note_bounds(op):
        return op
    if any(mask_state(mask) for mask in op.group("mask")):
        op.set_group("mask", [])
        return op
    return bypass_casts(op, None)


def _reads_back(read: Operation, write: Operation) -> bool:
    """A masked read does if its padding is what the whole vector holds, and it reads only lanes that were written."""
    if not _is_alike(read, write) or not all(in_bounds(write)):
        return False
    if not read.group("mask"):
        return not write.group("mask")
    written = transferred(write).constant
    if not isinstance(written, DenseElementsAttr) or not written.is_splat:
        return False
    return write.group("mask") in ([], read.group("mask")) and written.element(0) is read.value("padding").constant


@vector.TRANSFER_READ.folder
def fold_read(op: Operation, constants: Constants) -> Folded:
    writes = [] if masking_op(op) else list(_earlier_writes(op))
    if writes and _reads_back(op, writes[-1]):
        return transferred(writes[-1])
    if _simplify_in_place(op):
        return op
    source = before_forgetting(op.operands[0])
    if source is op.operands[0]:
        return None
    op.set_operand(0, source)
    return op


@vector.TRANSFER_READ.canonicalization
def rearrange_written(op: Operation, rewriter: Rewriter) -> bool:
    """A read of the box that was just written, in another order or with repetitions."""
    write = op.operands[0].defined_by(vector.TRANSFER_WRITE)
    if write is None or not (_is_plain(op) and _is_plain(write)) or op.group("indices") != write.group("indices"):
        return False
    type = vector_type(op.result)
    read_axes, write_axes = base_axes(permutation_map(op)), base_axes(permutation_map(write))
    if not read_axes or _extents(op) != _extents(write) or type.element is not base_type(op).element:
        return False
    if type.element is not vector_type(transferred(write)).element:
        return False
    order = [axis for axis, along in enumerate(read_axes) if along is None]
    order += [read_axes.index(along) for along in write_axes]
    repeated = building.broadcast(rewriter, transferred(write), with_axes(type, order))
    rewriter.replace(op, [building.transpose(rewriter, repeated, [order.index(axis) for axis in range(type.rank)])])
    return True


def fills_tensor(op: Operation) -> bool:
    """Its box is the whole tensor, and it has no mask."""
    is_at_origin = all(index.constant_int == 0 for index in op.group("indices"))
    whole = {axis: (size, False) for axis, size in enumerate(base_type(op).shape)}
    return is_at_origin and _extents(op) == whole and not op.group("mask") and masking_op(op) is None


def clipped_write(rewriter: Rewriter, write: Operation, tensor: Value) -> Value:
    """As `write`, but to a `tensor` that may be too small for the vector."""
    flags = in_bounds_attr([False] * len(in_bounds(write)))
    operands = [[transferred(write)], [tensor], write.group("indices"), []]
    return rewriter.create(write.definition, operands, [tensor.type], {**write.attributes, "in_bounds": flags}).result


def _covers_tensor(op: Operation) -> bool:
    """In the tensor's own order."""
    is_in_order = is_minor_identity(permutation_map(op))
    return base_type(op).rank > 0 and is_in_order and all(in_bounds(op)) and fills_tensor(op)


@vector.TRANSFER_WRITE.folder
def fold_write(op: Operation, constants: Constants) -> Folded:
    read, base = op.operands[0].defined_by(vector.TRANSFER_READ), op.value("base")
    if read is not None and is_tensor(base.type) and op.result_count == 1:
        source = read.value("base")
        if source.type is base.type and _covers_tensor(read) and _covers_tensor(op):
            return source
        if source is base and _is_alike(op, read) and not read.group("mask") and not op.group("mask"):
            return source
    return _simplify_in_place(op)


@vector.TRANSFER_WRITE.canonicalization
def skip_overwritten(op: Operation, rewriter: Rewriter) -> bool:
    later = op
    for write in () if masking_op(op) else _earlier_writes(op):
        if _is_alike(op, write) and op.group("mask") == write.group("mask"):
            rewriter.set_operand(later, 1, write.value("base"))
            return True
        if not write.result.has_one_use:
            break
        later = write
    return False


@vector.TRANSFER_WRITE.canonicalization
def write_to_cast_source(op: Operation, rewriter: Rewriter) -> bool:
    """A `vector.mask` has no room for the cast of the result."""
    return masking_op(op) is None and absorb_operand_casts(op, rewriter)


vector.TRANSFER_WRITE.implements(Destinations("base"))
