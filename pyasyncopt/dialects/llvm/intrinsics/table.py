"""What the intrinsics are declared with."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.llvm import constraints
from pyasyncopt.dialects.llvm.constraints import vector_of
from pyasyncopt.dialects.llvm.dialect import DIALECT
from pyasyncopt.ir.constraints import (
    ANY_FLOAT,
    ANY_INTEGER,
    ANY_SIGNLESS_INTEGER,
    ANY_TYPE,
    I1_TYPE,
    I32_TYPE,
    INTEGER_KIND,
    AttrConstraint,
    TypeConstraint,
    exactly,
    integer_attr,
)
from pyasyncopt.ir.declarations import Arity, Effect, Optional, Rule, Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.types import I1, I8

I1_ATTR: Final = integer_attr(I1)
CALL_LIKE: Final = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
FUNCTIONAL: Final = "operands attr-dict `:` functional-type(operands, results)"

# The kinds of value in a signature. A plural is one or a vector of them.
_KINDS: Final[dict[str, TypeConstraint | Arity]] = {
    "any": constraints.COMPATIBLE,
    "foreign": ANY_TYPE,
    "i1": I1_TYPE,
    "i8": exactly(I8, "8-bit signless integer", INTEGER_KIND),
    "i32": I32_TYPE,
    "int": ANY_SIGNLESS_INTEGER,
    "ints": constraints.INTEGERS,
    "bits": constraints.one_or_vector_of(ANY_INTEGER),
    "float": constraints.FLOAT,
    "floats": constraints.FLOATS,
    "real": ANY_FLOAT,
    "ptr": constraints.ANY_POINTER,
    "ptr0": constraints.DEFAULT_POINTER,
    "ptrs": constraints.POINTERS,
    "token": constraints.ANY_TOKEN,
    "vector": constraints.VECTOR,
    "vector?": Optional(constraints.VECTOR),
    "vector*": Variadic(constraints.VECTOR),
    "mask": vector_of(I1_TYPE),
    "<int>": vector_of(ANY_SIGNLESS_INTEGER),
    "<real>": vector_of(ANY_FLOAT),
    "<ptr>": vector_of(constraints.ANY_POINTER),
}


def intrinsic(
    name: str,
    summary: str,
    signature: str,
    syntax: str = "",
    *,
    properties: dict[str, AttrConstraint] | None = None,
    traits: int = 0,
    rules: list[Rule] | None = None,
    effects: list[Effect] | None = None,
) -> OpDef:
    """`signature` is as in `"val:floats power:int -> any"`. Without `syntax` the op has only the generic form."""
    operands, _, result = signature.partition("->")
    return DIALECT.op(
        f"intr.{name}",
        summary=summary,
        operands={operand: _KINDS[kind] for operand, kind in [word.split(":") for word in operands.split()]},
        results={"res": _KINDS[result.strip()]} if result else None,
        properties=properties,
        traits=traits,
        rules=rules,
        effects=effects,
        syntax=syntax,
    )
