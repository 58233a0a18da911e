"""Finds the elements of tensors that are made of known ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from pyasyncopt.dialects import arith, tensor
from pyasyncopt.dialects.common.tensor_casts import cast_source, passes_destinations
from pyasyncopt.dialects.tensor.dialect import tensor_type
from pyasyncopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr
from pyasyncopt.ir.effects import is_effect_free
from pyasyncopt.ir.elements import DenseElementsAttr, SparseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import TensorType
from pyasyncopt.ir.types import ComplexType
from pyasyncopt.rewrite.rewriter import Rewriter

passes_destinations(tensor.INSERT, "dest")


def splat_as(constant: Attribute | None, type: Type) -> Attribute | None:
    """A constant with one value throughout, in another static shape."""
    if not isinstance(constant, DenseElementsAttr) or not constant.is_splat or not isinstance(type, TensorType):
        return None
    if not type.has_static_shape or type.element is not constant.type.element:
        return None
    return DenseElementsAttr.get(type, list(constant.values) if type.element_count else [])


@tensor.GATHER.folder
def fold_splat_source(op: Operation, constants: list[Attribute | None]) -> Attribute | None:
    return splat_as(constants[0], op.result.type)


@tensor.SPLAT.folder
@tensor.FROM_ELEMENTS.folder
def fold_constant_elements(op: Operation, constants: list[Attribute | None]) -> Attribute | None:
    type, numbers = tensor_type(op.result), []
    for constant in constants:
        if isinstance(constant, (IntegerAttr, FloatAttr)):
            numbers.append(constant.value if isinstance(constant, IntegerAttr) else constant.bits)
        elif isinstance(constant, ArrayAttr) and op.definition is tensor.FROM_ELEMENTS:
            numbers += [
                part.bits if isinstance(part, FloatAttr) else cast(IntegerAttr, part).value for part in constant.values
            ]
        else:
            return None
    return DenseElementsAttr.get(type, numbers if type.element_count else []) if type.has_static_shape else None


def _position(shape: tuple[int, ...], indices: Sequence[int | None]) -> int | None:
    """In row-major order, of known indices that are in bounds."""
    position = 0
    for size, index in zip(shape, indices, strict=True):
        if index is None or not 0 <= index < size:
            return None
        position = position * size + index
    return position


def _sparse_element(constant: SparseElementsAttr, indices: list[int | None]) -> Attribute | None:
    listed, count = constant.indices, constant.indices.type.element_count
    coordinates = list(listed.values * count if listed.is_splat else listed.values)
    if not isinstance(constant.values, DenseElementsAttr) or not indices:
        return None
    for start in range(0, count, len(indices)):
        if coordinates[start : start + len(indices)] == indices:
            return constant.values.element(start // len(indices))
    return DenseElementsAttr.get(constant.type, [0] * (1 + isinstance(constant.type.element, ComplexType))).element(0)


@tensor.EXTRACT.folder
def fold_extract(op: Operation, constants: list[Attribute | None]) -> Attribute | Value | None:
    source, constant, indices = op.value("tensor"), constants[0], op.group("indices")
    if isinstance(constant, DenseElementsAttr) and constant.is_splat:
        return constant.element(0)
    numbers = [index.constant_int for index in indices]
    if None in numbers:
        return None
    position, listed = _position(tensor_type(source).shape, numbers), source.defined_by(tensor.FROM_ELEMENTS)
    if position is not None:
        if listed is not None:
            return listed.operands[position]
        if isinstance(constant, DenseElementsAttr):
            return constant.element(position)
        if isinstance(constant, SparseElementsAttr):
            return _sparse_element(constant, numbers)
    insertion = source.defined_by(tensor.INSERT)
    if insertion is not None and [index.constant_int for index in insertion.group("indices")] == numbers:
        return insertion.value("scalar")
    return None


@tensor.INSERT.folder
def fold_insert(op: Operation, constants: list[Attribute | None]) -> Attribute | None:
    scalar, dest = constants[:2]
    return dest if isinstance(dest, DenseElementsAttr) and dest.is_splat and dest.element(0) is scalar else None


@tensor.EXTRACT.canonicalization
def extract_from_cast_source(op: Operation, rewriter: Rewriter) -> bool:
    source = cast_source(op.value("tensor"))
    if source is None or not isinstance(source.type, TensorType):
        return False
    rewriter.replace_with_new(op, tensor.EXTRACT, [source, op.group("indices")])
    return True


@tensor.EXTRACT.canonicalization
def cast_extracted_index(op: Operation, rewriter: Rewriter) -> bool:
    conversion = op.value("tensor").defined_by(arith.INDEX_CAST)
    if conversion is None or not isinstance(conversion.operands[0].type, TensorType):
        return False
    element = rewriter.create(tensor.EXTRACT, [conversion.operands[0], op.group("indices")]).result
    rewriter.replace_with_new(op, arith.INDEX_CAST, [element])
    return True


@tensor.EXTRACT.canonicalization
def generate_one_element(op: Operation, rewriter: Rewriter) -> bool:
    generator = op.value("tensor").defined_by(tensor.GENERATE)
    # A body that reads memory may find something else there by now.
    if generator is None or not is_effect_free(generator):
        return False
    mapping = dict(zip(generator.body.arguments, op.group("indices"), strict=True))
    for inner in generator.body.ops[:-1]:
        rewriter.clone(inner, mapping)
    element = generator.body.terminator.operands[0]
    rewriter.replace(op, [mapping.get(element, element)])
    return True
