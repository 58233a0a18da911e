"""Simplifies the ops that extract and insert slices."""

from __future__ import annotations

from pyasyncopt.dialects import tensor
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, constant_size, static_values
from pyasyncopt.dialects.common.slices import dropped_by_shape, overrun, resliced, slice_lists
from pyasyncopt.dialects.common.tensor_casts import Destinations, before_forgetting, cast_to, replace_casting
from pyasyncopt.dialects.tensor.dialect import tensor_type, with_shape
from pyasyncopt.dialects.tensor.rewrites.elements import splat_as
from pyasyncopt.dialects.tensor.slices import dropped_dims, whole_and_part
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import TensorType
from pyasyncopt.rewrite.rewriter import Rewriter

tensor.INSERT_SLICE.implements(Destinations("dest"))


def is_in_bounds(whole: Value, lists: list[list[Mixed]]) -> bool:
    """As far as the verifier can tell."""
    return not overrun(tensor_type(whole).shape, *map(static_values, lists))


def _constant_lists(op: Operation) -> list[list[Mixed]]:
    return [[constant_folded(entry) for entry in entries] for entries in slice_lists(op)]


def _is_whole(op: Operation) -> bool:
    whole, part = whole_and_part(op)
    return whole is part and _constant_lists(op) == [[0] * whole.rank, list(whole.shape), [1] * whole.rank]


def _same_slice(op: Operation, value: Value, definition: OpDef) -> Operation | None:
    other = value.defined_by(definition)
    if other is None or whole_and_part(other)[1] is not whole_and_part(op)[1]:
        return None
    return other if slice_lists(other) == slice_lists(op) else None


@tensor.EXTRACT_SLICE.folder
def fold_extraction(op: Operation, constants: list[Attribute | None]) -> Attribute | Value | None:
    source = op.value("source")
    splat, insertion = splat_as(constants[0], op.result.type), _same_slice(op, source, tensor.INSERT_SLICE)
    if splat is not None or _is_whole(op):
        return splat or source
    return None if insertion is None else insertion.value("source")


@tensor.INSERT_SLICE.folder
def fold_insertion(op: Operation, constants: list[Attribute | None]) -> Value | Operation | None:
    source, dest = op.value("source"), op.value("dest")
    if _is_whole(op):
        return source
    overwritten, extraction = _same_slice(op, dest, tensor.INSERT_SLICE), _same_slice(op, source, tensor.EXTRACT_SLICE)
    if overwritten is not None:
        op.set_operand(1, overwritten.value("dest"))
        return op
    puts_back = extraction is not None and extraction.value("source") is dest
    return dest if puts_back or 0 in _constant_lists(op)[1] else None


def _with_one_list_folded(op: Operation, whole: Value) -> tuple[list[list[Mixed]], TensorType] | None:
    """The lists with the constants of the first that has any written in, and the slice's type then."""
    lists = slice_lists(op)
    for position, entries in enumerate(lists):
        lists[position] = [
            constant_size(entry) if position < 2 else constant_folded(entry) or entry for entry in entries
        ]
        if lists[position] != entries:
            dropped = dropped_dims(op)
            shape = [size for dim, size in enumerate(static_values(lists[1])) if dim not in dropped]
            return (lists, with_shape(whole_and_part(op)[1], shape)) if is_in_bounds(whole, lists) else None
    return None


def _has_constant_operand(op: Operation) -> bool:
    return any(operand.constant_int is not None for operand in op.operands)


@tensor.EXTRACT_SLICE.canonicalization
def make_extraction_static(op: Operation, rewriter: Rewriter) -> bool:
    source = op.value("source")
    folded = _with_one_list_folded(op, source)
    if folded is None:
        return False
    return replace_casting(rewriter, op, resliced(rewriter, op, [source], folded[0], [folded[1]]).results)


@tensor.EXTRACT_SLICE.canonicalization
def slice_cast_source(op: Operation, rewriter: Rewriter) -> bool:
    source, lists = before_forgetting(op.value("source")), slice_lists(op)
    if source is op.value("source") or _has_constant_operand(op) or not is_in_bounds(source, lists):
        return False
    rewriter.replace(op, resliced(rewriter, op, [source], lists, op.result_types).results)
    return True


def _reinsert(rewriter: Rewriter, op: Operation, source: Value, dest: Value, lists: list[list[Mixed]]) -> bool:
    rewriter.move_before(op)
    new = resliced(rewriter, op, [source, dest], lists, [dest.type] * len(op.results))
    return replace_casting(rewriter, op, new.results)


def _cast_source(rewriter: Rewriter, op: Operation, type: TensorType) -> Value:
    if op.definition is tensor.PARALLEL_INSERT_SLICE and op.parent_op is not None:
        rewriter.move_before(op.parent_op)  # a terminator that holds nothing but insertions
    return cast_to(rewriter, op.value("source"), type)


def make_insertion_static(op: Operation, rewriter: Rewriter) -> bool:
    dest = op.value("dest")
    folded = _with_one_list_folded(op, dest)
    return folded is not None and _reinsert(rewriter, op, _cast_source(rewriter, op, folded[1]), dest, folded[0])


def insert_cast_sources(op: Operation, rewriter: Rewriter) -> bool:
    source, dest = before_forgetting(op.value("source")), before_forgetting(op.value("dest"))
    if [source, dest] == op.operands[:2] or _has_constant_operand(op):
        return False
    lists, dropped = slice_lists(op), dropped_dims(op)
    kept = [dim for dim in range(len(lists[1])) if dim not in dropped]
    for dim, size in zip(kept, tensor_type(source).shape, strict=True):
        if size == DYNAMIC:
            break  # as mlir-opt does
        lists[1][dim] = size
    fits = dropped_by_shape(tuple(static_values(lists[1])), tensor_type(source).shape) is not None
    return fits and is_in_bounds(dest, lists) and _reinsert(rewriter, op, source, dest, lists)


for _insertion in (tensor.INSERT_SLICE, tensor.PARALLEL_INSERT_SLICE):
    _insertion.patterns += [make_insertion_static, insert_cast_sources]


@tensor.INSERT_SLICE.canonicalization
def write_into_destination(op: Operation, rewriter: Rewriter) -> bool:
    """A vector that fills a tensor, whose corner is then inserted, is written to a slice of the destination."""
    extraction = op.value("source").defined_by(tensor.EXTRACT_SLICE)
    write = None if extraction is None else extraction.value("source").op
    if extraction is None or write is None or write.name != "vector.transfer_write":
        return False
    from pyasyncopt.dialects.vector.rewrites.transfers import clipped_write, fills_tensor  # loaded by now

    _, sizes, strides = _constant_lists(op)
    rank = tensor_type(extraction.result).rank
    if strides != [1] * rank or _constant_lists(extraction) != [[0] * rank, sizes, strides]:
        return False
    if not (extraction.result.has_one_use and write.result.has_one_use and fills_tensor(write)):
        return False
    rewriter.location = extraction.location
    part = resliced(rewriter, extraction, [op.value("dest")], slice_lists(op), extraction.result_types)
    rewriter.location = write.location
    rewriter.set_operand(op, 0, clipped_write(rewriter, write, part.result))
    return True
