"""Ops that compute indices."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.affine.dialect import DIALECT, map_of, parse_inputs, print_inputs
from pyasyncopt.dialects.affine.scopes import scope_to_verify
from pyasyncopt.dialects.common.mixed_indices import mixed_values, parse_mixed, spell_mixed
from pyasyncopt.ir.attributes import DYNAMIC, FALSE, TRUE, UNIT, AffineMapAttr, DenseArrayAttr
from pyasyncopt.ir.constraints import AFFINE_MAP_ATTR, I64_ARRAY_ATTR, INDEX_TYPE, AttrConstraint
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import INDEX
from pyasyncopt.syntax.format import define_directive

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_MAP: Final = ["map"]
# The generic form shows it as `disjoint` or as `disjoint = false`.
_FLAG: Final = AttrConstraint("unit property", lambda flag: flag in (UNIT, TRUE, FALSE)).defaulting_to(FALSE)


def _map_op(mnemonic: str, summary: str) -> OpDef:
    definition = DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"mapOperands": Variadic(INDEX_TYPE)},
        properties={"map": AFFINE_MAP_ATTR},
        results={"result": INDEX_TYPE},
        traits=PURE,
    )
    definition.verifier(_verify_operand_count)
    definition.parser(_parse_map_op)
    definition.printer(_print_map_op)
    return definition


def _verify_operand_count(op: Operation) -> None:
    if len(op.operands) != map_of(op).input_count:
        raise op.error("operand count and affine map dimension and symbol count must match")


# map-op ::= affine-map-attribute inputs attribute-dict?
def _parse_map_op(parser: Parser, state: OpState) -> None:
    map = state.attributes["map"] = parser.constrained_attribute("map", AFFINE_MAP_ATTR)
    assert isinstance(map, AffineMapAttr)
    state.operands, dim_count = parse_inputs(parser)
    parser.optional_attribute_dict(state)
    state.result_types = [INDEX]
    if state.definition is APPLY:
        if dim_count != map.value.dim_count or len(state.operands) != map.value.input_count:
            raise parser.custom_error("dimension or symbol index mismatch", state.offset)
        state.result_types *= len(map.value.results)


def _print_map_op(printer: Printer, op: Operation) -> None:
    printer.write(" ")
    printer.attribute(op.attributes["map"])
    print_inputs(printer, op.operands, map_of(op).dim_count)
    printer.optional_attribute_dict(op, _MAP)


APPLY: Final = _map_op("apply", "The value of an affine expression")
MIN: Final = _map_op("min", "The least result of an affine map")
MAX: Final = _map_op("max", "The greatest result of an affine map")


@APPLY.verifier
def _verify_apply(op: Operation) -> None:
    map = map_of(op)
    if len(map.results) != 1:
        raise op.error("mapping must produce one value")
    for symbol in op.operands[map.dim_count :]:
        scope = scope_to_verify(op)
        if not scope.is_symbol(symbol) and scope.is_dimension(symbol):
            raise op.plain_error("dimensional operand cannot be used as a symbol")


@MIN.verifier
@MAX.verifier
def _verify_extreme(op: Operation) -> None:
    if not map_of(op).results:
        raise op.error("affine map expect at least one result")


def _print_basis(printer: Printer, op: Operation, values: list[Value], static: DenseArrayAttr) -> None:
    printer.write(f"({spell_mixed(mixed_values(op, 'dynamic_basis', 'static_basis'))})")


def _print_disjoint(printer: Printer, op: Operation, flag: Attribute) -> None:
    printer.write("" if flag is FALSE else "disjoint ")


define_directive("Disjoint", lambda parser, state: (UNIT if parser.accept("disjoint") else FALSE,), _print_disjoint)
define_directive("Basis", lambda parser, state: parse_mixed(parser, state, "("), _print_basis)

DELINEARIZE_INDEX: Final = DIALECT.op(
    "delinearize_index",
    summary="Splits an index into digits of a mixed basis",
    operands={"linear_index": INDEX_TYPE, "dynamic_basis": Variadic(INDEX_TYPE)},
    properties={"static_basis": I64_ARRAY_ATTR},
    results={"multi_index": Variadic(INDEX_TYPE)},
    traits=PURE,
    syntax="$linear_index `into` custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($multi_index)",
)

LINEARIZE_INDEX: Final = DIALECT.op(
    "linearize_index",
    summary="Joins digits of a mixed basis into one index",
    operands={"multi_index": Variadic(INDEX_TYPE), "dynamic_basis": Variadic(INDEX_TYPE)},
    properties={"static_basis": I64_ARRAY_ATTR, "disjoint": _FLAG},
    results={"linear_index": INDEX_TYPE},
    traits=PURE,
    syntax="custom<Disjoint>($disjoint) `` `[` $multi_index `]` `by` custom<Basis>($dynamic_basis, $static_basis)"
    " attr-dict `:` type($linear_index)",
)


def _verify_basis(op: Operation, index_count: int, complaint: str) -> None:
    """The size of the outermost index may be left out."""
    basis = op.integers("static_basis")
    if index_count - len(basis) not in (0, 1):
        raise op.error(complaint)
    if basis.count(DYNAMIC) != len(op.group("dynamic_basis")):
        raise op.error(
            "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry) "
            "-- this can only happen due to an incorrect fold/rewrite"
        )


@DELINEARIZE_INDEX.verifier
def _verify_delinearize(op: Operation) -> None:
    _verify_basis(op, len(op.results), "should return an index for each basis element and up to one extra index")
    if any(DYNAMIC < size <= 0 for size in op.integers("static_basis")):
        raise op.error("no basis element may be statically non-positive")


@LINEARIZE_INDEX.verifier
def _verify_linearize(op: Operation) -> None:
    count = len(op.group("multi_index"))
    _verify_basis(op, count, "should be passed a basis element for each index except possibly the first")
