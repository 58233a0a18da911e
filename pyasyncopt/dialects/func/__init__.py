"""The `func` dialect: functions, calls and returns."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.function_syntax import parse_function, print_function
from pyasyncopt.dialects.common.functions import (
    ARGUMENT_PROPERTIES,
    FUNCTION_PROPERTIES,
    FUNCTION_TRAITS,
    MATCHES_SIGNATURE,
    function_type,
    verify_call,
)
from pyasyncopt.ir import traits
from pyasyncopt.ir.attributes import SymbolRefAttr
from pyasyncopt.ir.constraints import ANY_REGION, ANY_TYPE, FLAT_SYMBOL_REF_ATTR, FUNCTION_TYPE, UNIT_ATTR
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.dialect import Dialect
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import holds
from pyasyncopt.ir.symbols import SYMBOL_NAME, SymbolTables
from pyasyncopt.ir.types import FunctionType
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import OpState

DIALECT: Final = Dialect("func")

FUNC: Final = DIALECT.op(
    "func",
    summary="A function, or the declaration of one",
    properties={**FUNCTION_PROPERTIES, "no_inline": UNIT_ATTR},
    regions={"body": ANY_REGION},
    traits=FUNCTION_TRAITS | traits.AFFINE_SCOPE | traits.ALLOCATION_SCOPE,
    rules=[MATCHES_SIGNATURE],
    default_dialect="func",
)
FUNC.parser(parse_function)
FUNC.printer(print_function)

RETURN: Final = DIALECT.op(
    "return",
    summary="Ends a function, and gives its results",
    operands={"operands": Variadic(ANY_TYPE)},
    traits=traits.PURE | traits.TERMINATOR | traits.RETURN_LIKE,
    parents=["func.func"],
    syntax="attr-dict ($operands^ `:` type($operands))?",
)


@RETURN.verifier
def verify_return(op: Operation) -> None:
    function = op.parent_op
    assert function is not None
    results = function_type(function).results
    if len(op.operands) != len(results):
        name = function.string(SYMBOL_NAME)
        raise op.error(f"has {len(op.operands)} operands, but enclosing function (@{name}) returns {len(results)}")
    for index, operand in enumerate(op.operands):
        if operand.type is not results[index]:
            raise op.plain_error(
                f"type of return operand {index} ('{operand.type}') doesn't match function result type "
                f"('{results[index]}') in function @{function.string(SYMBOL_NAME)}"
            )


CALL: Final = DIALECT.op(
    "call",
    summary="Calls a function by name",
    operands={"operands": Variadic(ANY_TYPE)},
    results={"results": Variadic(ANY_TYPE)},
    properties={**ARGUMENT_PROPERTIES, "callee": FLAT_SYMBOL_REF_ATTR, "no_inline": UNIT_ATTR},
    traits=traits.CALL,
    syntax="$callee `(` $operands `)` attr-dict `:` functional-type($operands, $results)",
)


@CALL.symbol_verifier
def verify_callee(op: Operation, tables: SymbolTables) -> None:
    verify_call(op, tables, FUNC, "function")


def _callee_type(op: Operation) -> FunctionType:
    type = op.operands[0].type
    assert isinstance(type, FunctionType)
    return type


CALL_INDIRECT: Final = DIALECT.op(
    "call_indirect",
    summary="Calls a function value",
    operands={"callee": FUNCTION_TYPE, "callee_operands": Variadic(ANY_TYPE)},
    results={"results": Variadic(ANY_TYPE)},
    properties=ARGUMENT_PROPERTIES,
    traits=traits.CALL,
    rules=[
        holds("callee input types match argument types", lambda op: _callee_type(op).inputs == op.operand_types[1:]),
        holds("callee result types match result types", lambda op: _callee_type(op).results == op.result_types),
    ],
)


# call-indirect ::= callee `(` operands `)` attribute-dict? `:` function-type
@CALL_INDIRECT.parser
def parse_call_indirect(parser: Parser, state: OpState) -> None:
    callee = parser.operand()
    parser.expect("(")
    start = parser.start
    operands = parser.operands()
    parser.expect(")")
    parser.optional_attribute_dict(state)
    parser.expect(":")
    signature = parser.signature()
    state.operands = [parser.resolve(callee, signature), *parser.resolve_each(operands, signature.inputs, start)]
    state.result_types = signature.results.copy()


@CALL_INDIRECT.printer
def print_call_indirect(printer: Printer, op: Operation) -> None:
    printer.write(f" {op.operands[0].label}(")
    printer.values(op.operands[1:])
    printer.write(")")
    printer.optional_attribute_dict(op)
    printer.write(" : ")
    printer.type(op.operands[0].type)


CONSTANT: Final = DIALECT.op(
    "constant",
    summary="A function as a value",
    results={"result": ANY_TYPE},
    properties={"value": FLAT_SYMBOL_REF_ATTR},
    traits=traits.PURE | traits.CONSTANT,
    syntax="attr-dict $value `:` type($result)",
)
CONSTANT.result_names(lambda op: ["f"])


@CONSTANT.symbol_verifier
def verify_referent(op: Operation, tables: SymbolTables) -> None:
    reference = op.attribute("value", SymbolRefAttr)
    function = tables.lookup(op, reference)
    if function is None or function.definition is not FUNC:
        raise op.error(f"reference to undefined function '{reference.root}'")
    if function_type(function) is not op.result.type:
        raise op.error("reference to function with mismatched type")
