"""The nest of parallel loops.

One map holds all the lower bounds and one all the upper bounds. Their results come in groups, one for each loop, and
the greatest or the least of a group is its bound.
"""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Final, final

from pyasyncopt.dialects.affine.control import BOUNDS, YIELD, parse_body, print_body
from pyasyncopt.dialects.affine.dialect import DIALECT, InlineInputs, map_of, spell_inline
from pyasyncopt.dialects.affine.scopes import verify_inputs
from pyasyncopt.dialects.memref import ATOMIC_RMW_KIND
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import CONSTANT, AffineExpr
from pyasyncopt.ir.attributes import AffineMapAttr, ArrayAttr, IntegerAttr, StringAttr
from pyasyncopt.ir.constraints import (
    AFFINE_MAP_ATTR,
    ANY_TYPE,
    I64_ATTR,
    INDEX_TYPE,
    ONE_BLOCK,
    AttrConstraint,
    array_attr_of,
)
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.elements import DenseElementsAttr
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import TensorType
from pyasyncopt.ir.traits import ALLOCATION_SCOPE, LOOP, RECURSIVE_EFFECTS
from pyasyncopt.ir.types import I32, I64, INDEX, NONE, SIGNED, UNSIGNED, FloatType, IntegerType

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_GROUP_SIZES: Final = AttrConstraint(
    "32-bit signless integer elements attribute",
    lambda found: isinstance(found, DenseElementsAttr) and isinstance(found.type.element, IntegerType),
    lambda found: isinstance(found, DenseElementsAttr) and found.type.element is I32,
)
_SIGNEDNESS: Final = {"maxs": SIGNED, "mins": SIGNED, "maxu": UNSIGNED, "minu": UNSIGNED}

PARALLEL: Final = DIALECT.op(
    "parallel",
    summary="A nest of loops whose iterations are independent",
    operands={"mapOperands": Variadic(INDEX_TYPE)},
    properties={
        "reductions": array_attr_of(ATOMIC_RMW_KIND.constraint, "Reduction ops"),
        "lowerBoundsMap": AFFINE_MAP_ATTR,
        "lowerBoundsGroups": _GROUP_SIZES,
        "upperBoundsMap": AFFINE_MAP_ATTR,
        "upperBoundsGroups": _GROUP_SIZES,
        "steps": array_attr_of(I64_ATTR, "64-bit integer array attribute"),
    },
    results={"results": Variadic(ANY_TYPE)},
    regions={"region": ONE_BLOCK},
    traits=LOOP | ALLOCATION_SCOPE | RECURSIVE_EFFECTS,
    implicit_terminator=YIELD.name,
)


def parallel_bounds(op: Operation, side: str) -> tuple[AffineMap, list[Value]]:
    """`side` is one of `BOUNDS`."""
    split = map_of(op, "lowerBoundsMap").input_count
    return map_of(op, f"{side}BoundsMap"), op.operands[:split] if side == "lower" else op.operands[split:]


def group_sizes(op: Operation, side: str) -> list[int]:
    sizes = op.attribute(f"{side}BoundsGroups", DenseElementsAttr)
    return list(sizes.values) * (sizes.type.element_count if sizes.is_splat else 1)


def parallel_steps(op: Operation) -> list[int]:
    return [step.value for step in op.attribute("steps", ArrayAttr).values if isinstance(step, IntegerAttr)]


def reductions(op: Operation) -> list[str]:
    return [ATOMIC_RMW_KIND.keyword(kind) for kind in op.attribute("reductions", ArrayAttr).values]


@PARALLEL.verifier
def _verify_parallel(op: Operation) -> None:
    _verify_loop_count(op)
    for side in BOUNDS:
        sizes = group_sizes(op, side)
        if min(sizes, default=1) < 1:
            raise op.error(f"expected {side} bound map to have at least one result")
        if sum(sizes) != len(map_of(op, f"{side}BoundsMap").results):
            raise op.error(f"expected {side} bounds map to have {sum(sizes)} results")
    if len(reductions(op)) != len(op.results):
        raise op.error("a reduction must be specified for each output")
    if not all(map(_can_reduce, reductions(op), op.result_types)):
        raise op.error("result type cannot match reduction attribute")
    for side in BOUNDS:
        bounds, inputs = parallel_bounds(op, side)
        verify_inputs(op, inputs, bounds.dim_count)
        if len(inputs) < bounds.input_count:
            raise op.error("too few operands")


def _verify_loop_count(op: Operation) -> None:
    lower, upper = [op.attribute(f"{side}BoundsGroups", DenseElementsAttr).type.element_count for side in BOUNDS]
    arguments, steps = len(op.body.arguments), len(parallel_steps(op))
    if not arguments == lower == upper == steps:
        raise op.error(
            f"the number of region arguments ({arguments}) and the number of map groups for lower ({lower}) "
            f"and upper bound ({upper}), and the number of steps ({steps}) must all match"
        )


