"""Erases structured ops that do nothing, and gives the others the most static types that can be known."""

from __future__ import annotations

from pyasyncopt.dialects import linalg, tensor
from pyasyncopt.dialects.common.tensor_casts import (
    Destinations,
    accepts_types,
    before_forgetting,
    cast_to,
    is_as_static,
    passes_destinations,
    rebuilt,
    replace_casting,
    with_operands,
)
from pyasyncopt.dialects.linalg import aggregates
from pyasyncopt.dialects.linalg.structured import (
    STRUCTURED,
    inputs_of,
    is_on_memrefs,
    loops_of,
    outputs_of,
    projected_loops,
    shape_of,
)
from pyasyncopt.dialects.memref.cast_folding import fold_cast_operands
from pyasyncopt.dialects.tensor.dialect import tensor_type, with_shape
from pyasyncopt.dialects.tensor.reshapes import can_cast
from pyasyncopt.dialects.tensor.rewrites.sizes import empty_like, sizes_of
from pyasyncopt.ir.attributes import DYNAMIC, IntegerAttr, i64_array
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value, types_of
from pyasyncopt.ir.shaped import MemRefType, ShapedType, TensorType
from pyasyncopt.ir.types import INDEX
from pyasyncopt.rewrite.rewriter import Rewriter


def erase_empty_loops(op: Operation, rewriter: Rewriter) -> bool:
    is_idle = any(isinstance(type, MemRefType) and 0 in type.shape for type in op.operand_types)
    if is_idle:
        rewriter.erase(op)
    return is_idle


def _with_shared_sizes(op: Operation, types: list[Type]) -> list[Type]:
    """Operand types in which the dimensions that one loop runs over have one size, if these agree on it."""
    indices = [projected_loops(map) for map in loops_of(op).maps]
    counts: dict[int, int] = {}
    for type, loops in zip(types, indices, strict=True):
        if loops is None:
            return types
        for loop, size in zip(loops, type.shape if isinstance(type, ShapedType) else (), strict=False):
            if size != DYNAMIC and counts.setdefault(loop, size) != size:
                return types
    return [
        with_shape(type, [counts.get(loop, DYNAMIC) for loop in loops or ()]) if isinstance(type, TensorType) else type
        for type, loops in zip(types, indices, strict=True)
    ]


def _settles_with(op: Operation, types: list[Type]) -> bool:
    """Whether `op` is valid with such operands, once `spread_static_sizes` has followed."""
    return accepts_types(op, _with_shared_sizes(op, types))


def spread_static_sizes(op: Operation, rewriter: Rewriter) -> bool:
    if not any(isinstance(type, TensorType) and type.dynamic_count for type in op.operand_types):
        return False
    types = _with_shared_sizes(op, op.operand_types)
    if types == op.operand_types or not accepts_types(op, types):
        return False
    operands = [cast_to(rewriter, operand, type) for operand, type in zip(op.operands, types, strict=True)]
    return replace_casting(rewriter, op, with_operands(rewriter, op, operands).results)


def absorb_casts(op: Operation, rewriter: Rewriter) -> bool:
    operands = [before_forgetting(operand) for operand in op.operands]
    if operands == op.operands or not _settles_with(op, types_of(operands)):
        return False
    return replace_casting(rewriter, op, with_operands(rewriter, op, operands).results)


@tensor.CAST.canonicalization
def refine_output(op: Operation, rewriter: Rewriter) -> bool:
    """A cast that adds sizes to a result moves to the output, and on towards the op that makes it."""
    result = op.operands[0]
    producer = result.op
    if producer is None or producer.definition not in STRUCTURED or producer.parent is not op.parent:
        return False
    operands, types, position = (
        producer.operands.copy(),
        producer.operand_types,
        len(inputs_of(producer)) + result.index,
    )
    types[position] = op.result.type
    if not is_as_static(op.result.type, result.type) or not _settles_with(producer, types):
        return False
    rewriter.stand_at(producer)
    operands[position] = cast_to(rewriter, operands[position], op.result.type)
    new = with_operands(rewriter, producer, operands)
    replace_casting(rewriter, producer, new.results)
    rewriter.replace(op, [new.results[result.index]])
    return True


for _definition in STRUCTURED:
    _definition.patterns += [erase_empty_loops, spread_static_sizes, absorb_casts]
    _definition.implements(Destinations(_definition.operands[1].name))
    if _definition not in (linalg.MAP, linalg.REDUCE, linalg.TRANSPOSE, linalg.BROADCAST):
        _definition.folder(fold_cast_operands)
