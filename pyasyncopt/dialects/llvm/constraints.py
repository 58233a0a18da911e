"""The sets of types and attributes that several of the dialect's ops take."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.llvm import types
from pyasyncopt.ir.constraints import (
    ANY_SIGNLESS_INTEGER,
    I1_TYPE,
    I32_ATTR,
    I64_ATTR,
    STRING_ATTR,
    VECTOR_KIND,
    TypeConstraint,
    any_of,
    exactly,
    integer_where,
    of_family,
    type_attr_of,
)
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.shaped import element_type

COMPATIBLE: Final = TypeConstraint("LLVM dialect-compatible type", types.is_outwardly_compatible)
VALUES: Final = Variadic(COMPATIBLE)
PRIMITIVE: Final = TypeConstraint(
    "primitive LLVM type",
    lambda type: COMPATIBLE.accepts(type) and type is not types.VOID and not types.FUNCTION.matches(type),
)
LOADABLE: Final = TypeConstraint("LLVM type with size", types.is_loadable)
FLOAT: Final = TypeConstraint("floating point LLVM type", types.is_float)
ANY_POINTER: Final = of_family(types.POINTER, "LLVM pointer type")
DEFAULT_POINTER: Final = exactly(types.PTR, "LLVM pointer in address space 0")
ANY_TOKEN: Final = exactly(types.TOKEN, "LLVM token type")
VECTOR: Final = TypeConstraint("LLVM dialect-compatible vector type", types.is_vector, kind=VECTOR_KIND)


def vector_of(element: TypeConstraint) -> TypeConstraint:
    return TypeConstraint(
        f"LLVM dialect-compatible vector of {element.summary}",
        lambda type: types.is_vector(type) and element.accepts(element_type(type)),
        kind=VECTOR_KIND,
    )


def one_or_vector_of(element: TypeConstraint) -> TypeConstraint:
    return any_of([element, vector_of(element)])


BOOLS: Final = one_or_vector_of(I1_TYPE)
INTEGERS: Final = one_or_vector_of(ANY_SIGNLESS_INTEGER)
FLOATS: Final = one_or_vector_of(FLOAT)
POINTERS: Final = one_or_vector_of(ANY_POINTER)

OPTIONAL_I64: Final = I64_ATTR.optional()
OPTIONAL_STRING: Final = STRING_ATTR.optional()
NON_NEGATIVE_I32: Final = integer_where(I32_ATTR, "whose value is non-negative", lambda value: value >= 0)
FUNCTION_TYPE_ATTR: Final = type_attr_of(
    TypeConstraint("LLVM function type", types.FUNCTION.matches), "type attribute of LLVM function type"
)
