"""Short ways to make `vector` ops."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, nan

from pyasyncopt.dialects import arith
from pyasyncopt.dialects.arith.attributes import DIALECT as ARITH
from pyasyncopt.dialects.common.mixed_indices import Mixed, split_mixed
from pyasyncopt.dialects.vector.contraction import CONTRACT, ITERATOR_TYPE
from pyasyncopt.dialects.vector.dialect import KIND, vector_type, with_sizes
from pyasyncopt.dialects.vector.elements import EXTRACT, INSERT
from pyasyncopt.dialects.vector.shapes import BROADCAST, SHAPE_CAST, SHUFFLE, TRANSPOSE
from pyasyncopt.dialects.vector.slices import EXTRACT_STRIDED_SLICE, numbers_attr
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import AffineExpr
from pyasyncopt.ir.attributes import AffineMapAttr, ArrayAttr, FloatAttr, IntegerAttr, i64_array
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Value
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.types import FloatType, bit_width


def extract(builder: Builder, source: Value, position: Sequence[Mixed]) -> Value:
    dynamic, static = split_mixed(list(position))
    return builder.create(EXTRACT, [source, dynamic], None, {"static_position": static}).result


def insert(builder: Builder, part: Value, dest: Value, position: Sequence[Mixed]) -> Value:
    dynamic, static = split_mixed(list(position))
    return builder.create(INSERT, [part, dest, dynamic], [dest.type], {"static_position": static}).result


def extract_slice(builder: Builder, source: Value, offsets: Sequence[int], sizes: Sequence[int]) -> Value:
    type = vector_type(source)
    lists = {"offsets": offsets, "sizes": sizes, "strides": [1] * len(sizes)}
    attributes: dict[str, Attribute] = {name: numbers_attr(entries) for name, entries in lists.items()}
    result = with_sizes(type, [*sizes, *type.shape[len(sizes) :]])
    return builder.create(EXTRACT_STRIDED_SLICE, [source], [result], attributes).result


def broadcast(builder: Builder, source: Value, type: Type) -> Value:
    return builder.create(BROADCAST, [source], [type]).result


def shape_cast(builder: Builder, source: Value, type: Type) -> Value:
    return builder.create(SHAPE_CAST, [source], [type]).result


def shuffle(builder: Builder, first: Value, second: Value, mask: list[int]) -> Value:
    return builder.create(SHUFFLE, [first, second], None, {"mask": i64_array(mask)}).result


def transpose(builder: Builder, source: Value, permutation: Sequence[int]) -> Value:
    return builder.create(TRANSPOSE, [source], None, {"permutation": i64_array(list(permutation))}).result


def contract(builder: Builder, operands: list[Value], loops: list[list[int]]) -> Value:
    """A sum of products. Each operand follows its `loops`, and those that the accumulator lacks are summed over."""
    count = len({loop for followed in loops for loop in followed})
    maps = [AffineMap.get(count, 0, tuple(map(AffineExpr.dim, followed))) for followed in loops]
    iterators = ["parallel" if loop in loops[2] else "reduction" for loop in range(count)]
    attributes: dict[str, Attribute] = {
        "indexing_maps": ArrayAttr.get([AffineMapAttr.get(each) for each in maps]),
        "iterator_types": ArrayAttr.get([ITERATOR_TYPE.get(keyword) for keyword in iterators]),
    }
    return builder.create(CONTRACT, operands, [operands[2].type], attributes).result


def filled(type: Type, element: Attribute) -> Attribute | None:
    """The constant of `type`, a scalar or a vector, that is `element` everywhere; None unless that is a number."""
    if not isinstance(element, (IntegerAttr, FloatAttr)):
        return None
    if not isinstance(type, VectorType):
        return element
    return DenseElementsAttr.get(type, [element.bits if isinstance(element, FloatAttr) else element.value])


def combiner(kind: Attribute, element: Type) -> OpDef:
    """The op of `arith` that combines two numbers by `kind`."""
    keyword = KIND.keyword(kind)
    if keyword in ("add", "mul", "and", "or", "xor"):
        keyword += "f" if isinstance(element, FloatType) else "i"
    return ARITH.ops[f"arith.{keyword}"]


def identity_attr(kind: Attribute, element: Type) -> Attribute:
    """The number that changes nothing when it is combined by `kind`."""
    keyword = KIND.keyword(kind)
    if isinstance(element, FloatType):
        return FloatAttr.get(element, {"add": 0.0, "mul": 1.0, "minimumf": inf, "maximumf": -inf}.get(keyword, nan))
    sign = 1 << max(bit_width(element) - 1, 0)
    return IntegerAttr.get(
        element, {"mul": 1, "and": -1, "minui": -1, "minsi": sign - 1, "maxsi": -sign}.get(keyword, 0)
    )


def identity(builder: Builder, kind: Attribute, type: Type) -> Value:
    value = filled(type, identity_attr(kind, element_type(type)))
    assert value is not None
    return arith.constant(builder, value)
