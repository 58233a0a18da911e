"""Cancels round trips between tensors and buffers, and finds the sizes of both."""

from __future__ import annotations

from pyasyncopt.dialects import arith, bufferization, memref, tensor
from pyasyncopt.dialects.common.mixed_indices import constant_sizes, split_mixed, static_values
from pyasyncopt.dialects.common.tensor_casts import cast_source, passes_destinations, replace_casting
from pyasyncopt.dialects.memref.cast_folding import only_forgets
from pyasyncopt.dialects.memref.casts import can_cast
from pyasyncopt.dialects.memref.layout import strides_and_offset
from pyasyncopt.dialects.tensor.dialect import with_shape
from pyasyncopt.dialects.tensor.rewrites.sizes import given_size, queried_dim
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.declarations import FREE, READ, WRITE
from pyasyncopt.ir.effects import own_effects
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Use, Value
from pyasyncopt.ir.shaped import MemRefType, TensorType, UnrankedMemRefType, is_memref
from pyasyncopt.ir.traits import TERMINATOR
from pyasyncopt.rewrite.rewriter import Rewriter

passes_destinations(bufferization.MATERIALIZE_IN_DESTINATION, "dest")


@bufferization.TO_TENSOR.folder
def fold_tensor_round_trip(op: Operation, constants: list[Attribute | None]) -> Value | None:
    """Only right after the buffer is made, when nothing can have written to it."""
    inner = op.value("buffer").defined_by(bufferization.TO_BUFFER)
    is_same = inner is not None and inner.next is op and inner.operand_types == op.result_types
    return inner.value("tensor") if inner is not None and is_same else None


def _unchanged_source(op: Operation) -> Operation | None:
    """The `to_tensor` behind a `to_buffer`, unless an op between them is seen to write or free its memref."""
    inner = op.value("tensor").defined_by(bufferization.TO_TENSOR)
    if inner is None:
        return None
    buffer, end = inner.value("buffer"), inner.block.ancestor_of(op)
    for user in buffer.users():
        at = inner.block.ancestor_of(user)
        is_between = at is not None and inner.is_before(at) and (end is None or not end.is_before(at))
        if is_between and any(kind & (WRITE | FREE) and on is buffer for kind, on in own_effects(user) or ()):
            return None
    return inner


@bufferization.TO_BUFFER.folder
def fold_buffer_round_trip(op: Operation, constants: list[Attribute | None]) -> Value | None:
    inner = _unchanged_source(op)
    return inner.value("buffer") if inner is not None and inner.operand_types == op.result_types else None


@bufferization.TO_BUFFER.canonicalization
def cast_buffer_instead(op: Operation, rewriter: Rewriter) -> bool:
    source, type = cast_source(op.value("tensor")), op.result.type
    if source is None or not isinstance(source.type, TensorType):
        return False
    assert isinstance(type, (MemRefType, UnrankedMemRefType))
    layout = type.layout if isinstance(type, MemRefType) else None
    known = MemRefType.get(list(source.type.shape), type.element, layout, type.memory_space)
    if not can_cast(known, type):
        return False
    buffer = rewriter.create(bufferization.TO_BUFFER, [source], [known], op.attributes).result
    rewriter.replace_with_new(op, memref.CAST, [buffer])
    return True


@bufferization.TO_BUFFER.canonicalization
def use_original_buffer(op: Operation, rewriter: Rewriter) -> bool:
    """Or a copy of it, where no cast is sure to hold."""
    inner = _unchanged_source(op)
    if inner is None:
        return False
    source, type = inner.value("buffer").type, op.result.type
    buffer = inner.value("buffer")
    if not isinstance(source, MemRefType) or not isinstance(type, MemRefType):
        return False
    if can_cast(source, type) and only_forgets(source, type):
        rewriter.replace_with_new(op, memref.CAST, [buffer])
        return True
    layout = strides_and_offset(type)
    if type.layout is not None and (layout is None or DYNAMIC in [*layout[0], layout[1]]):
        return False  # an allocation would need values for them
    dynamic = [dim for dim, size in enumerate(type.shape) if size == DYNAMIC]
    sizes = [rewriter.create(memref.DIM, [buffer, arith.constant_index(rewriter, dim)]).result for dim in dynamic]
    copy = rewriter.create(memref.ALLOC, [sizes], [type]).result
    rewriter.create(memref.COPY, [buffer, copy])
    rewriter.replace(op, [copy])
    return True


@memref.DIM.canonicalization
@tensor.DIM.canonicalization
def measure_original(op: Operation, rewriter: Rewriter) -> bool:
    is_tensor = op.definition is tensor.DIM
    inner = op.value("source").defined_by(bufferization.TO_TENSOR if is_tensor else bufferization.TO_BUFFER)
    if inner is not None:
        rewriter.replace_with_new(op, memref.DIM if is_tensor else tensor.DIM, [inner.operands[0], op.value("index")])
    return inner is not None


def _only_reads(use: Use) -> bool:
    """And makes no view, through which another op could write."""
    user = use.owner
    if user.definition in (memref.LOAD, memref.DIM):
        return True
    effects = own_effects(user)
    if effects is None or user.has(TERMINATOR) or any(is_memref(type) for type in user.result_types):
        return False
    kinds = {kind for kind, on in effects if on is user.operands[use.index]}
    return kinds == {READ}


@memref.LOAD.canonicalization
def extract_from_original(op: Operation, rewriter: Rewriter) -> bool:
    inner = op.value("memref").defined_by(bufferization.TO_BUFFER)
    if inner is None:
        return False
    # mlir-opt does this even where the buffer is written to.
    if "read_only" not in inner.attributes and not all(map(_only_reads, inner.result.uses())):
        return False
    rewriter.replace_with_new(op, tensor.EXTRACT, [inner.value("tensor"), op.group("indices")])
    return True


@tensor.DIM.canonicalization
def forward_allocated_size(op: Operation, rewriter: Rewriter) -> bool:
    allocation, dim = op.value("source").defined_by(bufferization.ALLOC_TENSOR), queried_dim(op)
    if allocation is None or dim is None:
        return False
    copy = allocation.optional("copy")
    if copy is not None:
        rewriter.replace_with_new(op, tensor.DIM, [copy, arith.constant_index(rewriter, dim)])
        return True
    size = given_size(allocation, dim)
    if size is not None:
        rewriter.replace(op, [size])
    return size is not None


@bufferization.ALLOC_TENSOR.canonicalization
def make_allocation_static(op: Operation, rewriter: Rewriter) -> bool:
    type = op.result.type
    if op.group("copy") or not isinstance(type, TensorType):
        return False
    sizes = constant_sizes(type, op.group("dynamic_sizes"))
    known = with_shape(type, static_values(sizes))
    if known is type:
        return False
    new = rewriter.create(op.definition, [split_mixed(sizes)[0], None, op.group("size_hint")], [known], op.attributes)
    return replace_casting(rewriter, op, new.results)
