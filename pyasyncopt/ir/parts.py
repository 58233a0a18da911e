"""Walks the types and attributes that a type or an attribute is made of."""

from __future__ import annotations

from pyasyncopt.ir.attributes import ArrayAttr, DictionaryAttr, DistinctAttr, OpaqueAttr, TypeAttr
from pyasyncopt.ir.families import DialectAttr, DialectType
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.shaped import MemRefType, ShapedType, TensorType, UnrankedMemRefType
from pyasyncopt.ir.types import ComplexType, FunctionType, OpaqueType, TupleType


def _contents(whole: object) -> list[object]:
    if isinstance(whole, tuple):
        return list(whole)
    if isinstance(whole, (DialectType, DialectAttr)):
        return list(whole.parameters)
    if isinstance(whole, MemRefType):
        return [whole.element, whole.layout, whole.memory_space]
    if isinstance(whole, UnrankedMemRefType):
        return [whole.element, whole.memory_space]
    if isinstance(whole, TensorType):
        return [whole.element, whole.encoding]
    if isinstance(whole, (ShapedType, ComplexType)):
        return [whole.element]
    if isinstance(whole, FunctionType):
        return [*whole.inputs, *whole.results]
    if isinstance(whole, TupleType):
        return list(whole.types)
    if isinstance(whole, (OpaqueType, OpaqueAttr)):
        return list(whole.nested)
    if isinstance(whole, ArrayAttr):
        return list(whole.values)
    if isinstance(whole, DictionaryAttr):
        return list(whole.entries.values())
    if isinstance(whole, TypeAttr):
        return [whole.value]
    if isinstance(whole, DistinctAttr):
        return [whole.referenced]
    return [whole.value_type()] if isinstance(whole, Attribute) else []


def walk_parts(whole: Type | Attribute) -> list[Type | Attribute]:
    """`whole` and all that is nested in it, each once, outermost first. It ends on recursive types too."""
    found: dict[Type | Attribute, None] = {}
    pending: list[object] = [whole]
    while pending:
        part = pending.pop()
        if isinstance(part, (Type, Attribute)):
            if part in found:
                continue
            found[part] = None
        pending += reversed(_contents(part))
    return list(found)
