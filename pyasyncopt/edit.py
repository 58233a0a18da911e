"""The public means to walk, build and rewrite IR."""

from __future__ import annotations

import pyasyncopt.dialects  # noqa: F401 - registers them
from pyasyncopt.ir import verifier
from pyasyncopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    DenseArrayAttr,
    DictionaryAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from pyasyncopt.ir.builder import Builder
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.dialect import find_op
from pyasyncopt.ir.families import DialectAttr, DialectType
from pyasyncopt.ir.headroom import DEEP_STACK
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.locations import FileLocation, Location
from pyasyncopt.ir.operation import Block, Operation, Region, Use, Value
from pyasyncopt.ir.parts import walk_parts
from pyasyncopt.ir.shaped import MemRefType, TensorType, VectorType, element_type, with_element_type
from pyasyncopt.ir.types import F32, F64, I1, I32, I64, INDEX, FloatType, FunctionType, IntegerType
from pyasyncopt.rewrite.rewriter import Rewriter
from pyasyncopt.syntax.parsing import parse_attribute, parse_type

__all__ = [
    "F32",
    "F64",
    "I1",
    "I32",
    "I64",
    "INDEX",
    "UNIT",
    "ArrayAttr",
    "Attribute",
    "Block",
    "Builder",
    "DenseArrayAttr",
    "DialectAttr",
    "DialectType",
    "DictionaryAttr",
    "FileLocation",
    "FloatAttr",
    "FloatType",
    "FunctionType",
    "IntegerAttr",
    "IntegerType",
    "Location",
    "MemRefType",
    "OpDef",
    "Operation",
    "Region",
    "Rewriter",
    "StringAttr",
    "SymbolRefAttr",
    "TensorType",
    "Type",
    "TypeAttr",
    "Use",
    "Value",
    "VectorType",
    "element_type",
    "op_named",
    "parse_attribute",
    "parse_type",
    "verify",
    "walk_parts",
    "with_element_type",
]


def op_named(name: str) -> OpDef:
    """The definition of an op such as `arith.addi`. Raises `KeyError` if there is none."""
    definition = find_op(name)
    if definition is None:
        raise KeyError(name)
    return definition


def verify(op: Operation) -> None:
    """Raises `DiagnosticError` if `op`, or anything inside it, is invalid."""
    with DEEP_STACK:
        verifier.verify(op)
