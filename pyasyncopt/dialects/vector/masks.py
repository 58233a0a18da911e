"""Ops that make masks, and `vector.mask`, which applies one to the op inside it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyasyncopt.dialects.vector.accesses import GATHER
from pyasyncopt.dialects.vector.arithmetic import MULTI_REDUCTION, OUTERPRODUCT, REDUCTION
from pyasyncopt.dialects.vector.contraction import CONTRACT, iteration_mask_type
from pyasyncopt.dialects.vector.dialect import ANY_MASK, DIALECT, RANKED_MASK, vector_type
from pyasyncopt.dialects.vector.transfers import (
    TRANSFER_READ,
    TRANSFER_WRITE,
    permutation_map,
    transfer_mask_type,
    transferred,
)
from pyasyncopt.ir.builder import make_op
from pyasyncopt.ir.constraints import ANY_TYPE, I64_ARRAY_ATTR, INDEX_TYPE, ONE_BLOCK
from pyasyncopt.ir.declarations import Optional, Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import VectorType
from pyasyncopt.ir.traits import NO_REGION_ARGUMENTS, PURE, RECURSIVE_EFFECTS, RETURN_LIKE, TERMINATOR
from pyasyncopt.ir.types import I1
from pyasyncopt.syntax.parser import Parser
from pyasyncopt.syntax.printer import Printer
from pyasyncopt.syntax.state import OpState

CONSTANT_MASK: Final = DIALECT.op(
    "constant_mask",
    summary="A mask that is set in a box at the origin, whose sizes are constants.",
    results={"result": ANY_MASK},
    properties={"mask_dim_sizes": I64_ARRAY_ATTR},
    traits=PURE,
    syntax="$mask_dim_sizes attr-dict `:` type(results)",
)


@CONSTANT_MASK.verifier
def verify_constant_mask(op: Operation) -> None:
    type, sizes = vector_type(op.result), op.integers("mask_dim_sizes")
    if not type.rank:
        if len(sizes) != 1:
            raise op.plain_error("array attr must have length 1 for 0-D vectors")
        if sizes[0] not in (0, 1):
            raise op.plain_error("mask dim size must be either 0 or 1 for 0-D vectors")
        return
    if len(sizes) != type.rank:
        raise op.error("must specify array attr of size equal vector result rank")
    for size, whole, scalable in zip(sizes, type.shape, type.scalable, strict=True):
        if not 0 <= size <= whole:
            raise op.error("array attr of size out of bounds of vector result dimension size")
        if scalable and size not in (0, whole):
            raise op.error("only supports 'none set' or 'all set' scalable dimensions")
    if any(sizes) and not all(sizes):
        raise op.error("expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim")


CREATE_MASK: Final = DIALECT.op(
    "create_mask",
    summary="A mask that is set in a box at the origin, whose sizes are values.",
    operands={"operands": Variadic(INDEX_TYPE)},
    results={"result": ANY_MASK},
    traits=PURE,
    syntax="$operands attr-dict `:` type(results)",
)


@CREATE_MASK.verifier
def verify_create_mask(op: Operation) -> None:
    rank = vector_type(op.result).rank
    if not rank and len(op.operands) != 1:
        raise op.error("must specify exactly one operand for 0-D create_mask")
    if rank and len(op.operands) != rank:
        raise op.error("must specify an operand for each result vector dimension")


YIELD: Final = DIALECT.op(
    "yield",
    summary="Ends the region of a `vector.mask`.",
    operands={"operands": Variadic(ANY_TYPE)},
    traits=PURE | RETURN_LIKE | TERMINATOR,
    syntax="attr-dict ($operands^ `:` type($operands))?",
)

MASK: Final = DIALECT.op(
    "mask",
    summary="Runs one op on the lanes that a mask selects.",
    operands={"mask": RANKED_MASK, "passthru": Optional(ANY_TYPE)},
    results={"results": Variadic(ANY_TYPE)},
    regions={"maskRegion": ONE_BLOCK},
    traits=RECURSIVE_EFFECTS | NO_REGION_ARGUMENTS,
    implicit_terminator="vector.yield",
)


def _transfer_mask_type(op: Operation) -> VectorType:
    return transfer_mask_type(vector_type(transferred(op)), permutation_map(op))


# The ops that can be masked, and the type of the mask that each takes.
MASK_TYPES: Final[dict[OpDef, Callable[[Operation], VectorType]]] = {
    CONTRACT: iteration_mask_type,
    GATHER: lambda op: vector_type(op.value("indices")).with_element(I1),
    MULTI_REDUCTION: lambda op: vector_type(op.operands[0]).with_element(I1),
    OUTERPRODUCT: lambda op: vector_type(op.result).with_element(I1),
    REDUCTION: lambda op: vector_type(op.operands[0]).with_element(I1),
    TRANSFER_READ: _transfer_mask_type,
    TRANSFER_WRITE: _transfer_mask_type,
}


def masked_op(mask: Operation) -> Operation | None:
    """None for a `vector.mask` that only yields."""
    return None if mask.body.first is mask.body.last else mask.body.first


def masking_op(op: Operation) -> Operation | None:
    """The `vector.mask` that `op` is directly in."""
    parent = op.parent_op
    return parent if parent is not None and parent.definition is MASK else None


# mask ::= ssa-use (`,` ssa-use)? region attribute-dict? `:` type (`->` types)?
@MASK.parser
def parse_mask(parser: Parser, state: OpState) -> None:
    mask = parser.operand()
    passthru = parser.operand() if parser.accept(",") else None
    region = state.add_region(parser.region())
    block = region.first
    if (
        block is not None
        and block.first is not None
        and block.first is block.last
        and block.first.definition is not YIELD
    ):
        block.append(make_op(YIELD, state.location, block.first.results))
    parser.ensure_terminator(region, state)
    parser.optional_attribute_dict(state)
    type = parser.colon_type()
    state.result_types = parser.optional_arrow_types()
    state.operands = [parser.resolve(mask, type)]
    if passthru is not None:
        if not state.result_types:
            raise parser.custom_error("expects a result if passthru operand is provided", state.offset)
        state.operands.append(parser.resolve(passthru, state.result_types[0]))


@MASK.custom_form_test
def has_bare_yield(op: Operation) -> bool:
    return masked_op(op) is None or not op.body.terminator.attributes


@MASK.printer
def print_mask(printer: Printer, op: Operation) -> None:
    printer.write(" ")
    printer.values(op.operands)
    printer.write(" { ")
    inner = masked_op(op) or op.body.terminator
    if printer.debug_info:
        printer.spelling.of_op_location(inner.location.resolved())  # it is not shown, but mlir-opt gives it an alias
    printer.operation_without_results(inner)
    printer.write(" }")
    printer.optional_attribute_dict(op)
    printer.write(" : ")
    printer.type(op.operands[0].type)
    if op.results:
        printer.write(" -> ")
        printer.types(op.result_types)


@MASK.verifier
def verify_mask(op: Operation) -> None:
    terminator, inner = op.body.terminator, masked_op(op)
    if inner is not None and inner.next is not terminator:
        raise op.error("expects only one operation to mask")
    if terminator.definition is not YIELD:
        raise op.error("expects a terminator within the mask region")
    if len(terminator.operands) != len(op.results):
        raise op.error("expects number of results to match mask region yielded values")
    if inner is None:
        return
    if inner.definition not in MASK_TYPES:
        raise op.error("expects a MaskableOpInterface within the mask region")
    if len(inner.results) != len(op.results):
        raise op.error("expects number of results to match maskable operation number of results")
    if inner.results != terminator.operands:
        raise op.error(
            "expects all the results from the MaskableOpInterface to match all the values returned by the terminator"
        )
    if inner.result_types != op.result_types:
        raise op.error("expects result type to match maskable operation result type")


@MASK.region_verifier
def verify_mask_operands(op: Operation) -> None:
    """Only a valid op can say what mask it takes."""
    inner, passthru = masked_op(op), op.optional("passthru")
    if inner is None:
        return
    wanted = MASK_TYPES[inner.definition](inner)
    if op.operands[0].type is not wanted:
        raise op.error(f"expects a '{wanted}' mask for the maskable operation")
    if passthru is not None and inner.definition is not TRANSFER_READ:
        raise op.error("doesn't expect a passthru argument for this maskable operation")
    if passthru is not None and passthru.type is not inner.result.type:
        raise op.error("expects passthru type to match result type")
