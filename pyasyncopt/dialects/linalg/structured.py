"""Structured ops. Each is a nest of loops, a map from the loops to each operand's indices, and a body on scalars."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from pyasyncopt.dialects.linalg.dialect import DIALECT, verify_destinations
from pyasyncopt.ir.affine import AffineMap
from pyasyncopt.ir.affine_expr import DIM, AffineExpr
from pyasyncopt.ir.attributes import DYNAMIC, AffineMapAttr, ArrayAttr
from pyasyncopt.ir.constraints import (
    ANY_RANKED_TENSOR,
    ANY_REGION,
    ANY_SHAPED,
    ANY_TYPE,
    I64_ATTR,
    INDEX_TYPE,
    AttrConstraint,
    RegionConstraint,
    TypeConstraint,
    integer_where,
)
from pyasyncopt.ir.declarations import READ, WRITE, Arity, Effect, Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType, TensorType, is_memref, is_tensor
from pyasyncopt.ir.traits import PURE, RECURSIVE_EFFECTS, RETURN_LIKE, TERMINATOR

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState


class Loops(NamedTuple):
    maps: list[AffineMap]  # one for each operand
    reduces: list[bool]  # for each loop, outermost first, whether it is a reduction

    def bounds(self) -> list[tuple[int, int]]:
        """For each loop, the first operand and dimension whose size is its trip count. A valid op has them all."""
        found: dict[int, tuple[int, int]] = {}
        for operand, map in enumerate(self.maps):
            for dim, index in enumerate(map.results):
                if index.kind == DIM:
                    found.setdefault(index.value, (operand, dim))
        return [found[loop] for loop in sorted(found)]


STRUCTURED: Final[dict[OpDef, Callable[[Operation], Loops]]] = {}


def loops_of(op: Operation) -> Loops:
    return STRUCTURED[op.definition](op)


def inputs_of(op: Operation) -> list[Value]:
    return op.values_of(op.definition.operands[0])


def outputs_of(op: Operation) -> list[Value]:
    return op.values_of(op.definition.operands[1])


def shape_of(value: Value) -> tuple[int, ...]:
    """An operand that is not indexed, be it a vector, has none."""
    return value.type.shape if isinstance(value.type, (MemRefType, TensorType)) else ()


def scalar_type(type: Type) -> Type:
    """What stands for an operand in the body."""
    return type.element if isinstance(type, (MemRefType, TensorType)) else type


def is_on_memrefs(op: Operation) -> bool:
    return any(is_memref(operand.type) for operand in op.operands)


def projection(loop_count: int, loops: Sequence[int]) -> AffineMap:
    return AffineMap.get(loop_count, 0, tuple([AffineExpr.dim(loop) for loop in loops]))


def projected_loops(map: AffineMap) -> list[int] | None:
    """The loops that are the map's results, if each is another."""
    loops = [index.value for index in map.results if index.kind == DIM]
    return loops if len(set(loops)) == len(map.results) and not map.symbol_count else None


def maps_in(attribute: Attribute) -> list[AffineMap]:
    assert isinstance(attribute, ArrayAttr)
    return [entry.value for entry in attribute.values if isinstance(entry, AffineMapAttr)]


def maps_attr(maps: Sequence[AffineMap]) -> ArrayAttr:
    return ArrayAttr.get([AffineMapAttr.get(map) for map in maps])


def structured_op(
    mnemonic: str,
    summary: str,
    loops: Callable[[Operation], Loops],
    properties: dict[str, AttrConstraint],
    *,
    operands: dict[str, TypeConstraint | Arity] | None = None,
    results: dict[str, TypeConstraint | Arity] | None = None,
    regions: dict[str, RegionConstraint] | None = None,
    traits: int = 0,
) -> OpDef:
    """Its operands are two groups, the inputs and the outputs."""
    operands = operands or {"inputs": Variadic(ANY_TYPE), "outputs": Variadic(ANY_SHAPED)}
    inputs, outputs = operands
    definition = DIALECT.op(
        mnemonic,
        summary=summary,
        operands=operands,
        properties=properties,
        results=results or {"result_tensors": Variadic(ANY_RANKED_TENSOR)},
        regions=regions or {"region": ANY_REGION},
        traits=RECURSIVE_EFFECTS | traits,
        effects=[Effect(kind, group, memrefs_only=True) for kind, group in ((READ, inputs), (WRITE, outputs))],
        implicit_terminator="linalg.yield",
    )
    definition.region_checks += [verify_destinations, _verify_structure]
    STRUCTURED[definition] = loops
    return definition


def _verify_structure(op: Operation) -> None:
    if op.operands and is_on_memrefs(op) == any(is_tensor(operand.type) for operand in op.operands):
        raise op.error("expected to have pure tensor or buffer semantics")
    loops = loops_of(op)
    _verify_maps(op, loops)
    for index, map in enumerate(loops.maps):
        if map.dim_count != len(loops.reduces):
            raise op.error(
                f"expected indexing_map #{index} to have {len(loops.reduces)} dim(s) to match the number of loops"
            )
    if op.regions[0].is_empty:
        raise op.error("expects to have 1 region with 1 block")
    if len(op.body.arguments) != len(op.operands):
        raise op.error(
            "expected as many non-induction variable region arguments as the number of input/output operands"
        )
    for argument in op.body.arguments:
        wanted = scalar_type(op.operands[argument.index].type)
        if argument.type is not wanted:
            raise op.error(
                f"expected type of bb argument #{argument.index} ('{argument.type}') to match element or self type of "
                f"the corresponding operand ('{wanted}')"
            )


