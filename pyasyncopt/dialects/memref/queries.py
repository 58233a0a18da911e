"""Ops that read a memref's descriptor, not its elements."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.memref.dialect import DIALECT, STRIDED_MEMREF, named
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.ir.constraints import (
    ANY_RANKED_OR_UNRANKED_MEMREF,
    ANY_UNRANKED_MEMREF,
    INDEX_TYPE,
    MEMREF_KIND,
    TypeConstraint,
    any_of,
)
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import verify_result_types
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.traits import NO_EFFECTS, PURE, SAME_VARIADIC_SIZE, VIEW
from pyasyncopt.ir.types import INDEX

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_WITH_DIMENSIONS: Final = TypeConstraint(
    "non-0-ranked.memref of any type values", lambda type: isinstance(type, MemRefType) and type.rank > 0
)
_BASE_BUFFER: Final = TypeConstraint(
    f"{STRIDED_MEMREF.summary} of rank 0",
    lambda type: isinstance(type, MemRefType) and type.rank == 0 and STRIDED_MEMREF.accepts(type),
    kind=MEMREF_KIND,
)

DIM: Final = named(
    DIALECT.op(
        "dim",
        summary="The size of one dimension",
        operands={"source": any_of([ANY_UNRANKED_MEMREF, _WITH_DIMENSIONS]), "index": INDEX_TYPE},
        results={"result": INDEX_TYPE},
        traits=NO_EFFECTS,
        syntax="attr-dict $source `,` $index `:` type($source)",
    )
)

RANK: Final = DIALECT.op(
    "rank",
    summary="The number of dimensions",
    operands={"memref": ANY_RANKED_OR_UNRANKED_MEMREF},
    results={"result": INDEX_TYPE},
    traits=PURE,
    syntax="$memref attr-dict `:` type($memref)",
)

EXTRACT_ALIGNED_POINTER_AS_INDEX: Final = DIALECT.op(
    "extract_aligned_pointer_as_index",
    summary="The address of the buffer",
    operands={"source": ANY_RANKED_OR_UNRANKED_MEMREF},
    results={"aligned_pointer": INDEX_TYPE},
    traits=PURE,
)
EXTRACT_ALIGNED_POINTER_AS_INDEX.result_names(lambda op: ["intptr"])

EXTRACT_STRIDED_METADATA: Final = DIALECT.op(
    "extract_strided_metadata",
    summary="The buffer, offset, sizes and strides of a memref",
    operands={"source": STRIDED_MEMREF},
    results={
        "base_buffer": _BASE_BUFFER,
        "offset": INDEX_TYPE,
        "sizes": Variadic(INDEX_TYPE),
        "strides": Variadic(INDEX_TYPE),
    },
    traits=PURE | VIEW | SAME_VARIADIC_SIZE,
)


# extraction ::= ssa-use `:` type `->` type (`,` type)* attribute-dict?
@EXTRACT_ALIGNED_POINTER_AS_INDEX.parser
@EXTRACT_STRIDED_METADATA.parser
def _parse_extraction(parser: Parser, state: OpState) -> None:
    source = parser.operand()
    parser.expect(":")
    type = parser.constrained_type(state.definition.operands[0].constraint)
    parser.expect("->")
    state.result_types = parser.types()
    parser.optional_attribute_dict(state)
    state.operands = [parser.resolve(source, type)]


@EXTRACT_ALIGNED_POINTER_AS_INDEX.printer
@EXTRACT_STRIDED_METADATA.printer
def _print_extraction(printer: Printer, op: Operation) -> None:
    printer.write(f" {op.operands[0].label} : ")
    printer.type(op.operands[0].type)
    printer.write(" -> ")
    printer.types(op.result_types)
    printer.optional_attribute_dict(op)


@EXTRACT_STRIDED_METADATA.result_names
def _name_metadata(op: Operation) -> list[str]:
    rank = len(op.group("sizes"))
    return ["base_buffer", "offset", *(["sizes", *[""] * (rank - 1), "strides"] if rank else [])]


@EXTRACT_STRIDED_METADATA.region_verifier
def _verify_metadata(op: Operation) -> None:
    source = ranked_type(op.operands[0])
    types: list[Type] = [MemRefType.get([], source.element, None, source.memory_space)]
    verify_result_types(op, types + [INDEX] * (1 + 2 * source.rank))
