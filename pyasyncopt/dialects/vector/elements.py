"""Ops that take a vector apart or put one together, by position."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.common.mixed_indices import Mixed, mixed_values
from pyasyncopt.dialects.vector.dialect import (
    DIALECT,
    FIXED_VECTOR,
    POISON_INDEX,
    keeps_element,
    part_type,
    vector_type,
)
from pyasyncopt.ir.attributes import DYNAMIC, DenseArrayAttr
from pyasyncopt.ir.constraints import (
    ANY_TYPE,
    ANY_VECTOR,
    I64_ARRAY_ATTR,
    I64_ATTR,
    INDEX_TYPE,
    VECTOR_KIND,
    TypeConstraint,
)
from pyasyncopt.ir.declarations import Rule, TypeLink, Variadic
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import all_types_match, holds, verify_result_types
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.traits import PURE
from pyasyncopt.ir.types import INDEX
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.state import OpState

_POSITION: Final = "custom<DynamicIndexList>($dynamic_position, $static_position)"
_MOST_ELEMENTS: Final = 1 << 20  # results of one `vector.to_elements`, which the text need not name

EXTRACT: Final = DIALECT.op(
    "extract",
    summary="The element or inner vector at a position.",
    operands={"source": ANY_VECTOR, "dynamic_position": Variadic(INDEX_TYPE)},
    results={"result": ANY_TYPE},
    properties={"static_position": I64_ARRAY_ATTR},
    traits=PURE,
    rules=[keeps_element("operand")],
    syntax=f"$source `` {_POSITION} attr-dict `:` type($result) `from` type($source)",
)

INSERT: Final = DIALECT.op(
    "insert",
    summary="A vector with the element or inner vector at a position replaced.",
    operands={"valueToStore": ANY_TYPE, "dest": ANY_VECTOR, "dynamic_position": Variadic(INDEX_TYPE)},
    results={"result": ANY_VECTOR},
    properties={"static_position": I64_ARRAY_ATTR},
    traits=PURE,
    rules=[keeps_element("source operand"), all_types_match("dest", "result")],
    syntax=f"$valueToStore `,` $dest {_POSITION} attr-dict `:` type($valueToStore) `into` type($dest)",
)


def position_of(op: Operation) -> list[Mixed]:
    """Of a `vector.extract` or `vector.insert`."""
    return mixed_values(op, "dynamic_position", "static_position")


def _is_rank_zero(type: Type) -> bool:
    return isinstance(type, VectorType) and type.rank == 0


def _verify_marks(op: Operation) -> None:
    if op.integers("static_position").count(DYNAMIC) != len(op.group("dynamic_position")):
        raise op.error(
            "mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position) "
            "-- this can only happen due to an incorrect fold/rewrite"
        )


def _verify_bounds(op: Operation, type: VectorType, noun: str) -> None:
    for axis, index in enumerate(op.integers("static_position")):
        if index != DYNAMIC and not POISON_INDEX <= index < type.shape[axis]:
            raise op.error(
                f"expected position attribute #{axis + 1} to be a non-negative integer smaller than the "
                f"corresponding {noun}"
            )


@EXTRACT.result_inference
def infer_extract(operands: list[Type], attributes: dict[str, Attribute]) -> list[Type]:
    source, position = operands[0], attributes["static_position"]
    assert isinstance(source, VectorType) and isinstance(position, DenseArrayAttr)
    return [part_type(source, len(position.values))]


@EXTRACT.verifier
def verify_extract(op: Operation) -> None:
    source, result = vector_type(op.operands[0]), op.result.type
    depth = len(op.integers("static_position"))
    if _is_rank_zero(result):
        raise op.plain_error("expected a scalar instead of a 0-d vector as the result type")
    _verify_marks(op)
    if depth > source.rank:
        raise op.error("expected position attribute of rank no greater than vector rank")
    _verify_bounds(op, source, "vector dimension or poison (-1)")
    inferred = part_type(source, depth)
    # One element may be given as a vector of one.
    if not (_holds_only(result, inferred) or _holds_only(inferred, result)):
        verify_result_types(op, [inferred])


def _holds_only(vector: Type, element: Type) -> bool:
    return isinstance(vector, VectorType) and vector.shape == (1,) and vector.element is element


@INSERT.verifier
def verify_insert(op: Operation) -> None:
    part, dest = op.operands[0].type, vector_type(op.operands[1])
    depth = len(op.integers("static_position"))
    if _is_rank_zero(part):
        raise op.plain_error("expected a scalar instead of a 0-d vector as the source operand")
    _verify_marks(op)
    if depth > dest.rank:
        raise op.error("expected position attribute of rank no greater than dest vector rank")
    if isinstance(part, VectorType) and part.rank + depth != dest.rank:
        raise op.error("expected position attribute rank + source rank to match dest vector rank")
    if not isinstance(part, VectorType) and depth != dest.rank:
        raise op.error("expected position attribute rank to match the dest vector rank")
    _verify_bounds(op, dest, "dest vector dimension")


def _one_for_each_element(vector: str, links: list[TypeLink]) -> Rule:
    def match(op: Operation) -> bool:
        type, elements = vector_type(op.value(vector)), op.group("elements")
        return len(elements) == type.element_count and all(element.type is type.element for element in elements)

    return holds(f"shaped type '{vector}' matches 'elements' element count and types", match, links)


FROM_ELEMENTS: Final = DIALECT.op(
    "from_elements",
    summary="A vector of the given scalars, in row-major order.",
    operands={"elements": Variadic(ANY_TYPE)},
    results={"dest": FIXED_VECTOR},
    traits=PURE,
    rules=[_one_for_each_element("dest", [TypeLink("dest", "elements", element_type)])],
    syntax="$elements attr-dict `:` type($dest)",
)

TO_ELEMENTS: Final = DIALECT.op(
    "to_elements",
    summary="All the scalars of a vector, in row-major order.",
    operands={"source": ANY_VECTOR},
    results={"elements": Variadic(ANY_TYPE)},
    traits=PURE,
    rules=[_one_for_each_element("source", [])],
    syntax="$source attr-dict `:` type($source)",
)


# from-elements ::= ssa-use,* attribute-dict? `:` vector-type
@FROM_ELEMENTS.parser
def parse_from_elements(parser: Parser, state: OpState) -> None:
    start = parser.start
    elements = parser.operands()
    parser.optional_attribute_dict(state)
    parser.expect(":")
    type = parser.constrained_type(FIXED_VECTOR)
    if not isinstance(type, VectorType) or not FIXED_VECTOR.accepts(type):
        raise parser.custom_error(f"'dest' must be {FIXED_VECTOR.summary}, but got '{type}'", state.offset)
    if len(elements) != type.element_count:
        counts = f"got {len(elements)} operands and {type.element_count} types"
        raise parser.custom_error(f"number of operands and types do not match: {counts}", start)
    state.operands = parser.resolve_all(elements, type.element)
    state.result_types = [type]


# to-elements ::= ssa-use attribute-dict? `:` vector-type
@TO_ELEMENTS.parser
def parse_to_elements(parser: Parser, state: OpState) -> None:
    source = parser.operand()
    parser.optional_attribute_dict(state)
    parser.expect(":")
    type = parser.constrained_type(ANY_VECTOR)
    assert isinstance(type, VectorType)
    if type.element_count > _MOST_ELEMENTS:
        raise parser.custom_error(f"cannot have more than {_MOST_ELEMENTS} results", state.offset)
    state.operands = [parser.resolve(source, type)]
    state.result_types = infer_elements([type], state.attributes)


@TO_ELEMENTS.result_inference
def infer_elements(operands: list[Type], attributes: dict[str, Attribute]) -> list[Type]:
    source = operands[0]
    assert isinstance(source, VectorType)
    return [source.element] * source.element_count


def _is_row(type: Type) -> bool:
    return isinstance(type, VectorType) and type.rank == 1


# mlir-opt's words for these start with a blank.
_ROW: Final = TypeConstraint(" of ranks 1", _is_row, kind=VECTOR_KIND)
_SCALABLE_ROW: Final = TypeConstraint(
    " of ranks 1", lambda type: isinstance(type, VectorType) and type.scalable == (True,), kind=VECTOR_KIND
)


def _same_elements(first: str, second: str) -> Rule:
    return holds(
        f"all of {{{first}, {second}}} have same element type",
        lambda op: element_type(op.value(first).type) is element_type(op.value(second).type),
    )


def _is_aligned_to(name: str, noun: str) -> Rule:
    return holds(
        f"position is a multiple of the {noun} length.",
        lambda op: op.integer("pos") % (1 << 64) % vector_type(op.value(name)).element_count == 0,
    )


SCALABLE_EXTRACT: Final = DIALECT.op(
    "scalable.extract",
    summary="A run of elements of a scalable vector.",
    operands={"source": _SCALABLE_ROW},
    results={"result": _ROW},
    properties={"pos": I64_ATTR},
    traits=PURE,
    rules=[_same_elements("source", "result"), _is_aligned_to("result", "result")],
    syntax="$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
)

SCALABLE_INSERT: Final = DIALECT.op(
    "scalable.insert",
    summary="A scalable vector with a run of elements replaced.",
    operands={"valueToStore": _ROW, "dest": _SCALABLE_ROW},
    results={"result": _SCALABLE_ROW},
    properties={"pos": I64_ATTR},
    traits=PURE,
    rules=[
        _same_elements("valueToStore", "dest"),
        all_types_match("dest", "result"),
        _is_aligned_to("valueToStore", "source"),
    ],
    syntax="$valueToStore `,` $dest `[` $pos `]` attr-dict `:` type($valueToStore) `into` type($dest)",
)

STEP: Final = DIALECT.op(
    "step",
    summary="The indices 0, 1, 2, and so on.",
    results={
        "result": TypeConstraint(
            "vector of index values of ranks 1",
            lambda type: _is_row(type) and element_type(type) is INDEX,
            kind=VECTOR_KIND,
        )
    },
    traits=PURE,
    syntax="attr-dict `:` type($result)",
)

VSCALE: Final = DIALECT.op(
    "vscale",
    summary="The factor by which the machine multiplies scalable sizes.",
    results={"res": INDEX_TYPE},
    traits=PURE,
    syntax="attr-dict",
)
VSCALE.result_names(lambda op: ["vscale"])
