"""Ops that start a transfer between memrefs, and wait for its end. Their maps are plain attributes, not properties."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.affine.accesses import ParsedElement, spell_element
from pyasyncopt.dialects.affine.dialect import DIALECT, map_of
from pyasyncopt.dialects.affine.scopes import verify_indices
from pyasyncopt.ir.attributes import AffineMapAttr
from pyasyncopt.ir.constraints import ANY_TYPE
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Variadic
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType
from pyasyncopt.ir.types import INDEX

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

DMA_START: Final = DIALECT.op(
    "dma_start",
    summary="Starts a transfer at affine indices",
    operands={"operands": Variadic(ANY_TYPE)},
    effects=[Effect(READ), Effect(WRITE)],
)
DMA_WAIT: Final = DIALECT.op(
    "dma_wait",
    summary="Waits for the transfer that a tag element stands for",
    operands={"operands": Variadic(ANY_TYPE)},
)

_ROLES: Final = {"src": "source", "dst": "destination", "tag": "tag"}


def _element_end(op: Operation, start: int, role: str) -> int:
    """Where the indices end that follow the memref at `start`. Raises if the map or the memref is missing."""
    if not isinstance(op.attributes.get(f"{role}_map"), AffineMapAttr):
        raise op.error(f"requires an affine map attribute named '{role}_map'")
    if start >= len(op.operands):
        raise op.error("incorrect number of operands")
    if not isinstance(op.operands[start].type, MemRefType):
        raise op.error(f"expected DMA {_ROLES[role]} to be of memref type")
    return start + 1 + map_of(op, f"{role}_map").input_count


def element_starts(op: Operation) -> list[int]:
    """The positions of the source, the destination, the tag, and the number of elements."""
    starts = [0]
    for role in _ROLES:
        starts.append(_element_end(op, starts[-1], role))
    return starts


@DMA_START.verifier
def _verify_start(op: Operation) -> None:
    starts = element_starts(op)
    if len(op.operands) - starts[-1] not in (1, 3):
        raise op.error("incorrect number of operands")
    for number, role in enumerate(_ROLES):
        verify_indices(op, op.operands[starts[number] + 1 : starts[number + 1]], f"{role} index")


# dma-start ::= element `,` element `,` element `,` ssa-use (`,` ssa-use `,` ssa-use)? `:` type `,` type `,` type
@DMA_START.parser
def _parse_start(parser: Parser, state: OpState) -> None:
    elements: list[ParsedElement] = []
    for role in _ROLES:
        elements.append(ParsedElement(parser, state, f"{role}_map"))
        parser.expect(",")
    count = parser.operand()
    stride = parser.operands() if parser.accept(",") else []
    if len(stride) not in (0, 2):
        raise parser.custom_error("expected two stride related operands", state.offset)
    types = parser.colon_types()
    if len(types) != 3:
        raise parser.custom_error("expected three types", state.offset)
    for element, type in zip(elements, types, strict=True):
        state.operands += element.resolve(type)
    state.operands += parser.resolve_all([count, *stride], INDEX)


@DMA_START.custom_form_test
@DMA_WAIT.custom_form_test
def _has_only_maps(op: Operation) -> bool:
    return all(name.endswith("_map") and name.removesuffix("_map") in _ROLES for name in op.attribute_view)


@DMA_START.printer
def _print_start(printer: Printer, op: Operation) -> None:
    *memrefs, count = element_starts(op)
    for position, role in zip(memrefs, _ROLES, strict=True):
        printer.write(f" {spell_element(op, position, f'{role}_map')},")
    printer.write(" ")
    printer.values(op.operands[count:])
    printer.write(" : ")
    printer.types([op.operands[position].type for position in memrefs])


@DMA_WAIT.verifier
def _verify_wait(op: Operation) -> None:
    end = _element_end(op, 0, "tag")
    verify_indices(op, op.operands[1:end])
    if len(op.operands) <= end:
        raise op.error("incorrect number of operands")


# dma-wait ::= element `,` ssa-use `:` type
@DMA_WAIT.parser
def _parse_wait(parser: Parser, state: OpState) -> None:
    tag = ParsedElement(parser, state, "tag_map")
    parser.expect(",")
    count = parser.operand()
    type = parser.colon_type()
    state.operands = [*tag.resolve(type), parser.resolve(count, INDEX)]
    if not isinstance(type, MemRefType):
        raise parser.custom_error("expected tag to be of memref type", state.offset)


@DMA_WAIT.printer
def _print_wait(printer: Printer, op: Operation) -> None:
    printer.write(f" {spell_element(op, 0, 'tag_map')}, {op.operands[_element_end(op, 0, 'tag')].label} : ")
    printer.type(op.operands[0].type)
