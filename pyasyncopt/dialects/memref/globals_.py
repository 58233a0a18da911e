"""Memrefs that live as long as the program."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyasyncopt.dialects.memref.dialect import ALIGNMENT, DIALECT
from pyasyncopt.ir.attributes import UNIT, SymbolRefAttr, TypeAttr
from pyasyncopt.ir.constraints import (
    ANY_ATTR,
    ANY_MEMREF,
    FLAT_SYMBOL_REF_ATTR,
    MEMREF_KIND,
    STRING_ATTR,
    SYMBOL_NAME_ATTR,
    UNIT_ATTR,
    TypeConstraint,
    type_attr_of,
)
from pyasyncopt.ir.elements import ElementsAttr
from pyasyncopt.ir.interned import WITHOUT_TYPE, Attribute
from pyasyncopt.ir.operation import Operation
from pyasyncopt.ir.shaped import MemRefType, TensorType
from pyasyncopt.ir.symbols import SymbolTables
from pyasyncopt.ir.traits import PURE, SYMBOL
from pyasyncopt.syntax.format import define_directive

if TYPE_CHECKING:
    from pyasyncopt.syntax.parser import Parser
    from pyasyncopt.syntax.printer import Printer
    from pyasyncopt.syntax.state import OpState

_STATIC_MEMREF: Final = TypeConstraint(
    f"statically shaped {ANY_MEMREF.summary}",
    lambda type: isinstance(type, MemRefType) and type.has_static_shape,
    kind=MEMREF_KIND,
)


# type-and-initial-value ::= type (`=` (`uninitialized` | elements-attribute))?
def _parse_contents(parser: Parser, state: OpState) -> tuple[Attribute, Attribute | None]:
    type = parser.type()
    if not isinstance(type, MemRefType) or not type.has_static_shape:
        raise parser.custom_error(f"type should be static shaped memref, but got '{type}'", state.offset)
    if not parser.accept("="):
        return TypeAttr.get(type), None
    if parser.accept("uninitialized"):
        return TypeAttr.get(type), UNIT
    value = parser.attribute(TensorType.get(list(type.shape), type.element))
    if not isinstance(value, ElementsAttr):
        raise parser.custom_error("initial value should be a unit or elements attribute", state.offset)
    return TypeAttr.get(type), value


def _print_contents(printer: Printer, op: Operation, type: Attribute, value: Attribute | None) -> None:
    printer.attribute(type)
    if value is UNIT:
        printer.write(" = uninitialized")
    elif value is not None:
        printer.write(" = ")
        printer.attribute(value, WITHOUT_TYPE)


define_directive("TypeAndInitialValue", _parse_contents, _print_contents)

GLOBAL: Final = DIALECT.op(
    "global",
    summary="A named buffer that lasts as long as the program",
    properties={
        "sym_name": SYMBOL_NAME_ATTR,
        "sym_visibility": STRING_ATTR.optional(),
        "type": type_attr_of(ANY_MEMREF, "memref type attribute"),
        "initial_value": ANY_ATTR.optional(),
        "constant": UNIT_ATTR,
        "alignment": ALIGNMENT,
    },
    traits=SYMBOL,
    syntax="($sym_visibility^)? (`constant` $constant^)? $sym_name `:`"
    " custom<TypeAndInitialValue>($type, $initial_value) attr-dict",
)


@GLOBAL.verifier
def _verify_global(op: Operation) -> None:
    type, value = op.attribute("type", TypeAttr).value, op.attributes.get("initial_value", UNIT)
    if not isinstance(type, MemRefType) or not type.has_static_shape:
        raise op.error(f"type should be static shaped memref, but got '{type}'")
    if value is UNIT:
        return
    if not isinstance(value, ElementsAttr):
        raise op.error(f"initial value should be a unit or elements attribute, but got {value}")
    if value.type.element is not type.element:
        raise op.error(
            f"initial value element expected to be of type '{type.element}', but was of type '{value.type.element}'"
        )
    if value.type.shape != type.shape:
        wanted, found = [", ".join(map(str, shape)) for shape in (type.shape, value.type.shape)]
        raise op.error(f"initial value shape expected to be {wanted} but was {found}")


GET_GLOBAL: Final = DIALECT.op(
    "get_global",
    summary="The buffer of a `memref.global`",
    properties={"name": FLAT_SYMBOL_REF_ATTR},
    results={"result": _STATIC_MEMREF},
    traits=PURE,
    syntax="$name `:` type($result) attr-dict",
)


@GET_GLOBAL.symbol_verifier
def _verify_reference(op: Operation, tables: SymbolTables) -> None:
    name = op.attribute("name", SymbolRefAttr)
    target = tables.lookup(op, name)
    if target is None or target.definition is not GLOBAL:
        raise op.error(f"'{name.root}' does not reference a valid global memref")
    type = target.attribute("type", TypeAttr).value
    if type is not op.result.type:
        raise op.error(f"result type '{op.result.type}' does not match type '{type}' of the global memref @{name.root}")
