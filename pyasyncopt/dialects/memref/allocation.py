"""Ops that allocate and free memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.common.extents import verify_dynamic_sizes
from pyasyncopt.dialects.memref.dialect import ALIGNMENT, DIALECT, memref_1d_of, named, of_any_kind
from pyasyncopt.dialects.memref.layout import has_identity_layout, layout_map, ranked_type
from pyasyncopt.interfaces.region_flow import ONE_REGION_RUNS, declare_flow
from pyasyncopt.ir.constraints import ANY_MEMREF, ANY_RANKED_OR_UNRANKED_MEMREF, ANY_TYPE, INDEX_TYPE, ONE_BLOCK
from pyasyncopt.ir.declarations import ALLOCATE, FREE, Effect, Optional, Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.traits import (
    ALLOCATION_SCOPE,
    FOREIGN,
    NO_REGION_ARGUMENTS,
    PURE,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    TERMINATOR,
)

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState


def _allocation(mnemonic: str, summary: str) -> OpDef:
    return DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"dynamicSizes": Variadic(INDEX_TYPE), "symbolOperands": Variadic(INDEX_TYPE)},
        properties={"alignment": ALIGNMENT},
        results={"memref": ANY_MEMREF},
        effects=[Effect(ALLOCATE, "memref")],
        syntax="`(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)",
    )


ALLOC: Final = named(_allocation("alloc", "Allocates a buffer on the heap"))
ALLOCA: Final = named(_allocation("alloca", "Allocates a buffer on the stack"))


@ALLOCA.verifier
def _verify_in_scope(op: Operation) -> None:
    if op.enclosing(ALLOCATION_SCOPE | FOREIGN) is None:
        raise op.error("requires an ancestor op with AutomaticAllocationScope trait")


@ALLOC.verifier
@ALLOCA.verifier
def _verify_allocation(op: Operation) -> None:
    type, symbols = ranked_type(op.result), len(op.group("symbolOperands"))
    verify_dynamic_sizes(op, len(op.operands) - symbols)
    wanted = 0 if type.layout is None else layout_map(type).symbol_count
    if symbols != wanted:
        raise op.error(f"symbol operand count does not equal memref symbol count: expected {wanted}, got {symbols}")


DEALLOC: Final = DIALECT.op(
    "dealloc",
    summary="Frees a buffer on the heap",
    operands={"memref": ANY_RANKED_OR_UNRANKED_MEMREF},
    effects=[Effect(FREE, "memref")],
    syntax="$memref attr-dict `:` type($memref)",
)

REALLOC: Final = DIALECT.op(
    "realloc",
    summary="Resizes a buffer of one dimension, and keeps its elements",
    operands={"source": memref_1d_of(), "dynamicResultSize": Optional(INDEX_TYPE)},
    properties={"alignment": ALIGNMENT},
    results={"result": of_any_kind(memref_1d_of())},
    effects=[Effect(FREE, "source"), Effect(ALLOCATE, "result")],
    syntax="$source (`(` $dynamicResultSize^ `)`)? attr-dict `:` type($source) `to` type(results)",
)


@REALLOC.verifier
def _verify_realloc(op: Operation) -> None:
    source, result = ranked_type(op.operands[0]), ranked_type(op.result)
    for role, type in (("source", source), ("result", result)):
        if not has_identity_layout(type):
            raise op.plain_error(f"unsupported layout for {role} memref type '{type}'")
    both = f"source memref type '{source}' and result memref type '{result}'"
    if source.memory_space is not result.memory_space:
        raise op.plain_error(f"different memory spaces specified for {both}")
    if source.element is not result.element:
        raise op.plain_error(f"different element types specified for {both}")
    if result.dynamic_count != len(op.operands) - 1:
        fault = "missing" if result.dynamic_count else "unnecessary"
        raise op.plain_error(f"{fault} dimension operand for result type '{result}'")


ALLOCA_SCOPE_RETURN: Final = DIALECT.op(
    "alloca_scope.return",
    summary="Ends a `memref.alloca_scope`, and gives its results",
    operands={"results": Variadic(ANY_TYPE)},
    traits=PURE | RETURN_LIKE | TERMINATOR,
    parents=["memref.alloca_scope"],
    syntax="attr-dict ($results^ `:` type($results))?",
)

ALLOCA_SCOPE: Final = DIALECT.op(
    "alloca_scope",
    summary="Runs a region, and frees the stack allocations in it",
    results={"results": Variadic(ANY_TYPE)},
    regions={"bodyRegion": ONE_BLOCK},
    traits=ALLOCATION_SCOPE | RECURSIVE_EFFECTS | NO_REGION_ARGUMENTS,
    implicit_terminator=ALLOCA_SCOPE_RETURN.name,
)
declare_flow(ALLOCA_SCOPE, ONE_REGION_RUNS)


# alloca-scope ::= (`->` result-types)? region attribute-dict?
@ALLOCA_SCOPE.parser
def _parse_scope(parser: Parser, state: OpState) -> None:
    state.result_types = parser.optional_arrow_types()
    parser.ensure_terminator(state.add_region(parser.region()), state)
    parser.optional_attribute_dict(state)


@ALLOCA_SCOPE.printer
def _print_scope(printer: Printer, op: Operation) -> None:
    printer.write(" ")
    if op.results:
        printer.write(" -> (")
        printer.types(op.result_types)
        printer.write(")")
    printer.write(" ")
    printer.region(op.regions[0], terminator=bool(op.results))
    printer.optional_attribute_dict(op)
