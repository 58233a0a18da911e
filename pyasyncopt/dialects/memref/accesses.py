"""Ops that read and write elements."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.memref.dialect import (
    ALIGNMENT,
    DIALECT,
    parse_colon_memref,
    parse_element,
    print_element,
    resolve_element,
)
from pyasyncopt.dialects.memref.layout import memref_type, ranked_type
from pyasyncopt.ir.attributes import FALSE, bool_attr
from pyasyncopt.ir.constraints import (
    ANY_MEMREF,
    ANY_RANKED_OR_UNRANKED_MEMREF,
    ANY_TYPE,
    BOOL_ATTR,
    I32_ATTR,
    INDEX_TYPE,
    integer_where,
)
from pyasyncopt.ir.declarations import READ, WRITE, Effect, TypeLink, Variadic
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.rules import holds
from pyasyncopt.ir.shaped import element_type, have_compatible_shapes

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_ACCESS_PROPERTIES: Final = {"nontemporal": BOOL_ATTR.optional(FALSE), "alignment": ALIGNMENT}


# Loads and stores are most of a program, so their checks go by position instead of by group name.
def _loads_an_element(op: Operation) -> bool:
    return ranked_type(op.operands[0]).element is op.result.type


def _stores_an_element(op: Operation) -> bool:
    return ranked_type(op.operands[1]).element is op.operands[0].type


LOAD: Final = DIALECT.op(
    "load",
    summary="Reads one element",
    operands={"memref": ANY_MEMREF, "indices": Variadic(INDEX_TYPE)},
    properties=_ACCESS_PROPERTIES,
    results={"result": ANY_TYPE},
    rules=[
        holds(
            "result type matches element type of 'memref'",
            _loads_an_element,
            [TypeLink("memref", "result", element_type)],
        )
    ],
    effects=[Effect(READ, "memref")],
    syntax="$memref `[` $indices `]` attr-dict `:` type($memref)",
)


@LOAD.local_verifier
def _verify_load(op: Operation) -> None:
    rank, count = ranked_type(op.operands[0]).rank, len(op.operands) - 1
    if count != rank:
        raise op.error(f"incorrect number of indices for load, expected {rank} but got {count}")


STORE: Final = DIALECT.op(
    "store",
    summary="Writes one element",
    operands={"value": ANY_TYPE, "memref": ANY_MEMREF, "indices": Variadic(INDEX_TYPE)},
    properties=_ACCESS_PROPERTIES,
    rules=[
        holds(
            "type of 'value' matches element type of 'memref'",
            _stores_an_element,
            [TypeLink("memref", "value", element_type)],
        )
    ],
    effects=[Effect(WRITE, "memref")],
    syntax="$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
)


@STORE.local_verifier
def _verify_store(op: Operation) -> None:
    if len(op.operands) - 2 != ranked_type(op.operands[1]).rank:
        raise op.error("store index operand count not equal to memref rank")


COPY: Final = DIALECT.op(
    "copy",
    summary="Copies all the elements of one memref into another",
    operands={"source": ANY_RANKED_OR_UNRANKED_MEMREF, "target": ANY_RANKED_OR_UNRANKED_MEMREF},
    effects=[Effect(READ, "source"), Effect(WRITE, "target")],
    syntax="$source `,` $target attr-dict `:` type($source) `to` type($target)",
)


@COPY.local_verifier
def _verify_copy(op: Operation) -> None:
    source, target = memref_type(op.operands[0]), memref_type(op.operands[1])
    if source.element is not target.element:
        raise op.error("requires the same element type for all operands")
    if not have_compatible_shapes(source, target):
        raise op.error("requires the same shape for all operands")


PREFETCH: Final = DIALECT.op(
    "prefetch",
    summary="Hints that an element will soon be read or written",
    operands={"memref": ANY_MEMREF, "indices": Variadic(INDEX_TYPE)},
    properties={
        "isWrite": BOOL_ATTR,
        "localityHint": integer_where(
            I32_ATTR, "whose minimum value is 0 whose maximum value is 3", lambda value: 0 <= value <= 3
        ),
        "isDataCache": BOOL_ATTR,
    },
    effects=[Effect(WRITE, "memref")],
)


@PREFETCH.local_verifier
def _verify_prefetch(op: Operation) -> None:
    if len(op.operands) - 1 != ranked_type(op.operands[0]).rank:
        raise op.error("too few indices")


# prefetch ::= element `,` (`read` | `write`) `,` `locality` `<` integer `>` `,` (`data` | `instr`) `:` type
@PREFETCH.parser
def _parse_prefetch(parser: Parser, state: OpState) -> None:
    element = parse_element(parser)
    parser.expect(",")
    access = parser.keyword()
    parser.expect(",")
    parser.expect_keyword("locality")
    parser.expect("<")
    state.attributes["localityHint"] = parser.constrained_attribute("localityHint", I32_ATTR)
    parser.expect(">")
    parser.expect(",")
    cache = parser.keyword()
    state.operands = resolve_element(parser, element, parse_colon_memref(parser))
    if access not in ("read", "write"):
        raise parser.custom_error("rw specifier has to be 'read' or 'write'", state.offset)
    if cache not in ("data", "instr"):
        raise parser.custom_error("cache type has to be 'data' or 'instr'", state.offset)
    state.attributes.update(isWrite=bool_attr(access == "write"), isDataCache=bool_attr(cache == "data"))


@PREFETCH.printer
def _print_prefetch(printer: Printer, op: Operation) -> None:
    print_element(printer, op.operands)
    access, cache = "write" if op.integer("isWrite") else "read", "data" if op.integer("isDataCache") else "instr"
    printer.write(f", {access}, locality<{op.integer('localityHint')}>, {cache}")
    printer.optional_attribute_dict(op, list(PREFETCH.properties))
    printer.write(" : ")
    printer.type(op.operands[0].type)
