"""Asynchronous functions: `async.func`, `async.call` and `async.return`."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.async_.types import DIALECT, TOKEN, VALUE_OR_TOKEN, payload_of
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
from pyasyncopt.ir.constraints import ANY_REGION, ANY_TYPE, FLAT_SYMBOL_REF_ATTR
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.symbols import SymbolTables

FUNC: Final = DIALECT.op(
    "func",
    summary="A function that may suspend, and gives tokens and values",
    properties=FUNCTION_PROPERTIES,
    regions={"body": ANY_REGION},
    traits=FUNCTION_TRAITS,
    rules=[MATCHES_SIGNATURE],
    default_dialect="async",
)
FUNC.parser(parse_function)
FUNC.printer(print_function)


@FUNC.verifier
def verify_func(op: Operation) -> None:
    results = function_type(op).results
    if not results:
        raise op.error("result is expected to be at least of size 1, but got 0")
    for index, type in enumerate(results):
        if not VALUE_OR_TOKEN.accepts(type):
            raise op.error(f"result type must be async value type or async token type, but got '{type}'")
        if type is TOKEN and index:
            raise op.error(
                " results' (optional) async token type is expected to appear as the 1st return value, "
                f"but got {index + 1}"
            )


CALL: Final = DIALECT.op(
    "call",
    summary="Starts an `async.func`",
    operands={"operands": Variadic(ANY_TYPE)},
    results={"results": Variadic(VALUE_OR_TOKEN)},
    properties={**ARGUMENT_PROPERTIES, "callee": FLAT_SYMBOL_REF_ATTR},
    traits=traits.CALL,
    syntax="$callee `(` $operands `)` attr-dict `:` functional-type($operands, $results)",
)


@CALL.symbol_verifier
def verify_callee(op: Operation, tables: SymbolTables) -> None:
    verify_call(op, tables, FUNC, "async function")


RETURN: Final = DIALECT.op(
    "return",
    summary="Ends an `async.func`, and makes its results ready",
    operands={"operands": Variadic(ANY_TYPE)},
    traits=traits.PURE | traits.TERMINATOR | traits.RETURN_LIKE,
    parents=["async.func"],
    syntax="attr-dict ($operands^ `:` type($operands))?",
)


@RETURN.verifier
def verify_return(op: Operation) -> None:
    function = op.parent_op
    assert function is not None
    if op.operand_types != [payload_of(type) for type in function_type(function).results if type is not TOKEN]:
        raise op.error("operand types do not match the types returned from the parent FuncOp")
