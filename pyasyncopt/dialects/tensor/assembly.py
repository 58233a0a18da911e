"""Ops that assemble a tensor from parts of others."""

from __future__ import annotations

from functools import reduce
from typing import Final

from pyasyncopt.dialects.common.extents import are_compatible, plus
from pyasyncopt.dialects.common.mixed_indices import verify_mixed_values
from pyasyncopt.dialects.tensor.dialect import DIALECT, INDEX_TENSOR, named, tensor_type, with_shape
from pyasyncopt.dialects.tensor.elements import YIELD
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.constraints import ANY_RANKED_TENSOR, I64_ARRAY_ATTR, I64_ATTR, INDEX_TYPE, ONE_BLOCK, UNIT_ATTR
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import TensorType
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import INDEX

_SIGNATURE: Final = "attr-dict `:` functional-type(operands, results)"

CONCAT: Final = named(
    "concat",
    DIALECT.op(
        "concat",
        summary="Joins tensors along one dimension",
        operands={"inputs": Variadic(ANY_RANKED_TENSOR)},
        properties={"dim": I64_ATTR},
        results={"result": ANY_RANKED_TENSOR},
        traits=PURE,
        syntax=f"`dim` `(` $dim `)` $inputs {_SIGNATURE}",
    ),
)


def concatenated_type(types: list[TensorType], axis: int) -> TensorType:
    """With every size that the inputs tell."""
    columns = list(zip(*[type.shape for type in types], strict=True))
    shape = [max(sizes) for sizes in columns]
    shape[axis] = reduce(plus, columns[axis])
    return TensorType.get(shape, types[0].element)


@CONCAT.verifier
def _verify_concat(op: Operation) -> None:
    types, result, axis = [tensor_type(value) for value in op.operands], tensor_type(op.result), op.integer("dim")
    if not types:
        raise op.error("requires at least one input")
    if any(type.rank != result.rank for type in types):
        raise op.error("rank of concatenated inputs must match result rank")
    if any(type.element is not result.element for type in types):
        raise op.error("inputs and result element type must match")
    if not 0 <= axis < result.rank:
        raise op.error("concatenation dim must be less than the tensor rank")
    for dim in range(result.rank):
        if dim != axis and len({type.shape[dim] for type in types} - {DYNAMIC}) > 1:
            raise op.error(f"static concatenation size mismatch along non-concatenated dimension {dim}")
    wanted = concatenated_type(types, axis)
    if not are_compatible(wanted.shape, result.shape):
        raise op.error(f"result type '{result}'does not match inferred shape '{wanted}' static sizes")


PAD: Final = named(
    "padded",
    DIALECT.op(
        "pad",
        summary="Surrounds a tensor with elements that its body computes",
        operands={"source": ANY_RANKED_TENSOR, "low": Variadic(INDEX_TYPE), "high": Variadic(INDEX_TYPE)},
        properties={"static_low": I64_ARRAY_ATTR, "static_high": I64_ARRAY_ATTR, "nofold": UNIT_ATTR},
        results={"result": ANY_RANKED_TENSOR},
        regions={"region": ONE_BLOCK},
        traits=PURE,
        implicit_terminator=YIELD.name,
        syntax="$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low) `high` ``"
        " custom<DynamicIndexList>($high, $static_high) $region attr-dict `:` type($source) `to` type($result)",
    ),
)


def padded_type(source: TensorType, low: list[int], high: list[int]) -> TensorType:
    sizes = [plus(size, plus(low[dim], high[dim])) for dim, size in enumerate(source.shape)]
    return TensorType.get(sizes, source.element)


@PAD.verifier
def _verify_pad(op: Operation) -> None:
    source, result = tensor_type(op.value("source")), tensor_type(op.result)
    low, high = op.integers("static_low"), op.integers("static_high")
    if not source.rank == len(low) == len(high):
        raise op.plain_error(
            f"failed to infer expectedType from sourceType '{source}', specified resultType is '{result}'"
        )
    wanted = padded_type(source, low, high)
    if wanted.rank != result.rank or any(
        a not in (DYNAMIC, b) for a, b in zip(wanted.shape, result.shape, strict=True)
    ):
        raise op.plain_error(f"specified type '{result}' does not match the inferred type '{wanted}'")
    for side in ("low", "high"):
        verify_mixed_values(op, side, source.rank, side, f"static_{side}")


@PAD.region_verifier
def _verify_padding(op: Operation) -> None:
    result = tensor_type(op.result)
    if len(op.body.arguments) != result.rank:
        raise op.plain_error(f"expected the block to have {result.rank} arguments")
    for argument in op.body.arguments:
        if argument.type is not INDEX:
            raise op.error(f"expected block argument {argument.index + 1} to be an index")
    if op.body.terminator.operands[0].type is not result.element:
        raise op.error("expected yield type to match shape element type")


GATHER: Final = named(
    "gather",
    DIALECT.op(
        "gather",
        summary="The elements or slices at a list of coordinates",
        operands={"source": ANY_RANKED_TENSOR, "indices": INDEX_TENSOR},
        properties={"gather_dims": I64_ARRAY_ATTR, "unique": UNIT_ATTR},
        results={"result": ANY_RANKED_TENSOR},
        traits=PURE,
        syntax=f"$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? {_SIGNATURE}",
    ),
)
SCATTER: Final = named(
    "scatter",
    DIALECT.op(
        "scatter",
        summary="A copy of a tensor with the elements or slices at a list of coordinates replaced",
        operands={"source": ANY_RANKED_TENSOR, "dest": ANY_RANKED_TENSOR, "indices": INDEX_TENSOR},
        properties={"scatter_dims": I64_ARRAY_ATTR, "unique": UNIT_ATTR},
        results={"result": ANY_RANKED_TENSOR},
        traits=PURE,
        syntax="$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)? "
        + _SIGNATURE,
    ),
)


@GATHER.verifier
def _verify_gather(op: Operation) -> None:
    _verify_coordinates(op, "gather_dims", "source")
    _verify_gathered_type(op, "gather_dims", "source", "result")


@SCATTER.verifier
def _verify_scatter(op: Operation) -> None:
    _verify_coordinates(op, "scatter_dims", "dest")
    if "unique" not in op.attributes:
        raise op.error("requires 'unique' attribute to be set")
    _verify_gathered_type(op, "scatter_dims", "dest", "source")


def _verify_coordinates(op: Operation, name: str, whole: str) -> None:
    dims, rank = op.integers(name), tensor_type(op.value(whole)).rank
    if not dims:
        raise op.error(f"{name} must be non-empty")
    if len(dims) > rank:
        raise op.error(f"{name} overflow {whole} rank")
    if tensor_type(op.value("indices")).shape[-1:] != (len(dims),):
        raise op.error(f"{name} length must match the size of last dimension of indices")
    for dim in dims:
        if dim < 0:
            raise op.error(f"{name} value must be non-negative")
        if dim >= rank:
            raise op.error(f"{name} value must be smaller than {whole} rank")
    if dims != sorted(set(dims)):
        raise op.error(f"{name} values must be strictly increasing")


def _verify_gathered_type(op: Operation, name: str, whole: str, part: str) -> None:
    dims, type, given = op.integers(name), tensor_type(op.value(whole)), op.value(part).type
    leading = list(tensor_type(op.value("indices")).shape[:-1])
    full = with_shape(type, leading + [1 if dim in dims else size for dim, size in enumerate(type.shape)])
    reduced = with_shape(type, leading + [size for dim, size in enumerate(type.shape) if dim not in dims])
    if given is not full and given is not reduced:
        raise op.error(
            f"{part} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' (got: '{given}')"
        )
