"""The same elements, in the same order, under another type."""

from __future__ import annotations

from typing import Final

import pyasyncopt.dialects.common.mixed_indices  # noqa: F401 - defines custom<DynamicIndexList>
from pyasyncopt.dialects.common.extents import shaped_type
from pyasyncopt.dialects.common.reassociation import (
    COLLAPSE_SYNTAX,
    EXPAND_SYNTAX,
    GROUPS_ATTR,
    group_size,
    groups_of,
    verify_output_shape_operands,
)
from pyasyncopt.dialects.tensor.dialect import DIALECT, INDEX_TENSOR, named, tensor_type
from pyasyncopt.ir.attributes import DYNAMIC
from pyasyncopt.ir.constraints import ANY_TENSOR, I64_ARRAY_ATTR, INDEX_TYPE, TENSOR_KIND, TypeConstraint
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.rules import cast_between
from pyasyncopt.ir.shaped import TensorType, element_type, have_compatible_shapes, is_tensor
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import FloatType, IntegerType, bit_width

_CAST_SYNTAX: Final = "$source attr-dict `:` type($source) `to` type($dest)"
_NUMBER_TENSOR: Final = TypeConstraint(
    "tensor of signless integer or unsigned integer or signed integer or floating-point values",
    lambda type: is_tensor(type) and isinstance(element_type(type), (IntegerType, FloatType)),
    kind=TENSOR_KIND,
)
_SHAPE: Final = TypeConstraint(
    "1D tensor of signless integer or index values",
    lambda type: isinstance(type, TensorType) and type.rank == 1 and INDEX_TENSOR.accepts(type),
)


def can_cast(source: Type, target: Type) -> bool:
    return element_type(source) is element_type(target) and have_compatible_shapes(source, target)


def _can_bitcast(source: Type, target: Type) -> bool:
    return bit_width(element_type(source)) == bit_width(element_type(target)) and have_compatible_shapes(source, target)


CAST: Final = named(
    "cast",
    DIALECT.op(
        "cast",
        summary="The same tensor, with more or less of its shape known",
        operands={"source": ANY_TENSOR},
        results={"dest": ANY_TENSOR},
        traits=PURE,
        rules=[cast_between(can_cast)],
        syntax=_CAST_SYNTAX,
    ),
)
BITCAST: Final = DIALECT.op(
    "bitcast",
    summary="The same bits, as elements of another type of equal width",
    operands={"source": _NUMBER_TENSOR},
    results={"dest": _NUMBER_TENSOR},
    traits=PURE,
    rules=[cast_between(_can_bitcast)],
    syntax=_CAST_SYNTAX,
)
RESHAPE: Final = named(
    "reshape",
    DIALECT.op(
        "reshape",
        summary="The same elements, in the shape that another tensor holds",
        operands={"source": ANY_TENSOR, "shape": _SHAPE},
        results={"result": ANY_TENSOR},
        traits=PURE,
        syntax="$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
    ),
)


@RESHAPE.verifier
def _verify_reshape(op: Operation) -> None:
    source, result = shaped_type(op.value("source")), shaped_type(op.result)
    if source.element is not result.element:
        raise op.error("element types of source and destination tensor types should be the same")
    if not result.has_rank:
        return
    if source.has_static_shape and result.has_static_shape and source.element_count != result.element_count:
        raise op.error("source and destination tensor should have the same number of elements")
    rank = tensor_type(op.value("shape")).shape[0]
    if rank == DYNAMIC:
        raise op.error("cannot use shape operand with dynamic length to reshape to statically-ranked tensor type")
    if rank != result.rank:
        raise op.error("length of shape operand differs from the result's tensor rank")


EXPAND_SHAPE: Final = named(
    "expanded",
    DIALECT.op(
        "expand_shape",
        summary="Splits each dimension into a group of dimensions",
        operands={"src": ANY_TENSOR, "output_shape": Variadic(INDEX_TYPE)},
        properties={"reassociation": GROUPS_ATTR, "static_output_shape": I64_ARRAY_ATTR},
        results={"result": ANY_TENSOR},
        traits=PURE,
        syntax=EXPAND_SYNTAX,
    ),
)


@EXPAND_SHAPE.verifier
def _verify_expansion(op: Operation) -> None:
    source, result = _ranked(op, op.value("src")), _ranked(op, op.result)
    count = len(op.integers("static_output_shape"))
    if count != result.rank:
        raise op.error(
            f"expected number of static shape dims to be equal to the output rank ({result.rank}) "
            f"but found {count} inputs instead"
        )
    verify_output_shape_operands(op)
    _verify_groups(op, result, source)


COLLAPSE_SHAPE: Final = named(
    "collapsed",
    DIALECT.op(
        "collapse_shape",
        summary="Merges each group of dimensions into one",
        operands={"src": ANY_TENSOR},
        properties={"reassociation": GROUPS_ATTR},
        results={"result": ANY_TENSOR},
        traits=PURE,
        syntax=COLLAPSE_SYNTAX,
    ),
)


@COLLAPSE_SHAPE.verifier
def _verify_collapse(op: Operation) -> None:
    if not all(groups_of(op)):
        raise op.error("reassociation indices must not be empty")
    _verify_groups(op, _ranked(op, op.value("src")), _ranked(op, op.result))


def _ranked(op: Operation, value: Value) -> TensorType:
    if not isinstance(value.type, TensorType):
        raise op.error(f"expected a ranked tensor, but got '{value.type}'")
    return value.type


def collapsed_type(expanded: TensorType, groups: list[list[int]]) -> TensorType:
    return TensorType.get([group_size(expanded.shape, group) for group in groups], expanded.element)


def _verify_groups(op: Operation, expanded: TensorType, collapsed: TensorType) -> None:
    groups = groups_of(op)
    if expanded.rank < collapsed.rank:
        raise op.error(
            f"expected the expanded type, '{expanded}' to have a higher (or same) rank "
            f"than the collapsed type, '{collapsed}'."
        )
    if collapsed.rank != len(groups):
        raise op.error(
            f"expected collapsed rank ({collapsed.rank}) to equal the number of reassociation maps ({len(groups)})."
        )
    spanned = max([dim for group in groups for dim in group], default=0) + 1
    if groups and spanned != expanded.rank:
        raise op.error(
            f"expected reassociation map #0 to have size equal to the expanded rank ({expanded.rank}), "
            f"but it is  {spanned}."
        )
    count = 0
    for position, group in enumerate(groups):
        if not group or group != list(range(count, count + len(group))):
            raise op.error(f"expected reassociation map #{position} to be valid and contiguous.")
        count += len(group)
    wanted = collapsed_type(expanded, groups)
    for dim, size in enumerate(wanted.shape):
        if size == DYNAMIC != collapsed.shape[dim]:
            raise op.error(
                f"expected dimension {dim} of collapsed type to be dynamic since one or more of the corresponding "
                "dimensions in the expanded type is dynamic"
            )
        if size != collapsed.shape[dim]:
            raise op.error(f"expected dimension {dim} of collapsed type to be static value of {size}")
    if wanted.element is not collapsed.element:
        raise op.error(f"expected collapsed type to be '{wanted}', but got '{collapsed}'")
