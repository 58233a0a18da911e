"""The builtin types, in the order of their codes. The floats of fewer than 16 bits are stored as text."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.bytecode.fields import ATTRIBUTE, BOOLEAN, NUMBER, TYPE, Encoding, list_of
from pyasyncopt.bytecode.fields import SIGNED as SIGNED_NUMBER
from pyasyncopt.bytecode.tables import checked_by_reading
from pyasyncopt.bytecode.wire import BytecodeError, checked_index
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import AffineExpr
from pyasyncopt.ir.attributes import AffineMapAttr, OpaqueAttr, StridedLayoutAttr
from pyasyncopt.ir.families import DialectAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.shaped import MemRefType, TensorType, UnrankedMemRefType, UnrankedTensorType, VectorType
from pyasyncopt.ir.types import (
    FLOAT_TYPES,
    INDEX,
    NONE,
    SIGNED,
    SIGNLESS,
    UNSIGNED,
    ComplexType,
    FunctionType,
    IntegerType,
    TupleType,
)

_SIGNEDNESS: Final = [SIGNLESS, SIGNED, UNSIGNED]
_SHAPE: Final = list_of(SIGNED_NUMBER)
_TYPES: Final = list_of(TYPE)


def _checked(build: Callable[..., Type]) -> Callable[..., Type | Attribute]:
    return lambda *parts: checked_by_reading(build(*parts))


def _only(member: Type) -> Encoding:
    return Encoding(type(member), [], lambda: member, lambda given: () if given is member else None)


def _integer(packed: int) -> Type:
    return IntegerType.get(packed >> 2, _SIGNEDNESS[checked_index(packed & 3, len(_SIGNEDNESS), "signedness")])


def _memref(shape: list[int], element: Type, layout: Attribute, space: Attribute | None = None) -> Type:
    if not isinstance(layout, (AffineMapAttr, StridedLayoutAttr, DialectAttr, OpaqueAttr)):
        raise BytecodeError("expected the layout of a memref")
    return MemRefType.get(shape, element, layout, space)


def _memref_parts(type: MemRefType) -> tuple[object, ...]:
    identity = AffineMap.get(type.rank, 0, tuple([AffineExpr.dim(axis) for axis in range(type.rank)]))
    return type.shape, type.element, type.layout or AffineMapAttr.get(identity)


def _scalable_vector(scalable: list[bool], shape: list[int], element: Type) -> Type:
    if len(scalable) != len(shape):
        raise BytecodeError("expected a vector to say of each dimension whether it is scalable")
    return VectorType.get(shape, element, scalable)


TYPES: Final = [
    Encoding(IntegerType, [NUMBER], _checked(_integer), lambda t: [t.width << 2 | _SIGNEDNESS.index(t.signedness)]),
    _only(INDEX),
    Encoding(FunctionType, [_TYPES, _TYPES], FunctionType.get, lambda t: (t.inputs, t.results)),
    *[_only(FLOAT_TYPES[name]) for name in ("bf16", "f16", "f32", "f64", "f80", "f128")],
    Encoding(ComplexType, [TYPE], _checked(ComplexType.get), lambda t: [t.element]),
    Encoding(
        MemRefType, [_SHAPE, TYPE, ATTRIBUTE], _checked(_memref), lambda t: None if t.memory_space else _memref_parts(t)
    ),
    Encoding(
        MemRefType,
        [ATTRIBUTE, _SHAPE, TYPE, ATTRIBUTE],
        _checked(lambda space, shape, element, layout: _memref(shape, element, layout, space)),
        lambda t: (t.memory_space, *_memref_parts(t)),
    ),
    _only(NONE),
    Encoding(
        TensorType, [_SHAPE, TYPE], _checked(TensorType.get), lambda t: None if t.encoding else (t.shape, t.element)
    ),
    Encoding(
        TensorType,
        [ATTRIBUTE, _SHAPE, TYPE],
        _checked(lambda encoding, shape, element: TensorType.get(shape, element, encoding)),
        lambda t: (t.encoding, t.shape, t.element),
    ),
    Encoding(TupleType, [_TYPES], TupleType.get, lambda t: [t.types]),
    Encoding(
        UnrankedMemRefType, [TYPE], _checked(UnrankedMemRefType.get), lambda t: None if t.memory_space else [t.element]
    ),
    Encoding(
        UnrankedMemRefType,
        [ATTRIBUTE, TYPE],
        _checked(lambda space, element: UnrankedMemRefType.get(element, space)),
        lambda t: (t.memory_space, t.element),
    ),
    Encoding(UnrankedTensorType, [TYPE], _checked(UnrankedTensorType.get), lambda t: [t.element]),
    Encoding(
        VectorType,
        [_SHAPE, TYPE],
        _checked(VectorType.get),
        lambda t: None if any(t.scalable) else (t.shape, t.element),
    ),
    Encoding(
        VectorType,
        [list_of(BOOLEAN), _SHAPE, TYPE],
        _checked(_scalable_vector),
        lambda t: (t.scalable, t.shape, t.element),
    ),
]
