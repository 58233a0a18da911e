"""`arith.select`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.arith.attributes import DIALECT
from pyasyncopt.dialects.arith.constraints import bools_like
from pyasyncopt.ir.constraints import ANY_TYPE, BOOL_LIKE
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import ELEMENTWISE, all_types_match, holds
from pyasyncopt.ir.shaped import ShapedType
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import I1
from pyasyncopt.syntax.lexer import VALUE_NAME
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import OpState


def _condition_fits(op: Operation) -> bool:
    condition, result = op.operands[0].type, op.result.type
    return not isinstance(condition, ShapedType) or (isinstance(result, ShapedType) and condition.shape == result.shape)


SELECT: Final = DIALECT.op(
    "select",
    summary="One of two values, by a condition",
    operands={"condition": BOOL_LIKE, "true_value": ANY_TYPE, "false_value": ANY_TYPE},
    results={"result": ANY_TYPE},
    traits=PURE,
    rules=[
        all_types_match("true_value", "false_value", "result"),
        holds("condition is signless i1 or has matching shape", _condition_fits),
        ELEMENTWISE,
    ],
)


@SELECT.verifier
def _verify(op: Operation) -> None:
    condition = op.operands[0].type
    if condition is not I1 and condition is not bools_like(op.result.type):
        raise op.error(
            "expected condition type to have the same shape as the result type, "
            f"expected '{bools_like(op.result.type)}', but got '{condition}'"
        )


# select ::= operand `,` operand `,` operand attr-dict `:` (condition-type `,`)? type
@SELECT.parser
def _parse(parser: Parser, state: OpState) -> None:
    start = parser.start
    if parser.kind != VALUE_NAME:
        if parser.token in ("(", "["):
            raise parser.error("unexpected delimiter")
        raise parser.wrong_token("expected operand")
    operands = parser.operands()
    if len(operands) != 3:
        raise parser.custom_error("expected 3 operands", start)
    parser.optional_attribute_dict(state)
    first = parser.colon_type()
    condition, type = (first, parser.type()) if parser.accept(",") else (I1, first)
    state.result_types = [type]
    state.operands = parser.resolve_each(operands, [condition, type, type], state.offset)


@SELECT.printer
def _print(printer: Printer, op: Operation) -> None:
    printer.write(" ")
    printer.values(op.operands)
    printer.optional_attribute_dict(op)
    printer.write(" : ")
    if op.operands[0].type is not I1:
        printer.type(op.operands[0].type)
        printer.write(", ")
    printer.type(op.result.type)
