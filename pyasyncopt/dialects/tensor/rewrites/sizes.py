"""Finds the sizes of tensors, and moves constant ones into their types."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects import arith, tensor
from pyasyncopt.dialects.common.mixed_indices import Mixed, constant_folded, constant_sizes, split_mixed, static_values
from pyasyncopt.dialects.common.tensor_casts import (
    before_forgetting,
    cast_source,
    destination_of,
    rebuilt,
    replace_casting,
)
from pyasyncopt.dialects.tensor.dialect import tensor_type, with_shape
from pyasyncopt.ir.attributes import DYNAMIC, IntegerAttr
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import TensorType
from pyasyncopt.ir.types import INDEX
from pyasyncopt.rewrite.rewriter import Rewriter

_LONG_CHAIN: Final = 16


def size_of(rewriter: Rewriter, value: Value, dim: int) -> Mixed:
    size = tensor_type(value).shape[dim]
    if size != DYNAMIC:
        return size
    return constant_folded(rewriter.create_or_fold(tensor.DIM, [value, arith.constant_index(rewriter, dim)])[0])


def sizes_of(rewriter: Rewriter, value: Value) -> list[Mixed]:
    """With a value for each that is dynamic in its type."""
    return [
        rewriter.create(tensor.DIM, [value, arith.constant_index(rewriter, dim)]).result if size == DYNAMIC else size
        for dim, size in enumerate(tensor_type(value).shape)
    ]


def queried_dim(op: Operation) -> int | None:
    """The dimension that a `tensor.dim` asks for, if it is known and there is one."""
    type, dim = op.value("source").type, op.value("index").constant_int
    return dim if isinstance(type, TensorType) and dim is not None and 0 <= dim < type.rank else None


def given_size(made: Operation, dim: int) -> Value | None:
    """Of an op whose first operands are the dynamic sizes of its result."""
    shape = tensor_type(made.result).shape
    return made.operands[shape[:dim].count(DYNAMIC)] if shape[dim] == DYNAMIC else None


@tensor.RANK.folder
def fold_rank(op: Operation, constants: list[Attribute | None]) -> Attribute | None:
    type = op.operands[0].type
    return IntegerAttr.get(INDEX, type.rank) if isinstance(type, TensorType) else None


@tensor.DIM.folder
def fold_dim(op: Operation, constants: list[Attribute | None]) -> Attribute | Value | Operation | None:
    source, dim = op.value("source"), queried_dim(op)
    if dim is None:
        return None
    type = tensor_type(source)
    generator, extraction = source.defined_by(tensor.GENERATE), source.defined_by(tensor.EXTRACT_SLICE)
    if type.shape[dim] != DYNAMIC:
        return IntegerAttr.get(INDEX, type.shape[dim])
    if generator is not None:
        return given_size(generator, dim)
    if extraction is not None and tensor_type(extraction.value("source")).rank == type.rank:
        return extraction.group("sizes")[type.shape[:dim].count(DYNAMIC)]
    if before_forgetting(source) is not source:
        op.set_operand(0, before_forgetting(source))
        return op
    return None


@tensor.DIM.canonicalization
def measure_cast_source(op: Operation, rewriter: Rewriter) -> bool:
    source = cast_source(op.value("source"))
    if source is None or not tensor.DIM.groups["source"].constraint.accepts(source.type):
        return False
    rewriter.replace_with_new(op, tensor.DIM, [source, op.value("index")])
    return True


@tensor.DIM.canonicalization
def measure_destination(op: Operation, rewriter: Rewriter) -> bool:
    """Asks the first of a chain of destinations. On a long chain, so do all the others, to save each the way."""
    first = op.value("source")
    chain: set[Value] = set()
    while (destination := destination_of(first)) is not None:
        if first in chain:  # as it can be in a graph region
            return False
        chain.add(first)
        first = destination
    for dim in _dims_of_heirs(first) if len(chain) > _LONG_CHAIN else [op] if chain else []:
        rewriter.set_operand(dim, 0, first)
    return bool(chain)


def _dims_of_heirs(first: Value) -> list[Operation]:
    """The `tensor.dim`s of all that has `first` for its destination, directly or not."""
    dims: list[Operation] = []
    pending = [first]
    while pending:
        value = pending.pop()
        for user in dict.fromkeys(value.users()):
            if user.definition is tensor.DIM and value is not first:
                dims.append(user)
            pending += [result for result in user.results if destination_of(result) is value]
    return dims


@tensor.DIM.canonicalization
def extract_size_of_reshape(op: Operation, rewriter: Rewriter) -> bool:
    reshape = op.value("source").defined_by(tensor.RESHAPE)
    if reshape is None:
        return False
    rewriter.move_after(op)
    size = rewriter.create(tensor.EXTRACT, [reshape.value("shape"), [op.value("index")]]).result
    rewriter.replace(op, [size if size.type is INDEX else rewriter.create(arith.INDEX_CAST, [size], [INDEX]).result])
    return True


@tensor.DIM.canonicalization
def forward_size_of_empty(op: Operation, rewriter: Rewriter) -> bool:
    empty, dim = op.value("source").defined_by(tensor.EMPTY), queried_dim(op)
    size = None if empty is None or dim is None else given_size(empty, dim)
    if size is not None:
        rewriter.replace(op, [size])
    return size is not None


@tensor.EMPTY.canonicalization
@tensor.GENERATE.canonicalization
def make_sizes_static(op: Operation, rewriter: Rewriter) -> bool:
    type = tensor_type(op.result)
    sizes = constant_sizes(type, op.operands)
    known = with_shape(type, static_values(sizes))
    return known is not type and replace_casting(
        rewriter, op, rebuilt(rewriter, op, split_mixed(sizes)[0], [known]).results
    )


def empty_like(rewriter: Rewriter, type: TensorType, sizes: list[Mixed]) -> Value:
    return rewriter.create(tensor.EMPTY, [split_mixed(sizes)[0]], [with_shape(type, static_values(sizes))]).result
