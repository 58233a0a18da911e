"""`vector.contract`: sums of products, over an iteration space that three maps project onto the operands."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.vector.dialect import ADD, DIALECT, KIND, RANKED_VECTOR, can_combine, shape_of, vector_type
from pyasyncopt.ir.affine_expr import DIM
from pyasyncopt.ir.attributes import AffineMapAttr, ArrayAttr, DictionaryAttr, StringAttr
from pyasyncopt.ir.constraints import ANY_TYPE, ARRAY_ATTR, DICTIONARY_ATTR, array_attr_of
from pyasyncopt.ir.diagnostics import error_at
from pyasyncopt.ir.enums import DialectEnum
from pyasyncopt.ir.interned import Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import holds
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import I1, IntegerType, is_signless
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.properties import drop_misfits
from pyasyncopt.syntax.state import OpState

ITERATOR_TYPE: Final = DialectEnum(
    DIALECT,
    "iterator_type",
    {"parallel": 0, "reduction": 1},
    summary="Iterator type",
    enum_name="::mlir::vector::IteratorType",
    attribute_name="Vector_IteratorTypeEnum",
    in_brackets=True,
)


def _same_element(first: str, second: str, op: Operation) -> bool:
    return element_type(op.value(first).type) is element_type(op.value(second).type)


CONTRACT: Final = DIALECT.op(
    "contract",
    summary="Multiplies two vectors and combines the products along the dimensions that they share.",
    operands={"lhs": RANKED_VECTOR, "rhs": RANKED_VECTOR, "acc": ANY_TYPE},
    results={"result": ANY_TYPE},
    properties={
        "indexing_maps": ARRAY_ATTR,
        "iterator_types": array_attr_of(ITERATOR_TYPE.constraint, "Iterator type should be an enum."),
        "kind": KIND.constraint.defaulting_to(ADD),
    },
    traits=PURE,
    rules=[
        holds("lhs and rhs have same element type", lambda op: _same_element("lhs", "rhs", op)),
        holds("third operand acc and result have same element type", lambda op: _same_element("acc", "result", op)),
    ],
)


def operand_loops(op: Operation) -> list[list[int]]:
    """For each of the three operands, the loop that each of its dimensions follows."""
    maps = op.attribute("indexing_maps", ArrayAttr).values
    return [[result.value for result in map.value.results] for map in maps if isinstance(map, AffineMapAttr)]


def reducing_loops(op: Operation) -> list[int]:
    iterators = op.attribute("iterator_types", ArrayAttr).values
    return [loop for loop, iterator in enumerate(iterators) if iterator is ITERATOR_TYPE.get("reduction")]


def sums_first(op: Operation) -> bool:
    """Whether LLVM's lowering sums the products from zero and adds the accumulator last, as it does for matrices."""
    lhs, rhs, result = operand_loops(op)
    return op.attributes["kind"] is ADD and reducing_loops(op) == [len(result)] and set(lhs) != set(rhs)


def _extents(op: Operation) -> dict[int, tuple[int, bool]]:
    """The size of each loop that a factor follows, and whether it is scalable."""
    extents: dict[int, tuple[int, bool]] = {}
    for factor, loops in zip(op.operands[:2], operand_loops(op), strict=False):
        type = vector_type(factor)
        for axis, loop in enumerate(loops):
            extents.setdefault(loop, (type.shape[axis], type.scalable[axis]))
    return extents


def iteration_mask_type(op: Operation) -> VectorType:
    """A mask with an element for each product."""
    extents = [extent for _, extent in sorted(_extents(op).items())]
    return VectorType.get([size for size, _ in extents], I1, [scalable for _, scalable in extents])


# contract ::= dictionary ssa-use `,` ssa-use `,` ssa-use attribute-dict? `:` type `,` type `into` type
@CONTRACT.parser
def parse_contract(parser: Parser, state: OpState) -> None:
    start = parser.start
    leading = parser.attribute()
    if not isinstance(leading, DictionaryAttr) or not DICTIONARY_ATTR.accepts(leading):
        raise parser.custom_error("invalid kind of attribute specified", start)
    operands = [parser.operand()]
    for _ in range(2):
        parser.expect(",")
        operands.append(parser.operand())
    masks = parser.operands() if parser.accept(",") else []
    parser.optional_attribute_dict(state)
    types = parser.colon_types()
    parser.expect_keyword("into")
    state.result_types = [parser.type()]
    state.operands = parser.resolve_each(operands, [*types[:2], *state.result_types], state.offset)
    state.attributes.update(leading.entries)
    iterators = state.attributes.get("iterator_types")
    if not isinstance(iterators, ArrayAttr):
        raise parser.custom_error('expected "iterator_types" array attribute', start)
    state.attributes["iterator_types"] = ArrayAttr.get([_iterator(parser, name, start) for name in iterators.values])
    if not KIND.constraint.accepts(state.attributes.get("kind", ADD)):
        raise error_at(
            state.location,
            f"'{CONTRACT.name}' op expected 'kind' attribute of type CombiningKind (e.g. 'vector.kind<add>')",
        )
    drop_misfits(state)
    if len(masks) not in (0, 2):
        raise parser.custom_error("expected zero or exactly 2 vector mask operands", state.offset)
    for mask, factor in zip(masks, types, strict=False):  # for the verifier to refuse
        state.operands.append(parser.resolve(mask, VectorType.get(list(shape_of(factor)), I1)))


