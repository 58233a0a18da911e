"""Ops that start a transfer between memrefs, and wait for its end."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.memref.dialect import DIALECT, parse_element, print_element, resolve_element
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.ir.constraints import ANY_MEMREF, ANY_TYPE, INDEX_TYPE
from pyasyncopt.ir.declarations import Variadic
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import INDEX

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

DMA_START: Final = DIALECT.op(
    "dma_start", summary="Starts a transfer, which a tag element stands for", operands={"operands": Variadic(ANY_TYPE)}
)


def dma_operands(op: Operation) -> tuple[list[Value], list[Value], Value, list[Value], list[Value]]:
    """The source, the destination, the count, the tag, and nothing or a stride with the elements for each.

    Each memref comes with its indices. Raises if the operands of the `dma_start` do not have this form.
    """
    if len(op.operands) < 4:
        raise op.error("expected at least 4 operands")
    source = _element(op, "source", 0, 3)
    destination = _element(op, "destination", len(source), 2)
    position = len(source) + len(destination)
    count = op.operands[position]
    if count.type is not INDEX:
        raise op.error("expected num elements to be of index type")
    tag = _element(op, "tag", position + 1, 0)
    stride = op.operands[position + 1 + len(tag) :]
    if len(stride) not in (0, 2):
        raise op.error("incorrect number of operands")
    if any(value.type is not INDEX for value in stride):
        raise op.error("expected stride and num elements per stride to be of type index")
    return source, destination, count, tag, stride


def _element(op: Operation, role: str, start: int, least_after: int) -> list[Value]:
    type = op.operands[start].type
    if not isinstance(type, MemRefType):
        raise op.error(f"expected {role} to be of memref type")
    end = start + 1 + type.rank
    if len(op.operands) < end + least_after:
        raise op.error(f"expected at least {end + least_after} operands")
    if any(index.type is not INDEX for index in op.operands[start + 1 : end]):
        raise op.error(f"expected {role} indices to be of index type")
    return op.operands[start:end]


@DMA_START.verifier
def _verify_start(op: Operation) -> None:
    dma_operands(op)


# dma-start ::= element `,` element `,` ssa-use `,` element (`,` ssa-use `,` ssa-use)? `:` type `,` type `,` type
@DMA_START.parser
def _parse_start(parser: Parser, state: OpState) -> None:
    source = parse_element(parser)
    parser.expect(",")
    destination = parse_element(parser)
    parser.expect(",")
    count = parser.operand()
    parser.expect(",")
    tag = parse_element(parser)
    stride = parser.operands() if parser.accept(",") else []
    if len(stride) not in (0, 2):
        raise parser.custom_error("expected two stride related operands", state.offset)
    types = parser.colon_types()
    if len(types) != 3:
        raise parser.custom_error("fewer/more types expected", state.offset)
    state.operands = [
        *resolve_element(parser, source, types[0]),
        *resolve_element(parser, destination, types[1]),
        parser.resolve(count, INDEX),
        *resolve_element(parser, tag, types[2]),
        *parser.resolve_all(stride, INDEX),
    ]


@DMA_START.custom_form_test
def _has_no_attributes(op: Operation) -> bool:
    """mlir-opt prints them, but does not read them."""
    return not op.attribute_view


@DMA_START.printer
def _print_start(printer: Printer, op: Operation) -> None:
    source, destination, count, tag, stride = dma_operands(op)
    print_element(printer, source)
    printer.write(",")
    print_element(printer, destination)
    printer.write(f", {count.label},")
    print_element(printer, tag)
    printer.write("".join([f", {value.label}" for value in stride]))
    printer.write(" : ")
    printer.types([source[0].type, destination[0].type, tag[0].type])


DMA_WAIT: Final = DIALECT.op(
    "dma_wait",
    summary="Waits for the transfer that a tag element stands for",
    operands={"tagMemRef": ANY_MEMREF, "tagIndices": Variadic(INDEX_TYPE), "numElements": INDEX_TYPE},
    syntax="$tagMemRef `[` $tagIndices `]` `,` $numElements attr-dict `:` type($tagMemRef)",
)


@DMA_WAIT.verifier
def _verify_wait(op: Operation) -> None:
    rank, count = ranked_type(op.operands[0]).rank, len(op.operands) - 2
    if count != rank:
        raise op.error(
            f"expected tagIndices to have the same number of elements as the tagMemRef rank, expected {rank}, "
            f"but got {count}"
        )
