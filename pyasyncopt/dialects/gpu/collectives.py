"""Ops in which the threads of a workgroup or subgroup exchange values."""

from __future__ import annotations

from typing import Final

from pyasyncopt.dialects.gpu.dialect import DIALECT, keyword_attribute
from pyasyncopt.dialects.gpu.tokens import name_after_groups
from pyasyncopt.ir.attributes import IntegerAttr
from pyasyncopt.ir.constraints import (
    ANY_FLOAT,
    ANY_REGION,
    ANY_SIGNLESS_INTEGER,
    ANY_TYPE,
    I1_TYPE,
    I32_ATTR,
    I32_TYPE,
    UNIT_ATTR,
    TypeConstraint,
    any_of,
    integer_where,
)
from pyasyncopt.ir.declarations import Optional, Variadic
from pyasyncopt.ir.interned import Attribute, Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import ELEMENTWISE, SAME_OPERANDS_AND_RESULT_TYPE, all_types_match
from pyasyncopt.ir.shaped import VectorType, element_type
from pyasyncopt.ir.traits import ISOLATED, NO_EFFECTS, PURE, RETURN_LIKE, TERMINATOR
from pyasyncopt.ir.types import I32, FloatType
from pyasyncopt.syntax.format import define_directive
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import OpState

SCALAR: Final = any_of([ANY_SIGNLESS_INTEGER, ANY_FLOAT], "Integer or Float")


def _is_flat_vector(type: Type) -> bool:
    return isinstance(type, VectorType) and type.scalable == (False,) and SCALAR.accepts(type.element)


_SCALAR_OR_VECTOR: Final = any_of(
    [SCALAR, TypeConstraint("fixed-length vector of Integer or Float values of ranks 1", _is_flat_vector)]
)

REDUCTION: Final = keyword_attribute(
    "all_reduce_op",
    [
        "add",
        "mul",
        "minui",
        "minsi",
        "minnumf",
        "maxui",
        "maxsi",
        "maxnumf",
        "and",
        "or",
        "xor",
        "minimumf",
        "maximumf",
    ],
    "AllReduceOperation",
    "built-in reduction operations supported by gpu.allreduce.",
)
SHUFFLE_MODE: Final = keyword_attribute(
    "shuffle_mode", ["xor", "up", "down", "idx"], "ShuffleMode", "Indexing modes supported by gpu.shuffle."
)
BROADCAST_TYPE: Final = keyword_attribute(
    "broadcast", ["first_active_lane", "specific_lane"], "BroadcastType", "a lane to broadcast from"
)


def _parse_reduction(parser: Parser, state: OpState) -> tuple[Attribute | None]:
    keyword = parser.optional_keyword()
    if keyword is None:
        return (None,)
    if keyword not in REDUCTION.cases:
        raise parser.custom_error("invalid op kind")
    return (REDUCTION.get(keyword),)


def _print_reduction(printer: Printer, op: Operation, reduction: Attribute | None) -> None:
    if reduction is not None:
        printer.constrained_attribute(reduction, REDUCTION.constraint)


define_directive("Reduction", _parse_reduction, _print_reduction)


def _verify_reduction_fits(op: Operation) -> None:
    keyword, type = REDUCTION.keyword(op.attributes["op"]), op.result.type
    if keyword not in ("add", "mul") and keyword.endswith("f") != isinstance(element_type(type), FloatType):
        raise op.plain_error(f"`{keyword}` reduction operation is not compatible with type '{type}'")


YIELD: Final = DIALECT.op(
    "yield",
    summary="Ends the region of a `gpu` op, and gives its values",
    operands={"values": Variadic(ANY_TYPE)},
    traits=PURE | RETURN_LIKE | TERMINATOR,
    syntax="attr-dict ($values^ `:` type($values))?",
)

ALL_REDUCE: Final = DIALECT.op(
    "all_reduce",
    summary="Reduces a value over the threads of a block",
    operands={"value": SCALAR},
    results={"result": SCALAR},
    properties={"op": REDUCTION.constraint.optional(), "uniform": UNIT_ATTR},
    regions={"body": ANY_REGION},
    traits=ISOLATED,
    rules=[SAME_OPERANDS_AND_RESULT_TYPE],
    syntax="custom<Reduction>($op) $value (`uniform` $uniform^)? $body attr-dict "
    "`:` functional-type(operands, results)",
)


