"""The dialect's folds. It has few, since LLVM does its own optimizing."""

from __future__ import annotations

from typing import Final, cast

from pyasyncopt.dialects import llvm
from pyasyncopt.dialects.common.insertion_chains import LOOK_BACK, InsertionChains
from pyasyncopt.dialects.llvm import types
from pyasyncopt.dialects.llvm.attributes import POISON_VALUE, UNDEF_VALUE, ZERO_VALUE
from pyasyncopt.dialects.llvm.enums import ICMP_PREDICATE
from pyasyncopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, SymbolRefAttr, bool_attr, i32_array, i64_array
from pyasyncopt.ir.elements import DenseElementsAttr, ElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import Location
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.types import bit_width
from pyasyncopt.numerics.integers import WIDEST_FOLDED
from pyasyncopt.rewrite.folding import Constants, Folded

_INLINE_INDEX_BITS: Final = 29  # the widest index that `getelementptr` takes in from a constant
_UNIFORM: Final = {UNDEF_VALUE: llvm.UNDEF, POISON_VALUE: llvm.POISON, ZERO_VALUE: llvm.ZERO}


def _materialize(value: Attribute, type: Type, location: Location) -> Operation | None:
    for uniform, definition in _UNIFORM.items():
        if value is uniform:
            return Operation(definition, location, [], [type], {})
    if isinstance(value, SymbolRefAttr) and types.is_pointer(type):
        return Operation(llvm.ADDRESSOF, location, [], [type], {"global_name": value})
    if isinstance(value, (IntegerAttr, FloatAttr, ElementsAttr)) and value.type is type and types.is_compatible(type):
        return Operation(llvm.CONSTANT, location, [], [type], {"value": value})
    return None


llvm.DIALECT.materialize_constant = _materialize


@llvm.OR.folder
def _fold_or(op: Operation, constants: Constants) -> Folded:
    left, right = constants
    if isinstance(left, IntegerAttr) and isinstance(right, IntegerAttr):
        return IntegerAttr.get(op.result.type, left.value | right.value)
    return None


@llvm.SHL.folder
def _fold_shift(op: Operation, constants: Constants) -> Folded:
    value, amount = constants
    if bit_width(op.result.type) > WIDEST_FOLDED:
        return None
    if isinstance(value, IntegerAttr) and isinstance(amount, IntegerAttr) and amount.unsigned < bit_width(value.type):
        return IntegerAttr.get(op.result.type, value.value << amount.unsigned)
    return None


@llvm.ZEXT.folder
def _fold_extension(op: Operation, constants: Constants) -> Folded:
    value = constants[0]
    if not isinstance(value, IntegerAttr) or bit_width(op.result.type) > WIDEST_FOLDED:
        return None
    return IntegerAttr.get(op.result.type, value.unsigned)


@llvm.ICMP.folder
def _fold_equality(op: Operation, constants: Constants) -> Folded:
    predicate, (left, right) = ICMP_PREDICATE.keyword(op.attribute_view["predicate"]), op.operands
    if predicate not in ("eq", "ne"):
        return None
    if left is right or (left.defined_by(llvm.ALLOCA) and right.defined_by(llvm.ZERO)):
        holds, type = (left is right) == (predicate == "eq"), op.result.type
        return DenseElementsAttr.get(type, [-1 if holds else 0]) if isinstance(type, VectorType) else bool_attr(holds)
    if left.defined_by(llvm.ZERO) and right.defined_by(llvm.ALLOCA):
        op.set_operands([right, left])
        return op
    return None


@llvm.BITCAST.folder
@llvm.ADDRSPACECAST.folder
def _fold_cast(op: Operation, constants: Constants) -> Folded:
    source = op.operands[0]
    if source.type is op.result.type:
        return source
    earlier = source.defined_by(op.definition)
    if earlier is None or earlier is op:
        return None
    if earlier.operands[0].type is op.result.type:
        return earlier.operands[0]
    op.set_operand(0, earlier.operands[0])
    return op


@llvm.GETELEMENTPTR.folder
def _fold_indices(op: Operation, constants: Constants) -> Folded:
    indices, dynamic = op.integers("rawConstantIndices"), iter(op.operands[1:])
    kept: list[Value] = []
    for position, index in enumerate(indices):
        if index == llvm.DYNAMIC_INDEX:
            operand = next(dynamic)
            known = operand.constant_int
            if known is not None and -(1 << (_INLINE_INDEX_BITS - 1)) <= known < 1 << (_INLINE_INDEX_BITS - 1):
                indices[position] = known
            else:
                kept.append(operand)
    if indices == [0] and op.operands[0].type is op.result.type:
        return op.operands[0]
    if len(kept) == len(op.operands) - 1:
        return None
    op.set_operands([op.operands[0], *kept])
    op.attributes["rawConstantIndices"] = i32_array(indices)
    return op


def _constant_part(whole: Attribute, position: list[int]) -> Attribute | None:
    for index in position:
        if isinstance(whole, DenseElementsAttr) and whole.type.rank == 1 and index < whole.type.element_count:
            whole = whole.element(index)
        elif isinstance(whole, ArrayAttr) and index < len(whole.values):
            whole = whole.values[index]
        elif whole not in _UNIFORM:
            return None
    return whole


@llvm.EXTRACTVALUE.folder
def _fold_extraction(op: Operation, constants: Constants) -> Folded:
    container, position = op.operands[0], op.integers("position")
    outer = container.defined_by(llvm.EXTRACTVALUE)
    if outer is not None and outer is not op:
        return _redirect(op, outer.operands[0], outer.integers("position") + position)
    constant = container.defined_by(llvm.CONSTANT)
    whole = constants[0] if constant is None else constant.attribute_view["value"]
    if whole is not None:
        return _constant_part(whole, position)
    return _past_insertions(op, container, position)


def _past_insertions(op: Operation, container: Value, position: list[int]) -> Folded:
    """The value that was inserted at `position`; or else `op`, made to skip the insertions elsewhere."""
    source, depth = container, len(position)
    seen: set[Operation] = set()  # in a graph region, the insertions may form a cycle
    while (insertion := container.defined_by(llvm.INSERTVALUE)) is not None and insertion not in seen:
        if len(seen) == LOOK_BACK:
            return None
        seen.add(insertion)
        written = insertion.integers("position")
        if written == position:
            return insertion.operands[1]
        if written == position[: len(written)]:
            container, position = insertion.operands[1], position[len(written) :]
        elif position == written[: len(position)]:
            break
        else:
            container = insertion.operands[0]
            source = container if len(position) == depth else source
    return None if source is op.operands[0] else _redirect(op, source, op.integers("position"))


_CHAINS: Final = InsertionChains(llvm.INSERTVALUE, 0, llvm.EXTRACTVALUE, lambda op: tuple(op.integers("position")))
llvm.EXTRACTVALUE.canonicalization(_CHAINS.skip_insertions)


def _redirect(extraction: Operation, container: Value, position: list[int]) -> Operation:
    extraction.set_operand(0, container)
    extraction.attributes["position"] = i64_array(position)
    return extraction


@llvm.SHUFFLEVECTOR.folder
def _fold_shuffle(op: Operation, constants: Constants) -> Folded:
    vector = op.operands[0]
    is_single = cast(VectorType, vector.type).element_count == 1 and not types.is_scalable(vector.type)
    return vector if is_single and op.integers("mask") == [0] and vector.type is op.result.type else None