def _verify_maps(op: Operation, loops: Loops) -> None:
    maps, shapes = loops.maps, [shape_of(operand) for operand in op.operands]
    if len(maps) != len(shapes):
        raise op.error(
            f"expected the number of indexing_map ({len(maps)}) to be equal to the number of input/output operands "
            f"({len(shapes)})"
        )
    for index, map in enumerate(maps):
        if map.symbol_count:
            raise op.error(f"unexpected symbols in indexing_map #{index}")
        if len(map.results) != len(shapes[index]):
            raise op.error(
                f"expected operand #{index} rank ({len(shapes[index])}) to match the result rank of indexing_map "
                f"({len(map.results)})"
            )
    bounds, loop_count = loops.bounds(), max([map.dim_count for map in maps], default=0)
    if len(bounds) != loop_count:
        results = tuple([index for map in maps for index in map.results])
        joined = AffineMap.get(loop_count, 0, results)
        raise op.error(f"invalid indexing maps are non-invertible: ({joined})")
    counts = [shapes[operand][dim] for operand, dim in bounds]
    if DYNAMIC not in counts:
        fault = shape_fault(maps, shapes, counts)
        if fault:
            raise op.error(fault)


def shape_fault(maps: list[AffineMap], shapes: Sequence[Sequence[int]], counts: list[int]) -> str:
    """How the indices in the first or the last iteration do not fit the operands' shapes, or ""."""
    corners = [0] * len(counts), [count - 1 for count in counts]
    for operand, map in enumerate(maps):
        for dim, size in enumerate(shapes[operand]):
            index = map.results[dim]
            if size in (DYNAMIC, 0):
                continue
            try:
                least, most = sorted([index.evaluate(corner, []) for corner in corners])
            except ZeroDivisionError:
                return f"division by zero at expression #{dim} in {map}"
            if least < 0:
                return f"unexpected result less than 0 at expression #{dim} in {map}"
            if most + 1 != size if index.kind == DIM else most >= size:
                bound = "" if index.kind == DIM else "greater than or equal to "
                return (
                    f"inferred input/output operand #{operand} has shape's dimension #{dim} to be {bound}{most + 1}, "
                    f"but found {size}"
                )
    return ""


YIELD: Final = DIALECT.op(
    "yield",
    summary="Gives the element that the body computed for each output",
    operands={"values": Variadic(ANY_TYPE)},
    traits=PURE | RETURN_LIKE | TERMINATOR,
)


# yield ::= ssa-use,* attribute-dict? (`:` type,+)?
@YIELD.parser
def _parse_yield(parser: Parser, state: OpState) -> None:
    start = parser.start
    operands = parser.operands()
    parser.optional_attribute_dict(state)
    state.operands = parser.resolve_each(operands, parser.colon_types() if operands else [], start)


@YIELD.printer
def _print_yield(printer: Printer, op: Operation) -> None:
    printer.write(" " if op.operands else "")
    printer.values(op.operands)
    printer.optional_attribute_dict(op)
    printer.write(" : " if op.operands else "")
    printer.types(op.operand_types)


def _structured_parent(op: Operation) -> Operation:
    parent = op.parent_op
    if parent is None or parent.definition not in STRUCTURED:
        raise op.error("expected parent op with LinalgOp interface")
    return parent


@YIELD.verifier
def _verify_yield(op: Operation) -> None:
    if op.parent_op is not None and len(op.parent_op.regions) != 1:
        raise op.error("expected single non-empty parent region")
    outputs = outputs_of(_structured_parent(op))
    if len(op.operands) != len(outputs):
        raise op.error(
            f"expected number of yield values ({len(op.operands)}) to match the number of inits / outs operands of the "
            f"enclosing LinalgOp ({len(outputs)})"
        )
    for index, output in enumerate(outputs):
        given, wanted = op.operands[index].type, scalar_type(output.type)
        if given is not wanted:
            raise op.error(
                f"type of yield operand {index + 1} ('{given}') doesn't match the element type of the enclosing "
                f"linalg.generic op ('{wanted}')"
            )


INDEX: Final = DIALECT.op(
    "index",
    summary="The current index of one loop of the op around it",
    properties={"dim": integer_where(I64_ATTR, "whose minimum value is 0", lambda value: value >= 0)},
    results={"result": INDEX_TYPE},
    traits=PURE,
    syntax="$dim attr-dict `:` type($result)",
)


@INDEX.verifier
def _verify_index(op: Operation) -> None:
    count = len(loops_of(_structured_parent(op)).reduces)
    if op.integer("dim") >= count:
        raise op.error(
            f"expected dim ({op.integer('dim')}) to be lower than the number of loops ({count}) of the enclosing "
            "LinalgOp"
        )