@ALL_REDUCE.region_verifier
def verify_all_reduce(op: Operation) -> None:
    body, type = op.regions[0], op.result.type
    if body.is_empty != ("op" in op.attributes):
        raise op.plain_error("expected either an op attribute or a non-empty body")
    if body.is_empty:
        _verify_reduction_fits(op)
        return
    if len(body.arguments) != 2:
        raise op.plain_error("expected two region arguments")
    if any(argument.type is not type for argument in body.arguments):
        raise op.plain_error("incorrect region argument type")
    yields = [block.terminator for block in body.blocks if block.terminator.definition is YIELD]
    for terminator in yields:
        if len(terminator.operands) != 1:
            raise op.plain_error("expected one gpu.yield operand")
        if terminator.operands[0].type is not type:
            raise op.plain_error("incorrect gpu.yield type")
    if not yields:
        raise op.plain_error("expected gpu.yield op in region")


SUBGROUP_REDUCE: Final = DIALECT.op(
    "subgroup_reduce",
    summary="Reduces a value over a subgroup, or over clusters of its lanes",
    operands={"value": _SCALAR_OR_VECTOR},
    results={"result": _SCALAR_OR_VECTOR},
    properties={
        "cluster_size": I32_ATTR.optional(),
        "cluster_stride": I32_ATTR.defaulting_to(IntegerAttr.get(I32, 1)),
        "op": REDUCTION.constraint,
        "uniform": UNIT_ATTR,
    },
    rules=[SAME_OPERANDS_AND_RESULT_TYPE],
    syntax="""custom<Reduction>($op) $value (`uniform` $uniform^)?
    (`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)?
    attr-dict `:` functional-type(operands, results)""",
)


def _is_power_of_two(value: int) -> bool:
    """For an `i32`, read as unsigned."""
    return (value & 0xFFFF_FFFF).bit_count() == 1


@SUBGROUP_REDUCE.verifier
def verify_subgroup_reduce(op: Operation) -> None:
    _verify_reduction_fits(op)
    if "cluster_size" not in op.attributes:
        if op.integer("cluster_stride") != 1:
            raise op.error("cluster stride can only be specified if cluster size is specified")
        return
    for name in ("size", "stride"):
        value = op.attribute(f"cluster_{name}", IntegerAttr).unsigned
        if not _is_power_of_two(value):
            raise op.error(f"cluster {name} {value} is not a power of two")


SHUFFLE: Final = DIALECT.op(
    "shuffle",
    summary="Gives each lane the value of another",
    operands={"value": _SCALAR_OR_VECTOR, "offset": I32_TYPE, "width": I32_TYPE},
    results={"shuffleResult": _SCALAR_OR_VECTOR, "valid": I1_TYPE},
    properties={"mode": SHUFFLE_MODE.constraint},
    traits=PURE,
    rules=[all_types_match("value", "shuffleResult")],
    syntax="$mode $value `,` $offset `,` $width attr-dict `:` type($value)",
)
name_after_groups(SHUFFLE)

ROTATE: Final = DIALECT.op(
    "rotate",
    summary="Gives each lane the value of the one some way on",
    operands={"value": _SCALAR_OR_VECTOR},
    results={"rotateResult": _SCALAR_OR_VECTOR, "valid": I1_TYPE},
    properties={
        "offset": integer_where(I32_ATTR, "whose minimum value is 0", lambda value: value >= 0),
        "width": integer_where(I32_ATTR, "whose value is a power of two > 0", _is_power_of_two),
    },
    traits=PURE,
    rules=[all_types_match("value", "rotateResult")],
    syntax="$value `,` $offset `,` $width attr-dict `:` type($value)",
)
name_after_groups(ROTATE)


@ROTATE.verifier
def verify_rotate(op: Operation) -> None:
    width = op.attribute("width", IntegerAttr).unsigned
    if op.integer("offset") >= width:
        raise op.error(f"offset must be in the range [0, {width})")


SUBGROUP_BROADCAST: Final = DIALECT.op(
    "subgroup_broadcast",
    summary="Gives all lanes the value of one",
    operands={"src": ANY_TYPE, "lane": Optional(I32_TYPE)},
    results={"result": ANY_TYPE},
    properties={"broadcast_type": BROADCAST_TYPE.constraint},
    traits=NO_EFFECTS,
    rules=[all_types_match("result", "src"), ELEMENTWISE],
    syntax="$src `,` $broadcast_type ($lane^)? attr-dict `:` type($result)",
)


@SUBGROUP_BROADCAST.verifier
def verify_subgroup_broadcast(op: Operation) -> None:
    needs_lane = op.attributes["broadcast_type"] is BROADCAST_TYPE.get("specific_lane")
    if needs_lane != bool(op.group("lane")):
        raise op.error(f"lane {'must' if needs_lane else 'can only'} be specified for `specific_lane` broadcast")
