"""The named ops that may be given maps of their own, to transpose or broadcast their operands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.linalg.bodies import function_of_inputs, has_body, multiply_add
from pyasyncopt.dialects.linalg.dialect import (
    BINARY_FUNCTIONS,
    CAST_PROPERTY,
    ELEMENTWISE_KIND,
    MAPS_ATTR,
    UNARY_FUNCTIONS,
)
from pyasyncopt.dialects.linalg.kinds import declare_contraction
from pyasyncopt.dialects.linalg.named import maps_from_letters, reductions_in
from pyasyncopt.dialects.linalg.structured import (
    Loops,
    maps_attr,
    maps_in,
    projected_loops,
    shape_of,
    structured_op,
)
from pyasyncopt.dialects.linalg.syntax import parse_named, parse_optional_maps, print_maps_unless, print_named
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.attributes import ArrayAttr
from pyasyncopt.ir.constraints import ANY_SHAPED, ONE_BLOCK
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.diagnostics import DiagnosticError
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import ShapedType

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState


def _matrix_product(mnemonic: str, summary: str, letters: str) -> OpDef:
    default = maps_from_letters(letters)

    def loops(op: Operation) -> Loops:
        return Loops(maps_in(op.attributes.get("indexing_maps", default)), reductions_in(letters))

    definition = structured_op(mnemonic, summary, loops, {"indexing_maps": MAPS_ATTR.optional(), **CAST_PROPERTY})

    # matrix-product ::= indexing-maps? named-op
    @definition.parser
    def parse(parser: Parser, state: OpState) -> None:
        maps = parse_optional_maps(parser, is_one_attribute=mnemonic == "matmul")
        if maps is not None:
            state.attributes["indexing_maps"] = maps
        parse_named(parser, state, 3, multiply_add)
        state.attributes.setdefault("indexing_maps", default)

    @definition.printer
    def print(printer: Printer, op: Operation) -> None:
        print_maps_unless(printer, op, default)
        print_named(printer, op)

    @definition.verifier
    def verify(op: Operation) -> None:
        check = _matmul_fault if mnemonic == "matmul" else _batch_fault
        fault = check(loops(op).maps, maps_in(default))
        if fault:
            raise op.error(fault)

    declare_contraction(definition)
    definition.custom_form_test(lambda op: has_body(op, multiply_add))
    return definition


def _matmul_fault(maps: list[AffineMap], defaults: list[AffineMap]) -> str:
    for map, default in zip(maps, defaults[:2], strict=False):
        if not set(map.results) <= set(default.results):
            return "Unexpected dim expression in map result."
        if len(map.results) < 2 and projected_loops(map) != [map.dim_count - 1]:
            return "Invalid broadcast requested, should be (d2)."
    return ""


_BATCH, _M, _N, _K = range(4)
_BROADCASTS: Final = ([[_K], [_BATCH, _K], [_M, _K]], [[_K], [_BATCH, _K], [_K, _N]])


def _batch_fault(maps: list[AffineMap], defaults: list[AffineMap]) -> str:
    if len(maps) != 3:
        return "Indexing_map attribute must have 3 affine maps."
    for map, default, broadcasts in zip(maps, defaults, _BROADCASTS, strict=False):
        if not set(map.results) <= set(default.results):
            return "Unexpected result dim expression (outside the set of default result dims)."
        loops = [index.value for index in map.results]
        if len(loops) > 3:
            return "no. of result dim expressions exceeds 3."
        if len(loops) < 3 and loops not in broadcasts:
            return "Invalid broadcast requested."
        if len(loops) == 3 and loops[0] != _BATCH:
            return "Invalid batch dimension expression."
    given, wanted = maps[2].results, defaults[2].results
    if len(given) != len(wanted):
        return f"expects {len(wanted)} dims, but got ({len(given)})."
    return "" if given == wanted else "Invalid output map result dimension."


MATMUL: Final = _matrix_product("matmul", "Adds a matrix product to its output", "mnk: mk kn mn")
BATCH_MATMUL: Final = _matrix_product("batch_matmul", "A batch of matrix products", "bmnk: bmk bkn bmn")
BATCH_REDUCE_MATMUL: Final = _matrix_product(
    "batch_reduce_matmul", "The sum of a batch of matrix products", "bmnk: bmk bkn mn"
)


def _contract_loops(op: Operation) -> Loops:
    maps = maps_in(op.attributes["indexing_maps"])
    kept = projected_loops(maps[-1]) or []
    return Loops(maps, [loop not in kept for loop in range(maps[-1].dim_count)])


CONTRACT: Final = structured_op(
    "contract",
    "Sums the products of two operands over the loops that the output lacks",
    _contract_loops,
    {"indexing_maps": MAPS_ATTR, **CAST_PROPERTY},
    results={"result_tensors": Variadic(ANY_SHAPED)},
    regions={"combiner": ONE_BLOCK},
)
declare_contraction(CONTRACT)
CONTRACT.custom_form_test(lambda op: has_body(op, multiply_add))


# contract ::= indexing-maps named-op
@CONTRACT.parser
def _parse_contract(parser: Parser, state: OpState) -> None:
    maps = parse_optional_maps(parser, is_one_attribute=True)
    if maps is None:
        raise parser.custom_error("expected 'indexing_maps' attribute")
    state.attributes["indexing_maps"] = maps
    parse_named(parser, state, 3, multiply_add)


@CONTRACT.printer
def _print_contract(printer: Printer, op: Operation) -> None:
    print_maps_unless(printer, op, None)
    print_named(printer, op)


@CONTRACT.verifier
def _verify_contract(op: Operation) -> None:
    maps = maps_in(op.attributes["indexing_maps"])
    used: list[list[int]] = []
    for map, type in zip(maps[:3], op.operand_types, strict=False):
        loops = projected_loops(map)
        if loops is None:
            raise op.plain_error("provided affine_map is not a projected permutation")
        if isinstance(type, ShapedType) and len(loops) != type.rank:
            raise op.plain_error("ranks of shaped operand and results of corresponding affine_map differ")
        if loops and not isinstance(type, ShapedType):
            raise op.plain_error("affine_map specifies shaped access while operand has non-shaped type")
        if map.dim_count != maps[0].dim_count:
            raise op.plain_error("iteration spaces of provided affine_maps differ")
        used.append(loops)
    read, written = [loop for loops in used[:2] for loop in loops], [loop for loops in used[2:] for loop in loops]
    reduced = [loop for loop in range(maps[0].dim_count if maps else 0) if loop not in written]
    for loop in reduced:
        if read.count(loop) < 2:
            fault = "is neither a contracting dim nor of parallel iteration type"
            raise op.plain_error(
                f"iteration space dim at index {loop} {fault if loop in read else 'not used to access any operand'}"
            )
    if not reduced:
        raise op.plain_error("'indexing_maps' do not specify a contracting dimension")


def _output_rank(operands: list[Value]) -> int:
    return len(shape_of(operands[-1])) if operands else 0


def _identity_maps(operands: list[Value]) -> ArrayAttr:
    return maps_attr([AffineMap.identity(_output_rank(operands))] * len(operands))


def _elementwise_loops(op: Operation) -> Loops:
    maps = op.attributes.get("indexing_maps") or ArrayAttr.get([])
    return Loops(maps_in(maps), [False] * _output_rank(op.operands))


ELEMENTWISE: Final = structured_op(
    "elementwise",
    "Applies the function `kind` elementwise",
    _elementwise_loops,
    {"kind": ELEMENTWISE_KIND.constraint, "indexing_maps": MAPS_ATTR.optional()},
)


def _operand_count(function: str) -> int:
    return 2 if function in UNARY_FUNCTIONS else 3 if function in BINARY_FUNCTIONS else 4


@ELEMENTWISE.custom_form_test
def _applies_its_kind(op: Operation) -> bool:
    function = ELEMENTWISE_KIND.keyword(op.attributes["kind"])
    return len(op.operands) == _operand_count(function) and has_body(op, function_of_inputs(function))


# elementwise ::= `kind` `=` attribute indexing-maps? named-op
@ELEMENTWISE.parser
def _parse_elementwise(parser: Parser, state: OpState) -> None:
    parser.expect_keyword("kind")
    parser.expect("=")
    try:
        kind = state.attributes["kind"] = parser.attribute()
    except DiagnosticError as error:
        raise parser.also(error, parser.custom_error("expected operation 'kind' attribute")) from None
    if not ELEMENTWISE_KIND.constraint.accepts(kind):
        raise parser.custom_error("expected ElementwiseKind attribute")
    maps = parse_optional_maps(parser, is_one_attribute=False)
    function = ELEMENTWISE_KIND.keyword(kind)
    try:
        parse_named(parser, state, _operand_count(function), function_of_inputs(function))
    except DiagnosticError as error:
        raise parser.also(error, parser.custom_error("unable to parse elemwise op")) from None
    if maps is None and not isinstance(state.operands[-1].type, ShapedType):
        raise parser.custom_error("return type needs to be shaped type")
    state.attributes["indexing_maps"] = maps or _identity_maps(state.operands)


@ELEMENTWISE.printer
def _print_elementwise(printer: Printer, op: Operation) -> None:
    printer.write(" kind=")
    printer.attribute(op.attributes["kind"])
    print_maps_unless(printer, op, _identity_maps(op.operands))
    print_named(printer, op)
