"""`vector.transfer_read` and `vector.transfer_write`: a permuted box of a memref or tensor, clipped to its bounds."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.memref.layout import strides_and_offset
from pyasyncopt.dialects.vector.accesses import RANKED_TENSOR
from pyasyncopt.dialects.vector.dialect import ANY_MASK, DIALECT, RANKED_MASK, shape_of, vector_type, with_axes
from pyasyncopt.dialects.vector.shapes import row_width
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import DIM, AffineExpr
from pyasyncopt.ir.attributes import AffineMapAttr, ArrayAttr, bool_attr
from pyasyncopt.ir.constraints import (
    AFFINE_MAP_ATTR,
    ANY_TYPE,
    ANY_VECTOR,
    BOOL_ATTR,
    INDEX_TYPE,
    TypeConstraint,
    array_attr_of,
)
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Optional, Variadic
from pyasyncopt.ir.definition import SEGMENT_SIZES
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, ShapedType, TensorType, VectorType
from pyasyncopt.ir.types import I1, INDEX, ComplexType, FloatType, IntegerType, bit_width
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import Operand, OpState

_ZERO: Final = AffineExpr.constant(0)
_SHAPED: Final = TypeConstraint("shaped of any type values", lambda type: isinstance(type, ShapedType))
_PROPERTIES: Final = {
    "permutation_map": AFFINE_MAP_ATTR,
    "in_bounds": array_attr_of(BOOL_ATTR, "1-bit boolean array attribute"),
}

TRANSFER_READ: Final = DIALECT.op(
    "transfer_read",
    summary="Reads a box of a memref or tensor, with padding for what is masked or out of bounds.",
    operands={"base": _SHAPED, "indices": Variadic(INDEX_TYPE), "padding": ANY_TYPE, "mask": Optional(ANY_MASK)},
    results={"vector": ANY_VECTOR},
    properties=_PROPERTIES,
    effects=[Effect(READ, "base", memrefs_only=True)],
)

TRANSFER_WRITE: Final = DIALECT.op(
    "transfer_write",
    summary="Writes a box of a memref or tensor, apart from what is masked or out of bounds.",
    operands={
        "valueToStore": ANY_VECTOR,
        "base": _SHAPED,
        "indices": Variadic(INDEX_TYPE),
        "mask": Optional(RANKED_MASK),
    },
    results={"result": Optional(RANKED_TENSOR)},
    properties=_PROPERTIES,
    effects=[Effect(WRITE, "base", memrefs_only=True)],
)


def transferred(op: Operation) -> Value:
    """The vector that is read or written."""
    return op.result if op.definition is TRANSFER_READ else op.operands[0]


def base_type(op: Operation) -> ShapedType:
    type = op.value("base").type
    assert isinstance(type, ShapedType)
    return type


def permutation_map(op: Operation) -> AffineMap:
    return op.attribute("permutation_map", AffineMapAttr).value


def base_axes(map: AffineMap) -> list[int | None]:
    """The dimension of the base that each dimension of the vector runs along; None where the vector repeats."""
    return [result.value if result.kind == DIM else None for result in map.results]


def in_bounds(op: Operation) -> list[bool]:
    return [flag is bool_attr(True) for flag in op.attribute("in_bounds", ArrayAttr).values]


def in_bounds_attr(flags: list[bool]) -> ArrayAttr:
    return ArrayAttr.get([bool_attr(flag) for flag in flags])


def minor_identity(rank: int, count: int) -> AffineMap:
    """Onto the last `count` of `rank` dimensions."""
    return AffineMap.get(rank, 0, tuple([AffineExpr.dim(axis) for axis in range(rank - count, rank)]))


def is_minor_identity(map: AffineMap) -> bool:
    return len(map.results) <= map.dim_count and map is minor_identity(map.dim_count, len(map.results))


def is_contiguous_row(type: MemRefType) -> bool:
    """Whether the elements along the last dimension lie in memory as the lanes of a vector do, which are packed."""
    layout, element = strides_and_offset(type), type.element
    is_number = element is INDEX or isinstance(element, (IntegerType, FloatType))
    return is_number and bit_width(element) in (8, 16, 32, 64, 128) and layout is not None and layout[0][-1:] == [1]


def mask_axes(map: AffineMap) -> list[int]:
    """A mask is laid out as the base is. These are the dimensions of the vector that it has, in its own order."""
    axes = {along: axis for axis, along in reversed(list(enumerate(base_axes(map)))) if along is not None}
    return [axes[along] for along in sorted(axes)]


def transfer_mask_type(vector: VectorType, map: AffineMap) -> VectorType:
    axes = [axis for axis in mask_axes(map) if axis < vector.rank]
    return with_axes(vector, axes).with_element(I1) if axes else VectorType.get([1], I1)


# transfer-read ::= ssa-use `[` ssa-use,* `]` `,` ssa-use (`,` ssa-use)? attribute-dict? `:` type `,` vector-type
@TRANSFER_READ.parser
def parse_read(parser: Parser, state: OpState) -> None:
    source, indices = parser.operand(), parser.delimited_operands("[")
    parser.expect(",")
    padding = parser.operand()
    base, vector, mask = _parse_tail(parser, state)
    state.operands = [parser.resolve(source, base), *parser.resolve_all(indices, INDEX)]
    state.operands.append(parser.resolve(padding, base.element))
    state.operands += [parser.resolve(operand, type) for operand, type in mask]
    state.set_segments([1, len(indices), 1, len(mask)])
    state.result_types = [vector]


# transfer-write ::= ssa-use `,` ssa-use `[` ssa-use,* `]` (`,` ssa-use)? attribute-dict? `:` vector-type `,` type
@TRANSFER_WRITE.parser
def parse_write(parser: Parser, state: OpState) -> None:
    value = parser.operand()
    parser.expect(",")
    dest, indices = parser.operand(), parser.delimited_operands("[")
    base, vector, mask = _parse_tail(parser, state)
    state.operands = [parser.resolve(value, vector), parser.resolve(dest, base), *parser.resolve_all(indices, INDEX)]
    state.operands += [parser.resolve(operand, type) for operand, type in mask]
    state.set_segments([1, 1, len(indices), len(mask)])
    state.result_types = [base] if isinstance(base, TensorType) else []


def _parse_tail(parser: Parser, state: OpState) -> tuple[ShapedType, VectorType, list[tuple[Operand, Type]]]:
    """From the mask on. It gives the types, and the mask with its type if there is one."""
    mask = parser.operand() if parser.accept(",") else None
    parser.optional_attribute_dict(state)
    start = parser.start
    base, vector = _checked_types(parser, state, parser.colon_types(), start)
    if "permutation_map" not in state.attributes:
        count = vector.rank - len(shape_of(base.element))
        if not 0 <= count <= base.rank:
            raise parser.custom_error("expected a custom permutation_map when rank(source) != rank(destination)", start)
        state.attributes["permutation_map"] = AffineMapAttr.get(minor_identity(base.rank, count))
    attribute = state.attributes["permutation_map"]
    assert isinstance(attribute, AffineMapAttr)
    map = attribute.value
    state.attributes.setdefault("in_bounds", in_bounds_attr([False] * len(map.results)))
    if mask is None:
        return base, vector, []
    if isinstance(base.element, VectorType):
        raise parser.custom_error("does not support masks with vector element type", mask.offset)
    if vector.rank != len(map.results):
        raise parser.custom_error("expected the same rank for the vector and the results of the permutation map", start)
    return base, vector, [(mask, transfer_mask_type(vector, map))]


def _checked_types(parser: Parser, state: OpState, types: list[Type], start: int) -> tuple[ShapedType, VectorType]:
    if len(types) != 2:
        raise parser.custom_error("requires two types", start)
    is_read = state.definition is TRANSFER_READ
    base, vector = types if is_read else types[::-1]
    if not isinstance(base, (MemRefType, TensorType)) and (is_read or isinstance(vector, VectorType)):
        raise parser.custom_error("requires memref or ranked tensor type", start)
    if not isinstance(vector, VectorType) or not isinstance(base, ShapedType):
        raise parser.custom_error("requires vector type", start)
    return base, vector


def print_transfer(printer: Printer, op: Operation) -> None:
    base, vector, indices = op.value("base"), transferred(op), op.group("indices")
    is_read = op.definition is TRANSFER_READ
    printer.write(f" {base.label}[" if is_read else f" {vector.label}, {base.label}[")
    printer.values(indices)
    printer.write("]")
    for operand in op.operands[len(indices) + (1 if is_read else 2) :]:
        printer.write(f", {operand.label}")
    elided = [SEGMENT_SIZES]
    if is_minor_identity(permutation_map(op)):
        elided.append("permutation_map")
    if not any(in_bounds(op)):
        elided.append("in_bounds")
    printer.optional_attribute_dict(op, elided)
    printer.write(" : ")
    printer.types([base.type, vector.type] if is_read else [vector.type, base.type])


TRANSFER_READ.printer(print_transfer)
TRANSFER_WRITE.printer(print_transfer)


@TRANSFER_WRITE.custom_form_test
def _has_implied_result(op: Operation) -> bool:
    return op.result_types == ([base_type(op)] if isinstance(base_type(op), TensorType) else [])


@TRANSFER_READ.verifier
def verify_read(op: Operation) -> None:
    _verify_transfer(op)
    element, padding = base_type(op).element, op.value("padding").type
    if isinstance(element, VectorType):
        if padding is not element:
            raise op.error("requires source element type and padding type to match.")
    elif padding is not element:
        if isinstance(padding, (ShapedType, ComplexType)):
            raise op.error("requires valid padding vector elemental type")
        raise op.error("requires formal padding and source of the same elemental type")
    _verify_permutation(op)


@TRANSFER_WRITE.verifier
def verify_write(op: Operation) -> None:
    _verify_transfer(op)
    _verify_permutation(op)


def _verify_transfer(op: Operation) -> None:
    base, vector, map = base_type(op), vector_type(transferred(op)), permutation_map(op)
    mask = op.optional("mask")
    if len(op.group("indices")) != base.rank:
        raise op.error(f"requires {base.rank} indices")
    if op.definition is TRANSFER_WRITE and _ZERO in map.results:
        raise op.error("should not have broadcast dimensions")
    if "masked" in op.attributes:
        raise op.error("masked attribute has been removed. Use in_bounds instead.")
    if not isinstance(base, (MemRefType, TensorType)):
        raise op.error("requires source to be a memref or ranked tensor type")
    _verify_elements(op, base.element, vector)
    if mask is not None and isinstance(base.element, VectorType):
        raise op.error("does not support masks with vector element type")
    if map.symbol_count:
        raise op.error("requires permutation_map without symbols")
    if map.dim_count != base.rank:
        raise op.error("requires a permutation_map with input dims of the same rank as the source type")
    if mask is not None and mask.type is not (wanted := transfer_mask_type(vector, map)):
        raise op.error(f"inferred mask type ('{wanted}') and mask operand type ('{mask.type}') don't match")
    if len(in_bounds(op)) != len(map.results):
        raise op.error(
            "expects the in_bounds attr of same rank as permutation_map results: "
            f"{op.attributes['permutation_map']} vs inBounds of size: {len(in_bounds(op))}"
        )


def _verify_elements(op: Operation, element: Type, vector: VectorType) -> None:
    if isinstance(element, VectorType):
        width, noun = row_width(element), "minor 1-D vector of the source"
    else:
        is_number = element is INDEX or isinstance(element, (IntegerType, FloatType))
        width, noun = bit_width(element) if is_number else 0, "source element type"
    if width and row_width(vector) % width:
        raise op.error(
            f"requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the {noun}"
        )
    if len(shape_of(element)) > vector.rank:
        raise op.error("requires source vector element and vector result ranks to match.")
    if len(permutation_map(op).results) != vector.rank - len(shape_of(element)):
        raise op.error("requires a permutation_map with result dims of the same rank as the vector type")


def _verify_permutation(op: Operation) -> None:
    seen: set[AffineExpr] = set()
    for result in permutation_map(op).results:
        if result.kind != DIM and result is not _ZERO:
            raise op.error(
                "requires a projected permutation_map (at most one dim or the zero constant can appear in each result)"
            )
        if result.kind == DIM and result in seen:
            raise op.error("requires a permutation_map that is a permutation (found one dim used more than once)")
        seen.add(result)
