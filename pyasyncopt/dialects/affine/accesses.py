"""Ops that touch the element of a memref that a map picks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from pyasyncopt.dialects.affine.dialect import DIALECT, InlineInputs, map_of, spell_inline
from pyasyncopt.dialects.affine.scopes import verify_indices, verify_inputs
from pyasyncopt.dialects.memref.dialect import parse_colon_memref
from pyasyncopt.dialects.memref.layout import ranked_type
from pyasyncopt.ir.attributes import AffineMapAttr, bool_attr
from pyasyncopt.ir.constraints import (
    AFFINE_MAP_ATTR,
    ANY_MEMREF,
    ANY_TYPE,
    ANY_VECTOR,
    BOOL_ATTR,
    I32_ATTR,
    INDEX_TYPE,
    TypeConstraint,
    integer_where,
)
from pyasyncopt.ir.declarations import READ, WRITE, Effect, Variadic
from pyasyncopt.ir.definition import OpDef
from pyasyncopt.ir.interned import Type
from pyasyncopt.ir.operation import Operation, Value
from pyasyncopt.ir.shaped import VectorType, element_type

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_MAP: Final = ["map"]
_VECTOR: Final = TypeConstraint(ANY_VECTOR.summary, lambda type: isinstance(type, VectorType) and type.rank > 0)


# element ::= ssa-use `[` (affine-expr (`,` affine-expr)*)? `]`
@final
class ParsedElement:
    """Reads an element, and keeps its map in the attribute `name`."""

    def __init__(self, parser: Parser, state: OpState, name: str = "map") -> None:
        self._parser = parser
        self._memref = parser.operand()
        self._inputs = InlineInputs(parser)
        state.attributes[name] = AffineMapAttr.get(parser.affine_map_of_ssa_ids(self._inputs.read))

    def resolve(self, type: Type) -> list[Value]:
        """The memref and then the inputs of the map."""
        return [self._parser.resolve(self._memref, type), *self._inputs.resolve()]


def spell_element(op: Operation, position: int, name: str = "map") -> str:
    """For the memref that is operand `position`."""
    map = map_of(op, name)
    inputs = op.operands[position + 1 : position + 1 + map.input_count]
    return f"{op.operands[position].label}[{', '.join(spell_inline(map, inputs))}]"


def _load_op(mnemonic: str, summary: str, result: TypeConstraint) -> OpDef:
    definition = DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"memref": ANY_MEMREF, "indices": Variadic(INDEX_TYPE)},
        properties={"map": AFFINE_MAP_ATTR},
        results={"result": result},
        effects=[Effect(READ, "memref")],
    )
    definition.parser(_parse_load)
    definition.printer(_print_load)
    return definition


def _store_op(mnemonic: str, summary: str, value: TypeConstraint) -> OpDef:
    definition = DIALECT.op(
        mnemonic,
        summary=summary,
        operands={"value": value, "memref": ANY_MEMREF, "indices": Variadic(INDEX_TYPE)},
        properties={"map": AFFINE_MAP_ATTR},
        effects=[Effect(WRITE, "memref")],
    )
    definition.parser(_parse_store)
    definition.printer(_print_store)
    return definition


# access ::= element attribute-dict? `:` memref-type (`,` vector-type)?
def _parse_access(parser: Parser, state: OpState) -> tuple[ParsedElement, Type, Type]:
    """With the type of the memref, and that of what is loaded or stored."""
    element = ParsedElement(parser, state)
    parser.optional_attribute_dict(state)
    memref = parse_colon_memref(parser)
    if state.definition is LOAD or state.definition is STORE:
        return element, memref, element_type(memref)
    parser.expect(",")
    return element, memref, parser.constrained_type(ANY_VECTOR)


def _print_access(printer: Printer, op: Operation, position: int, accessed: Value) -> None:
    printer.write(" " + spell_element(op, position))
    printer.optional_attribute_dict(op, _MAP)
    printer.write(" : ")
    printer.type(op.operands[position].type)
    if op.definition is VECTOR_LOAD or op.definition is VECTOR_STORE:
        printer.write(", ")
        printer.type(accessed.type)


def _parse_load(parser: Parser, state: OpState) -> None:
    element, memref, loaded = _parse_access(parser, state)
    state.operands = element.resolve(memref)
    state.result_types = [loaded]


def _print_load(printer: Printer, op: Operation) -> None:
    _print_access(printer, op, 0, op.result)


# store ::= ssa-use `,` access
def _parse_store(parser: Parser, state: OpState) -> None:
    value = parser.operand()
    parser.expect(",")
    element, memref, stored = _parse_access(parser, state)
    state.operands = [parser.resolve(value, stored), *element.resolve(memref)]


def _print_store(printer: Printer, op: Operation) -> None:
    printer.write(f" {op.operands[0].label},")
    _print_access(printer, op, 1, op.operands[0])


LOAD: Final = _load_op("load", "Reads the element at affine indices", ANY_TYPE)
STORE: Final = _store_op("store", "Writes the element at affine indices", ANY_TYPE)
VECTOR_LOAD: Final = _load_op("vector_load", "Reads a vector that starts at affine indices", _VECTOR)
VECTOR_STORE: Final = _store_op("vector_store", "Writes a vector that starts at affine indices", _VECTOR)


def _verify_subscripts(op: Operation, position: int) -> None:
    map, inputs = map_of(op), op.operands[position + 1 :]
    if len(map.results) != ranked_type(op.operands[position]).rank:
        raise op.error("affine map num results must equal memref rank")
    if len(inputs) != map.input_count:
        raise op.error("expects as many subscripts as affine map inputs")
    verify_inputs(op, inputs, map.dim_count)


@LOAD.verifier
def _verify_load(op: Operation) -> None:
    if op.result.type is not element_type(op.operands[0].type):
        raise op.error("result type must match element type of memref")
    _verify_subscripts(op, 0)


@STORE.verifier
def _verify_store(op: Operation) -> None:
    if op.operands[0].type is not element_type(op.operands[1].type):
        raise op.error("value to store must have the same type as memref element type")
    _verify_subscripts(op, 1)


@VECTOR_LOAD.verifier
@VECTOR_STORE.verifier
def _verify_vector_access(op: Operation) -> None:
    position, vector = (0, op.result) if op.results else (1, op.operands[0])
    _verify_subscripts(op, position)
    if element_type(vector.type) is not element_type(op.operands[position].type):
        raise op.error("requires memref and vector types of the same elemental type")


PREFETCH: Final = DIALECT.op(
    "prefetch",
    summary="Hints that the element at affine indices will soon be used",
    operands={"memref": ANY_MEMREF, "indices": Variadic(INDEX_TYPE)},
    properties={
        "isWrite": BOOL_ATTR,
        "localityHint": integer_where(
            I32_ATTR, "whose minimum value is 0 whose maximum value is 3", lambda value: 0 <= value <= 3
        ),
        "isDataCache": BOOL_ATTR,
        "map": AFFINE_MAP_ATTR,
    },
)


@PREFETCH.verifier
def _verify_prefetch(op: Operation) -> None:
    if len(map_of(op).results) != ranked_type(op.operands[0]).rank:
        raise op.error("affine.prefetch affine map num results must equal memref rank")
    if len(op.operands) != map_of(op).input_count + 1:
        raise op.error("too few operands")
    verify_indices(op, op.operands[1:])


# prefetch ::= element `,` (`read` | `write`) `,` `locality` `<` integer `>` `,` (`data` | `instr`) attribute-dict?
#              `:` memref-type
@PREFETCH.parser
def _parse_prefetch(parser: Parser, state: OpState) -> None:
    element = ParsedElement(parser, state)
    parser.expect(",")
    access = parser.keyword()
    parser.expect(",")
    parser.expect_keyword("locality")
    parser.expect("<")
    state.attributes["localityHint"] = parser.constrained_attribute("localityHint", I32_ATTR)
    parser.expect(">")
    parser.expect(",")
    cache = parser.keyword()
    parser.optional_attribute_dict(state)
    state.operands = element.resolve(parse_colon_memref(parser))
    if access not in ("read", "write"):
        raise parser.custom_error("rw specifier has to be 'read' or 'write'", state.offset)
    if cache not in ("data", "instr"):
        raise parser.custom_error("cache type has to be 'data' or 'instr'", state.offset)
    state.attributes.update(isWrite=bool_attr(access == "write"), isDataCache=bool_attr(cache == "data"))


@PREFETCH.printer
def _print_prefetch(printer: Printer, op: Operation) -> None:
    access, cache = "write" if op.integer("isWrite") else "read", "data" if op.integer("isDataCache") else "instr"
    printer.write(f" {spell_element(op, 0)}, {access}, locality<{op.integer('localityHint')}>, {cache}")
    printer.optional_attribute_dict(op, list(PREFETCH.properties))
    printer.write(" : ")
    printer.type(op.operands[0].type)
