"""The words that the tables of ops are written in."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.vocabulary import described, one_of, shaped
from pyasyncopt.dialects.llvm.constraints import ANY_POINTER
from pyasyncopt.dialects.llvm.types import STRUCT
from pyasyncopt.dialects.nvvm.attributes import DIALECT
from pyasyncopt.ir.attributes import FALSE
from pyasyncopt.ir.constraints import ANY_VECTOR, BOOL_ATTR, AttrConstraint, TypeConstraint
from pyasyncopt.ir.declarations import Arity, Optional, Rule
from pyasyncopt.ir.definition import OpDef

Part = TypeConstraint | Arity | AttrConstraint

I1: Final = one_of("i1")
I8: Final = one_of("i8")
I16: Final = one_of("i16")
I32: Final = one_of("i32")
I64: Final = one_of("i64")
F32: Final = one_of("f32")
ANY_STRUCT: Final = TypeConstraint("LLVM structure type", STRUCT.matches)
SWITCH: Final = BOOL_ATTR.defaulting_to(FALSE)
MAYBE_I1: Final = Optional(I1)

PREDICATE: Final = "(`,` `predicate` `=` $predicate^)?"
TYPES: Final = "attr-dict `:` type(operands)"


def pointer(*spaces: int) -> TypeConstraint:
    summary = " or ".join([f"LLVM pointer in address space {space}" for space in spaces])
    members = one_of(*[f"!llvm.ptr<{space}>" for space in spaces])
    return described(members, summary, like=ANY_POINTER if len(spaces) == 1 else None)


GENERIC: Final = pointer(0)
GLOBAL: Final = pointer(1)
SHARED: Final = pointer(3)
GENERIC_OR_SHARED: Final = pointer(0, 3)
SHARED_OR_CLUSTER: Final = pointer(3, 7)


def vector(element: str, *counts: int) -> TypeConstraint:
    return shaped(ANY_VECTOR, one_of(element), least_rank=1, counts=counts)


def op(
    mnemonic: str,
    summary: str,
    syntax: str = "attr-dict",
    gives: dict[str, TypeConstraint | Arity] | None = None,
    traits: int = 0,
    rules: list[Rule] | None = None,
    /,
    **parts: Part,
) -> OpDef:
    """`gives` are the results. Of the `parts`, constraints on attributes are properties, and the rest operands."""
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={name: part for name, part in parts.items() if not isinstance(part, AttrConstraint)},
        results=gives,
        properties={name: part for name, part in parts.items() if isinstance(part, AttrConstraint)},
        traits=traits,
        rules=rules,
        syntax=syntax,
    )
