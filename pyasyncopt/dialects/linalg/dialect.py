"""The dialect, its attributes, and what its ops in destination-passing style share."""

from __future__ import annotations

from typing import Final

from pyasyncopt.ir.constraints import AFFINE_MAP_ATTR, array_attr_of
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.enums import DialectEnum
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import is_memref, is_tensor

DIALECT: Final = Dialect("linalg")

# Where mlir-opt keeps the maps of a named op once it has worked them out. Its generic form shows them.
MEMOIZED_MAPS: Final = "linalg.memoized_indexing_maps"
MAPS_ATTR: Final = array_attr_of(AFFINE_MAP_ATTR, "AffineMap array attribute")

UNARY_FUNCTIONS: Final = (
    *("exp", "log", "abs", "ceil", "floor", "negf", "reciprocal", "round", "sqrt", "rsqrt", "square", "tanh", "erf"),
)
BINARY_FUNCTIONS: Final = (
    *("add", "sub", "mul", "div", "div_unsigned", "max_signed", "min_signed", "max_unsigned", "min_unsigned", "powf"),
)
TERNARY_FUNCTIONS: Final = ("select",)


def _enum(mnemonic: str, name: str, keywords: tuple[str, ...], namespace: str = "linalg") -> DialectEnum:
    return DialectEnum(
        DIALECT,
        mnemonic,
        {keyword: number for number, keyword in enumerate(keywords)},
        summary="allowed 32-bit signless integer cases: " + ", ".join(map(str, range(len(keywords)))),
        enum_name=f"::mlir::{namespace}::{name}",
        attribute_name=name + ("Attr" if namespace == "linalg" else "Enum"),
        in_brackets=True,
    )


UNARY_FN: Final = _enum("unary_fn", "UnaryFn", UNARY_FUNCTIONS)
BINARY_FN: Final = _enum("binary_fn", "BinaryFn", BINARY_FUNCTIONS)
TERNARY_FN: Final = _enum("ternary_fn", "TernaryFn", TERNARY_FUNCTIONS)
TYPE_FN: Final = _enum("type_fn", "TypeFn", ("cast_signed", "cast_unsigned"))
ELEMENTWISE_KIND: Final = _enum(
    "elementwise_kind", "ElementwiseKind", UNARY_FUNCTIONS + BINARY_FUNCTIONS + TERNARY_FUNCTIONS
)
ITERATOR_TYPE: Final = _enum("iterator_type", "IteratorType", ("parallel", "reduction"), "utils")
CAST_PROPERTY: Final = {"cast": TYPE_FN.constraint.optional()}


def _verify_attribute(op: Operation, name: str, attribute: Attribute) -> None:
    if name != MEMOIZED_MAPS:
        raise op.plain_error(f"attribute '\"{name}\"' not supported by the linalg dialect")


DIALECT.verify_attribute = _verify_attribute


def verify_destinations(op: Operation) -> None:
    """The second group of operands is what the op writes, and it has a result for each tensor there."""
    start, end = op.bounds(op.definition.operands[1])
    for index in range(start, end):
        if not is_tensor(op.operands[index].type) and not is_memref(op.operands[index].type):
            raise op.error(f"expected that operand #{index} is a tensor or a memref")
    tensors = [index for index in range(start, end) if is_tensor(op.operands[index].type)]
    count = len([result for result in op.results if is_tensor(result.type)])
    if count != len(tensors):
        raise op.error(
            f"expected the number of tensor results ({count}) to be equal to the number of output tensors "
            f"({len(tensors)})"
        )
    for index, result in zip(tensors, op.results, strict=False):
        if op.operands[index].type is not result.type:
            raise op.error(
                f"expected type of operand #{index} ('{op.operands[index].type}') to match type of corresponding "
                f"result ('{result.type}')"
            )
