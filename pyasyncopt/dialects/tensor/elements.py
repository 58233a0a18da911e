"""Ops that make a tensor from scalars, or reach its elements and sizes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.common.extents import verify_dynamic_sizes
from pyasyncopt.dialects.tensor.dialect import DIALECT, named, tensor_type
from pyasyncopt.ir.constraints import (
    ANY_RANKED_TENSOR,
    ANY_TENSOR,
    ANY_TYPE,
    INDEX_TYPE,
    ONE_BLOCK,
    RANKED_TENSOR_KIND,
    TENSOR_KIND,
    TypeConstraint,
)
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import holds, type_follows
from pyasyncopt.ir.shaped import TensorType, UnrankedTensorType, element_type
from pyasyncopt.ir.traits import NO_EFFECTS, PURE, RECURSIVE_EFFECTS, RETURN_LIKE, TERMINATOR
from pyasyncopt.ir.types import INDEX

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_INDICES: Final = Variadic(INDEX_TYPE)
_STATIC_TENSOR: Final = TypeConstraint(
    "statically shaped tensor of any type values",
    lambda type: isinstance(type, TensorType) and type.has_static_shape,
    kind=RANKED_TENSOR_KIND,
)
_TENSOR_WITH_DIMENSIONS: Final = TypeConstraint(
    "non-0-ranked or unranked tensor",
    lambda type: isinstance(type, UnrankedTensorType) or (isinstance(type, TensorType) and type.rank > 0),
    kind=TENSOR_KIND,
)

EMPTY: Final = DIALECT.op(
    "empty",
    summary="A tensor of a given shape whose elements are unspecified",
    operands={"dynamicSizes": _INDICES},
    results={"result": ANY_RANKED_TENSOR},
    traits=PURE,
    syntax="`(` $dynamicSizes `)` attr-dict `:` type($result)",
)
EMPTY.verifier(lambda op: verify_dynamic_sizes(op, len(op.operands)))

SPLAT: Final = named(
    "splat",
    DIALECT.op(
        "splat",
        summary="A tensor with one value in every element",
        operands={"input": ANY_TYPE, "dynamicSizes": _INDICES},
        results={"aggregate": ANY_RANKED_TENSOR},
        traits=PURE,
        rules=[type_follows("operand type matches element type of result", "aggregate", "input", element_type)],
        syntax="$input (`[` $dynamicSizes^ `]`)? attr-dict `:` type($aggregate)",
    ),
)
SPLAT.verifier(lambda op: verify_dynamic_sizes(op, len(op.operands) - 1))


def _has_each_element(op: Operation) -> bool:
    type = tensor_type(op.result)
    return len(op.operands) == type.element_count and all(value.type is type.element for value in op.operands)


FROM_ELEMENTS: Final = named(
    "from_elements",
    DIALECT.op(
        "from_elements",
        summary="A tensor of the given elements, in row-major order",
        operands={"elements": Variadic(ANY_TYPE)},
        results={"result": _STATIC_TENSOR},
        traits=PURE,
        rules=[holds("operand types match result element type", _has_each_element)],
    ),
)


# from-elements ::= (ssa-use (`,` ssa-use)*)? attribute-dict? `:` type
@FROM_ELEMENTS.parser
def _parse_from_elements(parser: Parser, state: OpState) -> None:
    start = parser.start
    elements = parser.operands()
    parser.optional_attribute_dict(state)
    parser.expect(":")
    type = parser.constrained_type(_STATIC_TENSOR)
    assert isinstance(type, TensorType)
    if not type.has_static_shape:
        raise parser.custom_error(f"'result' must be {_STATIC_TENSOR.summary}, but got '{type}'", state.offset)
    if len(elements) != type.element_count:
        counts = f"got {len(elements)} operands and {type.element_count} types"
        raise parser.custom_error(f"number of operands and types do not match: {counts}", start)
    state.operands = parser.resolve_all(elements, type.element)
    state.result_types = [type]


@FROM_ELEMENTS.printer
def _print_from_elements(printer: Printer, op: Operation) -> None:
    printer.write(" ")
    printer.values(op.operands)
    printer.optional_attribute_dict(op)
    printer.write(" : ")
    printer.type(op.result.type)


YIELD: Final = DIALECT.op(
    "yield",
    summary="Gives the element that the body of `tensor.generate` or `tensor.pad` computed",
    operands={"value": ANY_TYPE},
    traits=PURE | RETURN_LIKE | TERMINATOR,
    parents=["tensor.generate", "tensor.pad"],
    syntax="$value attr-dict `:` type($value)",
)

GENERATE: Final = named(
    "generated",
    DIALECT.op(
        "generate",
        summary="A tensor whose body computes each element from its indices",
        operands={"dynamicExtents": _INDICES},
        results={"result": ANY_RANKED_TENSOR},
        regions={"body": ONE_BLOCK},
        traits=RECURSIVE_EFFECTS,
        implicit_terminator=YIELD.name,
        syntax="$dynamicExtents $body attr-dict `:` type($result)",
    ),
)
GENERATE.verifier(lambda op: verify_dynamic_sizes(op, len(op.operands)))


@GENERATE.region_verifier
def _verify_generator(op: Operation) -> None:
    type = tensor_type(op.result)
    if any(argument.type is not INDEX for argument in op.body.arguments):
        raise op.plain_error("all body arguments must be index")
    if len(op.body.arguments) != type.rank:
        raise op.plain_error("must have one body argument per input dimension")
    if op.body.terminator.operands[0].type is not type.element:
        raise op.error("body must be terminated with a `yield` operation of the tensor element type")


EXTRACT: Final = named(
    "extracted",
    DIALECT.op(
        "extract",
        summary="Reads one element",
        operands={"tensor": ANY_RANKED_TENSOR, "indices": _INDICES},
        results={"result": ANY_TYPE},
        traits=PURE,
        rules=[type_follows("result type matches element type of tensor", "tensor", "result", element_type)],
        syntax="$tensor `[` $indices `]` attr-dict `:` type($tensor)",
    ),
)


@EXTRACT.verifier
def _verify_extract(op: Operation) -> None:
    if len(op.group("indices")) != tensor_type(op.value("tensor")).rank:
        raise op.error("incorrect number of indices for extract_element")


INSERT: Final = named(
    "inserted",
    DIALECT.op(
        "insert",
        summary="A copy of a tensor with one element replaced",
        operands={"scalar": ANY_TYPE, "dest": ANY_RANKED_TENSOR, "indices": _INDICES},
        results={"result": ANY_RANKED_TENSOR},
        traits=PURE,
        rules=[
            type_follows("result type matches type of dest", "dest", "result", lambda type: type),
            type_follows("scalar type matches element type of dest", "dest", "scalar", element_type),
        ],
        syntax="$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
    ),
)


@INSERT.verifier
def _verify_insert(op: Operation) -> None:
    if len(op.group("indices")) != tensor_type(op.result).rank:
        raise op.error("incorrect number of indices")


DIM: Final = named(
    "dim",
    DIALECT.op(
        "dim",
        summary="The size of one dimension",
        operands={"source": _TENSOR_WITH_DIMENSIONS, "index": INDEX_TYPE},
        results={"result": INDEX_TYPE},
        traits=NO_EFFECTS,
        syntax="attr-dict $source `,` $index `:` type($source)",
    ),
)
RANK: Final = named(
    "rank",
    DIALECT.op(
        "rank",
        summary="The number of dimensions",
        operands={"tensor": ANY_TENSOR},
        results={"result": INDEX_TYPE},
        traits=PURE,
        syntax="$tensor attr-dict `:` type($tensor)",
    ),
)