def _iterator(parser: Parser, name: Attribute, start: int) -> Attribute:
    keyword = name.value if isinstance(name, StringAttr) else str(name)
    if keyword not in ITERATOR_TYPE.cases:
        raise parser.custom_error(f"unexpected iterator_type ({keyword})", start)
    return ITERATOR_TYPE.get(keyword)


@CONTRACT.printer
def print_contract(printer: Printer, op: Operation) -> None:
    leading = {name: op.attributes[name] for name in CONTRACT.properties}
    iterators = op.attribute("iterator_types", ArrayAttr).values
    leading["iterator_types"] = ArrayAttr.get([StringAttr.get(ITERATOR_TYPE.keyword(kind)) for kind in iterators])
    printer.write(" ")
    printer.attribute(DictionaryAttr.get(leading))
    printer.write(" ")
    printer.values(op.operands)
    printer.optional_attribute_dict(op, list(leading))
    printer.write(" : ")
    printer.types(op.operand_types[:2])
    printer.write(" into ")
    printer.type(op.result.type)


@CONTRACT.verifier
def verify_contract(op: Operation) -> None:
    lhs, rhs = vector_type(op.operands[0]), vector_type(op.operands[1])
    if isinstance(lhs.element, IntegerType) and not is_signless(lhs.element):
        raise op.error("only supports signless integer types")
    loop_count = len(op.attribute("iterator_types", ArrayAttr).values)
    _verify_maps(op, loop_count)
    lhs_loops, rhs_loops, result_loops = operand_loops(op)
    shared = set(lhs_loops) & set(rhs_loops)
    contracted = shared & set(reducing_loops(op))
    if not contracted:
        raise op.error("expected at least one contracting dimension pair")
    for noun, loops in (("contracting", contracted), ("batch", shared - contracted)):
        if any(lhs.shape[lhs_loops.index(loop)] != rhs.shape[rhs_loops.index(loop)] for loop in loops):
            raise op.error(f"invalid {noun} dimension map")
    extents, acc, result = _extents(op), op.operands[2].type, op.result.type
    is_scalar = len(contracted) == len(extents)
    if isinstance(acc, VectorType) == is_scalar or isinstance(result, VectorType) == is_scalar:
        raise op.error("invalid accumulator/result vector shape")
    if isinstance(result, VectorType):
        if len(extents) != loop_count:
            raise op.error("expected all dimensions to be either a LHS or a RHS dimension")
        scalable = list(result.scalable) if result.rank == len(result_loops) else None
        wanted = VectorType.get([extents[loop][0] for loop in result_loops], result.element, scalable)
        if result is not wanted or acc is not wanted:
            raise op.error(f"invalid accumulator/result vector shape, expected: '{wanted}'")
    if not can_combine(op.attributes["kind"], element_type(result)):
        raise op.error("unsupported contraction type")
    if len(extents) != loop_count:
        raise op.error("invalid indexing maps are non-invertible")


def _verify_maps(op: Operation, loop_count: int) -> None:
    maps = op.attribute("indexing_maps", ArrayAttr).values
    if len(maps) != 3:
        raise op.error("expected an indexing map for each vector operand")
    for index, (map, operand) in enumerate(zip(maps, op.operands, strict=True)):
        rank = len(shape_of(operand.type))
        if not isinstance(map, AffineMapAttr):
            wanted = "be an affine map"
        elif map.value.symbol_count:
            wanted = "have no symbols"
        elif map.value.dim_count != loop_count:
            wanted = f"have {loop_count} number of inputs"
        elif len(map.value.results) != rank:
            wanted = f"have {rank} number of outputs"
        elif len({result for result in map.value.results if result.kind == DIM}) != rank:
            wanted = "be a projected permutation of its inputs"
        else:
            continue
        raise op.error(f"expected indexing map {index} to {wanted}")
