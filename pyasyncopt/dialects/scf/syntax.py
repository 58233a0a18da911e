"""The custom forms of the `scf` ops that have regions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.common.mixed_indices import constant_folded, mixed_values, parse_mixed, spell_mixed
from pyasyncopt.dialects.scf.ops import (
    EXECUTE_REGION,
    FOR,
    FORALL,
    FORALL_IN_PARALLEL,
    FORALL_LISTS,
    IF,
    PARALLEL,
    WHILE,
)
from pyasyncopt.ir.attributes import UNIT, DenseArrayAttr, i64_array
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.types import I1, INDEX, NONE, FunctionType
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.state import Argument, Operand, OpState

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer

_UNSIGNED: Final = ["unsignedCmp"]
_STATIC_BOUNDS: Final = [static for _, static in FORALL_LISTS]


def _typed(arguments: list[Argument], types: list[Type]) -> list[Argument]:
    for index, argument in enumerate(arguments):
        argument.type = types[index]
    return arguments


def _parse_body(parser: Parser, state: OpState, arguments: list[Argument] | None = None) -> Region:
    region = state.add_region(parser.region(arguments))
    parser.ensure_terminator(region, state)
    return region


def _print_assignments(printer: Printer, prefix: str, arguments: list[Value], inits: list[Value]) -> None:
    if inits:
        pairs = [f"{arguments[index].label} = {init.label}" for index, init in enumerate(inits)]
        printer.write(f"{prefix}({', '.join(pairs)})")


def _print_result_types(printer: Printer, op: Operation) -> None:
    if op.results:
        printer.write(" -> (")
        printer.types(op.result_types)
        printer.write(")")


# execute-region ::= (`->` types)? `no_inline`? region attribute-dict?
@EXECUTE_REGION.parser
def _parse_execute_region(parser: Parser, state: OpState) -> None:
    state.result_types = parser.optional_arrow_types()
    if parser.accept("no_inline"):
        state.attributes["no_inline"] = UNIT
    state.add_region(parser.region())
    parser.optional_attribute_dict(state)


@EXECUTE_REGION.printer
def _print_execute_region(printer: Printer, op: Operation) -> None:
    printer.optional_arrow_types(op.result_types)
    printer.write(" no_inline " if "no_inline" in op.attribute_view else " ")
    printer.region(op.regions[0])
    printer.optional_attribute_dict(op, ["no_inline"])


# if ::= ssa-use (`->` types)? region (`else` region)? attribute-dict?
@IF.parser
def _parse_if(parser: Parser, state: OpState) -> None:
    state.operands = [parser.resolve(parser.operand(), I1)]
    state.result_types = parser.optional_arrow_types()
    _parse_body(parser, state)
    if parser.accept("else"):
        _parse_body(parser, state)
    else:
        state.add_region(Region())
    parser.optional_attribute_dict(state)


@IF.printer
def _print_if(printer: Printer, op: Operation) -> None:
    printer.write(" " + op.operands[0].label)
    _print_result_types(printer, op)
    printer.write(" ")
    printer.region(op.regions[0], terminator=bool(op.results))
    if not op.regions[1].is_empty:
        printer.write(" else ")
        printer.region(op.regions[1], terminator=bool(op.results))
    printer.optional_attribute_dict(op)


# switch-cases ::= (`case` integer region)*
def _parse_cases(parser: Parser, state: OpState) -> tuple[DenseArrayAttr, list[Region]]:
    cases: list[int] = []
    regions: list[Region] = []
    while parser.accept("case"):
        cases.append(parser.integer())
        regions.append(parser.region())
    return i64_array(cases), regions


def _print_cases(printer: Printer, op: Operation, cases: DenseArrayAttr, regions: list[Region]) -> None:
    for index, region in enumerate(regions):
        printer.newline()
        printer.write(f"case {cases.values[index]} ")
        printer.region(region, entry_arguments=False)


define_directive("SwitchCases", _parse_cases, _print_cases)


# for ::= `unsigned`? ssa-id `=` ssa-use `to` ssa-use `step` ssa-use (`iter_args` assignment-list `->` types)?
#         (`:` type)? region attribute-dict?
@FOR.parser
def _parse_for(parser: Parser, state: OpState) -> None:
    if parser.accept("unsigned"):
        state.attributes["unsignedCmp"] = UNIT
    name = parser.operand()
    parser.expect("=")
    operands = [parser.operand()]
    parser.expect_keyword("to")
    operands.append(parser.operand())
    parser.expect_keyword("step")
    operands.append(parser.operand())
    arguments = [Argument(name.name, name.offset, NONE)]
    if parser.accept("iter_args"):
        carried, inits = parser.assignments()
        arguments += carried
        operands += inits
        parser.expect("->")
        state.result_types = parser.result_types()
        if len(carried) != len(state.result_types):
            raise parser.custom_error("mismatch in number of loop-carried values and defined values", state.offset)
    type: Type = parser.type() if parser.accept(":") else INDEX
    _parse_body(parser, state, _typed(arguments, [type, *state.result_types]))
    state.operands = parser.resolve_each(operands, [type, type, type, *state.result_types], state.offset)
    parser.optional_attribute_dict(state)


@FOR.printer
def _print_for(printer: Printer, op: Operation) -> None:
    operands, arguments = op.operands, op.body.arguments
    if "unsignedCmp" in op.attribute_view:
        printer.write(" unsigned")
    printer.write(f" {arguments[0].label} = {operands[0].label} to {operands[1].label} step {operands[2].label}")
    if op.results:
        _print_assignments(printer, " iter_args", arguments[1:], operands[3:])
        _print_result_types(printer, op)
    if arguments[0].type is not INDEX:
        printer.write("  : ")
        printer.type(arguments[0].type)
    printer.write(" ")
    printer.region(op.regions[0], entry_arguments=False, terminator=bool(op.results))
    printer.optional_attribute_dict(op, _UNSIGNED)


# while ::= assignment-list? `:` function-type region `do` region (`attributes` attribute-dict)?
@WHILE.parser
def _parse_while(parser: Parser, state: OpState) -> None:
    arguments: list[Argument] = []
    inits: list[Operand] = []
    if parser.token == "(":
        arguments, inits = parser.assignments()
    start = parser.start
    signature = parser.colon_type()
    if not isinstance(signature, FunctionType):
        complaint = f"invalid kind of type specified: expected builtin.function, but found '{signature}'"
        raise parser.custom_error(complaint, start)
    if len(signature.inputs) != len(inits):
        counts = f"(expected {len(inits)} got {len(signature.inputs)})"
        raise parser.custom_error(f"expected as many input types as operands {counts}", start)
    state.operands = parser.resolve_each(inits, signature.inputs, start)
    state.result_types = signature.results.copy()
    state.add_region(parser.region(_typed(arguments, signature.inputs)))
    parser.expect_keyword("do")
    state.add_region(parser.region())
    parser.optional_attribute_dict_with_keyword(state)


@WHILE.printer
def _print_while(printer: Printer, op: Operation) -> None:
    _print_assignments(printer, " ", op.body.arguments, op.operands)
    printer.write(" : ")
    printer.functional_type(op.operand_types, op.result_types)
    printer.write(" ")
    printer.region(op.regions[0], entry_arguments=False)
    printer.write(" do ")
    printer.region(op.regions[1])
    printer.optional_attribute_dict(op, keyword=True)


def _parse_induction_variables(parser: Parser) -> list[Argument]:
    variables = parser.arguments("(")
    for variable in variables:
        variable.type = INDEX
    return variables


def _parse_bounds(parser: Parser, state: OpState, count: int) -> None:
    state.operands += parser.resolve_all(parser.delimited_operands("(", count), INDEX)


# parallel ::= `(` ssa-ids `)` `=` `(` operands `)` `to` `(` operands `)` `step` `(` operands `)`
#              (`init` `(` operands `)`)? (`->` types)? region attribute-dict?
@PARALLEL.parser
def _parse_parallel(parser: Parser, state: OpState) -> None:
    variables = _parse_induction_variables(parser)
    rank = len(variables)
    parser.expect("=")
    _parse_bounds(parser, state, rank)
    parser.expect_keyword("to")
    _parse_bounds(parser, state, rank)
    parser.expect_keyword("step")
    _parse_bounds(parser, state, rank)
    inits = parser.delimited_operands("(") if parser.accept("init") else []
    state.result_types = parser.optional_arrow_types()
    _parse_body(parser, state, variables)
    state.set_segments([rank, rank, rank, len(inits)])
    parser.optional_attribute_dict(state)
    state.operands += parser.resolve_each(inits, state.result_types, state.offset)


@PARALLEL.printer
def _print_parallel(printer: Printer, op: Operation) -> None:
    printer.write(" (")
    printer.values(op.body.arguments)
    for words, group in (("=", "lowerBound"), ("to", "upperBound"), ("step", "step"), ("init", "initVals")):
        values = op.group(group)
        if values:
            printer.write(f") {words} (")
            printer.values(values)
    printer.write(")")
    printer.optional_arrow_types(op.result_types)
    printer.write(" ")
    printer.region(op.regions[0], entry_arguments=False)
    printer.optional_attribute_dict(op)


def _parse_mixed_bounds(parser: Parser, state: OpState, static: str) -> int:
    """Gives the number of operands."""
    operands, state.attributes[static] = parse_mixed(parser, state, "(")
    state.operands += parser.resolve_all(operands, INDEX)
    return len(operands)


def _parse_forall_bounds(parser: Parser, state: OpState, rank: int) -> list[int]:
    lower, upper, step = _STATIC_BOUNDS
    if parser.accept("in"):
        state.attributes[lower] = i64_array([0] * rank)
        state.attributes[step] = i64_array([1] * rank)
        return [0, _parse_mixed_bounds(parser, state, upper), 0]
    parser.expect("=")
    sizes = [_parse_mixed_bounds(parser, state, lower)]
    parser.expect_keyword("to")
    sizes.append(_parse_mixed_bounds(parser, state, upper))
    parser.expect_keyword("step")
    return [*sizes, _parse_mixed_bounds(parser, state, step)]


# forall ::= `(` ssa-ids `)` (`in` mixed-list | `=` mixed-list `to` mixed-list `step` mixed-list)
#            (`shared_outs` assignment-list (`->` types)?)? region attribute-dict?
@FORALL.parser
def _parse_forall(parser: Parser, state: OpState) -> None:
    arguments = _parse_induction_variables(parser)
    sizes = _parse_forall_bounds(parser, state, len(arguments))
    start = parser.start
    if parser.accept("shared_outs"):
        shared, outputs = parser.assignments()
        state.result_types = parser.optional_arrow_types()
        state.operands += parser.resolve_each(outputs, state.result_types, start)
        arguments += _typed(shared, state.result_types)
    terminator = _parse_body(parser, state, arguments).entry.last
    if terminator is not None and terminator.definition is FORALL_IN_PARALLEL:
        for region in terminator.regions:
            if region.is_empty:
                region.add_block()
    state.set_segments([*sizes, len(state.result_types)])
    parser.optional_attribute_dict(state)


@FORALL.printer
def _print_forall(printer: Printer, op: Operation) -> None:
    lower, upper, steps = [mixed_values(op, group, static) for group, static in FORALL_LISTS]
    arguments = op.body.arguments
    printer.write(" (")
    printer.values(arguments[: len(upper)])
    if all(constant_folded(entry) == 0 for entry in lower) and all(constant_folded(entry) == 1 for entry in steps):
        printer.write(f") in ({spell_mixed(upper)})")
    else:
        printer.write(f") = ({spell_mixed(lower)}) to ({spell_mixed(upper)}) step ({spell_mixed(steps)})")
    _print_assignments(printer, " shared_outs", arguments[len(upper) :], op.group("outputs"))
    _print_result_types(printer, op)
    printer.write(" ")
    printer.region(op.regions[0], entry_arguments=False, terminator=bool(op.results))
    printer.optional_attribute_dict(op, _STATIC_BOUNDS)


# in-parallel ::= region attribute-dict?
@FORALL_IN_PARALLEL.parser
def _parse_in_parallel(parser: Parser, state: OpState) -> None:
    region = state.add_region(parser.region())
    if region.is_empty:
        region.add_block()
    parser.optional_attribute_dict(state)


@FORALL_IN_PARALLEL.printer
def _print_in_parallel(printer: Printer, op: Operation) -> None:
    printer.write(" ")
    printer.region(op.regions[0], entry_arguments=False, terminator=False)
    printer.optional_attribute_dict(op)
