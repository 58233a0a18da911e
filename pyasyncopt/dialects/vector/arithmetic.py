"""Ops that combine elements: reductions, scans, and products other than `vector.contract`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyasyncopt.dialects.arith.attributes import FASTMATH_PROPERTY, FASTMATH_SYNTAX
from pyasyncopt.dialects.vector.dialect import (
    ADD,
    DIALECT,
    KIND,
    RANKED_VECTOR,
    can_combine,
    keeps_element,
    vector_type,
    with_axes,
)
from pyasyncopt.ir.constraints import ANY_FLOAT, ANY_TYPE, ANY_VECTOR, BOOL_ATTR, I64_ARRAY_ATTR, I64_ATTR, shaped_of
from pyasyncopt.ir.declarations import Optional
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import all_types_match, type_follows
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import PURE
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import OpState

_FLOATS: Final = shaped_of(ANY_VECTOR, ANY_FLOAT, "vector of floating-point values")

FMA: Final = DIALECT.op(
    "fma",
    summary="`lhs * rhs + acc` for each element, rounded once.",
    operands={"lhs": _FLOATS, "rhs": _FLOATS, "acc": _FLOATS},
    results={"result": _FLOATS},
    traits=PURE,
    rules=[all_types_match("lhs", "rhs", "acc", "result")],
    syntax="$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
)

REDUCTION: Final = DIALECT.op(
    "reduction",
    summary="Combines the elements of a row into a scalar.",
    operands={"vector": ANY_VECTOR, "acc": Optional(ANY_TYPE)},
    results={"dest": ANY_TYPE},
    properties={"kind": KIND.constraint, "fastmath": FASTMATH_PROPERTY},
    traits=PURE,
    rules=[
        keeps_element("source operand"),
        type_follows("dest and acc have the same type", "dest", "acc", lambda type: type),
    ],
    syntax=f"$kind `,` $vector (`,` $acc^)? {FASTMATH_SYNTAX} attr-dict `:` type($vector) `into` type($dest)",
)


@REDUCTION.verifier
def verify_reduction(op: Operation) -> None:
    rank, kind = vector_type(op.operands[0]).rank, op.attributes["kind"]
    if rank > 1:
        raise op.error(f"unsupported reduction rank: {rank}")
    if not can_combine(kind, op.result.type):
        raise op.error(f"unsupported reduction type ''{op.result.type}'' for kind '{KIND.keyword(kind)}'")


MULTI_REDUCTION: Final = DIALECT.op(
    "multi_reduction",
    summary="Combines elements along some dimensions, starting from an accumulator.",
    operands={"source": RANKED_VECTOR, "acc": ANY_TYPE},
    results={"dest": ANY_TYPE},
    properties={"kind": KIND.constraint, "reduction_dims": I64_ARRAY_ATTR},
    traits=PURE,
    rules=[all_types_match("dest", "acc"), keeps_element("source operand")],
    syntax="$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)",
)


def without_axes(type: VectorType, axes: Sequence[int]) -> VectorType:
    return with_axes(type, [axis for axis in range(type.rank) if axis not in axes])


@MULTI_REDUCTION.verifier
def verify_multi_reduction(op: Operation) -> None:
    source = vector_type(op.operands[0])
    kept = without_axes(source, op.integers("reduction_dims"))
    if op.result.type is not (kept if kept.rank else kept.element):
        raise op.error(f"destination type '{op.result.type}' is incompatible with source type '{source}'")


SCAN: Final = DIALECT.op(
    "scan",
    summary="The running combination along one dimension, and its last value.",
    operands={"source": RANKED_VECTOR, "initial_value": ANY_VECTOR},
    results={"dest": RANKED_VECTOR, "accumulated_value": ANY_VECTOR},
    properties={"kind": KIND.constraint, "reduction_dim": I64_ATTR, "inclusive": BOOL_ATTR},
    traits=PURE,
    rules=[all_types_match("source", "dest"), all_types_match("initial_value", "accumulated_value")],
    syntax="$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
)
SCAN.result_names(lambda op: ["dest", "accumulated_value"])


@SCAN.verifier
def verify_scan(op: Operation) -> None:
    source, initial = vector_type(op.operands[0]), vector_type(op.operands[1])
    axis, kind = op.integer("reduction_dim"), op.attributes["kind"]
    if axis >= source.rank:
        raise op.error(f"reduction dimension {axis} has to be less than {source.rank}")
    if initial.rank != source.rank - 1:
        raise op.error(f"initial value rank {initial.rank} has to be equal to {source.rank - 1}")
    if initial.shape != without_axes(source, [axis]).shape:
        raise op.error("incompatible input/initial value shapes")
    if not can_combine(kind, source.element):
        raise op.error(f"unsupported reduction type '{source.element}' for kind '{KIND.keyword(kind)}'")


OUTERPRODUCT: Final = DIALECT.op(
    "outerproduct",
    summary="Each element of a row times a second row or a scalar, combined with an accumulator.",
    operands={"lhs": RANKED_VECTOR, "rhs": ANY_TYPE, "acc": Optional(RANKED_VECTOR)},
    results={"result": RANKED_VECTOR},
    properties={"kind": KIND.constraint.defaulting_to(ADD)},
    traits=PURE,
    rules=[keeps_element("lhs operand"), keeps_element("rhs operand", 1)],
)


# outerproduct ::= ssa-use `,` ssa-use (`,` ssa-use)? attribute-dict? `:` type `,` type
@OUTERPRODUCT.parser
def parse_outerproduct(parser: Parser, state: OpState) -> None:
    operands = parser.operands()
    parser.optional_attribute_dict(state)
    lhs = parser.colon_type()
    parser.expect(",")
    rhs = parser.type()
    if len(operands) < 2:
        raise parser.custom_error("expected at least 2 operands", state.offset)
    if not isinstance(lhs, VectorType):
        raise parser.custom_error("expected vector type for operand #1", state.offset)
    rows = [type for type in (lhs, rhs) if isinstance(type, VectorType) and type.rank]
    result = VectorType.get([row.shape[0] for row in rows], lhs.element, [row.scalable[0] for row in rows])
    types: list[Type] = [lhs, rhs, result]
    state.operands = [parser.resolve(operand, type) for operand, type in zip(operands, types, strict=False)]
    state.result_types = [result]


@OUTERPRODUCT.printer
def print_outerproduct(printer: Printer, op: Operation) -> None:
    printer.write(" ")
    printer.values(op.operands)
    if len(op.operands) == 3 or op.attribute_view.keys() - {"kind"}:  # the kind says only how to accumulate
        printer.optional_attribute_dict(op)
    printer.write(" : ")
    printer.types(op.operand_types[:2])


@OUTERPRODUCT.verifier
def verify_outerproduct(op: Operation) -> None:
    lhs, rhs, result = vector_type(op.operands[0]), op.operands[1].type, vector_type(op.result)
    rank = 2 if isinstance(rhs, VectorType) else 1
    if lhs.rank != 1:
        raise op.error("expected 1-d vector for operand #1")
    if isinstance(rhs, VectorType) and rhs.rank != 1:
        raise op.error("expected 1-d vector for operand #2")
    if result.rank != rank:
        raise op.error(f"expected {rank}-d vector result")
    for axis in range(rank):
        if vector_type(op.operands[axis]).shape[0] != result.shape[axis]:
            raise op.error(f"expected #{axis + 1} operand dim to match result dim #{axis + 1}")
    if isinstance(rhs, VectorType) and lhs.scalable[0] and not rhs.scalable[0]:
        raise op.error("expected either both or only #2 operand dim to be scalable")
    if len(op.operands) == 3 and op.operands[2].type is not result:
        raise op.error("expected operand #3 of same type as result type")
    if not can_combine(op.attributes["kind"], result.element):
        raise op.error("unsupported outerproduct type")
