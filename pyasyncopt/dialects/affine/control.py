"""The sequential loop, the conditional, and the terminator of all affine regions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.affine.dialect import DIALECT, map_of, parse_inputs, print_inputs
from pyasyncopt.dialects.affine.scopes import verify_inputs
from pyasyncopt.dialects.common.loops import verify_carried_values
from pyasyncopt.interfaces.region_flow import ONE_REGION_RUNS, PARENT, Route, declare_flow
from pyasyncopt.ir.affine import AffineMap, IntegerSet
from pyasyncopt.ir.affine_expr import AffineExpr
from pyasyncopt.ir.attributes import AffineMapAttr, IntegerAttr, IntegerSetAttr
from pyasyncopt.ir.constraints import (
    AFFINE_MAP_ATTR,
    ANY_REGION,
    ANY_TYPE,
    INDEX_ATTR,
    INDEX_TYPE,
    INTEGER_SET_ATTR,
    ONE_BLOCK,
)
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.operation import Operation, Region, Value
from pyasyncopt.ir.traits import (
    ALLOCATION_SCOPE,
    LOOP,
    NO_REGION_ARGUMENTS,
    PURE,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    TERMINATOR,
)
from pyasyncopt.ir.types import INDEX
from pyasyncopt.syntax.lexer import VALUE_NAME

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import Argument, OpState

BOUNDS: Final = ("lower", "upper")
_LONE_SYMBOL: Final = AffineMap.get(0, 1, (AffineExpr.symbol(0),))

YIELD: Final = DIALECT.op(
    "yield",
    summary="Ends the region of an affine op, and gives its values",
    operands={"operands": Variadic(ANY_TYPE)},
    traits=PURE | TERMINATOR | RETURN_LIKE,
    syntax="attr-dict ($operands^ `:` type($operands))?",
)


@YIELD.verifier
def _verify_yield(op: Operation) -> None:
    parent = op.parent_op
    if parent is None or parent.definition.implicit_terminator != op.name:
        raise op.error("only terminates affine.if/for/parallel regions")
    if len(op.operands) != len(parent.results):
        raise op.error("parent of yield must have same number of results as the yield operands")
    if op.operands and op.operand_types != parent.result_types:
        raise op.error("types mismatch between yield op and its parent")


def parse_body(parser: Parser, state: OpState, arguments: list[Argument] | None = None) -> None:
    parser.ensure_terminator(state.add_region(parser.region(arguments)), state)


def print_body(printer: Printer, op: Operation, number: int = 0) -> None:
    printer.write(" ")
    printer.region(op.regions[number], entry_arguments=False, terminator=bool(op.results))


def _parse_inputs_of(parser: Parser, state: OpState, function: AffineMap | IntegerSet) -> list[Value]:
    inputs, dim_count = parse_inputs(parser)
    noun = "affine map" if isinstance(function, AffineMap) else "integer set"
    if dim_count != function.dim_count:
        raise parser.custom_error(f"dim operand count and {noun} dim count must match", state.offset)
    if len(inputs) != function.input_count:
        raise parser.custom_error(f"symbol operand count and {noun} symbol count must match", state.offset)
    return inputs


FOR: Final = DIALECT.op(
    "for",
    summary="A loop with affine bounds and a constant step",
    operands={
        "lowerBoundOperands": Variadic(INDEX_TYPE),
        "upperBoundOperands": Variadic(INDEX_TYPE),
        "inits": Variadic(ANY_TYPE),
    },
    properties={"lowerBoundMap": AFFINE_MAP_ATTR, "upperBoundMap": AFFINE_MAP_ATTR, "step": INDEX_ATTR},
    results={"results": Variadic(ANY_TYPE)},
    regions={"region": ONE_BLOCK},
    traits=LOOP | ALLOCATION_SCOPE | RECURSIVE_EFFECTS,
    implicit_terminator=YIELD.name,
)
_FOR_PROPERTIES: Final = list(FOR.properties)

declare_flow(
    FOR,
    [Route(PARENT, 0, "inits", skipped=1), Route(PARENT, PARENT, "inits"), Route(0, 0, skipped=1), Route(0, PARENT)],
    verified=False,
)


def loop_bound(loop: Operation, side: str) -> tuple[AffineMap, list[Value]]:
    """`side` is one of `BOUNDS`."""
    return map_of(loop, f"{side}BoundMap"), loop.group(f"{side}BoundOperands")


@FOR.region_verifier
def _verify_for(op: Operation) -> None:
    arguments = op.body.arguments
    verify_carried_values(op, op.group("inits"), arguments[1:], op.body.terminator.operands)
    if not arguments or arguments[0].type is not INDEX:
        raise op.error("expected body to have a single index argument for the induction variable")
    for side in BOUNDS:
        map, inputs = loop_bound(op, side)
        verify_inputs(op, inputs, map.dim_count)
    for side in BOUNDS:
        map, inputs = loop_bound(op, side)
        if not map.results:
            raise op.error(f"expected {side} bound map to have at least one result")
        if len(inputs) != map.input_count:
            raise op.error(f"{side} bound operand count and affine map dimension and symbol count must match")


# for ::= ssa-id `=` bound `to` bound (`step` integer)? (`iter_args` assignment-list `->` types)? region attribute-dict?
@FOR.parser
def _parse_for(parser: Parser, state: OpState) -> None:
    induction_variable = parser.argument()
    induction_variable.type = INDEX
    parser.expect("=")
    lower = _parse_bound(parser, state, "lower", "max")
    parser.expect_keyword("to", " between bounds")
    upper = _parse_bound(parser, state, "upper", "min")
    state.attributes["step"] = _parse_step(parser)
    carried, inits = _parse_carried(parser, state) if parser.accept("iter_args") else ([], [])
    state.operands = lower + upper + inits
    state.set_segments([len(lower), len(upper), len(inits)])
    parse_body(parser, state, [induction_variable, *carried])
    parser.optional_attribute_dict(state)


# bound ::= (`max` | `min`)? (ssa-use | integer | affine-map-attribute inputs)
def _parse_bound(parser: Parser, state: OpState, side: str, keyword: str) -> list[Value]:
    has_keyword = parser.accept(keyword)
    start = parser.start
    inputs: list[Value] = []
    if parser.kind == VALUE_NAME:
        operands = parser.operands()
        if len(operands) > 1:
            raise parser.custom_error("expected only one loop bound operand", state.offset)
        map, inputs = _LONE_SYMBOL, parser.resolve_all(operands, INDEX)
    else:
        bound = parser.attribute(INDEX)
        if isinstance(bound, IntegerAttr):
            map = AffineMap.constant(bound.value)
        elif isinstance(bound, AffineMapAttr):
            map, inputs = bound.value, _parse_inputs_of(parser, state, bound.value)
        else:
            raise parser.custom_error("expected valid affine map representation for loop bounds", state.offset)
    if len(map.results) > 1 and not has_keyword:
        complaint = f"{side} loop bound affine map with multiple results requires '{keyword}' prefix"
        raise parser.custom_error(complaint, start)
    state.attributes[f"{side}BoundMap"] = AffineMapAttr.get(map)
    return inputs


@FOR.custom_form_test
def _has_readable_step(op: Operation) -> bool:
    return op.integer("step") >= 0


def _parse_step(parser: Parser) -> IntegerAttr:
    if not parser.accept("step"):
        return IntegerAttr.get(INDEX, 1)
    start = parser.start
    step = parser.attribute(INDEX)
    if not isinstance(step, IntegerAttr):
        raise parser.custom_error("invalid kind of attribute specified", start)
    if step.value < 0:
        raise parser.custom_error("expected step to be representable as a positive signed integer", start)
    return step


def _parse_carried(parser: Parser, state: OpState) -> tuple[list[Argument], list[Value]]:
    arguments, operands = parser.assignments()
    parser.expect("->")
    state.result_types = parser.result_types()
    inits: list[Value] = []
    for argument, operand, type in zip(arguments, operands, state.result_types, strict=False):
        argument.type = type
        inits.append(parser.resolve(operand, type))
    if len(arguments) != len(state.result_types):
        raise parser.custom_error("mismatch between the number of loop-carried values and results", state.offset)
    return arguments, inits


@FOR.printer
def _print_for(printer: Printer, op: Operation) -> None:
    arguments = op.body.arguments
    printer.write(" ")
    printer.argument(arguments[0], with_type=False)
    printer.write(" = ")
    _print_bound(printer, op, "lower", "max ")
    printer.write(" to ")
    _print_bound(printer, op, "upper", "min ")
    if op.integer("step") != 1:
        printer.write(f" step {op.integer('step')}")
    if op.results:
        pairs = [f"{arguments[index + 1].label} = {init.label}" for index, init in enumerate(op.group("inits"))]
        printer.write(f" iter_args({', '.join(pairs)}) -> (")
        printer.types(op.result_types)
        printer.write(")")
    print_body(printer, op)
    printer.optional_attribute_dict(op, _FOR_PROPERTIES)


def _print_bound(printer: Printer, op: Operation, side: str, keyword: str) -> None:
    map, inputs = loop_bound(op, side)
    if map is _LONE_SYMBOL:
        printer.value(inputs[0])
    elif not inputs and map.single_constant is not None:
        printer.write(str(map.single_constant))
    else:
        printer.write(keyword if len(map.results) > 1 else "")
        printer.attribute(AffineMapAttr.get(map))
        print_inputs(printer, inputs, map.dim_count)


IF: Final = DIALECT.op(
    "if",
    summary="Runs one of two regions, by an integer set",
    operands={"inputs": Variadic(ANY_TYPE)},
    properties={"condition": INTEGER_SET_ATTR},
    results={"results": Variadic(ANY_TYPE)},
    regions={"thenRegion": ONE_BLOCK, "elseRegion": ANY_REGION},
    traits=NO_REGION_ARGUMENTS | RECURSIVE_EFFECTS,
    implicit_terminator=YIELD.name,
)

declare_flow(IF, ONE_REGION_RUNS, verified=False)


def condition_of(op: Operation) -> IntegerSet:
    return op.attribute("condition", IntegerSetAttr).value


@IF.verifier
def _verify_if(op: Operation) -> None:
    condition = condition_of(op)
    if len(op.operands) != condition.input_count:
        raise op.error("operand count and condition integer set dimension and symbol count must match")
    verify_inputs(op, op.operands, condition.dim_count)


@IF.region_verifier
def _verify_else(op: Operation) -> None:
    if op.results and op.regions[1].is_empty:
        raise op.error(
            "along control flow edge from parent to parent: region branch point has 0 operands, "
            f"but region successor needs {len(op.results)} inputs"
        ).note(op.location, "region branch point")


# if ::= integer-set-attribute inputs (`->` types)? region (`else` region)? attribute-dict?
@IF.parser
def _parse_if(parser: Parser, state: OpState) -> None:
    condition = state.attributes["condition"] = parser.constrained_attribute("condition", INTEGER_SET_ATTR)
    assert isinstance(condition, IntegerSetAttr)
    state.operands = _parse_inputs_of(parser, state, condition.value)
    state.result_types = parser.optional_arrow_types()
    parse_body(parser, state)
    if parser.accept("else"):
        parse_body(parser, state)
    else:
        state.add_region(Region())
    parser.optional_attribute_dict(state)


@IF.printer
def _print_if(printer: Printer, op: Operation) -> None:
    printer.write(" ")
    printer.attribute(op.attributes["condition"])
    print_inputs(printer, op.operands, condition_of(op).dim_count)
    printer.optional_arrow_types(op.result_types)
    print_body(printer, op)
    if not op.regions[1].is_empty:
        printer.write(" else")
        print_body(printer, op, 1)
    printer.optional_attribute_dict(op, ["condition"])
