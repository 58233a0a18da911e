"""Tasks and waiting for them: `async.execute`, `async.await` and groups."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.async_.types import (
    ANY_GROUP,
    ANY_TOKEN,
    ANY_VALUE,
    DIALECT,
    TOKEN,
    VALUE_OR_TOKEN,
    is_value,
    payload_of,
)
from pyasyncopt.ir.constraints import ANY_TYPE, INDEX_TYPE, ONE_BLOCK
from pyasyncopt.ir.declarations import ALLOCATE, Effect, Optional, Variadic
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import ALLOCATION_SCOPE, PURE, RECURSIVE_EFFECTS, RETURN_LIKE, TERMINATOR
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import Argument, Operand, OpState

EXECUTE: Final = DIALECT.op(
    "execute",
    summary="Runs a region as a task, once its dependencies are ready",
    operands={"dependencies": Variadic(ANY_TOKEN), "bodyOperands": Variadic(VALUE_OR_TOKEN)},
    results={"token": ANY_TOKEN, "bodyResults": Variadic(ANY_VALUE)},
    regions={"bodyRegion": ONE_BLOCK},
    traits=ALLOCATION_SCOPE | RECURSIVE_EFFECTS,
    implicit_terminator="async.yield",
)
_EXECUTE_NAMES: Final = ["token", "bodyResults"]


@EXECUTE.result_names
def name_execute(op: Operation) -> list[str]:
    return _EXECUTE_NAMES


# execute ::= (`[` tokens `]`)? (`(` (value `as` argument `:` type),* `)`)? (`->` types)? attributes? region
@EXECUTE.parser
def parse_execute(parser: Parser, state: OpState) -> None:
    if parser.accept("["):
        state.operands = parser.resolve_all(parser.operands(), TOKEN)
        parser.expect("]")
    dependency_count = len(state.operands)
    start = parser.start
    values: list[Operand] = []
    types: list[Type] = []
    arguments: list[Argument] = []
    more = parser.token == "(" and parser.open_list("(")
    while more:
        values.append(parser.operand())
        parser.expect_keyword("as")
        arguments.append(parser.argument())
        types.append(parser.colon_type())
        more = parser.continue_list(")")
    state.operands += parser.resolve_each(values, types, start)
    for index, type in enumerate(types):
        # A token has no payload; the verifier refuses it here.
        arguments[index].type = payload_of(type) if is_value(type) else type
    state.result_types = [TOKEN, *parser.optional_arrow_types()]
    parser.optional_attribute_dict_with_keyword(state)
    state.set_segments([dependency_count, len(values)])
    state.add_region(parser.region(arguments))


@EXECUTE.printer
def print_execute(printer: Printer, op: Operation) -> None:
    dependencies = op.group("dependencies")
    if dependencies:
        printer.write(" [")
        printer.values(dependencies)
        printer.write("]")
    for argument in op.body.arguments:
        value = op.operands[len(dependencies) + argument.index]
        printer.write(f"{', ' if argument.index else ' ('}{value.label} as {argument.label}: ")
        printer.type(value.type)
    if op.body.arguments:
        printer.write(")")
    printer.optional_arrow_types(op.result_types[1:])
    printer.optional_attribute_dict(op, keyword=True)
    printer.write(" ")
    printer.region(op.regions[0], entry_arguments=False)


@EXECUTE.region_verifier
def verify_execute(op: Operation) -> None:
    operands = op.group("bodyOperands")
    for operand in operands:
        if operand.type is TOKEN:
            raise op.error("a token has no payload to pass to the body; list it among the dependencies")
    if op.body.argument_types != [payload_of(operand.type) for operand in operands]:
        raise op.error("async body region argument types do not match the execute operation arguments types")


YIELD: Final = DIALECT.op(
    "yield",
    summary="Ends a task, and gives its values",
    operands={"operands": Variadic(ANY_TYPE)},
    traits=PURE | TERMINATOR | RETURN_LIKE,
    parents=["async.execute"],
    syntax="($operands^ `:` type($operands))? attr-dict",
)


@YIELD.verifier
def verify_yield(op: Operation) -> None:
    execute = op.parent_op
    assert execute is not None
    if op.operand_types != [payload_of(result.type) for result in execute.results[1:]]:
        raise op.error("operand types do not match the types returned from the parent ExecuteOp")


def _parse_awaited_type(parser: Parser, state: OpState) -> tuple[Type, Type | None]:
    type = parser.type()
    return type, payload_of(type) if is_value(type) else None


def _print_awaited_type(printer: Printer, op: Operation, awaited: Type, payload: Type | None) -> None:
    printer.type(awaited)


define_directive("AwaitedType", _parse_awaited_type, _print_awaited_type)

AWAIT: Final = DIALECT.op(
    "await",
    summary="Waits for a token, or for a value and gives its payload",
    operands={"operand": VALUE_OR_TOKEN},
    results={"result": Optional(ANY_TYPE)},
    syntax="$operand `:` custom<AwaitedType>(type($operand), type($result)) attr-dict",
)


@AWAIT.local_verifier
def verify_await(op: Operation) -> None:
    awaited = op.operands[0].type
    if awaited is TOKEN:
        if op.results:
            raise op.error("awaiting on a token must have empty result")
    elif not op.results:
        raise op.error("awaiting on a value must have one result")
    elif op.result.type is not payload_of(awaited):
        raise op.error(f"result type '{op.result.type}' does not match async value type '{payload_of(awaited)}'")


CREATE_GROUP: Final = DIALECT.op(
    "create_group",
    summary="Makes an empty group of a given size",
    operands={"size": INDEX_TYPE},
    results={"result": ANY_GROUP},
    effects=[Effect(ALLOCATE, "result")],  # mlir-opt calls it pure, and so merges distinct groups
    syntax="$size `:` type($result) attr-dict",
)

ADD_TO_GROUP: Final = DIALECT.op(
    "add_to_group",
    summary="Adds a token or value to a group",
    operands={"operand": VALUE_OR_TOKEN, "group": ANY_GROUP},
    results={"rank": INDEX_TYPE},
    syntax="$operand `,` $group `:` type($operand) attr-dict",
)

AWAIT_ALL: Final = DIALECT.op(
    "await_all",
    summary="Waits for all the members of a group",
    operands={"operand": ANY_GROUP},
    syntax="$operand attr-dict",
)