def _can_reduce(kind: str, type: Type) -> bool:
    if kind in ("maxnumf", "minnumf", "xori"):  # mlir-opt takes these for no type
        return False
    if kind in _SIGNEDNESS:
        return isinstance(type, IntegerType) and type.signedness == _SIGNEDNESS[kind]
    return kind == "assign" or isinstance(type, FloatType if kind.endswith("f") else IntegerType)


# parallel ::= `(` ssa-ids `)` `=` bounds `to` bounds (`step` `(` integers `)`)? (`reduce` `(` strings `)`)?
#              (`->` types)? region attribute-dict?
@PARALLEL.parser
def _parse_parallel(parser: Parser, state: OpState) -> None:
    induction_variables = parser.arguments("(")
    for variable in induction_variables:
        variable.type = INDEX
    parser.expect("=")
    _parse_bounds(parser, state, "lower", "max")
    parser.expect_keyword("to")
    _parse_bounds(parser, state, "upper", "min")
    steps = _parse_steps(parser, state) if parser.accept("step") else [1] * len(induction_variables)
    state.attributes["steps"] = ArrayAttr.get([IntegerAttr.get(I64, step) for step in steps])
    reductions: list[Attribute] = []
    if parser.accept("reduce"):
        parser.expect("(")
        reductions = parser.separated(lambda: _parse_reduction(parser))
        parser.expect(")")
    state.attributes["reductions"] = ArrayAttr.get(reductions)
    state.result_types = parser.optional_arrow_types()
    parse_body(parser, state, induction_variables)
    parser.optional_attribute_dict(state)


@final
class _Group:
    """The expressions of one bound, over the group's own dimensions and symbols."""

    # group ::= affine-expr | (`max` | `min`) `(` affine-exprs `)`
    def __init__(self, parser: Parser, keyword: str) -> None:
        self.inputs = InlineInputs(parser)
        if parser.accept(keyword):
            self.results = list(parser.affine_map_of_ssa_ids(self.inputs.read, "(").results)
        else:
            self.results = [parser.affine_expr_of_ssa_ids(self.inputs.read)]


# bounds ::= `(` (group (`,` group)*)? `)`
def _parse_bounds(parser: Parser, state: OpState, side: str, keyword: str) -> None:
    groups = parser.delimited("(", lambda: _Group(parser, keyword))
    dims: dict[Value, int] = {}
    symbols: dict[Value, int] = {}
    results: list[AffineExpr] = []
    for group in groups:
        inputs, split = group.inputs.resolve(), len(group.inputs.dims)
        own_dims = [AffineExpr.dim(dims.setdefault(value, len(dims))) for value in inputs[:split]]
        own_symbols = [AffineExpr.symbol(symbols.setdefault(value, len(symbols))) for value in inputs[split:]]
        results += [result.replace(own_dims, own_symbols) for result in group.results]
    state.operands += [*dims, *symbols]
    state.attributes[f"{side}BoundsMap"] = AffineMapAttr.get(AffineMap.get(len(dims), len(symbols), tuple(results)))
    sizes = [len(group.results) for group in groups]
    state.attributes[f"{side}BoundsGroups"] = DenseElementsAttr.get(TensorType.get([len(sizes)], I32), sizes)


def _parse_steps(parser: Parser, state: OpState) -> list[int]:
    steps = parser.affine_map_of_ssa_ids(InlineInputs(parser).read, "(").results
    if any(step.kind != CONSTANT for step in steps):
        raise parser.custom_error("steps must be constant integers", state.offset)
    return [step.value for step in steps]


def _parse_reduction(parser: Parser) -> Attribute:
    start = parser.start
    name = parser.attribute(NONE)
    if not isinstance(name, StringAttr):
        raise parser.custom_error("invalid kind of attribute specified", start)
    kinds = ATOMIC_RMW_KIND.attributes
    keyword = name.value if name.value in kinds else parser.renamed_keyword(name.value, kinds)
    if keyword is None:
        raise parser.custom_error(f"invalid reduction value: {name}", start)
    return ATOMIC_RMW_KIND.get(keyword)


@PARALLEL.printer
def _print_parallel(printer: Printer, op: Operation) -> None:
    printer.write(" (")
    printer.values(op.body.arguments)
    printer.write(f") = ({_spell_bounds(op, 'lower', 'max')}) to ({_spell_bounds(op, 'upper', 'min')})")
    if any(step != 1 for step in parallel_steps(op)):
        printer.write(f" step ({', '.join(map(str, parallel_steps(op)))})")
    if op.results:
        printer.write(" reduce (" + ", ".join([f'"{kind}"' for kind in reductions(op)]) + ") -> (")
        printer.types(op.result_types)
        printer.write(")")
    print_body(printer, op)
    printer.optional_attribute_dict(op, list(PARALLEL.properties))


def _spell_bounds(op: Operation, side: str, keyword: str) -> str:
    results = iter(spell_inline(*parallel_bounds(op, side)))
    groups = [list(islice(results, size)) for size in group_sizes(op, side)]
    return ", ".join([group[0] if len(group) == 1 else f"{keyword}({', '.join(group)})" for group in groups])
