"""`vector.print`: the way that test programs write their output."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.vector.dialect import DIALECT
from pyasyncopt.ir.constraints import (
    ANY_FLOAT,
    ANY_INTEGER,
    ANY_VECTOR,
    INDEX_TYPE,
    STRING_ATTR,
    AttrConstraint,
    TypeConstraint,
    any_of,
)
from pyasyncopt.ir.declarations import WRITE, Effect, Optional
from pyasyncopt.ir.enums import DialectEnum
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import holds

PUNCTUATION: Final = DialectEnum(
    DIALECT,
    "punctuation",
    {"no_punctuation": 0, "newline": 1, "comma": 2, "open": 3, "close": 4},
    summary="Punctuation for separating vectors or vector elements",
    enum_name="::mlir::vector::PrintPunctuation",
    attribute_name="Vector_PrintPunctuation",
    in_brackets=True,
)
_NEWLINE: Final = PUNCTUATION.get("newline")
# mlir-opt has no words for this constraint.
_PRINTABLE: Final = TypeConstraint("", any_of([ANY_VECTOR, ANY_INTEGER, INDEX_TYPE, ANY_FLOAT]).accepts)
_TEXT: Final = AttrConstraint("An Attribute containing a string", STRING_ATTR.kind, kind_name=STRING_ATTR.kind_name)


def _prints_one_thing(op: Operation) -> bool:
    return "stringLiteral" not in op.attributes or (not op.operands and op.attributes["punctuation"] is _NEWLINE)


PRINT: Final = DIALECT.op(
    "print",
    summary="Writes a number, a vector, a string or a punctuation mark to the standard output.",
    operands={"source": Optional(_PRINTABLE)},
    properties={
        "punctuation": PUNCTUATION.constraint.defaulting_to(_NEWLINE),
        "stringLiteral": _TEXT.optional(),
    },
    rules=[holds("`source` or `punctuation` are not set when printing strings", _prints_one_thing)],
    effects=[Effect(WRITE)],
    syntax="($source^ `:` type($source))? oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict",
)


@PRINT.custom_form_test
def _ends_clearly(op: Operation) -> bool:
    """After a bare `vector.print`, the name of the next op's result would be read as what is printed."""
    if op.operands or op.next is None or not op.next.result_count:
        return True
    return dict(op.attribute_view) not in ({}, {"punctuation": _NEWLINE})
