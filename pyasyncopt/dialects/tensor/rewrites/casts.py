"""Merges casts, and moves what they tell into the types of the ops that they are of."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations

from pyasyncopt.dialects import tensor
from pyasyncopt.dialects.common.extents import are_compatible
from pyasyncopt.dialects.common.mixed_indices import filled_in
from pyasyncopt.dialects.common.slices import dropped_by_shape, resliced, slice_lists
from pyasyncopt.dialects.common.tensor_casts import cast_source, cast_to, is_as_static, rebuilt, replace_casting
from pyasyncopt.dialects.tensor.assembly import concatenated_type
from pyasyncopt.dialects.tensor.dialect import tensor_type, with_shape
from pyasyncopt.dialects.tensor.rewrites.slices import is_in_bounds
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import TensorType
from pyasyncopt.rewrite.rewriter import Rewriter


@tensor.CAST.folder
@tensor.BITCAST.folder
@tensor.CONCAT.folder
def fold_same_type(op: Operation, constants: list[Attribute | None]) -> Value | None:
    return op.operands[0] if op.operand_types == op.result_types else None


@tensor.BITCAST.canonicalization
def merge_bitcasts(op: Operation, rewriter: Rewriter) -> bool:
    inner = op.operands[0].defined_by(tensor.BITCAST)
    if inner is None or not _agree(inner.operands[0].type, op.result.type):
        return False
    rewriter.replace_with_new(op, tensor.BITCAST, inner.operands.copy())
    return True


def _ranked_shapes(types: Iterable[Type]) -> list[tuple[int, ...]]:
    return [type.shape for type in types if isinstance(type, TensorType)]


def _agree(*types: Type) -> bool:
    return all(are_compatible(first, second) for first, second in combinations(_ranked_shapes(types), 2))


def _common_shape(*types: Type) -> list[int] | None:
    """All that types which agree tell together. None if not even the rank."""
    shapes = _ranked_shapes(types)
    return [max(sizes) for sizes in zip(*shapes, strict=True)] if shapes else None


@tensor.CAST.canonicalization
def merge_casts(op: Operation, rewriter: Rewriter) -> bool:
    """Unless the type between them asserts something that the other two do not."""
    source = cast_source(op.operands[0])
    if source is None:
        return False
    first, between, last = source.type, op.operands[0].type, op.result.type
    if not _agree(first, between, last) or _common_shape(first, between, last) != _common_shape(first, last):
        return False
    rewriter.replace_with_new(op, tensor.CAST, [source])
    return True


def refined_producer(cast: Operation, definition: OpDef) -> Operation | None:
    """The op of that kind behind a cast that only adds sizes."""
    source = cast.operands[0]
    return source.defined_by(definition) if is_as_static(cast.result.type, source.type) else None


@tensor.CAST.canonicalization
def refine_slice(op: Operation, rewriter: Rewriter) -> bool:
    extraction = refined_producer(op, tensor.EXTRACT_SLICE)
    if extraction is None:
        return False
    lists = slice_lists(extraction)
    dropped = dropped_by_shape(tuple(extraction.integers("static_sizes")), tensor_type(extraction.result).shape) or ()
    kept = [dim for dim in range(len(lists[1])) if dim not in dropped]
    for dim, size in zip(kept, tensor_type(op.result).shape, strict=True):
        if size != DYNAMIC:
            lists[1][dim] = size
    if not is_in_bounds(extraction.operands[0], lists):
        return False
    rewriter.replace(op, resliced(rewriter, extraction, extraction.operands[:1], lists, op.result_types).results)
    return True


@tensor.CAST.canonicalization
def refine_empty(op: Operation, rewriter: Rewriter) -> bool:
    empty = refined_producer(op, tensor.EMPTY)
    if empty is None:
        return False
    sizes = zip(filled_in(empty.operands, tensor_type(empty.result).shape), tensor_type(op.result).shape, strict=True)
    dynamic = [size for size, known in sizes if known == DYNAMIC and isinstance(size, Value)]
    rewriter.replace_with_new(op, tensor.EMPTY, [dynamic])
    return True


@tensor.CONCAT.canonicalization
def cast_only_input(op: Operation, rewriter: Rewriter) -> bool:
    return len(op.operands) == 1 and replace_casting(rewriter, op, op.operands)


@tensor.CONCAT.canonicalization
def refine_inputs(op: Operation, rewriter: Rewriter) -> bool:
    axis, types = op.integer("dim"), [tensor_type(input) for input in op.operands]
    shape, changed = list(concatenated_type(types, axis).shape), False
    for index, type in enumerate(types):
        shape[axis] = type.shape[axis]
        if tuple(shape) != type.shape:
            rewriter.set_operand(op, index, cast_to(rewriter, op.operands[index], with_shape(type, shape)))
            changed = True
    return changed


@tensor.CONCAT.canonicalization
def refine_concatenation(op: Operation, rewriter: Rewriter) -> bool:
    type = tensor_type(op.result)
    known = concatenated_type([tensor_type(input) for input in op.operands], op.integer("dim"))
    known = with_shape(type, known.shape)
    if is_as_static(type, known):
        return False
    return replace_casting(rewriter, op, rebuilt(rewriter, op, op.operands.copy(), [known]).results)