linalg.SOFTMAX.folder(fold_cast_operands)
for _definition in (
    linalg.SOFTMAX,
    aggregates.WINOGRAD_FILTER_TRANSFORM,
    aggregates.WINOGRAD_INPUT_TRANSFORM,
    aggregates.WINOGRAD_OUTPUT_TRANSFORM,
):
    passes_destinations(_definition, "output")


@linalg.INDEX.folder
def fold_only_index(op: Operation, constants: list[Attribute | None]) -> Attribute | None:
    parent = op.parent_op
    if parent is None or parent.definition not in STRUCTURED:
        return None
    operand, dim = loops_of(parent).bounds()[op.integer("dim")]
    return IntegerAttr.get(INDEX, 0) if shape_of(parent.operands[operand])[dim] == 1 else None


@linalg.COPY.canonicalization
def erase_self_copy(op: Operation, rewriter: Rewriter) -> bool:
    if inputs_of(op) != outputs_of(op):
        return False
    rewriter.replace(op, op.operands[: len(op.results)])
    return True


@linalg.GENERIC.canonicalization
@linalg.BROADCAST.canonicalization
def forward_unchanged_operands(op: Operation, rewriter: Rewriter) -> bool:
    body, loops = op.body, loops_of(op)
    yielded = body.terminator.operands
    if body.first is not body.last or len(set(loops.maps)) > 1 or any(value.block is not body for value in yielded):
        return False
    if not loops.maps or projected_loops(loops.maps[0]) is None:
        return False  # it copies only a part, such as the diagonal
    if is_on_memrefs(op):
        is_idle = len(op.operands) == 2 and len(yielded) == 1 and op.operands[0] is op.operands[1]
        if is_idle:
            rewriter.erase(op)
        return is_idle
    sources = [op.operands[value.index] for value in yielded]
    pairs = zip(sources, op.result_types, strict=True)
    if not all(can_cast(source.type, type) and _encoding(source.type) is _encoding(type) for source, type in pairs):
        return False
    return replace_casting(rewriter, op, sources)


def _encoding(type: Type) -> Attribute | None:
    return type.encoding if isinstance(type, TensorType) else None


@linalg.TRANSPOSE.folder
def fold_identity(op: Operation, constants: list[Attribute | None]) -> Value | None:
    order, input = op.integers("permutation"), op.value("input")
    return input if op.result_types == [input.type] and order == sorted(order) else None


def _merge_with(rewriter: Rewriter, op: Operation, inner: Operation, name: str, dims: list[int]) -> bool:
    new = rebuilt(rewriter, op, [inner.value("input"), op.value("init")], op.result_types)
    new.attributes[name] = i64_array(dims)
    rewriter.replace(op, new.results)
    return True


@linalg.TRANSPOSE.canonicalization
def merge_transposes(op: Operation, rewriter: Rewriter) -> bool:
    inner = op.value("input").defined_by(linalg.TRANSPOSE)
    if inner is None:
        return False
    first = inner.integers("permutation")
    return _merge_with(rewriter, op, inner, "permutation", [first[dim] for dim in op.integers("permutation")])


@linalg.TRANSPOSE.canonicalization
def transpose_before_broadcast(op: Operation, rewriter: Rewriter) -> bool:
    """There are fewer elements to move then."""
    inner, order = op.value("input").defined_by(linalg.BROADCAST), op.integers("permutation")
    if inner is None or not inner.result.has_one_use:
        return False
    input, added = inner.value("input"), inner.integers("dimensions")
    kept = [dim for dim in order if dim not in added]
    small_order, sizes = [sorted(kept).index(dim) for dim in kept], sizes_of(rewriter, input)
    empty = empty_like(rewriter, tensor_type(input), [sizes[dim] for dim in small_order])
    small = rebuilt(rewriter, op, [input, empty], [empty.type])
    small.attributes["permutation"] = i64_array(small_order)
    new = rebuilt(rewriter, inner, [small.result, op.value("init")], op.result_types)
    new.attributes["dimensions"] = i64_array([order.index(dim) for dim in added])
    rewriter.replace(op, new.results)
    rewriter.erase(inner)
    return True


@linalg.BROADCAST.canonicalization
def merge_broadcasts(op: Operation, rewriter: Rewriter) -> bool:
    inner, added = op.value("input").defined_by(linalg.BROADCAST), op.integers("dimensions")
    if inner is None:
        return False
    kept = [dim for dim in range(len(shape_of(op.value("init")))) if dim not in added]
    added += [kept[dim] for dim in inner.integers("dimensions")]
    return _merge_with(rewriter, op, inner, "dimensions", sorted(added))
